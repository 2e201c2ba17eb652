//! A contact can write in several conversations, each with a working context of its own.

use crate::code::Code;
use crate::contact::Chat;
use crate::engine::Engine;
use crate::engine::queue::Turn;
use crate::json::Value;

impl Engine {
    pub fn set_active_conversation(&self, active: &str) {
        self.cancel(&|turn| turn.incoming.conversation() != active, "Another conversation became the active one.");
        self.contacts.take_conversations_but(active).iter().for_each(|(name, id)| self.clear_context(name, id));
    }

    pub fn reset_conversation(&self, id: &str) {
        self.cancel(&|turn| turn.incoming.conversation() == id, "The conversation was reset.");
        let quoted = Value::from(id).to_string();
        let names = self.shared.store.scan_mentioning::<Chat>(&quoted).map(|(name, _)| name);
        names.chain([id.into()]).for_each(|name| self.clear_context(&name, id));
    }

    /// The messages are committed as missed at once. With their context cleared, their senders would look forgotten.
    fn cancel(&self, which: &dyn Fn(&Turn) -> bool, why: &str) {
        let reason = Code::Cancelled.because(why);
        self.queue.stop(which, &reason).iter().for_each(|turn| self.commit_missed(turn, &reason));
    }

    fn clear_context(&self, name: &str, id: &str) {
        self.contacts.change(name, |contact| contact.clear_context(Some(id).filter(|id| *id != name)));
    }
}
