//! Of two tabs that see one message, the one that holds its lock answers it.

use super::Engine;
use super::turn::Turn;
use crate::code::{Code, Reason};
use crate::port::{Ask, NEVER};
use crate::time::{Millis, SECOND};
use std::rc::Rc;

/// A write takes a moment to reach other tabs. Until the ledger shows them the reply, the lock must.
const LINGER: Millis = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    Held,
    Lost,
    /// The page has no locks, so the ledger alone decides.
    Unlocked,
}

impl Engine {
    /// Asks for the turn's lock beside its other work, and holds it until a little after the decision.
    pub(super) fn stake_claim(self: &Rc<Self>, turn: &Rc<Turn>) {
        let (engine, turn) = (self.clone(), turn.clone());
        self.spawn(Box::pin(async move {
            let is_successor = |other: &Rc<Turn>| !Rc::ptr_eq(other, &turn) && other.key() == turn.key();
            let is_over =
                || engine.is_destroyed() || turn.is_decided() && engine.turns.borrow().iter().any(is_successor);
            let _dropped_either_way =
                engine.port.unless(NEVER, || is_over().then_some(()), Box::pin(engine.hold(&turn))).await;
        }));
    }

    async fn hold(&self, turn: &Turn) {
        let ask = || self.port.ask(Ask::Lock(format!("{:x}", turn.key())));
        let mut lock = ask();
        let mut answer = lock.value(self.after(SECOND)).await.unwrap_or_default();
        if answer == false {
            // The other tab may only be lingering over the same words, sent earlier. The ledger will tell.
            self.port.sleep_until(self.after(LINGER + LINGER / 4)).await;
            lock = ask();
            answer = lock.value(self.after(SECOND)).await.unwrap_or_default();
        }
        let claim = answer.as_bool().map_or(Claim::Unlocked, |held| if held { Claim::Held } else { Claim::Lost });
        turn.claim.set(Some(claim));
        self.port.wait(NEVER, || turn.is_decided().then_some(())).await;
        if claim == Claim::Held && turn.replied.get() {
            self.port.sleep_until(self.after(LINGER)).await;
        }
    }

    pub(super) async fn await_claim(&self, turn: &Turn) -> Result<(), Reason> {
        self.port.wait(NEVER, || turn.claim.get()).await;
        if turn.claim.get() == Some(Claim::Lost) || self.is_taken_elsewhere(&self.tally(), turn) {
            return Err(Code::Duplicate.because("Another tab answers this message."));
        }
        Ok(())
    }
}
