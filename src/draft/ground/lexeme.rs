//! Cuts text into numbers, words and marks, and reads a number however it is spelled.

use crate::text::is_cjk;

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const CHINESE_DIGITS: &str = "零 一 二 三 四 五 六 七 八 九";

#[derive(Clone, Copy)]
pub struct Lexeme<'a> {
    pub text: &'a str,
    /// The number in hundredths, so that 40 and 40.00 are equal.
    pub value: Option<u64>,
}

/// The lexemes of normalised text. A number of several words, such as "forty-five" or "两百五", is one lexeme.
pub fn lexemes(text: &str) -> Vec<Lexeme<'_>> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some((piece, after)) = next_piece(rest) {
        let (lexeme, after) = number(rest).unwrap_or((Lexeme { text: piece, value: None }, after));
        found.push(lexeme);
        rest = after;
    }
    found
}

/// The next run of digits, run of letters or other character, and what follows it. A line break is a mark.
fn next_piece(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(|c: char| c == '*' || (c.is_whitespace() && c != '\n'));
    let first = text.chars().next()?;
    let is_letter = |c: char| c.is_alphabetic() && !is_cjk(c);
    let continues = |at: usize, c: char| {
        if first.is_ascii_digit() {
            c.is_ascii_digit()
                || (matches!(c, '.' | ',') && text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit))
        } else {
            is_letter(first) && (is_letter(c) || c == '\'')
        }
    };
    let end = text.char_indices().skip(1).find(|&(at, c)| !continues(at, c)).map_or(text.len(), |(at, _)| at);
    text.split_at_checked(end)
}

/// The number with which the text starts, and what follows it.
fn number(text: &str) -> Option<(Lexeme<'_>, &str)> {
    // `total` holds the finished thousands, `group` the finished hundreds and tens, and `last` what no scale has met.
    let (mut total, mut group, mut last, mut scale) = (0u64, 0u64, None::<u64>, 0u64);
    let (mut rest, mut ahead, mut implied) = (text, text, 1);
    let in_digits = digits_value(next_piece(text)?.0).is_some();
    while let Some((piece, after)) = next_piece(ahead) {
        let started = rest.len() < text.len();
        ahead = after;
        if let Some(factor) = scale_of(piece).filter(|_| started || matches!(piece, "十" | "hundred" | "thousand")) {
            if factor >= 1000 {
                let count = if started { group.saturating_add(last.unwrap_or(0)) } else { 100 };
                (total, group) = (total.saturating_add(count.saturating_mul(factor)), 0);
            } else {
                group = group.saturating_add(last.unwrap_or(100).saturating_mul(factor));
            }
            // In "两百五", the 五 counts tens.
            (last, scale, implied) = (None, factor, if piece.is_ascii() { 1 } else { factor / 10 });
        } else if piece == "零" && started {
            implied = 1;
        } else if let Some(value) = word_value(piece).or_else(|| digits_value(piece).filter(|_| !started)) {
            let after_tens = |tens: u64| tens >= 2000 && tens.is_multiple_of(1000) && value < 1000 && !in_digits;
            last = Some(match last {
                None => value,
                Some(tens) if after_tens(tens) => tens.saturating_add(value),
                Some(_) => break,
            });
        } else if started
            && ((piece == "-" && last.is_some() && !in_digits) || (piece == "and" && scale > 0 && last.is_none()))
        {
            continue;
        } else {
            break;
        }
        rest = after;
    }
    let spelled = text.get(..text.len() - rest.len()).map(str::trim).filter(|spelled| !spelled.is_empty())?;
    let value = total.saturating_add(group).saturating_add(last.unwrap_or(0).saturating_mul(implied));
    Some((Lexeme { text: spelled, value: Some(value) }, rest))
}

fn scale_of(word: &str) -> Option<u64> {
    match word {
        "十" => Some(10),
        "hundred" | "百" => Some(100),
        "thousand" | "k" | "千" => Some(1000),
        "万" => Some(10_000),
        "million" => Some(1_000_000),
        _ => None,
    }
}

fn word_value(word: &str) -> Option<u64> {
    let place = |list: &str| list.split_ascii_whitespace().position(|entry| entry == word).map(|at| at as u64);
    let units = place(SMALL_NUMBERS).or(place(CHINESE_DIGITS)).or((word == "两").then_some(2));
    units.or(place(TENS).map(|at| at * 10 + 20)).map(|units| units * 100)
}

/// Either mark may be the decimal one. It is, when fewer than three digits follow it.
fn digits_value(digits: &str) -> Option<u64> {
    let whole_number = |digits: &str| {
        let digits = digits.bytes().filter(u8::is_ascii_digit);
        digits.fold(0u64, |sum, digit| sum.saturating_mul(10).saturating_add(u64::from(digit - b'0')))
    };
    let decimals = digits.bytes().rev().position(|byte| !byte.is_ascii_digit());
    let factor = match decimals {
        Some(1) => 10,
        Some(2) => 1,
        _ => 100,
    };
    digits.starts_with(|c: char| c.is_ascii_digit()).then(|| whole_number(digits).saturating_mul(factor))
}
