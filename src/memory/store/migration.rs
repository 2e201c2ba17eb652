//! Moves records of format 1 from localStorage to the database. Each is merged in like any other change, so it is safe
//! to do twice, to be cut off, and to do again for what a tab of the older release goes on writing.

use super::change::{Change, Source};
use super::merge::emptied;
use super::record::{self, Kind};
use super::{Store, pages};
use crate::time::{DAY, HOUR, Millis};
use std::cell::{Cell, RefCell};

/// Marks a record that is left in localStorage after its move, and tells since when. Format 1 ignores the field.
const MOVED: &str = "{\"moved\":";
/// Without these and the mutes, a tab of the older release that is still open would answer whom it must not.
const GUARDING_SETTINGS: [&str; 4] = ["enabled", "reviewMode", "denyList", "allowList"];

#[derive(Default)]
pub struct Migration {
    /// Records that were committed, and wait to be read back.
    pub moved: RefCell<Vec<Change>>,
    /// The contacts whose chat was taken in since the engine last asked.
    contacts: RefCell<Vec<String>>,
    old_tab_may_be_open: Cell<bool>,
    is_surveyed: Cell<bool>,
}

/// Other keys are another account's, or belong in localStorage.
pub fn is_old_record(key: &str) -> bool {
    key.contains(':')
        && !key.starts_with('@')
        && !key.starts_with(pages::JOURNAL)
        && !Kind::TAB.has(key)
        && !Kind::ASIDE.has(key)
}

impl Store {
    pub(super) fn migrate(&self, records: Vec<(String, String)>) {
        for (key, raw) in records.into_iter().filter(|(_, raw)| !raw.starts_with(MOVED)) {
            let data = match record::data_of(&raw) {
                Ok(data) => data,
                // It stays where it is. Once the database has a record under its key, that one counts.
                Err(why) => {
                    self.raw(&key).is_none().then(|| self.report(key, why));
                    continue;
                }
            };
            self.migration.contacts.borrow_mut().extend(Kind::CHAT.id_in(&key).map(str::to_owned));
            self.migration.is_surveyed.set(false);
            let is_whole = Kind::SETTING.has(&key);
            self.pending.borrow_mut().push(Change {
                before: (!is_whole).then(|| record::wrap(&emptied(&data), 0)),
                after: Some(record::wrap(&data, record::time_of(&raw))),
                blank: (!is_whole).then(|| emptied(&data).to_string()),
                source: Source::FormatOne,
                copy: Some(raw),
                is_safe: true,
                key,
                ..Change::default()
            });
            self.progress.has_news.set(true);
            self.progress.is_urgent.set(true);
        }
    }

    pub fn take_migrated(&self) -> Vec<String> {
        self.migration.contacts.take()
    }

    pub fn is_migrating(&self) -> bool {
        self.pending.borrow().iter().any(|change| change.source == Source::FormatOne)
    }

    pub fn has_moved(&self) -> bool {
        !self.migration.moved.borrow().is_empty()
    }

    /// The pages to read back before [`Self::retire_moved`].
    pub fn moved_pages(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.migration.moved.borrow().iter().map(|change| pages::page_of(&change.key)).collect();
        names.dedup();
        names
    }

    /// Removes the old keys whose records were read back, unless they have changed again.
    pub fn retire_moved(&self, now: Millis) {
        if !self.migration.is_surveyed.replace(true) {
            self.survey_old_keys(now);
        }
        for Change { key, copy, after, .. } in self.migration.moved.take() {
            let is_read_back = after.is_none() || self.raw(&key).is_some();
            let Some(raw) = copy.filter(|raw| is_read_back && self.storage.get(&key) == Ok(Some(raw.clone()))) else {
                continue;
            };
            let guards = Kind::STANDING.has(&key) && raw.contains("\"muted\":\"")
                || Kind::SETTING.id_in(&key).is_some_and(|name| GUARDING_SETTINGS.contains(&name));
            let marked = format!("{MOVED}{now},{}", raw.trim_start().trim_start_matches('{'));
            if !(guards && self.migration.old_tab_may_be_open.get() && self.storage.set(&key, &marked).is_ok()) {
                let _moved_again_next_time = self.storage.remove(&key);
            }
        }
    }

    /// Looks for a sign of an open tab of the older release, and removes what was left for one over a day ago.
    fn survey_old_keys(&self, now: Millis) {
        for key in self.storage.keys("").iter().filter(|key| is_old_record(key)) {
            let Ok(Some(raw)) = self.storage.get(key) else { continue };
            match raw.strip_prefix(MOVED).and_then(|rest| rest.split(',').next()?.parse::<Millis>().ok()) {
                Some(moved) if now.saturating_sub(moved) > DAY => drop(self.storage.remove(key)),
                None if now.abs_diff(record::time_of(&raw)) < HOUR as u64 => {
                    self.migration.old_tab_may_be_open.set(true)
                }
                _ => {}
            }
        }
    }
}
