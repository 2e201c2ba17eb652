//! Everyone the brain knows, and all that it holds on one of them.

#[cfg(feature = "legal")]
mod brief;
mod facts;

use crate::contact::Mute;
use crate::engine::ListedContact;
use crate::json::{self, Lookup, Value};
use crate::memory::Message;
use crate::memory::recall::terms::fold;
use crate::web::js::ask;
use crate::web::overlay::parts::message;
use crate::web::overlay::shell::{Action, DONE, Handled, INPUT, Panel, SEARCH, TEXTAREA, Ui, count, tree};
use std::cell::RefCell;
use std::rc::Rc;

const MOST_SHOWN: usize = 100;
const MOST_FOUND: usize = 50;

#[derive(Default)]
struct ContactsState {
    /// The chosen one, or those that the filter finds. `None` until the archive has answered.
    listed: RefCell<Option<Vec<ListedContact>>>,
    filter: RefCell<String>,
    chosen: RefCell<String>,
    /// What was searched for, and the messages that have it.
    found: RefCell<(String, Vec<Message>)>,
    prompt: RefCell<Value>,
}

/// The name of the contact whose page is open, or nothing.
pub fn chosen(panel: &Panel) -> String {
    panel.own::<ContactsState>().chosen.borrow().clone()
}

/// They are of one moment: a prompt may hold facts that have since been locked or deleted.
pub fn drop_results(panel: &Panel) {
    let state = panel.own::<ContactsState>();
    state.found.take();
    state.prompt.take();
}

fn choose(action: &Action, name: &str) -> Handled {
    action.own::<ContactsState>().chosen.replace(name.into());
    drop_results(&action.panel);
    action.panel.refresh_soon();
    DONE
}

pub fn load(panel: &Rc<Panel>) {
    let this = panel.clone();
    panel.runtime.spawn(async move {
        let state = this.own::<ContactsState>();
        let (part, most) = match chosen(&this) {
            name if name.is_empty() => (state.filter.borrow().clone(), MOST_SHOWN + 1),
            name => (name, usize::MAX),
        };
        state.listed.replace(Some(this.runtime.engine.contacts.find(&part, most).await));
        this.paint();
    });
}

pub fn paint(ui: &mut Ui) {
    let state = ui.own::<ContactsState>();
    let Some(all) = &*state.listed.borrow() else { return };
    let chosen = chosen(ui.panel);
    match all.iter().find(|contact| contact.user_id == chosen) {
        Some(contact) => paint_contact(ui, contact),
        None if all.is_empty() && state.filter.borrow().is_empty() => {
            ui.text("p.empty", "Contacts show here once they have written.")
        }
        None => paint_list(ui, all),
    }
}

fn paint_list(ui: &mut Ui, all: &[ListedContact]) {
    ui.label("Find a contact", "filter");
    let filter = fold(&ui.control(SEARCH, "filter", ""));
    ui.on_use(|action| {
        action.own::<ContactsState>().filter.replace(action.value("filter"));
        action.panel.refresh_soon();
        DONE
    });
    let mut matching = all.iter().filter(|contact| fold(&contact.user_id).contains(&filter));
    for contact in matching.by_ref().take(MOST_SHOWN) {
        ui.scope("button.row.contact type=button", &contact.user_id, |ui| paint_name(ui, "b", contact));
        ui.on_use(|action| choose(action, &action.key));
    }
    if matching.next().is_some() {
        ui.hint("Type a name to find the others.");
    }
}

fn paint_name(ui: &mut Ui, description: &str, contact: &ListedContact) {
    ui.text(description, &contact.user_id);
    let mute = contact.muted.map_or("", |mute| if mute == Mute::OptedOut { "Asked it to stop" } else { "Paused" });
    ui.tag(mute, "handoff");
    ui.tag(if contact.deleted_by_host { "deleted" } else { "" }, "error");
}

fn paint_contact(ui: &mut Ui, contact: &ListedContact) {
    let (name, state) = (&contact.user_id, ui.own::<ContactsState>());
    ui.scope("div", "standing", |ui| paint_standing(ui, contact));
    ui.scope("form", "notes", |ui| {
        let (notes, facts) =
            ui.engine.facts.user_memory(name).map(|it| (it.notes, it.facts.join("\n"))).unwrap_or_default();
        ui.field("Notes", TEXTAREA, "notes", &notes);
        ui.field("Facts, one on each line", TEXTAREA, "facts", &facts);
        ui.save_button("Save notes and facts", |action| {
            let change = json::object([("notes", action.value("notes").into()), ("facts", action.lines("facts"))]);
            action.engine.facts.set_user_memory(&chosen(&action.panel), &change)?;
            action.saved()
        });
    });
    facts::paint(ui, name);
    ui.fold("Summary", |ui| {
        ui.field("Summary of older messages", TEXTAREA, "summary", &ui.engine.facts.summary(name));
        ui.help("Yours is never rewritten. Empty it to let the model write one.");
        ui.save_button("Save summary", |action| {
            action.engine.facts.set_summary(&chosen(&action.panel), &action.value("summary"))?;
            action.saved()
        });
    });
    ui.fold("Search messages", |ui| {
        ui.scope("form", "search", |ui| {
            ui.field("Words to look for", INPUT, "query", "");
            ui.primary_button("Search", search);
        });
        let (query, found) = &*state.found.borrow();
        let shown = ui.shown(MOST_FOUND);
        if !found.is_empty() {
            let part = if found.len() > shown { format!(" The newest {shown} are shown.") } else { String::new() };
            ui.text("p.hint role=status", &format!("Found {}.{part}", count(found.len(), "message")));
        }
        found.iter().take(shown).for_each(|it| message::paint(ui, name, it, query));
        ui.more_button(found.len() > shown);
    });
    ui.fold("Preview the prompt", |ui| {
        ui.scope("form", "preview", |ui| {
            ui.field("If they wrote", INPUT, "message", "How are you?");
            ui.primary_button("Preview", preview);
        });
        for message in state.prompt.borrow().as_array().into_iter().flatten() {
            ui.tag(message.text("role"), "");
            ui.text("pre", message.text("content"));
        }
    });
    ui.scope("div.row", "forget", |ui| {
        ui.careful_button(
            "Forget this contact",
            "Delete their messages, notes, facts and cases for good?",
            "Yes, delete",
            forget,
        );
    });
}

fn paint_standing(ui: &mut Ui, contact: &ListedContact) {
    ui.group("div.row", |ui| {
        ui.styled_button("button.close type=button aria-label=Back", "‹", |action| choose(action, ""));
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
        ui.text(
            "p.warning",
            "The messenger deleted this contact. Their old messages and learned facts are not being used.",
        );
        ui.group("div.row", |ui| {
            ui.button("Restore", |action| {
                action.engine.contacts.restore(&chosen(&action.panel))?;
                DONE
            });
            ui.careful_button("Purge", "Delete their old messages and learned facts for good?", "Yes, delete", purge);
        });
    }
}

fn set_paused(action: &Action, paused: bool) -> Handled {
    action.engine.contacts.set_paused(&chosen(&action.panel), paused);
    DONE
}

fn search(action: &Rc<Action>) -> Handled {
    let (name, query) = (chosen(&action.panel), action.value("query").trim().to_owned());
    if query.is_empty() {
        return Err("Write something to look for.".into());
    }
    action.later(async move |action| {
        let (messages, folded) = (action.engine.contacts.messages(&name).await?, fold(&query));
        let has_it = |message: &Message| {
            let text = fold(&message.text);
            folded.split_whitespace().all(|word| text.contains(word))
        };
        let found: Vec<_> = messages.into_iter().rev().filter(has_it).collect();
        let note = if found.is_empty() { "No message has those words." } else { "" };
        if name == chosen(&action.panel) {
            action.own::<ContactsState>().found.replace((query, found));
            action.panel.paint();
            let first = ask(&action.panel.element(action.outer_scope()), "querySelector", "mark");
            tree::scroll_to(&first, "center");
        }
        Ok(note.into())
    })
}

fn preview(action: &Rc<Action>) -> Handled {
    let name = chosen(&action.panel);
    let message = json::object([("sender", name.as_str().into()), ("messageText", action.value("message").into())]);
    action.later(async move |action| {
        let prompt = json::to_value(&action.engine.preview(&message).await?);
        if name == chosen(&action.panel) {
            action.own::<ContactsState>().prompt.replace(prompt);
        }
        Ok(String::new())
    })
}

fn purge(action: &Rc<Action>) -> Handled {
    let name = chosen(&action.panel);
    drop_results(&action.panel);
    action.later(async move |action| {
        action.engine.contacts.purge(&name).await?;
        Ok("Purged.".into())
    })
}

fn forget(action: &Rc<Action>) -> Handled {
    let name = chosen(&action.panel);
    action.later(async move |action| {
        action.engine.contacts.forget(&name).await?;
        action.panel.state.typing.clear(action.outer_scope());
        choose(&action, "").map(|_| String::new())
    })
}
