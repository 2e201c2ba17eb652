//! Changes records, one at a time or several in a transaction.

use super::change::{Change, ChangeSource};
use super::record::{self, Kind, Record};
use super::{Store, StoreError};
use crate::json::{self, Value};
use crate::text;
use crate::time::Millis;

/// Whose change a write is, which decides what happens when it cannot be stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// The write fails, and nothing changes.
    Owner,
    /// It takes effect all the same, and is tried again.
    Brain,
}

impl Store {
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
            keys.extend(self.ids(Kind::ASIDE).map(|id| Kind::ASIDE.key(&id)));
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

    /// Stores all that `writes` changes, or takes it all back: if that fails, or the owner's part cannot be stored.
    pub fn transact<E: From<StoreError>>(&self, writes: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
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
            .retain(&mut |change| change.number <= start || change.source != ChangeSource::ThisTab);
    }
}
