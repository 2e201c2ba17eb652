//! Wires the parts together. Each part owns its state, and `turn` takes one message through them.
//!
//! Everything runs on one thread, and no `RefCell` is borrowed across an `await` or a call to the host.

mod background;
mod bystander;
mod chats;
mod checker;
mod config;
mod decision;
mod driver;
mod events;
mod idle;
mod limits;
mod owner;
mod prewarm;
mod progress;
mod queue;
mod shared;
mod status;
mod toolbox;
mod turn;
mod unfinished;

pub use chats::*;
pub use checker::{Checker, CheckerState};
pub use config::*;
pub use decision::*;
pub use driver::Driver;
pub use events::*;
pub use owner::{answers::*, connection::*, contacts::*, day::*, facts::*, inbox::*, transfer::*, vault::*};
pub use shared::*;
pub use status::*;
pub use toolbox::ToolboxError;
pub use turn::CheckResult;

use crate::code::Code;
use crate::knowledge::Library;
use crate::store::Storage;
use crate::time::Now;
use background::Background;
use idle::Idle;
use limits::Limits;
use prewarm::Prewarm;
use progress::Progress;
use queue::Queue;
use std::rc::Rc;
use toolbox::Toolbox;

pub struct Engine {
    pub shared: Rc<Shared>,
    queue: Rc<Queue>,
    pub connection: Rc<Connection>,
    pub config: Rc<Configuration>,
    limits: Rc<Limits>,
    pub inbox: Rc<Inbox>,
    pub chats: Rc<Chats>,
    pub answers: Rc<Answers>,
    progress: Rc<Progress>,
    pub checker: Rc<Checker>,
    pub facts: Rc<Facts>,
    pub library: Library,
    background: Rc<Background>,
    prewarm: Rc<Prewarm>,
    pub contacts: Rc<Contacts>,
    pub transfer: Rc<Transfer>,
    pub toolbox: Rc<Toolbox>,
}

impl Engine {
    /// `seed` also names this tab among others. Call [`Configuration::configure`] next.
    pub fn new(page: Box<dyn Surroundings>, storage: Box<dyn Storage>, now: Now, seed: u64) -> Rc<Self> {
        let shared = Shared::new(page, storage, now, seed);
        let queue = Queue::new(&shared);
        let connection = Connection::new(&shared);
        let config = Configuration::new(&shared, &queue, &connection);
        let limits = Limits::new(&shared, &queue, format!("{seed:x}"));
        let inbox = Inbox::new(&shared, &queue);
        let chats = Chats::new(&shared, &queue, &inbox);
        let facts = Facts::new(&shared);
        let idle = Idle::new(&shared, &queue, &connection);
        let answers = Answers::new(&shared, &config, &inbox, &chats);
        let progress = Progress::new(&shared, &queue, &inbox, &chats);
        let checker = Checker::new(&shared, &queue, &connection, &idle);
        let background = Background::new(&shared, &idle, &connection, &checker, &facts);
        let prewarm = Prewarm::new(&shared, &idle, &connection);
        let contacts = Contacts::new(&shared, &queue, &chats, &background);
        let transfer = Transfer::new(&shared, &config, &chats, &contacts, &facts);
        let toolbox = Toolbox::new();
        Rc::new(Self {
            shared,
            queue,
            connection,
            config,
            limits,
            inbox,
            chats,
            answers,
            progress,
            checker,
            facts,
            library: Library::default(),
            background,
            prewarm,
            contacts,
            transfer,
            toolbox,
        })
    }

    /// Once the store has loaded: files what closed pages left behind, and starts the work that runs by itself.
    pub async fn start(&self) {
        // A logout is acted on now. Later, it would undo what the owner has done since in another tab.
        self.config.refresh();
        self.progress.recover().await;
        let (progress, checker) = (self.progress.clone(), self.checker.clone());
        self.shared.spawn_while_alive(Box::pin(async move { progress.watch().await }));
        self.shared.spawn_while_alive(Box::pin(async move { checker.watch().await }));
        self.shared.spawn_while_alive(Box::pin(self.background.clone().resume()));
    }

    /// Settles what is pending at the next run, and answers nothing more.
    pub fn destroy(&self) {
        self.shared.destroyed.set(true);
        self.queue.stop(&|_| true, &Code::Cancelled.because("The brain was destroyed."));
        self.facts.lock();
    }

    /// The owner is using the page, so a host that types must not. Each reply that it waits for goes to the inbox.
    pub fn withdraw(&self) {
        self.progress.withdraw();
    }

    /// The same for a reply to this contact that was decided, and that the host has not picked up.
    pub fn take_back(&self, contact: &str) {
        self.progress.take_back(contact);
    }

    pub fn take_output(&self) -> Option<Output> {
        self.queue.collect_warnings();
        self.shared.events.take_output()
    }

    /// [`Connection::test`], with any settings that another tab has saved.
    pub async fn test_connection(&self) -> ConnectionResult {
        self.config.refresh();
        self.connection.test().await
    }
}
