//! A contact can write in several conversations, each with a working context of its own.

use super::Chats;
use crate::code::Code;
use crate::contact::Chat;
use crate::engine::queue::Turn;
use crate::json::Value;
use crate::screen;

impl Chats {
    /// The conversation that the contact last wrote in, unless it is their own.
    pub(super) fn latest_conversation(&self, contact: &str) -> Option<String> {
        self.conversations
            .borrow()
            .iter()
            .rfind(|(it, _)| it == contact)
            .map(|(_, id)| id.clone())
            .filter(|id| id != contact)
    }

    pub fn set_active_conversation(&self, active: &str) {
        self.cancel(&|turn| turn.incoming.conversation() != active, "Another conversation became the active one.");
        let (kept, left) = self.conversations.take().into_iter().partition(|(_, id)| id == active);
        self.conversations.replace(kept);
        left.iter().for_each(|(contact, id)| self.clear_context(contact, id));
    }

    pub fn reset_conversation(&self, id: &str) {
        self.cancel(&|turn| turn.incoming.conversation() == id, "The conversation was reset.");
        let quoted = Value::from(id).to_string();
        let contacts = self.shared.store.scan_mentioning::<Chat>(&quoted).map(|(contact, _)| contact);
        contacts.chain([id.into()]).for_each(|contact| self.clear_context(&contact, id));
    }

    /// Files the messages at once. With their context cleared, their senders would look forgotten.
    fn cancel(&self, which: &dyn Fn(&Turn) -> bool, why: &str) {
        let (reason, turns) = (Code::Cancelled.because(why), self.queue.turns.borrow().clone());
        for turn in turns.iter().filter(|turn| turn.is_live() && which(turn)) {
            if self.inbox.of_turn(turn).is_empty() && !screen::only_acknowledges(&turn.text) {
                self.inbox.file(turn, &reason, None);
            }
        }
        self.queue.stop(which, &reason);
    }

    fn clear_context(&self, contact: &str, id: &str) {
        let conversation = Some(id).filter(|id| *id != contact);
        let mut chat: Chat = self.shared.store.load(contact);
        let tracked = chat.conversation.as_deref() == conversation && chat.tracker.is_some();
        if tracked {
            (chat.tracker, chat.tracker_if_sent, chat.anchor) = (None, None, None);
        }
        if tracked || chat.log.messages(conversation, true).next().is_some() {
            chat.log.clear(conversation);
            self.shared.keep(contact, &chat);
        }
    }
}
