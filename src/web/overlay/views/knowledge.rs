//! What was made of “What it may state”: what is told, what was not understood, and what is private.

use crate::knowledge::{Aside, Item, Knowledge};
use crate::text;
use crate::web::overlay::shell::{Action, CHECKBOX, DONE, Handled, SEARCH, Ui, count};
use std::rc::Rc;

const PAGE: usize = 20;

pub fn paint(ui: &mut Ui) {
    let (extract, is_current) = ui.engine.knowledge_so_far();
    let knowledge = extract.knowledge();
    let totals = [count(knowledge.items.len(), "item"), count(knowledge.answers.len(), "answer")].join(" and ");
    let read = format!("{totals}, read from “What it may state”.");
    ui.sentence("p.hint role=status", if is_current { &read } else { "Reading “What it may state”…" });
    if is_current && knowledge.is_empty() && knowledge.unread.is_empty() && knowledge.private.is_empty() {
        return ui.text("p.empty", "Paste your listings, a price list or your shop’s export there.");
    }
    let mut filter = String::new();
    if knowledge.items.len() + knowledge.sentences.len() > PAGE {
        ui.label("Find", "filter");
        filter = text::normalize(ui.control(SEARCH, "filter", "").trim());
        ui.on_use(|action| {
            action.panel.refresh_soon();
            DONE
        });
    }
    let is_wanted = |text: &str| filter.is_empty() || text::normalize(text).contains(&filter);

    let unread = knowledge.unread.iter().filter(|it| is_wanted(&it.text));
    section(ui, "Not used", unread, |ui, aside| paint_aside(ui, "div.warning", aside));
    paint_items(ui, knowledge, &is_wanted);
    let answers = knowledge.answers.iter().filter(|it| is_wanted(&it.question) || is_wanted(&it.answer));
    section(ui, "Answers", answers, |ui, answer| {
        ui.group("div", |ui| {
            let item = answer.item.and_then(|at| knowledge.items.get(at));
            ui.hint(&item.map_or(answer.question.clone(), |item| format!("{}: {}", item.name, answer.question)));
            ui.text("p", &answer.answer);
        });
    });
    section(ui, "Hours and other sentences", knowledge.sentences.iter().filter(|it| is_wanted(it)), |ui, sentence| {
        ui.group("div.row", |ui| {
            ui.text("span", sentence);
            let is_of_hours = knowledge.hours.iter().any(|opening| opening.written == *sentence);
            ui.tag(if is_of_hours { "hours" } else { "" }, "reply");
        });
    });
    let private = knowledge.private.iter().filter(|it| is_wanted(&it.text));
    section(ui, "Private: never told", private, |ui, aside| paint_aside(ui, "div", aside));
}

/// Nothing, where it has no entries.
fn section<T>(ui: &mut Ui, title: &str, entries: impl Iterator<Item = T>, paint: impl Fn(&mut Ui, T)) {
    let mut entries = entries.peekable();
    if entries.peek().is_some() {
        ui.scope("div", title, |ui| {
            ui.text("h3", title);
            entries.by_ref().take(ui.shown(PAGE)).for_each(|entry| paint(ui, entry));
            ui.more_button(entries.next().is_some());
        });
    }
}

fn paint_aside(ui: &mut Ui, description: &str, aside: &Aside) {
    ui.group(description, |ui| {
        ui.text("p", text::shorten(&aside.text, 200));
        ui.hint(&aside.cause);
    });
}

fn paint_items(ui: &mut Ui, knowledge: &Knowledge, is_wanted: &dyn Fn(&str) -> bool) {
    let mut items = knowledge.items.iter().enumerate().filter(|(_, item)| is_wanted(&item.name)).peekable();
    if items.peek().is_none() {
        return;
    }
    ui.scope("div", "items", |ui| {
        ui.group("table.goods", |ui| {
            ui.group("tr", |ui| ["Item", "Price", "Sold"].iter().for_each(|heading| ui.text("th scope=col", heading)));
            for (at, item) in items.by_ref().take(ui.shown(PAGE)) {
                ui.scope("tr", &knowledge.reference(at), |ui| paint_item(ui, knowledge, at, item));
            }
        });
        ui.more_button(items.next().is_some());
    });
}

fn paint_item(ui: &mut Ui, knowledge: &Knowledge, at: usize, item: &Item) {
    ui.group("td", |ui| {
        ui.group("details", |ui| {
            ui.text("summary", &item.name);
            let told: Vec<_> = knowledge.statements_of(at).iter().map(|statement| statement.line()).collect();
            ui.hint(&told.join("\n"));
        });
    });
    ui.text("td", &item.price_range().unwrap_or("None".into()));
    ui.group("td", |ui| {
        ui.control(CHECKBOX, "sold", &(!item.stock.is_available()).to_string());
        ui.attribute("aria-label", &format!("Sold: {}", item.name));
        ui.on_use(switch);
    });
}

fn switch(action: &Rc<Action>) -> Handled {
    // One click is reported twice, and a second mark would not take the first out again.
    if !action.is_final {
        return DONE;
    }
    action.engine.mark_sold(&action.key, action.is_on("sold")).inspect_err(|_| action.drop_typing())?;
    DONE
}
