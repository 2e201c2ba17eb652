//! Has the model write a reply: waits its turn, runs the tool loop, and asks again when a draft will not do.

use super::context::Context;
use super::prompt::prompt;
use super::vet::{Objection, Ruling};
use crate::code::{Code, Reason};
use crate::draft;
use crate::draft::vary::{self, Flaw};
use crate::engine::chats::OpenChat;
use crate::engine::queue::Turn;
use crate::engine::{Engine, Event, IncomingMessage, RejectedDraft};
use crate::json::{self, Value};
use crate::llm::stream::Delta;
use crate::llm::wire::{ChatMessage, Completion, Request, Role};
use crate::llm::{Failure, Patience};
use crate::port::NEVER;
use crate::profile::health;
use crate::prompt::Prompt;
use crate::settings::Profile;
use crate::text;
use crate::time::{Millis, SECOND};
use crate::tools::{Level, Step, ToolLoop};
use std::rc::Rc;

const MAX_REGENERATIONS: usize = 2;
/// How long a reply waits for the server to describe itself.
const SURVEY_PATIENCE: Millis = 2 * SECOND;
/// A stream is checked for an early stop only up to here, since each check reads all of it.
const WATCHED_BYTES: usize = 3000;

pub(super) struct Draft {
    pub text: String,
    /// What the model wrote it from.
    pub context: Option<Context>,
}

impl Draft {
    pub fn fixed(text: String) -> Self {
        Self { text, context: None }
    }
}

/// Why there is nothing to send. With a draft, the owner is handed it.
pub(super) struct Unsendable {
    pub reason: Reason,
    pub draft: Option<String>,
}

impl From<Reason> for Unsendable {
    fn from(reason: Reason) -> Self {
        Self { reason, draft: None }
    }
}

/// What changes from one request of a reply to the next.
pub(super) struct Workbench {
    pub tools: ToolLoop,
    level: Level,
    pub hint: Option<String>,
    attempt: usize,
    max_tokens: u32,
}

impl Workbench {
    /// What tools add to a request for the reply, for the budget.
    fn tool_text(&self) -> Vec<String> {
        if self.level == Level::Forced {
            return self.tools.records().iter().map(|record| json::to_value(record).to_string()).collect();
        }
        let messages = vec![ChatMessage::new(Role::System, ""), ChatMessage::new(Role::User, "")];
        let mut bare = Request { messages, ..Request::default() };
        self.tools.shape(self.level, &mut bare);
        // Punctuation is counted high for prose. JSON's comes in runs that are one token each.
        let native = bare.tools.iter().chain(&bare.tool_messages).map(|it| it.to_string().replace('"', ""));
        bare.messages.into_iter().map(|message| message.content).chain(native).collect()
    }
}

impl Engine {
    pub(super) async fn compose(&self, turn: &Rc<Turn>, open: OpenChat) -> Result<Draft, Unsendable> {
        self.take_turn_at_model(turn).await;
        let mut context = self.gather(&turn.incoming, &turn.text, open).await;
        self.limits.await_claim(turn).await?;
        let text = match self.write_and_vet(turn, &mut context).await {
            Ok(text) => text,
            Err(unsendable) => {
                // Someone who describes an emergency is told where to go, whatever became of the model.
                let is_health = context.settings.profile == Profile::Health;
                let Some(line) = health::emergency_line(&turn.text).filter(|_| is_health) else {
                    return Err(unsendable);
                };
                turn.warn(&unsendable.reason.detail);
                line.into()
            }
        };
        self.report_sources(turn, &text, &context);
        Ok(Draft { text, context: Some(context) })
    }

    /// A local server runs one request at a time at full speed, so replies queue, oldest first.
    async fn take_turn_at_model(&self, turn: &Rc<Turn>) {
        turn.queued.set(true);
        let since = self.shared.after(0);
        let is_first = || {
            let turns = self.queue.turns.borrow();
            turns.iter().find(|it| it.is_live() && it.queued.get()).filter(|first| Rc::ptr_eq(first, turn)).map(drop)
        };
        self.shared.port.wait(NEVER, is_first).await;
        turn.trace.borrow_mut().queued_ms = self.shared.after(0) - since;
    }

    async fn write_and_vet(&self, turn: &Turn, context: &mut Context) -> Result<String, Unsendable> {
        let timeout = Millis::from(context.settings.request_timeout_ms);
        let mut deadline = self.shared.after(timeout);
        self.connection.client().wait_out_backoff(deadline.min(turn.deadline())).await?;
        let client = self.connection.client();
        if !client.server.borrow().surveyed {
            let _the_request_will_say_why = client.survey(self.shared.after(SURVEY_PATIENCE.min(timeout / 3))).await;
        }
        let mut bench = self.workbench(context);
        self.take_case_notes(turn, context, bench.level, &mut bench.tools).await;

        let (mut flaws, mut passable) = (Vec::new(), None);
        let mut objection: Option<(Objection, String)> = None;
        while bench.attempt <= MAX_REGENERATIONS {
            bench.hint = objection.as_ref().and_then(|(it, _)| it.hint(&turn.text)).or_else(|| context.hint(&flaws));
            let draft = match self.write(turn, context, &mut bench, &mut deadline).await {
                Ok(draft) => draft,
                Err(reason) => return passable.ok_or(reason.into()),
            };
            let why = match self.vet(turn, context, &bench, &draft) {
                Ruling::Send(text) => return Ok(text),
                // A familiar opening is not worth a third request. A repeat or an echo is.
                Ruling::Passable(text, flaw)
                    if passable.is_some() && !matches!(flaw, Flaw::Duplicate | Flaw::Parrot) =>
                {
                    return Ok(text);
                }
                Ruling::Passable(text, flaw) => {
                    passable = Some(text);
                    Objection::Flaw(flaw)
                }
                Ruling::Refuse(why) => why,
            };
            if let Objection::Flaw(flaw) = why {
                flaws.push(flaw);
            }
            turn.trace.borrow_mut().rejected.push(RejectedDraft { text: draft.clone(), why: why.reason().detail });
            // A claim or a commitment tells the owner more than a repetition does.
            if objection.as_ref().is_none_or(|(earlier, _)| earlier.is_style() || !why.is_style()) {
                objection = Some((why, draft));
            }
            bench.attempt += 1;
        }
        let (why, draft) = objection.unwrap_or((Objection::Flaw(Flaw::Duplicate), String::new()));
        passable.ok_or(Unsendable { reason: why.reason(), draft: Some(draft) })
    }

    /// One cleaned draft, after as many rounds of tool calls as it takes. Each answer has a deadline of its own.
    async fn write(
        &self,
        turn: &Turn,
        context: &mut Context,
        bench: &mut Workbench,
        deadline: &mut Millis,
    ) -> Result<String, Reason> {
        let (mut shortened, mut enlarged) = (false, false);
        loop {
            let completion = match self.ask_model(turn, context, bench, *deadline).await {
                Ok(completion) => completion,
                Err(Failure { rebuild: true, reason }) if reason.code == Code::Cancelled => {
                    context.settings = self.shared.settings();
                    continue;
                }
                Err(Failure { rebuild: true, .. })
                    if self.tool_level() != bench.level && bench.level == Level::Native =>
                {
                    bench.level = self.tool_level();
                    self.take_case_notes(turn, context, bench.level, &mut bench.tools).await;
                    continue;
                }
                Err(Failure { rebuild: true, .. }) if !std::mem::replace(&mut shortened, true) => continue,
                Err(failure) => return Err(failure.reason),
            };
            let step = bench
                .tools
                .read(bench.level, completion, &|pattern, text| self.shared.host.matches(pattern, "u", text));
            self.connection.update(|server| server.writes_calls |= bench.tools.came_as_text());
            if let Step::Run(calls) = &step {
                for call in calls {
                    let result = self.run_call(turn, context, call).await;
                    bench.tools.answer(&call.id, result);
                }
            }
            turn.trace.borrow_mut().tool_calls = bench.tools.records().to_vec();
            *deadline = self.shared.after(context.settings.request_timeout_ms);
            let Step::Reply(Completion { text, cut_short, .. }) = step else { continue };
            let draft = draft::clean(&text, turn.contact(), cut_short);
            if !draft.is_empty() {
                return Ok(draft);
            }
            if !cut_short || std::mem::replace(&mut enlarged, true) {
                return Err(Code::EmptyReply.because("The model wrote no reply. If it thinks first, raise maxTokens."));
            }
            // A model that thinks first may have used up its tokens before the reply began.
            bench.max_tokens = bench.max_tokens.saturating_mul(4).max(1024);
        }
    }

    async fn ask_model(
        &self,
        turn: &Turn,
        context: &Context,
        bench: &Workbench,
        deadline: Millis,
    ) -> Result<Completion, Failure> {
        let (request, prompt) = self.request(context, bench);
        let may_stop_early = request.tools.is_empty() && request.schema.is_none() && bench.level != Level::Text;
        let is_answering = bench.tools.is_answering(bench.level);
        let (scene, mut checked) = (context.scene(), 0);
        let mut watch = |delta: &Delta, so_far: &str| {
            let user_id = || turn.contact().to_owned();
            if !delta.thinking.is_empty() {
                self.shared.events.emit(Event::Thinking { user_id: user_id(), text: delta.thinking.clone() });
            }
            if is_answering && !delta.text.is_empty() {
                self.shared.events.emit(Event::Token { user_id: user_id(), text: delta.text.clone() });
            }
            let is_due = text::ends_sentence(&delta.text) || so_far.len() >= checked + 60;
            if !(may_stop_early && is_due && so_far.len() < WATCHED_BYTES) {
                return true;
            }
            checked = so_far.len();
            let doomed = draft::doomed(&scene, &draft::clean(so_far, turn.contact(), false)).is_some();
            !doomed && !draft::complete(&scene, so_far, turn.contact())
        };
        let since = self.shared.after(0);
        let answer = self.connection.client().complete(&request, Patience::Reply, deadline, &mut watch).await;

        let mut trace = turn.trace.borrow_mut();
        trace.model_ms += self.shared.after(0) - since;
        (trace.sections, trace.recalled) = (prompt.sections, prompt.recalled);
        let answer = answer?;
        trace.requests += 1;
        trace.prompt_tokens = trace.prompt_tokens.saturating_add(answer.prompt_tokens.unwrap_or_default());
        trace.completion_tokens = trace.completion_tokens.saturating_add(answer.completion_tokens.unwrap_or_default());
        Ok(answer.completion)
    }

    /// The messages that `decide` would send now. It changes nothing.
    pub async fn preview(&self, message: &Value) -> Result<Vec<ChatMessage>, String> {
        let incoming = IncomingMessage::read(message)?;
        self.config.refresh();
        let open = self.chats.read(&incoming.sender);
        self.chats.offer_history(&incoming.sender, &open);
        let context = self.gather(&incoming, &incoming.message_text, open).await;
        let mut bench = self.workbench(&context);
        bench.hint = context.hint(&[]);
        Ok(self.request(&context, &bench).0.messages)
    }

    pub(super) fn workbench(&self, context: &Context) -> Workbench {
        let level = self.tool_level();
        let tools = self.tool_loop(context, level);
        Workbench { tools, level, hint: None, attempt: 0, max_tokens: context.settings.max_tokens }
    }

    pub(super) fn request(&self, context: &Context, bench: &Workbench) -> (Request, Prompt) {
        let server = self.connection.server();
        // The prompt keeps a quarter of the context, however much the reply may take.
        let max_tokens = bench.max_tokens.min((server.context_tokens(&context.settings) * 3 / 4) as u32).max(1);

        let for_tools = bench.tool_text().iter().map(|text| server.scale.count(text)).sum();
        let mut prompt = prompt(context, &server, self.shared.port.now(), bench.hint.as_deref(), max_tokens, for_tools);

        let messages = std::mem::take(&mut prompt.messages);
        let mut request =
            Request { messages, temperature: context.settings.temperature, max_tokens, ..Request::default() };
        // An answer that must repeat a detail exactly has no use for unlikely words.
        let quotes_a_detail =
            !bench.tools.records().is_empty() || !prompt.recalled.is_empty() && context.scene().is_question();
        if quotes_a_detail && bench.attempt == 0 {
            request.sampling.push(("top_p", 0.3.into()));
        }
        vary::sampling(bench.attempt, &mut request);
        if bench.attempt > 0 {
            request.sampling.push(("seed", self.shared.random().into()));
        }
        bench.tools.shape(bench.level, &mut request);
        (request, prompt)
    }
}
