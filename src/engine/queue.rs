//! The messages that are not yet decided.

use super::decision::{Entry, IncomingMessage, Trace};
use super::shared::Shared;
use crate::code::Reason;
use crate::port::NEVER;
use crate::time::{Millis, Now, SECOND};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// bot.js polls for 30 s. A later reply would be counted as sent, and never be.
const MAILBOX_PATIENCE: Millis = 29 * SECOND;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    Held,
    Lost,
    /// The page has no locks, so the ledger alone decides.
    Unlocked,
}

/// A message between its arrival and its decision.
pub(super) struct Turn {
    pub incoming: IncomingMessage,
    pub entry: Entry,
    /// The message, after those that it superseded.
    pub text: String,
    /// Its key, then theirs.
    pub keys: Vec<u64>,
    pub admitted: Now,
    /// It holds a place within the rate limits.
    pub reserved: Cell<bool>,
    pub claim: Cell<Option<Claim>>,
    /// Its reply has been counted.
    pub replied: Cell<bool>,
    pub decided: Cell<bool>,
    /// It is in the queue for the model.
    pub queued: Cell<bool>,
    /// The inbox item whose approval it waits for, and then the approved text.
    pub in_review: Cell<Option<u32>>,
    pub approved: RefCell<Option<String>>,
    pub trace: RefCell<Trace>,
    pub stopped: RefCell<Option<Reason>>,
}

impl Turn {
    pub fn new(incoming: IncomingMessage, entry: Entry, text: String, keys: Vec<u64>, now: Now) -> Self {
        Self {
            incoming,
            entry,
            text,
            keys,
            admitted: now,
            reserved: Cell::default(),
            claim: Cell::default(),
            replied: Cell::default(),
            decided: Cell::default(),
            queued: Cell::default(),
            in_review: Cell::default(),
            approved: RefCell::default(),
            trace: RefCell::default(),
            stopped: RefCell::default(),
        }
    }

    pub fn contact(&self) -> &str {
        &self.incoming.sender
    }

    pub fn key(&self) -> u64 {
        self.keys.first().copied().unwrap_or_default()
    }

    pub fn is_decided(&self) -> bool {
        self.decided.get()
    }

    pub fn is_live(&self) -> bool {
        self.stopped.borrow().is_none()
    }

    pub fn warn(&self, warning: &str) {
        let warnings = &mut self.trace.borrow_mut().warnings;
        if !warnings.iter().any(|known| known == warning) {
            warnings.push(warning.into());
        }
    }

    /// When the host stops waiting.
    pub fn deadline(&self) -> Millis {
        if self.entry == Entry::Mailbox { self.admitted.steady + MAILBOX_PATIENCE } else { NEVER }
    }
}

pub struct Queue {
    shared: Rc<Shared>,
    /// Oldest first.
    pub(super) turns: RefCell<Vec<Rc<Turn>>>,
}

impl Queue {
    pub fn new(shared: &Rc<Shared>) -> Rc<Self> {
        Rc::new(Self { shared: shared.clone(), turns: RefCell::default() })
    }

    /// Ends the undecided turns that `which` picks, with this reason.
    pub(super) fn stop(&self, which: &dyn Fn(&Turn) -> bool, reason: &Reason) {
        for turn in self.turns.borrow().iter().filter(|turn| turn.is_live() && which(turn)) {
            turn.stopped.replace(Some(reason.clone()));
        }
    }

    /// Passes on the store's new warnings, also to the decisions in the making.
    pub(super) fn collect_warnings(&self) {
        for warning in self.shared.store.take_warnings() {
            for turn in self.turns.borrow().iter() {
                turn.warn(&warning);
            }
            self.shared.events.warn(warning);
        }
    }

    /// Whether a reply is being written, or waits to be.
    pub(super) fn needs_model(&self) -> bool {
        self.turns.borrow().iter().any(|turn| turn.queued.get())
    }
}
