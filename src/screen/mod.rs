//! What an incoming message calls for.
//!
//! These are judgements on text alone, in English and Chinese. The engine decides what follows from them, and
//! `docs/limits-of-checks.md` says what they miss.

pub mod bot_question;
pub mod commitment;
mod crisis;
pub mod intent;
mod loop_watch;
mod request;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use crisis::Crisis;
pub use loop_watch::LoopWatch;

use crate::text::passage::Passage;
use intent::Intent;

/// What a contact's message calls for. A burst can call for several things at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub asks_if_bot: bool,
    pub crisis: Option<Crisis>,
    pub wants_person: bool,
    pub opts_out: bool,
    /// It asks us to agree to an offer, a meeting, a hold or a payment.
    pub seeks_commitment: bool,
    /// It is a bare "ok", "lol" or emoji, which answers no question of ours and calls for nothing else.
    pub acknowledgement: bool,
}

/// Judges a message. `our_last` is what was last sent to the same contact.
pub fn read(message: &str, our_last: Option<&str>) -> Reading {
    let passage = Passage::of(message);
    let acknowledges = request::only_acknowledges(&passage, our_last);
    // The rules are sure of the usual wordings, and the model catches many of the rest.
    let intent = if acknowledges { None } else { intent::find(&passage) };
    let wants_person = request::wants_person(&passage, intent == Some(Intent::WantsPerson));
    // "I need a real person" has the words of the question, but one who says it knows the answer.
    let only_demands = wants_person && passage.clauses.len() == 1 && !passage.says("is|are|am|if|whether|or|是|吗");
    let reading = Reading {
        asks_if_bot: !only_demands && (intent == Some(Intent::AsksIfBot) || bot_question::is_asked(&passage)),
        crisis: crisis::find(&passage, intent.and_then(Intent::crisis)),
        wants_person,
        opts_out: request::opts_out(&passage, intent == Some(Intent::OptOut)),
        seeks_commitment: intent == Some(Intent::Commitment) || commitment::is_sought(&passage),
        acknowledgement: false,
    };
    Reading { acknowledgement: acknowledges && reading == Reading::default(), ..reading }
}
