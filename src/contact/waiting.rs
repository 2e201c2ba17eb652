//! A contact's items in the inbox.

use crate::code::{Code, Outcome};
use crate::memory::history;
use crate::store::{Kind, Record};
use crate::time::Millis;
use serde::{Deserialize, Serialize};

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
    pub fn is_grave(&self) -> bool {
        self.code.is_grave()
    }

    /// Its place in the owner's list. The lowest needs them first.
    pub fn rank(&self) -> u8 {
        match self.code {
            Code::Crisis => 0,
            Code::Personal => 1,
            Code::WantsPerson => 2,
            Code::Commitment => 3,
            // These two ask for nothing, and only tell.
            Code::OptOut => 5,
            Code::Disclosure => 6,
            _ => 4,
        }
    }

    pub fn holds_chat(&self) -> bool {
        matches!(self.code, Code::Crisis | Code::WantsPerson)
    }

    /// The brain should have answered, and did not.
    pub fn is_missed(&self) -> bool {
        matches!(self.code.outcome(), Outcome::Skip | Outcome::Error)
    }

    /// Any reply settles it, as it asks for no word of the owner's own.
    pub fn awaits_a_reply(&self) -> bool {
        self.is_missed() || self.code == Code::Review
    }

    pub fn is_worth_a_retry(&self) -> bool {
        self.is_missed() && self.draft.is_none() && self.code != Code::Loop
    }

    /// Whether the text has each line of the item's message.
    pub fn is_within(&self, text: &str) -> bool {
        history::without_lines(&self.message, text).is_empty()
    }
}

/// The contact's items in the inbox.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Waiting {
    pub items: Vec<InboxItem>,
    pub holding_sent: bool,
    /// The item whose draft a waiting host may send.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approved: Option<u32>,
    /// The item whose draft is an answer that the owner copied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copied: Option<u32>,
    /// The owner has resumed replies, so the items hold the chat no longer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resumed: bool,
}

impl Waiting {
    pub fn item(&self, id: u32) -> Option<&InboxItem> {
        self.items.iter().find(|item| item.id == id)
    }
}

impl Record for Waiting {
    const KIND: Kind = Kind::INBOX;
}
