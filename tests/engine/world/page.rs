//! What all tabs of the messenger share: its storage, its database and the host's history.

use super::database::{IndexedDb, TabDatabase};
use snappy_brain::engine::Surroundings;
use snappy_brain::memory::host::HostHistory;
use snappy_brain::memory::{Message, Speaker};
use snappy_brain::store::{Database, Storage, StoreError};
use snappy_brain::text;
use snappy_brain::time::Millis;
use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

const HOST_CAPACITY: usize = 100;

#[derive(Clone, Default)]
pub struct Page {
    disk: Rc<RefCell<Disk>>,
    host: Rc<RefCell<HostStore>>,
}

/// The page's storage as one page load of one account has it.
pub(super) struct TabStorage {
    pub page: Page,
    pub prefix: String,
    pub database: Option<Rc<TabDatabase>>,
}

#[derive(Default)]
pub struct Disk {
    /// localStorage.
    pub items: BTreeMap<String, String>,
    pub database: IndexedDb,
    /// In UTF-16 units, as browsers count.
    pub quota: Option<usize>,
    pub denied: bool,
    /// A key of localStorage, and how often it has been read.
    pub watched: Option<(&'static str, usize)>,
}

#[derive(Default)]
pub struct HostStore {
    pub records: bool,
    pub chats: BTreeMap<String, Vec<Message>>,
    pub damaged: bool,
    pub is_bot_js: bool,
    pub can_send: bool,
}

impl Page {
    pub fn disk(&self) -> RefMut<'_, Disk> {
        self.disk.borrow_mut()
    }

    pub fn host(&self) -> RefMut<'_, HostStore> {
        self.host.borrow_mut()
    }

    fn allowed(&self) -> Result<RefMut<'_, Disk>, StoreError> {
        Some(self.disk()).filter(|disk| !disk.denied).ok_or(StoreError::Absent)
    }
}

impl Disk {
    pub fn used(&self) -> usize {
        self.items.iter().map(|(key, value)| size(key, value)).sum()
    }

    /// The page takes all but this much of the room that is left.
    pub fn leave_room(&mut self, room: usize) {
        self.quota = Some(self.used() + room);
    }

    /// Every key and value, in localStorage and the database.
    pub fn dump(&self) -> String {
        let pages = self.database.items.iter().filter(|(key, _)| !key.ends_with(":head"));
        self.items.iter().chain(pages).map(|(key, value)| format!("{key} {value}\n")).collect()
    }
}

fn size(key: &str, value: &str) -> usize {
    [key, value].iter().map(|text| if text.is_ascii() { text.len() } else { text::length(text) }).sum()
}

impl HostStore {
    pub fn record(&mut self, contact: &str, from: Speaker, text: &str, now: Millis) {
        let chat = self.chats.entry(contact.into()).or_default();
        chat.push(Message::new(from, text, now));
        chat.drain(..chat.len().saturating_sub(HOST_CAPACITY));
    }
}

impl Storage for TabStorage {
    fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        let mut disk = self.page.allowed()?;
        disk.watched.iter_mut().for_each(|(watched, reads)| *reads += usize::from(*watched == key));
        Ok(disk.items.get(&(self.prefix.clone() + key)).cloned())
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        let (mut disk, key) = (self.page.allowed()?, self.prefix.clone() + key);
        let (old, new) = (disk.items.get(&key).map_or(0, |old| size(&key, old)), size(&key, value));
        if disk.quota.is_some_and(|quota| new > old && disk.used() - old + new > quota) {
            return Err(StoreError::Full);
        }
        disk.items.insert(key, value.into());
        Ok(())
    }

    fn remove(&self, key: &str) -> Result<(), StoreError> {
        self.page.allowed()?.items.remove(&(self.prefix.clone() + key));
        Ok(())
    }

    fn keys(&self, prefix: &str) -> Vec<String> {
        let Ok(disk) = self.page.allowed() else { return Vec::new() };
        let keys = disk.items.keys().filter_map(|key| key.strip_prefix(&self.prefix));
        keys.filter(|key| key.starts_with(prefix)).map(String::from).collect()
    }

    fn database(&self) -> Option<&dyn Database> {
        Some(&**self.database.as_ref()?)
    }
}

impl Surroundings for Page {
    fn history(&self, contact: &str) -> HostHistory {
        let host = self.host();
        match host.chats.get(contact) {
            _ if host.damaged => HostHistory::damaged("is not valid JSON"),
            Some(messages) => HostHistory::Found(messages.clone()),
            None if !host.chats.is_empty() => HostHistory::Absent,
            None if host.records => HostHistory::Emptied,
            None => HostHistory::NoStore,
        }
    }

    fn contacts(&self) -> Vec<String> {
        self.host().chats.keys().cloned().collect()
    }

    fn records_history(&self) -> bool {
        self.host().records
    }

    fn records_owner(&self) -> bool {
        !self.host().is_bot_js
    }

    fn can_send(&self) -> bool {
        self.host().can_send
    }

    /// The only patterns here are alternatives of plain words.
    fn matches(&self, source: &str, _flags: &str, text: &str) -> bool {
        source.split('|').any(|word| text.contains(word))
    }

    fn origin(&self) -> &str {
        "https://chat.example"
    }
}
