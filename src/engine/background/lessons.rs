//! The messages that are still to be learned from, and what they change in a contact's facts.

use crate::engine::facts::{Books, Facts};
use crate::engine::shared::Shared;
use crate::facts::book::{Fact, FactError, FactSource, holds_several};
use crate::facts::learn;
use crate::facts::vault::VaultState;
use crate::memory::Message;
use crate::port::{ArchiveAsk, Ask, NEVER};
use crate::store::{Author, Kind, Record};
use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const ID: &str = "all";
const MAX_LESSONS: usize = 100;
const MAX_LINES: usize = 20;
/// The chat's log may keep only the start of a long line.
const HASHED_LENGTH: usize = 200;

/// It points to a message and holds none of its words, which may be those of a locked fact.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    pub contact: String,
    pub at: Millis,
    /// The hash of each line, since the host stores a burst line by line.
    lines: Vec<u32>,
    pub needs_passphrase: bool,
}

impl Lesson {
    pub fn is_of(&self, contact: &str, message: &str) -> bool {
        self.contact == contact && self.lines == line_hashes(message)
    }
}

impl Record for Vec<Lesson> {
    const KIND: Kind = Kind("unlearned");
}

pub struct Lessons {
    shared: Rc<Shared>,
    facts: Rc<Facts>,
}

impl Lessons {
    pub fn new(shared: &Rc<Shared>, facts: &Rc<Facts>) -> Self {
        Self { shared: shared.clone(), facts: facts.clone() }
    }

    pub fn unfinished(&self) -> Vec<Lesson> {
        self.shared.store.get(ID)
    }

    pub fn note(&self, contact: &str, message: &str, at: Millis) {
        let mut lessons = self.unfinished();
        lessons.drain(..lessons.len().saturating_sub(MAX_LESSONS - 1));
        lessons.push(Lesson { contact: contact.into(), at, lines: line_hashes(message), needs_passphrase: false });
        self.shared.keep(ID, &lessons);
    }

    /// `keep` may change a lesson, and says whether it stays.
    pub fn change(&self, keep: &dyn Fn(&mut Lesson) -> bool) {
        let before = self.unfinished();
        let mut lessons = before.clone();
        lessons.retain_mut(keep);
        if lessons != before {
            self.shared.keep(ID, &lessons);
        }
    }

    /// Finds the message in the chat again. A lesson whose message is gone is dropped.
    pub async fn text_of(&self, lesson: &Lesson) -> Option<String> {
        let mut chat = self.facts.recent_messages(&lesson.contact);
        let find = |chat: &[Message]| {
            let line = |hash: &u32| chat.iter().rev().flat_map(|it| it.text.lines()).find(|it| line_hash(it) == *hash);
            Some(lesson.lines.iter().map(line).collect::<Option<Vec<_>>>()?.join("\n"))
        };
        if find(&chat).is_none() {
            let ask = ArchiveAsk::Messages { contact: lesson.contact.clone() };
            chat.extend(self.shared.port.ask(Ask::Archive(ask)).messages(NEVER).await.ok()?);
        }
        let text = find(&chat);
        if text.is_none() {
            self.change(&|other| other != lesson);
        }
        text
    }

    pub fn may_take_back(&self, contact: &str, message: &str) -> bool {
        // The fact may itself be waiting to be learned.
        let has_facts =
            !self.facts.books(contact).facts.0.is_empty() || self.unfinished().iter().any(|it| it.contact == contact);
        has_facts && learn::may_take_back(message)
    }

    /// Stores what was `found` in a message of time `at`, and removes what it takes back.
    /// It says whether that is all done: the rest needs the passphrase.
    pub async fn apply(&self, contact: &str, message: &str, found: Vec<Fact>, at: Millis) -> bool {
        let (Books { cases, facts: before }, now) = (self.facts.books(contact), self.shared.now());
        let (mut book, withheld) = (before.clone(), self.facts.deleted(contact));
        let is_newer = |fact: &Fact| at < fact.updated_at && fact.updated_at <= now;
        let is_learned = |fact: &Fact| fact.case_id.is_none() && fact.source != FactSource::Owner && !is_newer(fact);
        let mut is_blocked = false;
        if learn::may_take_back(message) {
            is_blocked = book.0.iter().any(|fact| is_learned(fact) && fact.is_locked());
            book.0.retain(|fact| !(is_learned(fact) && learn::takes_back(message, fact)));
        }
        for fact in found {
            let is_outdated = |known: &Fact| is_newer(known) || fact.confidence < learn::CONFIDENCE;
            let is_single = !holds_several(&fact.key);
            if (is_single && book.get(None, &fact.key).is_some_and(is_outdated)) || withheld.hides(&fact.value, at + 1)
            {
                continue;
            }
            let learned = self.facts.admit(&fact).and_then(|()| book.learn(fact, at));
            is_blocked |= matches!(learned, Err(FactError::Locked(_) | FactError::NeedsPassphrase(_)));
        }
        if book != before
            && let Err(cause) = self.facts.save(contact, Books { cases, facts: book }, Author::Brain).await
        {
            is_blocked = true;
            self.shared.events.warn(cause.to_string());
        }
        !(is_blocked && self.facts.vault_state() == VaultState::Locked)
    }
}

fn line_hashes(message: &str) -> Vec<u32> {
    message.lines().filter(|line| !line.trim().is_empty()).take(MAX_LINES).map(line_hash).collect()
}

fn line_hash(line: &str) -> u32 {
    text::hash(text::clip(line.trim(), HASHED_LENGTH)) as u32
}
