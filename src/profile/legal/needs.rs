//! What a case still lacks, and how to ask for it.

use crate::facts::book::{FactBook, FactType};
use crate::memory::{Message, Speaker};
use crate::profile::cases::{Case, Casebook};
use crate::rules::legal as rules;
use crate::text::{self, Line, Pattern, Phrases};

/// Until a case has this many facts, nothing is looked up for it.
const MIN_FACTS: usize = 3;

/// Facts that are about the client, and about the time before the problem.
const CLIENT_KEYS: [&str; 3] = ["employee_name", "client_name", "job_role"];
pub const START_KEYS: [&str; 2] = ["employment_start_date", "start_date"];

/// Something that every case needs.
pub struct Need {
    pub fact_type: FactType,
    /// Its name in a brief.
    pub label: &'static str,
    pub question: Line,
    /// Phrases of a question that asks for it.
    asked_by: Pattern,
}

const fn need(fact_type: FactType, label: &'static str, question: Line, asked_by: Pattern) -> Need {
    Need { fact_type, label, question, asked_by }
}

/// The most useful first.
static NEEDS: [Need; 5] = [
    need(FactType::Event, "What happened", rules::ASK_EVENT, rules::ASKS_EVENT),
    need(FactType::Party, "Who the other side is", rules::ASK_PARTY, rules::ASKS_PARTY),
    need(FactType::Date, "When it happened", rules::ASK_DATE, rules::ASKS_DATE),
    need(FactType::OutcomeSought, "What they want", rules::ASK_OUTCOME, rules::ASKS_OUTCOME),
    need(FactType::EvidenceItem, "What evidence they have", rules::ASK_EVIDENCE, rules::ASKS_EVIDENCE),
];

impl Need {
    pub fn is_asked_in(&self, reply: &str) -> bool {
        let mut questions = text::sentences(reply).into_iter().filter(|sentence| text::has_question_mark(sentence));
        questions.any(|question| Phrases::of(question).has(self.asked_by))
    }

    fn is_met(&self, case: &Case, facts: &FactBook) -> bool {
        let is_background = |key: &str| CLIENT_KEYS.contains(&key) || START_KEYS.contains(&key);
        (self.fact_type == FactType::EvidenceItem && (!case.evidence.is_empty() || case.is_locked()))
            || facts.of(Some(case.id)).any(|fact| fact.fact_type == self.fact_type && !is_background(&fact.key))
    }
}

pub fn is_gathering(cases: &Casebook, facts: &FactBook) -> bool {
    cases.current().is_none_or(|case| facts.of(Some(case.id)).count() < MIN_FACTS)
}

pub fn missing(case: Option<&Case>, facts: &FactBook) -> Vec<&'static Need> {
    NEEDS.iter().filter(|need| case.is_none_or(|case| !need.is_met(case, facts))).collect()
}

/// What to ask for next. A client who passes a question over is not pressed.
pub fn next(cases: &Casebook, facts: &FactBook, history: &[Message]) -> Option<&'static Need> {
    let Some(case) = cases.current() else {
        return NEEDS.first().filter(|need| asked_last(history).is_none_or(|last| last.fact_type != need.fact_type));
    };
    let ours = || history.iter().filter(|it| it.from == Speaker::Me && it.timestamp >= case.created_at);
    missing(Some(case), facts).into_iter().find(|need| !ours().any(|reply| need.is_asked_in(&reply.text)))
}

/// What our last reply asked for.
pub fn asked_last(history: &[Message]) -> Option<&'static Need> {
    let reply = history.iter().rfind(|it| it.from == Speaker::Me)?;
    NEEDS.iter().find(|need| need.is_asked_in(&reply.text))
}
