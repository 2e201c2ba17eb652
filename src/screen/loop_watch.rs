//! Notices when the other side is an auto-replier too, so that the two do not answer each other for ever.

use crate::rules::request::SAYS_AUTOMATIC;
use crate::text;
use crate::text::passage::Passage;
use crate::time::{MINUTE, Millis};
use serde::{Deserialize, Serialize};

/// Silence of this length ends a run, and with it a stop.
const PAUSE: Millis = 30 * MINUTE;
/// The bound that holds when nothing else gives the other side away.
const MOST_EXCHANGES: u16 = 120;
const MOST_INSTANT_ANSWERS: u16 = 50;
/// Six repeats reach it, or three messages that call themselves automatic.
const MOST_SUSPICION: u16 = 12;
const REMEMBERED_TEXTS: usize = 24;

/// The least time in which a person reacts, and then types each character.
const REACTION: Millis = 500;
const KEYSTROKE: Millis = 50;

/// An auto-replier says what it is at the start.
const MOST_READ: usize = 1000;

/// One contact's current run of exchanges.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoopWatch {
    /// When either side last wrote.
    at: Millis,
    /// We wrote last. Only a message that answers ours can be part of a loop.
    awaiting: bool,
    exchanges: u16,
    instant: u16,
    suspicion: u16,
    /// Fingerprints of the latest texts of both sides, so that a repeat and an echo look alike.
    texts: Vec<u32>,
}

impl LoopWatch {
    /// Notes a message from the contact. True means that it must not be answered.
    pub fn heard(&mut self, text: &str, now: Millis) -> bool {
        let elapsed = now.saturating_sub(self.at);
        if elapsed >= PAUSE {
            *self = Self::default();
        }
        if self.awaiting && !self.is_stopped() {
            self.weigh(text, elapsed);
        }
        self.note(text, now, false);
        self.is_stopped()
    }

    /// Notes an automatic reply.
    pub fn replied(&mut self, text: &str, now: Millis) {
        self.note(text, now, true);
    }

    fn is_stopped(&self) -> bool {
        self.exchanges >= MOST_EXCHANGES || self.instant >= MOST_INSTANT_ANSWERS || self.suspicion >= MOST_SUSPICION
    }

    fn weigh(&mut self, text: &str, elapsed: Millis) {
        let passage = Passage::of(text::clip(text, MOST_READ));
        let typing = REACTION + KEYSTROKE * text::length(text) as Millis;
        self.exchanges += 1;
        self.instant = if elapsed < typing { self.instant + 1 } else { 0 };
        self.suspicion = if passage.says(SAYS_AUTOMATIC) {
            self.suspicion + 4
        } else if self.texts.contains(&fingerprint(text)) {
            // People do say "yes" and "haha" many times over.
            self.suspicion + if passage.whole.tokens.len() > 1 { 2 } else { 1 }
        } else {
            self.suspicion.saturating_sub(1)
        };
    }

    fn note(&mut self, text: &str, now: Millis, ours: bool) {
        (self.at, self.awaiting) = (now, ours);
        let print = fingerprint(text);
        self.texts.retain(|&known| known != print);
        self.texts.insert(0, print);
        self.texts.truncate(REMEMBERED_TEXTS);
    }
}

fn fingerprint(text: &str) -> u32 {
    text::hash(text::normalize(text).trim()) as u32
}
