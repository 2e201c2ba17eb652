//! Several people who ask the same thing, and one answer for them all.

use super::card::paint_remember;
use super::{InboxState, REPLY};
use crate::engine::Card;
use crate::time::Millis;
use crate::web::overlay::shell::{Action, DONE, Handled, TEXTAREA, Ui, count};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// Each costs a look-up in the knowledge, so only so many new cards are compared at one paint.
const COMPARED_AT_ONCE: usize = 60;

#[derive(Default)]
struct SameState {
    /// What each item asks, by its id.
    keys: RefCell<HashMap<u32, Option<u64>>>,
    /// The items that each group showed when the owner began its answer. A later one starts unticked.
    seen: RefCell<HashMap<u64, Vec<u32>>>,
}

/// The cards in their order, with those that ask the same in the place of the first.
pub fn groups<'a>(ui: &Ui, cards: &'a [Card]) -> Vec<(u64, Vec<&'a Card>)> {
    let state = ui.own::<SameState>();
    let mut keys = state.keys.borrow_mut();
    let (known, mut compared) = (std::mem::take(&mut *keys), 0);
    let mut groups: Vec<(u64, Vec<&Card>)> = Vec::new();
    for card in cards {
        let is_plain = card.items.len() == 1 && !card.is_copied;
        let key = known.get(&card.lead).copied().filter(|_| is_plain).or_else(|| {
            compared += usize::from(is_plain);
            (is_plain && compared <= COMPARED_AT_ONCE).then(|| ui.engine.question_key(card))
        });
        keys.extend(key.map(|key| (card.lead, key)));
        // An answer that the owner has begun to one of them stays where it is.
        let key = key.flatten().filter(|_| ui.typed(&super::card::key(&card.contact), REPLY).is_none());
        match key.and_then(|key| groups.iter_mut().find(|(other, _)| *other == key)) {
            Some((_, group)) => group.push(card),
            None => groups.push((key.unwrap_or_default(), vec![card])),
        }
    }
    groups
}

/// Whether the owner has begun the group's answer. The group then stays one, however few are left in it.
pub fn is_begun(ui: &Ui, key: u64) -> bool {
    ui.typed(&scope_of(key), REPLY).is_some()
}

fn scope_of(key: u64) -> String {
    format!("same {key}")
}

pub fn paint(ui: &mut Ui, key: u64, cards: &[&Card], looked: Millis) {
    let Some((first, item)) = cards.first().and_then(|card| Some((card, card.items.first()?))) else { return };
    let who = if cards.len() == 1 { "1 person".into() } else { format!("{} people", cards.len()) };
    let state = ui.own::<SameState>();
    let mut seen = state.seen.borrow_mut();
    if !is_begun(ui, key) {
        seen.insert(key, cards.iter().map(|card| card.lead).collect());
    }
    let shown_first = seen.get(&key).cloned().unwrap_or_default();
    drop(seen);
    ui.separate_scope("form.card.entry", &scope_of(key), |ui| {
        ui.group("details", |ui| {
            let is_new = cards.iter().any(|card| card.since > looked);
            ui.headline(&who, ("Same question", "handoff"), &item.message, first.since, is_new);
            let mut chosen = 0;
            for card in cards {
                ui.group("label.option", |ui| {
                    let stored = shown_first.contains(&card.lead).to_string();
                    chosen += usize::from(ui.control("input type=checkbox", &tick(card), &stored) == "true");
                    ui.text("b", &card.contact);
                    card.items.iter().for_each(|item| ui.text("span", &item.message));
                });
            }
            ui.sentence("p.hint", &item.detail);
            let reply = ui.field("Your answer", TEXTAREA, REPLY, "");
            paint_remember(ui, first.lead, &reply, true);
            ui.group("div.row", |ui| {
                match ui.engine.answers.can_send() {
                    true => ui.primary_button(&format!("Send to {}", count(chosen, "contact")), answer_all),
                    false => ui.primary_button("Copy", answer_all),
                }
                ui.button("Dismiss", dismiss);
            });
        });
    });
    ui.attribute("aria-label", &who);
}

fn tick(card: &Card) -> String {
    format!("to{}_", card.lead)
}

fn ticked(action: &Action) -> Vec<Card> {
    let cards = action.engine.inbox.cards().into_iter();
    cards.filter(|card| card.items.len() == 1 && action.is_on(&tick(card))).collect()
}

fn dismiss(action: &Rc<Action>) -> Handled {
    let items: Vec<_> = ticked(action).iter().flat_map(|card| action.engine.inbox.dismiss(&card.contact)).collect();
    if items.is_empty() {
        return Err("Tick who is to be dismissed.".into());
    }
    action.own::<InboxState>().dismissed.replace(items);
    DONE
}

fn answer_all(action: &Rc<Action>) -> Handled {
    let chosen = ticked(action);
    let (reply, line) = (action.value(REPLY), action.is_on("remember").then(|| action.value("line")));
    if chosen.is_empty() || reply.trim().is_empty() {
        return Err("Write your answer, and tick who gets it.".into());
    }
    let copied = (!action.engine.answers.can_send()).then(|| action.copy(&reply));
    let answering = async move |action: Rc<Action>| {
        // An answer that does not go out stays on its contact's own card, as the draft.
        for card in chosen {
            action.engine.answers.answer(card.lead, reply.clone(), line.as_deref()).await?;
        }
        Ok(String::new())
    };
    action.in_browser(async |action| {
        action.in_engine(answering).await?;
        action.drop_typing();
        if let Some(copied) = copied { copied.await } else { Ok(String::new()) }
    })
}
