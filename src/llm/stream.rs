//! Decodes a chat completion as its bytes arrive: server-sent events, or plain JSON from a server that ignores
//! `stream`.

use super::thinking::{Delta, Splitter};
use super::wire::{Completion, ToolCall};
use crate::json::{self, Lookup, Value};
use crate::text;
use thiserror::Error;

/// A streamed token takes about 250 bytes, so this is some 30,000 tokens.
pub const MAX_BYTES: usize = 8_000_000;
const MAX_CALLS: usize = 64;

/// Shown as the end of a sentence that starts "The server's answer".
#[derive(Debug, Error, PartialEq)]
pub enum StreamError {
    /// The server reported an error in a response that began well. This is its JSON.
    #[error("is an error")]
    Reported(Value),
    /// It stopped without a word, as Ollama's does when its model crashes.
    #[error("broke off before its end")]
    BrokeOff,
    #[error("passed the size limit of {MAX_BYTES} bytes")]
    TooLarge,
    #[error("holds an event that is not JSON")]
    NotJson,
    #[error("is a web page. Check the port")]
    WebPage,
    #[error("is not a chat completion: {0}")]
    NoCompletion(String),
}

#[derive(Debug, Default, PartialEq)]
pub struct Generation {
    pub completion: Completion,
    pub model: String,
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
    /// The likeliest first tokens with their probabilities, where they were asked for.
    pub top_tokens: Vec<(String, f64)>,
    pub has_thinking: bool,
}

impl Generation {
    pub fn is_all_thought(&self) -> bool {
        self.completion.text.trim().is_empty() && self.completion.calls.is_empty()
    }
}

#[derive(Default)]
pub struct Decoder {
    received: usize,
    /// Bytes are held until their line ends, so a character split between two reads stays whole.
    line: Vec<u8>,
    /// Lines that are no event field: a plain JSON body, or a web page.
    loose: String,
    /// The data of an event that does not parse yet, since it may go on in the next line.
    data: String,
    splitter: Splitter,
    reasoning: String,
    calls: Vec<(Option<u64>, ToolCall)>,
    answer: Generation,
    saw_choice: bool,
    finished: bool,
    done: bool,
}

impl Decoder {
    pub fn push(&mut self, bytes: &[u8]) -> Result<Delta, StreamError> {
        self.received = self.received.saturating_add(bytes.len());
        if self.received > MAX_BYTES {
            return Err(StreamError::TooLarge);
        }
        for piece in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            self.line.extend_from_slice(piece);
            if matches!(piece.last(), Some(b'\n' | b'\r')) {
                self.end_line()?;
            }
        }
        let mut delta = self.splitter.take_new();
        delta.thinking.push_str(&std::mem::take(&mut self.reasoning));
        Ok(delta)
    }

    /// Whether `[DONE]` came. Some servers hold the connection open after it.
    pub fn is_done(&self) -> bool {
        self.done
    }

    /// The reply so far.
    pub fn text(&self) -> &str {
        self.splitter.text()
    }

    /// The answer, once the body has ended.
    pub fn finish(mut self) -> Result<Generation, StreamError> {
        self.end_line()?;
        let loose = std::mem::take(&mut self.loose);
        if let Ok(body) = json::parse(&loose) {
            self.read_chunk(&body)?;
        }
        let has_ended = self.finished || self.done;
        Err(match self.saw_choice {
            _ if !has_ended && (self.saw_choice || loose.is_empty()) => StreamError::BrokeOff,
            _ if !self.data.is_empty() => StreamError::NotJson,
            true => return Ok(self.interrupt()),
            false if loose.trim_start().starts_with('<') => StreamError::WebPage,
            false => StreamError::NoCompletion(text::quoted(&loose, 120)),
        })
    }

    /// The answer as far as it has come.
    pub fn interrupt(mut self) -> Generation {
        self.answer.has_thinking |= self.splitter.has_thinking;
        self.answer.completion.text = self.splitter.finish();
        for (_, mut call) in self.calls.into_iter().filter(|(_, call)| !call.name.is_empty()) {
            let calls = &mut self.answer.completion.calls;
            if call.id.is_empty() || calls.iter().any(|earlier| earlier.id == call.id) {
                call.id = format!("call_{}_{}", calls.len() + 1, text::hash(&call.arguments) % 10_000);
            }
            calls.push(call);
        }
        self.answer
    }

    fn end_line(&mut self) -> Result<(), StreamError> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.trim_ascii();
        match field {
            _ if self.done => {}
            "data" if value == "[DONE]" => self.done = true,
            "data" => {
                self.data.push_str(value);
                // Each try parses the data anew, so only a short event may span lines.
                match json::parse(&self.data) {
                    Ok(chunk) => {
                        self.data.clear();
                        self.read_chunk(&chunk)?;
                    }
                    Err(_) if self.data.len() < 4000 => {}
                    Err(_) => return Err(StreamError::NotJson),
                }
            }
            "error" => return Err(StreamError::Reported(json::parse(value).unwrap_or_else(|_| value.into()))),
            "" | "event" | "id" | "retry" => {}
            _ => match json::parse(line) {
                Ok(chunk) if self.loose.is_empty() && chunk.is_object() => self.read_body_line(line, &chunk)?,
                _ => self.loose.push_str(line),
            },
        }
        Ok(())
    }

    fn read_body_line(&mut self, line: &str, chunk: &Value) -> Result<(), StreamError> {
        self.read_chunk(chunk)?;
        if !self.saw_choice {
            self.loose.push_str(line);
        }
        Ok(())
    }

    fn read_chunk(&mut self, chunk: &Value) -> Result<(), StreamError> {
        if !chunk.at("error").is_null() || chunk.text("object") == "error" {
            return Err(StreamError::Reported(chunk.clone()));
        }
        let answer = &mut self.answer;
        answer.prompt_tokens = chunk.at("usage").at("prompt_tokens").as_u64().or(answer.prompt_tokens);
        answer.completion_tokens = chunk.at("usage").at("completion_tokens").as_u64().or(answer.completion_tokens);
        if answer.model.is_empty() {
            answer.model = chunk.text("model").into();
        }
        let Some(choice) = chunk.list("choices").first() else { return Ok(()) };
        let ending = choice.text("finish_reason");
        if matches!(ending, "error" | "abort") {
            return Err(StreamError::Reported("the model failed in mid-answer".into()));
        }
        if ending == "content_filter" {
            return Err(StreamError::Reported("the server's content filter stopped the answer".into()));
        }
        let whole = choice.get("message").filter(|_| !choice.at("delta").is_object());
        let message = whole.unwrap_or(choice.at("delta"));
        let readable = ["content", "tool_calls", "reasoning", "reasoning_content"];
        self.saw_choice |= whole.map_or(message.is_object(), |_| readable.iter().any(|key| message.get(key).is_some()));
        self.finished |= whole.is_some() || !ending.is_empty();
        answer.completion.cut_short |= ending == "length";
        if answer.top_tokens.is_empty() {
            answer.top_tokens = top_tokens(choice);
        }

        let reasoning = message.at("reasoning_content").as_str().unwrap_or(message.text("reasoning"));
        answer.has_thinking |= !reasoning.trim().is_empty();
        self.reasoning.push_str(reasoning);
        self.splitter.push(message.text("content"));
        for part in message.list("content").iter().filter(|part| part.text("type") == "text") {
            self.splitter.push(part.text("text"));
        }
        message.list("tool_calls").iter().for_each(|part| self.read_call(part));
        Ok(())
    }

    /// Some servers give no index, always index 0, or no id. So a piece goes on with an earlier call unless it brings
    /// another id, or a name when that call is already whole.
    fn read_call(&mut self, part: &Value) {
        let (index, id, function) = (part.at("index").as_u64(), part.text("id"), part.at("function"));
        let name = function.text("name");
        let arguments = match function.at("arguments") {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            object => object.to_string(),
        };
        let candidate = self.calls.iter_mut().rfind(|(at, call)| match (index, id) {
            (None, "") => true,
            (None, id) => call.id == id,
            _ => *at == index,
        });
        let goes_on = |call: &ToolCall| {
            let same_id = id.is_empty() || call.id.is_empty() || call.id == id;
            let whole = || !arguments.is_empty() && json::parse(&call.arguments).is_ok();
            same_id && (name.is_empty() || call.name.is_empty() || (call.name == name && !id.is_empty() && !whole()))
        };
        if let Some((_, call)) = candidate.filter(|(_, call)| goes_on(call)) {
            call.arguments.push_str(&arguments);
            if call.name.is_empty() {
                call.name = name.into();
            }
        } else if self.calls.len() < MAX_CALLS {
            self.calls.push((index, ToolCall { id: id.into(), name: name.into(), arguments }));
        }
    }
}

fn top_tokens(choice: &Value) -> Vec<(String, f64)> {
    let rivals = choice.at("logprobs").list("content").first().map_or(&[][..], |first| first.list("top_logprobs"));
    let read = |rival: &Value| Some((rival.text("token").into(), rival.at("logprob").as_f64()?.min(0.0).exp()));
    rivals.iter().filter_map(read).collect()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
