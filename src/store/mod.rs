//! The brain's own records: `read` gets and scans them, and `write` changes them in transactions.
//! `docs/reference/storage.md` describes the format.
//!
//! Reads and writes are synchronous. A write joins the pending changes, which every read sees, and is copied to a
//! journal in case the page closes. A commit later merges it into whatever the database holds by then. Where there is
//! no database, the merge goes straight into the page's storage.

mod backend;
mod change;
mod commit;
mod journal;
mod merge;
mod migrate;
mod pages;
mod pending;
mod read;
mod record;
mod write;

pub use backend::{Commit, Database, Storage, StorageStatus, StoreError, StoreRequest};
pub use commit::StoreProgress;
pub use pages::{DAMAGED, HEAD, JOURNAL, is_crowded, page_number};
pub use record::{Kind, Record, Unreadable};
pub use write::Author;

use pending::Unwritten;
use std::cell::{Cell, RefCell};

pub struct Store {
    storage: Box<dyn Storage>,
    /// Names this page load.
    writer: String,
    pending: RefCell<Unwritten>,
    pub progress: StoreProgress,
    head: RefCell<pages::StoreHead>,
    journal: journal::Journal,
    migration: migrate::Migration,
    /// Set while [`Self::transact`] runs: the owner, once any of its writes is theirs.
    group: Cell<Option<Author>>,
    /// The keys whose value could not be read, and must be put aside before a write.
    unreadable: RefCell<Vec<String>>,
    warnings: RefCell<Vec<String>>,
}

impl Store {
    pub fn new(storage: Box<dyn Storage>, seed: u64) -> Self {
        let progress = StoreProgress::new(storage.database().is_some());
        let (pending, head, journal, migration, group, unreadable, warnings) = Default::default();
        let writer = format!("{seed:x}");
        Self { storage, writer, pending, progress, head, journal, migration, group, unreadable, warnings }
    }

    /// Whether the page has storage at all, full or not.
    pub fn is_available(&self) -> bool {
        self.database().is_some() || self.storage.get(HEAD) != Err(StoreError::Absent)
    }

    pub fn status(&self) -> StorageStatus {
        StorageStatus {
            unsaved: self.pending.borrow().iter().count(),
            error: self.progress.error().map(|error| error.to_string()),
            ..self.database().map(Database::space).unwrap_or_default()
        }
    }

    /// For the few keys that belong in the page's own storage, and are no records.
    pub fn page_storage(&self) -> &dyn Storage {
        &*self.storage
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    fn database(&self) -> Option<&dyn Database> {
        self.storage.database().filter(|_| self.progress.uses_database.get())
    }
}
