//! What a text says, as opposed to how it is worded.

use crate::rules::wording as rules;
use crate::text::{Phrases, WordSet, clip, cut_at, each_token, is_cjk, part, sentences, stem};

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

/// The clauses of one sentence, which join up to it again.
pub fn clauses(sentence: &str) -> Vec<&str> {
    let starts_clause = |rest: &str| {
        let mut next = rest.splitn(3, ' ').skip(1);
        let (first, second) = (next.next().unwrap_or_default(), clip(next.next().unwrap_or_default(), 3));
        !second.is_empty() && (rules::CLAUSE_STARTS.has(first) || rules::CLAUSE_STARTS.has(&[first, second].join("_")))
    };
    let is_cut = |&(at, c): &(usize, char)| {
        let before = part(sentence, ..at);
        before.ends_with(['，', '；', '—'])
            || (before.ends_with([',', ';']) && (c == ' ' || is_cjk(c)))
            || (c == ' ' && starts_clause(part(sentence, at..)))
    };
    cut_at(sentence, sentence.char_indices().filter(is_cut).map(|(at, _)| at))
}

pub fn all_clauses(text: &str) -> Vec<&str> {
    sentences(text).into_iter().flat_map(clauses).collect()
}
