//! One contact's cases. Every build has them, so that one without the legal profile still keeps and exports them.
//!
//! Ids count within the book, so no id can name another contact's case.

use crate::facts::book::FactBook;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

pub const MAX_CASES: usize = 10;
const MAX_SOURCES: usize = 12;

const ACTIVE: &str = "active";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Case {
    pub id: u32,
    pub title: String,
    /// `employment`, `housing`, `family`, `immigration`, `criminal`, `civil` or `other`.
    pub case_type: String,
    pub description: String,
    /// `active` or `closed`.
    pub status: String,
    pub evidence: Vec<Evidence>,
    /// While the case is locked, the ciphertext of `title`, `description` and `evidence`, which are then empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "declarations", ts(optional))]
    pub encrypted: Option<String>,
    pub created_at: Millis,
    pub updated_at: Millis,
}

impl Case {
    pub fn is_locked(&self) -> bool {
        self.encrypted.is_some()
    }

    /// Whether a passphrase encrypts its text and its facts.
    pub fn is_sensitive(&self) -> bool {
        matches!(self.case_type.as_str(), "criminal" | "family" | "immigration")
    }
}

/// A note of something that the contact holds. No file is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub title: String,
    pub evidence_type: String,
    pub description: String,
    pub created_at: Millis,
}

/// An Act, a statutory instrument or a judgment that a search returned, or a paper.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Source {
    pub title: String,
    /// Always `http` or `https`.
    pub url: String,
    /// Such as `1996 c. 18` or `[2024] UKSC 1`. Empty where the feed gives none.
    pub citation: String,
    /// The line that the source's licence asks for.
    pub attribution: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Casebook {
    pub cases: Vec<Case>,
    /// The case that was last worked on.
    pub current_id: Option<u32>,
    /// The id of a deleted case is not given out again.
    pub last_id: u32,
    /// What searches returned, oldest first. Later replies may still cite them.
    pub sources: Vec<Source>,
}

impl Casebook {
    pub fn get(&self, id: u32) -> Option<&Case> {
        self.cases.iter().find(|case| case.id == id)
    }

    /// The case under discussion: the one last worked on while it is active, else the newest active one.
    pub fn current(&self) -> Option<&Case> {
        let mut active = self.cases.iter().filter(|case| case.status == ACTIVE);
        active.clone().find(|case| Some(case.id) == self.current_id).or_else(|| active.next_back())
    }

    /// Deletes the case with its evidence and facts, and says whether there was one.
    pub fn delete_case(&mut self, id: u32, facts: &mut FactBook) -> bool {
        let existed = self.get(id).is_some();
        self.cases.retain(|case| case.id != id);
        facts.delete_case(id);
        if self.cases.is_empty() {
            self.sources.clear();
        }
        existed
    }

    /// Keeps what a search returned.
    pub fn remember(&mut self, found: &[Source]) {
        self.sources.retain(|known| found.iter().all(|source| source.url != known.url));
        self.sources.extend_from_slice(found);
        self.sources.drain(..self.sources.len().saturating_sub(MAX_SOURCES));
    }

    /// Opens the case and gives its id, unless the book is full. An active case of that title is taken up instead.
    pub fn open(&mut self, case: Case, now: Millis) -> Option<u32> {
        let same = self.cases.iter().find(|old| old.status == ACTIVE && old.title.eq_ignore_ascii_case(&case.title));
        if let Some(old) = same {
            self.current_id = Some(old.id);
        } else {
            let id = self.last_id.checked_add(1).filter(|_| self.cases.len() < MAX_CASES)?;
            self.cases.push(Case { id, status: ACTIVE.into(), created_at: now, updated_at: now, ..case });
            (self.last_id, self.current_id) = (id, Some(id));
        }
        self.current_id
    }
}
