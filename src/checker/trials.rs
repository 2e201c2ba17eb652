//! The built-in cases by which a model earns trust.

use super::probe::Probe;
use super::task::{self, AGREES, HUMAN, INVENTS, SCOPE, SORT};
use crate::llm::FirstToken;
use crate::rules::checker::{AGREES_TRIALS, HUMAN_TRIALS, INVENTS_TRIALS, SCOPE_TRIALS, SORT_TRIALS};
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

/// None of these is among the examples that the model is shown.
pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (task, cases) in [
        (&SORT, SORT_TRIALS),
        (&AGREES, AGREES_TRIALS),
        (&INVENTS, INVENTS_TRIALS),
        (&SCOPE, SCOPE_TRIALS),
        (&HUMAN, HUMAN_TRIALS),
    ] {
        trials.extend(task::cases(cases).map(|(word, case)| Trial { probe: Probe::new(task, &case), word }));
    }
    trials
}
