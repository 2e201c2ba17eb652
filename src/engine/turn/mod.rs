//! The one pipeline under every way in: from a message to its decision.

mod calls;
mod context;
mod gate;
mod gather;
mod generate;
mod prompt;
mod recall;
mod support;
mod vet;

use super::queue::Turn;
use super::{Decision, Engine, Entry, IncomingMessage};
use crate::code::{Code, Reason};
use crate::draft::identity;
use crate::json::{Lookup, Value};
use crate::port::NEVER;
use crate::text::{self, Language};
use crate::time::{Millis, SECOND};
use gate::Plan;
use generate::{Draft, Unsendable};
use std::rc::Rc;

/// A reply that took longer looks at the host's history again, since the owner may have written meanwhile.
const WORTH_A_SECOND_LOOK: Millis = SECOND / 4;

impl Engine {
    pub async fn decide(self: &Rc<Self>, message: &Value, entry: Entry) -> Decision {
        let incoming = IncomingMessage::read(message).map_err(|cause| Code::InvalidMessage.because(cause));
        let decision = match incoming.and_then(|incoming| self.admit(incoming, entry)) {
            Ok(turn) => self.run_turn(&turn).await,
            Err(reason) => reason.into(),
        };
        let contact = text::clip(message.text("sender"), 1000);
        if entry == Entry::Mailbox {
            self.chats.expect_canned_line(contact, decision.reply.is_none());
        }
        self.shared.events.announce(contact, message.text("messageText"), &decision, self.shared.now());
        decision
    }

    async fn run_turn(self: &Rc<Self>, turn: &Rc<Turn>) -> Decision {
        let result = match self.gate(turn) {
            Ok(plan) => {
                let work = Box::pin(self.carry_out(turn, plan));
                let outcome = self.shared.port.unless(NEVER, || turn.stopped.borrow().clone(), work).await;
                outcome.unwrap_or_else(|stopped| Err(stopped.unwrap_or_else(|| Code::Cancelled.because(""))))
            }
            Err(reason) => Err(reason),
        };
        self.queue.collect_warnings();
        self.queue.turns.borrow_mut().retain(|other| !Rc::ptr_eq(other, turn));
        turn.decided.set(true);
        if turn.reserved.get() || turn.replied.get() {
            self.limits.publish();
        }
        let mut decision = result.unwrap_or_else(Decision::from);
        self.inbox.close_review(turn, decision.code);

        decision.trace = turn.trace.take();
        decision.trace.total_ms = self.shared.port.now().steady - turn.admitted.steady;
        decision.trace.warnings.iter().for_each(|warning| decision.detail.extend([" ", warning]));
        decision
    }

    async fn carry_out(self: &Rc<Self>, turn: &Rc<Turn>, plan: Plan) -> Result<Decision, Reason> {
        self.limits.claim(turn);
        let (reason, draft) = match plan {
            Plan::HandOff(reason) => return self.hand_off(turn, reason, None).await,
            Plan::Say(reason, text) => (reason, Draft::fixed(text)),
            Plan::Compose(open) => {
                let work = Box::pin(self.compose(turn, *open));
                let composed = self.shared.port.unless(turn.deadline(), || None::<()>, work).await;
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
        self.limits.await_claim(turn).await?;
        let mut reply = self.finish(turn, &draft.text);
        if self.config.refresh().review_mode {
            reply = self.inbox.await_approval(turn, reply).await?;
        } else if self.shared.port.now().steady - turn.admitted.steady > WORTH_A_SECOND_LOOK {
            self.check_owner_absent(self.chats.sync(turn.contact()).chat.owner_wrote)?;
        }
        self.check_still_wanted(turn)?;
        self.limits.spend(turn)?;
        self.chats.said(&turn.incoming, &reply, self.after_reply(turn, &reply, draft.context));
        if reason.code != Code::Disclosure {
            self.background.plan_learning(turn);
        }
        Ok(Decision { reply: Some(reply), ..reason.into() })
    }

    /// Another tab may have turned replies off meanwhile, or paused or forgotten the contact.
    fn check_still_wanted(&self, turn: &Turn) -> Result<(), Reason> {
        match turn.stopped.borrow().clone() {
            Some(reason) => Err(reason),
            None if self.shared.was_forgotten_since(turn.contact(), self.shared.date_of(turn.admitted)) => {
                Err(Code::Cancelled.because("The contact was forgotten."))
            }
            None => self.shared.standing(turn.contact()).check_unmuted(),
        }
    }

    async fn hand_off(&self, turn: &Turn, reason: Reason, draft: Option<String>) -> Result<Decision, Reason> {
        self.limits.await_claim(turn).await?;
        self.inbox.file(turn, &reason, draft);
        let holding = self.shared.settings().holding_reply.clone();
        let is_due = !holding.trim().is_empty()
            && !self.shared.settings().review_mode
            && !identity::claims_human(&holding, &turn.text)
            && self.shared.standing(turn.contact()).muted.is_none()
            && !self.inbox.has_sent_holding(turn.contact());
        if !is_due || self.check_hours().and_then(|()| self.limits.spend(turn)).is_err() {
            return Err(reason);
        }

        let reply = self.finish(turn, &holding);
        self.inbox.mark_holding_sent(turn.contact());
        self.chats.said(&turn.incoming, &reply, None);
        Ok(Decision { reply: Some(reply), ..reason.into() })
    }

    /// The reply within its length, with the line that says it is automatic where that is due.
    fn finish(&self, turn: &Turn, reply: &str) -> String {
        let (settings, language) = (self.shared.settings(), Language::of(&turn.text));
        let limit = settings.max_reply_length as usize;
        let is_due = settings.announce_automation
            && !reply.starts_with(identity::disclosure(language))
            && !self.shared.standing(turn.contact()).told;
        let notice = if is_due { format!(" {}", identity::notice(language)) } else { String::new() };
        let reply = text::shorten(reply.trim(), limit.saturating_sub(text::length(&notice)));
        text::shorten(format!("{reply}{notice}").trim_start(), limit).into()
    }
}
