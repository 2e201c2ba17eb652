//! Cuts a text into clauses small enough to say one thing about one item.

use crate::knowledge::amount::{Amount, amounts};
use crate::knowledge::meaning;
use crate::rules::claims::*;
use crate::rules::common::NEGATION;
use crate::text::passage::{Passage, simplified};
use crate::text::{self, Phrases, Token, is_cjk};

#[derive(Clone)]
pub struct Claim {
    /// Normalised, with its marks.
    pub text: String,
    /// As in a clause of a [`Passage`].
    pub words: Phrases,
    pub terms: Vec<String>,
    pub amounts: Vec<Amount>,
    pub asks: bool,
    /// It neither asks nor admits to not knowing.
    pub states: bool,
    /// It has a negation, or is a question that was answered no.
    pub denied: bool,
}

pub fn claims(text: &str) -> Vec<Claim> {
    let mut found: Vec<Claim> = Vec::new();
    for sentence in text::sentences(&simplified(text)) {
        let first = found.len();
        for piece in pieces(sentence).into_iter().filter(|piece| piece.contains(char::is_alphanumeric)) {
            let mut claim = Claim::of(piece);
            let is_joined = claim.words.tokens.first().is_some_and(|word| JOINS.has(word));
            // What follows "and" is part of the same question, or the same doubt.
            if let Some(last) = found.get(first..).and_then(<[Claim]>::last).filter(|_| is_joined) {
                claim.asks |= last.asks;
                claim.states &= last.states;
            }
            found.push(claim);
        }
    }
    found
}

fn pieces(sentence: &str) -> Vec<&str> {
    let is_digit = |token: &Token| token.text.starts_with(|c: char| c.is_ascii_digit());
    let start_of_piece = |window: &[Token]| {
        let [before, token, after] = window else { return None };
        let parts = match token.text.as_str() {
            "," => token.span.end < after.span.start || !(is_digit(before) && is_digit(after)),
            ";" | "—" | "(" | ")" | "|" | "+" | "\u{3001}" => true,
            word if word.starts_with(is_cjk) && before.span.end < token.span.start => before.text.starts_with(is_cjk),
            word => (JOINS.has(word) && !before.text.starts_with("hundred")) || TURNS.has(word),
        };
        parts.then_some(token.span.start)
    };
    text::cut_at(sentence, text::scan(sentence).windows(3).filter_map(start_of_piece))
}

impl Claim {
    fn of(text: &str) -> Self {
        let Passage { whole: mut words, clauses, .. } = Passage::of(text);
        words.tokens.push("/".into());
        let asks = clauses.iter().any(|clause| clause.asks) || words.has(OPENS_QUESTION);
        let states = !asks && !words.has(DOES_NOT_KNOW) && !words.has(LEAVES_OPEN);
        let denied = ((words.has(NEGATION) || words.has(LACKS)) && !words.has(FREE)) || words.has(REFUSES);
        let mut terms = meaning::terms(text);
        // That something is free is its price.
        terms.retain(|term| !(words.has(FREE) && NOTHING.has(term)));
        Self { text: text.into(), words, terms, amounts: amounts(text), asks, states, denied }
    }

    /// Whether it says more than a greeting, thanks or a reaction does.
    pub fn is_statement(&self) -> bool {
        self.states && (!self.words.has(COURTESY) || self.words.has(OF_GOODS) || !self.amounts.is_empty())
    }

    /// The yes or no with which it starts.
    pub fn verdict(&self) -> Option<bool> {
        if self.words.has(ANSWERS_NO) { Some(false) } else { self.words.has(ANSWERS_YES).then_some(true) }
    }

    /// The question as the statement that this yes or no makes of it.
    pub fn answered(&self, is_yes: bool) -> Self {
        Self { asks: false, states: true, denied: self.denied || !is_yes, ..self.clone() }
    }
}

/// How many of `terms` are among `others`.
pub fn shared(terms: &[String], others: &[String]) -> usize {
    terms.iter().filter(|term| others.contains(term)).count()
}
