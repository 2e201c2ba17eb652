//! The tokenizer and the stemmer.

use crate::rules::spelling;
use rust_stemmers::{Algorithm, Stemmer};
use std::ops::Range;

/// A longer word is a link or a key, and is not stemmed.
const LONGEST_STEMMED: usize = 40;

/// A word, a CJK character or a mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// As [`normalize`] gives it, without apostrophes, so that `Don’t` and `dont` are one word.
    pub text: String,
    /// Its bytes in the original text.
    pub span: Range<usize>,
}

impl Token {
    /// Whether it is a word, a number or a CJK character, and not a mark.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }
}

pub(super) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Whether the character belongs to a script written without spaces: Han or kana.
pub fn is_cjk(c: char) -> bool {
    is_han(c) || matches!(c, '\u{3041}'..='\u{30fa}')
}

/// Pictographs, and the marks that join or vary them.
pub fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}' | '\u{2b50}' | '\u{fe0f}')
}

pub fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// Lower case, with full-width forms and curly quotes made plain, and invisible characters dropped.
pub fn normalize(text: &str) -> String {
    text.chars().filter_map(plain).collect()
}

fn plain(c: char) -> Option<char> {
    match c {
        '\0'..='\u{7f}' => Some(c.to_ascii_lowercase()),
        '\u{4e00}'..='\u{9fff}' => Some(c),
        '\u{ff01}'..='\u{ff5e}' => Some(char::from((c as u32 - 0xfee0) as u8).to_ascii_lowercase()),
        '‘' | '’' | 'ʼ' => Some('\''),
        '“' | '”' => Some('"'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        _ => c.to_lowercase().next(),
    }
}

/// Visits each token's text and span, and says whether it is a word. A line break is a mark, and other space is nothing.
fn walk(text: &str, visit: &mut dyn FnMut(&str, Range<usize>, bool)) {
    let (mut word, mut span) = (String::new(), 0..0);
    for (at, written) in text.char_indices() {
        let Some(c) = plain(written).filter(|&c| c != '\'') else { continue };
        let end = at + written.len_utf8();
        if !is_cjk(c) && c.is_alphanumeric() {
            span = if word.is_empty() { at..end } else { span.start..end };
            word.push(c);
            continue;
        }
        if !word.is_empty() {
            visit(&word, span.clone(), true);
            word.clear();
        }
        if c == '\n' || !c.is_whitespace() {
            visit(c.encode_utf8(&mut [0; 4]), at..end, is_cjk(c));
        }
    }
    if !word.is_empty() {
        visit(&word, span, true);
    }
}

/// Words and marks, with their places.
pub fn scan(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    walk(text, &mut |text, span, _| tokens.push(Token { text: text.into(), span }));
    tokens
}

/// The words of [`scan`].
pub fn spans(text: &str) -> Vec<Token> {
    let mut tokens = scan(text);
    tokens.retain(Token::is_word);
    tokens
}

/// The words alone, and each CJK character.
pub fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    each_token(text, &mut |token| tokens.push(token.to_owned()));
    tokens
}

/// [`tokens`], with no string made for each. Every reply compares a hundred messages.
pub fn each_token(text: &str, visit: &mut dyn FnMut(&str)) {
    walk(text, &mut |token, _, is_word| {
        if is_word {
            visit(token);
        }
    });
}

/// What the forms of an English word share, irregular ones too. Any other token stays as it is.
pub fn stem(token: &str) -> String {
    if token.len() > LONGEST_STEMMED || token.starts_with(is_cjk) {
        return token.into();
    }
    Stemmer::create(Algorithm::English).stem(spelling::IRREGULAR.get(token).unwrap_or(token)).into_owned()
}

/// The [`stem`] of each of the [`tokens`].
pub fn stems(text: &str) -> Vec<String> {
    tokens(text).iter().map(|word| stem(word)).collect()
}

/// `in Stock` for the key `inStock`, and `in stock` for `in_stock`.
pub fn spaced(key: &str) -> String {
    let mut words = String::new();
    for c in key.chars() {
        if c.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if c == '_' { ' ' } else { c });
    }
    words
}

/// FNV-1a. Stored records hold these, so it must not change.
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_point_into_the_text_as_it_was_written() {
        let text = "'Don’t' ＰＡＹ $4,\n好吗";
        let found: Vec<_> =
            scan(text).into_iter().map(|token| format!("{}={}", token.text, &text[token.span])).collect();
        assert_eq!(found, ["dont=Don’t", "pay=ＰＡＹ", "$=$", "4=4", ",=,", "\n=\n", "好=好", "吗=吗"]);
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        assert_eq!(["bought", "buying", "buys"].map(stem), ["buy"; 3]);
    }
}
