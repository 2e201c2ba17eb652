//! What is committed apart from a turn's decision: what cannot wait for it, what shows only after it, and lines that
//! get no turn. Each writes its inbox items in one transaction.

use crate::code::{Code, Reason};
use crate::contact::{InboxItem, Mute};
use crate::engine::queue::Turn;
use crate::engine::turn::decide::{Next, Plan};
use crate::engine::unfinished::Unfinished;
use crate::engine::{Decision, Engine};
use crate::port::Host;
use std::rc::Rc;

impl Engine {
    /// A message that was not admitted.
    pub(in crate::engine::turn) fn commit_refusal(&self, sender: &str, host: &dyn Host, reason: Reason) -> Decision {
        if host.fills_silence() {
            self.contacts.change(sender, |contact| contact.expect_canned_line(true));
        }
        reason.into()
    }

    /// Leaves a record of the turn, in case the page closes.
    pub(in crate::engine::turn) fn commit_begun(&self, turn: &Turn) {
        self.shared.keep(&turn.id.to_string(), &self.unfinished(turn, None));
    }

    /// Files the plan's notes, reserves a place within the limits, and claims the message for this tab.
    pub(in crate::engine::turn) fn commit_plan(&self, turn: &Rc<Turn>, plan: &Plan) {
        self.commit_notes(turn, &plan.notes, plan.joins);
        if plan.next.is_reply() {
            self.limits.reserve(turn);
        }
        if !matches!(plan.next, Next::Stop(_)) {
            self.limits.claim(turn);
        }
    }

    /// What the owner must hear of at once. The message also `joins` any item that holds the chat.
    pub(in crate::engine) fn commit_notes(&self, turn: &Turn, notes: &[Reason], joins: Option<u32>) {
        if notes.is_empty() && joins.is_none() {
            return;
        }
        self.shared.transact(|| {
            if notes.iter().any(|note| note.code == Code::OptOut) {
                self.shared.set_mute(turn.contact(), Some(Mute::OptedOut));
            }
            self.contacts.change(turn.contact(), |contact| {
                notes.iter().for_each(|note| contact.file(self.item(turn, note, None)));
                joins.into_iter().for_each(|hold| contact.join(hold, &turn.text));
            });
        });
    }

    /// A draft that needs the owner's approval.
    pub(super) fn commit_draft(&self, turn: &Turn, draft: &str) {
        let item = self.item(turn, &Code::Review.because("This reply needs your approval."), Some(draft));
        self.shared.transact(|| {
            self.contacts.change(turn.contact(), |contact| contact.file(item));
            self.shared.keep(&turn.id.to_string(), &Unfinished { in_review: true, ..self.unfinished(turn, None) });
        });
    }

    /// A turn that was stopped, and whose context is about to be cleared.
    pub(in crate::engine) fn commit_missed(&self, turn: &Turn, reason: &Reason) {
        self.contacts.change(turn.contact(), |contact| self.file_missed(contact, turn, reason));
    }

    /// The host's time to type the reply is over. If it has not, the owner is told `why`.
    pub(in crate::engine::turn) fn commit_untyped(&self, turn: &Turn, reply: &str, why: Option<Reason>) {
        self.close_unfinished(&turn.id.to_string(), why.map(|why| self.late_item(turn, &why, Some(reply))));
    }

    /// The turn with this id, whose page has closed.
    pub(in crate::engine::turn) fn commit_abandoned(&self, id: &str) {
        let Unfinished { item, in_review, .. } = self.shared.store.get(id);
        self.close_unfinished(id, item.filter(|_| !in_review));
        self.shared.events.changed();
    }

    fn close_unfinished(&self, id: &str, item: Option<InboxItem>) {
        self.shared.transact(|| {
            self.shared.keep(id, &Unfinished::default());
            if let Some(item) = item.filter(|item| self.contacts.is_unsent(&item.user_id, item.draft.as_deref())) {
                self.contacts.change(&item.user_id.clone(), |contact| contact.file(item));
            }
        });
    }

    /// A reply that was given up, or cut off by a reload, has gone out after all.
    pub fn note_sent_late(&self, name: &str, text: &str) {
        let is_answered = |draft: &Option<String>| draft.as_ref().is_none_or(|draft| text.contains(draft.trim()));
        self.contacts.note_draft_sent(name, text, |item| {
            item.code == Code::Cancelled && !item.message.is_empty() && is_answered(&item.draft)
        });
    }
}
