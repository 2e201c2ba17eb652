//! Where records are kept, and what can go wrong there.

use serde::Serialize;
use std::rc::Rc;
use thiserror::Error;

/// localStorage, or what the host gave in its place. The keys are those of one account, without their prefix.
pub trait Storage {
    fn get(&self, key: &str) -> Result<Option<String>, StoreError>;
    fn set(&self, key: &str, value: &str) -> Result<(), StoreError>;
    fn remove(&self, key: &str) -> Result<(), StoreError>;
    fn keys(&self, prefix: &str) -> Vec<String>;
    /// Without a database, the records are kept in this storage itself.
    fn database(&self) -> Option<&dyn Database>;
    /// Whether a write is on disk only after an `Ask::Flush`.
    fn writes_behind(&self) -> bool {
        false
    }
}

/// What a database can do at once. Reading is from its copy in memory, which a [`StoreRequest::Read`] fills.
pub trait Database {
    fn page_names(&self, prefix: &str) -> Vec<String>;
    fn page(&self, name: &str) -> Option<String>;
    /// The rest of the line after the first occurrence of `start`. The page is not copied.
    fn line(&self, name: &str, start: &str) -> Option<String>;
    /// Changes the copy in memory only.
    fn set_page(&self, name: &str, text: Option<&str>);
    /// Sends off a write that needs nothing more from this page, and so goes through even if the page closes next.
    fn put_now(&self, key: &str, text: &str);
    /// The part of the status that only the browser knows.
    fn space(&self) -> StorageStatus;
}

/// Each is one transaction.
#[derive(Debug)]
pub enum StoreRequest {
    /// Copies these pages into memory, or all. Answered by an object with the head and every journal entry.
    Read(Option<Vec<String>>),
    /// Answered by whether it went through. Other tabs are told if so.
    Write(Rc<Commit>),
    Close,
}

#[derive(Debug)]
pub struct Commit {
    /// Nothing is written unless this head is still the stored one.
    pub expected: Option<String>,
    /// A key with no text is deleted.
    pub puts: Vec<(String, Option<String>)>,
}

/// Why something could not be stored or read.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum StoreError {
    #[error("This page has no storage, or denies IndexedDB.")]
    Absent,
    #[error("The browser's storage is full.")]
    Full,
    #[error("The browser's storage (IndexedDB) does not answer.")]
    Stalled,
    #[error("What is in storage was written by a newer Snappy Brain. Update this one.")]
    Newer,
    /// With the browser's reason.
    #[error("Storage failed: {}.", .0.trim_end_matches('.'))]
    Failed(String),
    #[error("The brain cannot read who opted out, so it does not answer. {0}")]
    OptOutsUnknown(Box<StoreError>),
}

/// How the brain's storage is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StorageStatus {
    /// Whether the browser has promised not to evict the data. Null where it was not asked, or has not answered.
    pub persistent: Option<bool>,
    /// What the whole site uses, as the browser estimates it.
    pub used_bytes: Option<u64>,
    pub quota_bytes: Option<u64>,
    /// How many changes wait to be stored.
    pub unsaved: usize,
    /// Why the last try to read or write failed. It is tried again.
    pub error: Option<String>,
}
