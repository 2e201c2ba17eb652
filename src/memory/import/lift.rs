//! Lifts the lists of messages out of a file, one message at a time. Parsing a large file at once would freeze the
//! page and take ten times its size in memory. What remains is a small outline, with `[n]` in place of list `n`.

use crate::json::{self, Value};
use crate::memory::Message;
use crate::memory::host::{read_message, value_length};

/// The bytes that are read in one step.
const STEP: usize = 100_000;
/// A contact is an object at one of these depths. Anything deeper is inside its records.
const CONTACT_DEPTHS: [usize; 2] = [2, 3];

pub struct Lifter {
    text: String,
    at: usize,
    depth: usize,
    in_list: bool,
    outline: String,
    lists: Vec<Result<Vec<Message>, String>>,
}

impl Lifter {
    pub fn new(text: String) -> Self {
        Self { text, at: 0, depth: 0, in_list: false, outline: String::new(), lists: Vec::new() }
    }

    /// Reads on, and gives the outline at the end of the file.
    pub fn step(&mut self) -> Option<&str> {
        let stop = self.at + STEP;
        while self.at < stop {
            let Some(length) = (if self.in_list { self.lift_message() } else { self.copy_token() }) else {
                return Some(&self.outline);
            };
            self.at += length;
        }
        None
    }

    /// The list that this part of the outline stands for.
    pub fn take(&mut self, stand_in: &Value) -> Result<Vec<Message>, String> {
        let list = stand_in.get(0).and_then(Value::as_u64).and_then(|number| self.lists.get_mut(number as usize));
        list.map_or_else(|| Err("\"messages\" is not a list".into()), |list| std::mem::replace(list, Ok(Vec::new())))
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
            '"' if CONTACT_DEPTHS.contains(&self.depth) => {
                let value = after.trim_ascii_start().strip_prefix(':').map(str::trim_ascii_start);
                if let Some(list) = value.and_then(|value| value.strip_prefix('['))
                    && json::parse(token).is_ok_and(|key| key == "messages")
                {
                    self.outline.push_str(&format!(":[{}", self.lists.len()));
                    self.lists.push(Ok(Vec::new()));
                    self.in_list = true;
                    return Some(rest.len() - list.len());
                }
            }
            _ => {}
        }
        Some(token.len())
    }

    /// Reads one message with the comma or bracket after it, and returns their bytes.
    fn lift_message(&mut self) -> Option<usize> {
        let rest = self.text.get(self.at..)?;
        let (item, after) = rest.split_at_checked(value_length(rest)?)?;
        self.outline.extend(item.matches('\n'));
        self.in_list = after.starts_with(',');
        if !self.in_list {
            self.outline.extend(after.chars().next());
        }
        let list = self.lists.last_mut()?;
        if let Ok(messages) = list
            && (self.in_list || !messages.is_empty() || !item.trim_ascii().is_empty())
        {
            match json::parse(item).map_err(|_| "it is not valid JSON").and_then(|item| read_message(&item)) {
                Ok(message) => messages.push(message),
                Err(cause) => *list = Err(format!("in message {}, {cause}", messages.len() + 1)),
            }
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
