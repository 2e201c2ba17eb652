//! The request that a message would get, for the owner to see and for a server to read ahead.

use super::generate::request::{Attempt, tool_level};
use crate::answer::Way;
use crate::contact::{Contact, IncomingMessage, MessageError};
use crate::engine::Engine;
use crate::json::Value;
use crate::llm::wire::{ChatMessage, Request};

impl Engine {
    /// The messages that `decide` would send now, if it asked the model. It changes nothing.
    pub async fn preview(&self, message: &Value) -> Result<Vec<ChatMessage>, MessageError> {
        let incoming = IncomingMessage::read(message)?;
        if incoming.is_group == Some(true) {
            return Ok(Vec::new());
        }
        self.config.refresh();
        Ok(self.first_request(&incoming, self.contacts.read_and_archive(&incoming.sender)).await.messages)
    }

    /// The contact's next request as far as it is known, which ends where their message will stand. It changes nothing.
    pub(in crate::engine) async fn next_prompt_start(&self, contact: &str, conversation: Option<&str>) -> Request {
        let conversation_id = conversation.map(str::to_owned);
        let incoming = IncomingMessage { sender: contact.into(), conversation_id, ..IncomingMessage::default() };
        let mut open = self.contacts.read(contact);
        // The host records a reply only once it has typed it, which is after this is asked.
        open.assume_typed(conversation);
        self.first_request(&incoming, open).await
    }

    async fn first_request(&self, incoming: &IncomingMessage, open: Contact) -> Request {
        let context = self.gather(incoming, &incoming.message_text, &open).await;
        if context.way == Way::LookUp && !context.has_tools {
            return context.copy_request();
        }
        let server = self.connection.server();
        let level = tool_level(&server);
        let mut attempt = Attempt::first(self.calls(incoming).tool_loop(&context, level), level);
        attempt.hint = context.hint(&[]).filter(|_| !context.message.is_empty());
        attempt.request(&context, &server, &self.shared).0
    }
}
