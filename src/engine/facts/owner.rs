//! What the owner reads, writes and deletes about a contact: facts, cases and notes.

use super::{Books, Facts, VaultError};
use crate::contact::{MAX_NOTES, Notes, Summary};
use crate::engine::DataError;
use crate::facts::book::{Fact, FactBook, FactSource, FactType, fact_key};
use crate::json::{self, Lookup, Value};
use crate::profile::Case;
use crate::store::{Author, Kind, Record};
use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct NewFact {
    pub key: String,
    pub value: String,
    pub case_id: Option<u32>,
    pub fact_type: Option<FactType>,
    /// The default is `owner`. A fact of which only `sensitive` changes keeps its source and quote.
    pub source: Option<FactSource>,
    pub confidence: Option<f64>,
    /// The default is what the fact was before, or false.
    pub sensitive: Option<bool>,
}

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
    /// The facts of a case, or with `None` those about the contact.
    pub fn list(&self, contact: &str, case_id: Option<u32>, fact_type: Option<FactType>) -> Vec<Fact> {
        let book = self.books(contact).facts;
        book.of(case_id).filter(|fact| fact_type.is_none_or(|wanted| fact.fact_type == wanted)).cloned().collect()
    }

    pub async fn store(&self, contact: &str, new: NewFact) -> Result<Fact, VaultError> {
        let Books { cases, facts: mut book } = self.books(contact);
        if let Some(id) = new.case_id.filter(|&id| cases.get(id).is_none()) {
            return Err(VaultError::NoCase(id));
        }
        let old = book.get(new.case_id, &fact_key(&new.key)).cloned().unwrap_or_default();
        let is_unchanged = !old.is_locked() && old.value == text::one_line(&new.value);
        let mut fact = Fact {
            case_id: new.case_id,
            fact_type: new.fact_type.unwrap_or(old.fact_type),
            key: new.key,
            value: new.value,
            source: new.source.unwrap_or(FactSource::Owner),
            confidence: new.confidence.unwrap_or(1.0),
            sensitive: new.sensitive.unwrap_or(old.sensitive),
            ..Fact::default()
        };
        self.admit(&fact)?;
        let only_marks = is_unchanged && new.sensitive.is_some() && new.source.is_none() && new.confidence.is_none();
        match book.slot(&old).filter(|_| only_marks) {
            Some(known) => {
                (known.sensitive, known.fact_type) = (fact.sensitive, fact.fact_type);
                fact = known.clone();
            }
            None => fact = book.store(fact, self.shared.now())?,
        }
        self.save(contact, Books { cases, facts: book }, Author::Owner).await?;
        self.shared.stored().await?;
        Ok(fact)
    }

    /// Whether there was such a fact.
    pub fn delete(&self, contact: &str, key: &str, case_id: Option<u32>) -> Result<bool, VaultError> {
        self.delete_from(contact, |books| books.facts.delete(case_id, key))
    }

    pub fn cases(&self, contact: &str) -> Vec<Case> {
        self.books(contact).cases.cases
    }

    /// Deletes a case with its evidence and facts. It says whether there was one.
    pub fn delete_case(&self, contact: &str, id: u32) -> Result<bool, VaultError> {
        self.delete_from(contact, |books| books.cases.delete_case(id, &mut books.facts))
    }

    fn delete_from(&self, contact: &str, delete: impl FnOnce(&mut Books) -> bool) -> Result<bool, VaultError> {
        let mut books = self.books(contact);
        let was_there = delete(&mut books);
        if was_there {
            self.write(contact, books, Author::Owner)?;
        }
        Ok(was_there)
    }

    /// Deletes the facts that the owner did not write, and gives the kinds of record that hold only what they did.
    pub(in crate::engine) fn keep_only_owners(&self, contact: &str) -> Vec<Kind> {
        let is_owners = |fact: &Fact| fact.source == FactSource::Owner && fact.case_id.is_none();
        let _kept_in_memory_at_worst =
            self.change_stored(contact, Author::Brain, |books| books.facts.0.retain(is_owners));
        let summary = self.shared.store.get::<Summary>(contact).by_owner.then_some(Summary::KIND);
        [Notes::KIND, FactBook::KIND].into_iter().chain(summary).collect()
    }

    pub fn user_memory(&self, contact: &str) -> Option<UserMemory> {
        let stored = Some(self.shared.store.get::<Notes>(contact)).filter(|notes| *notes != Notes::default());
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
        let mut stored = Notes { last_updated: self.shared.now(), ..self.shared.store.get(contact) };
        if !change.at("notes").is_null() {
            stored.notes = change.at("notes").as_str().ok_or(DataError::WrongType("notes", "a string"))?.into();
        }
        if !change.at("facts").is_null() {
            stored.facts =
                json::from_value(change.at("facts")).map_err(|_| DataError::WrongType("facts", "a list of strings"))?;
        }
        if stored.length() > MAX_NOTES {
            return Err(DataError::NotesTooLong);
        }
        Ok(self.shared.save(contact, &stored)?)
    }
}
