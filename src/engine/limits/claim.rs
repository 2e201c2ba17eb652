//! Of two tabs that see one message, the one that holds its lock answers it.

use super::Limits;
use crate::code::{Code, Reason};
use crate::engine::queue::Turn;
use crate::port::{Ask, NEVER};
use crate::time::{Millis, SECOND};
use std::rc::Rc;

/// A write takes a moment to reach other tabs. Until this tab's record shows them the reply, the lock must.
const LINGER: Millis = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TabClaim {
    Held,
    Lost,
    /// The page has no locks, so the tabs' records alone decide.
    Unlocked,
}

impl Limits {
    /// Asks for the turn's lock beside its other work, and holds it until a little after the decision.
    pub(in crate::engine) fn claim(self: &Rc<Self>, turn: &Rc<Turn>) {
        let (limits, turn) = (self.clone(), turn.clone());
        self.shared.spawn(Box::pin(async move {
            let has_successor = || limits.queue.find(|other| other.key() == turn.key()).is_some();
            let is_over = || limits.shared.is_destroyed() || limits.queue.is_decided(&turn) && has_successor();
            let _dropped_either_way =
                limits.shared.port.unless(NEVER, || is_over().then_some(()), Box::pin(limits.hold(&turn))).await;
            limits.own.borrow_mut().claims.remove(&turn.id);
        }));
    }

    async fn hold(&self, turn: &Turn) {
        let ask = || self.shared.port.ask(Ask::Lock(format!("{:x}", turn.key())));
        let mut lock = ask();
        let mut answer = lock.value(self.shared.after(SECOND)).await.unwrap_or_default();
        if answer == false {
            // The other tab may only be lingering over the same words, sent earlier. Its record will tell.
            self.shared.port.sleep_until(self.shared.after(LINGER + LINGER / 4)).await;
            lock = ask();
            answer = lock.value(self.shared.after(SECOND)).await.unwrap_or_default();
        }
        let claim =
            answer.as_bool().map_or(TabClaim::Unlocked, |held| if held { TabClaim::Held } else { TabClaim::Lost });
        self.own.borrow_mut().claims.insert(turn.id, claim);
        self.shared.port.wait(NEVER, || self.queue.is_decided(turn).then_some(())).await;
        let has_replied = self.own.borrow().tab.answered.iter().any(|&(_, key)| key == turn.key());
        if claim == TabClaim::Held && has_replied {
            self.shared.port.sleep_until(self.shared.after(LINGER)).await;
        }
    }

    pub(super) fn claim_of(&self, turn: &Turn) -> Option<TabClaim> {
        self.own.borrow().claims.get(&turn.id).copied()
    }

    pub(in crate::engine) async fn await_claim(&self, turn: &Turn) -> Result<(), Reason> {
        self.shared.port.wait(NEVER, || self.claim_of(turn)).await;
        if self.claim_of(turn) == Some(TabClaim::Lost) || self.is_taken_elsewhere(&self.usage(), turn) {
            return Err(Code::Duplicate.because("Another tab answers this message."));
        }
        Ok(())
    }
}
