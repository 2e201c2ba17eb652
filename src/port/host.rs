//! The habits in which the ways in differ. `crate::host` has one implementation for each.

use crate::time::Millis;

/// Whoever brings a message, and takes its reply to the contact.
pub trait Host {
    fn lines(&self) -> HostLines {
        HostLines::New
    }

    /// Whether it does the random skip itself.
    fn skips_at_random(&self) -> bool {
        false
    }

    /// False where it answers by reply rules alone.
    fn uses_model(&self) -> bool {
        true
    }

    /// `None` where it waits for as long as a reply takes.
    fn time_limit(&self) -> Option<TimeLimit> {
        None
    }

    /// Whether it sends a line of its own when it is given no reply.
    fn fills_silence(&self) -> bool {
        false
    }

    fn route(&self) -> Route {
        Route::Returned
    }
}

/// What the text of a message holds.
#[derive(Clone, Copy, PartialEq)]
pub enum HostLines {
    New,
    /// All that the contact wrote since the last reply.
    Burst,
    /// The same, and it may come again with no new line in it.
    RepeatedBurst,
    /// Lines that were heard before, and missed.
    Missed,
}

impl HostLines {
    pub fn may_repeat(self) -> bool {
        matches!(self, Self::Burst | Self::RepeatedBurst)
    }
}

#[derive(Clone, Copy)]
pub struct TimeLimit {
    pub span: Millis,
    /// What the owner is told when the model takes longer.
    pub advice: &'static str,
}

/// How a reply reaches the contact.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// The host takes it from the decision.
    Returned,
    /// The same, but the host types it slowly, may skip it, and stops when the owner uses the page.
    Typed(Typing),
    /// The engine asks for it to be sent, and hears whether it was.
    Asked,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Typing {
    /// The longest that it takes to start and to send, and for each character.
    pub start: Millis,
    pub keystroke: Millis,
    /// What the owner is told of a reply that was never typed.
    pub skipped: &'static str,
}
