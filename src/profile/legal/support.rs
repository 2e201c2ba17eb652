//! Finds the contact's sentence behind a fact that the model stores.

use crate::facts::book::MAX_VALUE;
use crate::rules::legal as rules;
use crate::text::{self, Phrases, WordSet};
use crate::time::MONTHS;

/// The share of a value's words that the sentence must have.
const ENOUGH: f32 = 0.66;

/// The latest sentence that supports the value, with preference for one that also mentions the key.
pub fn quote(key: &str, value: &str, said: &[&str]) -> Option<String> {
    let (key_words, value_words, date) = (WordSet::of(key), WordSet::of(value), date_pattern(value));
    let answer = match text::normalize(value.trim()).as_str() {
        "yes" | "true" => Some(true),
        "no" | "false" | "none" => Some(false),
        _ => None,
    };
    let mut best = None;
    for sentence in said.iter().flat_map(|message| text::sentences(message)) {
        let (words, phrases) = (WordSet::of(sentence), Phrases::of(sentence));
        let mentions = key_words.shared(&words);
        let supports = match (answer, &date) {
            (Some(yes), _) => mentions > 0 && yes != phrases.has(rules::DENIES),
            (_, Some(date)) => phrases.has(date),
            _ => value_words.within(&words) >= ENOUGH,
        };
        if supports && best.is_none_or(|(most, _)| mentions >= most) {
            best = Some((mentions, sentence));
        }
    }
    best.map(|(_, sentence)| text::clip(sentence.trim(), MAX_VALUE).into())
}

/// The ways in which people write an ISO date. The first of a month also stands for the month alone.
fn date_pattern(value: &str) -> Option<String> {
    let parts: Vec<usize> = value.trim().split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [year, month, day] = *parts.as_slice() else { return None };
    let name = MONTHS.get(month.checked_sub(1)?)?.get(..3)?.to_ascii_lowercase();
    let optional = if day == 1 { "?" } else { "" };
    let day = format!("{day}|0{day}|{day}st|{day}nd|{day}rd|{day}th{optional}");
    let month = format!("{month}|0{month}");
    // Chinese has a character after the year and after the month.
    Some(format!(
        "{name}* the? {day} {year}; {day} of? {name}* {year}; {day} {month} {year}; {year} .? {month} .? {day}"
    ))
}
