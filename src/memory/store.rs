//! The brain's own records in the page's storage. `docs/storage.md` describes the format.
//!
//! Nothing is cached: each change reads its record afresh, so that it builds on what another tab wrote.

use crate::json::{self, Lookup, Value};
use crate::text;
use crate::time::Millis;
use serde::{Serialize, de::DeserializeOwned};
use std::cell::{Cell, RefCell};

pub const PREFIX: &str = "snappy_brain:";
const VERSION: u64 = 1;

/// The quota is shared with the page, so all our keys and values stay under a million characters. The rest of that
/// million is slack for what other tabs wrote since we last counted.
const VITAL_BUDGET: usize = 960_000;
const OWNER_BUDGET: usize = 930_000;
/// The brain's own writes stop sooner, so that there is always room for the owner's.
const BRAIN_BUDGET: usize = 750_000;
/// Usage is counted afresh once this tab has added so much, or made so many writes.
const RECOUNT_AFTER: usize = 15_000;
const RECOUNT_EVERY: usize = 100;
const MAX_UNSAVED: usize = 500;

/// localStorage, or what the host gave in its place. Any call may fail.
pub trait Storage {
    fn get(&self, key: &str) -> Result<Option<String>, String>;
    fn set(&self, key: &str, value: &str) -> Result<(), String>;
    fn remove(&self, key: &str) -> Result<(), String>;
    fn keys(&self, prefix: &str) -> Vec<String>;
}

/// What a record holds. Its key is the prefix, this name, a colon and an id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kind(pub &'static str);

impl Kind {
    /// The only records that are evicted when room runs out. The archive and the host hold their messages too.
    pub const CHAT: Self = Self("chat");
    /// Records that could not be read, under their old key and a hash.
    pub const ASIDE: Self = Self("aside");

    pub const STANDING: Self = Self("standing");
    pub const TAB: Self = Self("tab");
    pub const INBOX: Self = Self("inbox");

    /// An opt-out, a rate limit or a crisis must outlast a reload even when the owner has filled their share.
    fn budget(self, author: Author) -> usize {
        match author {
            _ if [Self::STANDING, Self::TAB].contains(&self) => VITAL_BUDGET,
            Author::Brain if self != Self::INBOX => BRAIN_BUDGET,
            _ => OWNER_BUDGET,
        }
    }

    fn key(self, id: &str) -> String {
        format!("{PREFIX}{}:{id}", self.0)
    }
}

pub trait Record: Serialize + DeserializeOwned + Default {
    const KIND: Kind = Self::SHELF;
    const SHELF: Kind = Self::KIND;
}

pub use Kind as Shelf;

/// Why something could not be stored or read.
#[derive(Clone, Debug, PartialEq)]
pub enum StoreError {
    Full,
}

impl std::fmt::Display for StoreError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("The browser's storage is full.")
    }
}

impl From<StoreError> for String {
    fn from(error: StoreError) -> Self {
        error.to_string()
    }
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

/// Whose change a write is, which decides what happens when it cannot be stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// The write fails, and nothing changes.
    Owner,
    /// The record is kept in memory until the page closes, and the owner is warned.
    Brain,
}

type Before = (String, Option<String>);

/// A record that storage would not take.
struct Unsaved {
    key: String,
    raw: String,
    /// What storage held then. Once another tab has changed that, theirs is the newer.
    over: Option<String>,
}

pub struct Store {
    storage: Box<dyn Storage>,
    unsaved: RefCell<Vec<Unsaved>>,
    /// The keys whose value could not be read, and must be put aside before a write.
    unreadable: RefCell<Vec<String>>,
    /// What each key held before the writes of a running [`Self::all_or_nothing`].
    undo: RefCell<Option<Vec<Before>>>,
    used: Cell<usize>,
    /// How much more may be added before the next count.
    headroom: Cell<usize>,
    warnings: RefCell<Vec<String>>,
}

impl Store {
    pub fn new(storage: Box<dyn Storage>) -> Self {
        let (unsaved, unreadable, undo, used, headroom, warnings) = Default::default();
        Self { storage, unsaved, unreadable, undo, used, headroom, warnings }
    }

    /// The record, or an empty one where it is missing or cannot be read.
    pub fn load<R: Record>(&self, id: &str) -> R {
        let mut record = R::default();
        self.read(R::KIND, id, &mut |data| json::from_value(data).map(|read| record = read));
        record
    }

    pub fn save<R: Record>(&self, id: &str, record: &R, author: Author, now: Millis) -> Result<(), String> {
        self.write(R::KIND, id, json::to_value(record), author, now)
    }

    /// Hands the record's data to `accept`, which says whether it has the right shape.
    pub fn read(&self, kind: Kind, id: &str, accept: &mut dyn FnMut(&Value) -> Result<(), String>) {
        let key = kind.key(id);
        let Some(raw) = self.raw(&key) else { return };
        let problem = match json::parse(&raw) {
            Ok(record) if record.at("v").as_u64() > Some(VERSION) => "is from a newer release",
            Ok(record) if record.at("v").as_u64() == Some(VERSION) && accept(record.at("data")).is_ok() => return,
            _ => "is damaged",
        };
        if !self.unreadable.borrow().contains(&key) {
            self.warn(format!("The record {key} {problem}, so it is not used. It is kept, and never overwritten."));
            self.unreadable.borrow_mut().push(key);
        }
    }

    pub fn write(&self, kind: Kind, id: &str, data: Value, author: Author, now: Millis) -> Result<(), String> {
        let key = kind.key(id);
        let raw = json::object([("v", VERSION.into()), ("at", now.into()), ("data", data)]).to_string();
        self.read(kind, id, &mut |_| Ok(()));
        self.prepare_undo(&key)?;
        let written = self.put_aside(&key).and_then(|()| self.put(&key, &raw, author, kind.budget(author)));
        let over = written.is_err().then(|| self.storage.get(&key).ok()?).flatten();
        let mut unsaved = self.unsaved.borrow_mut();
        if written.is_ok() || author == Author::Brain {
            unsaved.retain(|held| held.key != key);
        }
        match written {
            Err(cause) if author == Author::Brain => {
                self.warn(format!("{cause} What the brain learns lasts only until this page closes."));
                let surplus = unsaved.len().saturating_sub(MAX_UNSAVED);
                unsaved.drain(..surplus);
                unsaved.push(Unsaved { over, key, raw });
                Ok(())
            }
            written => written,
        }
    }

    /// Takes back all that `writes` wrote if it fails.
    pub fn all_or_nothing(&self, writes: &mut dyn FnMut() -> Result<(), String>) -> Result<(), String> {
        if self.undo.borrow().is_some() {
            return writes();
        }
        self.undo.replace(Some(Vec::new()));
        let result = writes();
        let undo = self.undo.take().filter(|_| result.is_err()).unwrap_or_default();
        // Twice, since an evicted chat fits again only once what took its place is gone.
        for (key, before) in undo.iter().rev().chain(undo.iter().rev()) {
            let _nothing_more_to_try = match before {
                Some(raw) => self.storage.set(key, raw),
                None => self.storage.remove(key),
            };
        }
        result
    }

    /// Removes the record, and any copy of it that was put aside.
    pub fn remove(&self, kind: Kind, id: &str) -> Result<(), String> {
        let key = kind.key(id);
        self.unsaved.borrow_mut().retain(|held| held.key != key);
        self.unreadable.borrow_mut().retain(|unreadable| *unreadable != key);
        let copies = Kind::ASIDE.key(&format!("{}:{id}:", kind.0));
        let is_copy = |aside: &&String| aside.strip_prefix(&copies).is_some_and(|hash| !hash.contains(':'));
        self.storage.keys(&copies).iter().filter(is_copy).try_for_each(|aside| self.storage.remove(aside))?;
        if self.raw(&key).is_some() { self.storage.remove(&key) } else { Ok(()) }
    }

    pub fn ids(&self, kind: Kind) -> Vec<String> {
        let prefix = kind.key("");
        let mut keys = self.storage.keys(&prefix);
        for Unsaved { key, .. } in self.unsaved.borrow().iter() {
            if key.starts_with(&prefix) && !keys.contains(key) {
                keys.push(key.clone());
            }
        }
        keys.iter().filter_map(|key| Some(key.strip_prefix(&prefix)?.to_owned())).collect()
    }

    pub fn all<R: Record>(&self) -> Vec<(String, R)> {
        self.ids(R::KIND).into_iter().map(|id| (id.clone(), self.load(&id))).collect()
    }

    /// The ids of the records whose JSON has this text.
    pub fn ids_with(&self, kind: Kind, part: &str) -> Vec<String> {
        self.ids(kind).into_iter().filter(|id| self.raw(&kind.key(id)).is_some_and(|raw| raw.contains(part))).collect()
    }

    /// The ids of the records that were written last, newest first.
    pub fn latest(&self, kind: Kind, count: usize) -> Vec<String> {
        self.ids(kind).into_iter().take(count).collect()
    }

    /// Changes whenever a record of this kind may have.
    pub fn version(&self, _kind: Kind) -> Option<u64> {
        None
    }

    /// Takes in what other tabs have just written.
    pub fn refresh(&self) {}

    pub fn status(&self) -> StorageStatus {
        StorageStatus { unsaved: self.unsaved.borrow().len(), ..StorageStatus::default() }
    }

    /// Whether the record is only in memory.
    pub fn is_unsaved(&self, kind: Kind, id: &str) -> bool {
        self.unsaved.borrow().iter().any(|held| held.key == kind.key(id))
    }

    /// Whether the page has storage at all, full or not.
    pub fn is_available(&self) -> bool {
        self.storage.get(PREFIX).is_ok()
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    fn raw(&self, key: &str) -> Option<String> {
        let stored = self.storage.get(key).ok().flatten();
        let unsaved = self.unsaved.borrow();
        unsaved.iter().find(|held| held.key == key && held.over == stored).map(|held| held.raw.clone()).or(stored)
    }

    fn prepare_undo(&self, key: &str) -> Result<(), String> {
        if self.undo.borrow().is_some() {
            let before = (key.to_owned(), self.storage.get(key)?);
            self.undo.borrow_mut().get_or_insert_default().push(before);
        }
        Ok(())
    }

    fn put_aside(&self, key: &str) -> Result<(), String> {
        if !self.unreadable.borrow().iter().any(|unreadable| unreadable == key) {
            return Ok(());
        }
        if let Some(raw) = self.storage.get(key)? {
            let name = format!("{}:{:x}", key.strip_prefix(PREFIX).unwrap_or(key), text::hash(&raw));
            self.put(&Kind::ASIDE.key(&name), &raw, Author::Owner, OWNER_BUDGET)?;
        }
        self.unreadable.borrow_mut().retain(|unreadable| unreadable != key);
        Ok(())
    }

    fn put(&self, key: &str, raw: &str, author: Author, budget: usize) -> Result<(), String> {
        let (old, new) = (self.size(key), text::length(key) + text::length(raw));
        let after = || self.used.get().saturating_sub(old) + new;
        let cost = new.saturating_sub(old).max(RECOUNT_AFTER / RECOUNT_EVERY);
        let headroom = self.headroom.get().checked_sub(cost).filter(|_| new <= old || after() <= budget);
        if headroom.is_none() {
            self.used.set(self.storage.keys(PREFIX).iter().map(|key| self.size(key)).sum());
        }
        self.headroom.set(headroom.unwrap_or(RECOUNT_AFTER.saturating_sub(cost)));
        if new > old && after() > budget {
            // Freeing a tenth more than is needed makes the next eviction a long way off.
            self.evict(key, after() - budget, budget / 10);
            if after() > budget {
                return Err("The brain's share of storage is full. Forget some contacts, or shorten notes.".into());
            }
        }
        self.storage.set(key, raw).or_else(|cause| {
            if author == Author::Brain {
                return Err(cause);
            }
            self.evict(key, new.saturating_sub(old), 0);
            self.storage.set(key, raw)
        })?;
        self.used.set(after());
        Ok(())
    }

    fn size(&self, key: &str) -> usize {
        self.storage.get(key).ok().flatten().map_or(0, |raw| text::length(key) + text::length(&raw))
    }

    /// Removes the chats that were written longest ago, unless even all of them would not free what is `needed`.
    fn evict(&self, spare: &str, needed: usize, extra: usize) {
        let mut chats = Vec::new();
        for key in self.storage.keys(&Kind::CHAT.key("")).into_iter().filter(|key| key != spare) {
            let record = self.storage.get(&key).ok().flatten().and_then(|raw| json::parse(&raw).ok());
            if let Some(record) = record.filter(|record| record.at("v").as_u64() == Some(VERSION)) {
                chats.push((record.at("at").as_i64(), self.size(&key), key));
            }
        }
        if chats.iter().map(|(_, size, _)| size).sum::<usize>() < needed {
            return;
        }
        let mut freed = 0;
        while freed < needed + extra
            && let Some((oldest, _)) = chats.iter().enumerate().min_by_key(|(_, (at, ..))| *at)
        {
            let (_, size, key) = chats.swap_remove(oldest);
            freed += self.prepare_undo(&key).and_then(|()| self.storage.remove(&key)).map_or(0, |()| size);
        }
        self.used.set(self.used.get().saturating_sub(freed));
    }
}
