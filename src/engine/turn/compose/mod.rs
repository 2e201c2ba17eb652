//! The fourth step: the words of a reply, which are a fixed line, the owner's own, or the model's.

mod calls;
mod context;
mod gather;
mod generate;
mod look_up;
mod prompt;
mod recall;
mod release;
mod support;

use crate::answer::Way;
use crate::code::{Code, Reason};
use crate::contact::{Contact, IncomingMessage, MessageError};
use crate::draft::{self, Flaw, ground};
use crate::engine::queue::Turn;
use crate::engine::{Engine, Event};
use crate::json::Value;
use crate::llm::wire::{ChatMessage, Request};
use context::Context;
use generate::request::{Attempt, tool_level};

pub(super) struct Composed {
    pub text: String,
    /// The owner's sentences that it came from.
    pub sources: Vec<String>,
    /// What it was written from.
    pub context: Option<Context>,
    /// Why the owner must see the message although it was answered.
    pub left_open: Option<Reason>,
}

impl Composed {
    pub fn fixed(text: String) -> Self {
        Self { text, sources: Vec::new(), context: None, left_open: None }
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

impl Engine {
    /// A trial waits for nobody, runs no tool and stores nothing.
    async fn compose_reply(&self, turn: &Turn, open: Contact) -> Result<(Reason, Composed), Unsendable> {
        let is_real = turn.trial.is_none();
        if is_real {
            self.queue.wait_for_model(turn).await;
        }
        let mut context = self.gather_for(turn, open).await;
        if is_real {
            self.limits.await_claim(turn).await?;
        }
        let (reason, composed) = self.find_words(turn, &mut context).await?;
        let sources = context.profile.sources(&composed.text);
        if is_real && !sources.is_empty() {
            self.shared.events.emit(Event::Sources { user_id: turn.contact().into(), sources });
        }
        Ok((reason, Composed { context: Some(context), ..composed }))
    }

    async fn find_words(&self, turn: &Turn, context: &mut Context) -> Result<(Reason, Composed), Unsendable> {
        match context.way {
            Way::Say(line) => Ok((Code::Ok.because("A fixed line answered it."), Composed::fixed(line.into()))),
            Way::AskOwner(why) => Err(Code::Unknown.because(why).into()),
            Way::Write => self.write_reply(turn, context).await,
            Way::LookUp => {
                // Only the model can tell whether one of the host's tools has the answer.
                if context.has_tools && turn.trial.is_none() {
                    let written = self.write_reply(turn, context).await;
                    if !turn.trace.borrow().tool_calls.is_empty() {
                        return written;
                    }
                }
                Ok(self.look_up(turn, context).await?)
            }
        }
    }

    async fn write_reply(&self, turn: &Turn, context: &mut Context) -> Result<(Reason, Composed), Unsendable> {
        let text = self.write_and_review(turn, context).await?;
        let promised = || Code::Unknown.because(format!("The reply promised to get back: {text}"));
        let left_open = ground::promises_follow_up(&text).then(promised);
        Ok((Code::Ok.because("The model answered."), Composed { left_open, ..Composed::fixed(text) }))
    }

    /// Whether this draft could be sent, whoever wrote it. It stores nothing.
    pub(super) async fn judge_draft(&self, turn: &Turn, open: Contact, draft: &str) -> Result<(), Reason> {
        let context = self.gather_for(turn, open).await;
        let draft = draft::clean(draft, turn.contact(), false);
        if draft.is_empty() {
            return Err(Code::EmptyReply.because("The draft has no reply in it."));
        } else if let Way::AskOwner(why) = context.way {
            return Err(Code::Unknown.because(why));
        }
        let passed = self.review(turn, &context, &[], &draft, None).await.map_err(|flaw| flaw.reason())?;
        // The caller has the draft as it was, with any invention that the checks would have cut.
        passed.repairs.iter().find(|it| matches!(it, Flaw::Unsupported(_))).map_or(Ok(()), |flaw| Err(flaw.reason()))
    }

    /// The messages that `decide` would send now, if it asked the model. It changes nothing.
    pub async fn preview(&self, message: &Value) -> Result<Vec<ChatMessage>, MessageError> {
        let incoming = IncomingMessage::read(message)?;
        if incoming.is_group == Some(true) {
            return Ok(Vec::new());
        }
        self.config.refresh();
        let open = self.chats.read(&incoming.sender);
        self.chats.offer_history(&incoming.sender, &open);
        Ok(self.first_request(&incoming, open).await.messages)
    }

    /// The contact's next request as far as it is known, which ends where their message will stand. It changes nothing.
    pub async fn next_prompt_start(&self, contact: &str, conversation: Option<&str>) -> Request {
        let conversation_id = conversation.map(str::to_owned);
        let incoming = IncomingMessage { sender: contact.into(), conversation_id, ..IncomingMessage::default() };
        let mut open = self.chats.read(contact);
        // The host records a reply only once it has typed it, which is after this is asked.
        let latest = open.history(conversation).last().map_or(0, |it| it.timestamp);
        if let Some(reply) = open.chat.log.last_awaited().filter(|it| it.timestamp >= latest).cloned() {
            open.chat.log.push(&reply, conversation, usize::MAX);
        }
        self.first_request(&incoming, open).await
    }

    async fn first_request(&self, incoming: &IncomingMessage, open: Contact) -> Request {
        let context = self.gather(incoming, &incoming.message_text, open).await;
        if context.way == Way::LookUp && !context.has_tools {
            return context.copy_request();
        }
        let server = self.connection.server();
        let level = tool_level(&server);
        let mut attempt = Attempt::first(self.calls(incoming).tool_loop(&context, level), level);
        attempt.hint = context.hint(&[]).filter(|_| !context.message.is_empty());
        attempt.request(&context, &server, &self.shared).0
    }
}
