//! The calls of one reply with their results, kept apart from any level so that it can be written for each.

use super::Tool;
use super::recover::recover;
use crate::json::{Value, json};
use crate::llm::wire::{ChatMessage, Role, ToolCall};
use crate::text;
use serde::Serialize;
use std::error::Error;
use std::ops::Range;

/// Characters of one result that reach the model.
pub const MAX_RESULT: usize = 2000;
/// Characters of all results of a reply, after which no more tools are offered.
const MAX_RESULTS: usize = 6000;
/// What a result keeps even then: enough to say that the call worked.
const MIN_RESULT: usize = 200;
const MAX_DEPTH: usize = 32;

/// A call that the model made. It has an `error` if it was refused or failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct CallRecord {
    pub id: String,
    pub name: String,
    /// Null if they could not be read.
    #[cfg_attr(feature = "declarations", ts(type = "unknown"))]
    pub arguments: Value,
    /// As the model saw it: a result over the size limit is a cut string.
    #[cfg_attr(feature = "declarations", ts(type = "unknown"))]
    pub result: Option<Value>,
    pub error: Option<String>,
}

impl CallRecord {
    pub(super) fn is_pending(&self) -> bool {
        self.result.is_none() && self.error.is_none()
    }

    /// The result or the error, as JSON text.
    pub(super) fn outcome(&self) -> String {
        match &self.result {
            Some(result) => result.to_string(),
            None => json!({"error": self.error.as_deref().unwrap_or("The tool did not answer.")}).to_string(),
        }
    }

    /// Servers parse the arguments of a replayed call, and refuse anything but an object.
    pub(super) fn written_arguments(&self) -> String {
        if self.arguments.is_object() { text::neutralize(&self.arguments.to_string()) } else { "{}".into() }
    }
}

#[derive(Debug, Default)]
pub struct Transcript {
    pub records: Vec<CallRecord>,
    /// The records of each round.
    pub rounds: Vec<Range<usize>>,
    /// Characters of results so far.
    spent: usize,
}

impl Transcript {
    pub fn is_full(&self) -> bool {
        self.spent >= MAX_RESULTS
    }

    pub fn answer(&mut self, id: &str, outcome: Result<Value, Box<dyn Error>>, tools: &[Tool]) {
        let Some(record) = self.records.iter_mut().find(|record| record.id == id && record.is_pending()) else {
            return;
        };
        let limit = MAX_RESULTS.saturating_sub(self.spent).clamp(MIN_RESULT, MAX_RESULT);
        let cut = |text: &str| format!("{}… (cut short)", text::clip(text, limit));
        match outcome {
            Ok(result) => {
                let result = defuse(&result, tools, 0);
                let written = result.as_str().map_or_else(|| result.to_string(), String::from);
                record.result = Some(if text::length(&written) > limit { cut(&written).into() } else { result });
            }
            Err(error) => record.error = Some(defuse_text(text::clip(&error.to_string(), limit), tools)),
        }
        self.spent += text::length(&record.outcome());
    }

    fn by_round(&self) -> impl Iterator<Item = &[CallRecord]> {
        self.rounds.iter().filter_map(|round| self.records.get(round.clone()))
    }

    pub fn to_wire(&self) -> Vec<Value> {
        let mut messages = Vec::new();
        for round in self.by_round() {
            let calls = round.iter().map(|record| {
                ToolCall { id: record.id.clone(), name: record.name.clone(), arguments: record.written_arguments() }
                    .to_wire()
            });
            messages.push(json!({"role": "assistant", "content": "", "tool_calls": calls.collect::<Value>()}));
            messages
                .extend(round.iter().map(|it| json!({"role": "tool", "tool_call_id": it.id, "content": it.outcome()})));
        }
        messages
    }

    pub fn to_turns(&self) -> Vec<ChatMessage> {
        let mut turns = Vec::new();
        for round in self.by_round() {
            let (mut calls, mut results) = (String::new(), String::new());
            for record in round {
                calls += &format!("[[call: {}({})]]\n", record.name, record.written_arguments());
                results += &format!("[[result: {}]]\n", record.outcome());
            }
            turns.push(ChatMessage::new(Role::Assistant, calls.trim_end()));
            turns.push(ChatMessage::new(Role::User, results.trim_end()));
        }
        turns
    }
}

/// A result is data: no text in it may pass for a turn of the chat, a call or another result.
fn defuse(value: &Value, tools: &[Tool], depth: usize) -> Value {
    match value {
        _ if depth > MAX_DEPTH => "…".into(),
        Value::String(text) => defuse_text(text, tools).into(),
        Value::Array(items) => items.iter().map(|item| defuse(item, tools, depth + 1)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (defuse_text(key, tools), defuse(value, tools, depth + 1))).collect()
        }
        other => other.clone(),
    }
}

fn defuse_text(text: &str, tools: &[Tool]) -> String {
    // The rest would be cut anyway.
    let text = text::neutralize(text::clip(text, 2 * MAX_RESULT));
    if recover(&text, tools).prose == text {
        return text;
    }
    text.replace(['<', '[', '{', '('], "‹").replace(['>', ']', '}', ')'], "›")
}
