//! Setting, giving and removing the passphrase.

use super::{Books, Facts, HEADER_ID, VaultError};
use crate::facts::book::FactBook;
use crate::facts::vault::{Header, MIN_PASSPHRASE, VaultState};
use crate::facts::withheld::Marks;
use crate::json::{self, Lookup, Value};
use crate::port::{Ask, CryptoAsk, NEVER};
use crate::profile::Casebook;
use crate::store::{Author, Record};
use std::rc::Rc;

/// How many contacts' facts are read before the page gets a turn.
const BOOKS_PER_STEP: usize = 100;

impl Facts {
    pub(super) async fn ask_cipher(&self, ask: CryptoAsk) -> Result<Value, VaultError> {
        Ok(self.shared.port.ask(Ask::Crypto(ask)).value(NEVER).await?)
    }

    /// Opens the sensitive facts and cases. Where there is no passphrase yet, this sets it and encrypts them.
    pub async fn unlock(&self, passphrase: String) -> Result<(), VaultError> {
        let locks = self.locks.get();
        // Each unlock replaces the key, so a second waits to be checked against the header that the first one sets.
        self.shared.port.wait(NEVER, || (Rc::strong_count(&self.unlocking) == 1).then_some(())).await;
        let _held_until_dropped = self.unlocking.clone();
        self.shared.pause().await;
        // Listing the ids unpacks a large store in steps, which the search for secrets would do in one block.
        self.shared.in_steps(self.shared.store.ids(FactBook::KIND), drop).await;
        let contacts = self.contacts_with_secrets();
        let mut ciphertexts = Vec::new();
        for batch in contacts.chunks(BOOKS_PER_STEP) {
            batch.iter().for_each(|contact| ciphertexts.extend(self.ciphertexts(contact)));
            self.shared.pause().await;
        }
        let header = self.header();
        // Where an import brought ciphertexts, the cipher accepts only the passphrase that made them.
        if header.is_none() && ciphertexts.is_empty() && passphrase.trim().chars().count() < MIN_PASSPHRASE {
            return Err(VaultError::ShortPassphrase);
        }
        let ask = CryptoAsk::Unlock { passphrase, header: header.clone(), ciphertexts };
        let opened = self.ask_cipher(ask).await?;
        if self.header().map(|now| now.check) != header.map(|then| then.check) {
            self.lock();
            return Err(VaultError::ChangedMeanwhile);
        } else if self.locks.get() != locks {
            self.lock();
            return Err(VaultError::LockedMeanwhile);
        }
        self.shared.save(HEADER_ID, &json::from_value::<Option<Header>>(opened.at("header"))?)?;
        self.vault_state();
        self.vault.borrow_mut().unlock(json::from_value(opened.at("known"))?);
        self.work_off_queue().await?;
        for (done, contact) in contacts.iter().enumerate() {
            if done % BOOKS_PER_STEP == BOOKS_PER_STEP - 1 {
                self.shared.pause().await;
            }
            self.tidy_secrets(contact).await?;
            for fact in self.books(contact).facts.0.iter().filter(|fact| fact.sensitive && !fact.is_locked()) {
                if !self.shared.store.get::<Marks>(contact).covers(fact) {
                    self.find_mentions(contact, fact).await;
                }
            }
        }
        Ok(self.shared.stored().await?)
    }

    /// Stores the contact's books again, which encrypts what is still plain and tidies what was locked.
    pub(in crate::engine) async fn tidy_secrets(&self, contact: &str) -> Result<(), VaultError> {
        self.save(contact, self.books(contact), Author::Owner).await
    }

    pub fn lock(&self) {
        self.locks.set(self.locks.get().wrapping_add(1));
        self.vault.borrow_mut().lock();
        self.shared.port.tell(Ask::Crypto(CryptoAsk::DropKey));
        self.shared.events.changed();
    }

    /// Stores the sensitive facts and cases in plain again.
    pub fn remove_passphrase(&self) -> Result<(), VaultError> {
        if self.vault_state() == VaultState::Locked {
            return Err(VaultError::RemovalWhileLocked);
        }
        self.drop_passphrase(false).map(drop)
    }

    /// Removes a forgotten passphrase, at the price of what is locked. It gives the number of facts among that.
    pub fn reset_passphrase(&self) -> Result<usize, VaultError> {
        self.drop_passphrase(true)
    }

    fn drop_passphrase(&self, deletes_locked: bool) -> Result<usize, VaultError> {
        let mut deleted = 0;
        self.vault_state();
        self.shared.store.transact::<VaultError>(|| {
            for contact in self.contacts_with_secrets() {
                let stored = self.stored(&contact);
                let Books { mut cases, facts: before } = self.open(stored.clone());
                let mut facts = self.vault.borrow().decrypted(stored.facts.clone());
                if deletes_locked {
                    facts.0.retain(|fact| !fact.is_locked());
                    for case in cases.cases.iter_mut().filter(|case| case.is_locked()) {
                        (case.title, case.encrypted) = (case.case_type.clone(), None);
                    }
                }
                deleted += stored.facts.0.len() - facts.0.len();
                self.mark_changes(&contact, &before, &facts, Author::Owner)?;
                self.replace(&contact, &stored, &Books { cases, facts }, Author::Owner)?;
            }
            Ok(self.shared.save(HEADER_ID, &None::<Header>)?)
        })?;
        self.queue.take();
        self.lock();
        Ok(deleted)
    }

    pub(super) fn contacts_with_secrets(&self) -> Vec<String> {
        let books = self.shared.store.scan_mentioning::<FactBook>("\"sensitive\":true");
        let mut contacts: Vec<String> = books.map(|(contact, _)| contact).collect();
        contacts.extend(self.shared.store.ids(Casebook::KIND));
        contacts.sort_unstable();
        contacts.dedup();
        contacts
    }

    pub(super) fn ciphertexts(&self, contact: &str) -> Vec<String> {
        let Books { facts: FactBook(facts), cases: Casebook { cases, .. } } = self.stored(contact);
        let encrypted = facts.iter().map(|fact| &fact.encrypted).chain(cases.iter().map(|case| &case.encrypted));
        encrypted.flatten().flat_map(|layers| layers.split(' ')).map(String::from).collect()
    }
}
