//! Teaching the brain a messenger by pointing, and what it reads there.

use crate::host::page::teach::{Part, Teaching};
use crate::host::page::{Site, Snapshot};
use crate::json::{self, Lookup, Map, Value};
use crate::settings;
use crate::web::js::{self, tell};
use crate::web::overlay::shell::{Action, ActionProgress, DONE, Handled, INPUT, Panel, Ui, View};
use crate::web::page::{self, ReaderLoop};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};

const PRESS: &str = "pointerdown mousedown pointerup mouseup click";
const REQUIRED: [&str; 7] = ["chats", "name", "unread", "title", "incoming", "outgoing", "composer"];
const SHOWN_LINES: usize = 4;

/// Each with its field of the site, its label and what the owner is asked. They are led through the first five.
const PARTS: [(Part, &str, &str, &str); 8] = [
    (Part::Chat, "chats", "A chat", "In the list, click the name of a chat in which you have both written."),
    (Part::Unread, "unread", "An unread mark", "In the list, click what shows that another chat is unread."),
    (Part::Incoming, "incoming", "Their message", "Click the words of a message that they wrote."),
    (Part::Outgoing, "outgoing", "Your message", "Click the words of a message that you wrote in that chat."),
    (Part::Composer, "composer", "The message box", "Click the box in which you type."),
    (Part::Title, "title", "The open chat's name", "Click the contact's name at the top of the chat."),
    (Part::Send, "send", "The send button, if Enter does not send", "Click the button that sends."),
    (Part::Group, "group", "A sign of a group", "In a group that is open, click something that only groups have."),
];
const LED: usize = 5;

#[derive(Default)]
struct SiteState {
    lesson: RefCell<Teaching>,
    /// The selectors, while they differ from the site in use.
    draft: RefCell<Option<Map<String, Value>>>,
    /// What the next click in the page points at.
    pointing: Cell<Option<Part>>,
    /// What comes after that.
    queue: RefCell<Vec<Part>>,
    /// Why the last click taught nothing.
    puzzle: RefCell<String>,
    /// The press that is under way is kept from the page.
    is_swallowing: Cell<bool>,
}

impl SiteState {
    fn point_at_next(&self) {
        let mut queue = self.queue.borrow_mut();
        self.pointing.set((!queue.is_empty()).then(|| queue.remove(0)));
    }

    fn selectors(&self, reading: &ReaderLoop) -> Map<String, Value> {
        let in_use = || reading.site().and_then(|site| json::to_value(&*site).as_object().cloned());
        self.draft.borrow().clone().or_else(in_use).unwrap_or_default()
    }

    fn set(&self, reading: &ReaderLoop, field: &str, selector: &str) {
        let mut selectors = self.selectors(reading);
        selectors.insert(field.into(), selector.into());
        self.draft.replace(Some(selectors));
    }
}

pub fn is_pointing(panel: &Panel) -> bool {
    panel.own::<SiteState>().pointing.get().is_some()
}

pub fn stop_pointing(panel: &Panel) {
    panel.own::<SiteState>().pointing.take();
}

pub fn listen(panel: &Rc<Panel>) {
    let owned = panel.clone();
    let listener = js::callback(move |event| on_pointer(&owned, &event));
    js::listen(&js_sys::global(), PRESS, &panel.runtime.lifetime, &listener);
}

/// The overlay's own events never get here.
fn on_pointer(panel: &Rc<Panel>, event: &JsValue) {
    let (state, kind) = (panel.own::<SiteState>(), js::string(event, "type"));
    if js::get(event, "isTrusted").is_falsy() {
        return;
    }
    if kind == "pointerdown" {
        if !panel.state.is_open.get() {
            state.pointing.take();
        }
        // The first click goes through, and opens the chat.
        state.is_swallowing.set(state.pointing.get().is_some_and(|part| part != Part::Chat));
        learn(panel, js::get(event, "target").unchecked_ref());
    }
    if state.is_swallowing.get() {
        tell(event, "preventDefault", &[]);
        tell(event, "stopImmediatePropagation", &[]);
    }
    if kind == "click" {
        state.is_swallowing.set(false);
        if panel.state.is_open.get() && panel.state.view.get() == View::Site {
            panel.refresh_at_next_pause();
        }
    }
}

fn learn(panel: &Rc<Panel>, target: &web_sys::Element) {
    let state = panel.own::<SiteState>();
    let Some(part) = state.pointing.get() else { return };
    let (outline, pointed) = page::describe_page(target);
    let learned = state.lesson.borrow_mut().learn(part, outline, pointed);
    state.puzzle.replace(learned.as_ref().err().map(ToString::to_string).unwrap_or_default());
    if let Ok(learned) = learned {
        learned.iter().for_each(|(field, selector)| state.set(&panel.reading, field, selector));
        state.point_at_next();
    }
    // The panel must not come back under the pointer in the middle of a press.
    panel.refresh_at_next_pause();
}

/// Takes the panel's place while the owner points.
pub fn paint_prompt(ui: &mut Ui) {
    let state = ui.own::<SiteState>();
    let Some((.., prompt)) = PARTS.iter().find(|(part, ..)| Some(*part) == state.pointing.get()) else {
        return;
    };
    ui.scope("div.prompt role=dialog aria-label=Pointing", "pointing", |ui| {
        ui.text("p role=status", prompt);
        ui.optional("p.error role=alert", &state.puzzle.borrow());
        ui.button("Stop pointing", |action| {
            stop_pointing(&action.panel);
            DONE
        });
    });
}

/// For every view.
pub fn paint_trouble(ui: &mut Ui) {
    if let Some(status) = ui.panel.reading.status().filter(|status| !status.missing.is_empty()) {
        let parts: Vec<_> = status.missing.iter().map(|field| name_of(field)).collect();
        let harm = if status.missing == ["unread"] { "Only the open chat is answered" } else { "Nothing is sent" };
        let warning = format!("{harm}, as the page no longer shows {}. Mend it under Site.", parts.join(" or "));
        ui.text("p.warning role=alert", &warning);
    }
}

/// A field of the site, as the owner knows it.
fn name_of(field: &str) -> String {
    match PARTS.iter().find(|(_, its_field, ..)| *its_field == field) {
        Some((_, _, label, _)) => label.split(',').next().unwrap_or_default().to_lowercase(),
        None if field == "name" => "a chat's name".into(),
        None => "the words of a message".into(),
    }
}

pub fn paint(ui: &mut Ui) {
    let (state, reading) = (ui.own::<SiteState>(), &*ui.panel.reading);
    let (selectors, is_draft) = (Value::from(state.selectors(reading)), state.draft.borrow().is_some());
    if page::is_bot_js_running() && reading.site().is_some() {
        ui.scope("div.card", "bot.js", |ui| {
            ui.text("p", "bot.js types in this page. The brain reads along, and stops it where it must not send.");
            ui.primary_button("Stop bot.js and take over", take_over);
        });
    }
    ui.scope("div", "teaching", |ui| {
        if reading.site().is_none() && !is_draft {
            ui.text("p", "Show the brain where things are in this messenger, and it answers your chats here.");
            ui.hint(
                "It takes five clicks. You need a chat in which you have both written, and another that is unread.",
            );
            ui.hint("A site's terms may forbid automatic replies.");
            ui.primary_button("Teach it this site", |action| {
                point(action, PARTS.iter().take(LED).map(|it| it.0).collect())
            });
            return;
        }
        ui.text("h3", "What it reads now");
        paint_reading(ui, &page::preview(&with_gaps_closed(&selectors)));
        if !ui.engine.shared.settings().enabled {
            ui.text("p.warning", "Automatic replies are turned off.");
        }
        if is_draft {
            ui.group("div.row", |ui| {
                ui.primary_button("That is right: answer here", confirm);
                ui.button("Discard", |action| {
                    action.own::<SiteState>().draft.take();
                    DONE
                });
            });
        }
    });
    if reading.site().is_some() || is_draft {
        paint_parts(ui, &selectors, reading);
    }
}

/// A site from selectors that may be incomplete, to show what those read.
fn with_gaps_closed(selectors: &Value) -> Site {
    let mut fields = selectors.as_object().cloned().unwrap_or_default();
    fields.retain(|_, selector| selector.as_str().is_some_and(|it| !it.trim().is_empty()));
    for field in REQUIRED {
        fields.entry(field).or_insert(":not(*)".into());
    }
    json::from_value(&fields.into()).unwrap_or_default()
}

fn paint_reading(ui: &mut Ui, page: &Snapshot) {
    let names = |only_unread: bool| {
        let rows = page.rows.iter().filter(|row| !row.name.is_empty() && (!only_unread || row.mark.is_some()));
        let names: Vec<_> = rows.map(|row| row.name.as_str()).collect();
        let shown = names.iter().take(6).copied().collect::<Vec<_>>().join(", ");
        match names.len() {
            0 => "none".into(),
            1..=6 => shown,
            count => format!("{shown} and {} more", count - 6),
        }
    };
    ui.group("div.card", |ui| {
        ui.text("p", &format!("Chats: {}", names(false)));
        ui.text("p", &format!("Unread: {}", names(true)));
        let Some(pane) = page.panes.iter().max_by_key(|pane| pane.lines.len()) else {
            return ui.text("p", "Open: none");
        };
        ui.text("p", &format!("Open: {}{}", pane.title, if pane.is_group { ", a group" } else { "" }));
        if page.rows_named(&pane.title).next().is_none() {
            ui.text("p.error", "No chat in the list has that name.");
        }
        ui.group("div.chat", |ui| {
            for line in pane.lines.iter().skip(pane.lines.len().saturating_sub(SHOWN_LINES)) {
                ui.text(if line.is_outgoing { "p.bubble.mine" } else { "p.bubble" }, &line.text);
            }
        });
        ui.optional("p.error", if pane.composer.is_none() { "The message box is not found." } else { "" });
    });
}

fn paint_parts(ui: &mut Ui, selectors: &Value, reading: &ReaderLoop) {
    ui.text("h3", "Point again");
    if selectors.text("group").is_empty() && selectors.text("groupRow").is_empty() {
        ui.text(
            "p.warning",
            "If this messenger has groups, open one and point at a sign of it. Otherwise it is answered like a person.",
        );
    }
    for (_, field, label, _) in PARTS {
        ui.scope("div.pair.part", field, |ui| {
            ui.text("label", label);
            if selectors.text(field).is_empty() && REQUIRED.contains(&field) {
                ui.tag("needed", "error");
            }
            ui.button("Point", |action| {
                let part = PARTS.iter().find(|(_, field, ..)| *field == action.key).map_or(Part::Chat, |it| it.0);
                let parts = action.own::<SiteState>().lesson.borrow().clicks_for(part);
                point(action, parts)
            });
            ui.attribute("aria-label", &format!("Point at: {label}"));
        });
    }
    ui.fold("Selectors", |ui| {
        for field in Site::FIELDS {
            ui.scope("div.field", field, |ui| {
                ui.label(field, "selector");
                ui.control(INPUT, "selector", selectors.text(field));
                ui.on_use(mend);
            });
        }
    });
    if reading.is_taught() {
        ui.scope("div", "forget", |ui| {
            ui.careful_button("Forget this site", "You would have to point again.", "Yes, forget it", |action| {
                action.own::<SiteState>().draft.take();
                action.panel.reading.keep_site(Site::default());
                DONE
            });
        });
    }
}

fn point(action: &Action, parts: Vec<Part>) -> Handled {
    let state = action.own::<SiteState>();
    state.puzzle.take();
    state.queue.replace(parts);
    state.point_at_next();
    DONE
}

fn mend(action: &Rc<Action>) -> Handled {
    if action.is_final {
        action.own::<SiteState>().set(&action.panel.reading, &action.key, &action.value("selector"));
        action.drop_typing();
    }
    DONE
}

fn confirm(action: &Rc<Action>) -> Handled {
    let (state, reading) = (action.own::<SiteState>(), &action.panel.reading);
    reading.keep_site(ReaderLoop::read_site(&state.selectors(reading).into())?);
    state.draft.take();
    Ok(ActionProgress::Done("Saved. The brain reads this site now."))
}

/// bot.js's settings last only while it passes them, so they become the owner's.
fn take_over(action: &Rc<Action>) -> Handled {
    let (in_force, defaults) = (action.engine.shared.settings(), settings::defaults());
    let mut kept = in_force.values().as_object().cloned().unwrap_or_default();
    kept.retain(|key, value| key != "enabled" && value != defaults.at(key));
    action.engine.config.update(&kept.into())?;
    js::invoke(&js_sys::global(), "__SNAPPY_STOP__", &[]).map_err(|thrown| js::describe(&thrown))?;
    action.engine.withdraw();
    DONE
}
