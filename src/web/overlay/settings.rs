//! Every setting, drawn from the table of fields.

use super::action::{Action, DONE, Outcome, value_of};
use super::tree::read;
use super::ui::{CHECKBOX, INPUT, PASSWORD, TEXTAREA, Ui};
use super::{connection, rules};
use crate::engine::StatusReport;
use crate::json::{self, Lookup, Value};
use crate::settings::{DEFAULT_MODEL, DEFAULT_SYSTEM_PROMPT, FIELDS, Field, Group, Kind};
use std::rc::Rc;

const GROUPS: [(Group, &str); 5] = [
    (Group::Connection, "Connection"),
    (Group::Replies, "Replies"),
    (Group::Safety, "Safety"),
    (Group::Memory, "Memory"),
    (Group::Limits, "Limits"),
];

/// The name of a setting's main control.
const VALUE: &str = "value";

pub fn paint(ui: &mut Ui, report: &StatusReport) {
    if !report.models.is_empty() {
        ui.state.connection.models.replace(report.models.clone());
    }
    for warning in &report.warnings {
        ui.text("p.warning", warning);
    }
    connection::paint(ui, report);
    for (group, title) in GROUPS {
        ui.text("h3", title);
        paint_group(ui, group);
    }
    ui.fold("Advanced", |ui| paint_group(ui, Group::Advanced));
}

fn paint_group(ui: &mut Ui, group: Group) {
    let settings = ui.engine.shared.settings();
    for field in FIELDS.iter().filter(|field| field.group == group) {
        ui.scope("div.field", field.key, |ui| paint_field(ui, field, settings.values().at(field.key)));
    }
}

/// A value as a control holds it.
pub fn written(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(lines) => lines.iter().map(written).collect::<Vec<_>>().join("\n"),
        _ => value.to_string(),
    }
}

fn paint_field(ui: &mut Ui, field: &Field, value: &Value) {
    let stored = written(value);
    let control = |ui: &mut Ui, description: &str, name: &str, stored: &str| {
        ui.control(description, name, stored);
        ui.on_use(change);
    };
    if field.kind == Kind::Rules {
        ui.text("b", field.label);
        ui.help(field.help);
        return rules::paint(ui, value);
    }
    ui.label(field.label, VALUE);
    let models = ui.state.connection.models.borrow();
    match field.kind {
        Kind::Toggle => control(ui, CHECKBOX, VALUE, &stored),
        Kind::Whole(..) => control(ui, "input.short inputmode=numeric autocomplete=off", VALUE, &stored),
        Kind::Text(_) | Kind::Names => control(ui, TEXTAREA, VALUE, &stored),
        Kind::Secret => control(ui, PASSWORD, VALUE, &stored),
        Kind::Choice(choices) => {
            ui.select(VALUE, choices, &stored);
            ui.on_use(change);
        }
        Kind::Model if !models.is_empty() => {
            let mut choices = vec![DEFAULT_MODEL];
            for model in models.iter().chain([&stored]) {
                if !choices.contains(&model.as_str()) {
                    choices.push(model);
                }
            }
            ui.select(VALUE, &choices, &stored);
            ui.on_use(change);
        }
        Kind::Fraction(min, max) => ui.group("div.pair", |ui| {
            control(ui, "input type=range step=0.05", VALUE, &stored);
            ui.attribute("min", &written(&min.into()));
            ui.attribute("max", &written(&max.into()));
            control(ui, "input.short inputmode=decimal autocomplete=off", "exact", &stored);
            ui.attribute("aria-label", "Exact value");
        }),
        Kind::Hours => ui.group("div.pair", |ui| {
            control(ui, "input type=time", VALUE, value.text("start"));
            control(ui, "input type=time aria-label=Until", "end", value.text("end"));
            ui.button("Unset", |action| apply(action, "activeHours", Value::Null));
        }),
        _ => control(ui, INPUT, VALUE, &stored),
    }
    ui.help(&[field.help, if field.kind == Kind::Names { " One on each line." } else { "" }].concat());
    if field.key == "systemPrompt" {
        ui.button("Reset to default", |action| apply(action, "systemPrompt", DEFAULT_SYSTEM_PROMPT.into()));
    }
}

fn change(action: &Rc<Action>) -> Outcome {
    let Some(field) = FIELDS.iter().find(|field| field.key == action.key) else { return DONE };
    let value = match field.kind {
        Kind::Names => action.lines(VALUE),
        Kind::Hours => match (action.value(VALUE), action.value("end")) {
            (start, end) if start.is_empty() && end.is_empty() => Value::Null,
            (start, end) => json::object([("start", start.into()), ("end", end.into())]),
        },
        kind => {
            let typed = value_of(&action.control).into();
            kind.nearest(&typed).map_or(typed, Value::from)
        }
    };
    // Half of what is being typed must not take effect: on the way to keeping messages for 365 days lies 3.
    if !action.is_final && read(&action.control, "type") != "range" {
        let checked = action.engine.config.validate(&json::object([(field.key, value)]));
        return checked.map_err(|errors| explain(&errors)).and(DONE);
    }
    apply(action, field.key, value)?;
    if field.group == Group::Connection {
        if field.kind != Kind::Model {
            action.panel.state.connection.models.take();
        }
        connection::check_if_unknown(&action.panel);
    }
    DONE
}

pub fn apply(action: &Action, key: &str, value: Value) -> Outcome {
    action.engine.config.update(&json::object([(key, value)])).map_err(|errors| explain(&errors))?;
    action.drop_drafts();
    DONE
}

/// The engine names settings by their keys, and the owner knows them by their labels.
fn explain(errors: &[String]) -> String {
    let errors = errors.join(" ");
    let mut words = Vec::new();
    for (place, word) in errors.split(' ').enumerate() {
        let is_key = |field: &&Field| field.key == word && (place == 0 || word.bytes().any(|b| b.is_ascii_uppercase()));
        words.push(FIELDS.iter().find(is_key).map_or(word.into(), |field| ["“", field.label, "”"].concat()));
    }
    words.join(" ")
}
