//! The editor of the reply rules. A rule that is not edited is stored again exactly as it was.

use super::saving::{apply, written};
use crate::engine::Configuration;
use crate::json::{self, Lookup, Value, json};
use crate::settings::{Patch, Settings, regex_from_json, regex_to_json};
use crate::text;
use crate::web::js;
use crate::web::overlay::shell::{Action, DONE, Handled, INPUT, SEARCH, TEXTAREA, Ui};
use std::rc::Rc;

const KEY: &str = "replyRules";
const NEW: &str = "new";
const PAGE: usize = 10;

const ANY_CASE: &str = "Text, in any case";
const EXACT_CASE: &str = "Text, in this case";
const PATTERN: &str = "RegExp";

pub fn paint(ui: &mut Ui, rules: &[Value]) {
    let mut filter = String::new();
    if rules.len() > PAGE {
        ui.scope("div.field", "filter", |ui| {
            ui.label("Find a rule", "filter");
            filter = text::normalize(&ui.control(SEARCH, "filter", ""));
            ui.on_use(|_| DONE);
        });
    }
    let is_wanted = |rule: &Value| {
        [read_match(rule).1.as_str(), rule.text("reply")].iter().any(|it| text::normalize(it).contains(&filter))
    };
    let is_first = |place: usize, rule: &Value| !rules.iter().take(place).any(|earlier| earlier == rule);
    let mut wanted = rules.iter().enumerate().filter(|&(place, rule)| is_wanted(rule) && is_first(place, rule));
    let settings = ui.engine.shared.settings();
    for (place, rule) in wanted.by_ref().take(ui.shown(PAGE)) {
        ui.scope("form.card", &name_of(rule, rules), |ui| {
            ui.optional("p.warning", &Configuration::why_idle(&settings, place).unwrap_or_default());
            paint_rule(ui, rule);
        });
    }
    ui.more_button(wanted.next().is_some());
    ui.fold("New rule", |ui| ui.scope("form", NEW, |ui| paint_rule(ui, &Value::Null)));
}

/// What tells a rule from the others wherever it stands, since another tab may add or delete rules before it.
fn name_of(rule: &Value, rules: &[Value]) -> String {
    let has_twin = rules.iter().any(|other| other.at("match") == rule.at("match") && other != rule);
    if has_twin { rule } else { rule.at("match") }.to_string()
}

/// How the rule's match is read, and the match as it is typed.
fn read_match(rule: &Value) -> (&'static str, String) {
    match regex_from_json(rule.at("match")) {
        Some((source, flags)) => (PATTERN, format!("/{source}/{flags}")),
        None if rule.at("caseSensitive").as_bool() == Some(true) => (EXACT_CASE, rule.text("match").into()),
        None => (ANY_CASE, rule.text("match").into()),
    }
}

fn paint_rule(ui: &mut Ui, rule: &Value) {
    let (kind, pattern) = read_match(rule);
    ui.field("When a message has", INPUT, "match", &pattern);
    ui.group("div.field", |ui| {
        ui.label("Read as", "kind");
        ui.select("kind", &[ANY_CASE, EXACT_CASE, PATTERN], kind);
    });
    ui.field("Reply", TEXTAREA, "reply", rule.text("reply"));
    ui.field("Priority", "input.short autocomplete=off", "priority", &written(rule.at("priority")));
    ui.group("div.row", |ui| {
        ui.save_button(if rule.is_null() { "Add rule" } else { "Save rule" }, save);
        if !rule.is_null() {
            ui.careful_button("Delete rule", "Delete this rule?", "Yes, delete", |action| replace(action, None));
        }
    });
}

fn save(action: &Rc<Action>) -> Handled {
    let (kind, text, priority) = (action.value("kind"), action.value("match"), action.value("priority"));
    let pattern = if kind == PATTERN {
        let (source, flags) = text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')).unwrap_or((&text, ""));
        js::regex(source, flags)
            .filter(|_| !source.is_empty())
            .ok_or("Write a valid RegExp, such as /price|cost/i.")?;
        regex_to_json(source, flags)
    } else {
        text.trim().into()
    };
    let (priority, is_exact) = (Some(priority).filter(|it| !it.is_empty()), (kind == EXACT_CASE).then_some(true));
    let rule =
        json!({"match": pattern, "reply": action.value("reply"), "priority": priority, "caseSensitive": is_exact});
    replace(action, Some(rule))?;
    action.saved()
}

/// Puts this in the place of the action's rule, as the rules are stored now. A rule that has gone is added anew.
fn replace(action: &Action, mut rule: Option<Value>) -> Handled {
    let settings = action.engine.config.refresh();
    let (stored, mut rules, is_saving) = (settings.values().list(KEY), Vec::new(), rule.is_some());
    let place = stored.iter().position(|old| name_of(old, stored) == action.key).unwrap_or(stored.len());
    for old in stored {
        rules.extend(if name_of(old, stored) == action.key { rule.take() } else { Some(old.clone()) });
    }
    rules.extend(rule);
    let (change, faults) = Patch::read(&json::object([(KEY, rules.clone().into())]));
    let changed = Settings::resolve(&[&Patch::of("ownerName", settings.owner_name.as_str().into()), &change]).0;
    if let Some(cause) = Configuration::why_idle(&changed, place).filter(|_| is_saving && faults.is_empty()) {
        return Err(cause.into());
    }
    apply(action, KEY, rules.into())
}
