//! Gets one record, or scans those of a kind. Both see the changes that are not stored yet.

use super::record::{self, Kind, Record, Unreadable};
use super::{Store, StoreError, pages};
use crate::json::{self, Value};
use crate::time::Millis;
use std::collections::BTreeSet;

impl Store {
    /// The record, or an empty one where it is missing or cannot be read.
    pub fn get<R: Record>(&self, id: &str) -> R {
        let mut record = R::default();
        self.read(R::KIND, id, &mut |data| json::from_value(data).map(|read| record = read).is_ok());
        record
    }

    /// Every record of the kind, with its id. Each page is read only when the scan reaches it.
    pub fn scan<R: Record>(&self) -> impl Iterator<Item = (String, R)> {
        self.scan_mentioning("")
    }

    /// A quicker scan, which parses only the records whose JSON has this text.
    pub fn scan_mentioning<R: Record>(&self, text: &str) -> impl Iterator<Item = (String, R)> {
        self.index(R::KIND, text).filter_map(move |(id, _)| {
            let is_wanted = text.is_empty() || self.raw(&R::KIND.key(&id))?.contains(text);
            is_wanted.then(|| (id.clone(), self.get(&id)))
        })
    }

    pub fn ids(&self, kind: Kind) -> impl Iterator<Item = String> {
        self.index(kind, "").map(|(id, _)| id)
    }

    /// The ids of the records that were written last, newest first.
    pub fn latest(&self, kind: Kind, count: usize) -> Vec<String> {
        let mut latest: Vec<_> = self.index(kind, "").collect();
        latest.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        latest.into_iter().take(count).map(|(id, _)| id).collect()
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

    /// Whether a page was ever damaged and replaced, so that a record which is missing may have been lost with it.
    pub fn has_lost_a_page(&self) -> bool {
        self.database().is_some_and(|database| !database.page_names(pages::DAMAGED).is_empty())
    }

    /// Fails while what is stored under this key cannot be known.
    pub fn check_readable(&self, kind: Kind, id: &str) -> Result<(), StoreError> {
        match self.database() {
            Some(_) => self.progress.check_current(),
            None => self.storage.get(&kind.key(id)).err().filter(|it| *it != StoreError::Absent).map_or(Ok(()), Err),
        }
    }

    pub(super) fn report(&self, key: String, why: Unreadable) {
        if !self.unreadable.borrow().contains(&key) {
            self.warn(format!("The record {key} {why}, so it is not used. It is kept, and never overwritten."));
            self.unreadable.borrow_mut().push(key);
        }
    }

    pub(super) fn raw(&self, key: &str) -> Option<String> {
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

    /// The id and time of each record of the kind. Stored pages that lack `text` are left out.
    fn index(&self, kind: Kind, text: &str) -> impl Iterator<Item = (String, Millis)> {
        let prefix = kind.key("");
        let mut changed = BTreeSet::new();
        if self.database().is_none() || kind == Kind::TAB {
            changed.extend(self.storage.keys(&prefix));
        }
        changed.extend(self.pending.borrow().iter().filter(|it| kind.has(&it.key)).map(|it| it.key.clone()));
        let time_now = |key: &String| Some((pages::id_of(key).into(), record::time_of(&self.raw(key)?)));
        let unstored: Vec<_> = changed.iter().filter_map(time_now).collect();

        let names = self.database().map(|database| database.page_names(&prefix)).unwrap_or_default();
        let first_line = move |name: String| {
            let database = self.database()?;
            database
                .line(&name, text)
                .and_then(|line| if text.is_empty() { Some(line) } else { database.line(&name, "") })
        };
        let stored = names.into_iter().filter_map(first_line).flat_map(|line| pages::times(&line));
        stored.filter(move |(id, _)| !changed.contains(&kind.key(id))).chain(unstored)
    }
}
