//! What one conversation has used up so far. It holds none of the contact's words.

use super::spans::Spans;
use super::style::{OPENER_WORDS, endearments, opener, structure};
use crate::json::{self, Map, Value};
use crate::memory::{Message, Speaker};
use crate::text::clip;
use serde::{Deserialize, Serialize};

const RECENT: usize = 6;
const MAX_READ: usize = 4000;

/// A stored record: one object with these fields and the profile's. Lists run from oldest to newest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct Tracker {
    pub turns: u32,
    /// The [`structure`] of each recent reply.
    pub formats: Vec<u32>,
    pub openers: Vec<u32>,
    /// Those of the last two replies, each with its turn.
    pub endearments: Vec<(u32, String)>,
    /// The working state that profiles keep, each under names of its own.
    pub profile: Map<String, Value>,
}

impl From<Value> for Tracker {
    fn from(stored: Value) -> Self {
        let Value::Object(mut fields) = stored else { return Self::default() };
        let mut take = |key: &str| fields.shift_remove(key).unwrap_or_default();
        // Older records quote the contact here, where a deleted or locked fact would live on.
        take("details");
        Self {
            turns: json::from_value(&take("turns")).unwrap_or_default(),
            formats: json::from_value(&take("formats")).unwrap_or_default(),
            openers: json::from_value(&take("openers")).unwrap_or_default(),
            endearments: json::from_value(&take("endearments")).unwrap_or_default(),
            profile: fields,
        }
    }
}

impl From<Tracker> for Value {
    fn from(tracker: Tracker) -> Self {
        let mut stored = json::object([
            ("turns", tracker.turns.into()),
            ("formats", json::to_value(&tracker.formats)),
            ("openers", json::to_value(&tracker.openers)),
            ("endearments", json::to_value(&tracker.endearments)),
        ]);
        if let Some(fields) = stored.as_object_mut() {
            fields.extend(tracker.profile);
        }
        stored
    }
}

impl Tracker {
    /// `own_words` gives what the model wrote of a reply.
    pub fn rebuild(history: &[Message], own_words: fn(&str) -> &str) -> Self {
        let mut tracker = Self::default();
        let replies = history.iter().filter(|message| message.from == Speaker::Me);
        // Only the last few leave a trace.
        let forgotten = replies.clone().count().saturating_sub(2 * RECENT);
        tracker.turns = forgotten as u32;
        replies.skip(forgotten).for_each(|reply| tracker.record(own_words(&reply.text)));
        tracker
    }

    /// Call it once the reply counts as sent.
    pub fn record(&mut self, reply: &str) {
        let reply = clip(reply, MAX_READ);
        let spans = Spans::of(reply);
        self.turns = self.turns.saturating_add(1);
        self.formats.push(structure(reply, &spans));
        self.formats.drain(..self.formats.len().saturating_sub(RECENT));
        self.openers.extend(opener(reply, OPENER_WORDS));
        self.openers.drain(..self.openers.len().saturating_sub(RECENT));

        let turn = self.turns;
        self.endearments.retain(|(used, _)| *used == turn - 1);
        for (name, _) in endearments(reply, &spans) {
            if !self.endearments.iter().any(|(used, known)| *used == turn && *known == name) {
                self.endearments.push((turn, name));
            }
        }
    }

    pub fn last_structure(&self) -> u32 {
        self.formats.last().copied().unwrap_or(0)
    }

    pub fn uses_of_opener(&self, opener: u32) -> usize {
        self.openers.iter().filter(|&&used| used == opener).count()
    }
}

/// Each reply in a history, after all that the contact wrote since the one before.
pub fn exchanges(history: &[Message]) -> Vec<(String, &str)> {
    let (mut found, mut burst) = (Vec::new(), String::new());
    for message in history {
        let text = clip(&message.text, MAX_READ);
        match message.from {
            Speaker::Them => burst.extend([text, "\n"]),
            Speaker::Me => found.push((std::mem::take(&mut burst), text)),
        }
    }
    found
}
