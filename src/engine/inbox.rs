//! What waits for the owner, and what went out in their name.

use super::records::{Chat, Waiting};
use super::turn::Turn;
use super::{Engine, Event};
use crate::code::{Code, Reason};
use crate::memory::store::Record;
use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

/// Per contact. The oldest leave first, but a crisis or an opt-out never does.
const MAX_ITEMS: usize = 6;
const MAX_TEXT: usize = 2000;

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

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Approval {
    /// False when the host no longer waits. The text is then yours to copy and send.
    pub delivered: bool,
    pub text: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SentReply {
    pub user_id: String,
    pub text: String,
    pub timestamp: Millis,
}

/// Newest first.
fn by_time<T>(items: Vec<T>, time: fn(&T) -> Millis) -> Vec<T> {
    let mut sorted: Vec<T> = Vec::new();
    for item in items {
        sorted.insert(sorted.partition_point(|other| time(other) > time(&item)), item);
    }
    sorted
}

impl Engine {
    pub fn inbox(&self) -> Vec<InboxItem> {
        let contacts = self.store.ids(Waiting::SHELF);
        by_time(contacts.iter().flat_map(|it| self.store.load::<Waiting>(it).items).collect(), |item| item.timestamp)
    }

    pub fn sent(&self) -> Vec<SentReply> {
        let mut replies = Vec::new();
        for user_id in self.store.ids(Chat::SHELF) {
            let chat: Chat = self.store.load(&user_id);
            for reply in if chat.log.is_awaiting() { self.sync_chat(&user_id).chat.sent } else { chat.sent } {
                replies.push(SentReply { user_id: user_id.clone(), text: reply.text, timestamp: reply.timestamp });
            }
        }
        by_time(replies, |reply| reply.timestamp)
    }

    /// Whether a host still waits for the approval of this item.
    pub fn is_awaited(&self, id: u32) -> bool {
        self.turns.borrow().iter().any(|turn| turn.is_live() && turn.in_review.get() == Some(id))
    }

    /// Approves an item's draft, or the owner's edit of it.
    pub fn approve(&self, id: u32, edited: Option<String>) -> Result<Approval, String> {
        let item = self.inbox_item(id)?;
        let text = edited.or(item.draft).filter(|text| !text.trim().is_empty()).ok_or("There is no text to send.")?;
        let delivered = self.is_awaited(id);
        for turn in self.turns.borrow().iter().filter(|turn| turn.in_review.get() == Some(id)) {
            turn.approved.replace(Some(text.clone()));
        }
        self.change_inbox(&item.user_id, &mut |waiting| {
            waiting.items.iter_mut().filter(|item| item.id == id).for_each(|item| item.draft = Some(text.clone()));
        });
        Ok(Approval { delivered, text })
    }

    /// Takes an item out of the inbox. A reply that waits for it is not sent.
    pub fn discard(&self, id: u32) -> Result<(), String> {
        let item = self.inbox_item(id)?;
        self.stop_turns(&|turn| turn.in_review.get() == Some(id), &Code::Discarded.because("You discarded the reply."));
        self.change_inbox(&item.user_id, &mut |waiting| waiting.items.retain(|item| item.id != id));
        Ok(())
    }

    fn inbox_item(&self, id: u32) -> Result<InboxItem, String> {
        self.inbox().into_iter().find(|item| item.id == id).ok_or_else(|| format!("The inbox has no item {id}."))
    }

    /// Files an item and tells the host. The same message for the same reason is filed once, under one id, though two
    /// tabs may each report it.
    pub(super) fn notify(&self, turn: &Turn, reason: &Reason, draft: Option<String>) -> u32 {
        let message = text::clip(&turn.text, MAX_TEXT);
        let filed = self.store.load::<Waiting>(turn.contact()).items;
        let same =
            filed.iter().find(|old| old.code == reason.code && old.code != Code::Review && old.message == message);
        let item = InboxItem {
            id: same.map_or_else(|| self.random(), |old| old.id),
            user_id: turn.contact().into(),
            code: reason.code,
            detail: reason.detail.clone(),
            message: message.into(),
            draft: draft
                .map(|draft| text::clip(&draft, MAX_TEXT.max(self.settings().max_reply_length as usize)).into()),
            timestamp: self.now(),
        };
        self.change_inbox(turn.contact(), &mut |Waiting { items, .. }| {
            items.retain(|old| (old.code, &old.message) != (item.code, &item.message));
            if items.len() >= MAX_ITEMS {
                let minor = items.iter().position(|old| !old.is_grave());
                items.remove(minor.unwrap_or_default());
            }
            items.push(item.clone());
        });
        let id = item.id;
        self.emit(Event::Handoff { user_id: turn.contact().into(), item });
        id
    }

    pub(super) async fn await_approval(&self, turn: &Turn, draft: String) -> Result<String, Reason> {
        turn.in_review.set(Some(self.notify(
            turn,
            &Code::Review.because("This reply needs your approval."),
            Some(draft),
        )));
        let deadline = self.after(self.settings().review_timeout_ms).min(turn.deadline());
        let approved = self.port.wait(deadline, || turn.approved.take()).await;
        approved.ok_or_else(|| Code::Review.because("The reply was not approved in time. Copy it from the inbox."))
    }

    /// A draft stays in the inbox, to be copied, unless it went out or a newer one takes its place.
    pub(super) fn close_review(&self, turn: &Turn, code: Code) {
        let is_over =
            code.outcome() == crate::code::Outcome::Reply || matches!(code, Code::Superseded | Code::Duplicate);
        if let Some(id) = turn.in_review.take().filter(|_| is_over) {
            self.change_inbox(turn.contact(), &mut |waiting| waiting.items.retain(|item| item.id != id));
        }
    }

    pub(super) fn has_sent_holding(&self, contact: &str) -> bool {
        self.store.load::<Waiting>(contact).holding_sent
    }

    pub(super) fn mark_holding_sent(&self, contact: &str) {
        self.change_inbox(contact, &mut |waiting| waiting.holding_sent = true);
    }

    /// The owner has answered, so these items no longer wait.
    pub(super) fn clear_inbox(&self, contact: &str, is_answered: &dyn Fn(&InboxItem) -> bool) {
        self.change_inbox(contact, &mut |waiting| waiting.items.retain(|item| !is_answered(item)));
    }

    fn change_inbox(&self, contact: &str, change: &mut dyn FnMut(&mut Waiting)) {
        let mut waiting: Waiting = self.store.load(contact);
        let had_items = !waiting.items.is_empty();
        change(&mut waiting);
        let is_gone = waiting.items.is_empty() && (!had_items || self.store.remove(Waiting::SHELF, contact).is_ok());
        if !is_gone {
            self.keep(contact, &waiting);
        }
        self.changed();
    }
}
