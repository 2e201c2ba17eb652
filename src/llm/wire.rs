//! The OpenAI-compatible chat format, as far as the brain speaks it.

use crate::json::{Value, json};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct ChatMessage {
    pub role: Role,
    pub content: String,
}

impl ChatMessage {
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }
}

/// What to ask of the model. The client adds the model's name and what the server needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// One system message, then user and assistant in turn, ending on the user.
    pub messages: Vec<ChatMessage>,
    /// Native tool calls and their results, in wire form. They follow `messages`.
    pub tool_messages: Vec<Value>,
    /// Native tool definitions, in wire form.
    pub tools: Vec<Value>,
    /// A JSON Schema that the answer is forced to follow.
    pub schema: Option<Value>,
    pub temperature: f64,
    pub max_tokens: u32,
    /// Asks for the probabilities of the likeliest first tokens.
    pub wants_logprobs: bool,
    /// Further fields of the body, such as `seed` or `presence_penalty`.
    pub sampling: Vec<(&'static str, Value)>,
}

/// A whole answer, with the model's thinking already taken out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completion {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The token limit ended it.
    pub cut_short: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON text, as the model wrote it: it may not parse.
    pub arguments: String,
}

impl ToolCall {
    pub fn to_wire(&self) -> Value {
        json!({"id": self.id, "type": "function", "function": {"name": self.name, "arguments": self.arguments}})
    }
}
