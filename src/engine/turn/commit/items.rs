//! A turn's message as inbox items. They are made nowhere else.

use crate::code::{Code, Reason};
use crate::contact::{Contact, InboxItem, MAX_ITEM_TEXT};
use crate::engine::Engine;
use crate::engine::queue::Turn;
use crate::engine::unfinished::Unfinished;
use crate::port::HostLines;
use crate::{screen, text};

impl Engine {
    pub(super) fn item(&self, turn: &Turn, reason: &Reason, draft: Option<&str>) -> InboxItem {
        let longest_draft = MAX_ITEM_TEXT.max(self.shared.settings().max_reply_length as usize);
        InboxItem {
            id: item_id(turn, reason.code),
            user_id: turn.contact().into(),
            code: reason.code,
            detail: reason.detail.clone(),
            message: text::clip(&turn.text, MAX_ITEM_TEXT).into(),
            draft: draft.map(|draft| text::clip(draft, longest_draft).into()),
            timestamp: self.shared.now(),
        }
    }

    /// An item that is filed later, and dates from the message.
    pub(super) fn late_item(&self, turn: &Turn, reason: &Reason, draft: Option<&str>) -> InboxItem {
        InboxItem { timestamp: self.shared.date_of(turn.admitted), ..self.item(turn, reason, draft) }
    }

    /// What another page finds if this one closes now.
    pub(super) fn unfinished(&self, turn: &Turn, draft: Option<&str>) -> Unfinished {
        let closed = Code::Cancelled.because("The page closed before the reply went out.");
        Unfinished { page: self.queue.page, item: Some(self.late_item(turn, &closed, draft)), in_review: false }
    }

    /// A message that should have been answered reaches the owner, unless it has already or asks for nothing.
    pub(super) fn file_missed(&self, contact: &mut Contact, turn: &Turn, reason: &Reason) {
        if !contact.waiting().items.iter().any(|item| is_own(item, turn)) && !screen::only_acknowledges(&turn.text) {
            contact.file(self.item(turn, reason, None));
        }
    }
}

/// Whether the turn has filed this item.
pub(super) fn is_own(item: &InboxItem, turn: &Turn) -> bool {
    // A retry has the same lines as the turn that missed them.
    let is_from_before = item.is_worth_a_retry() && turn.host.lines() == HostLines::Missed;
    item.id == item_id(turn, item.code) && !is_from_before
}

/// Two tabs give the same message the same id, unless each has a draft in review.
fn item_id(turn: &Turn, code: Code) -> u32 {
    let shared = || text::hash(&[turn.contact(), &turn.text, &(code as u8).to_string()].join("\0")) >> 33;
    if code == Code::Review { turn.id } else { shared() as u32 }
}
