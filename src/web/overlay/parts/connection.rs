//! Whether the model server answers, what to do if not, and where else one is running.

use super::saving::apply_all;
use crate::engine::{FoundServer, StatusReport, USUAL_PORTS};
use crate::json::{self, Lookup, Value};
use crate::llm::Status;
use crate::settings::DEFAULT_MODEL;
use crate::web::js::{self, ask};
use crate::web::overlay::shell::{Action, ActionProgress, DONE, Handled, Panel, Ui};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub struct ConnectionState {
    /// The server's models. The engine forgets them when one is picked, and the picker must not vanish meanwhile.
    pub models: RefCell<Vec<String>>,
    found: RefCell<Vec<FoundServer>>,
    is_checking: Cell<bool>,
}

pub fn paint(ui: &mut Ui, report: &StatusReport) {
    if !report.models.is_empty() {
        ui.own::<ConnectionState>().models.replace(report.models.clone());
    }
    ui.scope("div.card", "status", |ui| {
        let (title, detail) = match report.status {
            Status::Connected => ("Connected", report.model_name.as_str()),
            Status::Testing => ("Testing…", ""),
            Status::Disconnected if is_unknown(report) => ("Looking for the server…", ""),
            Status::Disconnected => ("Disconnected", ""),
            Status::Error => ("Error", ""),
        };
        let problem = report.error.as_deref().filter(|_| report.status != Status::Testing);
        let fix = problem.and(report.fix.as_deref()).unwrap_or_default();
        ui.group("div.status role=status", |ui| {
            ui.text("b", title);
            ui.sentence("p", problem.map_or(detail, |problem| problem.strip_suffix(fix).unwrap_or(problem)));
            ui.optional("pre", fix);
        });
        if !ui.engine.shared.settings().enabled {
            ui.sentence("p.warning", "Replies are off, so nobody is answered. “Answer automatically” turns them on.");
        }
        ui.group("div.row", |ui| {
            ui.primary_button("Test connection", test);
            ui.button("Find server", find);
            if !fix.is_empty() {
                ui.button("Copy fix", |action| {
                    Ok(ActionProgress::InBrowser(action.copy(&action.engine.status().fix.unwrap_or_default())))
                });
            }
        });
        for server in ui.own::<ConnectionState>().found.borrow().iter() {
            let port = server.port.to_string();
            ui.scope("div.row", &port, |ui| {
                ui.button(&format!("Use port {port}"), use_found);
                ui.sentence("p.hint", server.error.as_ref().or(server.models.first()).map_or("", String::as_str));
            });
        }
    });
}

/// Asks the server about itself, if nothing is known of it. `doubts` also questions a connection that was good.
/// A known fault stays until a test or a reply has worked, since a server that lists its models may still fail.
pub fn check(panel: &Rc<Panel>, doubts: bool) {
    let this = panel.clone();
    panel.runtime.spawn(async move {
        let (engine, is_checking) = (&this.runtime.engine, &this.own::<ConnectionState>().is_checking);
        let report = engine.status();
        let is_due = is_unknown(&report) || (doubts && report.status == Status::Connected);
        if is_due && !is_checking.replace(true) {
            engine.connection.check().await;
            is_checking.set(false);
        }
    });
}

fn is_unknown(report: &StatusReport) -> bool {
    report.status == Status::Disconnected && report.code.is_none()
}

fn test(action: &Rc<Action>) -> Handled {
    let engine = action.engine.clone();
    action.panel.runtime.spawn(async move { drop(engine.test_connection().await) });
    DONE
}

fn find(action: &Rc<Action>) -> Handled {
    let listed = js::text(&ask(&action.panel.host, "getAttribute", "data-ports"));
    let ports: Vec<u16> = match listed {
        Some(listed) => listed.split(' ').filter_map(|port| port.parse().ok()).collect(),
        None => USUAL_PORTS.into(),
    };
    action.later(async move |action| {
        let found = action.engine.connection.find_servers(&ports).await;
        let is_empty = found.is_empty();
        action.own::<ConnectionState>().found.replace(found);
        if is_empty { Err("No model server answered on the usual ports.".into()) } else { Ok(String::new()) }
    })
}

fn use_found(action: &Rc<Action>) -> Handled {
    let (found, chosen) =
        (action.own::<ConnectionState>().found.take(), action.engine.shared.settings().model_name.clone());
    let has_chosen = found.iter().any(|it| it.port.to_string() == action.key && it.models.contains(&chosen));
    let model = if has_chosen { &chosen } else { DEFAULT_MODEL };
    let server =
        [("llmEndpoint", "localhost".into()), ("llmPort", action.key.as_str().into()), ("modelName", model.into())];
    let changed = change(action, json::object(server))?;
    test(action).and(Ok(changed))
}

/// Changes the server, port or model, and whatever has to change with them.
pub fn change(action: &Action, mut change: Value) -> Handled {
    let old = action.engine.shared.settings();
    let is_port_alone = change.at("llmEndpoint").is_null() && !change.at("llmPort").is_null();
    if is_port_alone && let (Some((_, endpoint)), Some(change)) = (old.port_in_endpoint(), change.as_object_mut()) {
        change.insert("llmEndpoint".into(), endpoint.into());
    }
    apply_all(action, &change)?;
    let new = action.engine.shared.settings();
    let is_another = new.base_url() != old.base_url();
    let drops_key = is_another && !old.llm_api_key.is_empty() && new.llm_api_key.is_empty();
    if is_another {
        action.own::<ConnectionState>().models.take();
    }
    Ok(ActionProgress::Done(if drops_key {
        "The old server's key was removed. If this one needs a key, set llmApiKey."
    } else {
        ""
    }))
}
