//! The one store of what is known about a contact: facts, cases, the owner's notes, the summary, and the marks that
//! keep deleted and locked facts out of prompts.
//!
//! Facts and cases are read by [`Facts::books`] and written by [`Facts::write`], both through the passphrase, whether
//! the owner, the learner, a profile or an import changes them. A prompt gets only what [`Facts::known`] gives.

mod cases;
mod error;
mod import;
mod known;
mod marks;
mod owner;
mod passphrase;
mod rekey;
mod secrets;
mod summary;

pub use error::{DataError, RecordsError, VaultError};
pub(super) use import::ImportedFacts;
pub(super) use known::Dossier;
pub use owner::{NewFact, UserMemory};
pub(super) use summary::SummaryOutline;

use super::shared::{Shared, Tidy};
use crate::facts::book::{Fact, FactBook, FactError};
use crate::facts::vault::{Header, Vault, VaultState};
use crate::profile::Casebook;
use crate::store::{Author, Kind, Record, StoreError};
use secrets::{Plaintext, Secret};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

const HEADER_ID: &str = "header";

impl Record for Option<Header> {
    const KIND: Kind = Kind("vault");
}

/// A contact's cases, and the facts about the contact and those cases.
#[derive(Clone)]
pub(super) struct Books {
    pub cases: Casebook,
    pub facts: FactBook,
}

pub struct Facts {
    shared: Rc<Shared>,
    vault: RefCell<Vault>,
    queue: RefCell<VecDeque<Rc<Secret>>>,
    /// A running unlock holds a clone.
    unlocking: Rc<()>,
    /// How many times the owner has locked.
    locks: Cell<u32>,
}

impl Facts {
    pub fn new(shared: &Rc<Shared>) -> Rc<Self> {
        let (vault, queue, unlocking, locks) = Default::default();
        Rc::new(Self { shared: shared.clone(), vault, queue, unlocking, locks })
    }

    /// Follows another tab that set, changed or removed the passphrase.
    pub fn vault_state(&self) -> VaultState {
        let header = self.header();
        self.vault.borrow_mut().follow(header.as_ref());
        self.vault.borrow().state()
    }

    fn header(&self) -> Option<Header> {
        self.shared.store.get(HEADER_ID)
    }

    /// The books with the text of all that is unlocked, and without the quotes that have expired.
    pub(super) fn books(&self, contact: &str) -> Books {
        let mut books = self.open(self.stored(contact));
        books.facts.tidy(self.shared.hidden_before());
        books
    }

    /// Refuses a sensitive fact while it could not be checked against what is stored.
    pub(super) fn admit(&self, fact: &Fact) -> Result<(), FactError> {
        self.vault_state();
        self.vault.borrow().admit(fact)
    }

    /// Stores what was made of [`Self::books`].
    pub(super) async fn save(&self, contact: &str, books: Books, author: Author) -> Result<(), VaultError> {
        self.encrypt(self.write(contact, books, author)?, author).await
    }

    /// Writes all that needs no encryption, in one transaction, and gives the rest for [`Self::encrypt`].
    fn write(
        &self,
        contact: &str,
        Books { cases, mut facts }: Books,
        author: Author,
    ) -> Result<Vec<Secret>, VaultError> {
        let stored = self.stored(contact);
        let before = self.open(stored.clone());
        // A quote that is only hidden is not deleted before the trusted clock says so.
        for fact in facts.0.iter_mut().filter(|fact| fact.quote.is_none()) {
            let is_same = |old: &&Fact| old.value == fact.value && old.updated_at == fact.updated_at;
            fact.quote = before.facts.get(fact.case_id, &fact.key).filter(is_same).and_then(|old| old.quote.clone());
        }
        facts.tidy(self.shared.expired_before());
        let (mut safe, waiting) = self.vault.borrow().close(facts.clone());
        if author == Author::Owner {
            waiting.iter().try_for_each(|fact| self.admit(fact))?;
        }
        // A plain fact that turns sensitive stays as it was until its ciphertext is ready.
        for (place, old) in stored.facts.0.iter().enumerate() {
            if facts.get(old.case_id, &old.key).is_some() && safe.get(old.case_id, &old.key).is_none() {
                safe.0.insert(place.min(safe.0.len()), old.clone());
            }
        }
        let (cases, mut texts) = self.close_cases(cases, &stored.cases, &before.cases);
        texts.retain(|case| before.cases.get(case.id) != Some(case) || !self.has_queued(contact, case));
        let safe = Books { cases, facts: safe };
        self.shared.store.transact(|| {
            self.mark_changes(contact, &before.facts, &facts, author)?;
            self.replace(contact, &stored, &safe, author)
        })?;
        let texts = texts.into_iter().map(Plaintext::Case).chain(waiting.into_iter().map(Plaintext::Fact));
        Ok(texts.map(|text| self.secret(contact, text, &safe)).collect())
    }

    /// The books as they are stored, with ciphertexts.
    fn stored(&self, contact: &str) -> Books {
        Books { cases: self.shared.store.get(contact), facts: self.shared.store.get(contact) }
    }

    fn open(&self, Books { mut cases, facts }: Books) -> Books {
        self.vault_state();
        let vault = self.vault.borrow();
        cases.cases.iter_mut().for_each(|case| cases::open(case, &vault));
        Books { cases, facts: vault.open(facts) }
    }

    /// Only a book that has changed is written, so one that could not be read stays where it is.
    fn replace(&self, contact: &str, old: &Books, new: &Books, author: Author) -> Result<(), StoreError> {
        if new.cases != old.cases {
            self.shared.store.save(contact, &new.cases, author, self.shared.now())?;
        }
        if new.facts != old.facts {
            self.shared.store.save(contact, &new.facts, author, self.shared.now())?;
        }
        self.shared.events.changed();
        Ok(())
    }

    /// Changes the books as they are stored.
    fn change_stored(&self, contact: &str, author: Author, change: impl FnOnce(&mut Books)) -> Result<(), StoreError> {
        let old = self.stored(contact);
        let mut new = old.clone();
        change(&mut new);
        self.replace(contact, &old, &new, author)
    }
}
