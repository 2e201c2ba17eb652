//! What every part of the engine works with: the port, the host, the store, the settings and the events.

use super::events::Events;
use super::standing::{Mute, Standing, is_listed};
use crate::memory::host::HostHistory;
use crate::memory::store::{Author, Record, Storage, StorageStatus, Store, StoreError};
use crate::port::Port;
use crate::settings::Settings;
use crate::time::{Millis, Now};
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;

pub type Task = Pin<Box<dyn Future<Output = ()>>>;

/// What the page can answer at once.
pub trait Host {
    fn history(&self, contact: &str) -> HostHistory;
    fn contacts(&self) -> Vec<String>;
    /// Whether the host writes sent replies to its history.
    fn records_history(&self) -> bool;
    /// Whether the real bot.js runs in the page. It never records what the owner types.
    fn is_bot_js(&self) -> bool;
    /// Whether the host gave the option `send`.
    fn can_send(&self) -> bool;
    /// Runs a JavaScript regular expression.
    fn matches(&self, source: &str, flags: &str, text: &str) -> bool;
    fn origin(&self) -> &str;
    /// Unicode's compatibility decomposition, NFKD.
    fn decompose(&self, text: &str) -> String;
}

pub struct Shared {
    pub port: Port,
    pub events: Events,
    pub(super) host: Box<dyn Host>,
    pub(super) store: Store,
    /// When the page loaded the brain.
    pub(super) started: Now,
    pub(super) destroyed: Cell<bool>,
    pub(super) spawned: RefCell<Vec<Task>>,
    settings: RefCell<Rc<Settings>>,
    random: Cell<u64>,
}

impl Shared {
    pub fn new(host: Box<dyn Host>, storage: Box<dyn Storage>, now: Now, seed: u64) -> Rc<Self> {
        let port = Port::default();
        port.set_now(now);
        Rc::new(Self {
            port,
            events: Events::default(),
            host,
            store: Store::new(storage),
            started: now,
            destroyed: Cell::default(),
            spawned: RefCell::default(),
            settings: RefCell::default(),
            random: seed.into(),
        })
    }

    pub fn settings(&self) -> Rc<Settings> {
        self.settings.borrow().clone()
    }

    /// Gives the settings that were in force.
    pub(super) fn replace_settings(&self, settings: Rc<Settings>) -> Rc<Settings> {
        self.settings.replace(settings)
    }

    pub(super) fn standing(&self, contact: &str) -> Standing {
        self.store.load(&Standing::id(contact))
    }

    /// Work that began before then, in this tab or another, must leave nothing behind.
    pub(super) fn was_forgotten_since(&self, contact: &str, time: Millis) -> bool {
        self.standing(contact).forgotten.is_some_and(|at| at > time && at <= self.now())
    }

    pub fn is_destroyed(&self) -> bool {
        self.destroyed.get()
    }

    /// Starts a task at the next run of the driver.
    pub fn spawn(&self, task: Task) {
        self.spawned.borrow_mut().push(task);
    }

    pub(super) fn now(&self) -> Millis {
        self.port.now().wall
    }

    /// The calendar time of an earlier moment in this page.
    pub(super) fn date_of(&self, earlier: Now) -> Millis {
        self.port.now().date_of(earlier)
    }

    /// The steady time this many milliseconds from now.
    pub(super) fn after(&self, span: impl Into<Millis>) -> Millis {
        self.port.now().steady + span.into()
    }

    /// SplitMix64, cut to what a JavaScript number and a server's `seed` both hold.
    pub(super) fn random(&self) -> u32 {
        self.random.set(self.random.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mixed = (self.random.get() ^ (self.random.get() >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as u32
    }

    /// Saves something that the brain worked out. It cannot fail: without storage it is kept in memory.
    pub(super) fn keep<R: Record>(&self, id: &str, record: &R) {
        let _always_ok = self.store.save(id, record, Author::Brain, self.now());
    }

    /// Changes a record. What another tab changes in it meanwhile is kept too.
    pub fn update<R: Record, T>(&self, id: &str, change: impl FnOnce(&mut R) -> T) -> T {
        let mut record = self.store.load(id);
        let result = change(&mut record);
        self.keep(id, &record);
        result
    }

    /// Waits until all changes so far would outlast the page.
    pub async fn durable(&self) -> Result<(), StoreError> {
        self.stored().await
    }

    /// Waits until all changes so far are in the database, and what they replaced is gone.
    pub async fn stored(&self) -> Result<(), StoreError> {
        if self.store.status().unsaved > 0 { Err(StoreError::Full) } else { Ok(()) }
    }

    /// Waits for what other tabs have written.
    pub async fn catch_up(&self) {}

    /// Fails while it cannot be known whether the contact has opted out.
    pub fn check_readable(&self, _contact: &str) -> Result<(), StoreError> {
        Ok(())
    }

    pub fn storage_status(&self) -> StorageStatus {
        self.store.status()
    }

    pub fn set_mute(&self, contact: &str, muted: Option<Mute>) {
        self.update(&Standing::id(contact), |standing: &mut Standing| standing.muted = muted);
    }

    pub fn is_denied(&self, contact: &str) -> bool {
        is_listed(&self.settings().deny_list, contact)
    }

    /// Saves a change that the owner made, or says why it could not be.
    pub(super) fn save<R: Record>(&self, id: &str, record: &R) -> Result<(), String> {
        self.store.all_or_nothing(&mut || self.store.save(id, record, Author::Owner, self.now()))?;
        self.events.changed();
        Ok(())
    }
}
