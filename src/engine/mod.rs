//! Wires the parts together. Each part owns its state, and `turn` takes one message through them.
//!
//! Everything runs on one thread, and no `RefCell` is borrowed across an `await` or a call to the host.

mod background;
mod bystander;
mod checker;
mod config;
mod connection;
mod contacts;
mod decision;
mod driver;
mod events;
mod facts;
mod idle;
mod limits;
mod owner;
mod prewarm;
mod queue;
mod shared;
mod status;
mod toolbox;
mod turn;
mod unfinished;

pub use checker::{Checker, CheckerState};
pub use config::*;
pub use connection::*;
pub use contacts::*;
pub use decision::*;
pub use driver::Driver;
pub use events::*;
pub use facts::*;
pub use owner::{answers::*, day::*, inbox::*, transfer::*};
pub use shared::*;
pub use status::*;
pub use turn::CheckResult;

use crate::code::Code;
use crate::knowledge::Library;
use crate::store::Storage;
use crate::time::Now;
use background::Background;
use idle::Idle;
use limits::Limits;
use prewarm::Prewarm;
use queue::Queue;
use std::rc::Rc;
use toolbox::Toolbox;

pub struct Engine {
    pub shared: Rc<Shared>,
    queue: Rc<Queue>,
    pub connection: Rc<Connection>,
    pub config: Rc<Configuration>,
    limits: Rc<Limits>,
    pub facts: Rc<Facts>,
    pub checker: Rc<Checker>,
    background: Rc<Background>,
    prewarm: Prewarm,
    pub contacts: Rc<Contacts>,
    pub inbox: Rc<Inbox>,
    pub answers: Rc<Answers>,
    library: Library,
    pub toolbox: Toolbox,
}

impl Engine {
    /// `seed` also names this tab among others. Call [`Configuration::configure`] next.
    pub fn new(surroundings: Box<dyn Surroundings>, storage: Box<dyn Storage>, now: Now, seed: u64) -> Rc<Self> {
        let shared = Shared::new(surroundings, storage, now, seed);
        let queue = Queue::new(&shared);
        let connection = Connection::new(&shared);
        let config = Configuration::new(&shared, &queue, &connection);
        let facts = Facts::new(&shared);
        let idle = Idle::new(&shared, &queue, &connection);
        let checker = Checker::new(&shared, &queue, &connection, &idle);
        let background = Background::new(&shared, &idle, &connection, &checker, &facts);
        let contacts = Contacts::new(&shared, &queue, &facts, &background);
        let inbox = Inbox::new(&shared, &queue, &contacts);
        Rc::new(Self {
            limits: Limits::new(&shared, &queue, format!("{seed:x}")),
            prewarm: Prewarm::new(&shared, &idle, &connection),
            answers: Answers::new(&shared, &config, &inbox, &contacts),
            library: Library::default(),
            toolbox: Toolbox::new(),
            shared,
            queue,
            connection,
            config,
            facts,
            checker,
            background,
            contacts,
            inbox,
        })
    }

    /// Once the store has loaded: files what closed pages left behind, and starts the work that runs by itself.
    pub async fn start(self: &Rc<Self>) {
        // A logout is acted on now. Later, it would undo what the owner has done since in another tab.
        self.config.refresh();
        self.recover().await;
        self.spawn(async |engine| engine.keep_recovering().await);
        self.spawn(async |engine| engine.checker.watch().await);
        self.spawn(async |engine| engine.background.clone().resume().await);
        self.spawn(async |engine| engine.background.work_through_chores().await);
        self.spawn(async |engine| {
            engine.prewarm.run(async |name: &str, chat: Option<&str>| engine.next_prompt_start(name, chat).await).await;
        });
    }

    /// Starts a task that ends with the brain, at the latest.
    fn spawn(self: &Rc<Self>, task: impl AsyncFnOnce(&Self) + 'static) {
        let engine = self.clone();
        self.shared.spawn_while_alive(Box::pin(async move { task(&engine).await }));
    }

    /// Settles what is pending at the next run, and answers nothing more.
    pub fn destroy(&self) {
        self.shared.destroyed.set(true);
        self.queue.stop(&|_| true, &Code::Cancelled.because("The brain was destroyed."));
        self.facts.lock();
    }

    /// The owner is using the page, so a host that types must not. Each reply that it waits for goes to the inbox.
    pub fn withdraw(&self) {
        self.queue.withdraw();
    }

    /// The same for a reply to this contact that was decided, and that the host has not picked up.
    pub fn take_back(&self, contact: &str) {
        self.queue.take_back(contact);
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
