//! The last step, and the only one that writes a reply to history, files what became of a message, or counts against
//! the limits.

mod apart;
mod clearance;
mod items;

use super::compose::{Composed, Ending};
use super::decide;
use crate::code::{Code, Outcome, Reason};
use crate::contact::{Basis, Contact, Said};
use crate::engine::queue::{Phase, Turn};
use crate::engine::{Decision, Engine, Trace};
use crate::port::{Ask, AskError, HostLines, Route};
use crate::time::{MINUTE, Millis};
use items::is_own;

/// The reader of a page waits for the owner to stop typing.
const SENDING: Millis = 10 * MINUTE;

pub(super) fn withdrawal() -> Reason {
    Code::OwnerActive.because("You were using the page, so this reply was not typed.")
}

impl Engine {
    pub(super) async fn commit(&self, turn: &Turn, ending: Ending, mut trace: Trace) -> Decision {
        if !ending.filings.is_empty() && ending.reason.code.outcome() != Outcome::Reply {
            self.background.take_back_facts(turn);
        }
        let mut ending = self.check_and_count(turn, ending);
        self.queue.enter(turn, Phase::Committing);
        if turn.host.route() == Route::Asked && ending.reply.is_some() {
            // Sending can take minutes, for which the owner's items do not wait.
            self.contacts.change(turn.contact(), |contact| self.file(contact, turn, &mut ending));
            self.commit_begun(turn);
            ending = self.send(turn, ending).await;
        }
        self.shared.transact(|| self.write_down(turn, &mut ending));

        // After a crash, a reply must not go out again and an opt-out must still hold.
        let is_grave = self.contacts.waiting(turn.contact()).items.iter().any(|it| it.is_grave() && is_own(it, turn));
        if (is_grave || ending.reply.is_some())
            && let Err(cause) = self.shared.on_disk().await
            && is_grave
        {
            trace.warn(&format!("This is not safely stored, and may be lost if the browser closes. {cause}"));
        }
        self.queue.warnings(turn).iter().for_each(|warning| trace.warn(warning));
        self.queue.enter(turn, Phase::Decided);
        self.shared.port.nudge();

        trace.total_ms = self.shared.after(0) - turn.admitted.steady;
        trace.warnings.iter().for_each(|warning| ending.reason.detail.extend([" ", warning]));
        Decision { reply: ending.reply.map(|reply| reply.text), trace, ..ending.reason.into() }
    }

    /// Counts the reply, unless something that happened meanwhile, in this tab or another, stands against it.
    fn check_and_count(&self, turn: &Turn, ending: Ending) -> Ending {
        let Some(reply) = &ending.reply else { return ending };
        if let Err(why) = self.check_still_wanted(turn) {
            return ending.without_reply(why);
        }
        let hold = self.contacts.load(turn.contact()).hold().cloned().filter(|item| !is_own(item, turn));
        if let Some(hold) = hold.filter(|_| ending.reason.code != Code::Disclosure) {
            Ending { joins: Some(hold.id), ..ending.without_reply(decide::waiting_for_owner()) }
        } else if self.queue.is_withdrawn(turn) {
            ending.with_reply_as_draft(withdrawal())
        } else if let Err(why) = self.limits.spend(turn, reply.is_urgent) {
            ending.without_reply(why)
        } else {
            ending
        }
    }

    fn check_still_wanted(&self, turn: &Turn) -> Result<(), Reason> {
        self.config.refresh();
        match self.queue.stopped(turn) {
            Some(reason) => Err(reason),
            None if self.shared.was_forgotten_since(turn.contact(), self.shared.date_of(turn.admitted)) => {
                Err(Code::Cancelled.because("The contact was forgotten."))
            }
            None => self.check_may_write(turn.contact()),
        }
    }

    async fn send(&self, turn: &Turn, ending: Ending) -> Ending {
        let text = ending.reply.as_ref().map(|reply| reply.text.clone()).unwrap_or_default();
        let call = self.shared.port.ask(Ask::Reply { user_id: turn.contact().into(), text });
        let answer = self.shared.while_alive(Box::pin(call.value(self.shared.after(SENDING)))).await;
        match answer.unwrap_or_else(|| Err(AskError::Failed("The brain was destroyed.".into()))) {
            Ok(_) => ending,
            Err(cause @ AskError::Superseded) => {
                self.limits.refund(turn);
                ending.without_reply(Code::Superseded.because(cause.to_string()))
            }
            Err(cause) => {
                ending.with_reply_as_draft(Code::Cancelled.because(format!("The reply could not be sent. {cause}")))
            }
        }
    }

    /// All the writes of the decision.
    fn write_down(&self, turn: &Turn, ending: &mut Ending) {
        self.contacts.change(turn.contact(), |contact| {
            self.file(contact, turn, ending);
            if let Some(reply) = &mut ending.reply {
                note_reply(contact, turn, &ending.reason, reply);
            }
            self.note_outcome(contact, turn, ending);
        });
        self.limits.release(turn, ending.reply.is_some());
        // A reply that the host types is unfinished until it shows in the host's history.
        let is_typed = matches!(turn.host.route(), Route::Typed(_)) && self.shared.surroundings.records_history();
        let to_type = ending.reply.as_ref().filter(|_| is_typed).map(|reply| self.unfinished(turn, Some(&reply.text)));
        self.shared.keep(&turn.id.to_string(), &to_type.unwrap_or_default());
        if let Some(reply) = &ending.reply {
            self.plan_idle_work(turn, &ending.reason, reply);
        }
    }

    /// A turn of someone who was forgotten meanwhile leaves nothing behind.
    fn file(&self, contact: &mut Contact, turn: &Turn, ending: &mut Ending) {
        for (reason, draft) in ending.filings.drain(..) {
            if contact.has_been_heard() {
                contact.file(self.item(turn, &reason, draft.as_deref()));
            }
        }
        ending.joins.take().into_iter().for_each(|hold| contact.join(hold, &turn.text));
    }

    fn note_outcome(&self, contact: &mut Contact, turn: &Turn, Ending { reason, reply, .. }: &Ending) {
        let (has_reply, outcome) = (reply.is_some(), reason.code.outcome());
        if turn.host.fills_silence() {
            contact.expect_canned_line(!has_reply);
        }
        let is_missed = match reason.code {
            Code::Superseded | Code::Duplicate => return drop(contact.clear(|item| item.id == turn.id)),
            _ if !contact.has_been_heard() => return,
            Code::RateLimited | Code::OutsideHours | Code::RandomSkip | Code::Loop | Code::Cancelled => true,
            Code::Disabled => self.queue.stopped(turn).is_some(),
            _ => outcome == Outcome::Error,
        };
        if is_missed {
            return self.file_missed(contact, turn, reason);
        }
        let may_come_again =
            turn.host.lines().may_repeat() && (!has_reply || self.shared.surroundings.records_history());
        contact.note_judged(&turn.incoming, has_reply || turn.is_edit, may_come_again);
        if outcome == Outcome::Handoff {
            contact.note_handed_over();
            // The lines that were tried again are the owner's now.
            contact.clear(|it| {
                turn.host.lines() == HostLines::Missed && it.is_worth_a_retry() && it.is_within(&turn.text)
            });
        }
    }

    fn plan_idle_work(&self, turn: &Turn, reason: &Reason, reply: &Composed) {
        if matches!(reason.code, Code::Ok | Code::Quote | Code::Rule) && turn.host.uses_model() {
            self.background.plan_learning(turn);
        }
        let Some(context) = &reply.context else { return };
        if context.moved_on {
            self.facts.advance_summary(turn.contact());
        }
        self.background.plan_summary(turn.contact(), context.split().0);
        // With one cache slot, the check of the next message would evict what was read ahead.
        if !(self.checker.is_trusted() && self.connection.server().has_one_slot) {
            self.prewarm.follow(turn);
        }
    }
}

fn note_reply(contact: &mut Contact, turn: &Turn, reason: &Reason, reply: &mut Composed) {
    contact.say(Said {
        text: &reply.text,
        conversation: turn.conversation(),
        basis: Basis::new(&turn.text, &reply.sources),
        progress: reply.context.as_mut().map(|context| context.after_reply(&reply.text)),
        is_delivered: turn.host.route() == Route::Asked,
    });
    if reason.code.outcome() == Outcome::Reply {
        // The model saw all that was unanswered. A fixed reply answers only this message.
        let is_written = reply.context.is_some();
        contact.clear(|it| it.id == turn.id || it.awaits_a_reply() && (is_written || it.is_within(&turn.text)));
    } else {
        contact.note_holding_sent();
    }
}
