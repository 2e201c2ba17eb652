//! Turns text into the terms that are indexed and searched for.

use crate::rules::recall::{ENDS_QUESTION, LIGHT, OPENS_QUESTION, STOP};
use crate::text::{is_cjk, normalize, stem, tokens};
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// Only this much of a message or a query is read. A Chinese character is two terms, so fewer of those are.
const MOST_BYTES: usize = 64_000;

/// Letters that Unicode does not divide into a plain one and a mark.
const UNDIVIDED: [(char, &str); 7] =
    [('ß', "ss"), ('ø', "o"), ('ł', "l"), ('đ', "d"), ('ı', "i"), ('æ', "ae"), ('œ', "oe")];

/// Each Chinese character of a text is looked up, and the whole list is slow to search.
static STOP_CHARACTERS: LazyLock<Vec<char>> =
    LazyLock::new(|| STOP.iter().filter_map(|word| word.parse().ok()).collect());

/// The words of a text. Chinese gives each character, since one may be a word, and each pair that may be one.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = None;
    let text = (0..=MOST_BYTES.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default();
    // Without its apostrophe, `boss's` would be a word of its own.
    let text = text.replace("s's", "s").replace("s’s", "s");
    // An accent that is a character of its own would cut its word in two.
    let text = if text.is_ascii() { text } else { text.nfc().collect() };
    for token in tokens(&text) {
        let character = token.chars().next().filter(|&c| is_cjk(c) && !STOP_CHARACTERS.contains(&c));
        if let (Some(first), Some(second)) = (previous, character) {
            words.push([first, second].iter().collect());
        }
        previous = character;
        words.push(token);
    }
    words
}

/// What a word is indexed under, unless it is a stop word.
pub fn term(word: &str) -> Option<String> {
    (!STOP.has(word)).then(|| stem(&fold(word)))
}

/// The text as someone types it into a search box: in lower case, and without accents.
pub fn fold(text: &str) -> String {
    let text = normalize(text);
    if text.is_ascii() {
        return text;
    }
    let bare: String = text.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect();
    UNDIVIDED.iter().fold(bare, |text, (letter, typed)| text.replace(*letter, typed))
}

pub fn is_light(word: &str, term: &str) -> bool {
    if word.starts_with(is_cjk) {
        return word.chars().all(|c| LIGHT.has(c.encode_utf8(&mut [0; 4])));
    }
    // "heyyy" and "niiice" are drawn out.
    let mut letters: Vec<char> = word.chars().collect();
    letters.dedup();
    [word, term, &letters.iter().collect::<String>()].iter().any(|form| LIGHT.has(form))
}

/// Whether a message is a question, with or without its mark.
pub fn asks(text: &str, words: &[String]) -> bool {
    let opens = |word: &String| OPENS_QUESTION.has(word);
    let end = text.trim_end_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '?' | '？'));
    ENDS_QUESTION.iter().any(|mark| end.ends_with(mark))
        || words.first().is_some_and(opens) && !text.contains(['.', '!'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_possessive_has_the_term_of_its_noun() {
        let terms = |text| words(text).iter().filter_map(|word| term(word)).collect::<Vec<_>>();
        assert_eq!(terms("boss's James’s dog's"), terms("boss James dog"));
    }

    #[test]
    fn accents_do_not_count() {
        let terms = |text| words(text).iter().filter_map(|word| term(word)).collect::<Vec<_>>();
        assert_eq!(terms("Málaga Ma\u{301}laga Łódź Straße CAFÉS"), terms("malaga malaga lodz strasse cafe"));
        assert_eq!(fold("ガス 한국"), "ガス 한국");
    }
}
