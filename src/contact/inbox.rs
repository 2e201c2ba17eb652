//! How a contact's items enter the inbox, hold the chat, and leave.

use super::{Contact, InboxItem, Notice, Waiting};
use crate::code::Code;
use crate::memory::history;
use crate::text;

/// Once a contact has this many items, a new one is joined to the last of its kind.
const MAX_ITEMS: usize = 6;
pub const MAX_ITEM_TEXT: usize = 2000;

impl Contact {
    /// The item that keeps the chat waiting for the owner.
    pub fn hold(&self) -> Option<&InboxItem> {
        self.unanswered().rfind(|item| item.holds_chat()).filter(|_| !self.waiting.resumed)
    }

    pub fn has_open_offer(&self) -> bool {
        self.unanswered().any(|item| item.code == Code::Commitment)
    }

    /// The items that came since the owner last wrote.
    fn unanswered(&self) -> impl DoubleEndedIterator<Item = &InboxItem> {
        self.waiting.items.iter().filter(|item| Some(item.timestamp) >= self.chat.owner_wrote)
    }

    /// The item takes the place of those of its kind whose lines it repeats.
    pub fn file(&mut self, mut item: InboxItem) {
        let Waiting { items, resumed, .. } = &mut self.waiting;
        *resumed &= !item.holds_chat();
        let is_full = items.len() >= MAX_ITEMS;
        let is_kin = |old: &InboxItem| old.code == item.code || old.is_missed() && item.is_missed();
        let mut replaced: Vec<_> = items.extract_if(.., |old| is_kin(old) && old.is_within(&item.message)).collect();
        if let Some(at) = items.iter().rposition(is_kin).filter(|_| is_full && replaced.is_empty()) {
            let old = items.remove(at);
            item.message = joined(&old.message, &item.message);
            replaced.push(old);
        }
        let first_missed = replaced.iter().map(|old| old.timestamp).min().filter(|_| item.is_missed());
        item.timestamp = first_missed.unwrap_or(item.timestamp);
        items.push(item.clone());
        self.notices.push(Notice::Filed(item));
    }

    /// Adds these lines to an item that holds the chat.
    pub fn join(&mut self, id: u32, text: &str) {
        self.change_item(id, |item| item.message = joined(&item.message, text));
    }

    /// No other holding reply goes out until the contact's items have left.
    pub fn note_holding_sent(&mut self) {
        self.waiting.holding_sent = !self.waiting.items.is_empty();
    }

    /// These items no longer wait. It gives them.
    pub fn clear(&mut self, is_over: impl Fn(&InboxItem) -> bool) -> Vec<InboxItem> {
        let cleared = self.waiting.items.extract_if(.., |item| is_over(item)).collect();
        if self.waiting.items.is_empty() {
            self.waiting = Waiting::default();
        }
        cleared
    }

    /// Puts back an item that was dismissed.
    pub fn restore(&mut self, item: InboxItem) {
        if self.waiting.item(item.id).is_none() {
            self.waiting.items.insert(0, item);
        }
    }

    /// The owner has settled on this text for an item. A host that `is_waiting` may send it.
    pub fn approve(&mut self, id: u32, text: &str, is_waiting: bool) {
        self.change_item(id, |item| item.draft = Some(text.into()));
        self.waiting.approved = is_waiting.then_some(id).or(self.waiting.approved);
    }

    /// The owner has copied the item's draft, to send it themselves.
    pub fn note_copied(&mut self, id: u32) {
        self.waiting.copied = self.waiting.item(id).map(|_| id).or(self.waiting.copied);
    }

    pub fn explain(&mut self, id: u32, detail: &str) {
        self.change_item(id, |item| item.detail = detail.into());
    }

    /// Clears what the owner has answered from the inbox. What they have not seen goes on holding the chat.
    pub fn settle(&mut self, is_answered: impl Fn(&InboxItem) -> bool) {
        self.chat.wrote_from_inbox = self.chat.owner_wrote;
        self.clear(is_answered);
        let open = self.waiting.items.iter_mut().filter(|item| item.holds_chat() || item.code == Code::Commitment);
        open.for_each(|item| item.timestamp = self.moment.now);
    }

    /// The owner has resumed replies, which ends any hold.
    pub fn resume(&mut self) {
        self.waiting.resumed = true;
        self.clear(|item| item.code == Code::OptOut);
    }

    fn change_item(&mut self, id: u32, change: impl FnMut(&mut InboxItem)) {
        self.waiting.items.iter_mut().find(|item| item.id == id).into_iter().for_each(change);
    }
}

/// The old lines and then the new ones. Where that is too long, the first and the last words are kept.
fn joined(old: &str, new: &str) -> String {
    let new = history::without_lines(new, old);
    let new = text::clip(&new, MAX_ITEM_TEXT / 2);
    format!("{}\n{new}", text::clip(old, MAX_ITEM_TEXT - text::length(new))).trim_end().into()
}
