//! Three steps from nothing to a first reply.

use crate::engine::{Engine, StatusReport};
use crate::settings::{SettingGroup, Settings};
use crate::web::js;
use crate::web::overlay::parts::{checks, connection, fields};
use crate::web::overlay::shell::{Action, DONE, Handled, Panel, Ui, View};
use std::cell::Cell;
use std::rc::Rc;

const TITLES: [&str; 3] = ["Find your model", "Say who you are", "Try it out"];

/// From 0.
#[derive(Default)]
struct SetUpStep(Cell<usize>);

pub fn step(panel: &Panel) -> usize {
    panel.own::<SetUpStep>().0.get()
}

/// Neither finished nor skipped, and not done by other means.
fn is_due(engine: &Engine) -> bool {
    let settings = engine.shared.settings();
    !engine.config.is_set_up() && settings.owner_name.is_empty() && settings.owner_knowledge.is_empty()
}

/// Where the panel opens. Someone who has named a server is only invited.
pub fn first_view(engine: &Engine) -> View {
    let is_untouched = engine.shared.settings().base_url() == Settings::default().base_url();
    if is_untouched && is_due(engine) { View::FirstRun } else { View::Settings }
}

pub fn paint_invitation(ui: &mut Ui) {
    if is_due(ui.engine) {
        ui.scope("div.row.warning", "invitation", |ui| {
            ui.text("span", "New here? It takes three steps.");
            ui.button("Set up", |action| action.open(View::FirstRun));
            ui.button("Skip", finish);
        });
    }
}

pub fn paint(ui: &mut Ui, report: &StatusReport) {
    let step = step(ui.panel);
    let number = (step + 1).to_string();
    ui.text("progress max=3 aria-label=Set-up", "");
    ui.attribute("value", &number);
    ui.text("h3", &format!("Step {number} of 3"));
    ui.text("h3.name", TITLES.get(step).unwrap_or(&""));
    match step {
        0 => {
            ui.hint(
                "Replies are written by a model on this computer. Start Ollama, LM Studio or llama.cpp, then find it.",
            );
            connection::paint(ui, report);
            fields::paint_where(ui, &|field| field.group == SettingGroup::Connection);
        }
        1 => {
            ui.hint("It states only what you write here, and leaves the rest to you.");
            fields::paint_where(ui, &|field| matches!(field.key, "ownerName" | "ownerKnowledge"));
        }
        _ => {
            checks::paint_trial(ui);
            checks::paint_trust(ui);
            fields::paint_where(ui, &|field| field.key == "reviewMode");
        }
    }
    ui.scope("div.row.steps", "steps", |ui| {
        ui.styled_button("button.quiet type=button", "Skip set-up", finish);
        if step > 0 {
            ui.button("Back", |action| go(action, self::step(&action.panel).saturating_sub(1)));
        }
        if step + 1 < TITLES.len() {
            ui.primary_button("Next", |action| go(action, self::step(&action.panel) + 1));
        } else {
            ui.primary_button("Finish", finish);
        }
    });
}

fn go(action: &Action, step: usize) -> Handled {
    action.own::<SetUpStep>().0.set(step);
    DONE
}

fn finish(action: &Rc<Action>) -> Handled {
    action.engine.config.finish_set_up();
    // With no host to bring it messages, the brain has yet to be shown the page.
    let has_host = action.engine.answers.can_send() || js::global("__SNAPPY_MEMORY__").is_object();
    action.panel.open(if action.panel.runtime.attached.get() && !has_host { View::Site } else { View::Settings });
    DONE
}
