//! Watches over each reply in the making, so that one which never arrives still reaches the inbox: because the page
//! closed, or because the host did not type it.
//!
//! The page that works on it keeps an [`Unfinished`] and holds a lock of the same name. A record whose lock is free was
//! left behind.

use super::commit::withdrawal;
use crate::code::{Code, Reason};
use crate::engine::Engine;
use crate::engine::queue::{Phase, Turn};
use crate::engine::unfinished::Unfinished;
use crate::port::{Ask, NEVER, Pending, Route, Typing};
use crate::store::Record;
use crate::text;
use crate::time::{Millis, SECOND};
use std::rc::Rc;

const LOOK_EVERY: Millis = SECOND;

impl Engine {
    /// Follows the turn until it is decided and any reply has been typed. Then it leaves the queue.
    pub(super) fn follow(self: &Rc<Self>, turn: &Rc<Turn>) {
        let (engine, turn) = (self.clone(), turn.clone());
        self.shared.spawn(Box::pin(async move {
            if !engine.queue.is_decided(&turn) {
                engine.watch_over(&turn).await;
            }
            engine.queue.remove(&turn);
        }));
    }

    async fn watch_over(&self, turn: &Turn) {
        let id = turn.id.to_string();
        let lock = self.lock_unfinished(&id);
        let _held_or_no_locks = lock.value(self.shared.after(SECOND)).await;
        if self.queue.phase(turn) < Phase::InReview {
            self.commit_begun(turn);
        }
        self.shared.port.wait(NEVER, || self.queue.is_decided(turn).then_some(())).await;
        let given = self.shared.store.get::<Unfinished>(&id).item.and_then(|item| item.draft);
        if let (Some(reply), Route::Typed(typing)) = (given, turn.host.route()) {
            let why = self.await_typing(turn, &reply, typing).await;
            self.commit_untyped(turn, &reply, why);
        }
    }

    /// Waits until the reply shows, or no longer can. It gives what to tell the owner if it has not.
    async fn await_typing(&self, turn: &Turn, reply: &str, typing: Typing) -> Option<Reason> {
        let deadline = self.shared.after(typing.start + typing.keystroke * text::length(reply) as Millis);
        let is_off = || (self.queue.is_withdrawn(turn) || self.shared.is_destroyed()).then_some(());
        while self.shared.port.wait(self.shared.after(LOOK_EVERY), is_off).await.is_none()
            && self.shared.after(0) < deadline
            && self.contacts.is_unsent(turn.contact(), Some(reply))
        {}
        let why = if self.queue.is_withdrawn(turn) { withdrawal() } else { Code::RandomSkip.because(typing.skipped) };
        (!self.shared.is_destroyed()).then_some(why)
    }

    /// Has what closed pages left behind committed, and says whether other pages are still at work.
    pub(in crate::engine) async fn recover(&self) -> bool {
        let mut others_work = false;
        for id in self.shared.store.ids(Unfinished::KIND) {
            let Unfinished { page, item, .. } = self.shared.store.get(&id);
            let Some(item) = item.filter(|_| page != self.queue.page) else { continue };
            let is_free =
                self.lock_unfinished(&id).value(self.shared.after(SECOND)).await.unwrap_or_default().as_bool();
            if is_free.unwrap_or(item.timestamp <= self.shared.date_of(self.shared.started)) {
                self.shared.catch_up().await;
                self.commit_abandoned(&id);
            } else {
                others_work |= is_free.is_some();
            }
        }
        others_work
    }

    /// Recovers what another tab leaves behind while this one stays open.
    pub(in crate::engine) async fn keep_recovering(&self) {
        let changed_since = |version| self.shared.store.version(Unfinished::KIND) != version;
        loop {
            let version = self.shared.store.version(Unfinished::KIND);
            let others_work = self.recover().await;
            let next_look = if others_work { self.shared.after(2 * LOOK_EVERY) } else { NEVER };
            self.shared.port.wait(next_look, || changed_since(version).then_some(())).await;
        }
    }

    fn lock_unfinished(&self, id: &str) -> Pending<'_> {
        self.shared.port.ask(Ask::Lock(format!("turn:{id}")))
    }
}
