//! What happened while the owner was away, and what they do about it: correct a reply, or answer many at once.

use super::inbox::{Card, InboxError};
use crate::answer;
use crate::code::Code;
use crate::contact::Sent;
use crate::engine::Engine;
use crate::knowledge::edit;
use crate::store::{Kind, Record};
use crate::text;
use crate::time::{DAY, Millis};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// When the owner last had the day in front of them.
#[derive(Default, Serialize, Deserialize)]
struct Looked(Millis);

impl Record for Looked {
    const KIND: Kind = Kind("looked");
}

#[derive(Default)]
pub struct Day {
    /// What came after this is new to the owner.
    pub looked: Millis,
    /// The counts start here: a day ago, or at the owner's last look if that was earlier.
    pub since: Millis,
    pub answered: usize,
    pub handed_over: usize,
    /// Each contact with their replies, oldest first. The chat with the latest reply leads.
    pub chats: Vec<(String, Vec<Sent>)>,
}

/// What the owner says in place of a wrong reply.
pub struct Correction {
    pub contact: String,
    pub question: String,
    pub answer: String,
    /// The line of the knowledge that the reply came from, and what the owner has made of it.
    pub mended: Option<(String, String)>,
    /// The answer joins the knowledge, with its question.
    pub is_remembered: bool,
    pub is_sent: bool,
}

impl Engine {
    pub fn day(&self) -> Day {
        let (Looked(looked), day_ago) = (self.shared.store.get(""), self.shared.now() - DAY);
        let mut day = Day { looked, since: if looked > 0 { looked.min(day_ago) } else { day_ago }, ..Day::default() };
        for (contact, chat) in self.contacts.recent() {
            day.answered += chat.sent.iter().filter(|sent| sent.reply.timestamp >= day.since).count();
            day.handed_over += chat.handed_over.iter().filter(|&&at| at >= day.since).count();
            day.chats.extend((!chat.sent.is_empty()).then_some((contact, chat.sent)));
        }
        day.chats.sort_by_key(|(_, sent)| Reverse(sent.last().map(|last| last.reply.timestamp)));
        day
    }

    pub fn note_looked(&self) {
        self.shared.keep("", &Looked(self.shared.now()));
    }

    /// Whether the owner had the contact forgotten, and they have not written since.
    pub fn is_forgotten(&self, contact: &str) -> bool {
        self.shared.standing(contact).forgotten.is_some() && !self.contacts.load(contact).has_been_heard()
    }

    /// The line of the owner's text that a reply's source stands in.
    pub fn line_behind(&self, source: &str) -> Option<String> {
        edit::line_with(&self.shared.settings().owner_knowledge, source).map(str::to_owned)
    }

    /// The knowledge is mended first, so a correction that cannot be sent is still learned.
    pub async fn correct(&self, correction: Correction) -> Result<(), InboxError> {
        let Correction { contact, question, answer, mended, is_remembered, is_sent } = correction;
        if answer.trim().is_empty() && (is_sent || is_remembered || mended.is_none()) {
            return Err(InboxError::NoText);
        }
        let objection = || self.knowledge().objection_to(&self.line_for(&contact, &question, &answer));
        if let Some(cause) = (is_remembered && mended.is_none()).then(objection).flatten() {
            return Err(InboxError::Objection(cause));
        }
        if let Some((old, new)) = mended {
            let knowledge = edit::with_line_replaced(&self.config.refresh().owner_knowledge, &old, &new);
            self.config.set_knowledge(knowledge.ok_or(InboxError::LineChanged)?).map_err(InboxError::Knowledge)?;
        }
        if is_remembered {
            self.answers.remember(&self.line_for(&contact, &question, &answer)).await?;
        }
        if is_sent { self.answers.write_to(&contact, &answer).await } else { Ok(()) }
    }

    /// The same for two cards that one answer would settle. A card with more than a plain question has none.
    pub fn question_key(&self, card: &Card) -> Option<u64> {
        let [item] = card.items.as_slice() else { return None };
        if item.code != Code::Unknown || card.is_copied || self.check_may_write(&card.contact).is_err() {
            return None;
        }
        answer::gist(&item.message, &self.extract_for(&card.contact, &item.message)).map(|gist| text::hash(&gist))
    }
}
