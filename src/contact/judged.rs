//! What a chat has had judged already. Hosts bring it again: some with each new line, and others after a reconnect.

use super::IncomingMessage;
use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

const MAX_LINES: usize = 1000;
const MAX_IDS: usize = 20;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    /// A fingerprint of each line that the host last passed.
    lines: Vec<u32>,
    /// The latest messages that had an id: the key, the text's fingerprint, the timestamp, and whether it got a reply.
    ids: Vec<(u64, u32, Option<Millis>, bool)>,
}

/// How a message stands to an earlier one with its id.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    Same,
    /// The earlier text was answered, and this is another.
    Edited,
}

impl Judged {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The lines that follow those which were judged. Old ones may have dropped off the front.
    pub fn new_lines(&self, burst: &str) -> String {
        let prints = fingerprints(burst);
        let overlaps = |count: &usize| prints.get(..*count).is_some_and(|start| self.lines.ends_with(start));
        match (1..=self.lines.len()).rev().find(overlaps) {
            Some(old) => lines(burst).skip(old).collect::<Vec<_>>().join("\n"),
            None => burst.into(),
        }
    }

    pub fn note_lines(&mut self, burst: &str) {
        self.lines = Some(fingerprints(burst)).filter(|lines| lines.len() <= MAX_LINES).unwrap_or_default();
    }

    /// A reply has ended the burst, so the next one starts afresh.
    pub fn end_burst(&mut self) {
        self.lines.clear();
    }

    /// Some hosts make the id from the words. So an id alone shows a repeat only while it `is_recent`.
    pub fn repeat(&self, incoming: &IncomingMessage, is_recent: bool) -> Option<Repeat> {
        let &(_, text, timestamp, replied) = self.ids.iter().find(|(key, ..)| *key == incoming.key())?;
        if !is_recent && (timestamp.is_none() || timestamp != incoming.timestamp) {
            return None;
        }
        if text == fingerprint(&incoming.message_text) { Some(Repeat::Same) } else { replied.then_some(Repeat::Edited) }
    }

    pub fn note_id(&mut self, incoming: &IncomingMessage, replied: bool) {
        if incoming.message_id.is_some() {
            self.ids.retain(|(key, ..)| *key != incoming.key());
            self.ids.truncate(MAX_IDS - 1);
            self.ids.insert(0, (incoming.key(), fingerprint(&incoming.message_text), incoming.timestamp, replied));
        }
    }
}

fn lines(burst: &str) -> impl Iterator<Item = &str> {
    burst.lines().filter(|line| !line.trim().is_empty())
}

fn fingerprint(text: &str) -> u32 {
    text::hash(text.trim()) as u32
}

fn fingerprints(burst: &str) -> Vec<u32> {
    lines(burst).map(fingerprint).collect()
}
