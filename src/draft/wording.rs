//! What a text says, as opposed to how it is worded.

use crate::rules::wording as rules;
use crate::text::{Phrases, WordSet, clip, each_token, is_cjk, sentences, stem};

/// How many words a text has, taking two CJK characters as one.
pub fn size(text: &str) -> usize {
    let mut halves = 0_usize;
    each_token(text, &mut |token| halves += if token.starts_with(is_cjk) { 1 } else { 2 });
    halves.div_ceil(2)
}

/// The words that carry the meaning. Only the start of each stem counts, so that "allergy" meets "allergic".
pub fn gist(text: &str) -> WordSet {
    let mut stems = String::new();
    each_token(text, &mut |token| {
        if !rules::FILLER.has(token) {
            stems.extend([clip(&stem(token), 6), " "]);
        }
    });
    WordSet::of(&stems)
}

/// Whether the text advises against something, or to get help. A repair must not lose that.
pub fn is_warning(text: &str) -> bool {
    Phrases::of(text).has(rules::WARNING)
}

pub fn is_question(text: &str) -> bool {
    text.contains(['?', '？']) || Phrases::of(text).has(rules::QUESTION)
}

/// The clauses of one sentence, which join up to it again.
pub fn clauses(sentence: &str) -> Vec<&str> {
    let starts_clause = |rest: &str| {
        let mut next = rest.splitn(3, ' ').skip(1);
        let (first, second) = (next.next().unwrap_or_default(), clip(next.next().unwrap_or_default(), 3));
        !second.is_empty() && (rules::CLAUSE_STARTS.has(first) || rules::CLAUSE_STARTS.has(&[first, second].join("_")))
    };
    let mut found = Vec::new();
    let (mut start, mut previous) = (0, ' ');
    for (at, c) in sentence.char_indices() {
        let rest = sentence.get(at..).unwrap_or_default();
        let parted =
            matches!(previous, '，' | '；' | '—') || (matches!(previous, ',' | ';') && (c == ' ' || is_cjk(c)));
        if at > start && (parted || (c == ' ' && starts_clause(rest))) {
            found.extend(sentence.get(start..at));
            start = at;
        }
        previous = c;
    }
    found.extend(sentence.get(start..));
    found
}

pub fn all_clauses(text: &str) -> Vec<&str> {
    sentences(text).into_iter().flat_map(clauses).collect()
}
