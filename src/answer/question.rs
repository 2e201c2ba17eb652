//! What a message asks, and whether a sentence of the owner's meets that.

use crate::draft::ground::{Claim, claims};
use crate::knowledge::amount::{PriceSign, amounts};
use crate::knowledge::{Extract, Statement, meaning};
use crate::rules::answer::{
    ASKED_OF_ANY, ASKING, ASKS_NUMBER, ASKS_PRICE, ASKS_WHERE, CHOOSES, NAMES_A_PLACE, REQUESTS,
};
use crate::rules::claims::{FREE, OPENS_QUESTION};
use crate::rules::knowledge::SUBJECT;
use crate::text::passage::Passage;
use crate::text::{self, is_cjk, is_question};

/// No more questions of one message are answered. The owner gets the rest.
const MOST_QUESTIONS: usize = 6;
/// Words that start with so many of the same letters are taken for one, as "waterproof" and "waterproofing" are.
const SAME_START: usize = 5;

/// In bytes.
const LONGEST_LABEL: usize = 30;

pub struct Question {
    pub text: String,
    pub said: Passage,
    /// The items that it is about.
    pub items: Vec<usize>,
    /// It names them itself.
    pub is_named: bool,
    /// What it asks about those: its terms, less their names.
    pub terms: Vec<String>,
    /// It has no question in it, as "I need a custom size" has none.
    pub is_statement: bool,
}

/// Each question of the message, or else the message as one.
pub fn questions(message: &str, extract: &Extract) -> Vec<Question> {
    let mut asked: Vec<String> = Vec::new();
    for sentence in text::sentences(message).into_iter().filter(|it| is_asking(it)).take(MOST_QUESTIONS + 1) {
        // "Is it new, and how big is it?" is two questions.
        let (mut question, mut has_asked) = (String::new(), false);
        for Claim { text, words, asks, .. } in claims(sentence) {
            if has_asked && words.has(OPENS_QUESTION) {
                asked.push(std::mem::take(&mut question));
            }
            question += &text;
            has_asked |= asks;
        }
        asked.push(question);
    }
    if asked.is_empty() || asked.len() > MOST_QUESTIONS {
        return vec![Question { is_statement: true, ..Question::of(message, extract) }];
    }
    asked.iter().map(|text| Question::of(text, extract)).collect()
}

/// Whether the text asks a question, or for something.
pub(super) fn is_asking(text: &str) -> bool {
    is_question(text) || claims(text).iter().any(|part| part.asks || part.words.has(REQUESTS))
}

impl Question {
    fn of(text: &str, extract: &Extract) -> Self {
        let said = Passage::of(text);
        let named = extract.items_in(text);
        let is_named = !named.is_empty();
        let items = match named {
            named if !named.is_empty() && named != extract.named() && extract.named().len() > 1 => named,
            named if named.is_empty() && said.says(CHOOSES) => Vec::new(),
            _ => extract.subject().to_vec(),
        };
        let terms = terms_beside_names(text, &items, extract);
        Self { text: text.trim().into(), said, items, is_named, terms, is_statement: false }
    }

    /// Another wording, taken to be about the same items.
    pub(super) fn about_the_same(&self, text: &str, extract: &Extract) -> Self {
        let (items, terms) = (self.items.clone(), terms_beside_names(text, &self.items, extract));
        Self { text: text.into(), said: Passage::of(text), items, terms, ..*self }
    }

    /// Whether the text has every word that the question asks about.
    pub fn is_covered_by(&self, text: &str) -> bool {
        let given = meaning::terms(text);
        self.terms.iter().all(|term| given.iter().any(|it| is_like(term, it)))
    }

    /// How many of the words that it asks about the statement has, if that is too many for chance.
    pub fn overlap(&self, statement: &Statement) -> Option<usize> {
        let given = meaning::terms(&statement.line());
        let met = self.terms.iter().filter(|term| given.contains(term)).count();
        // "Warranty: 10 years" says what it is about.
        let label =
            statement.text.split_once([':', '：']).map(|(label, _)| label).filter(|it| it.len() < LONGEST_LABEL);
        let is_label = |label: &str| {
            let (named, asked) = (text::stems(label), text::stems(&self.text));
            !named.is_empty() && meaning::terms(label) == self.terms && named.iter().all(|it| asked.contains(it))
        };
        ((met > 1 && 5 * met >= 3 * self.terms.len()) || label.is_some_and(is_label)).then_some(met)
    }

    /// Whether the statement speaks of what was asked. A true sentence can still miss the point.
    pub fn is_met_by(&self, statement: &Statement, is_headline: bool) -> bool {
        let whole = [statement.question.as_deref().unwrap_or_default(), &statement.text].join(" ");
        let (given, subjects) = (meaning::terms(&whole), subjects(&whole));
        let is_given = |term: &&String| given.iter().any(|it| is_like(term, it));
        let on_subject = self::subjects(&self.text).iter().any(|it| subjects.contains(it));
        let met = self.terms.iter().filter(is_given).count().max(usize::from(on_subject));
        let aspects = meaning::named_aspects(&self.text);
        let given_aspects = meaning::given_aspects(&whole);
        // "Is it red?" is met by "blue", and "where are you?" by a place to collect from.
        let has_aspect = aspects.iter().chain(&meaning::qualities(&self.text)).any(|it| given_aspects.contains(it))
            || (self.said.says(ASKS_WHERE) && Passage::of(&whole).says(NAMES_A_PLACE));
        let values = amounts(&whole);
        let has_value = match () {
            _ if self.said.says(ASKS_PRICE) && aspects.is_empty() => {
                values.iter().any(|it| it.is_price(PriceSign::Answer)) || Passage::of(&whole).says(FREE)
            }
            _ if self.said.says(ASKS_NUMBER) => values.iter().any(|it| !it.is_price(PriceSign::Certain)),
            _ => true,
        };
        let asked_values = amounts(&self.text);
        let shares_value =
            values.iter().any(|it| it.unit().is_some() && asked_values.iter().any(|a| a.value == it.value));
        let is_of_item = statement.item.is_none_or(|item| self.items.is_empty() || self.items.contains(&item));
        let is_met = match self.terms.len() {
            // All that it names is in the item's name, as in "is it the unlocked one?".
            0 if aspects.is_empty() && !has_aspect => asked_terms(&self.text).iter().any(|term| is_given(&term)),
            0 => has_aspect,
            all if is_headline => met == all,
            all if self.is_statement => met * 2 >= all && !claims(&self.text).iter().any(|it| it.denied),
            all if self.text.contains(is_cjk) => has_aspect || met * 2 >= all,
            // A title has many words, and two of them in a sentence are no chance.
            _ => met > 0 || has_aspect || shares_value || asked_terms(&self.text).iter().filter(is_given).count() > 1,
        };
        is_of_item && has_value && is_met
    }
}

fn terms_beside_names(text: &str, items: &[usize], extract: &Extract) -> Vec<String> {
    let names = items.iter().take(20).filter_map(|&item| extract.knowledge().items.get(item));
    let names: Vec<_> = names.flat_map(|item| meaning::terms(&item.name)).collect();
    let mut terms = asked_terms(text);
    // A title's "fits all trucks" is no part of the name.
    terms.retain(|term| ASKED_OF_ANY.has(term) || !names.iter().any(|name| is_like(term, name)));
    terms
}

fn asked_terms(text: &str) -> Vec<String> {
    let is_filler = |term: &String| ASKING.iter().any(|word| text::stem(word) == *term);
    meaning::terms(text).into_iter().filter(|term| !is_filler(term)).collect()
}

/// What a shop is asked about in many words, such as delivery or payment.
fn subjects(text: &str) -> Vec<&'static str> {
    crate::memory::recall::terms::words(text).iter().filter_map(|word| SUBJECT.get(word)).collect()
}

fn is_like(one: &str, other: &str) -> bool {
    one == other || one.get(..SAME_START).is_some_and(|start| start.is_ascii() && other.starts_with(start))
}
