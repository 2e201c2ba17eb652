//! Whether a contact may be answered, and how much of their past may be used.

use crate::code::{Code, Reason};
use crate::memory::Message;
use crate::memory::store::{Record, Shelf};
use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

/// The host keeps this many messages per contact.
const HOST_CAPACITY: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Mute {
    Paused,
    OptedOut,
}

/// What must outlast `forget`, and so is filed under a hash of the name.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    pub muted: Option<Mute>,
    /// The host's messages up to this time were forgotten.
    pub forgotten: Option<Millis>,
    /// The host deleted the contact. What the brain learned up to this time stays out of prompts.
    pub shelved: Option<Millis>,
    pub in_host: bool,
    /// An automatic reply has told them that it is automatic.
    pub told: bool,
    /// It was shelved because the host's whole store was wiped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wiped: bool,
}

impl Standing {
    pub fn id(contact: &str) -> String {
        format!("{:x}", text::hash(contact))
    }

    pub fn check_unmuted(self) -> Result<(), Reason> {
        match self.muted {
            Some(Mute::Paused) => Err(Code::Muted.because("You paused replies to this contact.")),
            Some(Mute::OptedOut) => Err(Code::Muted.because("They asked not to be messaged.")),
            None => Ok(()),
        }
    }

    /// Drops the host's messages that were forgotten, and says whether the host has deleted the contact since the
    /// message of time `seen`: either they are gone, or it began anew with them.
    pub fn follow_host(&mut self, host: &mut Vec<Message>, seen: Option<Millis>, now: Millis) -> bool {
        host.retain(|message| self.forgotten.is_none_or(|until| message.timestamp > until));
        let oldest = host.iter().map(|message| message.timestamp).min().filter(|_| host.len() < HOST_CAPACITY);
        let deleted = match oldest.filter(|&oldest| seen.is_some_and(|seen| oldest > seen)) {
            Some(began_anew) => Some(began_anew - 1),
            None => (self.in_host && host.is_empty()).then(|| now - 1),
        };
        self.shelved = deleted.or(self.shelved);
        self.in_host = !host.is_empty();
        deleted.is_some()
    }

    /// The mute of this name, or of another spelling of it.
    pub fn mute(self) -> Option<Mute> {
        self.muted
    }

    /// Whether even what the owner wrote at this time stays out of prompts, as after a logout.
    pub fn hides_owners(self, timestamp: Millis) -> bool {
        self.wiped && self.hides(timestamp)
    }

    pub fn hides(self, timestamp: Millis) -> bool {
        self.shelved.is_some_and(|until| timestamp <= until)
    }
}

impl Record for Standing {
    const SHELF: Shelf = Shelf::STANDING;
}

/// Whether one of the owner's lists of names has this contact.
pub fn is_listed(names: &[String], contact: &str) -> bool {
    names.iter().any(|name| text::normalize(name) == text::normalize(contact.trim()))
}
