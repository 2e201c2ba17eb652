//! Checks the connection, and finds a server.

use super::shared::Shared;
use crate::code::{Code, Reason};
use crate::llm::wire::{ChatMessage, Request, Role};
use crate::llm::{Client, Patience, Server, Status};
use crate::settings::{Patch, Settings};
use crate::time::{Millis, SECOND};
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;

/// llama.cpp now and as announced, Ollama, and LM Studio.
pub const USUAL_PORTS: [u16; 4] = [8080, 9931, 11434, 1234];
const CHECK_PATIENCE: Millis = 5 * SECOND;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ConnectionResult {
    pub success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    /// A command or line of code that mends it, ready to copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct FoundServer {
    pub port: u16,
    pub models: Vec<String>,
    /// Why it cannot be used yet, as when it needs a key or refuses this page's origin.
    pub error: Option<String>,
}

pub struct Connection {
    shared: Rc<Shared>,
    /// Replaced when the endpoint or model changes, so that a request still in flight teaches only the old one.
    server: RefCell<Rc<RefCell<Server>>>,
}

impl Connection {
    pub fn new(shared: &Rc<Shared>) -> Rc<Self> {
        Rc::new(Self { shared: shared.clone(), server: RefCell::default() })
    }

    pub(super) fn client(&self) -> Client<'_> {
        Client {
            port: &self.shared.port,
            settings: self.shared.settings(),
            server: self.server.borrow().clone(),
            origin: self.shared.surroundings.origin(),
        }
    }

    /// What is known of the server now.
    pub(super) fn server(&self) -> Server {
        self.server.borrow().borrow().clone()
    }

    pub(super) fn is_failing(&self) -> bool {
        self.server.borrow().borrow().backoff.failures > 0
    }

    pub(super) fn requests(&self) -> u32 {
        self.server.borrow().borrow().requests
    }

    pub(super) fn update(&self, change: impl FnOnce(&mut Server)) {
        change(&mut self.server.borrow().borrow_mut());
    }

    /// Starts afresh where the endpoint or the choice of models has changed, and ends any backoff.
    pub(super) fn follow_settings(&self, old: &Settings, new: &Settings) {
        let is_same = old.base_url() == new.base_url()
            && old.model_name == new.model_name
            && old.allow_remote_endpoint == new.allow_remote_endpoint;
        if !is_same {
            self.server.take().replace(Server { retired: true, ..Server::default() });
        } else if old.llm_api_key != new.llm_api_key {
            self.update(Server::expire_survey);
        }
        self.end_backoff();
    }

    pub(super) fn end_backoff(&self) {
        self.update(|server| server.backoff = Default::default());
    }

    /// Why a reply is late, where the server is failing or loading. A model that is only slow has no problem.
    pub(super) fn problem(&self) -> Option<Reason> {
        self.client().cause_of_delay()
    }

    /// Looks at the server with GET requests, which cost it nothing.
    pub async fn check(&self) {
        let client = self.client();
        let surveyed = client.survey(self.shared.after(CHECK_PATIENCE)).await;
        client.report(surveyed.and_then(|()| client.check_model()));
        self.shared.events.changed();
    }

    /// Has the model write one token, which is the only way to know that a reply would work.
    pub async fn test(&self) -> ConnectionResult {
        let settings = self.shared.settings();
        let (client, timeout) = (self.client(), Millis::from(settings.request_timeout_ms));
        let deadline = self.shared.after(timeout);
        client.server.borrow_mut().status = Status::Testing;
        self.shared.events.changed();
        let _the_request_will_say_why = client.survey(self.shared.after(CHECK_PATIENCE.min(timeout / 2))).await;
        let messages = vec![ChatMessage::new(Role::System, "Answer in one word."), ChatMessage::new(Role::User, "Hi")];
        let request = Request { messages, temperature: settings.temperature, max_tokens: 1, ..Request::default() };
        let answer = client.complete(&request, Patience::Test, deadline, &mut |_, _| true).await;
        let result = answer.map(drop).map_err(|failure| failure.reason);
        client.report(result.clone());
        self.shared.events.changed();
        let model_name = client.server.borrow().display_name(&settings).to_owned();
        match result {
            Ok(()) => {
                ConnectionResult { success: true, model_name: Some(model_name), error: None, code: None, fix: None }
            }
            Err(Reason { code, detail, fix }) => {
                ConnectionResult { success: false, model_name: None, error: Some(detail), code: Some(code), fix }
            }
        }
    }

    /// Tries these ports of this machine, without the owner's key. It changes no setting.
    pub async fn find_servers(&self, ports: &[u16]) -> Vec<FoundServer> {
        let mut found = Vec::new();
        for &port in ports.iter().filter(|&&port| port > 0) {
            let patch = Patch::of("llmPort", port.into());
            let client =
                Client { settings: Rc::new(Settings::resolve(&[&patch]).0), server: Rc::default(), ..self.client() };
            let error = match client.list_models(self.shared.after(2 * SECOND)).await {
                Ok(()) => None,
                Err(unlisted) if unlisted.is_obstacle() => Some(client.explain(&unlisted).detail),
                Err(_) => continue,
            };
            found.push(FoundServer { port, models: client.server.take().catalog.models, error });
        }
        found
    }
}
