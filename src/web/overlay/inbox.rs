//! Who waits for the owner, and what went out in their name.

use super::action::{Action, DONE, Outcome, Progress};
use super::ui::{TEXTAREA, Ui, words};
use crate::code::Code;
use crate::engine::InboxItem;
use crate::json;
use std::rc::Rc;

const MOST_SHOWN: usize = 50;

pub fn paint(ui: &mut Ui, waiting: &[InboxItem]) {
    ui.text("h3", "Waiting for you");
    if waiting.is_empty() {
        ui.text("p.empty", "Nobody is waiting.");
    }
    for item in waiting.iter().take(MOST_SHOWN) {
        ui.scope("div.card", &item.id.to_string(), |ui| paint_item(ui, item));
    }
    if waiting.len() > MOST_SHOWN {
        ui.hint("Older ones show as you clear these.");
    }
    ui.scope("div", "sent", |ui| {
        ui.text("h3", "Sent in your name");
        let sent = ui.engine.chats.sent();
        if sent.is_empty() {
            ui.text("p.empty", "Nothing has been sent yet.");
        }
        for reply in sent.iter().take(MOST_SHOWN) {
            ui.byline(&reply.user_id, "", "", reply.timestamp);
            ui.text("p.bubble.mine", &reply.text);
        }
    });
}

fn paint_item(ui: &mut Ui, item: &InboxItem) {
    let tone = if item.code == Code::Crisis { "error" } else { "handoff" };
    ui.byline(&item.user_id, &words(&json::to_value(&item.code)), tone, item.timestamp);
    ui.text("p.bubble", &item.message);
    ui.hint(&item.detail);
    let is_awaited = ui.engine.inbox.is_awaited(item.id);
    if let Some(draft) = &item.draft {
        ui.field("Draft", TEXTAREA, "draft", draft);
        ui.help(if is_awaited { "" } else { "This will not be sent for you. Copy it to send it yourself." });
    }
    ui.group("div.row", |ui| {
        if is_awaited {
            ui.primary_button("Approve", approve);
        } else if item.draft.is_some() {
            ui.primary_button("Copy", |action| action.copy(&action.value("draft")));
        }
        ui.button(if item.draft.is_some() { "Discard" } else { "Dismiss" }, discard);
    });
}

fn approve(action: &Rc<Action>) -> Outcome {
    let approval = action.engine.inbox.approve(action.key.parse().unwrap_or_default(), Some(action.value("draft")))?;
    action.drop_drafts();
    if approval.delivered { Ok(Progress::Done("Approved.")) } else { Err("It is too late to send this.".into()) }
}

fn discard(action: &Rc<Action>) -> Outcome {
    action.engine.inbox.discard(action.key.parse().unwrap_or_default())?;
    action.drop_drafts();
    DONE
}
