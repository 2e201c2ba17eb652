//! What the owner writes about a contact: notes, facts as free text, and a summary.

use super::vault::Facts;
use crate::contact::{MAX_NOTES, Notes, Summary};
use crate::engine::DataError;
use crate::json::{Lookup, Value};
use crate::prompt::MAX_SUMMARY_SHOWN;
use crate::text;
use crate::time::Millis;
use serde::Serialize;

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct UserMemory {
    pub user_id: String,
    pub notes: String,
    /// What the owner wrote. `getFacts` has the learned ones.
    pub facts: Vec<String>,
    pub last_updated: Millis,
}

impl Facts {
    pub fn user_memory(&self, contact: &str) -> Option<UserMemory> {
        let stored = Some(self.shared.store.load::<Notes>(contact)).filter(|notes| *notes != Notes::default());
        stored.map(|Notes { notes, facts, last_updated }| UserMemory {
            user_id: contact.into(),
            notes,
            facts,
            last_updated,
        })
    }

    /// Sets the `notes` and `facts` that `change` has.
    pub fn set_user_memory(&self, contact: &str, change: &Value) -> Result<(), DataError> {
        if !change.is_object() {
            return Err(DataError::WrongType("The memory", "an object with notes, facts or both"));
        }
        let mut stored = Notes { last_updated: self.shared.now(), ..self.shared.store.load(contact) };
        if !change.at("notes").is_null() {
            stored.notes = change.at("notes").as_str().ok_or(DataError::WrongType("notes", "a string"))?.into();
        }
        if !change.at("facts").is_null() {
            stored.facts = crate::json::from_value(change.at("facts"))
                .map_err(|_| DataError::WrongType("facts", "a list of strings"))?;
        }
        if stored.length() > MAX_NOTES {
            return Err(DataError::NotesTooLong);
        }
        Ok(self.shared.save(contact, &stored)?)
    }

    pub fn summary(&self, contact: &str) -> String {
        let stored: Summary = self.shared.visible(contact);
        stored.next.unwrap_or(stored.text)
    }

    /// A newer summary takes over, now that the prompt's start has changed anyway.
    pub(in crate::engine) fn advance_summary(&self, contact: &str) {
        let mut summary: Summary = self.shared.store.load(contact);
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
        let summary = Summary { by_owner: !text.is_empty(), text, next: None, ..self.shared.store.load(contact) };
        Ok(self.shared.save(contact, &summary)?)
    }
}
