//! Keeps the copy in memory and the database in step. The engine does the waiting: these are the steps in between.

use super::change::{Change, ChangeSource};
use super::pages::{self, HEAD, JOURNAL, StoreHead};
use super::record::{Kind, data_of, is_vital};
use super::{Commit, Store, StoreError};
use crate::json::{Lookup, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// One commit is a few milliseconds of work.
const MOST_PAGES: usize = 40;
const MOST_BYTES: usize = 400_000;
/// In localStorage. It says that there are records in the database, on a later visit when that cannot be opened.
const IN_USE: &str = "database";

/// How far reading and writing have got.
#[derive(Default)]
pub struct StoreProgress {
    pub(super) uses_database: Cell<bool>,
    is_loaded: Cell<bool>,
    /// How many times another tab was heard writing, and up to which of those this one has read.
    pub heard: Cell<u32>,
    pub followed: Cell<u32>,
    /// Reading what was heard is taking too long.
    pub is_overdue: Cell<bool>,
    /// Somebody waits, or a change is not safe, so the next commit must not be put off.
    pub is_urgent: Cell<bool>,
    /// Something came in from another tab or an earlier visit.
    pub has_news: Cell<bool>,
    /// The first read found no database, where an earlier visit had left one.
    pub was_deleted: Cell<bool>,
    pub failures: Cell<u32>,
    error: RefCell<Option<StoreError>>,
    /// The changes up to this number may be part of a running commit.
    pub(super) committing: Cell<u64>,
    /// The changes up to this number are on disk, in a storage that writes behind.
    pub flushed: Cell<u64>,
    /// How many entries this tab has in the journal.
    pub(super) journaled: Cell<usize>,
}

impl StoreProgress {
    pub(super) fn new(uses_database: bool) -> Self {
        Self { uses_database: uses_database.into(), is_loaded: (!uses_database).into(), ..Self::default() }
    }

    pub fn uses_database(&self) -> bool {
        self.uses_database.get()
    }

    pub fn is_loaded(&self) -> bool {
        self.is_loaded.get()
    }

    /// It is loaded, and the engine has taken the news of that.
    pub fn is_in_force(&self) -> bool {
        self.is_loaded() && !self.has_news.get()
    }

    pub fn is_behind(&self) -> bool {
        !self.is_loaded() || self.uses_database() && self.followed.get() < self.heard.get()
    }

    pub fn hear_other_tab(&self) {
        self.heard.set(self.heard.get().saturating_add(1));
    }

    pub fn error(&self) -> Option<StoreError> {
        self.error.borrow().clone()
    }

    pub fn succeed(&self) {
        if self.error.take().is_some() {
            self.has_news.set(true);
        }
    }

    pub(super) fn check_current(&self) -> Result<(), StoreError> {
        match self.error() {
            Some(error) if self.is_behind() => Err(error),
            None if !self.is_loaded() || self.is_overdue.get() => Err(StoreError::Stalled),
            _ => Ok(()),
        }
    }
}

/// A commit, with what follows from its going through.
pub struct Prepared {
    pub commit: Rc<Commit>,
    head: StoreHead,
    pages: Vec<String>,
    moved: Vec<Change>,
}

impl Store {
    pub fn last_change(&self) -> u64 {
        self.pending.borrow().last
    }

    /// Whether a change up to this number is not stored yet.
    pub fn has_pending(&self, up_to: u64) -> bool {
        self.pending.borrow().has_up_to(up_to) || self.awaits_flush(up_to)
    }

    pub fn awaits_flush(&self, up_to: u64) -> bool {
        self.storage.writes_behind() && self.progress.flushed.get() < up_to.min(self.last_change())
    }

    /// Whether closing the page now would lose a setting, a mute or an item of the inbox.
    pub fn has_vital_at_risk(&self) -> bool {
        self.pending.borrow().iter().any(|change| !change.is_safe && is_vital(&change.key))
            || self.awaits_flush(u64::MAX)
    }

    pub fn fail(&self, error: StoreError) {
        let progress = &self.progress;
        if error == StoreError::Absent && !progress.is_loaded() && !matches!(self.storage.get(IN_USE), Ok(Some(_))) {
            progress.uses_database.set(false);
            progress.is_loaded.set(true);
            self.pending.borrow_mut().retain(&mut |change| change.source != ChangeSource::FormatOne);
            progress.has_news.set(true);
            return;
        }
        progress.failures.set(progress.failures.get().wrapping_add(1));
        if progress.error.replace(Some(error.clone())).as_ref() != Some(&error) {
            self.warn(format!("{error} Unless a later try works, what changes lasts only until this page closes."));
            progress.has_news.set(true);
        }
    }

    /// Takes the answer to a read of these pages, or of all. Where more have changed, it gives what to read next.
    pub fn follow(&self, read: Option<&[String]>, answer: &Value) -> Result<Option<super::StoreRequest>, StoreError> {
        let (head, old) = (StoreHead::read(answer.at(HEAD).as_str())?, self.head.borrow().clone());
        if let Some(read) = read {
            read.iter().for_each(|page| self.pending.borrow_mut().versions.raise(Some(page)));
            match head.changed_since(&old) {
                Some(changed) if changed.iter().all(|page| read.contains(page)) => {}
                Some(changed) => return Ok(Some(super::StoreRequest::Read(Some([changed, read].concat())))),
                None => {
                    if !old.epoch.is_empty() && old.epoch != head.epoch {
                        self.rescue_guards();
                    }
                    return Ok(Some(super::StoreRequest::Read(None)));
                }
            }
        } else {
            self.pending.borrow_mut().versions.raise(None);
        }
        if !self.progress.is_loaded() && head.raw.is_none() {
            self.progress.was_deleted.set(matches!(self.storage.get(IN_USE), Ok(Some(_))));
        }
        let has_moved_on = head.raw != old.raw;
        self.pending.borrow_mut().retain(&mut |change| {
            let Some(copy) = &change.copy else { return true };
            let is_gone = |key: &str| has_moved_on && self.storage.get(key) == Ok(None);
            change.is_applied |= change.source != ChangeSource::FormatOne && head.has_applied(copy);
            // Whoever removed its copy has committed it.
            match change.source {
                ChangeSource::ThisTab => true,
                ChangeSource::Journal => !is_gone(copy) || answer.get(copy).is_some(),
                ChangeSource::FormatOne => !is_gone(&change.key),
            }
        });
        self.head.replace(head);
        self.progress.has_news.set(self.progress.has_news.get() || has_moved_on);
        self.progress.is_loaded.set(true);
        self.progress.is_overdue.set(false);
        let entries = answer.as_object().into_iter().flatten().filter(|(key, _)| key.starts_with(JOURNAL));
        self.take_in(entries.filter_map(|(key, text)| Some((key.clone(), text.as_str()?.to_owned()))).collect());
        Ok(None)
    }

    /// The database was deleted under an open page, as some logouts do. Settings and mutes go into the next one.
    fn rescue_guards(&self) {
        let keys_of = |kind: Kind| self.ids(kind).map(move |id| kind.key(&id));
        let is_muted = |key: &String| {
            self.raw(key).and_then(|raw| data_of(&raw).ok()).is_some_and(|standing| standing.at("muted").is_string())
        };
        let guards = keys_of(Kind::SETTING).chain(keys_of(Kind::SPELLINGS));
        for key in guards.chain(keys_of(Kind::STANDING).filter(is_muted)) {
            let after = self.raw(&key);
            self.pending.borrow_mut().push(Change { key, after, ..Change::default() });
        }
        self.head.borrow_mut().epoch.clear();
        self.head.borrow_mut().revision = u64::MAX;
        self.warn("The brain's database was deleted. Only its settings and mutes were kept.".into());
    }

    /// Merges the changes that have waited longest into their pages.
    pub fn prepare(&self) -> Option<Prepared> {
        let (database, pending) = (self.database()?, self.pending.borrow());
        let (mut puts, mut names, mut entries, mut moved, mut bytes) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), 0);
        for (name, changes) in pending.pages.iter().take(MOST_PAGES) {
            let mut records = pages::read(&database.page(name).unwrap_or_default());
            for change in changes {
                let record = records.entry(pages::id_of(&change.key)).or_insert(Value::Null);
                let merged = change.apply(record.as_str().map(str::to_owned));
                match change.source {
                    ChangeSource::FormatOne => moved.push(Change { after: merged.clone(), ..change.clone() }),
                    _ => entries.extend(change.copy.clone()),
                }
                *record = merged.into();
            }
            let page = pages::write(&records);
            bytes += page.as_ref().map_or(0, String::len);
            puts.push((name.clone(), page));
            names.push(name.clone());
            if bytes > MOST_BYTES {
                break;
            }
        }
        let head = self.head.borrow().after(&self.writer, &names, &entries);
        puts.push((HEAD.into(), head.raw.clone()));
        puts.extend(entries.into_iter().map(|key| (key, None)));
        self.progress.committing.set(pending.last);
        let commit = Rc::new(Commit { expected: self.head.borrow().raw.clone(), puts });
        (!names.is_empty()).then_some(Prepared { commit, head, pages: names, moved })
    }

    pub fn committed(&self, Prepared { commit, head, pages, moved }: Prepared) {
        let Some(database) = self.database() else { return };
        for (key, text) in &commit.puts {
            if key.starts_with(JOURNAL) {
                let _known_as_applied_if_it_stays = self.storage.remove(key);
            } else if key != HEAD {
                database.set_page(key, text.as_deref());
            }
        }
        let (last, mut pending) = (self.progress.committing.get(), self.pending.borrow_mut());
        pending.pages.retain_mut(|(name, changes)| {
            if pages.contains(name) {
                changes.retain(|change| change.number > last);
            }
            !changes.is_empty()
        });
        let is_in_journal = |change: &&Change| change.source == ChangeSource::ThisTab && change.copy.is_some();
        self.progress.journaled.set(pending.iter().filter(is_in_journal).count());
        self.head.replace(head);
        self.migration.moved.borrow_mut().extend(moved);
        if self.storage.get(IN_USE) == Ok(None) {
            let _only_a_hint = self.storage.set(IN_USE, "2");
        }
    }
}
