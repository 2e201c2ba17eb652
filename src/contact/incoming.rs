//! A contact's message, as a host passes it.

use crate::code::{Code, Reason};
use crate::json::{Lookup, Value};
use crate::memory::codes;
use crate::text;
use crate::time::{Millis, instant};
use thiserror::Error;

/// In UTF-16 units.
pub const MAX_MESSAGE: usize = 100_000;
const MAX_NAME: usize = 1000;

#[derive(Debug, PartialEq, Error)]
pub enum MessageError {
    #[error("A message must be an object with a sender and a messageText.")]
    NoObject,
    #[error("The message needs a {0}.")]
    Lacks(&'static str),
    /// The field, and what it must be.
    #[error("The message's {0} must be {1}.")]
    WrongType(&'static str, &'static str),
    #[error("The message's {0} is longer than the limit of {1} characters.")]
    TooLong(&'static str, usize),
    #[error("{}", Self::TooLong("messageText", MAX_MESSAGE))]
    TextTooLong,
}

impl From<MessageError> for Reason {
    fn from(error: MessageError) -> Self {
        Code::InvalidMessage.because(error.to_string())
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(rename_all = "camelCase", optional_fields))]
pub struct IncomingMessage {
    pub sender: String,
    pub message_text: String,
    pub message_id: Option<String>,
    pub timestamp: Option<Millis>,
    /// The default is the sender.
    pub conversation_id: Option<String>,
    /// It was written in a group, which `conversationId` names.
    pub is_group: Option<bool>,
    /// Tells apart two messages that differ only in a code, which `message_text` has masked.
    #[cfg_attr(feature = "declarations", ts(skip))]
    pub masked: Option<u64>,
}

impl IncomingMessage {
    pub fn read(value: &Value) -> Result<Self, MessageError> {
        if !value.is_object() {
            return Err(MessageError::NoObject);
        }
        let field = |key: &'static str, limit: usize| match value.at(key) {
            Value::Null => Ok(None),
            Value::Number(id) if key.ends_with("Id") => Ok(Some(id.to_string())),
            Value::String(text) if text::length(text) <= limit => Ok(Some(text.clone())),
            Value::String(_) if key == "messageText" => Err(MessageError::TextTooLong),
            Value::String(_) => Err(MessageError::TooLong(key, limit)),
            _ => Err(MessageError::WrongType(key, "a string")),
        };
        let named = |name: &String| !name.trim().is_empty();
        let sender = field("sender", MAX_NAME)?.filter(named).ok_or(MessageError::Lacks("sender"))?;
        let text = field("messageText", MAX_MESSAGE)?.ok_or(MessageError::Lacks("messageText"))?;
        let message_text = codes::mask(&text).into_owned();
        Ok(Self {
            masked: (message_text != text).then(|| text::hash(&text)),
            message_text,
            message_id: field("messageId", MAX_MESSAGE)?.filter(named),
            conversation_id: field("conversationId", MAX_NAME)?.filter(|id| named(id) && *id != sender),
            timestamp: value.at("timestamp").as_f64().map(instant),
            is_group: match value.at("isGroup") {
                Value::Null => None,
                flag => Some(flag.as_bool().ok_or(MessageError::WrongType("isGroup", "true or false"))?),
            },
            sender,
        })
    }

    pub fn conversation(&self) -> &str {
        self.conversation_id.as_deref().unwrap_or(&self.sender)
    }

    /// The same in every tab that sees this message. It has 53 bits, as a JSON number does.
    pub fn key(&self) -> u64 {
        let id = self.message_id.as_deref().unwrap_or(&self.message_text);
        let masked = self.masked.filter(|_| self.message_id.is_none()).unwrap_or_default();
        (text::hash(&[&self.sender, self.conversation(), id].join("\0")) ^ masked) >> 11
    }
}
