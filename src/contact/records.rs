//! What is stored about a contact. These shapes are a promise to later releases: `docs/reference/storage.md` describes them, and
//! `tests/fixtures/storage` holds one of each.

use super::judged::Judged;
use super::sent::{Basis, Sent};
use super::waiting::Waiting;
use crate::draft::Tracker;
use crate::facts::book::FactBook;
use crate::facts::withheld::Marks;
use crate::memory::Message;
use crate::memory::history::Log;
use crate::profile::Casebook;
use crate::screen::LoopWatch;
use crate::store::{Kind, Record};
use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

/// In UTF-16 units, for the notes and the owner's facts together.
pub const MAX_NOTES: usize = 20_000;

/// The kinds of record that are filed under a contact's name.
pub const CONTACT_KINDS: [Kind; 8] = [
    Chat::KIND,
    Notes::KIND,
    FactBook::KIND,
    Casebook::KIND,
    Summary::KIND,
    Waiting::KIND,
    Marks::KIND,
    SourceChat::KIND,
];

/// The working state of a chat.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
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
    /// The same time, where they wrote from the inbox and so are not watching the chat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrote_from_inbox: Option<Millis>,
    /// The host got no reply and sends a canned line, which is not the owner writing.
    pub canned_line_due: bool,
    /// The latest replies that went out in the owner's name.
    pub sent: Vec<Sent>,
    /// What stands behind the reply that the host has yet to send.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis_if_sent: Option<Basis>,
    /// When the latest messages were handed to the owner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handed_over: Vec<Millis>,
    #[serde(default, skip_serializing_if = "Judged::is_empty")]
    pub judged: Judged,
    /// What the owner wrote themselves, as examples of their voice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owner_lines: Vec<Message>,
}

/// What the owner wrote about the contact.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Notes {
    pub notes: String,
    pub facts: Vec<String>,
    pub last_updated: Millis,
}

impl Notes {
    pub fn length(&self) -> usize {
        self.facts.iter().chain([&self.notes]).map(|it| text::length(it)).sum()
    }

    /// As much as may be read for a reply. An import or an earlier release can have left more.
    pub fn within_limit(mut self) -> Self {
        self.notes = text::clip(&self.notes, MAX_NOTES).into();
        let mut room = Some(MAX_NOTES);
        self.facts.retain(|fact| {
            room = room.and_then(|room| room.checked_sub(text::length(fact)));
            room.is_some()
        });
        self
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub text: String,
    /// A newer one, which takes over when the prompt's history next drops a block.
    pub next: Option<String>,
    /// The time of the last message that went into it.
    pub through: Millis,
    /// The owner wrote it, so it is not refreshed.
    pub by_owner: bool,
    /// The time of the first message that went into it, or 0 if that is not known.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub since: Millis,
}

fn is_zero(time: &Millis) -> bool {
    *time == 0
}

impl Summary {
    /// Whether the model made it of a message from before `cutoff`.
    pub fn is_expired(&self, cutoff: Millis) -> bool {
        !self.by_owner && self.since < cutoff
    }
}

/// A hash of the messenger's id for the chat that was imported under this name.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceChat(pub u64);

macro_rules! kinds {
    ($($record:ty: $name:literal),*) => {
        $(impl Record for $record {
            const KIND: Kind = Kind($name);
        })*
    };
}

kinds!(Notes: "notes", FactBook: "facts", Casebook: "cases", Summary: "summary", SourceChat: "source");

impl Record for Chat {
    const KIND: Kind = Kind::CHAT;
}
