//! Makes a change outlast the page before its call returns.
//!
//! With a database, the change is copied to a journal in localStorage, and also sent to the database as it is, since
//! the page may fill or clear the first and the second may stall. Any tab that finds such a copy commits it.

use super::change::{Change, ChangeSource};
use super::pages::JOURNAL;
use super::record::{self, Kind, is_vital, is_working_state};
use super::{Author, Database, Store, StoreError};
use crate::text;
use std::cell::{Cell, RefCell};

/// localStorage is the host's too, so a flood of changes goes only to the database. Room is kept for the vital ones.
const MOST_ENTRIES: usize = 60;
const MOST_VITAL_ENTRIES: usize = 240;
const LONGEST_ENTRY: usize = 200_000;

#[derive(Default)]
pub struct Journal {
    /// Orders the entries of all tabs: a new one comes after all that this tab has seen.
    order: Cell<i64>,
    /// Hashes of what was taken in from localStorage and is still there, sorted.
    seen: RefCell<Vec<u64>>,
}

impl Store {
    /// Takes in what other tabs, open or closed, have left in localStorage.
    pub fn refresh(&self) {
        if self.database().is_some() && self.group.get().is_none() {
            self.take_in(Vec::new());
        }
    }

    /// `entries` are the journal's in the database, each with its key.
    pub(super) fn take_in(&self, mut entries: Vec<(String, String)>) {
        let mut present = Vec::new();
        for key in self.storage.keys(JOURNAL).into_iter().filter(|key| !key.ends_with(&format!("-{}", self.writer))) {
            let hash = text::hash(&key);
            present.push(hash);
            if self.journal.seen.borrow().binary_search(&hash).is_err()
                && let Ok(Some(text)) = self.storage.get(&key)
            {
                entries.push((key, text));
            }
        }
        present.sort_unstable();
        self.journal.seen.replace(present);
        self.migrate();

        entries.sort();
        for (key, text) in entries {
            let order = key.strip_prefix(JOURNAL).and_then(|rest| rest.split('-').next()?.parse().ok());
            self.journal.order.set(self.journal.order.get().max(order.unwrap_or_default()));
            let is_new = |change: &Change| self.pending.borrow().of(&change.key).all(|it| it.copy != change.copy);
            if let Some(change) = Change::from_journal(&key, &text).filter(is_new) {
                self.pending.borrow_mut().push(Change { is_applied: self.head.borrow().has_applied(&key), ..change });
                self.progress.has_news.set(true);
            }
        }
    }

    /// The owner's changes are refused if they fit neither in the journal nor, at the last try, in the database.
    pub(super) fn write_journal(&self, database: &dyn Database, start: u64, author: Author) -> Result<(), StoreError> {
        let failure = self.progress.error();
        let mut pending = self.pending.borrow_mut();
        let mut count = self.progress.journaled.get();
        let (mut entries, mut is_all_safe) = (Vec::new(), true);
        let changes = pending.since(start);
        let is_bulk = changes.len() > MOST_ENTRIES / 2;
        for change in changes.into_iter().filter(|change| change.source == ChangeSource::ThisTab) {
            let is_working = is_working_state(&change.key);
            let has_room = count < if is_vital(&change.key) { MOST_VITAL_ENTRIES } else { MOST_ENTRIES };
            // Whoever writes in bulk waits for the commit.
            let gets_entry = if is_working { has_room && failure.is_none() } else { has_room || !is_bulk };
            if Kind::TAB.has(&change.key) {
                change.is_safe = self.put(&change.key, change.after.as_deref()).is_ok();
                let _stale_copy_expires = change.is_safe || self.storage.remove(&change.key).is_ok();
            } else if gets_entry {
                let order = change.after.as_deref().map_or(0, record::time_of).max(self.journal.order.get() + 1);
                self.journal.order.set(order);
                let (key, text) = (format!("{JOURNAL}{order:016}-{}", self.writer), change.to_journal());
                change.is_safe = has_room && text.len() <= LONGEST_ENTRY && self.storage.set(&key, &text).is_ok();
                if change.is_safe || !is_working {
                    change.copy = Some(key.clone());
                    count += 1;
                    entries.push((key, (!is_working).then_some(text)));
                }
            }
            is_all_safe &= change.is_safe;
            if !(is_working && change.is_safe && change.after.is_some()) && failure.is_none() {
                self.progress.is_urgent.set(true);
            }
        }
        if let Some(failure) = failure.filter(|_| author == Author::Owner && !is_all_safe) {
            entries.iter().for_each(|(key, _)| drop(self.storage.remove(key)));
            return Err(failure);
        }
        self.progress.journaled.set(count);
        for (key, text) in entries {
            text.inspect(|text| database.put_now(&key, text));
        }
        Ok(())
    }

    /// Without a database, stores the changes since `start` in the page's storage: all of them, or none.
    pub(super) fn write_through(&self, start: u64, author: Author) -> Result<(), StoreError> {
        let keys: Vec<String> = self.pending.borrow_mut().since(start).iter().map(|it| it.key.clone()).collect();
        match self.settle(&keys) {
            Err(error) if author == Author::Brain => self.fail(error),
            settled => return settled,
        }
        Ok(())
    }

    /// Tries each record that is left over by itself, so that a large one does not hold up the rest.
    pub fn retry_without_database(&self) -> Result<(), StoreError> {
        // What is put aside is stored together with the record that takes its place.
        let is_own = |change: &&Change| !Kind::ASIDE.has(&change.key) || change.after.is_none();
        let keys: Vec<String> = self.pending.borrow().iter().filter(is_own).map(|it| it.key.clone()).collect();
        let settle = |key: &String| {
            let copies = Kind::ASIDE.key(&format!("{key}:"));
            let is_copy = |other: &&Change| other.key.starts_with(&copies);
            let mut group: Vec<String> =
                self.pending.borrow().iter().filter(is_copy).map(|it| it.key.clone()).collect();
            group.push(key.clone());
            self.settle(&group).err()
        };
        keys.iter().filter_map(settle).last().map_or(Ok(()), Err)
    }

    fn settle(&self, keys: &[String]) -> Result<(), StoreError> {
        let mut undo: Vec<(&String, Option<String>)> = Vec::new();
        for key in keys {
            if undo.iter().any(|(done, _)| *done == key) {
                continue;
            }
            let written = self.storage.get(key).and_then(|stored| {
                let merged = self.pending.borrow().apply(key, stored.clone());
                self.put(key, merged.as_deref()).map(|()| undo.push((key, stored)))
            });
            if written.is_err() {
                undo.iter().rev().for_each(|(key, stored)| drop(self.put(key, stored.as_deref())));
                return written;
            }
        }
        let mut copies = Vec::new();
        self.pending.borrow_mut().retain(&mut |change| {
            let is_done = keys.contains(&change.key);
            copies.extend(change.copy.take_if(|_| is_done && change.source != ChangeSource::FormatOne));
            !is_done
        });
        copies.iter().for_each(|copy| drop(self.storage.remove(copy)));
        if !self.has_pending(u64::MAX) {
            self.progress.succeed();
        }
        Ok(())
    }

    fn put(&self, key: &str, raw: Option<&str>) -> Result<(), StoreError> {
        match raw {
            Some(raw) => self.storage.set(key, raw),
            None => self.storage.remove(key),
        }
    }
}
