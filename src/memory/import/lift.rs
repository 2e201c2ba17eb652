//! Lifts the lists of messages out of a JSON file, one message at a time. Parsing a large file at once would freeze the
//! page and take ten times its size in memory. What remains is a small outline, with `[n]` in place of list `n`.

use super::thread::Thread;
use super::{ChatError, RowError, STEP, ToUtc, messengers};
use crate::json::{self, Value};
use crate::memory::Message;
use crate::memory::host::value_length;
use crate::memory::row::read_message;

/// Whose rows a list holds.
#[derive(Clone, Copy, PartialEq)]
enum RowFormat {
    /// The host's, or those of the brain's export.
    Own,
    Messenger,
    Snapchat,
}

/// What was read from one list. Its rows fill either `messages` or `thread`.
#[derive(Default)]
pub struct LiftedList {
    pub messages: Vec<Message>,
    pub thread: Thread,
    rows: usize,
    /// What is wrong with the first row that cannot be read.
    fault: Option<ChatError>,
}

#[derive(Default)]
pub struct Lifter {
    text: String,
    at: usize,
    depth: usize,
    /// The key of the file's top level under which the reading is.
    section: String,
    in_list: Option<RowFormat>,
    outline: String,
    lists: Vec<LiftedList>,
    /// The chats of a Snapchat export, whose lists need not be one chat each.
    pub snapchat: Option<Vec<Thread>>,
}

impl Lifter {
    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn progress(&self) -> f64 {
        self.at as f64 / self.text.len().max(1) as f64
    }

    /// Reads on, and gives the outline at the end of the file.
    pub fn step(&mut self, to_utc: ToUtc) -> Option<&str> {
        let stop = self.at + STEP;
        while self.at < stop {
            let length = match self.in_list {
                Some(rows) => self.lift_row(rows, to_utc),
                None => self.copy_token(),
            };
            let Some(length) = length else { return Some(&self.outline) };
            self.at += length;
        }
        None
    }

    /// The list that this part of the outline stands for, or what is wrong with it.
    pub fn take(&mut self, stand_in: &Value) -> Result<LiftedList, ChatError> {
        let list = stand_in.get(0).and_then(Value::as_u64).and_then(|number| self.lists.get_mut(number as usize));
        let mut list = std::mem::take(list.ok_or(ChatError::NoList)?);
        list.fault.take().map_or(Ok(list), Err)
    }

    /// Copies one string or character to the outline, and returns the bytes that were read.
    fn copy_token(&mut self) -> Option<usize> {
        let rest = self.text.get(self.at..)?;
        let first = rest.chars().next()?;
        let (token, after) =
            rest.split_at_checked(if first == '"' { string_length(rest) } else { first.len_utf8() })?;
        self.outline.push_str(token);
        match first {
            '{' | '[' => self.depth += 1,
            '}' | ']' => self.depth = self.depth.saturating_sub(1),
            '"' if self.depth <= 4 => {
                let Some(value) = after.trim_ascii_start().strip_prefix(':') else { return Some(token.len()) };
                let key = json::parse(token).unwrap_or_default();
                let key = key.as_str().unwrap_or_default();
                if self.depth == 1 {
                    key.clone_into(&mut self.section);
                }
                let Some(list) = value.trim_ascii_start().strip_prefix('[') else { return Some(token.len()) };
                self.in_list = self.rows_of(key, list);
                if self.in_list.is_some() {
                    let gap = after.get(..after.len() - list.len())?;
                    self.outline.push_str(&format!("{gap}{}", self.lists.len()));
                    self.lists.push(LiftedList::default());
                    return Some(rest.len() - list.len());
                }
            }
            _ => {}
        }
        Some(token.len())
    }

    /// `None` for a list that holds no messages, such as one inside a contact's records.
    fn rows_of(&self, key: &str, list: &str) -> Option<RowFormat> {
        match (self.depth, key) {
            (1, _) if messengers::is_snapchat(list) => Some(RowFormat::Snapchat),
            (1, "messages") => Some(RowFormat::Messenger),
            (2 | 3, "messages") => Some(RowFormat::Own),
            (4, "messages") if self.section.ends_with("chats") => Some(RowFormat::Messenger),
            _ => None,
        }
    }

    /// Reads one row with the comma or bracket after it, and returns their bytes.
    fn lift_row(&mut self, rows: RowFormat, to_utc: ToUtc) -> Option<usize> {
        let rest = self.text.get(self.at..)?;
        let (item, after) = rest.split_at_checked(value_length(rest)?)?;
        self.outline.extend(item.matches('\n'));
        let is_last = !after.starts_with(',');
        if is_last {
            self.in_list = None;
            self.outline.extend(after.chars().next());
        }
        let list = self.lists.last_mut()?;
        let is_empty_list = is_last && list.rows == 0 && item.trim_ascii().is_empty();
        list.rows += 1;
        if list.fault.is_none() && !is_empty_list {
            let read = json::parse(item).map_err(|_| RowError::BadJson).and_then(|row| match rows {
                RowFormat::Own => read_message(&row).map(|message| list.messages.push(message)),
                RowFormat::Messenger => messengers::read_row(&row, &mut list.thread, to_utc),
                RowFormat::Snapchat => {
                    messengers::read_snapchat_row(&row, &self.section, self.snapchat.get_or_insert_default())
                }
            });
            list.fault = read.err().map(|cause| ChatError::BadRow(list.rows, cause));
        }
        Some(item.len() + 1)
    }
}

/// The bytes of the JSON string that starts the text, or of all the text if the string never ends.
fn string_length(text: &str) -> usize {
    let mut escaped = true;
    let closes = |byte: u8| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    };
    text.bytes().position(closes).map_or(text.len(), |at| at + 1)
}
