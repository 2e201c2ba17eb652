//! The summary of a chat's older messages: when the model's is due, how it is kept, and the owner's own.

use super::Facts;
use crate::contact::Summary;
use crate::engine::DataError;
use crate::facts::summary;
use crate::llm::wire::{Completion, Request};
use crate::memory::Message;
use crate::prompt::MAX_SUMMARY_SHOWN;
use crate::text;
use crate::time::Millis;

/// A summary costs a model call and a cold prompt cache, so it waits for this many messages.
const SUMMARY_EVERY: usize = 40;

/// What a summary is made from.
pub(in crate::engine) struct SummaryOutline {
    previous: String,
    messages: Vec<Message>,
    /// The time of the first message in it.
    pub since: Millis,
}

impl Facts {
    pub fn summary(&self, contact: &str) -> String {
        let stored: Summary = self.shared.visible(contact);
        stored.next.unwrap_or(stored.text)
    }

    /// A newer summary takes over, now that the prompt's start has changed anyway.
    pub(in crate::engine) fn advance_summary(&self, contact: &str) {
        let mut summary: Summary = self.shared.store.get(contact);
        if let Some(text) = summary.next.take() {
            self.shared.keep(contact, &Summary { text, ..summary });
        }
    }

    /// The owner's summary is never refreshed. An empty one hands the job back to the model.
    pub fn set_summary(&self, contact: &str, summary: &str) -> Result<(), DataError> {
        let text = text::one_line(summary);
        if text::length(&text) > MAX_SUMMARY_SHOWN {
            return Err(DataError::SummaryTooLong);
        }
        let summary = Summary { by_owner: !text.is_empty(), text, next: None, ..self.shared.store.get(contact) };
        Ok(self.shared.save(contact, &summary)?)
    }

    pub(in crate::engine) fn summary_due(&self, contact: &str, older: &[Message]) -> Option<SummaryOutline> {
        let settings = self.shared.settings();
        if !settings.learn_facts || !settings.context_history_enabled || older.len() < SUMMARY_EVERY {
            return None;
        }
        let stored: Summary = self.shared.visible(contact);
        let is_new = |message: &&Message| message.timestamp > stored.through;
        if stored.by_owner || older.iter().filter(is_new).count() < SUMMARY_EVERY {
            return None;
        }
        let messages: Vec<_> = older.iter().filter(is_new).cloned().collect();
        let is_shelved = self.shared.standing(contact).hides(stored.through);
        let previous = if is_shelved { String::new() } else { stored.next.unwrap_or(stored.text) };
        let since = if previous.is_empty() { messages.iter().map(|it| it.timestamp).min()? } else { stored.since };
        Some(SummaryOutline { previous, messages, since })
    }

    pub(in crate::engine) fn summary_request(&self, contact: &str, outline: &SummaryOutline) -> Request {
        let (withheld, mut messages) = (self.unfit_to_store(contact), outline.messages.clone());
        withheld.filter(&mut messages);
        summary::request(&withheld.summary(&outline.previous), &messages)
    }

    pub(in crate::engine) fn keep_summary(&self, contact: &str, outline: &SummaryOutline, answer: &Completion) {
        let stored: Summary = self.shared.visible(contact);
        if stored.by_owner {
            return;
        }
        // The mark moves on even when the model's summary is no good, or it would be asked after each reply.
        let through = outline.messages.last().map_or(stored.through, |last| last.timestamp);
        let accepted = summary::accept(answer, &outline.previous, &outline.messages);
        let next = accepted.map(|summary| self.unfit_to_store(contact).summary(&summary)).or(stored.next);
        // A summary that was shelved was not built on, and must not come back with the new one's later mark.
        let text = if outline.previous.is_empty() { String::new() } else { stored.text };
        self.shared.keep(contact, &Summary { text, next, through, by_owner: false, since: outline.since });
    }
}
