//! Finds phrases in text, word by word. It stands in for a regular expression engine, which would add 26 KB.
//!
//! A pattern is a list of slots with spaces between them. `;` separates patterns.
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

use super::{is_cjk, tokens};
use std::ops::Range;

/// A text, ready to be searched for many patterns.
#[derive(Clone, Debug, Default)]
pub struct Phrases {
    pub tokens: Vec<String>,
}

impl Phrases {
    pub fn of(text: &str) -> Self {
        Self { tokens: tokens(text) }
    }

    pub fn has(&self, patterns: &str) -> bool {
        self.find(patterns).is_some()
    }

    /// The tokens under the earliest, then longest, match of the first pattern that matches.
    pub fn find(&self, patterns: &str) -> Option<Range<usize>> {
        patterns.split(';').filter(|pattern| !pattern.trim_ascii().is_empty()).find_map(|pattern| {
            let mut spans: Vec<_> = (0..self.tokens.len()).map(|at| at..at).collect();
            for slot in pattern.split_ascii_whitespace() {
                spans = self.advance(&spans, slot);
                if spans.is_empty() {
                    return None;
                }
            }
            spans.into_iter().min_by_key(|span| (span.start, usize::MAX - span.end))
        })
    }

    /// Every way in which the partial matches go on through one more slot.
    fn advance(&self, spans: &[Range<usize>], slot: &str) -> Vec<Range<usize>> {
        let count = self.tokens.len();
        let keep = |test: &dyn Fn(usize) -> bool| spans.iter().filter(|span| test(span.end)).cloned().collect();
        match (slot, slot.strip_prefix('!')) {
            ("^", _) => keep(&|at| at == 0),
            ("$", _) => keep(&|at| at == count),
            ("~", _) => {
                spans.iter().flat_map(|span| (span.end..=count.min(span.end + 3)).map(|end| span.start..end)).collect()
            }
            (_, Some(banned)) => keep(&|at| banned.split('|').all(|choice| self.after(choice, at).is_none())),
            (_, None) => {
                let mut next = if slot.ends_with('?') { spans.to_vec() } else { Vec::new() };
                for choice in slot.trim_end_matches('?').split('|') {
                    next.extend(spans.iter().filter_map(|span| Some(span.start..self.after(choice, span.end)?)));
                }
                next
            }
        }
    }

    /// Where `choice` ends, if it stands at token `at`.
    #[inline]
    fn after(&self, choice: &str, at: usize) -> Option<usize> {
        let first = *self.tokens.get(at)?.as_bytes().first()?;
        match choice.as_bytes() {
            b"." => Some(at + 1),
            b"#" => first.is_ascii_digit().then_some(at + 1),
            [byte, ..] if *byte == first => self.spell(choice, at),
            _ => None,
        }
    }

    fn spell(&self, mut choice: &str, mut at: usize) -> Option<usize> {
        while !choice.is_empty() {
            let token = self.tokens.get(at)?;
            at += 1;
            if choice.strip_suffix('*').is_some_and(|stem| token.starts_with(stem)) {
                break;
            }
            let rest = choice.strip_prefix(token.as_str())?;
            let whole = rest.is_empty() || rest.starts_with(is_cjk) || token.starts_with(is_cjk);
            choice = rest.strip_prefix('_').or(whole.then_some(rest))?;
        }
        Some(at)
    }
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
