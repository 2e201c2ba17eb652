//! A contact can write in several conversations, each with a working context of its own.

use super::Chats;
use crate::code::Code;
use crate::engine::records::Chat;
use crate::json::Value;
use crate::memory::store::Record;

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
        let moved_on = Code::Cancelled.because("Another conversation became the active one.");
        self.queue.stop(&|turn| turn.incoming.conversation() != active, &moved_on);
        let (kept, left) = self.conversations.take().into_iter().partition(|(_, id)| id == active);
        self.conversations.replace(kept);
        left.iter().for_each(|(contact, id)| self.clear_context(contact, id));
    }

    pub fn reset_conversation(&self, id: &str) {
        let reset = Code::Cancelled.because("The conversation was reset.");
        self.queue.stop(&|turn| turn.incoming.conversation() == id, &reset);
        let contacts = self.shared.store.ids_with(Chat::KIND, &Value::from(id).to_string());
        contacts.iter().map(String::as_str).chain([id]).for_each(|contact| self.clear_context(contact, id));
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
