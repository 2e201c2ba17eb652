//! Where the records are kept: in IndexedDB, or in memory for as long as the page lives.

use super::database::{Database, Failure, Transaction};
use super::rumour::Rumour;
use crate::json::Map;
use crate::memory::archive::format::{Head, Unreadable, head_key, owner};

use std::rc::Rc;
use web_sys::{AbortSignal, IdbTransactionMode};

/// What stopped an operation.
pub enum Setback {
    /// Another tab wrote first, or the records moved to memory. Starting again will work.
    Changed,
    Unreadable(Unreadable),
    /// The browser's reason.
    Refused(String),
}

/// One all-or-nothing change to a contact's records.
pub struct Change<'a> {
    /// The head that must still be stored.
    pub expected: Option<&'a Head>,
    /// The head to go on from. With another epoch than `expected`, it replaces the chat.
    pub base: Head,
    pub lines: &'a str,
}

pub struct Shelf {
    name: String,
    lifetime: AbortSignal,
    pub warn: Rc<dyn Fn(String)>,
    pub rumour: Rumour,
    /// IndexedDB is not used at all.
    unavailable: bool,
    /// Contacts whose stored records cannot be read, and so must not be touched.
    pub set_aside: Vec<String>,
    database: Option<Database>,
    memory: Map<String, crate::json::Value>,
}

impl Shelf {
    pub fn new(name: &str, lifetime: &AbortSignal, warn: Rc<dyn Fn(String)>) -> Self {
        let (name, lifetime) = (name.to_owned(), lifetime.clone());
        Self {
            rumour: Rumour::new(&name, &lifetime),
            name,
            lifetime,
            warn,
            unavailable: false,
            set_aside: Vec::new(),
            database: None,
            memory: Map::new(),
        }
    }

    pub fn close(&mut self) {
        self.database = None;
    }

    pub async fn get(&mut self, contact: &str, key: &str) -> Result<Option<String>, Setback> {
        match self.begin(Some(contact), IdbTransactionMode::Readonly).await {
            Some(transaction) => transaction.get(key).await.map_err(|failure| self.setback(failure)),
            None => Ok(self.memory.get(key).and_then(|value| value.as_str()).map(str::to_owned)),
        }
    }

    pub async fn head(&mut self, contact: &str) -> Result<Option<Head>, Setback> {
        let record = self.get(contact, &head_key(contact)).await?;
        record.map(|record| Head::read(&record).map_err(Setback::Unreadable)).transpose()
    }

    pub async fn keys(&mut self) -> Result<Vec<String>, Setback> {
        let mut keys = match self.begin(None, IdbTransactionMode::Readonly).await {
            Some(transaction) => transaction.keys().await.map_err(|failure| self.setback(failure))?,
            None => Vec::new(),
        };
        keys.retain(|key| !self.memory.contains_key(key));
        keys.extend(self.memory.keys().cloned());
        Ok(keys)
    }

    /// Returns the head that is stored now. A chat with no lines has none.
    pub async fn write(&mut self, contact: &str, change: Change<'_>) -> Result<Option<Head>, Setback> {
        let transaction = self.begin(Some(contact), IdbTransactionMode::Readwrite).await;
        let written = self.write_in(transaction, contact, change).await;
        self.rumour.spread();
        written.unwrap_or_else(|failure| Err(self.setback(failure)))
    }

    async fn write_in(
        &mut self,
        transaction: Option<Transaction>,
        contact: &str,
        Change { expected, base: mut head, mut lines }: Change<'_>,
    ) -> Result<Result<Option<Head>, Setback>, Failure> {
        let key = head_key(contact);
        let stored = match &transaction {
            Some(transaction) => transaction.get(&key).await?,
            None => self.memory.get(&key).and_then(|value| value.as_str()).map(str::to_owned),
        };
        if stored != expected.map(Head::write) {
            return Ok(Err(Setback::Changed));
        }
        if let Some(replaced) = expected.filter(|expected| expected.epoch != head.epoch) {
            for number in 0..replaced.pages {
                self.set(&transaction, replaced.page_key(contact, number), None).await?;
            }
        }
        while let Some((number, page)) = head.fill(&mut lines) {
            self.set(&transaction, head.page_key(contact, number), Some(page)).await?;
        }
        let head = Some(head).filter(|head| head.pages > 0 || !head.tail.is_empty());
        self.set(&transaction, key, head.as_ref().map(Head::write)).await?;
        if let Some(transaction) = transaction {
            transaction.commit().await?;
        }
        Ok(Ok(head))
    }

    async fn set(&mut self, to: &Option<Transaction>, key: String, value: Option<String>) -> Result<(), Failure> {
        match (to, value) {
            (Some(transaction), value) => transaction.set(&key, value.as_deref()).await?,
            (None, Some(value)) => drop(self.memory.insert(key, value.into())),
            (None, None) => drop(self.memory.remove(&key)),
        }
        Ok(())
    }

    /// Deletes the contact's records, readable or not.
    pub async fn erase(&mut self, contact: &str) -> Result<(), Setback> {
        self.memory.retain(|key, _| owner(key) != Some(contact));
        self.set_aside.retain(|other| other != contact);
        let Some(transaction) = self.begin(None, IdbTransactionMode::Readwrite).await else { return Ok(()) };
        let erased = async {
            for key in transaction.keys().await?.iter().filter(|key| owner(key) == Some(contact)) {
                transaction.set(key, None).await?;
            }
            transaction.commit().await
        };
        // A hang must not pass for success, as it would on a second try in memory.
        let erased = erased.await.map_err(|failure| Setback::Refused(reason(failure)));
        self.rumour.spread();
        erased
    }

    /// A transaction, or `None` where the records are in memory.
    async fn begin(&mut self, contact: Option<&str>, mode: IdbTransactionMode) -> Option<Transaction> {
        if self.unavailable || self.set_aside.iter().any(|other| Some(other.as_str()) == contact) {
            return None;
        }
        // Said before a write as well as after, so that it has arrived by the time that the write is done.
        if mode == IdbTransactionMode::Readwrite {
            self.rumour.spread();
        }
        // The connection closes when another tab upgrades or deletes the database. Opening it again tells which.
        if let Some(transaction) = self.database.as_ref().and_then(|database| database.begin(mode).ok()) {
            return Some(transaction);
        }
        let opened = Database::open(&self.name, &self.lifetime).await;
        let begun = opened.and_then(|database| self.database.insert(database).begin(mode));
        begun.map_err(|failure| self.give_up(failure)).ok()
    }

    fn setback(&mut self, failure: Failure) -> Setback {
        match failure {
            Failure::Refused(reason) => Setback::Refused(reason),
            Failure::Hung => {
                self.give_up(failure);
                Setback::Changed
            }
        }
    }

    fn give_up(&mut self, failure: Failure) {
        let sentence = format!(
            "IndexedDB cannot be used ({}), so the archive holds only what the host has and what is said until the \
             page is closed.",
            reason(failure)
        );
        self.close();
        self.unavailable = true;
        (self.warn)(sentence);
    }
}

fn reason(failure: Failure) -> String {
    match failure {
        Failure::Hung => "it does not answer, or another tab blocks it".into(),
        Failure::Refused(reason) => reason,
    }
}
