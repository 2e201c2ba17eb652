//! Finds phrases in text, word by word. Unlike a regular expression, a pattern never meets a space or a mark.
//!
//! A pattern is a list of slots with spaces between them. A rule holds several.
//!
//! | Slot | Matches |
//! | --- | --- |
//! | `stop\|leave_me\|别发` | One of these. `_` joins words, and Chinese needs no joint |
//! | `messag*` | A word that starts so |
//! | `please?` | The slot, or nothing |
//! | `!not\|never` | Nothing, and only where none of these comes next |
//! | `#`, `.` | A word that starts with a digit; any one word |
//! | `~` | Up to three words |
//! | `^`, `$` | The start and the end of the text |
//!
//! Patterns are written as [`tokens`] come out: in lower case, with no apostrophe or punctuation.

use super::token::{is_cjk, spans, tokens};
use crate::rules::kinds::Pattern;
use std::iter;
use std::ops::Range;

/// In UTF-8, kana and Han start with this byte or a higher one.
const FIRST_CJK_BYTE: u8 = 0xe3;

/// A text, ready to be searched for many patterns.
#[derive(Clone, Debug, Default)]
pub struct Phrases {
    pub tokens: Vec<String>,
}

impl Phrases {
    pub fn of(text: &str) -> Self {
        Self { tokens: tokens(text) }
    }

    pub fn has(&self, patterns: impl AsRef<str>) -> bool {
        self.find(patterns).is_some()
    }

    /// The tokens under the earliest, then longest, match of the first pattern that matches.
    pub fn find(&self, patterns: impl AsRef<str>) -> Option<Range<usize>> {
        self.find_any(patterns.as_ref())
    }

    fn find_any(&self, patterns: &str) -> Option<Range<usize>> {
        let earliest = |spans: Vec<Range<usize>>| spans.into_iter().min_by_key(|it| (it.start, usize::MAX - it.end));
        self.candidates(patterns).find_map(|pattern| earliest(self.find_all(pattern)))
    }

    /// The patterns that are worth trying on these words, or on any part of them.
    pub(super) fn candidates<'a>(&self, patterns: &'a str) -> impl Iterator<Item = &'a [u8]> {
        let starts = Starts::of(&self.tokens);
        let mut rest = patterns.as_bytes();
        let each = iter::from_fn(move || (!rest.is_empty()).then(|| take_until(&mut rest, b';').trim_ascii()));
        each.filter(move |pattern| starts.allow(pattern))
    }

    /// Every match of one pattern.
    pub(super) fn find_all(&self, mut pattern: &[u8]) -> Vec<Range<usize>> {
        let mut spans: Vec<_> = (0..self.tokens.len()).map(|at| at..at).collect();
        while !pattern.is_empty() && !spans.is_empty() {
            spans = self.advance(&spans, take_slot(&mut pattern));
        }
        spans
    }

    /// Every way in which the partial matches go on through one more slot.
    fn advance(&self, spans: &[Range<usize>], slot: &[u8]) -> Vec<Range<usize>> {
        let count = self.tokens.len();
        let keep = |test: &dyn Fn(usize) -> bool| spans.iter().filter(|span| test(span.end)).cloned().collect();
        match slot {
            b"^" => keep(&|at| at == 0),
            b"$" => keep(&|at| at == count),
            b"~" => {
                spans.iter().flat_map(|span| (span.end..=count.min(span.end + 3)).map(|end| span.start..end)).collect()
            }
            [b'!', banned @ ..] => keep(&|at| self.choose(std::slice::from_ref(&(at..at)), banned).is_empty()),
            [choices @ .., b'?'] => [spans, &self.choose(spans, choices)].concat(),
            choices => self.choose(spans, choices),
        }
    }

    fn choose(&self, spans: &[Range<usize>], mut choices: &[u8]) -> Vec<Range<usize>> {
        let mut next = Vec::new();
        while !choices.is_empty() {
            let choice = take_until(&mut choices, b'|');
            for span in spans {
                let Some(&first) = self.tokens.get(span.end).and_then(|token| token.as_bytes().first()) else {
                    continue;
                };
                let end = match choice {
                    b"." => Some(span.end + 1),
                    b"#" => first.is_ascii_digit().then_some(span.end + 1),
                    [byte, ..] if *byte == first => self.spell(choice, span.end),
                    _ => None,
                };
                if let Some(end) = end {
                    next.push(span.start..end);
                }
            }
        }
        next
    }

    /// Where `choice` ends, if it stands at token `at`.
    fn spell(&self, mut choice: &[u8], mut at: usize) -> Option<usize> {
        while !choice.is_empty() {
            let token = self.tokens.get(at)?;
            at += 1;
            if choice.strip_suffix(b"*").is_some_and(|stem| token.as_bytes().starts_with(stem)) {
                break;
            }
            let rest = choice.strip_prefix(token.as_bytes())?;
            let whole = rest.first().is_none_or(|&byte| byte >= FIRST_CJK_BYTE) || token.starts_with(is_cjk);
            choice = rest.strip_prefix(b"_").or(whole.then_some(rest))?;
        }
        Some(at)
    }
}

/// The bytes under the first phrase of the pattern that the text has.
pub fn locate(text: &str, pattern: Pattern) -> Option<Range<usize>> {
    let (tokens, spans): (Vec<_>, Vec<_>) = spans(text).into_iter().map(|it| (it.text, it.span)).unzip();
    let found = Phrases { tokens }.find(pattern)?;
    Some(spans.get(found.start)?.start..spans.get(found.end.checked_sub(1)?)?.end)
}

/// A bit for how each word of a text starts. It rules out most patterns without allocating.
struct Starts([u64; 16]);

impl Starts {
    fn of(tokens: &[String]) -> Self {
        let mut bits = [0; 16];
        for bit in tokens.iter().map(|token| Self::bit(token.as_bytes())) {
            if let Some(word) = bits.get_mut(bit / 64) {
                *word |= 1 << (bit % 64);
            }
        }
        Self(bits)
    }

    /// From the first three bytes of the first word. All numbers share one.
    fn bit(word: &[u8]) -> usize {
        let number = |a: u8, b: u8, c: u8| (usize::from(a) * 677 + usize::from(b) * 67 + usize::from(c)) % 1024;
        let ends_word = |byte: u8| byte == b'_' || byte >= FIRST_CJK_BYTE;
        match *word {
            [] | [b'0'..=b'9' | b'#', ..] => 0,
            [a, b, c, ..] if !ends_word(b) && !ends_word(c) => number(a, b, c),
            [a, b, ..] if !ends_word(b) => number(a, b, 0),
            [a, ..] => number(a, 0, 0),
        }
    }

    /// Each slot that must match needs a word that starts like one of its choices.
    fn allow(&self, mut pattern: &[u8]) -> bool {
        let any_slot = !pattern.is_empty();
        while !pattern.is_empty() {
            let mut slot = take_slot(&mut pattern);
            let mut possible = matches!(slot, [b'^' | b'$' | b'~' | b'!', ..] | [.., b'?']);
            while !possible && !slot.is_empty() {
                let choice = take_until(&mut slot, b'|');
                let bit = Self::bit(choice);
                possible = matches!(choice, b"." | b"/" | [_, b'*'] | [_, _, b'*'])
                    || self.0.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1);
            }
            if !possible {
                return false;
            }
        }
        any_slot
    }
}

fn take_slot<'a>(pattern: &mut &'a [u8]) -> &'a [u8] {
    let slot = take_until(pattern, b' ').trim_ascii_end();
    *pattern = pattern.trim_ascii_start();
    slot
}

/// Every message meets some 50 KB of patterns, and `split` is slow in a build that is optimised for size.
fn take_until<'a>(rest: &mut &'a [u8], separator: u8) -> &'a [u8] {
    let whole = *rest;
    let mut length = 0;
    while let [byte, after @ ..] = *rest {
        *rest = after;
        if *byte == separator {
            break;
        }
        length += 1;
    }
    whole.get(..length).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_slot_matches() {
        let text = Phrases::of("Please DON'T keep messaging me at 10pm，别再发了");
        for pattern in ["^ please dont", "x; dont ~ messag* me", "dont ever? keep_messag*", "at #", "别再 . 了 $"] {
            assert!(text.has(pattern), "{pattern}");
        }
        for pattern in ["", "^ dont", "mess", "messagingme", "please ~ at", "messaging !me|us", "别发", "me $"] {
            assert!(!text.has(pattern), "{pattern}");
        }
        assert_eq!(text.find("keep ~"), Some(2..6));
    }
}
