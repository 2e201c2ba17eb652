//! Fact gathering: what a case still lacks, how to ask for it, and how to note it without the model's help.

use crate::facts::book::{Fact, FactBook, FactType};
use crate::profile::cases::{Case, Casebook};
use crate::rules::legal as rules;
use crate::text::{self, Language, Line, Pattern, Phrases, Words};
use crate::time::Millis;

pub const MIN_FACTS: usize = 3;
/// Notes of one type that are taken for a case.
const MAX_NOTES: usize = 4;
const MAX_NOTE: usize = 200;

/// The words of each area of law.
const AREAS: [(&str, Words); 6] = [
    ("employment", rules::EMPLOYMENT),
    ("housing", rules::HOUSING),
    ("family", rules::FAMILY),
    ("immigration", rules::IMMIGRATION),
    ("criminal", rules::CRIMINAL),
    ("civil", rules::CIVIL),
];

/// Something that every case needs.
pub struct Need {
    fact_type: FactType,
    key: &'static str,
    pub question: Line,
    /// Phrases of a question that asks for it.
    asked_by: Pattern,
    /// Phrases of a sentence that gives it.
    given_by: Pattern,
}

/// In the order in which they are asked for.
const NEEDS: [Need; 4] = [
    Need {
        fact_type: FactType::Event,
        key: "what_happened",
        question: rules::ASK_EVENT,
        asked_by: rules::ASKS_EVENT,
        given_by: rules::GIVES_EVENT,
    },
    Need {
        fact_type: FactType::Party,
        key: "who",
        question: rules::ASK_PARTY,
        asked_by: rules::ASKS_PARTY,
        given_by: rules::GIVES_PARTY,
    },
    Need {
        fact_type: FactType::Date,
        key: "when",
        question: rules::ASK_DATE,
        asked_by: rules::ASKS_DATE,
        given_by: rules::GIVES_DATE,
    },
    Need {
        fact_type: FactType::OutcomeSought,
        key: "outcome",
        question: rules::ASK_OUTCOME,
        asked_by: rules::ASKS_OUTCOME,
        given_by: rules::GIVES_OUTCOME,
    },
];

impl Need {
    pub fn is_asked_in(&self, reply: &str) -> bool {
        let mut questions = text::sentences(reply).into_iter().filter(|sentence| sentence.contains(['?', '？']));
        questions.any(|question| Phrases::of(question).has(self.asked_by))
    }
}

/// The area of law that most of the text's legal words belong to.
pub fn classify(text: &str) -> Option<&'static str> {
    let phrases = Phrases::of(text);
    let scores = AREAS.iter().rev().map(|(area, words)| (*area, words.iter().filter(|w| phrases.has(w)).count()));
    scores.filter(|&(_, score)| score > 0).max_by_key(|&(_, score)| score).map(|(area, _)| area)
}

pub fn is_gathering(cases: &Casebook, facts: &FactBook) -> bool {
    cases.current().is_none_or(|case| facts.of(Some(case.id)).count() < MIN_FACTS)
}

/// What to ask for. Nothing, once the case has enough facts.
pub fn missing(cases: &Casebook, facts: &FactBook) -> Vec<&'static Need> {
    let has = |need: &Need| cases.current().is_some_and(|case| count(facts, case, need) > 0);
    NEEDS.iter().filter(|need| is_gathering(cases, facts) && !has(need)).collect()
}

/// What is missing, less what our last `replies` have asked for. A contact who passes a question over is not pressed.
pub fn to_ask(cases: &Casebook, facts: &FactBook, replies: &[&str]) -> Vec<&'static Need> {
    let mut needs = missing(cases, facts);
    needs.retain(|need| !replies.iter().any(|reply| need.is_asked_in(reply)));
    needs
}

fn count(facts: &FactBook, case: &Case, need: &Need) -> usize {
    facts.of(Some(case.id)).filter(|fact| fact.fact_type == need.fact_type).count()
}

/// A line for the last user turn while facts are being gathered.
pub fn hint(needs: &[&Need]) -> Option<String> {
    let need = needs.first()?;
    Some(rules::GATHER_FIRST.fill(Language::English, &[("question", need.question.text(Language::English))]))
}

/// Opens a case and notes facts from the message, in the contact's own sentences, for a model that cannot be relied on
/// to call the tools. Says whether it changed the books.
pub fn take_notes(message: &str, cases: &mut Casebook, facts: &mut FactBook, now: Millis) -> bool {
    let mut changed = false;
    for sentence in text::sentences(message) {
        let (sentence, phrases) = (text::shorten(sentence.trim(), MAX_NOTE), Phrases::of(sentence));
        if phrases.has(rules::ONLY_ASKS) {
            continue;
        }
        let area = classify(sentence);
        if let (None, Some(area)) = (cases.current(), area) {
            // A model reads "New employment case" as being about a new job.
            let title = format!("Legal problem ({area})");
            let case = Case { title, case_type: area.into(), ..Case::default() };
            changed |= cases.open(case, now).is_ok();
        }
        let Some(case) = cases.current() else { continue };
        for need in &NEEDS {
            let noted = count(facts, case, need);
            let is_given = phrases.has(need.given_by)
                || (need.fact_type == FactType::Event && noted == 0 && area.is_some())
                || (need.fact_type == FactType::Party && has_name(sentence));
            let is_new = !facts.of(Some(case.id)).any(|old| old.fact_type == need.fact_type && old.value == sentence);
            if is_given && is_new && noted < MAX_NOTES {
                changed |= facts.store(note(case, need, sentence, facts), now).is_ok();
            }
        }
    }
    changed
}

fn note(case: &Case, need: &Need, sentence: &str, facts: &FactBook) -> Fact {
    let mut keys = (1..).map(|number| if number == 1 { need.key.into() } else { format!("{}_{number}", need.key) });
    Fact {
        case_id: Some(case.id),
        fact_type: need.fact_type,
        key: keys.find(|key| facts.of(Some(case.id)).all(|fact| fact.key != *key)).unwrap_or_default(),
        value: sentence.into(),
        quote: Some(sentence.into()),
        confidence: 1.0,
        sensitive: case.is_sensitive(),
        ..Fact::default()
    }
}

/// Whether a capitalised word stands where a name does: `at Tesco`, `it was Acme`, `Jane Doe`.
fn has_name(sentence: &str) -> bool {
    let is_name = |word: &str| {
        let is_common = || {
            let phrases = Phrases::of(word);
            phrases.has(rules::NOT_NAMES) || NEEDS.iter().any(|need| phrases.has(need.given_by))
        };
        word.starts_with(char::is_uppercase) && !is_common()
    };
    let words: Vec<_> = sentence.split_whitespace().collect();
    let mut pairs = words.iter().zip(words.iter().skip(1));
    pairs.any(|(before, word)| is_name(word) && (rules::BEFORE_NAME.has(before) || is_name(before)))
}
