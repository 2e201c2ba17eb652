//! The decision on a message, and how it came about.

use crate::code::{Code, Outcome, Reason};
use crate::memory::Message;
use crate::prompt::Section;
use crate::time::Millis;
use crate::tools::CallRecord;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Decision {
    pub outcome: Outcome,
    /// What to send. A hand-off has one only when it is the holding reply.
    pub reply: Option<String>,
    pub code: Code,
    /// For the owner: what happened and, for an error, what to do.
    pub detail: String,
    pub trace: Trace,
}

impl From<Reason> for Decision {
    fn from(Reason { code, detail, .. }: Reason) -> Self {
        Self { outcome: code.outcome(), reply: None, code, detail, trace: Trace::default() }
    }
}

/// Why this decision.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    /// The parts of the last prompt.
    pub sections: Vec<Section>,
    pub recalled: Vec<Message>,
    pub tool_calls: Vec<CallRecord>,
    pub rejected: Vec<RejectedDraft>,
    /// What was wrong with the draft that was sent, and was cut from it.
    pub repairs: Vec<&'static str>,
    pub warnings: Vec<String>,
    /// How many answers the model gave, and their tokens as the server counted them.
    pub requests: u32,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    /// How many questions the model answered as a checker.
    pub checks: u32,
    /// Time spent behind other replies, in the model's checks, in its writing, and in all.
    pub queued_ms: Millis,
    pub check_ms: Millis,
    pub model_ms: Millis,
    pub total_ms: Millis,
}

impl Trace {
    pub(super) fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.into());
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct RejectedDraft {
    pub text: String,
    pub why: String,
}
