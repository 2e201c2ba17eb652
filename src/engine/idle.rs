//! Lends the model to work that nobody waits for, one job at a time. Each gives way at once to a reply.

use super::owner::connection::Connection;
use super::queue::Queue;
use super::shared::Shared;
use crate::port::NEVER;
use crate::time::Millis;
use std::pin::Pin;
use std::rc::Rc;

pub struct Idle {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    connection: Rc<Connection>,
    /// The running job holds a clone.
    running: Rc<()>,
}

impl Idle {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, connection: &Rc<Connection>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            queue: queue.clone(),
            connection: connection.clone(),
            running: Rc::default(),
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
        let work = Box::pin(async {
            self.shared.port.sleep_until(self.shared.after(lull)).await;
            work.await
        });
        self.shared.port.unless(NEVER, || (self.is_busy() || is_withdrawn()).then_some(()), work).await.ok()
    }

    /// While the server fails, jobs wait for a reply to find it working again.
    fn is_busy(&self) -> bool {
        self.queue.needs_model() || self.connection.server().backoff.failures > 0
    }
}
