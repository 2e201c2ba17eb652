//! One message, from its arrival to its decision, in five steps that pass values.
//!
//! | Step | Gives | Writes |
//! | --- | --- | --- |
//! | [`admit`] | A turn, unless the message is refused | That it arrived, and the line in history |
//! | [`screen`] | Findings | What the message tells of the contact, in [`notes`] |
//! | [`decide`] | A plan | Nothing |
//! | [`compose`] | An ending: a checked reply, or why there is none | What tools and the profile store |
//! | [`commit`] | The decision | The reply in history, the inbox and the counts |
//!
//! A crisis cannot wait for a reply, so the notes of a plan are committed before it is composed.

mod admit;
mod commit;
mod compose;
mod decide;
mod notes;
mod progress;
mod retry;
mod screen;
mod situation;
mod trial;

pub(super) use decide::{check_owner_absent, waiting_for_owner};
pub use trial::CheckResult;

use super::queue::Turn;
use super::{Decision, Engine, Trace};
use crate::code::{Code, Reason};
use crate::contact::{IncomingMessage, MessageError};
use crate::json::{Lookup, Value};
use crate::port::{Host, NEVER};
use crate::text;
use compose::Ending;
use std::pin::Pin;
use std::rc::Rc;

impl Engine {
    pub async fn take_turn(self: &Rc<Self>, message: &Value, host: &'static dyn Host) -> Decision {
        let (sender, text) = (text::clip(message.text("sender"), 1000), message.text("messageText"));
        let admitted = match IncomingMessage::read(message) {
            Ok(incoming) => self.admit(incoming, host),
            Err(error) => {
                if error == MessageError::TextTooLong && message.at("isGroup") != true {
                    self.file_overlong(sender, text).await;
                }
                Err(error.into())
            }
        };
        let decision = match admitted {
            Ok(turn) => self.run(&turn).await,
            Err(reason) => self.commit_refusal(sender, host, reason),
        };
        self.shared.events.announce(sender, text, &decision, self.shared.now());
        decision
    }

    /// Whatever stops the turn, such as a newer message, cuts the steps short. It is committed either way.
    async fn run(self: &Rc<Self>, turn: &Rc<Turn>) -> Decision {
        self.follow(turn);
        let mut trace = Trace::default();
        let steps = Box::pin(self.take_steps(turn, &mut trace));
        let ending = self.shared.port.unless(NEVER, || self.queue.stopped(turn), steps).await;
        let cancelled = || Code::Cancelled.because("The reply was cancelled.");
        self.commit(turn, ending.unwrap_or_else(|stopped| stopped.unwrap_or_else(cancelled).into()), trace).await
    }

    async fn take_steps(self: &Rc<Self>, turn: &Rc<Turn>, trace: &mut Trace) -> Ending {
        let (name, (contact, is_looping)) = (turn.contact(), self.hear(turn, trace));
        let history = contact.history_before(&turn.text, turn.conversation());

        let by_rules = self.screen(turn, &history).await;
        let form = self.note_message(turn, &history, &by_rules, trace).await;
        let findings = self.screen_further(turn, &history, by_rules, trace).await;
        // A model's check takes so long that the owner may have written meanwhile.
        let contact = match findings.check {
            Some(_) => self.contacts.sync(name),
            None => contact.with_latest(self.shared.standing(name), self.contacts.waiting(name)),
        };

        let plan = decide::decide(&self.situation(turn, &contact, &findings, is_looping));
        self.commit_plan(turn, &plan);

        if let Some(form) = form {
            self.fill_form_in_time(turn, history, form, &plan.next, trace).await;
        }
        let ending = self.compose(turn, plan.next, contact, trace).await;
        self.await_clearance(turn, ending).await
    }

    /// Work with the model, for as long as the host waits.
    async fn in_time<T, E: From<Reason>>(
        &self,
        turn: &Turn,
        work: Pin<Box<dyn Future<Output = Result<T, E>> + '_>>,
    ) -> Result<T, E> {
        self.shared.port.unless(turn.deadline(), || None::<()>, work).await.unwrap_or_else(|_| {
            let slow = Code::Timeout.because(turn.host.time_limit().map_or("", |limit| limit.advice));
            Err(self.connection.problem().unwrap_or(slow).into())
        })
    }
}
