//! Owns the state. It gates each message, then runs a turn as a state machine: answers and time go in through the
//! [`Port`], and effects come out.
//!
//! Everything runs on one thread, and no `RefCell` is borrowed across an `await` or a call to the host.

mod background;
mod brief;
mod calls;
mod chat;
mod claim;
mod configure;
mod contacts;
mod context;
mod decision;
mod doctor;
mod draft;
mod driver;
mod events;
mod facts;
mod gate;
mod inbox;
mod ledger;
mod records;
mod transfer;
mod turn;
mod vault;
mod vet;

pub use configure::ValidationResult;
pub use contacts::{Contact, UserMemory};
pub use decision::{Decision, Entry, IncomingMessage, MAX_MESSAGE, RejectedDraft, Trace};
pub use doctor::{ConnectionResult, FoundServer, StatusReport, USUAL_PORTS};
pub use driver::{Driver, Task};
pub use events::{Activity, Event, Output};
pub use facts::NewFact;
pub use inbox::{Approval, InboxItem, SentReply};
pub use records::Mute;
pub use transfer::ImportReport;

use crate::llm::{Client, Server};
use crate::memory::host::HostHistory;
use crate::memory::store::{Author, Record, Storage, Store};
use crate::facts::vault::{Header, Vault};
use crate::port::Port;
use crate::profile::health::Paper;
use crate::settings::Settings;
use crate::time::{Millis, Now};
use crate::tools::Tool;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// What the page can answer at once.
pub trait Host {
    fn history(&self, contact: &str) -> HostHistory;
    fn contacts(&self) -> Vec<String>;
    /// Whether the host writes sent replies to its history.
    fn records_history(&self) -> bool;
    /// Runs a JavaScript regular expression.
    fn matches(&self, source: &str, flags: &str, text: &str) -> bool;
    fn origin(&self) -> &str;
}

pub struct Engine {
    pub port: Port,
    host: Box<dyn Host>,
    store: Store,
    started: Now,
    random: Cell<u64>,
    destroyed: Cell<bool>,
    spawned: RefCell<Vec<Task>>,
    outputs: RefCell<VecDeque<Output>>,

    layers: RefCell<configure::Layers>,
    settings: RefCell<Rc<Settings>>,
    /// Replaced when the endpoint or model changes, so that a request still in flight teaches only the old one.
    server: RefCell<Rc<RefCell<Server>>>,
    tools: RefCell<Vec<Tool>>,
    /// `None` when the host searches for papers itself.
    papers: RefCell<Option<Vec<Paper>>>,
    vault: RefCell<Vault>,
    /// The stored header that `vault` belongs to.
    vault_header: RefCell<Option<Header>>,

    /// Undecided messages, oldest first.
    turns: RefCell<Vec<Rc<turn::Turn>>>,
    ledger: ledger::Ledger,
    chores: background::Chores,
    session: chat::Session,
    activity: RefCell<VecDeque<Activity>>,
    warnings: RefCell<Vec<String>>,
}

impl Engine {
    /// `seed` also names this tab among others. Call [`Self::configure`] next.
    pub fn new(host: Box<dyn Host>, storage: Box<dyn Storage>, now: Now, seed: u64) -> Rc<Self> {
        let port = Port::default();
        port.set_now(now);
        Rc::new(Self {
            port,
            host,
            store: Store::new(storage),
            started: now,
            random: seed.into(),
            destroyed: false.into(),
            spawned: Default::default(),
            outputs: Default::default(),
            layers: Default::default(),
            settings: Default::default(),
            server: Default::default(),
            tools: Default::default(),
            papers: Some(Vec::new()).into(),
            vault: Default::default(),
            vault_header: Default::default(),
            turns: Default::default(),
            ledger: ledger::Ledger::new(format!("{seed:x}")),
            chores: Default::default(),
            session: Default::default(),
            activity: Default::default(),
            warnings: Default::default(),
        })
    }

    /// Settles what is pending at the next run, and answers nothing more.
    pub fn destroy(&self) {
        self.destroyed.set(true);
        self.stop_turns(&|_| true, &crate::code::Code::Cancelled.because("The brain was destroyed."));
        self.lock();
    }

    pub fn is_destroyed(&self) -> bool {
        self.destroyed.get()
    }

    /// Starts a task at the next run of the [`Driver`].
    pub fn spawn(&self, task: Task) {
        self.spawned.borrow_mut().push(task);
    }

    fn now(&self) -> Millis {
        self.port.now().wall
    }

    /// The calendar time of an earlier moment in this page.
    fn date_of(&self, earlier: Now) -> Millis {
        self.port.now().date_of(earlier)
    }

    /// The steady time this many milliseconds from now.
    fn after(&self, span: impl Into<Millis>) -> Millis {
        self.port.now().steady + span.into()
    }

    /// SplitMix64, cut to what a JavaScript number and a server's `seed` both hold.
    fn random(&self) -> u32 {
        self.random.set(self.random.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mixed = (self.random.get() ^ (self.random.get() >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as u32
    }

    fn client(&self) -> Client<'_> {
        let settings = self.settings();
        Client { port: &self.port, settings, server: self.server.borrow().clone(), origin: self.host.origin() }
    }

    /// Saves something that the brain worked out. It cannot fail: without storage it is kept in memory.
    fn keep<R: Record>(&self, id: &str, record: &R) {
        let _always_ok = self.store.save(id, record, Author::Brain, self.now());
    }

    /// Saves a change that the owner made, or says why it could not be.
    fn save<R: Record>(&self, id: &str, record: &R) -> Result<(), String> {
        self.store.all_or_nothing(&mut || self.store.save(id, record, Author::Owner, self.now()))?;
        self.changed();
        Ok(())
    }
}
