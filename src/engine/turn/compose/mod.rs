//! The fourth step: the words of a reply, which are a fixed line, the owner's own, or the model's.

mod calls;
mod context;
mod ending;
mod gather;
mod generate;
mod look_up;
mod preview;
mod prompt;
mod recall;
mod support;

pub(super) use ending::{Composed, Ending};

use super::decide::{self, Next};
use crate::answer::Way;
use crate::code::{Code, Outcome, Reason};
use crate::contact::Contact;
use crate::draft::{self, Flaw, ground, whole};
use crate::engine::queue::Turn;
use crate::engine::{Engine, Event, Trace};
use crate::rules::disclosure;
use crate::text::{self, Language};
use context::Context;
use ending::Unsendable;

impl Engine {
    /// Carries out a plan, up to the words that are ready to go.
    pub(super) async fn compose(&self, turn: &Turn, next: Next, contact: Contact, trace: &mut Trace) -> Ending {
        let mut ending = self.carry_out(turn, next, contact, trace).await;
        if ending.reply.is_none() && !ending.filings.is_empty() && turn.trial.is_none() {
            ending.reply = self.holding_reply(turn, &ending.reason);
        }
        if let Some(reply) = &mut ending.reply {
            reply.text = self.finish(turn, &reply.text);
        }
        ending
    }

    async fn carry_out(&self, turn: &Turn, next: Next, contact: Contact, trace: &mut Trace) -> Ending {
        match next {
            Next::Stop(reason) => reason.into(),
            Next::HandOff(reason) => Ending::hand_off(reason, None),
            Next::Say(reason, words) => Ending::reply(reason, words),
            Next::Urge(line) => {
                let line = Composed { is_urgent: true, ..line.to_owned().into() };
                Ending::reply(Code::Ok.because("They were pointed to emergency care."), line)
            }
            Next::Refer(why, words) => {
                let referred = Code::Ok.because("They were told where to get help, and the message is in your inbox.");
                Ending::reply(referred, words).left_open(Some(why))
            }
            Next::QuoteOr(otherwise) => match self.in_time(turn, Box::pin(self.quote(turn, &contact, trace))).await {
                Ok(Some(quote)) => Ending::reply(Code::Quote.because("Your own words answered it."), quote),
                _ => Box::pin(self.carry_out(turn, *otherwise, contact, trace)).await,
            },
            Next::Compose => match self.in_time(turn, Box::pin(self.compose_reply(turn, &contact, trace))).await {
                Ok(ending) => ending,
                Err(Unsendable { reason, draft: None }) if reason.code.outcome() != Outcome::Handoff => reason.into(),
                Err(Unsendable { reason, draft }) => Ending::hand_off(reason, draft),
            },
        }
    }

    /// A trial waits for nobody, runs no tool and stores nothing.
    async fn compose_reply(&self, turn: &Turn, contact: &Contact, trace: &mut Trace) -> Result<Ending, Unsendable> {
        let is_real = turn.trial.is_none();
        if is_real {
            trace.queued_ms += self.queue.wait_for_model(turn).await;
        }
        let mut context = self.gather(&turn.incoming, &turn.text, contact).await;
        if is_real {
            self.limits.await_claim(turn).await?;
        }
        let mut ending = self.find_words(turn, &mut context, trace).await?;
        if let Some(reply) = &mut ending.reply {
            let sources = context.profile.sources(&reply.text);
            if is_real && !sources.is_empty() {
                self.shared.events.emit(Event::Sources { user_id: turn.contact().into(), sources });
            }
            reply.context = Some(context);
        }
        Ok(ending)
    }

    async fn find_words(&self, turn: &Turn, context: &mut Context, trace: &mut Trace) -> Result<Ending, Unsendable> {
        match context.way {
            Way::Say(line) => Ok(Ending::reply(Code::Ok.because("A fixed line answered it."), line.to_owned())),
            Way::AskOwner(why) => Err(Code::Unknown.because(why).into()),
            Way::Write => self.write_reply(turn, context, trace).await,
            Way::LookUp => {
                // Only the model can tell whether one of the host's tools has the answer.
                if context.has_tools && turn.trial.is_none() {
                    let written = self.write_reply(turn, context, trace).await;
                    if !trace.tool_calls.is_empty() {
                        return written;
                    }
                }
                Ok(self.look_up(turn, context, trace).await?)
            }
        }
    }

    async fn write_reply(&self, turn: &Turn, context: &mut Context, trace: &mut Trace) -> Result<Ending, Unsendable> {
        let text = self.write_and_review(turn, context, trace).await?;
        let promised = || Code::Unknown.because(format!("The reply promised to get back: {text}"));
        let left_open = ground::promises_follow_up(&text).then(promised);
        Ok(Ending::reply(Code::Ok.because("The model answered."), text).left_open(left_open))
    }

    fn holding_reply(&self, turn: &Turn, reason: &Reason) -> Option<Composed> {
        let settings = self.shared.settings();
        // What nothing could read may be a crisis.
        let may_be_met = reason.code != Code::UncheckedLanguage && !turn.is_edit;
        let is_due = may_be_met
            && !settings.holding_reply.trim().is_empty()
            && !settings.review_mode
            && self.is_honest(&settings.holding_reply, turn)
            && !self.contacts.waiting(turn.contact()).holding_sent
            && decide::check_hours(&settings, self.shared.port.now()).is_ok();
        is_due.then(|| settings.holding_reply.clone().into())
    }

    /// The reply within its length, with the line that says it is automatic where that is due.
    fn finish(&self, turn: &Turn, reply: &str) -> String {
        let (settings, language) = (self.shared.settings(), Language::of(&turn.text));
        let limit = settings.max_reply_length as usize;
        let is_due = settings.announce_automation
            && !reply.starts_with(disclosure::ANSWER.text(language))
            && !self.shared.standing(turn.contact()).told;
        let notice = if is_due { format!(" {}", disclosure::NOTE.text(language)) } else { String::new() };
        let (reply, room) = (reply.trim(), limit.saturating_sub(text::length(&notice)));
        // The owner's own fixed words go out even where no sentence of them fits.
        let reply = Some(whole::within(reply, room)).filter(|it| !it.is_empty()).unwrap_or(text::shorten(reply, room));
        text::shorten(format!("{reply}{notice}").trim_start(), limit).into()
    }

    /// Whether this draft could be sent, whoever wrote it. It stores nothing.
    pub(super) async fn judge_draft(&self, turn: &Turn, contact: &Contact, draft: &str) -> Result<(), Reason> {
        let context = self.gather(&turn.incoming, &turn.text, contact).await;
        let draft = draft::clean(draft, turn.contact(), false);
        if draft.is_empty() {
            return Err(Code::EmptyReply.because("The draft has no reply in it."));
        } else if let Way::AskOwner(why) = context.way {
            return Err(Code::Unknown.because(why));
        }
        let passed = self.review(turn, &context, &[], &draft, None, &mut Trace::default()).await;
        let passed = passed.map_err(|flaw| flaw.reason())?;
        // The caller has the draft as it was, with any invention that the checks would have cut.
        passed.repairs.iter().find(|it| matches!(it, Flaw::Unsupported(_))).map_or(Ok(()), |flaw| Err(flaw.reason()))
    }
}
