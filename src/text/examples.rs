//! Runs the `+` and `-` sentences of a pattern, in the tests that `build.rs` writes.

use crate::text::passage::Passage;
use crate::text::{Pattern, Phrases};

/// Its file and line, whether the pattern must fire, and the sentence.
type Example = (&'static str, bool, &'static str);

pub fn check_on_passages(pattern: Pattern, examples: &[Example]) {
    check(examples, |sentence| Passage::of(sentence).says(pattern));
}

pub fn check_on_tokens(pattern: Pattern, examples: &[Example]) {
    check(examples, |sentence| Phrases::of(sentence).has(pattern));
}

fn check(examples: &[Example], fires: impl Fn(&str) -> bool) {
    let wrong: Vec<_> = examples.iter().filter(|(_, must, sentence)| fires(sentence) != *must).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}
