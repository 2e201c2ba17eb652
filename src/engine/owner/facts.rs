//! The owner's access to the facts and cases of a contact.

use super::vault::Facts;
use crate::facts::book::{Fact, FactBook, FactSource, FactType, fact_key};
use crate::memory::store::Author;
use crate::profile::legal::{Case, Casebook};
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct NewFact {
    pub key: String,
    pub value: String,
    pub case_id: Option<u32>,
    pub fact_type: Option<FactType>,
    /// The default is `owner`.
    pub source: Option<FactSource>,
    pub confidence: Option<f64>,
    /// The default is what the fact was before, or false.
    pub sensitive: Option<bool>,
}

impl Facts {
    /// The facts of a case, or with `None` those about the contact.
    pub fn list(&self, contact: &str, case_id: Option<u32>, fact_type: Option<FactType>) -> Vec<Fact> {
        let book = self.book(contact);
        book.of(case_id).filter(|fact| fact_type.is_none_or(|wanted| fact.fact_type == wanted)).cloned().collect()
    }

    pub async fn store(&self, contact: &str, new: NewFact) -> Result<Fact, String> {
        if let Some(id) = new.case_id.filter(|&id| self.shared.store.load::<Casebook>(contact).get(id).is_none()) {
            return Err(format!("This contact has no case {id}."));
        }
        let mut book = self.book(contact);
        let old = book.of(new.case_id).find(|old| old.key == fact_key(&new.key)).cloned().unwrap_or_default();
        let fact = Fact {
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
        let fact = book.store(fact, self.shared.now())?;
        self.save_book(contact, book, Author::Owner).await?;
        Ok(fact)
    }

    /// Whether there was such a fact.
    pub fn delete(&self, contact: &str, key: &str, case_id: Option<u32>) -> Result<bool, String> {
        let mut stored: FactBook = self.shared.store.load(contact);
        let found = stored.delete(case_id, key);
        if found {
            self.shared.save(contact, &stored)?;
        }
        Ok(found)
    }

    pub fn cases(&self, contact: &str) -> Vec<Case> {
        self.shared.store.load::<Casebook>(contact).cases
    }

    /// Deletes a case with its evidence and facts. It says whether there was one.
    pub fn delete_case(&self, contact: &str, id: u32) -> Result<bool, String> {
        let (mut cases, mut stored): (Casebook, FactBook) =
            (self.shared.store.load(contact), self.shared.store.load(contact));
        let found = cases.delete_case(id, &mut stored);
        if found {
            self.shared.store.all_or_nothing(&mut || {
                self.shared.save(contact, &stored).and_then(|()| self.shared.save(contact, &cases))
            })?;
        }
        Ok(found)
    }
}
