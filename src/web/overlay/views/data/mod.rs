//! Where the owner's data is kept, their copy of it, and the passphrase.

mod import;

use crate::engine::StatusReport;
use crate::facts::vault::VaultState;
use crate::store::StorageStatus;
use crate::web::overlay::shell::{Action, DONE, Handled, Noted, PASSWORD, Ui, count, tree};
use std::rc::Rc;

pub fn paint(ui: &mut Ui, report: &StatusReport) {
    ui.group("div.card", |ui| paint_storage(ui, &report.storage));
    ui.scope("div.card", "export", |ui| {
        ui.text("h3", "Export");
        ui.hint("Messages, notes, facts, cases, the inbox and settings in one file. It holds no key or passphrase.");
        ui.button("Download export", export);
    });
    ui.scope("form.card", "import", import::paint);
    ui.scope("form.card", "passphrase", |ui| paint_passphrase(ui, report.vault));
}

/// What the owner must know, whichever view is showing.
pub fn paint_trouble(ui: &mut Ui, storage: &StorageStatus) {
    if let Some(cause) = &storage.error {
        let waiting = format!(" It keeps trying, with {} to save.", count(storage.unsaved, "change"));
        ui.text(
            "p.warning.error role=alert",
            &[cause.as_str(), if storage.unsaved > 0 { &waiting } else { "" }].concat(),
        );
    }
    if ui.engine.contacts.is_wiped() {
        ui.scope("div.row.warning", "wiped", |ui| {
            ui.text(
                "p",
                "The messenger's history was wiped, as at a logout. What the brain knew stays out of replies.",
            );
            let question = "Only restore it if this is the same account. Is it?";
            ui.careful_button("Restore everything", question, "Yes, restore", |action| {
                action.later(async move |action| {
                    Ok(action.engine.contacts.restore_all().await.map(|()| String::new())?)
                })
            });
        });
    }
}

fn paint_storage(ui: &mut Ui, storage: &StorageStatus) {
    ui.text("h3", "Storage");
    if let Some((used, quota)) = storage.used_bytes.zip(storage.quota_bytes) {
        ui.text("p", &format!("This site uses {} of {}.", size(used), size(quota)));
    }
    ui.hint(match storage.persistent {
        Some(true) => "The browser has promised to keep it.",
        Some(false) => {
            "The browser has not promised to keep it, and may clear it when the disk is full. Keep an export."
        }
        None => "The browser has not said whether it will keep it.",
    });
}

fn size(bytes: u64) -> String {
    match bytes / 1000 {
        kilobytes @ ..10_000 => format!("{kilobytes} KB"),
        kilobytes @ ..10_000_000 => format!("{} MB", kilobytes / 1000),
        kilobytes => format!("{} GB", kilobytes / 1_000_000),
    }
}

fn paint_passphrase(ui: &mut Ui, vault: VaultState) {
    ui.text("h3", "Sensitive facts");
    match vault {
        VaultState::NoPassphrase => {
            ui.help("A passphrase of 8 or more characters encrypts sensitive facts and cases. If you lose it, they are lost too.");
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
            ui.group("div.row", |ui| {
                ui.primary_button("Unlock", unlock);
                let question = "Resetting the passphrase deletes the locked facts and the text of locked cases for good. Reset it?";
                ui.careful_button("Forgot it", question, "Yes, reset", |action| {
                    action.engine.facts.reset_passphrase()?;
                    action.drop_typing();
                    DONE
                });
            });
        }
        VaultState::Unlocked => {
            ui.help("They are encrypted in storage, and unlocked until this page closes.");
            ui.group("div.row", |ui| {
                ui.primary_button("Lock", |action| {
                    action.engine.facts.lock();
                    DONE
                });
                let question = "Sensitive facts and cases will then be stored unencrypted. Remove it?";
                ui.careful_button("Remove passphrase", question, "Yes, remove", |action| {
                    action.engine.facts.remove_passphrase()?;
                    DONE
                });
            });
            ui.fold("Change the passphrase", |ui| ui.scope("form", "change", paint_change));
            if ui.engine.facts.has_foreign() {
                ui.scope("form.warning", "foreign", paint_foreign);
            }
        }
    }
}

fn paint_change(ui: &mut Ui) {
    ui.field("New passphrase", PASSWORD, "new", "");
    ui.field("Repeat the new one", PASSWORD, "again", "");
    ui.primary_button("Change passphrase", |action| {
        let passphrase = action.value("new");
        if passphrase != action.value("again") {
            return Err("The two passphrases differ.".into());
        }
        rekey(action, async |action| {
            action.engine.facts.change_passphrase(passphrase).await?;
            Ok("The passphrase is changed.".into())
        })
    });
}

fn paint_foreign(ui: &mut Ui) {
    ui.help("Some imported facts were locked with another passphrase. Enter that one, and then unlock with yours.");
    ui.field("The other passphrase", PASSWORD, "other", "");
    ui.primary_button("Take them over", |action| {
        let passphrase = action.value("other");
        rekey(action, async |action| {
            action.engine.facts.adopt(passphrase).await?;
            Ok("They are under your passphrase now. Unlock with it.".into())
        })
    });
}

/// The vault locks while the work runs, and the action's form goes with that. So the card around it tells how it went.
fn rekey(action: &Action, work: impl AsyncFnOnce(Rc<Action>) -> Noted + 'static) -> Handled {
    action.drop_typing();
    let card = action.in_card();
    card.carry_on(card.later(work));
    DONE
}

fn unlock(action: &Rc<Action>) -> Handled {
    let passphrase = action.value("passphrase");
    action.drop_typing();
    action.later(async move |action| Ok(action.engine.facts.unlock(passphrase).await.map(|()| String::new())?))
}

fn export(action: &Rc<Action>) -> Handled {
    action.later(async move |action| {
        tree::download("snappy-brain.json", &action.engine.export().await?)
            .ok_or("This page does not allow a download.")?;
        Ok("Exported.".into())
    })
}
