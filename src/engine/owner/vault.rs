//! The passphrase, and reading and writing facts through it.

mod cases;
mod error;
mod queue;
mod rekey;

pub use error::VaultError;
pub(in crate::engine) use queue::Secret;

use crate::engine::shared::{Shared, Tidy};
use crate::facts::book::{Fact, FactBook, FactError};
use crate::facts::vault::{self, Header, MIN_PASSPHRASE, Vault, VaultState};
use crate::facts::withheld::Marks;
use crate::json::{self, Lookup, Value};
use crate::port::{Ask, CryptoAsk, NEVER};
use crate::profile::Casebook;
use crate::store::{Author, Kind, Record};
use queue::Queued;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

const HEADER_ID: &str = "header";
/// How many contacts' facts are read before the page gets a turn.
const BOOKS_PER_STEP: usize = 100;

impl Record for Option<Header> {
    const KIND: Kind = Kind("vault");
}

pub struct Facts {
    pub(super) shared: Rc<Shared>,
    vault: RefCell<Vault>,
    queue: RefCell<VecDeque<Rc<Queued>>>,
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
        self.shared.store.load(HEADER_ID)
    }

    async fn ask_cipher(&self, ask: CryptoAsk) -> Result<Value, VaultError> {
        self.shared.port.ask(Ask::Crypto(ask)).value(NEVER).await.map_err(VaultError::Cipher)
    }

    /// Opens the sensitive facts and cases. Where there is no passphrase yet, this sets it and encrypts them.
    pub async fn unlock(&self, passphrase: String) -> Result<(), VaultError> {
        let locks = self.locks.get();
        // Each unlock replaces the key, so a second waits to be checked against the header that the first one sets.
        self.shared.port.wait(NEVER, || (Rc::strong_count(&self.unlocking) == 1).then_some(())).await;
        let _held_until_dropped = self.unlocking.clone();
        self.shared.pause().await;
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
        let text = |pair: &Value, at: usize| pair.get(at).and_then(Value::as_str).unwrap_or_default().to_owned();
        self.vault
            .borrow_mut()
            .unlock(opened.list("known").iter().map(|pair| (text(pair, 0), text(pair, 1))).collect());
        self.work_off_queue().await?;
        for (done, contact) in contacts.iter().enumerate() {
            if done % BOOKS_PER_STEP == BOOKS_PER_STEP - 1 {
                self.shared.pause().await;
            }
            self.tidy_secrets(contact).await?;
            for fact in self.book(contact).0.iter().filter(|fact| fact.sensitive && !fact.is_locked()) {
                if !self.shared.store.load::<Marks>(contact).covers(fact) {
                    self.find_mentions(contact, fact).await;
                }
            }
        }
        Ok(self.shared.stored().await?)
    }

    /// Stores the contact's books again, which encrypts what is still plain and tidies what was locked.
    pub(in crate::engine) async fn tidy_secrets(&self, contact: &str) -> Result<(), VaultError> {
        let plain = self.save_plain_cases(contact, self.casebook(contact), Author::Owner)?;
        self.store_secrets(contact, plain).await?;
        self.save_book(contact, self.whole_book(contact), Author::Owner).await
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
        self.shared.store.all_or_nothing::<VaultError>(&mut || {
            for contact in self.contacts_with_secrets() {
                self.decrypt_cases(&contact, deletes_locked)?;
                let stored: FactBook = self.shared.store.load(&contact);
                let mut plain = self.vault.borrow().decrypted(stored.clone());
                plain.0.retain(|fact| !(deletes_locked && fact.is_locked()));
                deleted += stored.0.len() - plain.0.len();
                if plain != stored {
                    self.mark_changes(&contact, &self.book(&contact), &plain, Author::Owner)?;
                    self.shared.save(&contact, &plain)?;
                }
            }
            Ok(self.shared.save(HEADER_ID, &None::<Header>)?)
        })?;
        self.queue.take();
        self.lock();
        Ok(deleted)
    }

    fn contacts_with_secrets(&self) -> Vec<String> {
        let books = self.shared.store.scan_mentioning::<FactBook>("\"sensitive\":true");
        let mut contacts: Vec<String> = books.map(|(contact, _)| contact).collect();
        contacts.extend(self.shared.store.ids(Casebook::KIND));
        contacts.sort_unstable();
        contacts.dedup();
        contacts
    }

    fn ciphertexts(&self, contact: &str) -> Vec<String> {
        let (FactBook(facts), Casebook { cases, .. }) =
            (self.shared.store.load(contact), self.shared.store.load(contact));
        let encrypted = facts.iter().map(|fact| &fact.encrypted).chain(cases.iter().map(|case| &case.encrypted));
        encrypted.flatten().flat_map(|layers| layers.split(' ')).map(String::from).collect()
    }

    /// The contact's facts, with the values of those that are unlocked.
    pub(in crate::engine) fn book(&self, contact: &str) -> FactBook {
        let mut book = self.whole_book(contact);
        book.tidy(self.shared.hidden_before());
        book
    }

    /// With the quotes that have expired by the calendar, and are not deleted yet.
    fn whole_book(&self, contact: &str) -> FactBook {
        self.vault_state();
        let stored = self.shared.store.load(contact);
        self.vault.borrow().open(stored)
    }

    pub(in crate::engine) fn admit(&self, fact: &Fact) -> Result<(), FactError> {
        self.vault_state();
        self.vault.borrow().admit(fact)
    }

    pub(in crate::engine) async fn save_book(
        &self,
        contact: &str,
        book: FactBook,
        author: Author,
    ) -> Result<(), VaultError> {
        let waiting = self.save_plain(contact, book, author)?;
        self.encrypt(contact, waiting, author).await
    }

    /// Writes what needs no encryption, and gives the facts that do.
    pub(in crate::engine) fn save_plain(
        &self,
        contact: &str,
        book: FactBook,
        author: Author,
    ) -> Result<Vec<Fact>, VaultError> {
        let waiting = self.write_plain(contact, book, author)?;
        waiting.iter().try_for_each(|fact| self.admit(fact))?;
        Ok(waiting)
    }

    fn write_plain(&self, contact: &str, mut book: FactBook, author: Author) -> Result<Vec<Fact>, VaultError> {
        let (before, stored) = (self.whole_book(contact), self.shared.store.load::<FactBook>(contact));
        for fact in book.0.iter_mut().filter(|fact| fact.quote.is_none()) {
            let is_same = |old: &&Fact| old.value == fact.value && old.updated_at == fact.updated_at;
            fact.quote = before.get(fact.case_id, &fact.key).filter(is_same).and_then(|old| old.quote.clone());
        }
        book.tidy(self.shared.expired_before());
        let (mut safe, waiting) = self.vault.borrow().close(book.clone());
        // A plain fact that turns sensitive stays as it was until its ciphertext is ready.
        for (place, old) in stored.0.into_iter().enumerate() {
            if book.get(old.case_id, &old.key).is_some() && safe.get(old.case_id, &old.key).is_none() {
                safe.0.insert(place.min(safe.0.len()), old);
            }
        }
        self.mark_changes(contact, &before, &book, author)?;
        self.shared.store.save(contact, &safe, author, self.shared.now())?;
        self.shared.events.changed();
        Ok(waiting)
    }

    pub(in crate::engine) async fn encrypt(
        &self,
        contact: &str,
        facts: Vec<Fact>,
        author: Author,
    ) -> Result<(), VaultError> {
        let is_stored =
            |fact: &Fact| self.shared.store.load::<FactBook>(contact).get(fact.case_id, &fact.key).is_some();
        let forgotten = self.shared.standing(contact).forgotten;
        for fact in facts {
            let was_stored = is_stored(&fact);
            let ciphertext = self.ask_cipher(CryptoAsk::Encrypt(vault::payload(&fact))).await?;
            let is_outdated = author == Author::Brain && self.shared.was_forgotten_since(contact, fact.updated_at);
            if is_outdated || self.shared.standing(contact).forgotten != forgotten {
                break;
            } else if was_stored && !is_stored(&fact) {
                continue;
            }
            let mut stored = self.shared.store.load(contact);
            self.vault.borrow_mut().put(&mut stored, fact.clone(), ciphertext.as_str().unwrap_or_default().into());
            self.shared.store.save(contact, &stored, author, self.shared.now())?;
            self.find_mentions(contact, &fact).await;
            self.shared.events.changed();
        }
        Ok(())
    }
}
