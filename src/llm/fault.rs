//! Tells a server's failures apart, and says for each what the owner can do.

use super::http::Broken;
use crate::code::{Code, Reason};
use crate::json::{self, Lookup, Value};
use crate::port::NetFailure;
use crate::text::{self, Phrases};

/// What an error response calls for.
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
    DropExtraFields,
    FindModel,
    Retry,
    GiveUp,
}

const TOO_LONG: &str = "exceed* ~ context; context ~ exceed*|overflow*; maximum context length; prompt is? too long";
const NO_SYSTEM: &str = "system ~ not_support*|unsupported|not_allowed; not support* ~ system; \
    only user and assistant roles; roles must alternate";
const NO_TOOLS: &str = "jinja; not support* ~ tool*|function*; tool* ~ not_support*|unsupported|requires";
const NO_SCHEMA: &str = "response format; json schema; grammar";
const EXTRA_FIELD: &str = "reasoning effort; chat template kwargs; stream options; think value; \
    unknown|unrecognized|unexpected|unsupported|extra ~ field*|param*|argument*|propert*|input*";
const NO_MODEL: &str = "model ~ ~ ~ not_found|does_not_exist; invalid|unknown|no_such model; no model* loaded";

/// An error response, or an error inside a stream, whose status is then 200.
pub struct Refusal {
    status: u16,
    error: Value,
    message: String,
}

impl Refusal {
    pub fn read(status: u16, body: &str) -> Self {
        Self::of(status, json::parse(body).unwrap_or_else(|_| body.into()))
    }

    pub fn of(status: u16, body: Value) -> Self {
        let error = body.get("error").cloned().unwrap_or(body);
        let said = [&error, error.at("message"), error.at("detail")].into_iter().find_map(Value::as_str);
        let message = text::clip(&said.map_or_else(|| error.to_string(), text::one_line), 400).to_owned();
        Self { status, error, message }
    }

    pub fn remedy(&self) -> Remedy {
        let said = Phrases::of(&format!("{} {}", self.error.text("type"), self.message));
        let about_the_request = matches!(self.status, 200 | 400 | 413 | 422 | 500 | 501);
        match self.status {
            _ if about_the_request && said.has(TOO_LONG) => Remedy::Shorten {
                context: self.error.at("n_ctx").as_u64().map(|size| size as usize).or_else(|| stated_size(&said)),
                counted: self.error.at("n_prompt_tokens").as_u64(),
            },
            _ if about_the_request && said.has(NO_SYSTEM) => Remedy::FoldSystem,
            _ if about_the_request && said.has(NO_TOOLS) => Remedy::DropTools,
            400 | 422 if said.has(NO_SCHEMA) => Remedy::DropSchema,
            400 | 422 if said.has(EXTRA_FIELD) => Remedy::DropExtraFields,
            400 if said.has(NO_MODEL) => Remedy::FindModel,
            404 => Remedy::FindModel,
            408 | 429 | 500.. => Remedy::Retry,
            _ => Remedy::GiveUp,
        }
    }

    /// `origin` is the page's.
    pub fn explain(&self, origin: &str) -> Reason {
        let advice = match self.status {
            503 if Phrases::of(&self.message).has("loading") => {
                return Code::Loading.because("The server is still loading its model. Try again in a moment.");
            }
            // Ollama refuses an origin with an empty body. A relay lets that response through.
            403 if self.message.is_empty() || Phrases::of(&self.message).has("origin*|cors") => return cors(origin),
            200 => return Code::Http.because(format!("The server failed in mid-answer: {}", self.message)),
            300..=399 => return redirected(),
            401 | 403 => "Check the server key (llmApiKey).",
            404 | 405 => "Check that the endpoint and port are those of a model server.",
            429 => "It is busy. Try again later.",
            _ => "See the server's log.",
        };
        Code::Http.because(format!(
            "The server answered {} {}. {advice}",
            self.status,
            text::quoted(&self.message, 300)
        ))
    }
}

/// The number in "maximum context length is 2048 tokens".
fn stated_size(said: &Phrases) -> Option<usize> {
    said.tokens.get(said.find("context length|size|window is|of? only? #")?.end - 1)?.parse().ok()
}

/// Why nothing came back from `url`. `origin` is the page's.
pub fn explain(broken: &Broken, url: &str, origin: &str) -> Reason {
    match broken {
        Broken::Timeout => {
            Code::Timeout.because("The model did not finish in time. Raise requestTimeoutMs, or use a smaller model.")
        }
        Broken::Net(NetFailure::Unreachable(cause)) => Code::Unreachable
            .because(format!("No answer from {url} ({cause}). Check the port, or start a server:"))
            .with_fix(&start_command(url)),
        Broken::Net(NetFailure::Cors) => cors(origin),
        Broken::Net(NetFailure::BlockedByPage) => Code::BlockedByPage
            .because(format!("This page's policy forbids requests to {url}. Install a relay, then start with:"))
            .with_fix("SnappyBrain.install({ fetch: SnappyBrain.relayFetch() })"),
        Broken::Net(NetFailure::PermissionDenied) => Code::PermissionDenied
            .because("The browser denies this site access to the local network. Allow it in the site's settings:")
            .with_fix(&format!("chrome://settings/content/siteDetails?site={origin}")),
        Broken::Net(NetFailure::Redirected) => redirected(),
    }
}

fn start_command(url: &str) -> String {
    match url.split(':').next_back().and_then(|rest| rest.split('/').next()) {
        Some("11434") => "ollama serve".into(),
        port => format!("llama-server -m MODEL.gguf --port {}", port.unwrap_or("8080")),
    }
}

fn cors(origin: &str) -> Reason {
    Code::Cors
        .because("The server is running, but refuses this page's origin. Allow that one origin; for Ollama:")
        .with_fix(&format!("OLLAMA_ORIGINS={origin} ollama serve"))
}

fn redirected() -> Reason {
    Code::Http.because("The server answered with a redirect, which is not followed. Set the endpoint to its target.")
}

pub fn model_not_found(name: &str, models: &[String]) -> Reason {
    let listed = if models.is_empty() { "none".into() } else { models.join(", ") };
    let wanted = if name == crate::settings::DEFAULT_MODEL { "qwen3:4b" } else { name };
    let is_plain = wanted.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:/_-".contains(&byte));
    Code::ModelNotFound
        .because(format!("The server has no model {name}. It has: {listed}. Choose one, or for Ollama:"))
        .with_fix(&format!("ollama pull {}", if is_plain { wanted } else { "MODEL" }))
}
