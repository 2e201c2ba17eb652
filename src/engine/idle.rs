//! Lends the model to work that nobody waits for, one job at a time. Each gives way at once to a reply.

use super::connection::Connection;
use super::queue::Queue;
use super::shared::Shared;
use crate::port::NEVER;
use crate::time::{Millis, SECOND};
use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

/// A job that starts within this time is not worth getting ahead of.
const SOON: Millis = 2 * SECOND;
/// On a server with one cache slot a job evicts the prompt that was read ahead, so it waits for the chat to pause.
const ONE_SLOT_LULL: Millis = 10 * SECOND;
/// Lets one job hand over to the next, and a burst of changes pass, before the least urgent work starts.
const SETTLE: Millis = 50;

pub struct Idle {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    connection: Rc<Connection>,
    /// The running job holds a clone.
    running: Rc<()>,
    /// The steady time at which its lull ends.
    starts: Cell<Millis>,
}

impl Idle {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, connection: &Rc<Connection>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            queue: queue.clone(),
            connection: connection.clone(),
            running: Rc::default(),
            starts: Cell::default(),
        })
    }

    /// Runs `work` once the model has been free for `lull`. It gives `None` if a reply came first, or if the work
    /// `is_withdrawn`.
    pub async fn run<T>(
        &self,
        lull: Millis,
        is_withdrawn: &dyn Fn() -> bool,
        work: Pin<Box<dyn Future<Output = T> + '_>>,
    ) -> Option<T> {
        let is_free = || !self.is_busy() && Rc::strong_count(&self.running) == 1;
        self.shared.port.wait(NEVER, || (is_free() || is_withdrawn()).then_some(())).await;
        let _held_until_dropped = self.running.clone();
        let would_evict = self.shared.settings().prewarm && self.connection.server().has_one_slot;
        self.starts.set(self.shared.after(if would_evict { lull.max(ONE_SLOT_LULL) } else { lull }));
        let work = Box::pin(async {
            self.shared.port.sleep_until(self.starts.get()).await;
            work.await
        });
        self.shared.port.unless(NEVER, || (self.is_busy() || is_withdrawn()).then_some(()), work).await.ok()
    }

    /// Runs `work` when no reply or other job needs the model soon. It gives `None` if one came first.
    pub async fn run_last<T>(&self, work: Pin<Box<dyn Future<Output = T> + '_>>) -> Option<T> {
        let port = &self.shared.port;
        let has_job = || Rc::strong_count(&self.running) > 1;
        let is_needed = |within| self.is_busy() || has_job() && self.starts.get() <= self.shared.after(within);
        port.wait(NEVER, || (!is_needed(SOON)).then_some(())).await;
        if port.wait(self.shared.after(SETTLE), || is_needed(SOON).then_some(())).await.is_some() {
            return None;
        }
        port.unless(NEVER, || is_needed(0).then_some(()), work).await.ok()
    }

    /// While the server fails, jobs wait for a reply to find it working again.
    fn is_busy(&self) -> bool {
        self.queue.needs_model() || self.connection.is_failing()
    }
}
