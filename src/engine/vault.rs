//! The passphrase, and reading and writing facts through it.

use super::Engine;
use crate::json::{self, Lookup, Value};
use crate::facts::book::{Fact, FactBook};
use crate::memory::store::{Author, Record, Shelf};
use crate::facts::vault::{self, Header, Vault, VaultState};
use crate::port::{Ask, CryptoAsk, NEVER};

const HEADER_ID: &str = "header";

impl Record for Option<Header> {
    const SHELF: Shelf = Shelf("vault");
}

impl Engine {
    /// Follows another tab that set, changed or removed the passphrase.
    pub fn vault_state(&self) -> VaultState {
        let header = self.store.load::<Option<Header>>(HEADER_ID);
        if self.vault_header.replace(header.clone()) != header {
            self.vault.replace(Vault::new(header.as_ref()));
        }
        self.vault.borrow().state()
    }

    /// Opens the sensitive facts. Where there is no passphrase yet, this sets it and encrypts them.
    pub async fn unlock(&self, passphrase: String) -> Result<(), String> {
        let contacts = self.store.ids(FactBook::SHELF);
        let ciphertexts = contacts.iter().flat_map(|it| vault::ciphertexts(&self.store.load(it)).collect::<Vec<_>>());
        let header: Option<Header> = self.store.load(HEADER_ID);
        let ask = CryptoAsk::Unlock { passphrase, header: header.clone(), ciphertexts: ciphertexts.collect() };
        let opened = self.port.ask(Ask::Crypto(ask)).value(NEVER).await?;
        if self.store.load::<Option<Header>>(HEADER_ID) != header {
            return Err("The passphrase was changed meanwhile. Try again.".into());
        }
        self.save(HEADER_ID, &json::from_value::<Option<Header>>(opened.at("header"))?)?;
        self.vault_state();
        let text = |pair: &Value, at: usize| pair.get(at).and_then(Value::as_str).unwrap_or_default().to_owned();
        self.vault
            .borrow_mut()
            .unlock(opened.list("known").iter().map(|pair| (text(pair, 0), text(pair, 1))).collect());
        for contact in &contacts {
            let stored = self.store.load(contact);
            let plain = self.vault.borrow().waiting(stored);
            self.encrypt(contact, plain, Author::Owner).await?;
        }
        Ok(())
    }

    pub fn lock(&self) {
        self.vault.borrow_mut().lock();
        self.port.tell(Ask::Crypto(CryptoAsk::DropKey));
        self.changed();
    }

    /// Stores the sensitive facts in plain again.
    pub fn remove_passphrase(&self) -> Result<(), String> {
        if self.vault_state() == VaultState::Locked {
            return Err("Unlock with the passphrase before you remove it.".into());
        }
        self.store.all_or_nothing(&mut || {
            for contact in self.store.ids(FactBook::SHELF) {
                let stored = self.store.load(&contact);
                let plain = self.vault.borrow().decrypted(stored);
                self.save(&contact, &plain)?;
            }
            self.save(HEADER_ID, &None::<Header>)
        })?;
        self.lock();
        Ok(())
    }

    /// The contact's facts, with the values of those that are unlocked.
    pub(super) fn fact_book(&self, contact: &str) -> FactBook {
        self.vault_state();
        let stored = self.store.load(contact);
        self.vault.borrow().open(stored)
    }

    pub(super) fn admit_fact(&self, fact: &Fact) -> Result<(), String> {
        self.vault_state();
        self.vault.borrow().admit(fact)
    }

    pub(super) async fn save_facts(&self, contact: &str, book: FactBook, author: Author) -> Result<(), String> {
        let waiting = self.save_plain_facts(contact, book, author)?;
        self.encrypt(contact, waiting, author).await
    }

    /// Writes what needs no encryption, and gives the facts that do.
    pub(super) fn save_plain_facts(&self, contact: &str, book: FactBook, author: Author) -> Result<Vec<Fact>, String> {
        self.vault_state();
        let (safe, waiting) = self.vault.borrow().close(book);
        self.store.save(contact, &safe, author, self.now())?;
        self.changed();
        waiting.iter().try_for_each(|fact| self.admit_fact(fact))?;
        Ok(waiting)
    }

    pub(super) async fn encrypt(&self, contact: &str, facts: Vec<Fact>, author: Author) -> Result<(), String> {
        for fact in facts {
            let ciphertext = self.port.ask(Ask::Crypto(CryptoAsk::Encrypt(vault::payload(&fact)))).value(NEVER).await?;
            if author == Author::Brain && self.was_forgotten_since(contact, fact.updated_at) {
                break;
            }
            let mut stored = self.store.load(contact);
            self.vault.borrow_mut().put(&mut stored, fact, ciphertext.as_str().unwrap_or_default().into());
            self.store.save(contact, &stored, author, self.now())?;
            self.changed();
        }
        Ok(())
    }
}
