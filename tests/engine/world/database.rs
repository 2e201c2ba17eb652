//! IndexedDB, which may be slow, stall or fail, and each page load's copy of it.

use super::Page;
use snappy_brain::json::{Map, Value};
use snappy_brain::store::{Database, HEAD, JOURNAL, StorageStatus, StoreError, StoreRequest};
use snappy_brain::time::{Millis, SECOND};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// A stalled request is given up after this long.
const PATIENCE: Millis = 15 * SECOND;

#[derive(Default)]
pub struct IndexedDb {
    /// Each key starts with its account's prefix.
    pub items: BTreeMap<String, String>,
    /// Every request fails with this. With `Full`, only writes do.
    pub fault: Option<StoreError>,
    /// A request takes effect after this long, and is answered as long after that.
    pub lag: Millis,
    /// How many more requests are carried out before it stalls.
    pub requests_left: Option<usize>,
}

impl IndexedDb {
    fn check(&mut self, writes: bool) -> Result<(), StoreError> {
        if let Some(left) = &mut self.requests_left {
            *left = left.checked_sub(1).ok_or(StoreError::Stalled)?;
        }
        self.fault.clone().filter(|fault| writes || *fault != StoreError::Full).map_or(Ok(()), Err)
    }
}

pub(super) struct TabDatabase {
    page: Page,
    prefix: String,
    pages: RefCell<BTreeMap<String, String>>,
}

impl TabDatabase {
    pub fn new(page: &Page, prefix: &str) -> Self {
        Self { page: page.clone(), prefix: prefix.into(), pages: RefCell::default() }
    }

    /// The answer, and how long it takes.
    pub fn carry_out(&self, request: &StoreRequest) -> (Millis, Result<Value, StoreError>) {
        let database = &mut self.page.disk().database;
        let result = database
            .check(matches!(request, StoreRequest::Write(_)))
            .map(|()| self.transact(&mut database.items, request));
        (if result == Err(StoreError::Stalled) { PATIENCE } else { database.lag }, result)
    }

    fn transact(&self, items: &mut BTreeMap<String, String>, request: &StoreRequest) -> Value {
        let whole = |key: &str| self.prefix.clone() + key;
        match request {
            StoreRequest::Write(commit) if items.get(&whole(HEAD)) == commit.expected.as_ref() => {
                for (key, text) in &commit.puts {
                    match text {
                        Some(text) => items.insert(whole(key), text.clone()),
                        None => items.remove(&whole(key)),
                    };
                }
                true.into()
            }
            StoreRequest::Write(_) | StoreRequest::Close => false.into(),
            StoreRequest::Read(only) => {
                let is_wanted = |key: &str| only.as_ref().is_none_or(|names| names.iter().any(|name| name == key));
                let (mut answer, mut pages) = (Map::new(), self.pages.borrow_mut());
                pages.retain(|name, _| !is_wanted(name));
                for (key, text) in items.iter().filter_map(|(key, text)| Some((key.strip_prefix(&self.prefix)?, text)))
                {
                    if key == HEAD || key.starts_with(JOURNAL) {
                        answer.insert(key.into(), text.as_str().into());
                    } else if is_wanted(key) {
                        pages.insert(key.into(), text.clone());
                    }
                }
                answer.into()
            }
        }
    }
}

impl Database for TabDatabase {
    fn page_names(&self, prefix: &str) -> Vec<String> {
        self.pages.borrow().keys().filter(|name| name.starts_with(prefix)).cloned().collect()
    }

    fn page(&self, name: &str) -> Option<String> {
        self.pages.borrow().get(name).cloned()
    }

    fn line(&self, name: &str, start: &str) -> Option<String> {
        Some(self.pages.borrow().get(name)?.split_once(start)?.1.split('\n').next()?.into())
    }

    fn set_page(&self, name: &str, text: Option<&str>) {
        match text {
            Some(text) => self.pages.borrow_mut().insert(name.into(), text.into()),
            None => self.pages.borrow_mut().remove(name),
        };
    }

    fn put_now(&self, key: &str, text: &str) {
        let database = &mut self.page.disk().database;
        if database.fault.is_none() && database.requests_left != Some(0) {
            database.items.insert(self.prefix.clone() + key, text.into());
        }
    }

    fn space(&self) -> StorageStatus {
        StorageStatus::default()
    }
}
