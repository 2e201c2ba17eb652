//! The host's store of conversations: `{[name]: {username, messages, firstSeen, lastSeen}}`. It is only ever read.

mod slice;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(super) mod tests;

pub(super) use slice::value_length;
pub use slice::{StoreText, slice_history};

use super::Message;
use super::row::read_message;
use crate::json::{Lookup, Value};
use crate::text::quoted;

/// The localStorage key.
pub const KEY: &str = "snappy_memories";

/// What the host holds on one contact.
#[derive(Clone, Debug, PartialEq)]
pub enum HostHistory {
    /// The page has no store.
    NoStore,
    /// The store has nobody in it.
    Emptied,
    /// The store has no such contact.
    Absent,
    Found(Vec<Message>),
    /// The store, or this contact's part of it, cannot be read. Holds a sentence for the owner.
    Damaged(String),
}

impl HostHistory {
    /// Reads one contact's record, leaving out a message that is unreadable, unless all are.
    pub fn of(name: &str, record: &Value) -> Self {
        match record.at("messages").as_array() {
            Some(messages) => {
                let read: Vec<Message> = messages.iter().filter_map(|message| read_message(message).ok()).collect();
                match messages.first().filter(|_| read.is_empty()).map(read_message) {
                    Some(Err(fault)) => {
                        Self::damaged(&format!("has no readable message of {}: {fault}", quoted(name, 60)))
                    }
                    _ => Self::Found(read),
                }
            }
            None => Self::damaged(&format!("has no list of messages for {}", quoted(name, 60))),
        }
    }

    /// `fault` goes on from the store's name, as in "is not valid JSON".
    pub fn damaged(fault: &str) -> Self {
        Self::Damaged(format!("The host's history ({KEY}) {fault}. It was left as it is: repair or restore it."))
    }
}
