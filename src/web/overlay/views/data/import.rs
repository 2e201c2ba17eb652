//! Imports a file, and asks the owner what the file leaves open.

use crate::contact::bare_name;
use crate::memory::import::{Choices, DateOrder, Import, ImportError, MOST_BYTES, zip};
use crate::settings::FIELDS;
use crate::web::overlay::shell::{Action, DONE, Handled, INPUT, Noted, Ui, count, quoted_label, settled};
use crate::web::{import, js};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsValue;

#[derive(Default)]
struct ImportState {
    /// It is read again after each answer.
    file: RefCell<JsValue>,
    choices: RefCell<Choices>,
    question: RefCell<Option<ImportError>>,
    /// A file that is read, while the owner says whose chats it holds.
    unplaced: RefCell<Option<Unplaced>>,
    /// The share that is read, while a file is being imported.
    progress: Cell<Option<f64>>,
}

struct Unplaced {
    file: Import,
    /// The names in the file that the brain does not know.
    strangers: Vec<String>,
    known: Vec<String>,
}

/// What the owner picks for a name that is no known contact's.
const NEW_CONTACT: &str = "A new contact";
/// The lists would be too long to use beyond these.
const MOST_ASKED: usize = 30;
const MOST_OFFERED: usize = 300;

pub fn paint(ui: &mut Ui) {
    let state = ui.own::<ImportState>();
    ui.text("h3", "Import");
    if let Some(share) = state.progress.get() {
        ui.text("progress aria-label=Imported", "");
        return ui.tree.set("value", &share.into());
    }
    ui.label("An export of a chat, or of Snappy Brain", "file");
    ui.control("input type=file", "file", "");
    ui.on_use(choose_file);
    ui.help("From WhatsApp, Telegram, Messenger, Instagram or Snapchat, or a snappy_memories file. It only adds.");
    if let Some(unplaced) = &*state.unplaced.borrow() {
        return paint_unplaced(ui, unplaced);
    }
    match &*state.question.borrow() {
        None => return,
        Some(ImportError::WhoIsOwner(speakers)) => {
            ask(ui, "Which of these is you?", speakers.iter().map(String::as_str).collect(), "me");
        }
        Some(ImportError::AmbiguousDates { example, orders }) => {
            let labels = orders.iter().map(|order| order.label()).collect();
            ask(ui, &format!("How is the date {example} to be read?"), labels, "order");
        }
        Some(_) => {
            ui.text("p.warning role=alert", "This is a group, or the file does not say who the chat is with.");
            ui.field("File it under this name", INPUT, "contact", "");
        }
    }
    ui.primary_button("Import", answer);
}

fn paint_unplaced(ui: &mut Ui, Unplaced { strangers, known, .. }: &Unplaced) {
    ui.text("p.warning role=alert", "The messenger may call these people something else. Pick the contact for each.");
    for (place, name) in strangers.iter().enumerate() {
        let words = bare_name(name);
        let is_alike = |other: &&str| bare_name(other).split(' ').any(|word| words.split(' ').any(|it| it == word));
        let (alike, others): (Vec<_>, Vec<_>) = known.iter().map(String::as_str).partition(is_alike);
        let choices: Vec<_> = [NEW_CONTACT].into_iter().chain(alike).chain(others).take(MOST_OFFERED).collect();
        ui.group("div.field", |ui| {
            ui.label(name, &format!("whose{place}_"));
            ui.select(&format!("whose{place}_"), &choices, NEW_CONTACT);
        });
    }
    ui.primary_button("Import", |action| {
        let Some(Unplaced { mut file, strangers, .. }) = action.own::<ImportState>().unplaced.take() else {
            return DONE;
        };
        for (place, name) in strangers.iter().enumerate() {
            let Some(picked) = Some(action.value(&format!("whose{place}_"))).filter(|it| it != NEW_CONTACT) else {
                continue;
            };
            for contact in file.contacts.iter_mut().filter(|contact| contact.id == *name) {
                (contact.id, contact.source) = (picked.clone(), None);
            }
        }
        action.drop_typing();
        action.later(async |action| store(&action, file).await)
    });
}

fn ask(ui: &mut Ui, question: &str, mut answers: Vec<&str>, name: &str) {
    // A guess would file the other person's words as the owner's.
    answers.insert(0, "");
    ui.group("div.field.warning role=alert", |ui| {
        ui.label(question, name);
        ui.select(name, &answers, "");
    });
}

fn choose_file(action: &Rc<Action>) -> Handled {
    let file = js::get(&js::get(&action.control, "files"), "0");
    let Some(size) = js::get(&file, "size").as_f64().filter(|_| action.is_final) else { return DONE };
    let state = action.own::<ImportState>();
    state.choices.take();
    state.unplaced.take();
    // Of a zip only the chats count as text, and they are measured as it is read.
    let is_zip = js::text(&js::get(&file, "name")).is_some_and(|name| name.to_ascii_lowercase().ends_with(".zip"));
    let (limit, refusal) =
        if is_zip { (zip::LARGEST, ImportError::ZipTooLarge) } else { (MOST_BYTES, ImportError::TooLarge) };
    if size > limit as f64 {
        action.drop_typing();
        return Err(refusal.into());
    }
    state.file.replace(file);
    start(action)
}

fn answer(action: &Rc<Action>) -> Handled {
    let given = |name| Some(action.value(name)).filter(|it| !it.trim().is_empty());
    let (me, contact) = (given("me"), given("contact"));
    let order = DateOrder::ALL.into_iter().find(|order| order.label() == action.value("order"));
    if me.is_none() && contact.is_none() && order.is_none() {
        return Err("Answer the question first.".into());
    }
    let choices = &action.own::<ImportState>().choices;
    let old = choices.take();
    choices.replace(Choices {
        me: me.or(old.me),
        contact: contact.or(old.contact),
        date_order: order.or(old.date_order),
    });
    start(action)
}

fn start(action: &Rc<Action>) -> Handled {
    let state = action.own::<ImportState>();
    action.drop_typing();
    state.question.take();
    state.progress.set(Some(0.0));
    action.in_browser(async move |action| {
        let result = read_and_store(&action).await;
        state.progress.take();
        result
    })
}

async fn read_and_store(action: &Rc<Action>) -> Noted {
    use ImportError::{AmbiguousDates, Group, UnnamedChat, WhoIsOwner};
    let state = action.own::<ImportState>();
    let (file, choices) = (state.file.borrow().clone(), state.choices.borrow().clone());
    let bytes = settled(js::invoke(&file, "arrayBuffer", &[])).await?;
    let show = |share: f64| {
        state.progress.set(Some(share));
        action.panel.refresh_soon();
    };
    let read = match import::read_file(&bytes, &choices, &show).await {
        Err(question @ (WhoIsOwner(_) | Group(_) | UnnamedChat | AmbiguousDates { .. })) => {
            state.question.replace(Some(question));
            return Ok(String::new());
        }
        read => read?,
    };
    let is_open = read.is_from_messenger && choices.contact.is_none();
    action
        .in_engine(async move |action| {
            let known = if is_open { action.engine.contacts.list().await } else { Vec::new() };
            let known: Vec<_> = known.into_iter().map(|contact| contact.user_id).collect();
            let strangers = read.contacts.iter().map(|contact| contact.id.clone()).filter(|name| !known.contains(name));
            let strangers: Vec<_> = strangers.take(MOST_ASKED).collect();
            if known.is_empty() || strangers.is_empty() {
                return store(&action, read).await;
            }
            state.unplaced.replace(Some(Unplaced { file: read, strangers, known }));
            Ok(String::new())
        })
        .await
}

async fn store(action: &Action, file: Import) -> Noted {
    let report = action.engine.import(file).await?;
    let mut text = format!("Imported. Contacts: {}. New messages: {}.", report.contacts, report.messages);
    let changed = FIELDS.iter().filter(|field| report.settings.iter().any(|key| key == field.key));
    let changed: Vec<_> = changed.map(quoted_label).collect();
    if !changed.is_empty() {
        text += &format!(" Changed: {}.", changed.join(", "));
    }
    if !report.paused.is_empty() {
        text += &format!(" Paused {}: {}.", count(report.paused.len(), "contact"), report.paused.join(", "));
    }
    if !report.notes.is_empty() {
        text += &format!(" The file's notes were joined to yours on: {}.", report.notes.join(", "));
    }
    if report.is_locked {
        text += " It has locked facts. Unlock below, and you are asked for the file's passphrase if it is another.";
    }
    Ok(text)
}
