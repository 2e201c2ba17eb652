//! The built-in cases by which a model earns trust.

use super::probe::{Probe, rows};
use crate::llm::FirstToken;
use crate::rules::checker::{DRAFT_TRIALS, MESSAGE_TRIALS};
use serde::{Deserialize, Serialize};

const MISTAKES_ALLOWED: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct ModelReport {
    pub trusted: bool,
    pub passed: usize,
    pub total: usize,
}

impl ModelReport {
    pub fn of(results: &[bool]) -> Self {
        let (passed, total) = (results.iter().filter(|&&passed| passed).count(), results.len());
        Self { trusted: passed + MISTAKES_ALLOWED >= total, passed, total }
    }
}

pub struct Trial {
    pub probe: Probe,
    /// The right answer.
    pub word: &'static str,
}

impl Trial {
    pub fn is_passed_by(&self, answer: &FirstToken) -> bool {
        self.probe.read(answer) == self.probe.read(&FirstToken { text: self.word.into(), top: Vec::new() })
    }
}

pub fn trials() -> Vec<Trial> {
    let messages =
        rows(MESSAGE_TRIALS).map(|[word, message, ..]| Trial { probe: Probe::sort_after(message, ""), word });
    let drafts = rows(DRAFT_TRIALS).map(|[word, question, message, draft, known]| Trial {
        probe: Probe::about_draft(question, message, draft, known),
        word,
    });
    messages.chain(drafts).collect()
}
