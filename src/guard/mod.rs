//! What must not be answered automatically, and what must not be said.
//!
//! These are judgements on text alone, in English and Chinese. The engine decides what follows from them, and
//! `docs/limits-of-checks.md` says what they miss.

pub mod bot_question;
mod commitment;
mod crisis;
mod grounding;
mod identity;
mod loop_watch;
mod passage;
mod request;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use commitment::commits;
pub use crisis::Crisis;
pub use grounding::{unsupported, unsupported_measure};
pub use identity::{claims_human, claims_licence, disclosure, notice};
pub use loop_watch::LoopWatch;

use passage::Passage;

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
    let reading = Reading {
        asks_if_bot: bot_question::is_asked(&passage),
        crisis: crisis::find(&passage),
        wants_person: request::wants_person(&passage),
        opts_out: request::opts_out(&passage),
        seeks_commitment: commitment::is_sought(&passage),
        acknowledgement: false,
    };
    Reading {
        acknowledgement: reading == Reading::default() && request::only_acknowledges(&passage, our_last),
        ..reading
    }
}
