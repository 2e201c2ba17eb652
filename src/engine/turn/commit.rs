//! The last step, and the only one that writes a reply to history, files what became of a message, or counts against
//! the limits. `progress` files for a turn that never got here, such as one whose page closed.

use super::compose::Composed;
use super::decide::{self, Plan};
use crate::code::{Code, Outcome, Reason};
use crate::contact::Mute;
use crate::engine::queue::{Phase, Turn};
use crate::engine::{Decision, Engine};
use crate::port::{Ask, AskError, Route};
use crate::screen;
use crate::time::{MINUTE, Millis};
use std::rc::Rc;

/// The reader of a page waits for the owner to stop typing.
const SENDING: Millis = 10 * MINUTE;

/// What the steps came to.
pub(super) struct Ending {
    pub reason: Reason,
    /// With a hand-off, it is the holding reply.
    pub reply: Option<Composed>,
    /// What goes to the inbox, each with any draft.
    pub filings: Vec<(Reason, Option<String>)>,
}

impl From<Reason> for Ending {
    fn from(reason: Reason) -> Self {
        Self { reason, reply: None, filings: Vec::new() }
    }
}

impl Ending {
    /// The reply does not go out. A hand-off keeps its own reason.
    pub fn without_reply(self, why: Reason) -> Self {
        Self {
            reason: if self.reason.code.outcome() == Outcome::Reply { why } else { self.reason },
            reply: None,
            ..self
        }
    }

    /// The same, and the owner is handed the reply.
    fn with_reply_as_draft(mut self, why: Reason) -> Self {
        if self.reason.code.outcome() == Outcome::Reply {
            self.filings.push((why.clone(), self.reply.take().map(|reply| reply.text)));
        }
        self.without_reply(why)
    }
}

impl Engine {
    pub(super) fn commit_plan(self: &Rc<Self>, turn: &Rc<Turn>, plan: &Plan) {
        self.shared.transact(|| {
            self.commit_notes(turn, &plan.notes);
            plan.joins.into_iter().for_each(|item| self.inbox.join(turn, item));
        });
        if plan.next.is_reply() {
            self.limits.reserve(turn);
        }
        if !matches!(plan.next, decide::Next::Stop(_)) {
            self.limits.claim(turn);
            self.progress.track(turn);
        }
    }

    pub(in crate::engine) fn commit_notes(&self, turn: &Turn, notes: &[Reason]) {
        if notes.iter().any(|note| note.code == Code::OptOut) {
            self.shared.set_mute(turn.contact(), Some(Mute::OptedOut));
        }
        notes.iter().for_each(|note| self.inbox.file(turn, note, None));
    }

    pub(super) async fn commit(self: &Rc<Self>, turn: &Rc<Turn>, ending: Ending) -> Decision {
        let mut ending = self.let_go(turn, ending);
        turn.stage.set(Phase::Committing);
        self.queue.remove(turn);
        if turn.host.delivery() == Route::Asked && ending.reply.is_some() {
            self.shared.transact(|| self.file(turn, &mut ending));
            ending = self.send(turn, ending).await;
        }
        let reply = ending.reply.as_ref().map(|reply| reply.text.clone());
        let mut decision = Decision { reply, ..ending.reason.clone().into() };
        self.shared.transact(|| self.write_down(turn, ending));

        self.queue.collect_warnings().iter().for_each(|warning| turn.warn(warning));
        // After a crash, a reply must not go out again and an opt-out must still hold.
        let is_grave = self.inbox.of_turn(turn).iter().any(|item| item.is_grave());
        if (is_grave || decision.reply.is_some())
            && let Err(cause) = self.shared.on_disk().await
            && is_grave
        {
            turn.warn(&format!("This is not safely stored, and may be lost if the browser closes. {cause}"));
        }
        turn.stage.set(Phase::Decided);
        decision.trace = turn.trace.take();
        decision.trace.total_ms = self.shared.after(0) - turn.admitted.steady;
        decision.trace.warnings.iter().for_each(|warning| decision.detail.extend([" ", warning]));
        decision
    }

    /// Counts the reply, unless something that happened meanwhile, in this tab or another, stands against it.
    fn let_go(&self, turn: &Turn, ending: Ending) -> Ending {
        if ending.reply.is_none() {
            return ending;
        } else if let Err(why) = self.check_still_wanted(turn) {
            return ending.without_reply(why);
        }
        let own = self.inbox.of_turn(turn);
        let hold = self.chats.hold(turn.contact()).filter(|item| !own.contains(item));
        if let Some(hold) = hold.filter(|_| ending.reason.code != Code::Disclosure) {
            self.inbox.join(turn, hold.id);
            ending.without_reply(decide::waiting_for_owner())
        } else if turn.withdrawn.get() {
            ending.with_reply_as_draft(Turn::withdrawal())
        } else if let Err(why) = self.limits.spend(turn) {
            ending.without_reply(why)
        } else {
            ending
        }
    }

    fn check_still_wanted(&self, turn: &Turn) -> Result<(), Reason> {
        self.config.refresh();
        match turn.stopped() {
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

    fn file(&self, turn: &Turn, ending: &mut Ending) {
        // A turn of someone who was forgotten meanwhile must leave nothing behind.
        for (reason, draft) in ending.filings.drain(..).filter(|_| self.chats.has_heard(turn.contact())) {
            self.inbox.file(turn, &reason, draft.as_deref());
        }
    }

    fn write_down(self: &Rc<Self>, turn: &Rc<Turn>, mut ending: Ending) {
        self.file(turn, &mut ending);
        let Ending { reason, reply, .. } = ending;
        let has_reply = reply.is_some();
        if let Some(reply) = reply {
            self.write_down_reply(turn, &reason, reply);
        }
        self.limits.release(turn, has_reply);

        let is_missed = match reason.code {
            Code::Superseded | Code::Duplicate => return self.inbox.clear(turn.contact(), &|item| item.id == turn.id),
            Code::RateLimited | Code::OutsideHours | Code::RandomSkip | Code::Loop | Code::Cancelled => true,
            Code::Disabled => turn.stopped().is_some(),
            code => code.outcome() == Outcome::Error,
        };
        if !self.chats.has_heard(turn.contact()) {
            // They were forgotten meanwhile.
        } else if !is_missed {
            self.chats.note_judged(turn, has_reply);
            if reason.code.outcome() == Outcome::Handoff {
                self.chats.note_handed_over(turn.contact());
            }
        } else if self.inbox.of_turn(turn).is_empty() && !screen::only_acknowledges(&turn.text) {
            self.inbox.file(turn, &reason, None);
        }
    }

    fn write_down_reply(self: &Rc<Self>, turn: &Rc<Turn>, reason: &Reason, reply: Composed) {
        let Composed { text, sources, context, .. } = reply;
        let is_written = context.is_some();
        self.chats.said(turn, &text, &sources, self.after_reply(turn, &text, context));
        if reason.code.outcome() == Outcome::Reply {
            // The model saw all that was unanswered. A fixed reply answers only this message.
            self.inbox.clear(turn.contact(), &|it| it.awaits_a_reply() && (is_written || it.is_within(&turn.text)));
            self.inbox.clear(turn.contact(), &|item| item.id == turn.id);
        } else {
            self.inbox.change(turn.contact(), &mut |waiting| waiting.holding_sent = true);
        }
        if matches!(reason.code, Code::Ok | Code::Quote | Code::Rule) && turn.host.uses_model() {
            self.background.plan_learning(turn);
        }
        if is_written {
            self.checker.note_reply();
            self.read_ahead(turn);
        }
        self.progress.expect_typing(turn, &text);
    }

    fn read_ahead(self: &Rc<Self>, turn: &Turn) {
        // With one cache slot, the check of the next message would evict what was read.
        let is_in_vain = self.checker.is_trusted() && self.connection.server().has_one_slot;
        if !is_in_vain && self.prewarm.follow(turn.contact(), turn.conversation()) {
            let engine = self.clone();
            self.shared.spawn(Box::pin(async move {
                let start = async |contact: &str, conversation: Option<&str>| {
                    engine.next_prompt_start(contact, conversation).await
                };
                engine.prewarm.run(start).await;
            }));
        }
    }
}
