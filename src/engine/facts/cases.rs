//! Reading and writing cases through the passphrase. A case's text is its title, description and evidence.

use super::{Books, Facts, VaultError};
use crate::engine::shared::Tidy;
use crate::facts::book::FactBook;
use crate::facts::vault::{Vault, VaultState};
use crate::json::{self, Lookup};
use crate::profile::{Case, Casebook, Evidence};
use crate::store::Author;

impl Facts {
    /// What a profile works on. A locked case goes by its type.
    pub(in crate::engine) fn lend_books(&self, contact: &str) -> (Casebook, FactBook) {
        let Books { mut cases, facts } = self.books(contact);
        cases
            .cases
            .iter_mut()
            .filter(|case| case.title.is_empty())
            .for_each(|case| case.title = case.case_type.clone());
        (cases, facts)
    }

    /// Stores what a profile made of [`Self::lend_books`], whether or not the passphrase has been given.
    pub(in crate::engine) async fn take_back_books(
        &self,
        contact: &str,
        mut cases: Casebook,
        mut facts: FactBook,
    ) -> Result<(), VaultError> {
        let Books { cases: old_cases, facts: old_facts } = self.books(contact);
        for case in &mut cases.cases {
            let old = old_cases.get(case.id);
            if old.is_some_and(|old| old.title.is_empty() && old.case_type == case.title) {
                case.title.clear();
            }
            // What the owner has made plain stays so, until it changes.
            let was_sensitive = old.is_some_and(Case::is_sensitive);
            for fact in facts.0.iter_mut().filter(|fact| case.is_sensitive() && fact.case_id == Some(case.id)) {
                fact.sensitive |= !was_sensitive || !old_facts.0.contains(fact);
            }
        }
        self.save(contact, Books { cases, facts }, Author::Brain).await
    }

    /// The book as it is safe to write, and the cases whose text waits for encryption. Until then they have their old
    /// text. `before` is what is `stored`, opened.
    pub(super) fn close_cases(
        &self,
        mut book: Casebook,
        stored: &Casebook,
        before: &Casebook,
    ) -> (Casebook, Vec<Case>) {
        let has_passphrase = self.vault_state() != VaultState::NoPassphrase;
        let mut waiting = Vec::new();
        book.tidy(0);
        for case in book.cases.iter_mut().filter(|case| has_passphrase && (case.is_sensitive() || case.is_locked())) {
            let old = stored.get(case.id).cloned();
            let is_encrypted = old.as_ref().is_some_and(|old| !has_text(old))
                && before.get(case.id).is_some_and(|before| payload(before) == payload(case));
            if has_text(case) && !is_encrypted {
                waiting.push(case.clone());
            }
            // An imported case brings its own ciphertext.
            let Case { title, description, evidence, encrypted, .. } =
                old.unwrap_or(Case { encrypted: case.encrypted.take(), ..Case::default() });
            (case.title, case.description, case.evidence, case.encrypted) = (title, description, evidence, encrypted);
        }
        (book, waiting)
    }
}

/// The text to encrypt for a case.
pub(super) fn payload(case: &Case) -> String {
    json::object([
        ("title", case.title.as_str().into()),
        ("description", case.description.as_str().into()),
        ("evidence", json::to_value(&case.evidence)),
    ])
    .to_string()
}

fn has_text(case: &Case) -> bool {
    !(case.title.is_empty() && case.description.is_empty() && case.evidence.is_empty())
}

/// Each layer revises the one before, and any plain text comes last.
pub(super) fn open(case: &mut Case, vault: &Vault) {
    let Some(mut layers) = case.encrypted.as_deref().and_then(|encrypted| vault.layers(encrypted)) else { return };
    layers.extend(json::parse(&payload(case)));
    (case.encrypted, case.evidence) = (None, Vec::new());
    for layer in layers {
        for (name, field) in [("title", &mut case.title), ("description", &mut case.description)] {
            if !layer.text(name).is_empty() {
                *field = layer.text(name).into();
            }
        }
        for new in json::from_value::<Vec<Evidence>>(layer.at("evidence")).unwrap_or_default() {
            if !case.evidence.iter().any(|old| Evidence { created_at: new.created_at, ..old.clone() } == new) {
                case.evidence.push(new);
            }
        }
    }
}
