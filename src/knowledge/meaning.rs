//! The words of a text that say something about goods, each under one spelling.

use super::amount::{PriceSign, amounts};
use super::lexeme::ONE;
use crate::memory::recall::terms::term;
use crate::rules::amounts::{CURRENCY_SIGN, CURRENCY_WORD, NUMBER, SCALE, UNIT};
use crate::rules::claims::{ASPECT, FILLER, MEASURED, QUALITY, SYNONYM};
use crate::text;

/// No more words of a text are read, which bounds the work that a runaway one can cause.
const MOST_WORDS: usize = 200;

/// The words, with each pair that the rules know as one, such as a Chinese word.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for token in text::tokens(text).into_iter().take(MOST_WORDS) {
        let pair = words.last().map(|last| [last.as_str(), &token].concat());
        match pair.filter(|pair| [SYNONYM, ASPECT, QUALITY].iter().any(|table| table.get(pair).is_some())) {
            Some(pair) => *words.last_mut().unwrap_or(&mut String::new()) = pair,
            None => words.push(token),
        }
    }
    words
}

/// What is left without grammar, the words of any sale, numbers and their units.
pub fn terms(text: &str) -> Vec<String> {
    let is_value = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            || [NUMBER, SCALE, UNIT, CURRENCY_SIGN, CURRENCY_WORD].iter().any(|table| table.get(word).is_some())
    };
    let mut terms = Vec::new();
    for word in words(text) {
        let word = SYNONYM.get(&word).unwrap_or(&word);
        if !FILLER.has(word) && ASPECT.get(word).is_none() && !is_value(word) {
            let term = if QUALITY.get(word).is_some() { Some(word.into()) } else { term(word) };
            terms.extend(term.filter(|term| !terms.contains(term)));
        }
    }
    terms
}

/// The aspects that the text names, such as `weight` in "how heavy is it?".
pub fn named_aspects(text: &str) -> Vec<&'static str> {
    words(text).iter().filter_map(|word| ASPECT.get(word)).collect()
}

/// The aspects to which its words give a value, such as `colour` in "is it red?".
pub fn qualities(text: &str) -> Vec<&'static str> {
    words(text).iter().filter_map(|word| QUALITY.get(word).or_else(|| QUALITY.get(&text::stem(word)))).collect()
}

/// The aspects to which the text gives a value: "3 kg", "red", "Size: M".
pub fn given_aspects(text: &str) -> Vec<&'static str> {
    let measured = amounts(text).into_iter().filter_map(|amount| match amount.unit() {
        Some(unit) => MEASURED.get(unit),
        None => (1900..2100)
            .contains(&(amount.value / ONE))
            .then_some("age")
            .filter(|_| !amount.is_price(PriceSign::Certain)),
    });
    measured.chain(qualities(text)).chain(named_aspects(text)).collect()
}

/// Whether the text has every word of a short name, such as a variant's `XL` or `500 ml`.
pub fn names(text: &str, name: &str) -> bool {
    let (said, mut wanted) = (text::stems(text), text::stems(name));
    wanted.retain(|word| ASPECT.get(word).is_none());
    !wanted.is_empty() && wanted.iter().all(|word| said.contains(word))
}
