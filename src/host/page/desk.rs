//! All that the reader asks of the engine.

use super::seen::Seen;
use super::snapshot::ChatLine;
use crate::code::{Code, Reason};
use crate::engine::Engine;
use crate::json::{Value, json};
use crate::memory::{Message, Speaker, codes};
use crate::port::{AskError, AskId, Host, PortAnswer, Route};
use crate::text;
use std::cell::RefCell;
use std::rc::Rc;
use thiserror::Error;

/// How far back a line that bot.js passed on is looked for.
const RECENT_MESSAGES: usize = 40;

/// The reader knows only afterwards whether a reply showed.
struct PageReader;

impl Host for PageReader {
    fn route(&self) -> Route {
        Route::Asked
    }
}

/// How a delivery ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivered {
    Shown,
    /// The chat moved on first, so the reply is not wanted.
    Superseded,
    Failed(SendError),
}

pub const TWO_CHATS: &str = "Two chats have this name, so the brain answers neither.";

/// Why a text did not go out.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum SendError {
    #[error("bot.js is running, so the brain does not type.")]
    BotJsRuns,
    #[error("This chat is a group.")]
    Group,
    #[error("{TWO_CHATS}")]
    TwoChats,
    #[error("The page has changed, and the site's selectors no longer find: {}.", .0.join(", "))]
    Missing(Vec<&'static str>),
    #[error("The messenger could take it for a command.")]
    Command,
    /// The engine's.
    #[error("{}", .0.detail)]
    Objection(Reason),
    #[error("Nobody waits for it any more.")]
    Unwanted,
    #[error("The page was in use, or the message box had unsent text.")]
    InUse,
    #[error("The list of chats does not show this one.")]
    Unlisted,
    #[error("This chat did not open when its row was clicked.")]
    NotOpened,
    #[error("The brain cannot read this chat, since the page has changed.")]
    Unreadable,
    #[error("The message box did not take the text as it was typed.")]
    NotTyped,
    #[error("The send button is missing.")]
    NoButton,
    #[error("The page did not send what was in the message box.")]
    NotSubmitted,
    #[error("It never showed in the chat. Look there before you send it again.")]
    NotShown,
}

/// What the engine made of lines that it was handed.
pub struct Decided {
    pub contact: String,
    pub text: String,
    /// `None` for a retry that found nothing to answer.
    pub reason: Option<Reason>,
}

pub trait Desk {
    fn load(&self, contact: &str) -> Seen;
    fn keep(&self, contact: &str, seen: &Seen);

    fn is_enabled(&self) -> bool;
    /// Whether the deny list or the allow list leaves the contact out.
    fn is_ignored(&self, contact: &str) -> bool;
    /// Why nothing automatic may go to the contact now.
    fn objection(&self, contact: &str) -> Option<Reason>;
    /// Whether the line is in the contact's history.
    fn has_heard(&self, contact: &str, line: &str) -> bool;

    /// Starts a turn. Each ends in one of [`Self::take_decided`], as does each retry.
    fn answer(&self, contact: &str, text: &str, id: &str);
    fn retry(&self, contact: &str);
    fn take_decided(&self) -> Vec<Decided>;
    /// Looks for a crisis or an opt-out in lines that get no answer.
    fn overhear(&self, contact: &str, text: &str);
    /// What the chat held before it was first read.
    fn note_earlier(&self, contact: &str, lines: &[ChatLine]);
    fn owner_wrote(&self, contact: &str, text: &str);
    fn settle(&self, delivery: AskId, outcome: Delivered);
    /// A reply has shown after its delivery was given up.
    fn sent_late(&self, contact: &str, text: &str);
    /// Puts an item in the inbox.
    fn report(&self, contact: &str, text: &str, reason: Reason);
    /// Takes out the items that only say that the chat is unread.
    fn note_opened(&self, contact: &str);
}

/// What changes a chat runs as a task of the engine's, so that it happens in the order of the calls.
pub struct EngineDesk {
    engine: Rc<Engine>,
    decided: Rc<RefCell<Vec<Decided>>>,
}

impl EngineDesk {
    pub fn new(engine: &Rc<Engine>) -> Self {
        Self { engine: engine.clone(), decided: Rc::default() }
    }

    fn spawn(&self, contact: &str, text: &str, work: impl AsyncFnOnce(&Rc<Engine>, &str, &str) + 'static) {
        let (engine, contact, text) = (self.engine.clone(), contact.to_owned(), text.to_owned());
        self.engine.shared.spawn(Box::pin(async move { work(&engine, &contact, &text).await }));
    }
}

impl Desk for EngineDesk {
    fn load(&self, contact: &str) -> Seen {
        self.engine.load(&Seen::id(contact))
    }

    fn keep(&self, contact: &str, seen: &Seen) {
        self.engine.shared.update(&Seen::id(contact), |stored: &mut Seen| stored.clone_from(seen));
    }

    fn is_enabled(&self) -> bool {
        self.engine.shared.settings().enabled
    }

    fn is_ignored(&self, contact: &str) -> bool {
        self.engine.check_listed(contact).is_err()
    }

    fn objection(&self, contact: &str) -> Option<Reason> {
        self.engine.check_may_send(contact).err()
    }

    fn has_heard(&self, contact: &str, line: &str) -> bool {
        let history = self.engine.contacts.last_messages(contact, RECENT_MESSAGES);
        let theirs = history.iter().filter(|message| message.from == Speaker::Them);
        let heard: Vec<_> = theirs.flat_map(|message| message.text.lines().map(text::one_line)).collect();
        codes::mask(line).lines().map(text::one_line).all(|part| part.is_empty() || heard.contains(&part))
    }

    fn answer(&self, contact: &str, text: &str, id: &str) {
        let message = json!({"sender": contact, "messageText": text, "messageId": id});
        let decided = self.decided.clone();
        self.spawn(contact, text, async move |engine, contact, text| {
            let decision = engine.take_turn(&message, &PageReader).await;
            let reason = Some(decision.code.because(decision.detail));
            decided.borrow_mut().push(Decided { contact: contact.into(), text: text.into(), reason });
        });
    }

    fn retry(&self, contact: &str) {
        let decided = self.decided.clone();
        self.spawn(contact, "", async move |engine, contact, _| {
            let reason = engine.retry(contact).await.map(|decision| decision.code.because(decision.detail));
            decided.borrow_mut().push(Decided { contact: contact.into(), text: String::new(), reason });
        });
    }

    fn take_decided(&self) -> Vec<Decided> {
        self.decided.take()
    }

    fn overhear(&self, contact: &str, text: &str) {
        self.spawn(contact, text, async |engine, contact, text| {
            engine.overhear(contact, text).await;
        });
    }

    fn note_earlier(&self, contact: &str, lines: &[ChatLine]) {
        let now = self.engine.shared.port.now().wall;
        let speaker = |line: &ChatLine| if line.is_outgoing { Speaker::Me } else { Speaker::Them };
        let messages: Vec<_> = lines.iter().map(|line| Message::new(speaker(line), &line.text, now)).collect();
        self.spawn(contact, "", async move |engine, contact, _| engine.note_earlier(contact, &messages));
    }

    fn owner_wrote(&self, contact: &str, text: &str) {
        self.spawn(contact, text, async |engine, contact, text| engine.contacts.record_owner_message(contact, text));
    }

    fn settle(&self, delivery: AskId, outcome: Delivered) {
        let answer = match outcome {
            Delivered::Shown => Ok(Value::Null),
            Delivered::Superseded => Err(AskError::Superseded),
            Delivered::Failed(cause) => Err(AskError::Failed(cause.to_string())),
        };
        self.engine.shared.port.answer(delivery, PortAnswer::Value(answer));
    }

    fn sent_late(&self, contact: &str, text: &str) {
        self.spawn(contact, text, async |engine, contact, text| engine.note_sent_late(contact, text));
    }

    fn report(&self, contact: &str, text: &str, reason: Reason) {
        self.spawn(contact, text, async move |engine, contact, text| engine.report(contact, text, &reason));
    }

    fn note_opened(&self, contact: &str) {
        for item in self.engine.inbox.items().iter().filter(|item| item.user_id == contact && item.message.is_empty()) {
            let _just_listed = self.engine.inbox.discard(item.id);
        }
    }
}

/// The reason of an item that the reader files itself.
pub fn unanswered(detail: impl Into<String>) -> Reason {
    Code::Cancelled.because(detail)
}
