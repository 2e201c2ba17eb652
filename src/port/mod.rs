//! The engine's one door to the outside.
//!
//! Engine code is written as `async` functions, which the compiler turns into state machines. They do no I/O: they
//! leave an [`Ask`] here and pause until whoever drives the engine hands in a [`PortAnswer`] or a later time. A test can
//! therefore play a minute of backoff in microseconds, and dropping a future cancels all that it had asked for.

mod ask;
mod host;

pub use ask::{ArchiveAsk, Ask, AskError, CryptoAsk, Head, Header, HttpRequest, NetFailure, PortAnswer};
pub use host::{Host, HostLines, Route, TimeLimit, Typing};

use crate::json::Value;
use crate::memory::Message;
use crate::time::{Millis, Now};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;

/// Ties an answer to what was asked.
pub type AskId = u32;

/// A deadline that does not come.
pub const NEVER: Millis = Millis::MAX;

#[derive(Debug)]
pub enum Effect {
    Ask(AskId, Ask),
    /// Nobody waits for this any more: abort it, or release it.
    Drop(AskId),
}

#[derive(Default)]
pub struct Port {
    now: Cell<Now>,
    last_id: Cell<AskId>,
    effects: RefCell<VecDeque<Effect>>,
    open: RefCell<Vec<(AskId, VecDeque<PortAnswer>)>>,
    /// Asks that are not dropped before their first answer.
    lingering: RefCell<Vec<AskId>>,
    wake: Cell<Option<Millis>>,
    moved: Cell<bool>,
}

impl Port {
    pub fn now(&self) -> Now {
        self.now.get()
    }

    pub fn ask(&self, ask: Ask) -> Pending<'_> {
        let id = self.tell(ask);
        self.open.borrow_mut().push((id, VecDeque::new()));
        Pending { port: self, id }
    }

    /// Asks, and wants no answer.
    pub fn tell(&self, ask: Ask) -> AskId {
        let id = self.last_id.get().wrapping_add(1);
        self.last_id.set(id);
        self.effects.borrow_mut().push_back(Effect::Ask(id, ask));
        id
    }

    /// Waits for `ready` to give a value, or for the steady clock to reach `deadline`.
    pub fn wait<T>(&self, deadline: Millis, mut ready: impl FnMut() -> Option<T>) -> impl Future<Output = Option<T>> {
        poll_fn(move |_| match ready() {
            None if self.is_before(deadline) => Poll::Pending,
            found => {
                self.moved.set(true);
                Poll::Ready(found)
            }
        })
    }

    /// Runs `work` to its end, unless it is dropped first: when `stop` gives a reason, or with `None` at the deadline.
    pub async fn unless<T, R>(
        &self,
        deadline: Millis,
        stop: impl FnMut() -> Option<R>,
        mut work: Pin<Box<dyn Future<Output = T> + '_>>,
    ) -> Result<T, Option<R>> {
        let mut stopped = pin!(self.wait(deadline, stop));
        poll_fn(|context| match stopped.as_mut().poll(context) {
            Poll::Ready(reason) => Poll::Ready(Err(reason)),
            Poll::Pending => work.as_mut().poll(context).map(Ok),
        })
        .await
    }

    /// Has every task polled once more, after a change that one of them may wait for.
    pub fn nudge(&self) {
        self.moved.set(true);
    }

    pub async fn sleep_until(&self, deadline: Millis) {
        self.wait(deadline, || None::<()>).await;
    }

    fn is_before(&self, deadline: Millis) -> bool {
        let before = self.now().steady < deadline;
        if before && deadline < self.wake.get().unwrap_or(NEVER) {
            self.wake.set(Some(deadline));
        }
        before
    }
}

/// The driver's side.
impl Port {
    pub fn set_now(&self, now: Now) {
        self.now.set(now);
    }

    pub fn answer(&self, id: AskId, answer: PortAnswer) {
        let has_lingered = self.lingering.borrow().contains(&id);
        self.lingering.borrow_mut().retain(|lingering| *lingering != id);
        if let Some((_, answers)) = self.open.borrow_mut().iter_mut().find(|(open, _)| *open == id) {
            answers.push_back(answer);
        } else if has_lingered {
            self.effects.borrow_mut().push_back(Effect::Drop(id));
        }
    }

    pub fn take_effect(&self) -> Option<Effect> {
        self.effects.borrow_mut().pop_front()
    }

    /// Since the last call: whether any wait has ended, and the earliest deadline of those that go on.
    pub fn take_progress(&self) -> (bool, Option<Millis>) {
        (self.moved.take(), self.wake.take())
    }
}

/// Something asked for, and not yet dropped.
pub struct Pending<'a> {
    port: &'a Port,
    id: AskId,
}

impl Pending<'_> {
    /// The next answer, or `None` at the deadline.
    pub fn next(&self, deadline: Millis) -> impl Future<Output = Option<PortAnswer>> {
        self.port.wait(deadline, || self.take())
    }

    /// Puts off the effect of dropping this until its first answer has come.
    pub fn linger(&self) {
        self.port.lingering.borrow_mut().push(self.id);
    }

    fn take(&self) -> Option<PortAnswer> {
        self.port.open.borrow_mut().iter_mut().find(|(open, _)| *open == self.id)?.1.pop_front()
    }

    /// The answer to an ask that gives one value.
    pub async fn value(&self, deadline: Millis) -> Result<Value, AskError> {
        match self.next(deadline).await {
            Some(PortAnswer::Value(value)) => value,
            _ => Err(AskError::TimedOut),
        }
    }

    /// The answer to an ask that gives messages. There are none at the deadline.
    pub async fn messages(&self, deadline: Millis) -> Result<Vec<Message>, AskError> {
        match self.next(deadline).await {
            Some(PortAnswer::Messages(messages)) => Ok(messages),
            Some(PortAnswer::Value(Err(cause))) => Err(cause),
            _ => Ok(Vec::new()),
        }
    }
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        self.port.open.borrow_mut().retain(|(open, _)| *open != self.id);
        if !self.port.lingering.borrow().contains(&self.id) {
            self.port.effects.borrow_mut().push_back(Effect::Drop(self.id));
        }
    }
}
