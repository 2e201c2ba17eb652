//! What the engine tells the host and the owner: events, log lines, warnings and recent activity.

use super::decision::Decision;
use crate::code::{Code, Outcome};
use crate::contact::InboxItem;
use crate::json::{self, Value};
use crate::memory::codes;
use crate::profile::Source;
use crate::text;
use crate::time::Millis;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::VecDeque;

const MAX_ACTIVITY: usize = 50;
const MAX_WARNINGS: usize = 20;

#[derive(Debug)]
pub enum Output {
    Event(Box<Event>),
    /// It never holds a contact's words.
    Log(String),
    /// Something that the overlay shows is out of date.
    Changed,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(rename = "BrainEvent"))]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Event {
    /// A piece of a draft, before any check. Only a decision's `reply` may be sent to a contact.
    Token {
        user_id: String,
        text: String,
    },
    Thinking {
        user_id: String,
        text: String,
    },
    ToolCall {
        user_id: String,
        name: String,
        #[cfg_attr(feature = "declarations", ts(type = "unknown"))]
        arguments: Value,
    },
    Sources {
        user_id: String,
        sources: Vec<Source>,
    },
    /// The owner is needed, or should know something. The item is in the inbox.
    Handoff {
        user_id: String,
        item: InboxItem,
    },
    Error {
        user_id: String,
        code: Code,
        detail: String,
    },
    /// Every decision, whatever its outcome.
    Complete {
        user_id: String,
        decision: Decision,
    },
}

impl Event {
    pub const TYPES: [&str; 7] = ["token", "thinking", "tool_call", "sources", "handoff", "error", "complete"];

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Token { .. } => "token",
            Self::Thinking { .. } => "thinking",
            Self::ToolCall { .. } => "tool_call",
            Self::Sources { .. } => "sources",
            Self::Handoff { .. } => "handoff",
            Self::Error { .. } => "error",
            Self::Complete { .. } => "complete",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub timestamp: Millis,
    pub user_id: String,
    pub message: String,
    pub decision: Decision,
}

#[derive(Default)]
pub struct Events(RefCell<EventLog>);

#[derive(Default)]
struct EventLog {
    outputs: VecDeque<Output>,
    activity: VecDeque<Activity>,
    warnings: Vec<String>,
    changes: u32,
}

impl Events {
    pub(super) fn take_output(&self) -> Option<Output> {
        self.0.borrow_mut().outputs.pop_front()
    }

    /// Lasting problems, newest first.
    pub(super) fn warnings(&self) -> Vec<String> {
        self.0.borrow().warnings.clone()
    }

    pub(super) fn forget(&self, contact: &str) {
        self.0.borrow_mut().activity.retain(|activity| activity.user_id != contact);
    }

    pub(super) fn expire(&self, cutoff: Millis) {
        self.0.borrow_mut().activity.retain(|activity| activity.timestamp >= cutoff);
    }

    /// The latest decisions, newest first.
    pub fn activity(&self) -> Vec<Activity> {
        self.0.borrow().activity.iter().cloned().collect()
    }

    /// When the model last wrote a reply.
    pub(super) fn last_written(&self) -> Option<Millis> {
        let is_written = |decision: &Decision| decision.reply.is_some() && decision.trace.requests > 0;
        self.0.borrow().activity.iter().find(|it| is_written(&it.decision)).map(|it| it.timestamp)
    }

    /// Logs a lasting problem once, and keeps it for the overlay.
    pub fn warn(&self, warning: String) {
        if !self.0.borrow().warnings.contains(&warning) {
            self.log(format!("Warning: {warning}"));
            self.0.borrow_mut().warnings.truncate(MAX_WARNINGS - 1);
            self.0.borrow_mut().warnings.insert(0, warning);
            self.changed();
        }
    }

    pub(super) fn emit(&self, event: Event) {
        self.0.borrow_mut().outputs.push_back(Output::Event(event.into()));
    }

    pub(super) fn log(&self, line: String) {
        self.0.borrow_mut().outputs.push_back(Output::Log(line));
    }

    /// A count that moves with each [`Output::Changed`].
    pub(super) fn changes(&self) -> u32 {
        self.0.borrow().changes
    }

    pub(super) fn changed(&self) {
        let mut log = self.0.borrow_mut();
        log.changes = log.changes.wrapping_add(1);
        log.outputs.push_back(Output::Changed);
    }

    pub(super) fn announce(&self, user_id: &str, message: &str, decision: &Decision, now: Millis) {
        let Decision { code, detail, .. } = decision;
        let name = json::to_value(code);
        // The detail of a hand-off may quote a draft.
        let said = if decision.outcome == Outcome::Handoff { "Handed to you." } else { detail };
        self.log(format!("{}: {said}", name.as_str().unwrap_or_default()));
        if decision.outcome == Outcome::Error {
            self.emit(Event::Error { user_id: user_id.into(), code: *code, detail: detail.clone() });
        }
        self.emit(Event::Complete { user_id: user_id.into(), decision: decision.clone() });

        let (user_id, message) = (user_id.into(), text::clip(&codes::mask(text::clip(message, 600)), 300).into());
        let activity = Activity { timestamp: now, user_id, message, decision: decision.clone() };
        self.0.borrow_mut().activity.truncate(MAX_ACTIVITY - 1);
        self.0.borrow_mut().activity.push_front(activity);
        self.changed();
    }
}
