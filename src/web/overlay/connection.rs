//! Whether the model server answers, what to do if not, and where else one is running.

use super::action::{Action, DONE, Outcome};
use super::panel::Panel;
use super::tree::ask;
use super::ui::Ui;
use crate::engine::{FoundServer, StatusReport, USUAL_PORTS};
use crate::json;
use crate::llm::Status;
use crate::web::js;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsValue;

#[derive(Default)]
pub struct State {
    /// The server's models. The engine forgets them when one is picked, and the picker must not vanish meanwhile.
    pub models: RefCell<Vec<String>>,
    found: RefCell<Vec<FoundServer>>,
}

pub fn paint(ui: &mut Ui, report: &StatusReport) {
    ui.scope("div.card", "status", |ui| {
        let (title, detail) = match report.status {
            Status::Connected => ("Connected", report.model_name.as_str()),
            Status::Testing => ("Testing…", ""),
            Status::Disconnected => ("Disconnected", "Start a model server, then test the connection."),
            Status::Error => ("Error", ""),
        };
        let problem = report.error.as_deref().filter(|_| report.status != Status::Testing);
        let fix = problem.and(report.fix.as_deref()).unwrap_or_default();
        ui.group("div.status role=status", |ui| {
            ui.text("b", title);
            ui.optional("p", problem.map_or(detail, |problem| problem.strip_suffix(fix).unwrap_or(problem)));
            ui.optional("pre", fix);
        });
        ui.group("div.row", |ui| {
            ui.primary_button("Test connection", test);
            ui.button("Find server", find);
            if !fix.is_empty() {
                ui.button("Copy fix", |action| action.copy(&action.engine.status().fix.unwrap_or_default()));
            }
        });
        for server in ui.state.connection.found.borrow().iter() {
            let port = server.port.to_string();
            ui.scope("div.row", &port, |ui| {
                ui.button(&["Use port ", &port].concat(), use_found);
                ui.hint(server.error.as_ref().or(server.models.first()).map_or("", String::as_str));
            });
        }
    });
}

/// Asks the server about itself, unless something is known of it already.
pub fn check_if_unknown(panel: &Panel) {
    let engine = panel.runtime.engine.clone();
    panel.runtime.spawn(async move {
        let report = engine.status();
        if report.status == Status::Disconnected && report.code.is_none() {
            engine.connection.check().await;
        }
    });
}

fn test(action: &Rc<Action>) -> Outcome {
    let engine = action.engine.clone();
    action.panel.runtime.spawn(async move { drop(engine.test_connection().await) });
    DONE
}

fn find(action: &Rc<Action>) -> Outcome {
    let listed = js::text(&ask(&action.panel.host, "getAttribute", "data-ports"));
    let ports: Vec<u16> = match listed {
        Some(listed) => listed.split(' ').filter_map(|port| port.parse().ok()).collect(),
        None => USUAL_PORTS.into(),
    };
    let this = action.clone();
    action.later(Box::pin(async move {
        let found = this.engine.connection.find_servers(&ports).await;
        let is_empty = found.is_empty();
        this.panel.state.connection.found.replace(found);
        if is_empty { Err("No model server answered on the usual ports.".into()) } else { Ok(JsValue::UNDEFINED) }
    }))
}

fn use_found(action: &Rc<Action>) -> Outcome {
    let change = json::object([("llmEndpoint", "localhost".into()), ("llmPort", action.key.as_str().into())]);
    action.engine.config.update(&change).map_err(|errors| errors.join(" "))?;
    action.panel.state.connection.found.take();
    action.panel.state.connection.models.take();
    test(action)
}
