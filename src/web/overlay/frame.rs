//! The button, and what surrounds every view: the status and the way between them.

use super::action::{Action, DONE, Outcome};
use super::tree::read;
use super::ui::{Ui, words};
use super::{activity, contacts, data, inbox, settings};
use crate::json;
use std::rc::Rc;

pub const LAUNCHER: &str = "launcher";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    Inbox,
    #[default]
    Settings,
    Contacts,
    Activity,
    Data,
}

const VIEWS: [View; 5] = [View::Inbox, View::Settings, View::Contacts, View::Activity, View::Data];

impl View {
    fn name(self) -> &'static str {
        match self {
            Self::Inbox => "Inbox",
            Self::Settings => "Settings",
            Self::Contacts => "Contacts",
            Self::Activity => "Activity",
            Self::Data => "Data",
        }
    }
}

pub fn paint(ui: &mut Ui) {
    let (report, waiting) = (ui.engine.status(), ui.engine.inbox.items());
    let status = words(&json::to_value(&report.status));
    let count = if waiting.is_empty() { String::new() } else { waiting.len().to_string() };

    ui.open("button.launcher type=button aria-haspopup=dialog", LAUNCHER);
    ui.text("span.dot", "");
    ui.attribute("data-tone", &status);
    ui.optional("span.badge", &count);
    ui.tree.leave();
    let waits = if count.is_empty() { ["", "", ""] } else { [", ", &count, " waiting"] };
    ui.attribute("aria-label", &["Snappy Brain: ", &status, &waits.concat()].concat());
    ui.attribute("title", "Snappy Brain. Drag it, or use the arrow keys, to move it.");
    ui.flag("aria-expanded", ui.state.is_open.get());
    ui.on_use(toggle);
    if !ui.state.is_open.get() {
        return;
    }

    let shown = ui.state.view.get();
    ui.open("div.panel role=dialog aria-labelledby=title tabindex=-1", "panel");
    ui.group("div.row.top", |ui| {
        ui.text("h2 id=title", "Snappy Brain");
        ui.text("span.tag role=status", &status);
        ui.attribute("data-tone", &status);
        ui.tag(if ui.engine.config.refresh().enabled { "" } else { "off" }, "");
        ui.styled_button("button.close type=button aria-label=Close", "×", toggle);
    });
    ui.group("nav aria-label=Views", |ui| {
        for view in VIEWS {
            ui.button(view.name(), switch);
            ui.flag("aria-current", view == shown);
            ui.attribute("data-count", if view == View::Inbox { &count } else { "" });
        }
    });
    let name = shown.name();
    // A key of its own gives each page its own scroll position.
    let contact = if shown == View::Contacts { ui.state.contacts.chosen() } else { String::new() };
    ui.scope("section.view tabindex=0", &[name, &contact].concat(), |ui| match shown {
        View::Inbox => inbox::paint(ui, &waiting),
        View::Settings => settings::paint(ui, &report),
        View::Contacts => contacts::paint(ui),
        View::Activity => activity::paint(ui),
        View::Data => data::paint(ui, report.vault),
    });
    ui.attribute("aria-label", name);
    ui.tree.leave();
}

fn toggle(action: &Rc<Action>) -> Outcome {
    let panel = &action.panel;
    if panel.state.is_open.get() {
        panel.close();
    } else {
        panel.open(if action.engine.inbox.items().is_empty() { panel.state.view.get() } else { View::Inbox });
    }
    DONE
}

fn switch(action: &Rc<Action>) -> Outcome {
    let label = read(&action.control, "textContent");
    if let Some(view) = VIEWS.into_iter().find(|view| view.name() == label) {
        action.panel.open(view);
    }
    DONE
}
