//! The owner's copy of their data, and the passphrase.

use super::action::{Action, DONE, Outcome, Progress, settled};
use super::tree::{self, tell};
use super::ui::{PASSWORD, Ui};
use crate::engine::ImportReport;
use crate::facts::vault::VaultState;
use crate::memory::import::MOST_BYTES;
use crate::web::import;
use crate::web::js;
use js_sys::Array;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::Blob;

pub fn paint(ui: &mut Ui, vault: VaultState) {
    ui.scope("div.card", "export", |ui| {
        ui.text("h3", "Export");
        ui.hint("Messages, notes, facts, cases and settings in one file. It holds no key or passphrase.");
        ui.button("Download export", export);
    });
    ui.scope("div.card", "import", |ui| {
        ui.text("h3", "Import");
        ui.label("An export, or the host's snappy_memories file", "file");
        ui.control("input type=file", "file", "");
        ui.on_use(import);
        ui.help("It only adds. Nothing here is replaced.");
    });
    ui.scope("form.card", "passphrase", |ui| paint_passphrase(ui, vault));
}

fn paint_passphrase(ui: &mut Ui, vault: VaultState) {
    ui.text("h3", "Sensitive facts");
    match vault {
        VaultState::NoPassphrase => {
            ui.help("A passphrase encrypts the facts marked sensitive. If you lose it, they are lost too.");
            ui.field("Passphrase", PASSWORD, "passphrase", "");
            ui.field("Repeat it", PASSWORD, "again", "");
            ui.primary_button("Set passphrase", |action| {
                if action.value("passphrase") == action.value("again") {
                    unlock(action)
                } else {
                    Err("The two passphrases differ.".into())
                }
            });
        }
        VaultState::Locked => {
            ui.help("They are locked, and stay out of prompts.");
            ui.field("Passphrase", PASSWORD, "passphrase", "");
            ui.primary_button("Unlock", unlock);
        }
        VaultState::Unlocked => {
            ui.help("They are encrypted in storage, and unlocked until this page closes.");
            ui.group("div.row", |ui| {
                ui.primary_button("Lock", |action| {
                    action.engine.facts.lock();
                    DONE
                });
                ui.button("Remove passphrase", |action| action.engine.facts.remove_passphrase().and(DONE));
            });
        }
    }
}

fn unlock(action: &Rc<Action>) -> Outcome {
    let (engine, passphrase) = (action.engine.clone(), action.value("passphrase"));
    action.drop_drafts();
    action.later(Box::pin(async move { engine.facts.unlock(passphrase).await.map(|()| JsValue::UNDEFINED) }))
}

fn export(action: &Rc<Action>) -> Outcome {
    let engine = action.engine.clone();
    action.later(Box::pin(async move {
        download(&engine.transfer.export().await?).ok_or("This page does not allow a download.")?;
        Ok("Exported.".into())
    }))
}

fn download(text: &str) -> Option<()> {
    let (file, urls) = (Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?, js::global("URL"));
    let link = tree::create("a download=snappy-brain.json")?;
    let url = js::invoke(&urls, "createObjectURL", &[&file]).ok()?;
    js::set(&link, "href", &url);
    tell(&link, "click", &[]);
    tell(&urls, "revokeObjectURL", &[&url]);
    Some(())
}

fn import(action: &Rc<Action>) -> Outcome {
    let file = js::get(&js::get(&action.control, "files"), "0");
    let Some(size) = js::get(&file, "size").as_f64().filter(|_| action.is_final) else { return DONE };
    // The same file can then be chosen again.
    action.drop_drafts();
    if size > MOST_BYTES as f64 {
        return Err(format!("The file is over the limit of {MOST_BYTES} bytes."));
    }
    let (this, bytes) = (action.clone(), settled(js::invoke(&file, "arrayBuffer", &[])));
    Ok(Progress::Pending(Box::pin(async move {
        let (read, engine) = (import::read(&bytes.await?).await?, this.engine.clone());
        let imported = this.in_engine(Box::pin(async move {
            let ImportReport { contacts, messages } = engine.transfer.import(read).await?;
            Ok(format!("Imported. Contacts: {contacts}. New messages: {messages}.").into())
        }));
        imported.await
    })))
}
