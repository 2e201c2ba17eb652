//! The one pipeline under every way in: from a message to its decision.

use super::claim::Claim;
use super::draft::{Draft, Unsendable};
use super::gate::Plan;
use super::{Decision, Engine, Entry, IncomingMessage, Trace};
use crate::code::{Code, Reason};
use crate::draft::identity;
use crate::json::{Lookup, Value};
use crate::port::NEVER;
use crate::text::{self, Language};
use crate::time::{Millis, Now, SECOND};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// bot.js polls for 30 s. A later reply would be counted as sent, and never be.
const MAILBOX_PATIENCE: Millis = 29 * SECOND;
/// A reply that took longer looks at the host's history again, since the owner may have written meanwhile.
const WORTH_A_SECOND_LOOK: Millis = SECOND / 4;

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
    decided: Cell<bool>,
    /// It is in the queue for the model.
    pub queued: Cell<bool>,
    /// The inbox item whose approval it waits for, and then the approved text.
    pub in_review: Cell<Option<u32>>,
    pub approved: RefCell<Option<String>>,
    pub trace: RefCell<Trace>,
    stopped: RefCell<Option<Reason>>,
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

impl Engine {
    pub async fn decide(self: &Rc<Self>, message: &Value, entry: Entry) -> Decision {
        let incoming = IncomingMessage::read(message).map_err(|cause| Code::InvalidMessage.because(cause));
        let decision = match incoming.and_then(|incoming| self.admit(incoming, entry)) {
            Ok(turn) => self.run_turn(&turn).await,
            Err(reason) => reason.into(),
        };
        let contact = text::clip(message.text("sender"), 1000);
        if entry == Entry::Mailbox {
            self.expect_canned_line(contact, decision.reply.is_none());
        }
        self.announce(contact, message.text("messageText"), &decision);
        decision
    }

    /// Ends the undecided turns that `which` picks, with this reason.
    pub(super) fn stop_turns(&self, which: &dyn Fn(&Turn) -> bool, reason: &Reason) {
        for turn in self.turns.borrow().iter().filter(|turn| turn.is_live() && which(turn)) {
            turn.stopped.replace(Some(reason.clone()));
        }
    }

    async fn run_turn(self: &Rc<Self>, turn: &Rc<Turn>) -> Decision {
        let result = match self.gate(turn) {
            Ok(plan) => {
                let work = Box::pin(self.carry_out(turn, plan));
                let outcome = self.port.unless(NEVER, || turn.stopped.borrow().clone(), work).await;
                outcome.unwrap_or_else(|stopped| Err(stopped.unwrap_or_else(|| Code::Cancelled.because(""))))
            }
            Err(reason) => Err(reason),
        };
        self.collect_warnings();
        self.turns.borrow_mut().retain(|other| !Rc::ptr_eq(other, turn));
        turn.decided.set(true);
        if turn.reserved.get() || turn.replied.get() {
            self.publish_ledger();
        }
        let mut decision = result.unwrap_or_else(Decision::from);
        self.close_review(turn, decision.code);

        decision.trace = turn.trace.take();
        decision.trace.total_ms = self.port.now().steady - turn.admitted.steady;
        decision.trace.warnings.iter().for_each(|warning| decision.detail.extend([" ", warning]));
        decision
    }

    async fn carry_out(self: &Rc<Self>, turn: &Rc<Turn>, plan: Plan) -> Result<Decision, Reason> {
        self.stake_claim(turn);
        let (reason, draft) = match plan {
            Plan::HandOff(reason) => return self.hand_off(turn, reason, None).await,
            Plan::Say(reason, text) => (reason, Draft::fixed(text)),
            Plan::Compose(open) => {
                let work = Box::pin(self.compose(turn, *open));
                let composed = self.port.unless(turn.deadline(), || None::<()>, work).await;
                turn.queued.set(false);
                match composed {
                    Ok(Ok(draft)) => (Code::Ok.because("The model answered."), draft),
                    Ok(Err(Unsendable { reason, draft: None })) => return Err(reason),
                    Ok(Err(Unsendable { reason, draft })) => {
                        return self.hand_off(turn, reason, draft).await;
                    }
                    Err(_) => {
                        return Err(
                            Code::Timeout.because("bot.js waits 30 s, and the model took longer. Use a smaller one.")
                        );
                    }
                }
            }
        };
        self.await_claim(turn).await?;
        let mut reply = self.finish(turn, &draft.text);
        if self.refresh_settings().review_mode {
            reply = self.await_approval(turn, reply).await?;
        } else if self.port.now().steady - turn.admitted.steady > WORTH_A_SECOND_LOOK {
            self.check_owner_absent(self.sync_chat(turn.contact()).chat.owner_wrote)?;
        }
        self.check_still_wanted(turn)?;
        self.spend(turn)?;
        self.said(&turn.incoming, &reply, self.after_reply(turn, &reply, draft.context));
        if reason.code != Code::Disclosure {
            self.plan_learning(turn);
        }
        Ok(Decision { reply: Some(reply), ..reason.into() })
    }

    /// Another tab may have turned replies off meanwhile, or paused or forgotten the contact.
    fn check_still_wanted(&self, turn: &Turn) -> Result<(), Reason> {
        match turn.stopped.borrow().clone() {
            Some(reason) => Err(reason),
            None if self.was_forgotten_since(turn.contact(), self.date_of(turn.admitted)) => {
                Err(Code::Cancelled.because("The contact was forgotten."))
            }
            None => self.standing(turn.contact()).check_unmuted(),
        }
    }

    async fn hand_off(&self, turn: &Turn, reason: Reason, draft: Option<String>) -> Result<Decision, Reason> {
        self.await_claim(turn).await?;
        self.notify(turn, &reason, draft);
        let holding = self.settings().holding_reply.clone();
        let is_due = !holding.trim().is_empty()
            && !self.settings().review_mode
            && !identity::claims_human(&holding, &turn.text)
            && self.standing(turn.contact()).muted.is_none()
            && !self.has_sent_holding(turn.contact());
        if !is_due || self.check_hours().and_then(|()| self.spend(turn)).is_err() {
            return Err(reason);
        }

        let reply = self.finish(turn, &holding);
        self.mark_holding_sent(turn.contact());
        self.said(&turn.incoming, &reply, None);
        Ok(Decision { reply: Some(reply), ..reason.into() })
    }

    /// The reply within its length, with the line that says it is automatic where that is due.
    fn finish(&self, turn: &Turn, reply: &str) -> String {
        let (settings, language) = (self.settings(), Language::of(&turn.text));
        let limit = settings.max_reply_length as usize;
        let is_due = settings.announce_automation
            && !reply.starts_with(identity::disclosure(language))
            && !self.standing(turn.contact()).told;
        let notice = if is_due { format!(" {}", identity::notice(language)) } else { String::new() };
        let reply = text::shorten(reply.trim(), limit.saturating_sub(text::length(&notice)));
        text::shorten(format!("{reply}{notice}").trim_start(), limit).into()
    }
}
