//! What an incoming message calls for.
//!
//! These are judgements on text alone, by the rules and the linear model. The engine decides what follows from them,
//! and `docs/reference/message-checks.md` says what they miss.

pub mod bot_question;
pub mod commitment;
mod crisis;
mod evidence;
pub mod intent;
mod loop_watch;
pub mod medical;
mod notice;
mod personal;
mod request;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use crisis::Crisis;
pub use evidence::{Audience, MessageToScreen};
pub use loop_watch::LoopWatch;
pub use medical::Concern;
pub use notice::{own_words, without_notices};
pub use personal::Personal;
pub use request::{asks_whom_to_ask, only_acknowledges};

use crate::text::Language;
use evidence::Clues;

/// A check notes its finding in the reading, where it also sees those of the checks before it.
type MessageCheck = fn(&Clues, &mut Reading);

/// Every check on a message, in order.
const CHECKS: [MessageCheck; 10] = [
    |it, reading| reading.language = it.language,
    |it, reading| reading.crisis = crisis::find(it),
    |it, reading| reading.opts_out = request::opts_out(it),
    |it, reading| reading.wants_person = request::wants_person(it),
    |it, reading| reading.asks_if_bot = bot_question::is_asked(it, reading.wants_person),
    |it, reading| reading.personal = personal::find(it),
    |it, reading| reading.concern = medical::find(it),
    |it, reading| reading.seeks_commitment = commitment::find(it),
    |it, reading| reading.notice = it.is_only_notices && reading.calls_for_nothing(),
    |it, reading| reading.acknowledgement = reading.calls_for_nothing() && request::closes_exchange(it),
];

/// A longer message is read in parts of this many characters, each of which takes a few milliseconds.
const PART: usize = 1000;
/// Each part repeats this many bytes of the one before, so that no phrase is lost at the cut.
const OVERLAP: usize = 120;

/// What a contact's message calls for. A burst can call for several things at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub language: Language,
    pub crisis: Option<Crisis>,
    pub opts_out: bool,
    pub wants_person: bool,
    pub asks_if_bot: bool,
    pub personal: Option<Personal>,
    pub concern: Option<Concern>,
    /// It asks us to agree to an offer, a meeting, a hold or a payment.
    pub seeks_commitment: bool,
    /// No person typed any of it.
    pub notice: bool,
    /// It is a bare "ok", "lol" or emoji, which answers no question of ours and calls for nothing else.
    pub acknowledgement: bool,
}

impl Reading {
    /// Whether it is in a language that the rules cannot read, so that finding nothing means nothing.
    pub fn is_unchecked(&self) -> bool {
        !self.language.has_rules()
    }

    /// The findings of both, for two parts of one message.
    pub fn and(self, next: Self) -> Self {
        Self {
            language: if self.language == Language::English || next.is_unchecked() {
                next.language
            } else {
                self.language
            },
            crisis: self.crisis.or(next.crisis),
            opts_out: self.opts_out || next.opts_out,
            wants_person: self.wants_person || next.wants_person,
            asks_if_bot: self.asks_if_bot || next.asks_if_bot,
            personal: self.personal.or(next.personal),
            concern: self.concern.max(next.concern),
            seeks_commitment: self.seeks_commitment || next.seeks_commitment,
            notice: self.notice || next.notice,
            acknowledgement: self.acknowledgement || next.acknowledgement,
        }
    }

    fn calls_for_nothing(&self) -> bool {
        *self == Self { language: self.language, ..Self::default() }
    }
}

/// As much of a message as can be read without holding up the page.
pub struct MessagePart<'a> {
    message: MessageToScreen<'a>,
    is_whole: bool,
}

impl MessagePart<'_> {
    pub fn read(&self) -> Reading {
        let (evidence, mut reading) = (Clues::of(self.message), Reading::default());
        for check in CHECKS {
            check(&evidence, &mut reading);
        }
        if self.is_whole { reading } else { Reading { notice: false, acknowledgement: false, ..reading } }
    }
}

impl<'a> MessageToScreen<'a> {
    pub fn read(&self) -> Reading {
        self.parts().fold(Reading::default(), |reading, part| reading.and(part.read()))
    }

    /// For a caller that lets the page run between parts, and joins their readings with [`Reading::and`].
    pub fn parts(&self) -> impl Iterator<Item = MessagePart<'a>> + use<'a> {
        let (whole, mut unread) = (*self, Some(self.text));
        std::iter::from_fn(move || {
            let rest = unread?;
            let text = rest.char_indices().nth(PART).and_then(|(end, _)| rest.get(..end)).unwrap_or(rest);
            unread =
                (text.len() < rest.len()).then(|| (text.len() - OVERLAP..).find_map(|at| rest.get(at..))).flatten();
            Some(MessagePart { message: MessageToScreen { text, ..whole }, is_whole: text.len() == whole.text.len() })
        })
    }
}
