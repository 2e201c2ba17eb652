//! Reads a server's error, and tells what it calls for.

use crate::json::{self, Lookup, Value};
use crate::rules::servers::*;
use crate::text::{self, Phrases};

#[derive(Debug, PartialEq)]
pub enum Remedy {
    /// The prompt is too long. The server may say its context size, and what the prompt counted.
    Shorten {
        context: Option<usize>,
        counted: Option<u64>,
    },
    FoldSystem,
    DropTools,
    DropSchema,
    DropLogprobs,
    DropExtraFields,
    /// The server says that it lacks the model.
    FindModel,
    /// It answered 404, which may mean that or anything else.
    CheckModel,
    /// The model is being loaded, so asking again costs no retry.
    AwaitModel,
    Retry,
    GiveUp,
}

/// An error response, or an error inside a stream, whose status is then 200.
pub struct Refusal {
    pub status: u16,
    pub message: String,
    error: Value,
    said: Phrases,
}

impl Refusal {
    pub fn read(status: u16, body: &str) -> Self {
        Self::of(status, json::parse(body).unwrap_or_else(|_| body.into()))
    }

    pub fn of(status: u16, body: Value) -> Self {
        let error = body.get("error").cloned().unwrap_or(body);
        let said = [&error, error.at("message"), error.at("detail")].into_iter().find_map(Value::as_str);
        let message = text::clip(&said.map_or_else(|| error.to_string(), text::one_line), 400).to_owned();
        let said = Phrases::of(&format!("{message} {}", error.text("type")));
        Self { status, message, error, said }
    }

    pub fn remedy(&self) -> Remedy {
        let said = &self.said;
        // mlx_lm answers 404 for any failure.
        let about_the_request = matches!(self.status, 200 | 400 | 404 | 413 | 422 | 500 | 501);
        match self.effective_status() {
            _ if said.has(POOL_FULL) => Remedy::Retry,
            _ if about_the_request && said.has(TOO_LONG) => Remedy::Shorten {
                context: self.context_size().map(|size| size.min(1 << 24) as usize),
                counted: self.error.at("n_prompt_tokens").as_u64().or_else(|| self.number_after("n_keep")),
            },
            _ if about_the_request && said.has(NO_SYSTEM) => Remedy::FoldSystem,
            _ if about_the_request && said.has(NO_LOGPROBS) => Remedy::DropLogprobs,
            _ if about_the_request && said.has(NO_TOOLS) => Remedy::DropTools,
            400 | 404 if said.has(NO_MODEL) => Remedy::FindModel,
            400 | 404 | 422 if said.has(NO_SCHEMA) => Remedy::DropSchema,
            400 | 404 | 422 if said.has(EXTRA_FIELD) => Remedy::DropExtraFields,
            500 if said.has(UNKNOWN_ARGUMENT) => Remedy::DropExtraFields,
            // A proxy answers 502 until the server behind it is up.
            status if status == 502 || self.says_loading() => Remedy::AwaitModel,
            404 => Remedy::CheckModel,
            200 | 408 | 429 | 500.. => Remedy::Retry,
            _ => Remedy::GiveUp,
        }
    }

    pub fn says_loading(&self) -> bool {
        self.said.has(LOADING) && !self.said.has(LOAD_FAILED)
    }

    /// Ollama refuses an origin with an empty body. A relay lets that response through.
    pub fn refuses_origin(&self) -> bool {
        self.status == 403 && (self.message.is_empty() || self.said.has(BAD_ORIGIN))
    }

    /// An error inside a stream may carry the status that it would have had.
    fn effective_status(&self) -> u64 {
        let inner = self.error.at("code").as_u64().filter(|code| self.status == 200 && (400..600).contains(code));
        inner.unwrap_or(self.status.into())
    }

    fn context_size(&self) -> Option<u64> {
        let stated = || {
            ["n_ctx", "context length", "context size", "context window", "model length"]
                .map(|it| self.number_after(it))
        };
        self.error.at("n_ctx").as_u64().or_else(|| stated().into_iter().flatten().next())
    }

    /// The number in "n_ctx: 4096" or "context length is 2048 tokens".
    fn number_after(&self, name: &str) -> Option<u64> {
        let after = self.message.split_once(name)?.1;
        let mut words = after.split(|c: char| !c.is_ascii_alphanumeric());
        words.find(|word| !matches!(*word, "" | "is" | "of" | "only"))?.parse().ok()
    }
}
