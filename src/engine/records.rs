//! What is stored about a contact. These shapes are a promise to later releases: `docs/storage.md` describes them, and
//! `tests/fixtures/storage` holds one of each.

use crate::code::Code;
use crate::draft::vary::Tracker;
use crate::facts::book::FactBook;
use crate::memory::Message;
use crate::memory::history::Log;
use crate::memory::store::{Record, Shelf};
use crate::profile::legal::Casebook;
use crate::screen::LoopWatch;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

/// The shelves whose records are filed under a contact's name.
pub const CONTACT_SHELVES: [Shelf; 6] =
    [Chat::SHELF, Notes::SHELF, FactBook::SHELF, Casebook::SHELF, Summary::SHELF, Waiting::SHELF];

/// The working state of a chat.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Chat {
    pub log: Log,
    /// Where the prompt's history starts.
    pub anchor: Option<u32>,
    /// The conversation that the trackers describe, unless it is the contact's own.
    pub conversation: Option<String>,
    pub tracker: Option<Tracker>,
    /// The tracker as it will be once the host has sent our last reply.
    pub tracker_if_sent: Option<Tracker>,
    pub loops: LoopWatch,
    pub owner_wrote: Option<Millis>,
    /// The mailbox got no reply, so bot.js sends a canned line, which is not the owner writing.
    pub canned_line_due: bool,
    /// The latest replies that went out in the owner's name.
    pub sent: Vec<Message>,
}

/// What the owner wrote about the contact.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Notes {
    pub notes: String,
    pub facts: Vec<String>,
    pub last_updated: Millis,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub text: String,
    /// A newer one, which takes over when the prompt's history next drops a block.
    pub next: Option<String>,
    /// The time of the last message that went into it.
    pub through: Millis,
    /// The owner wrote it, so it is not refreshed.
    pub by_owner: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct InboxItem {
    pub id: u32,
    pub user_id: String,
    pub code: Code,
    pub detail: String,
    pub message: String,
    pub draft: Option<String>,
    pub timestamp: Millis,
}

impl InboxItem {
    pub(super) fn is_grave(&self) -> bool {
        matches!(self.code, Code::Crisis | Code::OptOut)
    }
}

/// The contact's items in the inbox.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Waiting {
    pub items: Vec<InboxItem>,
    pub holding_sent: bool,
}

macro_rules! shelves {
    ($($record:ty: $name:literal),*) => {
        $(impl Record for $record {
            const SHELF: Shelf = Shelf($name);
        })*
    };
}

shelves!(Notes: "notes", FactBook: "facts", Casebook: "cases", Summary: "summary");

impl Record for Waiting {
    const SHELF: Shelf = Shelf::INBOX;
}

impl Record for Chat {
    const SHELF: Shelf = Shelf::CHAT;
}

pub fn newest_first<T>(items: Vec<T>, time: fn(&T) -> Millis) -> Vec<T> {
    let mut sorted: Vec<T> = Vec::new();
    for item in items {
        sorted.insert(sorted.partition_point(|other| time(other) > time(&item)), item);
    }
    sorted
}
