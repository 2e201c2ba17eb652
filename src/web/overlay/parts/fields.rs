//! Every setting, drawn from the table of fields.

use super::saving::{apply, written};
use super::{connection, notify, rules};
use crate::json::{self, Lookup, Value};
use crate::knowledge::edit;
use crate::settings::{
    DAYS, DEFAULT_MODEL, DEFAULT_SYSTEM_PROMPT, FIELDS, Field, SettingGroup, SettingKind, name_as_line, read_names,
};
use crate::web::js;
use crate::web::overlay::shell::{
    Action, ActionProgress, ActionRefusal, ById, CHECKBOX, DONE, Handled, INPUT, PASSWORD, TEXTAREA, Ui, View, count,
    option_label, value_of,
};
use std::rc::Rc;

const GROUPS: [(SettingGroup, &str); 5] = [
    (SettingGroup::Connection, "Connection"),
    (SettingGroup::Replies, "Replies"),
    (SettingGroup::Safety, "Safety"),
    (SettingGroup::Memory, "Memory"),
    (SettingGroup::Limits, "Limits"),
];

/// The name of a setting's main control.
const VALUE: &str = "value";

/// What each long text was when the owner began to edit it.
#[derive(Default)]
struct EditedFrom(ById);

pub fn paint(ui: &mut Ui) {
    for (group, title) in GROUPS {
        ui.text("h3", title);
        paint_where(ui, &|field| field.group == group);
    }
    ui.fold("Advanced", |ui| paint_where(ui, &|field| field.group == SettingGroup::Advanced));
}

pub fn paint_where(ui: &mut Ui, is_wanted: &dyn Fn(&Field) -> bool) {
    let settings = ui.engine.shared.settings();
    for field in FIELDS.iter().filter(|field| is_wanted(field)) {
        // The port that is shown is the one in use.
        let port = (field.key == "llmPort").then(|| settings.port_in_endpoint()).flatten().map(|(port, _)| port.into());
        let value = port.as_ref().unwrap_or(settings.values().at(field.key));
        ui.scope("div.field", field.key, |ui| paint_field(ui, field, value));
    }
}

fn control(ui: &mut Ui, description: &str, name: &str, stored: &str) {
    ui.control(description, name, stored);
    ui.on_use(change);
}

fn paint_field(ui: &mut Ui, field: &Field, value: &Value) {
    let list = value.as_array().map(Vec::as_slice).unwrap_or_default();
    if field.kind == SettingKind::Rules {
        ui.text("b", field.label);
        ui.help(field.help);
        return rules::paint(ui, list);
    }
    ui.label(field.label, VALUE);
    let (stored, connection) = (written(value), ui.own::<connection::ConnectionState>());
    let models = connection.models.borrow();
    match field.kind {
        SettingKind::Toggle => control(ui, CHECKBOX, VALUE, &stored),
        SettingKind::Whole(..) => control(ui, "input.short inputmode=numeric autocomplete=off", VALUE, &stored),
        SettingKind::Text(_) => control(ui, "textarea.long spellcheck=false", VALUE, &stored),
        SettingKind::Names => {
            let lines: Vec<_> = list.iter().map(|name| name_as_line(&written(name))).collect();
            control(ui, TEXTAREA, VALUE, &lines.join("\n"));
        }
        SettingKind::Secret => control(ui, PASSWORD, VALUE, &stored),
        SettingKind::Choice(choices) => {
            ui.select(VALUE, choices, &stored);
            ui.flag("data-names", choices.iter().all(|choice| option_label(choice) == *choice));
            ui.on_use(change);
        }
        SettingKind::Model if !models.is_empty() => {
            let mut choices = vec![DEFAULT_MODEL];
            for model in models.iter().chain([&stored]) {
                if !choices.contains(&model.as_str()) {
                    choices.push(model);
                }
            }
            ui.select(VALUE, &choices, &stored);
            ui.on_use(change);
        }
        SettingKind::Fraction(min, max) => ui.group("div.pair", |ui| {
            control(ui, "input type=range step=0.05", VALUE, &stored);
            ui.attribute("min", &written(&min.into()));
            ui.attribute("max", &written(&max.into()));
            let exact = if field.kind.is_share() { percentage(value) } else { stored.clone() };
            control(ui, "input.short inputmode=decimal autocomplete=off", "exact", &exact);
            ui.attribute("aria-label", "Exact value");
        }),
        SettingKind::Hours => paint_hours(ui, value),
        _ => control(ui, INPUT, VALUE, &stored),
    }
    ui.help(&[field.help, if field.kind == SettingKind::Names { " One on each line." } else { "" }].concat());
    if matches!(field.kind, SettingKind::Text(_) | SettingKind::Names) {
        paint_prose_buttons(ui, field, &stored);
    } else if field.key == "notifications" {
        notify::paint_permission(ui);
    }
}

fn percentage(share: &Value) -> String {
    let percent = (share.as_f64().unwrap_or_default() * 1e4).round() / 100.0;
    format!("{}%", written(&percent.into()).trim_end_matches(".0"))
}

fn paint_hours(ui: &mut Ui, hours: &Value) {
    ui.group("div.pair", |ui| {
        control(ui, "input placeholder=9am autocomplete=off", VALUE, hours.text("start"));
        ui.text("span", "to");
        control(ui, "input placeholder=5pm autocomplete=off aria-label=Until", "end", hours.text("end"));
        ui.button("Unset", |action| apply(action, &action.key, Value::Null));
    });
    ui.group("div.days role=group aria-label=Days", |ui| {
        for day in DAYS {
            let is_active = hours.at("days").is_null() || hours.list("days").iter().any(|it| it == day);
            ui.group("label", |ui| {
                control(ui, "input type=checkbox", day, &is_active.to_string());
                ui.text("span", day);
            });
        }
    });
}

fn paint_prose_buttons(ui: &mut Ui, field: &Field, stored: &str) {
    let EditedFrom(edited_from) = &*ui.own();
    if !ui.is_unsaved || edited_from.get(field.key).is_none() {
        edited_from.set(field.key, stored);
    }
    ui.group("div.row", |ui| {
        if ui.is_unsaved {
            ui.save_button("Save", change);
        }
        if matches!(field.kind, SettingKind::Text(_)) && edited_from.get(field.key).is_some_and(|it| it != stored) {
            ui.careful_button(
                "Keep only mine",
                "Undo the change that was saved meanwhile?",
                "Yes, undo it",
                |action| apply(action, &action.key, action.value(VALUE).into()),
            );
            ui.button("Drop mine", |action| {
                action.drop_typing();
                DONE
            });
        }
        if field.key == "systemPrompt" && stored != DEFAULT_SYSTEM_PROMPT {
            ui.careful_button("Reset to default", "Replace your prompt with the default?", "Yes, reset", |action| {
                apply(action, &action.key, DEFAULT_SYSTEM_PROMPT.into())
            });
        }
        if field.key == "ownerKnowledge"
            && !stored.is_empty()
            && !ui.is_unsaved
            && ui.state.view.get() == View::Settings
        {
            ui.button("See how it was read", |action| action.open(View::Knowledge));
        }
        let lines = stored.split('\n').count();
        if matches!(field.kind, SettingKind::Text(_)) && lines > 20 && !ui.is_unsaved {
            ui.text("span.hint", &format!("{} saved.", count(lines, "line")));
        }
    });
}

fn typed_value(action: &Action, kind: SettingKind) -> Value {
    match kind {
        SettingKind::Names | SettingKind::Text(_) => action.value(VALUE).into(),
        SettingKind::Hours => {
            let (start, end) = (action.value(VALUE), action.value("end"));
            let days: Vec<_> = DAYS.into_iter().filter(|day| action.is_on(day)).collect();
            let days = if days.len() == DAYS.len() { Value::Null } else { days.into() };
            match start.is_empty() && end.is_empty() {
                true if days.is_null() => Value::Null,
                true => json::object([("start", "00:00".into()), ("end", "24:00".into()), ("days", days)]),
                false => json::object([("start", start.into()), ("end", end.into()), ("days", days)]),
            }
        }
        _ => value_of(&action.control).into(),
    }
}

fn change(action: &Rc<Action>) -> Handled {
    let Some(field) = FIELDS.iter().find(|field| field.key == action.key) else { return DONE };
    let typed = typed_value(action, field.kind);
    // Half of what is being typed must not take effect: on the way to keeping messages for 365 days lies 3.
    if !action.is_final && js::string(&action.control, "type") != "range" {
        let is_number = matches!(field.kind, SettingKind::Whole(..)) && typed != "";
        let cause = is_number.then(|| field.kind.check(&typed).err()).flatten();
        return cause.map_or(DONE, |cause| Err(ActionRefusal(format!("{} {cause}.", field.key))));
    }
    if let Some(nearest) = field.kind.nearest(&typed) {
        apply(action, field.key, nearest.into())?;
        let (cause, nearest) =
            (field.kind.check(&typed).err().map(|it| it.to_string()).unwrap_or_default(), written(&nearest.into()));
        return Err(ActionRefusal(format!("{} {cause}, so {} was saved as {nearest}.", field.key, written(&typed))));
    }
    match field.key {
        "enabled" => {
            action.engine.config.set_enabled(typed == "true");
            action.drop_typing();
            DONE
        }
        "notifications" if typed != "off" => {
            apply(action, field.key, typed).and_then(|_| notify::ask_permission(action))
        }
        _ if field.group == SettingGroup::Connection => connection::change(action, json::object([(field.key, typed)])),
        _ if matches!(field.kind, SettingKind::Text(_)) => save_text(action, &written(&typed)),
        _ if field.kind == SettingKind::Names => save_names(action, &written(&typed)),
        _ => apply(action, field.key, typed),
    }
}

/// Another tab, or a remembered answer, may have changed the text while the owner typed.
fn save_text(action: &Action, typed: &str) -> Handled {
    let stored = written(action.engine.config.refresh().values().at(&action.key));
    let text = match action.own::<EditedFrom>().0.get(&action.key).filter(|base| *base != stored) {
        Some(base) => edit::merged(&base, typed, &stored)
            .ok_or("The same lines were changed elsewhere while you typed, so yours are not saved yet.")?,
        None => typed.into(),
    };
    apply(action, &action.key, text.into())
}

fn save_names(action: &Action, typed: &str) -> Handled {
    apply(action, &action.key, typed.into())?;
    let has_list = typed.split('\n').any(|line| read_names(line).len() > 1);
    Ok(ActionProgress::Done(if has_list {
        "Saved on separate lines. To keep a comma, put its line in quotes."
    } else {
        ""
    }))
}
