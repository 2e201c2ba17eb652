//! What has been learned about the model server, and how a request is written for it.

use super::backoff::Backoff;
use super::catalog::Catalog;
use super::refusal::Remedy;
use super::tokens::{PER_PROMPT, Scale};
use super::wire::{Request, Role};
use crate::code::Reason;
use crate::json::{self, Map, Value, json};
use crate::settings::{DEFAULT_MODEL, Settings};
use crate::time::Millis;
use serde::Serialize;

/// Ollama's default, and the least that current servers start with.
const ASSUMED_CONTEXT: usize = 4096;
/// The shortest run of cached tokens worth moving up. Two contacts' chats do not share one this long by chance.
const REUSED_RUN: u32 = 32;
/// What a model that always thinks gets beyond the tokens of its answer.
const THINKING_TOKENS: usize = 1024;
/// mlx_lm gives at most 11.
const TOP_LOGPROBS: u32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Connected,
    #[default]
    Disconnected,
    Error,
    Testing,
}

#[derive(Clone, Debug, Default)]
pub struct Server {
    pub status: Status,
    /// Why the status is not `Connected`, once something was tried.
    pub problem: Option<Reason>,
    pub backoff: Backoff,
    /// The owner has chosen another endpoint or model, so nothing more is sent here.
    pub retired: bool,
    /// The steady time from which the server must be asked about itself again.
    pub survey_expires: Millis,
    pub catalog: Catalog,
    /// It can keep the cache of the history that follows a dropped block, as llama.cpp can.
    pub shifts_cache: bool,
    /// It caches one prompt, so each request evicts the one before.
    pub has_one_slot: bool,
    /// How many completions it has been asked for.
    pub requests: u32,
    /// The model asked for, where the owner named none.
    pub stand_in: Option<String>,
    /// The name under which the model last answered.
    pub answered_as: String,
    pub context: Option<usize>,
    pub scale: Scale,
    /// Its chat template has no system role.
    pub folds_system: bool,
    /// It refuses fields that OpenAI's format lacks.
    pub strict: bool,
    /// It cannot take `tools`.
    pub refuses_tools: bool,
    /// Its model writes tool calls in its text.
    pub writes_calls: bool,
    /// It cannot take `response_format`.
    pub refuses_schema: bool,
    pub refuses_logprobs: bool,
    /// Its model thinks before it answers, even when told not to.
    pub thinks: bool,
}

impl Server {
    pub fn context_tokens(&self, settings: &Settings) -> usize {
        let owners = Some(settings.context_tokens as usize).filter(|&tokens| tokens > 0);
        owners.into_iter().chain(self.context).min().unwrap_or(ASSUMED_CONTEXT)
    }

    pub fn model<'a>(&'a self, settings: &'a Settings) -> &'a str {
        self.stand_in.as_deref().unwrap_or(&settings.model_name)
    }

    /// The model's name for the owner. Some servers echo whatever name they were asked for.
    pub fn display_name<'a>(&'a self, settings: &'a Settings) -> &'a str {
        let names = [&self.answered_as, self.model(settings)].into_iter().chain(self.catalog.first_choice());
        names.into_iter().find(|name| !matches!(*name, "" | DEFAULT_MODEL)).unwrap_or(DEFAULT_MODEL)
    }

    /// How much of the context a prompt should leave free for thinking.
    pub fn thinking_tokens(&self, settings: &Settings) -> usize {
        if self.thinks { THINKING_TOKENS.min(self.context_tokens(settings) / 4) } else { 0 }
    }

    pub fn expire_survey(&mut self) {
        self.survey_expires = 0;
    }

    /// Remembers what the server cannot take. True when only the caller can mend the request.
    pub(super) fn adapt(&mut self, remedy: &Remedy, request: &Request) -> bool {
        match *remedy {
            Remedy::Shorten { context, counted } => {
                self.scale.calibrate(&request.messages, counted.unwrap_or_default());
                let used = self.scale.count_messages(&request.messages) + request.max_tokens as usize;
                // Where the server names no size, or one that the prompt seemed to fit, halving is a safe guess.
                self.context = Some(context.filter(|&size| size < used).unwrap_or(used / 2).max(256));
                return true;
            }
            Remedy::DropTools if !request.tools.is_empty() => {
                self.refuses_tools = true;
                return true;
            }
            Remedy::DropSchema if request.schema.is_some() => self.refuses_schema = true,
            Remedy::DropLogprobs => self.refuses_logprobs = true,
            Remedy::FoldSystem => self.folds_system = true,
            Remedy::DropExtraFields if self.strict => self.refuses_logprobs |= request.wants_logprobs,
            Remedy::DropExtraFields | Remedy::DropSchema => self.strict = true,
            _ => {}
        }
        false
    }

    /// Some servers refuse a limit that could pass the end of the context. One token is never meant as an answer.
    fn max_tokens(&self, settings: &Settings, request: &Request) -> usize {
        let asked = request.max_tokens as usize;
        if !self.thinks || asked == 1 {
            return asked;
        }
        let prompt = self.scale.count_messages(&request.messages) + PER_PROMPT;
        (asked + THINKING_TOKENS).min(self.context_tokens(settings).saturating_sub(prompt)).max(asked)
    }

    pub fn body(&self, settings: &Settings, request: &Request) -> String {
        let mut messages = request.messages.clone();
        if self.folds_system
            && let [system, first, ..] = messages.as_mut_slice()
            && system.role == Role::System
        {
            first.content = format!("{}\n\n{}", system.content, first.content);
            messages.remove(0);
        }
        let messages = messages.iter().map(json::to_value).chain(request.tool_messages.iter().cloned());

        let mut body = Map::new();
        let mut set = |key: &str, value: Value| drop(body.insert(key.into(), value));
        set("model", self.model(settings).into());
        set("messages", messages.collect());
        set("temperature", request.temperature.into());
        set("max_tokens", self.max_tokens(settings, request).into());
        // Some servers give probabilities only with a whole answer.
        let streams = !request.wants_logprobs;
        set("stream", streams.into());
        if request.wants_logprobs && !self.refuses_logprobs {
            set("logprobs", true.into());
            set("top_logprobs", TOP_LOGPROBS.into());
        }
        if !request.tools.is_empty() {
            set("tools", request.tools.clone().into());
        }
        if let Some(schema) = request.schema.as_ref().filter(|_| !self.refuses_schema) {
            set("response_format", json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}));
        }
        if !self.strict {
            if streams {
                set("stream_options", json!({"include_usage": true}));
            }
            // Thinking would use up the few tokens of a chat reply. Servers differ in how it is turned off.
            set("reasoning_effort", "none".into());
            set("chat_template_kwargs", json!({"enable_thinking": false}));
            if self.shifts_cache {
                set("n_cache_reuse", REUSED_RUN.into());
            }
        }
        for (key, value) in &request.sampling {
            if !self.strict || matches!(*key, "seed" | "stop" | "top_p") {
                set(key, value.clone());
            }
        }
        Value::from(body).to_string()
    }
}
