//! The editor of the reply rules. A rule that is not edited is stored again exactly as it was.

use super::action::{Action, Outcome};
use super::settings::{apply, written};
use super::ui::{INPUT, TEXTAREA, Ui};
use crate::json::{self, Lookup, Value};
use crate::settings::{regex_from_json, regex_to_json};
use crate::web::js;
use std::rc::Rc;

const KEY: &str = "replyRules";

const ANY_CASE: &str = "Text, in any case";
const EXACT_CASE: &str = "Text, in this case";
const PATTERN: &str = "RegExp";

pub fn paint(ui: &mut Ui, rules: &Value) {
    for (place, rule) in rules.as_array().into_iter().flatten().enumerate() {
        ui.scope("form.card", &place.to_string(), |ui| paint_rule(ui, rule));
    }
    ui.fold("New rule", |ui| ui.scope("form", "new", |ui| paint_rule(ui, &Value::Null)));
}

fn paint_rule(ui: &mut Ui, rule: &Value) {
    let (kind, pattern) = match regex_from_json(rule.at("match")) {
        Some((source, flags)) => (PATTERN, ["/", source, "/", flags].concat()),
        None if rule.at("caseSensitive").as_bool() == Some(true) => (EXACT_CASE, rule.text("match").into()),
        None => (ANY_CASE, rule.text("match").into()),
    };
    ui.field("When a message has", INPUT, "match", &pattern);
    ui.group("div.field", |ui| {
        ui.label("Read as", "kind");
        ui.select("kind", &[ANY_CASE, EXACT_CASE, PATTERN], kind);
    });
    ui.field("Reply", TEXTAREA, "reply", rule.text("reply"));
    ui.field("Priority", "input.short autocomplete=off", "priority", &written(rule.at("priority")));
    ui.group("div.row", |ui| {
        if rule.is_null() {
            return ui.button("Add rule", save);
        }
        ui.button("Save rule", save);
        ui.button("Delete rule", delete);
    });
}

fn save(action: &Rc<Action>) -> Outcome {
    let (kind, text, priority) = (action.value("kind"), action.value("match"), action.value("priority"));
    let pattern = if kind == PATTERN {
        let (source, flags) = text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')).unwrap_or((&text, ""));
        js::regex(source, flags)
            .filter(|_| !source.is_empty())
            .ok_or("Write a valid RegExp, such as /price|cost/i.")?;
        regex_to_json(source, flags)
    } else {
        text.into()
    };
    let rule = json::object([
        ("match", pattern),
        ("reply", action.value("reply").into()),
        ("priority", if priority.is_empty() { Value::Null } else { priority.into() }),
        ("caseSensitive", if kind == EXACT_CASE { true.into() } else { Value::Null }),
    ]);
    replace(action, Some(rule))?;
    action.saved()
}

fn delete(action: &Rc<Action>) -> Outcome {
    // The later rules move up, and a draft must not land on another rule.
    action.panel.state.drafts.clear(action.outer_scope());
    replace(action, None)
}

/// Puts this in the place of the action's rule, or at the end.
fn replace(action: &Action, mut rule: Option<Value>) -> Outcome {
    let mut rules = Vec::new();
    for (place, old) in action.engine.shared.settings().values().list(KEY).iter().enumerate() {
        rules.extend(if place.to_string() == action.key { rule.take() } else { Some(old.clone()) });
    }
    rules.extend(rule);
    apply(action, KEY, rules.into())
}
