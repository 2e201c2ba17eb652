//! A contact's learned facts, and their cases.

use super::chosen;
use crate::engine::NewFact;
use crate::facts::book::Fact;
use crate::web::overlay::shell::{Action, CHECKBOX, DONE, Handled, INPUT, Ui, words};
use std::rc::Rc;

const LOCKED: &str = "Locked. Enter the passphrase under Data to see it.";

pub fn paint(ui: &mut Ui, contact: &str) {
    ui.scope("div", "facts", |ui| {
        ui.text("h3", "Learned facts");
        paint_facts(ui, contact, None);
    });
    for case in ui.engine.facts.cases(contact) {
        ui.scope("details", &case.id.to_string(), |ui| {
            ui.text("summary", &format!("Case: {}", if case.is_locked() { "locked" } else { &case.title }));
            ui.byline("", &format!("{}, {}", case.case_type, case.status), "", case.updated_at);
            if case.is_locked() {
                ui.hint(LOCKED);
            }
            ui.optional("p", &case.description);
            for evidence in &case.evidence {
                ui.hint(&format!("Evidence: {}. {}", evidence.title, evidence.description));
            }
            #[cfg(feature = "legal")]
            super::brief::paint(ui, contact, case.id);
            paint_facts(ui, contact, Some(case.id));
            ui.careful_button(
                "Delete case",
                "Delete this case with its facts and evidence?",
                "Yes, delete",
                |action| {
                    action.engine.facts.delete_case(&chosen(&action.panel), action.key.parse().unwrap_or_default())?;
                    DONE
                },
            );
        });
    }
}

fn paint_facts(ui: &mut Ui, contact: &str, case_id: Option<u32>) {
    let facts = ui.engine.facts.list(contact, case_id, None);
    if facts.is_empty() {
        ui.text("p.empty", "No facts yet.");
    }
    let case = case_id.map(|id| id.to_string()).unwrap_or_default();
    for fact in &facts {
        ui.scope("form.card", &format!("{case} {}", fact.key), |ui| paint_fact(ui, fact));
    }
}

/// The case and the key of the action's fact.
fn address(action: &Action) -> (Option<u32>, &str) {
    let (case, key) = action.key.split_once(' ').unwrap_or_default();
    (case.parse().ok(), key)
}

fn paint_fact(ui: &mut Ui, fact: &Fact) {
    ui.byline(&fact.key.replace('_', " "), &words(&fact.source), "", fact.updated_at);
    if fact.is_locked() {
        ui.hint(LOCKED);
    } else {
        ui.field("Value", INPUT, "value", &fact.value);
        ui.optional("q", fact.quote.as_deref().unwrap_or_default());
        if !fact.superseded.is_empty() {
            ui.hint(&format!("Earlier: {}", fact.superseded.join(", ")));
        }
        ui.field("Sensitive", CHECKBOX, "sensitive", if fact.sensitive { "true" } else { "false" });
    }
    ui.group("div.row", |ui| {
        if !fact.is_locked() {
            ui.save_button("Save", save);
        }
        ui.careful_button("Delete", "Delete this fact and its earlier values?", "Yes, delete", |action| {
            let (case_id, key) = address(action);
            action.drop_typing();
            action.engine.facts.delete(&chosen(&action.panel), key, case_id)?;
            DONE
        });
    });
}

fn save(action: &Rc<Action>) -> Handled {
    let ((case_id, key), sensitive) = (address(action), Some(action.is_on("sensitive")));
    let fact = NewFact { key: key.into(), value: action.value("value"), case_id, sensitive, ..NewFact::default() };
    let contact = chosen(&action.panel);
    action.later(async move |action| {
        action.engine.facts.store(&contact, fact).await?;
        action.drop_typing();
        Ok("Saved.".into())
    })
}
