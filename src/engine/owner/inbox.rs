//! What waits for the owner.

use crate::code::{Code, Reason};
use crate::engine::events::Event;
use crate::engine::queue::{Queue, Turn};
use crate::engine::records::{InboxItem, Waiting, newest_first};
use crate::engine::shared::Shared;
use crate::memory::store::Record;
use crate::text;
use serde::Serialize;
use std::rc::Rc;

/// Per contact. The oldest leave first, but a crisis or an opt-out never does.
const MAX_ITEMS: usize = 6;
const MAX_TEXT: usize = 2000;

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Approval {
    /// False when the host no longer waits. The text is then yours to copy and send.
    pub delivered: bool,
    pub text: String,
}

pub struct Inbox {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
}

impl Inbox {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>) -> Rc<Self> {
        Rc::new(Self { shared: shared.clone(), queue: queue.clone() })
    }

    pub fn items(&self) -> Vec<InboxItem> {
        let contacts = self.shared.store.ids(Waiting::SHELF);
        newest_first(contacts.iter().flat_map(|it| self.shared.store.load::<Waiting>(it).items).collect(), |item| {
            item.timestamp
        })
    }

    /// Whether a host still waits for the approval of this item.
    pub fn is_awaited(&self, id: u32) -> bool {
        self.queue.turns.borrow().iter().any(|turn| turn.is_live() && turn.in_review.get() == Some(id))
    }

    /// Approves an item's draft, or the owner's edit of it.
    pub fn approve(&self, id: u32, edited: Option<String>) -> Result<Approval, String> {
        let item = self.inbox_item(id)?;
        let text = edited.or(item.draft).filter(|text| !text.trim().is_empty()).ok_or("There is no text to send.")?;
        let delivered = self.is_awaited(id);
        for turn in self.queue.turns.borrow().iter().filter(|turn| turn.in_review.get() == Some(id)) {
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
        self.queue.stop(&|turn| turn.in_review.get() == Some(id), &Code::Discarded.because("You discarded the reply."));
        self.change_inbox(&item.user_id, &mut |waiting| waiting.items.retain(|item| item.id != id));
        Ok(())
    }

    fn inbox_item(&self, id: u32) -> Result<InboxItem, String> {
        self.items().into_iter().find(|item| item.id == id).ok_or_else(|| format!("The inbox has no item {id}."))
    }

    /// Files an item and tells the host. The same message for the same reason is filed once, under one id, though two
    /// tabs may each report it.
    pub(in crate::engine) fn file(&self, turn: &Turn, reason: &Reason, draft: Option<String>) -> u32 {
        let message = text::clip(&turn.text, MAX_TEXT);
        let filed = self.shared.store.load::<Waiting>(turn.contact()).items;
        let same =
            filed.iter().find(|old| old.code == reason.code && old.code != Code::Review && old.message == message);
        let item = InboxItem {
            id: same.map_or_else(|| self.shared.random(), |old| old.id),
            user_id: turn.contact().into(),
            code: reason.code,
            detail: reason.detail.clone(),
            message: message.into(),
            draft: draft
                .map(|draft| text::clip(&draft, MAX_TEXT.max(self.shared.settings().max_reply_length as usize)).into()),
            timestamp: self.shared.now(),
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
        self.shared.events.emit(Event::Handoff { user_id: turn.contact().into(), item });
        id
    }

    pub(in crate::engine) async fn await_approval(&self, turn: &Turn, draft: String) -> Result<String, Reason> {
        turn.in_review.set(Some(self.file(
            turn,
            &Code::Review.because("This reply needs your approval."),
            Some(draft),
        )));
        let deadline = self.shared.after(self.shared.settings().review_timeout_ms).min(turn.deadline());
        let approved = self.shared.port.wait(deadline, || turn.approved.take()).await;
        approved.ok_or_else(|| Code::Review.because("The reply was not approved in time. Copy it from the inbox."))
    }

    /// A draft stays in the inbox, to be copied, unless it went out or a newer one takes its place.
    pub(in crate::engine) fn close_review(&self, turn: &Turn, code: Code) {
        let is_over =
            code.outcome() == crate::code::Outcome::Reply || matches!(code, Code::Superseded | Code::Duplicate);
        if let Some(id) = turn.in_review.take().filter(|_| is_over) {
            self.change_inbox(turn.contact(), &mut |waiting| waiting.items.retain(|item| item.id != id));
        }
    }

    pub(in crate::engine) fn has_sent_holding(&self, contact: &str) -> bool {
        self.shared.store.load::<Waiting>(contact).holding_sent
    }

    pub(in crate::engine) fn mark_holding_sent(&self, contact: &str) {
        self.change_inbox(contact, &mut |waiting| waiting.holding_sent = true);
    }

    /// The owner has answered, so these items no longer wait.
    pub(in crate::engine) fn clear(&self, contact: &str, is_answered: &dyn Fn(&InboxItem) -> bool) {
        self.change_inbox(contact, &mut |waiting| waiting.items.retain(|item| !is_answered(item)));
    }

    fn change_inbox(&self, contact: &str, change: &mut dyn FnMut(&mut Waiting)) {
        let mut waiting: Waiting = self.shared.store.load(contact);
        let had_items = !waiting.items.is_empty();
        change(&mut waiting);
        let is_gone =
            waiting.items.is_empty() && (!had_items || self.shared.store.remove(Waiting::SHELF, contact).is_ok());
        if !is_gone {
            self.shared.keep(contact, &waiting);
        }
        self.shared.events.changed();
    }
}
