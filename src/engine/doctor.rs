//! Checks the connection, and finds a server.

use super::Engine;
use crate::code::{Code, Reason};
use crate::json;
use crate::llm::wire::{ChatMessage, Request, Role};
use crate::llm::{Client, Patience, Status};
use crate::facts::vault::VaultState;
use crate::settings::{Patch, Settings};
use crate::time::{Millis, SECOND};
use serde::Serialize;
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
#[serde(rename_all = "camelCase")]
pub struct StatusReport {
    pub status: Status,
    pub model_name: String,
    /// The server's chat models, once it has been asked.
    pub models: Vec<String>,
    /// Why it is not connected.
    pub code: Option<Code>,
    pub error: Option<String>,
    pub fix: Option<String>,
    pub vault: VaultState,
    /// Lasting problems, such as a damaged record. Newest first.
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct FoundServer {
    pub port: u16,
    pub models: Vec<String>,
    /// Why it cannot be used yet, as when it refuses this page's origin.
    pub error: Option<String>,
}

impl Engine {
    pub fn status(&self) -> StatusReport {
        let vault = self.vault_state();
        self.collect_warnings();
        let server = self.server.borrow().borrow().clone();
        let problem = server.problem.as_ref();
        StatusReport {
            status: server.status,
            model_name: server.display_name(&self.settings()).into(),
            code: problem.map(|it| it.code),
            error: problem.map(|it| it.detail.clone()),
            fix: problem.and_then(|it| it.fix.clone()),
            models: server.models,
            vault,
            warnings: self.warnings.borrow().clone(),
        }
    }

    /// Looks at the server with GET requests, which cost it nothing.
    pub async fn check_server(&self) {
        let client = self.client();
        client.report(client.survey(self.after(CHECK_PATIENCE)).await);
        self.changed();
    }

    /// Has the model write one token, which is the only way to know that a reply would work.
    pub async fn test_connection(&self) -> ConnectionResult {
        let settings = self.refresh_settings();
        let (client, timeout) = (self.client(), Millis::from(settings.request_timeout_ms));
        let deadline = self.after(timeout);
        client.server.borrow_mut().status = Status::Testing;
        self.changed();
        let _the_request_will_say_why = client.survey(self.after(CHECK_PATIENCE.min(timeout / 2))).await;
        let messages = vec![ChatMessage::new(Role::System, "Answer in one word."), ChatMessage::new(Role::User, "Hi")];
        let request = Request { messages, temperature: settings.temperature, max_tokens: 1, ..Request::default() };
        let answer = client.complete(&request, Patience::Test, deadline, &mut |_, _| true).await;
        let result = answer.map(drop).map_err(|failure| failure.reason);
        client.report(result.clone());
        self.changed();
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
            let patch = Patch::read(&json::object([("llmPort", port.into())])).0;
            let client =
                Client { settings: Rc::new(Settings::resolve(&[&patch]).0), server: Rc::default(), ..self.client() };
            let error = match client.list_models(self.after(2 * SECOND)).await {
                Ok(()) => None,
                Err(reason) if matches!(reason.code, Code::Cors | Code::Loading) => Some(reason.detail),
                Err(_) => continue,
            };
            found.push(FoundServer { port, models: client.server.take().models, error });
        }
        found
    }
}
