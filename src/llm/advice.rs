//! Says for each failure what the owner can do about it.

use super::catalog::Software;
use super::http::Broken;
use super::refusal::Refusal;
use crate::code::{Code, Reason};
use crate::port::NetFailure;
use crate::settings::{DEFAULT_MODEL, FIELDS};
use crate::text;

/// A setting by the label that the owner sees and the key that a program uses. The overlay makes it a link.
pub fn label(key: &str) -> String {
    format!("“{}” ({key})", FIELDS.iter().find(|field| field.key == key).map_or(key, |field| field.label))
}

pub struct Advice<'a> {
    pub software: Software,
    pub url: &'a str,
    /// The origin that the server sees requests come from.
    pub origin: &'a str,
}

impl Advice<'_> {
    pub fn on_refusal(&self, refusal: &Refusal) -> Reason {
        let Refusal { status, message, .. } = refusal;
        let advice = match status {
            _ if refusal.says_loading() => return loading(),
            _ if refusal.refuses_origin() && message.is_empty() => return self.allow_origin(Software::Ollama),
            _ if refusal.refuses_origin() => return self.allow_origin(self.software),
            200 => return Code::Http.because(format!("The server failed in mid-answer: {message}")),
            300..=399 => return redirected(),
            401 | 403 => format!("It needs the right key in {}.", label("llmApiKey")),
            404 | 405 if self.software != Software::Mlx => {
                format!("Check that {} and {} are a model server's.", label("llmEndpoint"), label("llmPort"))
            }
            429 => "It is busy. Try again later.".into(),
            _ => "See the server's log.".into(),
        };
        Code::Http.because(format!("The server answered {status} {}. {advice}", text::quoted(message, 300)))
    }

    pub fn on_silence(&self, broken: &Broken) -> Reason {
        let Self { url, origin, .. } = self;
        match broken {
            Broken::Timeout => Code::Timeout.because(format!(
                "The model did not finish in time. Raise {}, or use a smaller model.",
                label("requestTimeoutMs")
            )),
            Broken::Net(NetFailure::Unreachable(cause)) => Code::Unreachable
                .because(format!("The server is down: no answer from {url} ({cause}). Check the port, or start it:"))
                .with_fix(&self.start_command()),
            Broken::Net(NetFailure::Relay(cause)) => Code::Unreachable.because(cause),
            Broken::Net(NetFailure::Cors) => self.allow_origin(self.software),
            Broken::Net(NetFailure::BlockedByPage) => Code::BlockedByPage
                .because(format!(
                    "This page's policy forbids requests to {url}. Install a relay, enable it for this site, and \
                     reload. install() then finds it, and create() needs this option:"
                ))
                .with_fix("{ fetch: SnappyBrain.relayFetch() }"),
            Broken::Net(NetFailure::PermissionDenied) => Code::PermissionDenied
                .because("The browser denies this site access to the local network. Allow it in the site's settings:")
                .with_fix(&format!("chrome://settings/content/siteDetails?site={origin}")),
            Broken::Net(NetFailure::Redirected) => redirected(),
        }
    }

    /// `name` is not among the server's `models`.
    pub fn on_missing_model(&self, name: &str, models: &[String]) -> Reason {
        let missing = match models {
            [] => "The server has no chat model.".into(),
            _ => format!(
                "The server has no model {name}. It has: {}. Choose one in {}.",
                models.join(", "),
                label("modelName")
            ),
        };
        if !matches!(self.software, Software::Ollama | Software::Unknown) {
            return Code::ModelNotFound.because(missing);
        }
        let wanted = if name == DEFAULT_MODEL { "qwen3:4b" } else { name };
        let is_plain = wanted.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:/_-".contains(&byte));
        Code::ModelNotFound
            .because(format!("{missing} With Ollama, download it:"))
            .with_fix(&format!("ollama pull {}", if is_plain { wanted } else { "MODEL" }))
    }

    fn start_command(&self) -> String {
        let port = port_of(self.url);
        match self.software {
            Software::Ollama => "ollama serve".into(),
            Software::LmStudio => format!("lms server start --cors --port {port}"),
            Software::Mlx => format!("mlx_lm.server --model MODEL --port {port}"),
            _ => format!("llama-server -m MODEL.gguf --port {port}"),
        }
    }

    /// A server that refuses the page cannot say what it is, so where its port does not tell, each fix is given.
    fn allow_origin(&self, software: Software) -> Reason {
        let origin = self.origin;
        let ollama = format!("OLLAMA_ORIGINS={origin} ollama serve");
        let llama_cpp = format!("llama-server -m MODEL.gguf --cors-origins {origin}");
        let lm_studio = "lms server start --cors".to_owned();
        let (how, fix) = match software {
            Software::Ollama => ("Restart Ollama with:".into(), ollama),
            Software::LlamaCpp => ("Restart llama.cpp with:".into(), llama_cpp),
            Software::LmStudio => ("In LM Studio's server settings turn on Enable CORS, or run:".into(), lm_studio),
            _ => (format!("For llama.cpp: {llama_cpp}. For LM Studio: {lm_studio}. For Ollama:"), ollama),
        };
        Code::Cors.because(format!("The server is running, but refuses this page's origin. {how}")).with_fix(&fix)
    }
}

pub fn port_of(url: &str) -> &str {
    url.rsplit(':').next().and_then(|rest| rest.split('/').next()).unwrap_or_default()
}

pub fn loading() -> Reason {
    Code::Loading.because("The server is still loading its model. Try again in a moment.")
}

pub fn runs_in_the_cloud(name: &str) -> Reason {
    Code::ModelNotFound.because(format!(
        "Ollama forwards {name} to its cloud, so chats would leave this machine. Choose a local model in {}, or turn \
         on {}.",
        label("modelName"),
        label("allowRemoteEndpoint")
    ))
}

fn redirected() -> Reason {
    let server = label("llmEndpoint");
    Code::Http
        .because(format!("The server answered with a redirect, which is not followed. Set {server} to its target."))
}
