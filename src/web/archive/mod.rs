//! The archive of every chat, in IndexedDB.
//!
//! Operations take effect in the order of the calls, whether or not their futures are awaited. Long ones pause often,
//! so that the page never waits for them.

mod database;
mod keeper;
mod rumour;
mod shelf;
#[cfg(test)]
mod tests;

pub use database::pause;

use crate::memory::Message;
use crate::memory::archive::Origin;
use js_sys::{Function, Promise};
use keeper::{Answer, Keeper, Operation};
use shelf::Shelf;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::AbortSignal;

const DATABASE: &str = "snappy_brain";

#[derive(Clone)]
pub struct Archive(Rc<Shared>);

struct Shared {
    jobs: RefCell<VecDeque<Job>>,
    /// Empty while a task is working through the jobs.
    idle_keeper: RefCell<Option<Keeper>>,

    closed: Cell<bool>,
}

struct Job {
    contact: String,
    operation: Operation,
    answer: Rc<Cell<Option<Result<Answer, String>>>>,
    done: Function,
}

impl Archive {
    /// Opens nothing yet. The connection does not outlive `lifetime`. `warn` gets sentences for the owner.
    pub fn new(lifetime: &AbortSignal, warn: Rc<dyn Fn(String)>) -> Self {
        Self::named(DATABASE, lifetime, warn)
    }

    fn named(database: &str, lifetime: &AbortSignal, warn: Rc<dyn Fn(String)>) -> Self {
        let keeper = Keeper::new(Shelf::new(database, lifetime, warn));
        let idle_keeper = RefCell::new(Some(keeper));
        Self(Rc::new(Shared { jobs: RefCell::default(), idle_keeper, closed: Cell::new(false) }))
    }

    /// Returns at once. A failure goes to `warn`.
    pub fn add(&self, contact: &str, messages: Vec<Message>, origin: Origin) {
        if !messages.is_empty() {
            drop(self.ask(contact, Operation::Add(messages, origin)));
        }
    }

    /// The `limit` messages most relevant to `query`, best first.
    pub fn search(&self, contact: &str, query: &str, limit: usize) -> impl Future<Output = Vec<Message>> + use<> {
        messages_of(self.ask(contact, Operation::Search(query.to_owned(), limit)))
    }

    /// The few messages, if any, that bear on an incoming one, oldest first. None has its text, or one in `exclude`.
    pub fn relevant(
        &self,
        contact: &str,
        message: &str,
        exclude: &[String],
    ) -> impl Future<Output = Vec<Message>> + use<> {
        messages_of(self.ask(contact, Operation::Relevant(message.to_owned(), exclude.to_vec())))
    }

    /// The whole chat, oldest first.
    pub fn messages(&self, contact: &str) -> impl Future<Output = Result<Vec<Message>, String>> + use<> {
        let asked = self.ask(contact, Operation::Messages);
        async { Ok(asked.await?.messages) }
    }

    pub fn contacts(&self) -> impl Future<Output = Vec<String>> + use<> {
        let asked = self.ask("", Operation::Contacts);
        async { asked.await.unwrap_or_default().contacts }
    }

    /// Stores all of the messages that are new, or none, and gives their number.
    pub fn import(&self, contact: &str, messages: Vec<Message>) -> impl Future<Output = Result<usize, String>> + use<> {
        let asked = self.ask(contact, Operation::Import(messages));
        async { Ok(asked.await?.added) }
    }

    pub fn forget(&self, contact: &str) -> impl Future<Output = Result<(), String>> + use<> {
        let asked = self.ask(contact, Operation::Forget);
        async { asked.await.map(drop) }
    }

    /// From now on, older messages are deleted and not taken in. 0 keeps all.
    pub fn set_retention(&self, days: u32) {
        drop(self.ask("", Operation::Retain(days)));
    }

    /// Finishes what was asked before, and refuses anything later.
    pub fn close(&self) {
        drop(self.ask("", Operation::Close));
        self.0.closed.set(true);
    }

    /// A reply waits for its recall. That need not wait for the last few messages, which are in the prompt anyway.
    fn enqueue(&self, job: Job) {
        let mut jobs = self.0.jobs.borrow_mut();
        let is_recent = |other: &&Job| matches!(&other.operation, Operation::Add(few, _) if few.len() <= 4);
        let may_pass = if matches!(job.operation, Operation::Relevant(..)) { 2 } else { 0 };
        let place = jobs.len() - jobs.iter().rev().take(may_pass).take_while(is_recent).count();
        jobs.insert(place, job);
    }

    fn ask(&self, contact: &str, operation: Operation) -> impl Future<Output = Result<Answer, String>> + use<> {
        let answer = Rc::new(Cell::new(None));
        let mut done = None;
        let finished = Promise::new(&mut |resolve, _| done = Some(resolve));
        let queued = done.filter(|_| !self.0.closed.get()).map(|done| {
            let job = Job { contact: contact.to_owned(), operation, answer: Rc::clone(&answer), done };
            self.enqueue(job);
            if let Some(keeper) = self.0.idle_keeper.take() {
                spawn_local(work(Rc::clone(&self.0), keeper));
            }
            finished
        });
        async move {
            if let Some(finished) = queued {
                JsFuture::from(finished).await.ok();
            }
            answer.take().unwrap_or_else(|| Err("The archive is closed.".into()))
        }
    }
}

async fn work(shared: Rc<Shared>, mut keeper: Keeper) {
    let next = || shared.jobs.borrow_mut().pop_front();
    while let Some(Job { contact, operation, answer, done }) = next() {
        answer.set(Some(keeper.run(&contact, &operation).await));
        done.call0(&JsValue::NULL).ok();
        if !matches!(operation, Operation::Close) {
            keeper.sweep().await;
        }
    }
    shared.idle_keeper.replace(Some(keeper));
}

async fn messages_of(asked: impl Future<Output = Result<Answer, String>>) -> Vec<Message> {
    asked.await.unwrap_or_default().messages
}
