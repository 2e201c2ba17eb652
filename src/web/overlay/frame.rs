//! Puts the views in the panel, with what surrounds them all: the button, the status and the way between them.

use super::parts::{checks, connection, fields, notify};
use super::shell::{self, Action, DONE, Handled, LAUNCHER, Panel, Ui, View, Wiring, words};
use super::views::{activity, contacts, data, first_run, inbox, knowledge, site};
use crate::engine::StatusReport;
use crate::web::js;
use crate::web::page::ReaderLoop;
use crate::web::runtime::Runtime;
use std::rc::Rc;

const TABS: [View; 7] =
    [View::Inbox, View::Knowledge, View::Settings, View::Contacts, View::Activity, View::Data, View::Site];

pub struct Overlay(Rc<Panel>);

impl Overlay {
    /// Adds the button to the page. `None` where there is no document, as in a worker.
    pub fn mount(runtime: &Rc<Runtime>, reading: &Rc<ReaderLoop>) -> Option<Self> {
        let wiring = Wiring { paint: |panel| Ui::paint(panel, paint), on_open, on_refresh };
        let panel = Panel::mount(runtime, reading, wiring)?;
        shell::listen(&panel);
        notify::listen(&panel);
        site::listen(&panel);
        panel.state.view.set(first_run::first_view(&runtime.engine));
        panel.paint();
        Some(Self(panel))
    }

    pub fn show(&self) {
        self.0.open(first_run::first_view(&self.0.runtime.engine));
    }

    pub fn hide(&self) {
        self.0.close();
    }
}

fn on_open(panel: &Rc<Panel>, was_closed: bool) {
    if was_closed {
        connection::check(panel, true);
    }
    contacts::drop_results(panel);
}

fn on_refresh(panel: &Rc<Panel>) {
    connection::check(panel, false);
    if panel.state.view.get() == View::Contacts {
        contacts::load(panel);
    }
}

fn name_of(view: View) -> &'static str {
    match view {
        View::Inbox => "Inbox",
        View::Knowledge => "Knowledge",
        View::Settings => "Settings",
        View::Contacts => "Contacts",
        View::Activity => "Activity",
        View::Data => "Data",
        View::Site => "Site",
        View::FirstRun => "Set-up",
    }
}

fn paint(ui: &mut Ui) {
    let (report, waiting) = (ui.engine.status(), ui.engine.inbox.count());
    let count = if waiting == 0 { String::new() } else { waiting.to_string() };
    // Green must mean that a message would be answered.
    let is_blind = ui.panel.reading.status().is_some_and(|site| !site.missing.is_empty());
    let status = match (ui.engine.shared.settings().enabled, report.storage.error.is_some() || is_blind) {
        (false, _) => "off".into(),
        (true, true) => "error".into(),
        (true, false) => words(&report.status),
    };
    paint_launcher(ui, &status, &count);
    if !ui.state.is_open.get() {
        return;
    } else if site::is_pointing(ui.panel) {
        return site::paint_prompt(ui);
    }

    let shown = ui.state.view.get();
    ui.open("div.panel role=dialog aria-labelledby=title tabindex=-1", "panel");
    ui.group("div.row.top", |ui| {
        ui.text("h2 id=title", "Snappy Brain");
        ui.text("span.tag role=status", &status);
        ui.attribute("data-tone", &status);
        ui.styled_button("button.close type=button aria-label=Close", "×", toggle);
    });
    ui.group("nav aria-label=Views", |ui| {
        // Only an installed brain reads the page.
        for view in TABS.into_iter().filter(|view| *view != View::Site || ui.panel.runtime.attached.get()) {
            ui.button(name_of(view), switch);
            ui.flag("aria-current", view == shown);
            ui.attribute("data-count", if view == View::Inbox { &count } else { "" });
        }
    });
    // A key of its own gives each page its own scroll position.
    let page = match shown {
        View::Contacts => contacts::chosen(ui.panel),
        View::FirstRun => first_run::step(ui.panel).to_string(),
        _ => String::new(),
    };
    ui.scope("section.view tabindex=0", &[name_of(shown), &page].concat(), |ui| paint_view(ui, shown, &report));
    ui.attribute("aria-label", name_of(shown));
    ui.tree.leave();
}

fn paint_launcher(ui: &mut Ui, status: &str, count: &str) {
    ui.open("button.launcher type=button aria-haspopup=dialog", LAUNCHER);
    ui.text("span.dot", "");
    ui.attribute("data-tone", status);
    ui.optional("span.badge", count);
    ui.tree.leave();
    let waits = if count.is_empty() { ["", "", ""] } else { [", ", count, " waiting"] };
    ui.attribute("aria-label", &format!("Snappy Brain: {status}{}", waits.concat()));
    ui.attribute("title", "Snappy Brain. Drag it, or use the arrow keys, to move it.");
    ui.flag("aria-expanded", ui.state.is_open.get());
    ui.on_use(toggle);
}

fn paint_view(ui: &mut Ui, view: View, report: &StatusReport) {
    data::paint_trouble(ui, &report.storage);
    site::paint_trouble(ui);
    match view {
        View::Inbox => inbox::paint(ui),
        View::Knowledge => knowledge::paint(ui),
        View::Settings => {
            report.warnings.iter().for_each(|warning| ui.sentence("p.warning", warning));
            first_run::paint_invitation(ui);
            connection::paint(ui, report);
            checks::paint_trust(ui);
            checks::paint_trial(ui);
            fields::paint(ui);
        }
        View::Contacts => contacts::paint(ui),
        View::Activity => activity::paint(ui),
        View::Data => data::paint(ui, report),
        View::Site => site::paint(ui),
        View::FirstRun => first_run::paint(ui, report),
    }
}

fn toggle(action: &Rc<Action>) -> Handled {
    let panel = &action.panel;
    if panel.state.is_open.get() {
        site::stop_pointing(panel);
        panel.close();
    } else {
        let day = action.engine.day();
        let has_new = day.chats.iter().flat_map(|(_, sent)| sent).any(|sent| sent.reply.timestamp > day.looked);
        panel.open(if has_new || action.engine.inbox.count() > 0 { View::Inbox } else { panel.state.view.get() });
    }
    DONE
}

fn switch(action: &Rc<Action>) -> Handled {
    let label = js::string(&action.control, "textContent");
    if let Some(view) = TABS.into_iter().find(|view| name_of(*view) == label) {
        action.panel.open(view);
    }
    DONE
}
