//! The day in one view: the counts, who waits for the owner, and what went out in their name.

mod card;
mod same;
mod sent;
mod unsent;

use crate::code::Outcome;
use crate::contact::InboxItem;
use crate::engine::{Card, Day};
use crate::web::js::{ask, tell};
use crate::web::overlay::shell::{Action, DONE, Handled, Ui, count};
use std::cell::RefCell;
use std::rc::Rc;

const PAGE: usize = 20;
/// The name of the control in which the owner writes.
const REPLY: &str = "reply";

#[derive(Default)]
struct InboxState {
    /// What Undo brings back.
    dismissed: RefCell<Vec<InboxItem>>,
    /// As last read, so that a key does not cost a reading of the whole inbox.
    cards: RefCell<Vec<Card>>,
    day: RefCell<Day>,
}

pub fn paint(ui: &mut Ui) {
    let state = ui.own::<InboxState>();
    if ui.state.typed_in.borrow().is_none() {
        state.cards.replace(ui.engine.inbox.cards());
        state.day.replace(ui.engine.day());
    }
    let (cards, day) = (state.cards.borrow(), state.day.borrow());
    unsent::keep(ui, &cards);
    paint_counts(ui, &day, cards.len());
    ui.separate_scope("div", "missed", |ui| paint_missed(ui, &cards));
    ui.text("h3", "Waiting for you");
    paint_waiting(ui, &cards, &day);
    unsent::paint(ui);
    ui.separate_scope("div", "sent", |ui| sent::paint(ui, &day));
    paint_undo(ui);
}

fn paint_counts(ui: &mut Ui, day: &Day, waiting: usize) {
    ui.group("div.counts", |ui| {
        for (number, what) in [(day.answered, "answered"), (day.handed_over, "handed over"), (waiting, "still waiting")]
        {
            ui.group("p", |ui| {
                ui.text("b", &number.to_string());
                ui.text("span", &format!(" {what}"));
            });
        }
    });
    let period = if day.since == day.looked { "since you last looked" } else { "in the last 24 hours" };
    ui.group("p.hint", |ui| {
        ui.text("span", &format!("Messages {period}, and people who wait now. "));
        if waiting > 0 && !day.chats.is_empty() {
            ui.styled_button("a href=# draggable=false", "See what went out", show_sent);
        }
    });
}

fn show_sent(action: &Rc<Action>) -> Handled {
    tell(&ask(&action.panel.root, "querySelector", ".view > [data-key=sent]"), "scrollIntoView", &[]);
    DONE
}

fn paint_waiting(ui: &mut Ui, cards: &[Card], day: &Day) {
    if cards.is_empty() {
        ui.text("p.empty", "Nobody is waiting.");
        if ui.engine.shared.settings().notifications == "off" {
            ui.sentence("p.hint", "To hear when someone is, turn on “Desktop notifications”.");
        }
    }
    let (groups, shown) = (same::groups(ui, cards), ui.shown(PAGE));
    for (key, group) in groups.iter().take(shown) {
        match group.as_slice() {
            [card] if !same::is_begun(ui, *key) => card::paint(ui, card, day.looked, cards.len() == 1),
            _ => same::paint(ui, *key, group, day.looked),
        }
    }
    ui.more_button(groups.len() > shown);
}

fn paint_missed(ui: &mut Ui, cards: &[Card]) {
    let has_faults = cards.iter().any(|card| card.items.iter().any(|item| item.code.outcome() != Outcome::Handoff));
    let missed = if has_faults && ui.engine.answers.can_send() { ui.engine.inbox.missed().len() } else { 0 };
    if missed == 0 {
        return;
    }
    ui.group("div.row.warning", |ui| {
        ui.text("span", &format!("{} got no answer.", count(missed, "contact")));
        ui.primary_button("Try again", |action| {
            action.later(async move |action| match action.engine.retry_missed().await {
                0 => Err("Nobody could be answered. Each card says why.".into()),
                answered => Ok(format!("Answered {}.", count(answered, "contact"))),
            })
        });
    });
}

fn paint_undo(ui: &mut Ui) {
    let mut names: Vec<_> = ui.own::<InboxState>().dismissed.borrow().iter().map(|item| item.user_id.clone()).collect();
    names.dedup();
    if names.is_empty() {
        return;
    }
    ui.scope("div.row.toast role=status", "undo", |ui| {
        ui.text("span", &format!("Dismissed: {}", names.join(", ")));
        ui.button("Undo", |action| {
            action.engine.inbox.restore(action.own::<InboxState>().dismissed.take());
            DONE
        });
        ui.styled_button("button.close type=button aria-label=Hide", "×", |action| {
            action.own::<InboxState>().dismissed.take();
            DONE
        });
    });
}
