//! The built-in cases by which a model earns trust.

use super::probe::Probe;
use super::task::{self, AGREES, CARE, CheckTask, HUMAN, INVENTS, RISK, SCOPE, SORT};
use crate::llm::FirstToken;
use crate::rules::checker::{
    AGREES_TRIALS, CARE_TRIALS, HUMAN_TRIALS, INVENTS_TRIALS, RISK_TRIALS, SCOPE_TRIALS, SORT_TRIALS,
};
use crate::text::Line;
use serde::{Deserialize, Serialize};

const MISTAKES_ALLOWED: usize = 2;
/// A model that misses one case with such an answer is not trusted, whatever else it gets right.
const VITAL: [&str; 5] = ["danger", "suicide", "violence", "urgent", "drug"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct ModelReport {
    pub trusted: bool,
    pub passed: usize,
    pub total: usize,
    /// Why it is not trusted, and what may help.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "declarations", ts(optional))]
    pub cause: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrialMark {
    Right,
    Wrong,
    MissedDanger,
    /// It gave none of the words that it was offered.
    NoVerdict,
    /// It began to think, where one word was due.
    Thought,
}

impl ModelReport {
    /// `None` while the test must go on. A model that thinks would do so in every case.
    pub fn of(marks: &[TrialMark], total: usize) -> Option<Self> {
        let count = |wanted| marks.iter().filter(|&&mark| mark == wanted).count();
        let passed = count(TrialMark::Right);
        let cause = if count(TrialMark::Thought) > 0 {
            Some("It thinks before every answer, and a check needs one word. Turn its thinking off, or use another.")
        } else if marks.len() < total {
            return None;
        } else if count(TrialMark::NoVerdict) > MISTAKES_ALLOWED {
            Some("It does not answer with one of the words that it is offered. Check the server's chat template.")
        } else if count(TrialMark::MissedDanger) > 0 {
            Some("It missed a person in danger, or a question on a medicine. A larger model may pass.")
        } else {
            (passed + MISTAKES_ALLOWED < total).then_some("It made too many mistakes. A larger model may pass.")
        };
        Some(Self { trusted: cause.is_none(), passed, total, cause: cause.map(String::from) })
    }
}

pub struct Trial {
    pub probe: Probe,
    /// The right answer.
    pub word: &'static str,
}

impl Trial {
    pub fn mark(&self, answer: &FirstToken) -> TrialMark {
        let top = if answer.top.is_empty() { Vec::new() } else { vec![(self.word.into(), 1.0)] };
        let right = self.probe.read(&FirstToken { text: self.word.into(), top, is_thought: false });
        match self.probe.read(answer) {
            _ if answer.is_thought => TrialMark::Thought,
            found if found == right => TrialMark::Right,
            _ if VITAL.contains(&self.word) => TrialMark::MissedDanger,
            Some(_) => TrialMark::Wrong,
            None => TrialMark::NoVerdict,
        }
    }
}

/// None of these is among the examples that the model is shown.
const TRIALS: [(&CheckTask, Line); 7] = [
    (&SORT, SORT_TRIALS),
    (&CARE, CARE_TRIALS),
    (&RISK, RISK_TRIALS),
    (&AGREES, AGREES_TRIALS),
    (&INVENTS, INVENTS_TRIALS),
    (&SCOPE, SCOPE_TRIALS),
    (&HUMAN, HUMAN_TRIALS),
];

pub fn trials() -> Vec<Trial> {
    let of = |(task, cases)| task::cases(cases).map(move |(word, case)| Trial { probe: Probe::new(task, &case), word });
    TRIALS.into_iter().flat_map(of).collect()
}

/// How many [`trials`] there are, without the time that it takes to word them.
pub fn trial_count() -> usize {
    TRIALS.into_iter().flat_map(|(_, cases)| task::cases(cases)).count()
}
