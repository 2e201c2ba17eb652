//! The messengers that export JSON: Telegram, Messenger, Instagram and Snapchat.

use super::thread::{Thread, is_assistant};
use super::{RowError, ToUtc};
use crate::json::{Lookup, Value};
use crate::memory::date;
use crate::time::instant;

/// What Instagram adds to a message.
const EDITED: &str = " (edited)";
/// Despite its name, this field of Snapchat's holds milliseconds.
const SNAPCHAT_MILLISECONDS: &str = "Created(microseconds)";

/// Reads one item of a list called `messages`.
pub fn read_row(row: &Value, thread: &mut Thread, to_utc: ToUtc) -> Result<(), RowError> {
    if let Some(name) = row.at("sender_name").as_str() {
        let timestamp = instant(row.at("timestamp_ms").as_f64().ok_or(RowError::NoDate)?);
        let is_typed = !matches!(row.text("type"), "Call" | "Subscribe" | "Unsubscribe")
            && row.at("call_duration").is_null()
            && row.at("is_unsent") != true;
        let text = unescape_bytes(if is_typed { row.text("content") } else { "" });
        thread.push(&unescape_bytes(name), "", text.strip_suffix(EDITED).unwrap_or(&text), timestamp);
    } else if let Some(name) = row.at("senderName").as_str() {
        // Messenger's end-to-end encrypted chats.
        let is_typed = row.text("type") != "placeholder" && row.at("isUnsent") != true;
        let timestamp = instant(row.at("timestamp").as_f64().ok_or(RowError::NoDate)?);
        thread.push(name, "", if is_typed { row.text("text") } else { "" }, timestamp);
    } else if row.text("type") != "service" {
        read_telegram_row(row, thread, to_utc)?;
    }
    Ok(())
}

fn read_telegram_row(row: &Value, thread: &mut Thread, to_utc: ToUtc) -> Result<(), RowError> {
    let seconds = row.at("date_unixtime").as_i64().or(row.text("date_unixtime").parse().ok());
    let timestamp =
        seconds.map(|seconds| instant(seconds as f64)).or_else(|| date::parse(row.text("date")).map(to_utc));
    let mut text = row.text("text").to_owned();
    text.extend(row.list("text").iter().map(|part| part.as_str().unwrap_or(part.text("text"))));
    if row.get("forwarded_from").is_some() {
        text.clear();
    }
    let name = row.get("from").ok_or(RowError::NoSender)?.as_str().unwrap_or("Deleted Account");
    thread.push(name, row.text("from_id"), &text, timestamp.ok_or(RowError::NoDate)?);
    Ok(())
}

/// Fills in what stands beside the chat's messages.
pub fn describe(chat: &Value, thread: &mut Thread) {
    let numbered = chat.text("threadName");
    let encrypted_title = numbered.rsplit_once('_').map_or(numbered, |(title, _)| title);
    thread.title = [chat.text("name"), &unescape_bytes(chat.text("title")), encrypted_title].concat();
    thread.id = chat.at("id").as_i64().map_or(chat.text("thread_path").into(), |id| format!("user{id}"));
    let is_person = |member: &&Value| !is_assistant(member.as_str().unwrap_or(member.text("name")));
    let members = chat.list("participants").iter().filter(is_person).count();
    thread.is_group = members > 2 || !matches!(chat.text("type"), "" | "personal_chat");
    thread.put_oldest_first();
}

/// Whether the text of a list starts with one of Snapchat's rows.
pub fn is_snapchat(list: &str) -> bool {
    let first_row = crate::text::clip(list, 600).split('}').next().unwrap_or_default();
    let has_key =
        |key: &str| first_row.split(&format!("\"{key}\"")).skip(1).any(|after| after.trim_start().starts_with(':'));
    has_key("Created") || has_key(SNAPCHAT_MILLISECONDS)
}

/// `list` is the contact, or in older exports a name such as `Sent Saved Chat History`.
pub fn read_snapchat_row(row: &Value, list: &str, threads: &mut Vec<Thread>) -> Result<(), RowError> {
    let is_sent = row.at("IsSender").as_bool().unwrap_or(row.get("To").is_some());
    let is_mixed = list.starts_with("Sent ") || list.starts_with("Received ");
    let contact = if is_mixed { row.text(if is_sent { "To" } else { "From" }) } else { list };
    let exact = row.at(SNAPCHAT_MILLISECONDS).as_f64().map(|time| if time > 1e14 { time / 1000.0 } else { time });
    let timestamp = exact.map(instant).or_else(|| date::parse(row.text("Created"))).ok_or(RowError::NoDate)?;

    if !threads.iter().rev().any(|thread| thread.title == contact) {
        threads.push(Thread { title: contact.into(), marks_owner: true, ..Thread::default() });
    }
    let Some(thread) = threads.iter_mut().rfind(|thread| thread.title == contact) else { return Ok(()) };
    thread.is_group |= !row.text("Conversation Title").is_empty();
    let name = if is_sent { "" } else { row.at("From").as_str().unwrap_or(contact) };
    let text = row.at("Content").as_str().unwrap_or(row.text("Text"));
    thread.push(name, "", if row.text("Media Type").starts_with("STATUS") { "" } else { text }, timestamp);
    Ok(())
}

/// Messenger and Instagram write each byte of UTF-8 as a character of its own.
fn unescape_bytes(text: &str) -> String {
    let bytes: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| text.into())
}
