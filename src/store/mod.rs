//! The brain's own records. `docs/reference/storage.md` describes the format.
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
mod record;

pub use backend::{Commit, Database, Storage, StorageStatus, StoreError, StoreRequest};
pub use commit::StoreProgress;
pub use pages::{HEAD, JOURNAL, page_number};
pub use record::{Kind, Record, Unreadable};

use crate::json::{self, Value};
use crate::text;
use crate::time::Millis;
use change::Change;
use pending::Unwritten;
use std::cell::{Cell, RefCell};

/// Whose change a write is, which decides what happens when it cannot be stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// The write fails, and nothing changes.
    Owner,
    /// It takes effect all the same, and is tried again.
    Brain,
}

pub struct Store {
    storage: Box<dyn Storage>,
    /// Names this page load.
    writer: String,
    pending: RefCell<Unwritten>,
    pub progress: StoreProgress,
    head: RefCell<pages::StoreHead>,
    journal: journal::Journal,
    migration: migrate::Migration,
    /// Set while [`Self::all_or_nothing`] runs: the owner, once any of its writes is theirs.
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

    /// The record, or an empty one where it is missing or cannot be read.
    pub fn load<R: Record>(&self, id: &str) -> R {
        let mut record = R::default();
        self.read(R::KIND, id, &mut |data| json::from_value(data).map(|read| record = read).is_ok());
        record
    }

    pub fn all<R: Record>(&self) -> Vec<(String, R)> {
        self.ids(R::KIND).into_iter().map(|id| (id.clone(), self.load(&id))).collect()
    }

    /// Hands the record's data to `accept`, which says whether it has the right shape.
    pub fn read(&self, kind: Kind, id: &str, accept: &mut dyn FnMut(&Value) -> bool) {
        let key = kind.key(id);
        let Some(raw) = self.raw(&key) else { return };
        match record::data_of(&raw).and_then(|data| accept(&data).then_some(()).ok_or(Unreadable::Damaged)) {
            Ok(()) => self.unreadable.borrow_mut().retain(|unreadable| *unreadable != key),
            Err(why) => self.report(key, why),
        }
    }

    /// Changes whenever a record of this kind may have. Without a database that cannot be known.
    pub fn version(&self, kind: Kind) -> Option<u64> {
        self.database().map(|_| self.pending.borrow().versions.of(kind.0))
    }

    /// When the record was last written, if there is one.
    pub fn written_at(&self, kind: Kind, id: &str) -> Option<Millis> {
        self.raw(&kind.key(id)).map(|raw| record::time_of(&raw))
    }

    /// Whether the last read of the record found it damaged.
    pub fn is_unreadable(&self, kind: Kind, id: &str) -> bool {
        self.unreadable.borrow().contains(&kind.key(id))
    }

    pub fn ids(&self, kind: Kind) -> Vec<String> {
        self.index(kind, "").into_iter().map(|(id, _)| id).collect()
    }

    /// The ids of the records whose JSON has this text. None is parsed.
    pub fn ids_with(&self, kind: Kind, part: &str) -> Vec<String> {
        let has_it = |id: &String| self.raw(&kind.key(id)).is_some_and(|raw| raw.contains(part));
        self.index(kind, part).into_iter().map(|(id, _)| id).filter(has_it).collect()
    }

    /// The ids of the records that were written last, newest first.
    pub fn latest(&self, kind: Kind, count: usize) -> Vec<String> {
        let mut latest = self.index(kind, "");
        latest.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        latest.truncate(count);
        latest.into_iter().map(|(id, _)| id).collect()
    }

    pub fn save<R: Record>(&self, id: &str, record: &R, author: Author, now: Millis) -> Result<(), StoreError> {
        self.change(R::KIND.key(id), &json::to_value(record), Some(json::to_value(&R::default())), author, now)
    }

    /// Replaces the record whole, where [`Self::save`] merges.
    pub fn write(&self, kind: Kind, id: &str, data: Value, author: Author, now: Millis) -> Result<(), StoreError> {
        self.change(kind.key(id), &data, None, author, now)
    }

    /// Removes the record whatever it holds by now, and any copy of it that was put aside.
    pub fn remove(&self, kind: Kind, id: &str) -> Result<(), StoreError> {
        let (key, start) = (kind.key(id), self.pending.borrow().last);
        self.unreadable.borrow_mut().retain(|unreadable| *unreadable != key);
        let copies = Kind::ASIDE.key(&format!("{key}:"));
        let is_copy = |aside: &String| aside.strip_prefix(&copies).is_some_and(|hash| !hash.contains(':'));
        let mut keys = Vec::new();
        if kind != Kind::TAB {
            keys.extend(self.storage.keys(&copies));
            keys.extend(self.ids(Kind::ASIDE).iter().map(|id| Kind::ASIDE.key(id)));
            keys.retain(is_copy);
        }
        for key in keys.into_iter().chain([key]) {
            if self.database().is_some() && matches!(self.storage.get(&key), Ok(Some(_))) {
                self.storage.remove(&key)?;
            }
            // Another tab's record may not have arrived here yet.
            if self.raw(&key).is_some() || self.database().is_some() && kind != Kind::TAB {
                self.pending.borrow_mut().push(Change { key, ..Change::default() });
            }
        }
        self.finish(start, Author::Brain)
    }

    /// Takes back all that `writes` wrote if it fails, or if the owner's part of it cannot be stored.
    pub fn all_or_nothing<E: From<StoreError>>(&self, writes: &mut dyn FnMut() -> Result<(), E>) -> Result<(), E> {
        if self.group.get().is_some() {
            return writes();
        }
        let start = self.pending.borrow().last;
        self.group.set(Some(Author::Brain));
        let result = writes();
        let author = self.group.take().unwrap_or(Author::Owner);
        result.inspect_err(|_| self.take_back(start))?;
        Ok(self.finish(start, author)?)
    }

    /// Whether the page has storage at all, full or not.
    pub fn is_available(&self) -> bool {
        self.database().is_some() || self.storage.get(HEAD) != Err(StoreError::Absent)
    }

    /// Fails while what is stored under this key cannot be known.
    pub fn check_readable(&self, kind: Kind, id: &str) -> Result<(), StoreError> {
        match self.database() {
            Some(_) => self.progress.check_current(),
            None => self.storage.get(&kind.key(id)).err().filter(|it| *it != StoreError::Absent).map_or(Ok(()), Err),
        }
    }

    pub fn status(&self) -> StorageStatus {
        StorageStatus {
            unsaved: self.pending.borrow().iter().count(),
            error: self.progress.error().map(String::from),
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

    fn report(&self, key: String, why: Unreadable) {
        if !self.unreadable.borrow().contains(&key) {
            let problem = if why == Unreadable::Newer { "is from a newer release" } else { "is damaged" };
            self.warn(format!("The record {key} {problem}, so it is not used. It is kept, and never overwritten."));
            self.unreadable.borrow_mut().push(key);
        }
    }

    fn database(&self) -> Option<&dyn Database> {
        self.storage.database().filter(|_| self.progress.uses_database.get())
    }

    fn raw(&self, key: &str) -> Option<String> {
        let in_storage = || self.storage.get(key).ok().flatten();
        // What other tabs are working on cannot wait for a commit, so it is in localStorage too.
        if let Some(raw) = (self.database().is_some() && Kind::TAB.has(key)).then(in_storage).flatten() {
            return Some(raw);
        }
        let stored = match self.database() {
            Some(database) => database.line(&pages::page_of(key), &pages::line_start(pages::id_of(key))),
            None => in_storage(),
        };
        self.pending.borrow().apply(key, stored)
    }

    /// The id and time of each record of the kind. Pages that lack the text `part` may be left out.
    fn index(&self, kind: Kind, part: &str) -> Vec<(String, Millis)> {
        let mut times = json::Map::new();
        let mut changed: Vec<String> = Vec::new();
        if let Some(database) = self.database() {
            for page in pages::pages_of(kind).filter(|page| part.is_empty() || database.line(page, part).is_some()) {
                if let Some(Ok(Value::Object(index))) = database.line(&page, "").map(|line| json::parse(&line)) {
                    times.extend(index);
                }
            }
        }
        if self.database().is_none() || kind == Kind::TAB {
            changed = self.storage.keys(&kind.key(""));
        }
        changed.extend(self.pending.borrow().iter().filter(|it| kind.has(&it.key)).map(|it| it.key.clone()));
        for key in changed {
            times.insert(pages::id_of(&key).into(), self.raw(&key).map(|raw| record::time_of(&raw)).into());
        }
        times.into_iter().filter_map(|(id, time)| Some((id, time.as_i64()?))).collect()
    }

    fn change(
        &self,
        key: String,
        data: &Value,
        blank: Option<Value>,
        author: Author,
        now: Millis,
    ) -> Result<(), StoreError> {
        let (before, after) = (self.raw(&key), record::wrap(data, now));
        if author == Author::Owner {
            // What other tabs did earlier must also be committed earlier.
            self.refresh();
        }
        let start = self.pending.borrow().last;
        let is_unreadable = self.unreadable.borrow().contains(&key);
        let is_unchanged = match (&before, &blank) {
            (_, None) => false,
            (Some(before), Some(_)) => record::has_same_data(before, &after),
            (None, Some(blank)) => data == blank && !is_unreadable,
        };
        if is_unchanged {
            return Ok(());
        }
        let is_foreign = |raw: &&String| is_unreadable || !raw.starts_with("{\"v\":1,");
        if let Some(raw) = before.as_ref().filter(is_foreign) {
            let key = Kind::ASIDE.key(&format!("{key}:{:x}", text::hash(raw)));
            self.pending.borrow_mut().push(Change { key, after: Some(raw.clone()), ..Change::default() });
        }
        let mut change =
            Change { key, before, after: Some(after), blank: blank.map(|it| it.to_string()), ..Change::default() };
        if author == Author::Brain
            && self.group.get().is_none()
            && let Some(earlier) = self.pending.borrow_mut().take_superseded(&change, self.progress.committing.get())
        {
            (change.before, change.first) = (earlier.before, earlier.first.or(Some(earlier.number)));
        }
        self.pending.borrow_mut().push(change);
        self.finish(start, author)
    }

    /// Secures the changes made since the number `start`, unless they are part of a group that is still running.
    fn finish(&self, start: u64, author: Author) -> Result<(), StoreError> {
        if let Some(so_far) = self.group.get() {
            self.group.set(Some(if so_far == Author::Owner { so_far } else { author }));
            return Ok(());
        }
        let secured = match self.database() {
            Some(database) => self.write_journal(database, start, author),
            None => self.write_through(start, author),
        };
        secured.inspect_err(|_| self.take_back(start))
    }

    fn take_back(&self, start: u64) {
        self.pending
            .borrow_mut()
            .retain(&mut |change| change.number <= start || change.source != change::ChangeSource::ThisTab);
    }
}
