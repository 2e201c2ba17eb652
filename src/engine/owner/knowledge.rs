//! The owner looks at what was made of their knowledge, and adds to it.

use crate::engine::{ConfigError, Engine};
use crate::knowledge::{Extract, edit};
use crate::memory::Message;
use crate::settings::own_prompt;
use crate::text;
use std::rc::Rc;

/// How many messages back the thing that an answer is about may have been named.
const SUBJECT_REACH: usize = 12;

impl Engine {
    /// Reads whatever is still unread at once. [`Self::read_knowledge`] lets the page run in between.
    pub fn knowledge(&self) -> Extract {
        self.extract("", &[])
    }

    pub async fn read_knowledge(&self) -> Extract {
        while !self.read_some() {
            self.shared.pause().await;
        }
        self.knowledge()
    }

    /// The knowledge, and whether it is current. If not, the reading goes on, and the host hears when it is done.
    pub fn knowledge_so_far(self: &Rc<Self>) -> (Extract, bool) {
        if self.read_some() {
            return (self.knowledge(), true);
        }
        self.spawn(async |engine| {
            engine.read_knowledge().await;
            engine.shared.events.changed();
        });
        (self.library.former(), false)
    }

    fn read_some(&self) -> bool {
        let settings = self.shared.settings();
        self.library.read_some(&settings.owner_knowledge, own_prompt(&settings.system_prompt))
    }

    /// `item` is what [`crate::knowledge::Knowledge::reference`] gives.
    pub fn mark_sold(&self, item: &str, is_sold: bool) -> Result<(), ConfigError> {
        self.config.set_knowledge(edit::with_stock(&self.config.refresh().owner_knowledge, item, is_sold))
    }

    /// An answer to an inbox item as a line of knowledge, with its question and the item that the chat was about.
    pub fn line_to_remember(&self, id: u32, answer: &str) -> String {
        let Ok(item) = self.inbox.find(id) else { return text::one_line(answer) };
        self.line_for(&item.user_id, &item.message, answer)
    }

    pub(super) fn line_for(&self, contact: &str, question: &str, answer: &str) -> String {
        self.extract_for(contact, question).line_for(question, answer)
    }

    /// What the knowledge had on a message of this contact's when they wrote it.
    pub(super) fn extract_for(&self, contact: &str, message: &str) -> Extract {
        let mut chat = self.contacts.last_messages(contact, usize::MAX);
        chat.truncate(chat.iter().rposition(|it| message.starts_with(&it.text)).unwrap_or(chat.len()));
        self.extract(message, chat.rchunks(SUBJECT_REACH).next().unwrap_or_default())
    }

    fn extract(&self, message: &str, history: &[Message]) -> Extract {
        let settings = self.shared.settings();
        self.library.look_up(&settings.owner_knowledge, own_prompt(&settings.system_prompt), message, history)
    }
}
