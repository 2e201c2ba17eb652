//! Asks a server about itself, with GET requests only: its models, its context size, and whether it takes tools.

use super::advice::{self, label};
use super::catalog::{MLX_DEFAULT, Software, context_size};
use super::client::Client;
use super::http::{self, Broken};
use super::refusal::Refusal;
use crate::code::{Code, Reason};
use crate::json::{self, Lookup, Value};
use crate::port::{Ask, NEVER, NetFailure, Pending};
use crate::settings::DEFAULT_MODEL;
use crate::time::{MINUTE, Millis, SECOND};

/// How long a reply waits for the server to describe itself.
const PATIENCE: Millis = 2 * SECOND;
/// How long a survey holds for a server on which models come and go.
const SHELF_LIFE: Millis = MINUTE;

/// Why a server gave no list of models.
pub enum Unlisted {
    Silent(Broken),
    Refused(Refusal),
    NotAModelServer,
}

impl Unlisted {
    /// A model server is there, and the owner can mend what keeps it from answering.
    pub fn is_obstacle(&self) -> bool {
        match self {
            Self::Silent(broken) => *broken == Broken::Net(NetFailure::Cors),
            Self::Refused(refusal) => matches!(refusal.status, 401 | 403) || refusal.says_loading(),
            Self::NotAModelServer => false,
        }
    }
}

impl Client<'_> {
    /// Surveys the server unless that was done lately. A failure is left for the request that follows to report.
    pub async fn prepare(&self, time_limit: Millis) {
        let now = self.port.now().steady;
        if now >= self.server.borrow().survey_expires {
            let _the_request_will_say_why = self.survey(now + PATIENCE.min(time_limit / 3)).await;
        }
    }

    /// What fails is simply not known afterwards. The result says whether the model list came.
    pub async fn survey(&self, deadline: Millis) -> Result<(), Reason> {
        let listed = self.list_models(deadline).await;
        let is_up = match &listed {
            // A server that leaves these requests hanging would otherwise delay every reply.
            Err(Unlisted::Silent(broken)) => *broken == Broken::Timeout,
            Err(Unlisted::Refused(refusal)) if refusal.status >= 500 || refusal.refuses_origin() => false,
            _ => {
                self.read_details(deadline).await;
                true
            }
        };
        let mut server = self.server.borrow_mut();
        let may_change = server.catalog.loaded.is_some() || server.catalog.software == Software::Ollama;
        server.survey_expires = match (is_up, may_change) {
            (false, _) => 0,
            (true, true) => self.port.now().steady + SHELF_LIFE,
            (true, false) => NEVER,
        };
        drop(server);
        listed.map_err(|unlisted| self.explain(&unlisted))
    }

    pub async fn list_models(&self, deadline: Millis) -> Result<(), Unlisted> {
        let list = page(&self.get("/v1/models"), deadline).await?;
        list.get("data").ok_or(Unlisted::NotAModelServer)?;
        self.server.borrow_mut().catalog.read_listing(list.list("data"));
        Ok(())
    }

    /// Each kind of server has pages of its own, and answers 404 for the others'.
    async fn read_details(&self, deadline: Millis) {
        let (props, running, tags) = (self.get("/props"), self.get("/api/ps"), self.get("/api/tags"));
        let mut props = page(&props, deadline).await.unwrap_or_default();
        let running = page(&running, deadline).await.unwrap_or_default();
        self.server.borrow_mut().catalog.read_running(&running);
        let _asked_again_before_a_request = self.read_tags(&tags, deadline).await;
        let is_llama_cpp = props.at("default_generation_settings").is_object();
        if !is_llama_cpp && matches!(self.server.borrow().catalog.software, Software::LmStudio | Software::Unknown) {
            let states = page(&self.get("/api/v0/models"), deadline).await.unwrap_or_default();
            self.server.borrow_mut().catalog.read_states(&states);
        }
        self.prefer_loaded_model();
        if let Some(path) = self.router_props_path() {
            props = page(&self.get(&path), deadline).await.unwrap_or_default();
        }

        let mut server = self.server.borrow_mut();
        let generation = props.at("default_generation_settings");
        let stated = context_size(generation.at("n_ctx")).or(context_size(props.at("n_ctx")));
        server.context = stated.or(server.catalog.context_of(server.model(&self.settings))).or(server.context);
        let takes_tools = [props.at("chat_template_caps"), &props].map(|caps| caps.at("supports_tools").as_bool());
        server.refuses_tools |= takes_tools.contains(&Some(false));
        server.has_one_slot = props.at("total_slots") == 1 || server.catalog.software == Software::Ollama;
        server.shifts_cache = is_llama_cpp || generation.is_object();
    }

    /// Once chosen, a model stays while the server has it, so that the voice does not change in mid-chat.
    fn prefer_loaded_model(&self) {
        let server = &mut *self.server.borrow_mut();
        let catalog = &server.catalog;
        let is_settled = server.stand_in.as_ref().is_some_and(|name| catalog.lists(name) && !catalog.is_remote(name));
        if self.settings.model_name == DEFAULT_MODEL && !is_settled && !catalog.lists(DEFAULT_MODEL) {
            let in_use = if catalog.software == Software::Mlx { Some(MLX_DEFAULT) } else { catalog.in_use() };
            server.stand_in = in_use.map(str::to_owned);
        }
    }

    /// llama.cpp's router describes each model apart, and would load one that it is asked about.
    fn router_props_path(&self) -> Option<String> {
        let server = self.server.borrow();
        let (catalog, model) = (&server.catalog, server.model(&self.settings));
        let is_router = catalog.loaded.is_some() && matches!(catalog.software, Software::LlamaCpp | Software::Unknown);
        (is_router && !catalog.must_load(model)).then(|| format!("/props?model={}", http::percent_encode(model)))
    }

    /// Only Ollama forwards models, so only from Ollama is silence not taken for an answer.
    async fn read_tags(&self, call: &Pending<'_>, deadline: Millis) -> Result<(), Unlisted> {
        let tags = page(call, deadline).await;
        let is_ollama = self.advice().software == Software::Ollama;
        let catalog = &mut self.server.borrow_mut().catalog;
        match tags {
            Ok(tags) => catalog.read_tags(&tags),
            Err(Unlisted::Refused(refusal)) if refusal.status == 404 => catalog.read_tags(&Value::Null),
            Err(unlisted) if is_ollama || matches!(unlisted, Unlisted::Silent(Broken::Timeout)) => {
                catalog.forwarded = None;
                return Err(unlisted);
            }
            Err(_) if catalog.models.is_empty() => {}
            Err(_) => catalog.read_tags(&Value::Null),
        }
        Ok(())
    }

    /// Finds out which models are forwarded, where a request depends on it. The default name is no model's.
    pub(super) async fn learn_forwarded(&self, deadline: Millis) -> Result<(), Unlisted> {
        let is_needed = {
            let server = self.server.borrow();
            let is_named = server.model(&self.settings) != DEFAULT_MODEL || server.catalog.software == Software::Ollama;
            is_named && server.catalog.forwarded.is_none() && !self.settings.allow_remote_endpoint
        };
        if is_needed { self.read_tags(&self.get("/api/tags"), deadline).await } else { Ok(()) }
    }

    /// Fails for a model that would take a chat off this machine without the owner's consent.
    pub(super) fn check_local(&self, name: &str) -> Result<(), Reason> {
        if self.server.borrow().catalog.is_remote(name) && !self.settings.allow_remote_endpoint {
            return Err(advice::runs_in_the_cloud(name));
        }
        Ok(())
    }

    /// Whether the model is on this server and loaded, as far as the last survey could tell.
    pub fn has_model_in_memory(&self) -> bool {
        let server = self.server.borrow();
        let model = server.model(&self.settings);
        !server.catalog.must_load(model) && !server.catalog.is_remote(model)
    }

    /// Whether the last survey found a model that could answer.
    pub fn check_model(&self) -> Result<(), Reason> {
        let server = self.server.borrow();
        let (catalog, named) = (&server.catalog, self.settings.model_name.as_str());
        let name = if named == DEFAULT_MODEL { catalog.first_choice().unwrap_or(named) } else { named };
        self.check_local(name)?;
        if catalog.lists(name) || catalog.takes_unlisted || catalog.is_remote(name) {
            return Ok(());
        }
        Err(self.advice().on_missing_model(named, &catalog.models))
    }

    pub fn explain(&self, unlisted: &Unlisted) -> Reason {
        match unlisted {
            Unlisted::Silent(broken) => self.advice().on_silence(broken),
            Unlisted::Refused(refusal) => self.advice().on_refusal(refusal),
            Unlisted::NotAModelServer => Code::BadResponse
                .because(format!("What answers there is not a model server. Check {}.", label("llmPort"))),
        }
    }

    fn get(&self, path: &str) -> Pending<'_> {
        self.port.ask(Ask::Http(self.http(path, None)))
    }
}

async fn page(call: &Pending<'_>, deadline: Millis) -> Result<Value, Unlisted> {
    match http::whole(call, deadline).await.map_err(Unlisted::Silent)? {
        (200, body) => Ok(json::parse(&body).unwrap_or_default()),
        (status, body) => Err(Unlisted::Refused(Refusal::read(status, &body))),
    }
}
