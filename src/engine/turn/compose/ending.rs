//! What the steps come to.

use super::context::Context;
use crate::code::{Outcome, Reason};

pub(in crate::engine::turn) struct Ending {
    pub reason: Reason,
    /// With a hand-off, it is the holding reply.
    pub reply: Option<Composed>,
    /// What goes to the inbox, each with any draft.
    pub filings: Vec<(Reason, Option<String>)>,
    /// The inbox item that holds the chat, to which the message is added.
    pub joins: Option<u32>,
}

#[derive(Default)]
pub(in crate::engine::turn) struct Composed {
    pub text: String,
    /// The owner's sentences that it came from.
    pub sources: Vec<String>,
    /// What it was written from.
    pub context: Option<Context>,
    /// No limit holds it back.
    pub is_urgent: bool,
}

impl From<String> for Composed {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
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

impl From<Reason> for Ending {
    fn from(reason: Reason) -> Self {
        Self { reason, reply: None, filings: Vec::new(), joins: None }
    }
}

impl Ending {
    pub(super) fn reply(reason: Reason, reply: impl Into<Composed>) -> Self {
        Self { reply: Some(reply.into()), ..reason.into() }
    }

    pub(super) fn hand_off(reason: Reason, draft: Option<String>) -> Self {
        Self { filings: vec![(reason.clone(), draft)], ..reason.into() }
    }

    /// The owner must see the message although it was answered, if there is a reason `why`.
    pub(super) fn left_open(mut self, why: Option<Reason>) -> Self {
        self.filings.extend(why.map(|why| (why, None)));
        self
    }

    /// The reply does not go out. A hand-off keeps its own reason.
    pub fn without_reply(self, why: Reason) -> Self {
        let reason = if self.reason.code.outcome() == Outcome::Reply { why } else { self.reason };
        Self { reason, reply: None, ..self }
    }

    /// The same, and the owner is handed the reply.
    pub fn with_reply_as_draft(mut self, why: Reason) -> Self {
        if self.reason.code.outcome() == Outcome::Reply {
            self.filings.push((why.clone(), self.reply.take().map(|reply| reply.text)));
        }
        self.without_reply(why)
    }
}
