//! What is known about a contact or one of their cases: one value per key, with where it came from.

use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

pub const MAX_FACTS: usize = 200;
pub const MAX_KEY: usize = 60;
pub const MAX_VALUE: usize = 500;
const MAX_SUPERSEDED: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FactType {
    Party,
    Date,
    Event,
    EvidenceItem,
    LegalIssue,
    OutcomeSought,
    Jurisdiction,
    /// About the contact, and no part of a case.
    #[default]
    Personal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FactSource {
    #[default]
    UserStated,
    AiInferred,
    DocumentExtracted,
    /// Only the owner can replace it.
    Owner,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Fact {
    /// The case that it belongs to, or null for a fact about the contact.
    pub case_id: Option<u32>,
    pub fact_type: FactType,
    pub key: String,
    /// Empty while the fact is encrypted and locked.
    pub value: String,
    /// The contact's own words that support the value.
    pub quote: Option<String>,
    pub source: FactSource,
    /// From 0 to 1.
    pub confidence: f64,
    /// It is encrypted at rest once a passphrase is set.
    pub sensitive: bool,
    /// The ciphertext of `value`, `quote` and `superseded`.
    pub encrypted: Option<String>,
    /// Earlier values, oldest first.
    pub superseded: Vec<String>,
    pub created_at: Millis,
    pub updated_at: Millis,
}

/// One contact's facts, those of their cases included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FactBook(pub Vec<Fact>);

impl FactBook {
    /// Adds the fact, or corrects the one under its key. The error is a sentence for the owner or the model.
    pub fn store(&mut self, mut fact: Fact, now: Millis) -> Result<Fact, String> {
        fact.key = fact_key(&fact.key);
        fact.value = text::one_line(&fact.value);
        for (name, text, limit) in [("key", &fact.key, MAX_KEY), ("value", &fact.value, MAX_VALUE)] {
            if !(1..=limit).contains(&text::length(text)) {
                return Err(format!("A fact's {name} must have 1 to {limit} characters."));
            }
        }
        if !(0.0..=1.0).contains(&fact.confidence) {
            return Err("A fact's confidence must be from 0 to 1.".into());
        }
        (fact.created_at, fact.updated_at) = (now, now);
        let count = self.0.len();
        match self.0.iter_mut().find(|old| old.case_id == fact.case_id && old.key == fact.key) {
            Some(old) if old.source == FactSource::Owner && fact.source != FactSource::Owner => {
                return Err(format!("The owner wrote the fact {}, so it stays as it is.", fact.key));
            }
            Some(old) if old.value.is_empty() => return Err(format!("The fact {} is locked.", fact.key)),
            Some(old) => {
                fact.created_at = old.created_at;
                fact.sensitive |= old.sensitive && fact.source != FactSource::Owner;
                fact.superseded = std::mem::take(&mut old.superseded);
                if text::normalize(&old.value) != text::normalize(&fact.value) {
                    fact.superseded.push(std::mem::take(&mut old.value));
                    fact.superseded.drain(..fact.superseded.len().saturating_sub(MAX_SUPERSEDED));
                }
                *old = fact.clone();
            }
            None if count >= MAX_FACTS => return Err(format!("A contact has at most {MAX_FACTS} facts.")),
            None => self.0.push(fact.clone()),
        }
        Ok(fact)
    }

    /// The facts of one case, or with `None` those about the contact.
    pub fn of(&self, case_id: Option<u32>) -> impl Iterator<Item = &Fact> {
        self.0.iter().filter(move |fact| fact.case_id == case_id)
    }

    /// Whether there was such a fact.
    pub fn delete(&mut self, case_id: Option<u32>, key: &str) -> bool {
        let (key, count) = (fact_key(key), self.0.len());
        self.0.retain(|fact| fact.case_id != case_id || fact.key != key);
        self.0.len() < count
    }

    pub fn delete_case(&mut self, case_id: u32) {
        self.0.retain(|fact| fact.case_id != Some(case_id));
    }
}

/// `Employer name` and `employer_name` are one key.
fn fact_key(key: &str) -> String {
    let key = text::normalize(key);
    key.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
