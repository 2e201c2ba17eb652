//! The archive of every chat, in IndexedDB.
//!
//! Operations take effect in the order of the calls, whether or not their futures are awaited. Long ones pause often,
//! so that the page never waits for them.

mod entries;
#[cfg(test)]
mod tests;
mod worker;

use crate::port::{ArchiveAsk, PortAnswer};
use crate::web::js;
use entries::Entries;
use futures_channel::oneshot;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::AbortSignal;
use worker::{ArchiveFailure, Worker};

/// What failed to be added is tried again after this many milliseconds.
const RETRY: i32 = 3000;

#[derive(Clone)]
pub struct Archive(Rc<Jobs>);

struct Jobs {
    jobs: RefCell<VecDeque<Job>>,
    /// Empty while a task is working through the jobs.
    idle_worker: RefCell<Option<Worker>>,
    awaits_retry: Cell<bool>,
    closed: Cell<bool>,
}

enum Job {
    Ask(ArchiveAsk, oneshot::Sender<PortAnswer>),
    /// Tries again what failed to be added.
    Retry,
    Close,
}

impl Archive {
    /// Opens nothing yet. The connection does not outlive `lifetime`. `warn` gets sentences for the owner.
    pub fn new(database: &str, lifetime: &AbortSignal, warn: Rc<dyn Fn(String)>) -> Self {
        let worker = Worker::new(Entries::new(database, lifetime, warn));
        let idle_worker = RefCell::new(Some(worker));
        Self(Rc::new(Jobs {
            jobs: RefCell::default(),
            idle_worker,
            awaits_retry: Cell::new(false),
            closed: Cell::new(false),
        }))
    }

    /// The ask takes its place in the line now. A failure also goes to `warn`.
    pub fn ask(&self, ask: ArchiveAsk) -> impl Future<Output = PortAnswer> + use<> {
        let (answering, answered) = oneshot::channel();
        self.enqueue(Job::Ask(ask, answering));
        async { answered.await.unwrap_or_else(|_| ArchiveFailure::Closed.into()) }
    }

    /// Finishes what was asked before, and refuses anything later.
    pub fn close(&self) {
        self.enqueue(Job::Close);
        self.0.closed.set(true);
    }

    fn enqueue(&self, job: Job) {
        if self.0.closed.get() {
            return;
        }
        // A reply waits for its recall. That need not wait for the last few messages, which are in the prompt anyway.
        let mut jobs = self.0.jobs.borrow_mut();
        let is_recent = |it: &&Job| matches!(it, Job::Ask(ArchiveAsk::Add { messages, .. }, _) if messages.len() <= 4);
        let may_pass = if matches!(job, Job::Ask(ArchiveAsk::Relevant { .. }, _)) { 2 } else { 0 };
        let place = jobs.len() - jobs.iter().rev().take(may_pass).take_while(is_recent).count();
        jobs.insert(place, job);
        if let Some(worker) = self.0.idle_worker.take() {
            spawn_local(self.clone().work(worker));
        }
    }

    async fn work(self, mut worker: Worker) {
        let next = || self.0.jobs.borrow_mut().pop_front();
        loop {
            match next() {
                Some(Job::Ask(ask, answering)) => {
                    _ = answering.send(worker.answer(ask).await.unwrap_or_else(Into::into))
                }
                Some(Job::Retry) => _ = worker.work_off_backlog().await,
                Some(Job::Close) => worker.close().await,
                None if worker.sweep_one().await => {}
                None => break,
            }
        }
        let must_retry = worker.has_backlog() && !self.0.closed.get() && !self.0.awaits_retry.replace(true);
        self.0.idle_worker.replace(Some(worker));
        if must_retry {
            js::sleep(RETRY).await;
            self.0.awaits_retry.set(false);
            self.enqueue(Job::Retry);
        }
    }
}
