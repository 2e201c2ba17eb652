//! All that one contact waits for, and the owner's answer to it.

use super::{InboxState, REPLY};
use crate::code::Code;
use crate::contact::InboxItem;
use crate::engine::Card;
use crate::memory::{Message, Speaker};
use crate::time::Millis;
use crate::web::overlay::shell::{Action, ActionRefusal, DONE, Handled, TEXTAREA, Ui, caption};
use std::rc::Rc;

const LAST_MESSAGES: usize = 4;

/// Of the card's scope.
pub fn key(contact: &str) -> String {
    format!("card {contact}")
}

/// It is one line until it is opened. It opens by itself where it `is_alone`, or where a host waits for it.
pub fn paint(ui: &mut Ui, card: &Card, looked: Millis, is_alone: bool) {
    let Some(gravest) = card.items.iter().rev().min_by_key(|item| item.rank()) else { return };
    let key = key(&card.contact);
    let is_open = is_alone || card.is_awaited || card.is_copied || ui.typed(&key, REPLY).is_some();
    ui.separate_scope("form.card.entry", &key, |ui| {
        ui.group("details", |ui| {
            let tag = (caption(gravest.code), if card.is_crisis { "error" } else { "handoff" });
            let is_new = card.items.iter().any(|item| item.timestamp > looked);
            ui.headline(&card.contact, tag, &gravest.message, card.since, is_new);
            paint_card(ui, card);
        });
        if is_open {
            ui.unfold_once();
        }
    });
    ui.attribute("aria-label", &card.contact);
    ui.flag("data-crisis", card.is_crisis);
}

fn paint_card(ui: &mut Ui, card: &Card) {
    let Some(lead) = card.items.iter().find(|item| item.id == card.lead) else { return };
    ui.group("div.chat", |ui| paint_chat(ui, card));

    let (label, draft) = card.draft.as_deref().map_or(("Your reply", ""), |draft| ("Draft", draft));
    let reply = ui.field(label, TEXTAREA, REPLY, draft);
    let remembers = !card.is_crisis && paint_remember(ui, card.lead, &reply, false);
    let can_send = ui.engine.answers.can_send();
    if !can_send && !card.is_awaited {
        ui.help("This page cannot send for you. Copy your reply, paste it in the chat, then mark it done.");
    }
    ui.group("div.row", |ui| {
        match (lead.code, card.is_awaited, can_send) {
            (_, true, _) | (Code::Review, _, true) => {
                ui.primary_button("Approve", if remembers { send } else { approve })
            }
            (_, _, true) => ui.primary_button("Send", send),
            _ => ui.primary_button("Copy", copy),
        }
        if card.is_copied {
            ui.button("Mark done", |action| {
                action.engine.answers.mark_done(contact_of(action));
                action.drop_typing();
                DONE
            });
        }
        if card.items.iter().any(|item| item.code == Code::OptOut) {
            ui.careful_button(
                "Resume",
                "They asked not to be messaged. Answer them automatically again?",
                "Yes, resume",
                |action| {
                    action.engine.contacts.set_paused(contact_of(action), false);
                    DONE
                },
            );
        }
        ui.button(if lead.code == Code::Review { "Discard" } else { "Dismiss" }, dismiss);
        ui.text("span.hint", if reply == draft { "" } else { "Not sent yet" });
    });
}

/// The last messages and those that wait, in order. Each reason stands under the last message that it applies to.
fn paint_chat(ui: &mut Ui, card: &Card) {
    let waits = |message: &Message| {
        let has_it =
            |item: &InboxItem| item.message == message.text || item.message.split('\n').any(|it| it == message.text);
        message.from != Speaker::Me && card.items.iter().any(has_it)
    };
    let history = ui.engine.contacts.last_messages(&card.contact, LAST_MESSAGES);
    let mut history = history.iter().filter(|message| !waits(message)).peekable();
    let bubble = |ui: &mut Ui, message: &Message| {
        ui.text(if message.from == Speaker::Me { "p.bubble.mine" } else { "p.bubble" }, &message.text);
    };
    let mut items = card.items.iter().peekable();
    let mut last_shown = "";
    while let Some(item) = items.next() {
        while let Some(message) = history.next_if(|message| message.timestamp <= item.timestamp) {
            bubble(ui, message);
        }
        if std::mem::replace(&mut last_shown, &item.message) != item.message {
            ui.text("p.bubble.waiting", &item.message);
        }
        if items.peek().is_none_or(|next| next.detail != item.detail) {
            ui.sentence("p.hint", &item.detail);
        }
    }
    history.for_each(|message| bubble(ui, message));
}

/// Returns whether the box is ticked.
pub fn paint_remember(ui: &mut Ui, item: u32, reply: &str, is_usual: bool) -> bool {
    let is_ticked = ui.option("Remember this answer", "remember", is_usual);
    if is_ticked {
        let line = ui.field("Line to remember", TEXTAREA, "line", &ui.engine.line_to_remember(item, reply));
        match ui.engine.knowledge().objection_to(&line) {
            Some(cause) => ui.text("p.warning role=status", &format!("Other contacts will not be told this. {cause}")),
            None => ui.sentence("p.hint", "It is added to “What it may state”, so any contact may be told it."),
        }
    }
    is_ticked
}

fn contact_of(action: &Action) -> &str {
    action.key.split_once(' ').unwrap_or_default().1
}

/// The item that the action's card answers, as the inbox stands now.
fn lead_of(action: &Action) -> Result<u32, ActionRefusal> {
    let card = action.engine.inbox.cards().into_iter().find(|card| card.contact == contact_of(action));
    Ok(card.ok_or("They have been answered already.")?.lead)
}

fn approve(action: &Rc<Action>) -> Handled {
    let approval = action.engine.answers.approve(lead_of(action)?, Some(action.value(REPLY)))?;
    action.drop_typing();
    if approval.delivered { DONE } else { Err("It is too late to send this. Copy it instead.".into()) }
}

/// Gives the engine the owner's answer. Returns whether it was delivered.
async fn answer(action: &Action) -> Result<bool, ActionRefusal> {
    let line = action.is_on("remember").then(|| action.value("line"));
    let approval = action.engine.answers.answer(lead_of(action)?, action.value(REPLY), line.as_deref()).await?;
    // An answer that did not go out is now the card's draft.
    action.drop_typing();
    Ok(approval.delivered)
}

fn send(action: &Rc<Action>) -> Handled {
    action.later(async move |action| Ok(answer(&action).await?.then(String::new).ok_or("It was not sent.")?))
}

fn copy(action: &Rc<Action>) -> Handled {
    if action.value(REPLY).trim().is_empty() {
        return Err("Write your reply first.".into());
    }
    let copied = action.copy(&action.value(REPLY));
    action.in_browser(async |action| {
        action.in_engine(async |action| answer(&action).await.map(|_| String::new())).await?;
        copied.await
    })
}

fn dismiss(action: &Rc<Action>) -> Handled {
    let (mut items, typed) = (action.engine.inbox.dismiss(contact_of(action)), action.value(REPLY));
    if let Some(last) = items.last_mut().filter(|_| !typed.is_empty()) {
        last.draft = Some(typed);
    }
    action.drop_typing();
    action.own::<InboxState>().dismissed.replace(items);
    DONE
}
