//! What every part of the engine works with: the port, the host, the store, the settings and the events.

mod logout;
mod mutes;
mod retention;
mod saving;
mod tidy;
mod wipes;

pub(super) use logout::Deleted;
pub(super) use tidy::Tidy;

use super::events::Events;
use crate::memory::host::HostHistory;
use crate::port::{NEVER, Port};
use crate::settings::Settings;
use crate::store::{Storage, Store};
use crate::time::{Millis, Now};
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;

pub type Task = Pin<Box<dyn Future<Output = ()>>>;

/// What the page can answer at once.
pub trait Surroundings {
    fn history(&self, contact: &str) -> HostHistory;
    fn contacts(&self) -> Vec<String>;
    /// Whether the host writes sent replies to its history.
    fn records_history(&self) -> bool;
    /// Whether that history has what the owner types.
    fn records_owner(&self) -> bool;
    /// Whether the host gave the option `send`.
    fn can_send(&self) -> bool;
    /// Runs a JavaScript regular expression.
    fn matches(&self, source: &str, flags: &str, text: &str) -> bool;
    fn origin(&self) -> &str;
}

pub struct Shared {
    pub port: Port,
    pub events: Events,
    pub(super) surroundings: Box<dyn Surroundings>,
    pub(super) store: Store,
    /// When the page loaded the brain.
    pub(super) started: Now,
    pub(super) destroyed: Cell<bool>,
    pub(super) spawned: RefCell<Vec<Task>>,
    settings: RefCell<Rc<Settings>>,
    random: Cell<u64>,
    /// What the trusted clock last said has expired.
    pub(super) expiry: Cell<Millis>,
}

impl Shared {
    pub fn new(surroundings: Box<dyn Surroundings>, storage: Box<dyn Storage>, now: Now, seed: u64) -> Rc<Self> {
        let port = Port::default();
        port.set_now(now);
        let shared = Rc::new(Self {
            port,
            events: Events::default(),
            surroundings,
            store: Store::new(storage, seed),
            started: now,
            destroyed: Cell::default(),
            spawned: RefCell::default(),
            settings: RefCell::default(),
            random: seed.into(),
            expiry: Cell::default(),
        });
        let (storing, expiring) = (shared.clone(), shared.clone());
        shared.spawn(Box::pin(async move { storing.keep_storing().await }));
        shared.spawn(Box::pin(async move { expiring.keep_expiring().await }));
        shared
    }

    pub fn settings(&self) -> Rc<Settings> {
        self.settings.borrow().clone()
    }

    /// Gives the settings that were in force.
    pub(super) fn replace_settings(&self, settings: Rc<Settings>) -> Rc<Settings> {
        self.settings.replace(settings)
    }

    /// Work that began before then, in this tab or another, must leave nothing behind.
    pub(super) fn was_forgotten_since(&self, contact: &str, time: Millis) -> bool {
        self.standing(contact).forgotten.is_some_and(|at| at > time && at <= self.now())
    }

    pub fn is_destroyed(&self) -> bool {
        self.destroyed.get()
    }

    /// Runs `work` to its end, or gives `None` once the brain is destroyed.
    pub async fn while_alive<T>(&self, work: Pin<Box<dyn Future<Output = T> + '_>>) -> Option<T> {
        self.port.unless(NEVER, || self.is_destroyed().then_some(()), work).await.ok()
    }

    /// Starts a task that ends with the brain, at the latest.
    pub fn spawn_while_alive(self: &Rc<Self>, task: Task) {
        let shared = self.clone();
        self.spawn(Box::pin(async move { shared.while_alive(task).await.unwrap_or_default() }));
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
}
