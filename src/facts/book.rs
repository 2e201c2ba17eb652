//! What is known about a contact or one of their cases: one value per key, with where it came from.

use crate::memory::codes::{self, MASK};
use crate::rules::facts::SEVERAL;
use crate::text::{self, WordSet};
use crate::time::Millis;
use serde::{Deserialize, Serialize};
use thiserror::Error;

pub const MAX_FACTS: usize = 200;
pub const MAX_KEY: usize = 60;
pub const MAX_VALUE: usize = 500;
const LONGEST_CODE: usize = 12;
pub(super) const MAX_SUPERSEDED: usize = 5;

/// Why a fact is not stored, as a sentence for the owner or the model.
#[derive(Debug, PartialEq, Error)]
pub enum FactError {
    #[error("A fact's key must have 1 to {MAX_KEY} characters.")]
    KeyLength,
    #[error("A fact's value must have 1 to {MAX_VALUE} characters.")]
    ValueLength,
    #[error("A fact's confidence must be from 0 to 1.")]
    Confidence,
    #[error("A contact has at most {MAX_FACTS} facts.")]
    TooMany,
    #[error("Verification codes are not kept.")]
    Code,
    #[error("The owner wrote the fact {0}, so it stays as it is.")]
    WrittenByOwner(String),
    #[error("The fact {0} is locked.")]
    Locked(String),
    #[error("The fact {0} is sensitive. Unlock with your passphrase to store it.")]
    NeedsPassphrase(String),
}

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

impl Fact {
    /// Whether only its ciphertext is at hand. Such a fact stays out of prompts.
    pub fn is_locked(&self) -> bool {
        self.value.is_empty()
    }

    /// Whether it was learned, and its key or its quote shows the value to be a verification code.
    pub fn is_a_code(&self) -> bool {
        let is_masked = |context: &str| context.contains(&self.value) && !codes::mask(context).contains(&self.value);
        let is_short = (1..=LONGEST_CODE).contains(&text::length(&self.value));
        let named = || format!("{}: {}", self.key.replace('_', " "), self.value);
        self.source != FactSource::Owner
            && is_short
            && (self.value == MASK || is_masked(&named()) || self.quote.as_deref().is_some_and(is_masked))
    }

    pub fn mask_codes(&mut self) {
        let learned = (self.source != FactSource::Owner).then_some(&mut self.value);
        self.quote.iter_mut().chain(&mut self.superseded).chain(learned).for_each(codes::mask_in_place);
    }
}

/// One contact's facts, those of their cases included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FactBook(pub Vec<Fact>);

impl FactBook {
    /// Adds the fact, or corrects the one under its key.
    pub fn store(&mut self, mut fact: Fact, now: Millis) -> Result<Fact, FactError> {
        fact.key = fact_key(&fact.key);
        fact.value = text::one_line(&fact.value);
        if !(1..=MAX_KEY).contains(&text::length(&fact.key)) {
            return Err(FactError::KeyLength);
        }
        if !(1..=MAX_VALUE).contains(&text::length(&fact.value)) {
            return Err(FactError::ValueLength);
        }
        if !(0.0..=1.0).contains(&fact.confidence) {
            return Err(FactError::Confidence);
        }
        if fact.is_a_code() {
            return Err(FactError::Code);
        }
        fact.mask_codes();
        (fact.created_at, fact.updated_at, fact.encrypted) = (now, now, None);
        let count = self.0.len();
        match self.slot(&fact) {
            Some(old) if old.source == FactSource::Owner && fact.source != FactSource::Owner => {
                return Err(FactError::WrittenByOwner(fact.key));
            }
            // The vault joins a case's correction to the locked value. Other facts are learned again after unlocking.
            Some(old) if old.is_locked() && (fact.case_id.is_none() || fact.source == FactSource::Owner) => {
                return Err(FactError::Locked(fact.key));
            }
            Some(old) => {
                fact.created_at = old.created_at;
                // The vault writes the old ciphertext until the new one is ready.
                fact.encrypted = old.encrypted.take();
                fact.sensitive |= old.sensitive && fact.source != FactSource::Owner;
                fact.superseded = std::mem::take(&mut old.superseded);
                if !old.is_locked() && text::normalize(&old.value) != text::normalize(&fact.value) {
                    fact.superseded.push(std::mem::take(&mut old.value));
                    fact.superseded.drain(..fact.superseded.len().saturating_sub(MAX_SUPERSEDED));
                }
                *old = fact.clone();
            }
            None if count >= MAX_FACTS => return Err(FactError::TooMany),
            None => self.0.push(fact.clone()),
        }
        Ok(fact)
    }

    /// Stores a learned fact. Where a contact can have several, a new value goes beside the others, as `allergy_2`.
    /// The key is numbered, not named after its value, because keys are never encrypted.
    pub fn learn(&mut self, mut fact: Fact, now: Millis) -> Result<Fact, FactError> {
        if holds_several(&fact.key) {
            let value = WordSet::of(&fact.value);
            let key = |number: usize| if number == 1 { fact.key.clone() } else { format!("{}_{number}", fact.key) };
            let same =
                self.of(fact.case_id).find(|old| base_key(&old.key) == fact.key && WordSet::of(&old.value) == value);
            let free = || (1..=MAX_FACTS + 1).map(key).find(|key| self.of(fact.case_id).all(|old| old.key != *key));
            fact.key = same.map(|old| old.key.clone()).or_else(free).unwrap_or_default();
        }
        self.store(fact, now)
    }

    /// The fact of the same case and key.
    pub fn slot(&mut self, fact: &Fact) -> Option<&mut Fact> {
        self.0.iter_mut().find(|old| old.case_id == fact.case_id && old.key == fact.key)
    }

    pub fn get(&self, case_id: Option<u32>, key: &str) -> Option<&Fact> {
        self.of(case_id).find(|fact| fact.key == key)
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

/// Whether a second value under this key adds to the first. Under any other key it is a correction.
pub fn holds_several(key: &str) -> bool {
    SEVERAL.has(key)
}

/// The key without the number that tells several of a kind apart.
pub fn base_key(key: &str) -> &str {
    key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_')
}

/// `Employer name` and `employer_name` are one key.
pub fn fact_key(key: &str) -> String {
    let key = text::normalize(key);
    key.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fact(key: &str, value: &str) -> Fact {
        Fact { key: key.into(), value: value.into(), ..Fact::default() }
    }

    fn pairs(book: &FactBook) -> Vec<String> {
        book.0.iter().map(|fact| format!("{}={}", fact.key, fact.value)).collect()
    }

    #[test]
    fn a_correction_supersedes_and_keeps_the_last_few_values() {
        let mut book = FactBook::default();
        for (now, value) in (1..).zip(["a", "b", "c", "d", "e", "f", "g", "G"]) {
            book.store(fact(if now % 2 == 0 { "Home  Town" } else { "home_town" }, value), now).unwrap();
        }
        assert_eq!(pairs(&book), ["home_town=G"]);
        assert_eq!(book.0[0].superseded, ["b", "c", "d", "e", "f"]);
        assert_eq!((book.0[0].created_at, book.0[0].updated_at), (1, 8));
    }

    #[test]
    fn only_the_owner_replaces_what_the_owner_wrote() {
        let mut book = FactBook::default();
        let owners = |value| Fact { source: FactSource::Owner, ..fact("city", value) };
        book.store(owners("York"), 1).unwrap();
        assert_eq!(book.learn(fact("city", "Hull"), 2), Err(FactError::WrittenByOwner("city".into())));
        assert_eq!(book.store(owners("Bath"), 3).unwrap().superseded, ["York"]);
    }

    #[test]
    fn a_correction_stays_sensitive() {
        let mut book = FactBook::default();
        book.store(Fact { sensitive: true, ..fact("bank", "A") }, 1).unwrap();
        assert!(book.store(fact("bank", "B"), 2).unwrap().sensitive);
    }

    #[test]
    fn a_second_allergy_joins_the_first_but_a_second_city_replaces_it() {
        let mut book = FactBook::default();
        for (key, value) in [("allergy", "nuts"), ("city", "York"), ("allergy", "dust"), ("city", "Hull")] {
            book.learn(fact(key, value), 1).unwrap();
        }
        assert_eq!(pairs(&book), ["allergy=nuts", "city=Hull", "allergy_2=dust"]);
        assert!(book.delete(None, "Allergy") && !book.delete(None, "allergy"));
        book.learn(fact("allergy", "Dust"), 2).unwrap();
        assert_eq!(pairs(&book), ["city=Hull", "allergy_2=Dust"]);
    }

    #[test]
    fn a_case_has_its_own_keys_and_takes_them_with_it() {
        let mut book = FactBook::default();
        for (case_id, value) in [(None, "a"), (Some(1), "b"), (Some(2), "c")] {
            book.store(Fact { case_id, ..fact("employer", value) }, 1).unwrap();
        }
        assert_eq!(book.of(Some(1)).count(), 1);
        book.delete_case(1);
        assert_eq!(pairs(&book), ["employer=a", "employer=c"]);
    }

    #[test]
    fn a_bad_fact_is_refused_with_its_cause_and_changes_nothing() {
        let mut book = FactBook((0..MAX_FACTS).map(|number| fact(&number.to_string(), "x")).collect());
        let before = book.clone();
        for (bad, cause) in [
            (fact("?!", "x"), "key"),
            (fact("1", " \n"), "value"),
            (fact("1", &"x".repeat(MAX_VALUE + 1)), "value"),
            (Fact { confidence: f64::NAN, ..fact("1", "y") }, "confidence"),
            (fact("new", "y"), "at most 200"),
        ] {
            assert!(book.store(bad, 1).unwrap_err().to_string().contains(cause), "{cause}");
        }
        assert_eq!(book, before);
        assert!(book.store(fact("1", "y"), 1).is_ok());
    }
}
