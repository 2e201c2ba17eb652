//! Tells talk of what the owner's knowledge covers from small talk, since a seller has friends too.

use super::fragment::{Fragment, fragments};
use crate::rules::claims::{ASKS_OF_GOODS, OF_GOODS};
use crate::rules::knowledge::{DETAIL_LABEL, SUBJECT};
use crate::text::Language;
use std::cell::LazyCell;

/// Whether one of the texts speaks of goods, asks what a shop is asked, or names something that `knowledge` does.
pub fn bears_on(knowledge: &str, texts: &[&str]) -> bool {
    let known = LazyCell::new(|| nouns(knowledge));
    let is_of_trade =
        |word: &String| DETAIL_LABEL.has(word.strip_suffix('s').unwrap_or(word)) || SUBJECT.get(word).is_some();
    let bears = |part: Fragment| {
        part.words.has(ASKS_OF_GOODS)
            || part.words.has(OF_GOODS)
            || (part.asks && part.words.tokens.iter().any(is_of_trade))
            || part.nouns.iter().any(|noun| known.contains(noun))
    };
    !knowledge.is_empty() && texts.iter().flat_map(|text| fragments(text)).any(bears)
}

/// Whether `knowledge` has a word of the statement, or the two cannot be compared.
pub fn could_support(knowledge: &str, statement: &str) -> bool {
    let terms = |text: &str| fragments(text).into_iter().flat_map(|part| part.terms).collect::<Vec<_>>();
    let (language, known) = (Language::of(statement), terms(knowledge));
    !language.has_rules()
        || language != Language::of(knowledge)
        || bears_on(knowledge, &[statement])
        || terms(statement).iter().any(|term| known.contains(term))
}

/// Whether one of the sentences names something that `knowledge` does.
pub fn names_any(knowledge: &str, sentences: &[&str]) -> bool {
    let known = nouns(knowledge);
    sentences.iter().flat_map(|sentence| nouns(sentence)).any(|noun| known.contains(&noun))
}

fn nouns(text: &str) -> Vec<String> {
    fragments(text).into_iter().flat_map(|part| part.nouns).collect()
}
