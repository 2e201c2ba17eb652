//! Cuts one contact out of the store's text, which may be 5 million units long and changes with every reply.
//!
//! The text stays where it is, in JavaScript, and only that contact is copied and parsed. Inside a JSON string a quote
//! is always escaped, so nothing that a contact writes can pass for a key. The rest of the store is searched, not
//! checked: damage in the middle of another contact goes unseen, and does no harm.

use super::HostHistory;
use crate::json::{self, Lookup};
use crate::text::length;

/// A JavaScript string. Positions count UTF-16 units.
pub trait StoreText {
    fn length(&self) -> usize;
    fn find(&self, needle: &str, from: usize) -> Option<usize>;
    /// A range that runs past the end stops there.
    fn slice(&self, start: usize, end: usize) -> String;
}

/// With more places than this to look at, a full parse is the quicker way.
const MOST_HITS: usize = 2000;
/// How far to look on either side of a name for the punctuation that makes it a key.
const MARGIN: usize = 32;

/// The contact's history, or `None` where only a full parse can tell.
pub fn slice_history(store: &dyn StoreText, name: &str) -> Option<HostHistory> {
    // Such a name could be mistaken for the punctuation between two strings, or has several spellings.
    let awkward = name.is_empty()
        || name.starts_with([',', ':', '}', ']', ' '])
        || name.contains(|c: char| c < ' ' || matches!(c, '"' | '\\' | '\u{fffd}'));
    if awkward || !looks_whole(store) || may_be_escaped(store, name)? {
        return None;
    }
    // The opening quote is left out, since a search is slow when its first character is everywhere.
    let needle = format!("{name}\"");
    let mut found = None;
    for start in hits(store, &needle)? {
        let end = start + length(&needle);
        let after = store.slice(end, end + MARGIN);
        if after.trim_ascii_start().chars().next()? != ':' {
            continue;
        }
        let before = store.slice(start.saturating_sub(MARGIN), start);
        let Some(before) = before.strip_suffix('"').filter(|before| !before.ends_with('\\')) else { continue };
        let first = start <= MARGIN && squeeze(before) == "{";
        if found.is_some() || !(first || squeeze(before).ends_with("},")) {
            return None;
        }
        found = Some(end + after.find(':')? + 1);
    }
    let Some(start) = found else { return Some(HostHistory::Absent) };
    let record = json::parse(&value_at(store, start)?).ok()?;
    (record.text("username") == name).then(|| HostHistory::of(name, &record))
}

/// Whether the text starts with a contact's record and ends with one, as a store that was cut off does not.
fn looks_whole(store: &dyn StoreText) -> bool {
    let head = squeeze(&store.slice(0, 512));
    let first_field = head.strip_prefix("{\"").and_then(|head| head.split_once("\":{\"")?.1.split('"').next());
    matches!(first_field, Some("username" | "messages" | "firstSeen" | "lastSeen"))
        && squeeze(&store.slice(store.length().saturating_sub(MARGIN), store.length())).ends_with("}}")
}

/// Whether some character of the name is written as an escape anywhere, so that a search could miss the key.
fn may_be_escaped(store: &dyn StoreText, name: &str) -> Option<bool> {
    let in_name = |at: usize| {
        let unit = u16::from_str_radix(&store.slice(at + 2, at + 6), 16);
        name.encode_utf16().any(|own| unit == Ok(own))
    };
    Some(hits(store, "\\u")?.into_iter().any(in_name) || name.contains('/') && store.find("\\/", 0).is_some())
}

fn hits(store: &dyn StoreText, needle: &str) -> Option<Vec<usize>> {
    let all = std::iter::successors(store.find(needle, 0), |at| store.find(needle, at + 1));
    Some(all.take(MOST_HITS).collect()).filter(|hits: &Vec<_>| hits.len() < MOST_HITS)
}

fn squeeze(text: &str) -> String {
    text.chars().filter(|&c| !c.is_ascii_whitespace() && c != '\u{feff}').collect()
}

/// The JSON value that starts at `start`, copied in ever larger pieces until it is whole.
fn value_at(store: &dyn StoreText, start: usize) -> Option<String> {
    let mut size = 16_384;
    loop {
        let mut piece = store.slice(start, start + size);
        if let Some(end) = value_length(&piece) {
            piece.truncate(end);
            return Some(piece);
        }
        if start + size >= store.length() {
            return None;
        }
        size *= 2;
    }
}

/// The bytes up to the comma or bracket that follows the first JSON value in `text`. The value is not checked.
pub fn value_length(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    text.bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b',' | b'}' | b']' if depth == 0 => return true,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        false
    })
}
