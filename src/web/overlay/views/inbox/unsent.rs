//! An answer that the owner had begun when its card left. It stays with its question, and out of the next card.

use super::{REPLY, card};
use crate::engine::Card;
use crate::web::overlay::shell::{Action, ActionProgress, ById, DONE, TEXTAREA, Ui};
use crate::{json, text};
use serde::{Deserialize, Serialize};

/// The list is kept with the owner's typing, under this id, so that both outlive a reload.
const BEGUN: &str = "begun";

#[derive(Serialize, Deserialize)]
struct Begun {
    contact: String,
    questions: Vec<String>,
    /// `None` while the card holds it.
    answer: Option<String>,
}

fn load(typing: &ById) -> Vec<Begun> {
    let stored = typing.get(BEGUN).and_then(|text| json::parse(&text).ok());
    stored.and_then(|list| json::from_value(&list).ok()).unwrap_or_default()
}

fn save(typing: &ById, all: &[Begun]) {
    match all {
        [] => typing.clear(BEGUN),
        _ => typing.set_prose(BEGUN, &json::to_value(all).to_string()),
    }
}

/// Notes which questions the owner is answering, and takes over what was typed for those that have gone.
pub fn keep(ui: &Ui, cards: &[Card]) {
    let mut all = load(&ui.state.typing);
    let is_being_sent = |contact: &str| ui.is_working(&card::key(contact));
    for begun in all.iter_mut().filter(|begun| begun.answer.is_none() && !is_being_sent(&begun.contact)) {
        let mut items = cards.iter().filter(|card| card.contact == begun.contact).flat_map(|card| &card.items);
        if !items.any(|item| begun.questions.iter().any(|question| item.message.contains(question))) {
            begun.answer = ui.typed(&card::key(&begun.contact), REPLY);
            ui.drop_typed(&card::key(&begun.contact));
        }
    }
    all.retain(|begun| begun.answer.is_some() || is_being_sent(&begun.contact));
    all.retain(|begun| !ui.engine.is_forgotten(&begun.contact));
    for Card { contact, items, .. } in cards {
        if ui.typed(&card::key(contact), REPLY).is_some() && !is_being_sent(contact) {
            let questions = items.iter().map(|item| item.message.clone()).collect();
            all.push(Begun { contact: contact.clone(), questions, answer: None });
        }
    }
    save(&ui.state.typing, &all);
}

pub fn paint(ui: &mut Ui) {
    for begun in load(&ui.state.typing) {
        let Some(answer) = &begun.answer else { continue };
        ui.separate_scope("form.card", &key(&begun), |ui| {
            ui.hint(&format!("You had begun this answer to {}, who no longer waits for it.", begun.contact));
            ui.text("p.bubble", begun.questions.last().map_or("", String::as_str));
            ui.field("Your unsent answer", TEXTAREA, REPLY, answer);
            ui.group("div.row", |ui| {
                ui.button("Copy", |action| Ok(ActionProgress::InBrowser(action.copy(&action.value(REPLY)))));
                ui.button("Delete", |action| {
                    remove(action);
                    DONE
                });
            });
        });
    }
}

fn key(begun: &Begun) -> String {
    format!("unsent {:x}", text::hash(&json::to_value(begun).to_string()))
}

fn remove(action: &Action) {
    action.drop_typing();
    let mut all = load(&action.panel.state.typing);
    all.retain(|begun| key(begun) != action.key);
    save(&action.panel.state.typing, &all);
}
