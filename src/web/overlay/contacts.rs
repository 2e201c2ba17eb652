//! Everyone the brain knows, and all that it holds on one of them.

use super::action::{Action, DONE, Outcome};
use super::facts;
use super::panel::Panel;
use super::ui::{INPUT, TEXTAREA, Ui, words};
use crate::engine::{Contact, Mute};
use crate::json::{self, Lookup, Value};
use crate::memory::{Message, Speaker};
use crate::text;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsValue;

const MOST_SHOWN: usize = 100;
const MOST_FOUND: usize = 10;

#[derive(Default)]
pub struct State {
    /// `None` until the archive has answered.
    all: RefCell<Option<Vec<Contact>>>,
    chosen: RefCell<String>,
    found: RefCell<Vec<Message>>,
    prompt: RefCell<Value>,
}

impl State {
    /// The name of the contact whose page is open, or nothing.
    pub fn chosen(&self) -> String {
        self.chosen.borrow().clone()
    }

    /// They are of one moment: a prompt may hold facts that have since been locked or deleted.
    pub fn drop_results(&self) {
        self.found.take();
        self.prompt.take();
    }

    fn choose(&self, name: &str) {
        self.chosen.replace(name.into());
        self.drop_results();
    }
}

pub fn load(panel: &Rc<Panel>) {
    let this = panel.clone();
    panel.runtime.spawn(async move {
        this.state.contacts.all.replace(Some(this.runtime.engine.contacts.list().await));
        this.paint();
    });
}

pub fn paint(ui: &mut Ui) {
    let Some(all) = &*ui.state.contacts.all.borrow() else { return };
    let chosen = ui.state.contacts.chosen();
    match all.iter().find(|contact| contact.user_id == chosen) {
        Some(contact) => paint_contact(ui, contact),
        None if all.is_empty() => ui.text("p.empty", "Contacts show here once they have written."),
        None => paint_list(ui, all),
    }
}

fn paint_list(ui: &mut Ui, all: &[Contact]) {
    ui.label("Find a contact", "filter");
    let filter = text::normalize(&ui.control("input type=search autocomplete=off", "filter", ""));
    ui.on_use(|_| DONE);
    let mut matching = all.iter().filter(|contact| text::normalize(&contact.user_id).contains(&filter));
    for contact in matching.by_ref().take(MOST_SHOWN) {
        ui.scope("button.row.contact type=button", &contact.user_id, |ui| paint_name(ui, "b", contact));
        ui.on_use(|action| {
            action.panel.state.contacts.choose(&action.key);
            DONE
        });
    }
    if matching.next().is_some() {
        ui.hint("Type a name to find the others.");
    }
}

fn paint_name(ui: &mut Ui, description: &str, contact: &Contact) {
    ui.text(description, &contact.user_id);
    ui.tag(&words(&json::to_value(&contact.muted)), "handoff");
    ui.tag(if contact.deleted_by_host { "deleted" } else { "" }, "error");
}

fn paint_contact(ui: &mut Ui, contact: &Contact) {
    let name = &contact.user_id;
    ui.scope("div", "standing", |ui| paint_standing(ui, contact));
    ui.scope("form", "notes", |ui| {
        let (notes, facts) =
            ui.engine.contacts.user_memory(name).map(|it| (it.notes, it.facts.join("\n"))).unwrap_or_default();
        ui.field("Notes", TEXTAREA, "notes", &notes);
        ui.field("Facts, one on each line", TEXTAREA, "facts", &facts);
        ui.button("Save notes and facts", |action| {
            let change = json::object([("notes", action.value("notes").into()), ("facts", action.lines("facts"))]);
            action.engine.contacts.set_user_memory(&chosen(action), &change)?;
            action.saved()
        });
    });
    facts::paint(ui, name);
    ui.fold("Summary", |ui| {
        ui.field("Summary of older messages", TEXTAREA, "summary", &ui.engine.contacts.summary(name));
        ui.help("Yours is never rewritten. Empty it to let the model write one.");
        ui.button("Save summary", |action| {
            action.engine.contacts.set_summary(&chosen(action), &action.value("summary"))?;
            action.saved()
        });
    });
    ui.fold("Search messages", |ui| {
        ui.scope("form", "search", |ui| {
            ui.field("Words to look for", INPUT, "query", "");
            ui.button("Search", search);
        });
        ui.state.contacts.found.borrow().iter().for_each(|message| paint_message(ui, name, message));
    });
    ui.fold("Preview the prompt", |ui| {
        ui.scope("form", "preview", |ui| {
            ui.field("If they wrote", INPUT, "message", "How are you?");
            ui.button("Preview", preview);
        });
        for message in ui.state.contacts.prompt.borrow().as_array().into_iter().flatten() {
            ui.tag(message.text("role"), "");
            ui.text("pre", message.text("content"));
        }
    });
    ui.scope("div.row", "forget", |ui| {
        ui.careful_button("Forget this contact", "Delete their messages, notes, facts and cases for good?", forget);
    });
}

fn paint_standing(ui: &mut Ui, contact: &Contact) {
    ui.group("div.row", |ui| {
        ui.styled_button("button.close type=button aria-label=Back", "‹", |action| {
            action.panel.state.contacts.choose("");
            DONE
        });
        paint_name(ui, "h3.name", contact);
        match contact.muted {
            None => ui.button("Pause replies", |action| set_paused(action, true)),
            Some(_) => ui.button("Resume replies", |action| set_paused(action, false)),
        }
    });
    if contact.muted == Some(Mute::OptedOut) {
        ui.text("p.warning", "They asked not to be messaged.");
    }
    if contact.deleted_by_host {
        ui.text("p.warning", "The host deleted this contact. Their old messages and learned facts are not being used.");
        ui.group("div.row", |ui| {
            ui.button("Restore", |action| action.engine.contacts.restore(&chosen(action)).and(DONE));
            ui.careful_button("Purge", "Delete their old messages and learned facts for good?", purge);
        });
    }
}

pub fn paint_message(ui: &mut Ui, contact: &str, message: &Message) {
    let (who, bubble) = if message.from == Speaker::Me { ("You", "p.bubble.mine") } else { (contact, "p.bubble") };
    ui.byline(who, "", "", message.timestamp);
    ui.text(bubble, &message.text);
}

pub fn chosen(action: &Action) -> String {
    action.panel.state.contacts.chosen()
}

fn set_paused(action: &Action, paused: bool) -> Outcome {
    action.engine.contacts.set_paused(&chosen(action), paused);
    DONE
}

fn search(action: &Rc<Action>) -> Outcome {
    let (this, name) = (action.clone(), chosen(action));
    action.later(Box::pin(async move {
        let found = this.engine.contacts.recall(&name, &this.value("query"), MOST_FOUND).await;
        let note = if found.is_empty() { "No message has those words." } else { "" };
        if name == chosen(&this) {
            this.panel.state.contacts.found.replace(found);
        }
        Ok(note.into())
    }))
}

fn preview(action: &Rc<Action>) -> Outcome {
    let (this, name) = (action.clone(), chosen(action));
    let message = json::object([("sender", name.as_str().into()), ("messageText", action.value("message").into())]);
    action.later(Box::pin(async move {
        let prompt = json::to_value(&this.engine.preview(&message).await?);
        if name == chosen(&this) {
            this.panel.state.contacts.prompt.replace(prompt);
        }
        Ok(JsValue::UNDEFINED)
    }))
}

fn purge(action: &Rc<Action>) -> Outcome {
    let (engine, name) = (action.engine.clone(), chosen(action));
    action.panel.state.contacts.drop_results();
    action.later(Box::pin(async move { engine.contacts.purge(&name).await.map(|()| "Purged.".into()) }))
}

fn forget(action: &Rc<Action>) -> Outcome {
    let (this, name) = (action.clone(), chosen(action));
    action.later(Box::pin(async move {
        this.engine.contacts.forget(&name).await?;
        this.panel.state.drafts.clear(this.outer_scope());
        this.panel.state.contacts.choose("");
        Ok(JsValue::UNDEFINED)
    }))
}
