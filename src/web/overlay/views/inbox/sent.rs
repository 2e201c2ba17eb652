//! Each chat that was answered, and the form in which the owner corrects a reply.

use super::{InboxState, PAGE, REPLY};
use crate::contact::Sent;
use crate::engine::{Correction, Day};
use crate::text;
use crate::web::overlay::shell::{Action, DONE, Handled, TEXTAREA, Ui};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
struct SentState {
    correcting: RefCell<Option<Correcting>>,
}

#[derive(Clone)]
struct Correcting {
    /// Of the reply's scope.
    key: String,
    contact: String,
    question: String,
    /// The line of the knowledge that the reply came from.
    line: Option<String>,
}

pub fn paint(ui: &mut Ui, day: &Day) {
    ui.text("h3", "Sent in your name");
    if day.chats.is_empty() {
        ui.text("p.empty", "Nothing has been sent yet.");
    }
    // No chat of the day hides behind the button.
    let is_of_the_day = |sent: &Sent| sent.reply.timestamp >= day.since;
    let shown = ui.shown(PAGE).max(day.chats.iter().filter(|(_, sent)| sent.iter().any(is_of_the_day)).count());
    for (contact, sent) in day.chats.iter().take(shown) {
        let Some(last) = sent.last().map(|last| &last.reply) else { continue };
        let replies = if sent.len() == 1 { "1 reply".into() } else { format!("{} replies", sent.len()) };
        let is_new = last.timestamp > day.looked;
        ui.scope("div.card.entry", contact, |ui| {
            ui.group("details", |ui| {
                ui.headline(contact, (&replies, "reply"), "", last.timestamp, is_new);
                for it in sent {
                    ui.scope("form.exchange", &key(contact, it), |ui| paint_exchange(ui, contact, it));
                    ui.flag("data-new", it.reply.timestamp > day.looked);
                }
            });
            if is_new {
                ui.unfold_once();
            }
        });
    }
    ui.more_button(day.chats.len() > shown);
}

fn key(contact: &str, sent: &Sent) -> String {
    format!("{}-{:x} {contact}", sent.reply.timestamp, text::hash(&sent.reply.text))
}

fn paint_exchange(ui: &mut Ui, contact: &str, sent: &Sent) {
    ui.optional("p.bubble", &sent.basis.question);
    ui.text("p.bubble.mine", &sent.reply.text);
    let correcting = ui.own::<SentState>().correcting.borrow().clone().filter(|it| it.key == key(contact, sent));
    ui.group("div.row.source", |ui| {
        ui.text("p.hint", &origin(sent));
        ui.styled_button(
            "button.small type=button",
            if correcting.is_some() { "Cancel" } else { "Correct this" },
            toggle,
        );
    });
    let Some(Correcting { line, question, .. }) = correcting else { return };
    ui.field("The right answer", TEXTAREA, REPLY, "");
    let is_kept = line.is_some_and(|line| ui.field("Your line that it came from", TEXTAREA, "line", &line) == line);
    if !question.is_empty() {
        // A reply that came from no line may be a friend's, and its correction is for them alone.
        if ui.option("Remember this answer to their question", "remember", is_kept) {
            ui.hint("Any contact who asks the same may be told it.");
        }
    }
    if ui.engine.answers.can_send() {
        ui.option(&format!("Send it to {contact}"), "send", false);
    } else {
        ui.help("This page cannot send for you. To tell them, paste your answer in the chat.");
    }
    ui.primary_button("Save the correction", save);
}

/// The owner's sentences that the reply came from, unless the reply shows them already.
fn origin(sent: &Sent) -> String {
    match sent.basis.sources.as_slice() {
        [] => String::new(),
        sources if sources.join(" ") == sent.reply.text => "As you wrote it.".into(),
        sources => format!("From: “{}”", sources.join("” “")),
    }
}

fn toggle(action: &Rc<Action>) -> Handled {
    let (state, inbox) = (action.own::<SentState>(), action.own::<InboxState>());
    if state.correcting.take().is_some_and(|it| it.key == action.key) {
        action.drop_typing();
        return DONE;
    }
    let day = inbox.day.borrow();
    let mut all = day.chats.iter().flat_map(|(contact, sent)| sent.iter().map(move |it| (contact, it)));
    let (contact, sent) = all.find(|(contact, sent)| key(contact, sent) == action.key).ok_or("That reply has gone.")?;
    state.correcting.replace(Some(Correcting {
        key: action.key.clone(),
        contact: contact.clone(),
        question: sent.basis.question.clone(),
        line: sent.basis.sources.iter().find_map(|source| action.engine.line_behind(source)),
    }));
    DONE
}

fn save(action: &Rc<Action>) -> Handled {
    let Some(Correcting { contact, question, line, .. }) = action.own::<SentState>().correcting.borrow().clone() else {
        return DONE;
    };
    let (answer, is_remembered, is_sent) = (action.value(REPLY), action.is_on("remember"), action.is_on("send"));
    let mended = line.map(|old| (old, action.value("line"))).filter(|(old, new)| old != new);
    if mended.is_none() && !is_remembered && !is_sent {
        return Err("Change your line, or tick what to do with the answer.".into());
    }
    action.later(async move |action| {
        action.engine.correct(Correction { contact, question, answer, mended, is_remembered, is_sent }).await?;
        action.own::<SentState>().correcting.take();
        action.drop_typing();
        Ok(if is_sent { "Corrected, and sent." } else { "Corrected." }.into())
    })
}
