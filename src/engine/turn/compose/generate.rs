//! Has the model write a reply: runs the tool loop, and asks again when a draft will not do.

pub(super) mod request;
mod review;

use super::Unsendable;
use super::context::Context;
use crate::code::{Code, Reason};
use crate::draft::{self, Flaw, Passed};
use crate::engine::queue::Turn;
use crate::engine::{Engine, Event, RejectedDraft, Trace};
use crate::llm::stream::Generation;
use crate::llm::thinking::Delta;
use crate::llm::wire::Completion;
use crate::llm::{self, Failure, Patience};
use crate::text::{self, WordSet, has_words};
use crate::time::Millis;
use crate::tools::{Level, RoundStep, ToolLoop};
use request::{Attempt, tool_level};

const MAX_DRAFTS: usize = 3;
/// Each draft that the model checks costs seconds more.
const MAX_JUDGED_DRAFTS: usize = 2;
/// A draft with this share of the words of one that the model rejected has its flaw.
const SAME_DRAFT: f32 = 0.6;
/// A stream is checked for an early stop only up to here, since each check reads all of it.
const WATCHED_BYTES: usize = 3000;
/// How much of a rejected draft is kept for the owner, in UTF-16 units.
const LONGEST_KEPT: usize = 4000;

impl Engine {
    pub(super) async fn write_and_review(
        &self,
        turn: &Turn,
        context: &mut Context,
        trace: &mut Trace,
    ) -> Result<String, Unsendable> {
        let timeout = Millis::from(context.settings.request_timeout_ms);
        let mut deadline = self.shared.after(timeout);
        self.connection.client().wait_out_backoff(deadline.min(turn.deadline())).await?;
        self.connection.client().prepare(timeout).await;
        let mut attempt = Attempt::first(ToolLoop::default(), Level::Native);
        self.offer_tools(turn, context, &mut attempt);

        let mut passable: Option<String> = None;
        let mut worst: Option<(Flaw, String)> = None;
        loop {
            attempt.hint = context.hint(&attempt.rejected);
            let draft = match self.write(turn, context, &mut attempt, deadline, trace).await {
                Ok(draft) => draft,
                Err(reason) => return passable.ok_or(reason.into()),
            };
            // A model's verdict can go the other way on nearly the same words.
            let reviewed = match worst.as_ref().filter(|(flaw, old)| is_judged_again(flaw, old, &draft)) {
                Some((flaw, _)) => Err(flaw.clone()),
                None => {
                    self.review(turn, context, attempt.tools.records(), &draft, attempt.hint.as_deref(), trace).await
                }
            };
            let flaw = match reviewed {
                Ok(Passed { text, doubt: None, .. }) => return Ok(text),
                // A familiar opening is not worth a third request. A repeat or an echo is.
                Ok(Passed { text, doubt: Some(flaw), .. }) => {
                    if passable.is_some() && !matches!(flaw, Flaw::Duplicate | Flaw::Parrot) {
                        return Ok(text);
                    }
                    passable = Some(text);
                    flaw
                }
                Err(flaw) => flaw,
            };
            let draft = text::clip(&draft, LONGEST_KEPT).to_owned();
            trace.rejected.push(RejectedDraft { text: draft.clone(), why: flaw.reason().detail });
            // A model that made up its answer to a question has none, and a second try would only hide that better.
            if flaw.is_judged_invention() && context.scene().is_question() {
                let reason = Code::Unknown.because("Only you can answer this. The model made an answer up.");
                return passable.ok_or(Unsendable { reason, draft: Some(draft) });
            }
            attempt.rejected.push(flaw.clone());
            // A claim or a commitment tells the owner more than a repetition does.
            let (flaw, draft) =
                worst.take().filter(|(old, _)| !old.is_style() && flaw.is_style()).unwrap_or((flaw, draft));
            if !is_worth_another_try(&attempt.rejected) {
                let draft = Some(draft).filter(|draft| flaw.leaves_a_reply() && !draft.is_empty());
                return passable.ok_or(Unsendable { reason: flaw.reason(), draft });
            }
            worst = Some((flaw, draft));
            deadline = self.shared.after(timeout);
        }
    }

    /// Takes up the level of tool calls that the server is now known to have. A trial is offered none.
    fn offer_tools(&self, turn: &Turn, context: &Context, attempt: &mut Attempt) {
        attempt.level = tool_level(&self.connection.server());
        if turn.trial.is_none() && attempt.tools.records().is_empty() {
            attempt.tools = self.calls(&turn.incoming).tool_loop(context, attempt.level);
        }
    }

    /// One cleaned draft, after as many rounds of tool calls as it takes. Each answer has a deadline of its own.
    async fn write(
        &self,
        turn: &Turn,
        context: &mut Context,
        attempt: &mut Attempt,
        mut deadline: Millis,
        trace: &mut Trace,
    ) -> Result<String, Reason> {
        let mut was_shortened = false;
        loop {
            let completion = match self.ask_model(turn, context, attempt, deadline, trace).await {
                Ok(completion) => completion,
                Err(Failure { rebuild: false, reason }) => return Err(reason),
                Err(Failure { reason, .. }) => {
                    if reason.code == Code::Cancelled {
                        context.settings = self.shared.settings();
                    } else if attempt.level == Level::Native && tool_level(&self.connection.server()) != Level::Native {
                        self.offer_tools(turn, context, attempt);
                    } else if std::mem::replace(&mut was_shortened, true) {
                        return Err(reason);
                    }
                    continue;
                }
            };
            if completion.text.len() > WATCHED_BYTES {
                self.shared.pause().await;
            }
            let matches = |pattern: &str, text: &str| self.shared.surroundings.matches(pattern, "u", text);
            let step = attempt.tools.read(attempt.level, completion, &matches);
            self.connection.update(|server| server.writes_calls |= attempt.tools.came_as_text());
            if let RoundStep::Run(calls) = &step {
                for call in calls {
                    let result = self.calls(&turn.incoming).run(context, call).await;
                    attempt.tools.answer(&call.id, result);
                }
            }
            trace.tool_calls = attempt.tools.records().to_vec();
            deadline = self.shared.after(context.settings.request_timeout_ms);
            let RoundStep::Reply(Completion { text, cut_short, .. }) = step else { continue };
            let draft = draft::clean(&text, turn.contact(), cut_short);
            // One that the token limit left nothing of is worth a shorter try.
            if draft.is_empty() && !(cut_short && has_words(&text)) {
                let advice =
                    format!("The model wrote no reply. If it thinks first, raise {}.", llm::label("maxTokens"));
                return Err(Code::EmptyReply.because(advice));
            }
            return Ok(draft);
        }
    }

    async fn ask_model(
        &self,
        turn: &Turn,
        context: &Context,
        attempt: &Attempt,
        deadline: Millis,
        trace: &mut Trace,
    ) -> Result<Completion, Failure> {
        let (request, prompt) = attempt.request(context, &self.connection.server(), &self.shared);
        let may_stop_early = request.tools.is_empty() && request.schema.is_none() && attempt.level != Level::Text;
        let is_answering = attempt.tools.is_answering(attempt.level);
        let (scene, mut checked) = (context.scene(), 0);
        let mut watch = |delta: &Delta, so_far: &str| {
            let user_id = || turn.contact().to_owned();
            if turn.trial.is_none() && !delta.thinking.is_empty() {
                self.shared.events.emit(Event::Thinking { user_id: user_id(), text: delta.thinking.clone() });
            }
            if turn.trial.is_none() && is_answering && !delta.text.is_empty() {
                self.shared.events.emit(Event::Token { user_id: user_id(), text: delta.text.clone() });
            }
            let is_due = text::ends_sentence(&delta.text) || so_far.len() >= checked + 60;
            if !(may_stop_early && is_due && so_far.len() < WATCHED_BYTES) {
                return true;
            }
            checked = so_far.len();
            !draft::should_stop(so_far, turn.contact(), &scene)
        };
        let since = self.shared.after(0);
        let answer = self.connection.client().complete(&request, Patience::Reply, deadline, &mut watch).await;

        if prompt.sections.iter().any(|section| section.name == "notes" && section.dropped > 0) {
            trace.warn("The end of your notes on this contact did not fit in the model's prompt, and was left out.");
        }
        (trace.sections, trace.recalled) = (prompt.sections, prompt.recalled);
        count_request(trace, self.shared.after(0) - since, answer.as_ref().ok());
        Ok(answer?.completion)
    }
}

fn is_judged_again(flaw: &Flaw, rejected: &str, draft: &str) -> bool {
    matches!(flaw, Flaw::Judged(_)) && WordSet::of(rejected).within(&WordSet::of(draft)) >= SAME_DRAFT
}

fn is_worth_another_try(rejected: &[Flaw]) -> bool {
    let judged = rejected.iter().filter(|flaw| matches!(flaw, Flaw::Judged(_))).count();
    rejected.len() < MAX_DRAFTS && judged < MAX_JUDGED_DRAFTS && !matches!(rejected.last(), Some(Flaw::Final(_)))
}

pub(super) fn count_request(trace: &mut Trace, time: Millis, answer: Option<&Generation>) {
    trace.model_ms += time;
    let Some(answer) = answer else { return };
    trace.requests += 1;
    trace.prompt_tokens = trace.prompt_tokens.saturating_add(answer.prompt_tokens.unwrap_or_default());
    trace.completion_tokens = trace.completion_tokens.saturating_add(answer.completion_tokens.unwrap_or_default());
}
