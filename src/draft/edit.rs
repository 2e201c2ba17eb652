//! A draft, and cuts that leave it reading as if it had been written so.

use super::spans::Spans;
use super::wording::clauses;
use crate::rules::wording as rules;
use crate::text::passage::Passage;
use crate::text::{ends_sentence, is_cjk, sentences};
use std::cell::OnceCell;
use std::ops::{Deref, Range};

pub const PAUSES: [char; 8] = [',', '，', ';', '；', '、', '—', ' ', '~'];
const STOPS: [char; 8] = ['.', '!', '?', '。', '！', '？', ' ', '\n'];

/// The text under review. It is split once, and again only after a check has changed it.
pub struct Draft {
    text: String,
    sentences: Vec<Range<usize>>,
    spans: OnceCell<Spans>,
    passage: OnceCell<Passage>,
}

impl Draft {
    pub fn of(text: &str) -> Self {
        let mut end = 0;
        let places = sentences(text).into_iter().map(|sentence| {
            end += sentence.len();
            end - sentence.len()..end
        });
        Self { text: text.into(), sentences: places.collect(), spans: OnceCell::new(), passage: OnceCell::new() }
    }

    /// They join up to the text again.
    pub fn sentences(&self) -> Vec<&str> {
        self.sentences.iter().filter_map(|place| self.text.get(place.clone())).collect()
    }

    pub fn clauses(&self) -> Vec<&str> {
        self.sentences().into_iter().flat_map(clauses).collect()
    }

    pub fn spans(&self) -> &Spans {
        self.spans.get_or_init(|| Spans::of(&self.text))
    }

    pub fn passage(&self) -> &Passage {
        self.passage.get_or_init(|| Passage::of(&self.text))
    }
}

impl Deref for Draft {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

pub fn drop_sentences(draft: &Draft, unwanted: &mut dyn FnMut(&str) -> bool) -> String {
    let mut kept = String::new();
    for sentence in draft.sentences() {
        if unwanted(sentence) {
            keep_line_break(&mut kept, sentence);
        } else {
            kept += sentence;
        }
    }
    kept
}

pub fn keep_line_break(kept: &mut String, dropped: &str) {
    if dropped.ends_with('\n') && !kept.ends_with('\n') {
        kept.truncate(kept.trim_end().len());
        kept.push('\n');
    }
}

/// A sentence that loses its first clause gets a capital again, and one that loses its last keeps its stop.
pub fn drop_clauses(draft: &Draft, unwanted: &mut dyn FnMut(&str) -> bool) -> String {
    let mut kept = String::new();
    for sentence in draft.sentences() {
        let mut rest = String::new();
        let (mut lost_start, mut lost_end) = (false, false);
        for clause in clauses(sentence) {
            lost_end = unwanted(clause);
            lost_start |= lost_end && rest.is_empty();
            rest += if lost_end { "" } else { clause };
        }
        if rest.is_empty() {
            keep_line_break(&mut kept, sentence);
            continue;
        }
        if lost_end {
            rest.truncate(rest.trim_end_matches(PAUSES).len());
            rest += sentence.strip_prefix(sentence.trim_end_matches(STOPS)).unwrap_or_default();
        }
        kept += &if lost_start { restart(&rest, sentence) } else { rest };
    }
    kept
}

/// The rest of a sentence as one of its own, with a capital unless the `original` was all in lower case.
fn restart(rest: &str, original: &str) -> String {
    let rest = rest.trim_start_matches(PAUSES);
    let after = |joint: &str| {
        let rest = rest.strip_prefix(joint)?;
        if joint.starts_with(is_cjk) { Some(rest) } else { rest.strip_prefix(' ') }
    };
    let mut rest = rules::JOINTS.iter().find_map(after).unwrap_or(rest).to_owned();
    if let Some(first) = rest.get_mut(..1).filter(|_| !original.starts_with(char::is_lowercase)) {
        first.make_ascii_uppercase();
    }
    rest
}

/// Drops each bracketed aside, brackets included, that is `unwanted`.
pub fn drop_asides(text: &str, unwanted: &dyn Fn(&str) -> bool) -> String {
    let mut kept = String::new();
    for piece in text.split_inclusive([')', '）', ']', '】']) {
        let aside = piece.rfind(['(', '（', '[', '【']).and_then(|at| piece.split_at_checked(at));
        kept += aside.filter(|(_, aside)| unwanted(aside)).map_or(piece, |(before, _)| before.trim_end_matches(' '));
    }
    kept
}

/// Builds a text from another, leaving out or replacing places in it from left to right.
pub struct Splice<'a> {
    source: &'a str,
    read: usize,
    pub written: String,
}

impl<'a> Splice<'a> {
    pub fn of(source: &'a str) -> Self {
        Self { source, read: 0, written: String::new() }
    }

    /// Leaves out a place, with the run of `before` marks before it and of `after` marks after it.
    pub fn cut(&mut self, place: &Range<usize>, before: &[char], after: &[char]) {
        self.written += self.source.get(self.read..place.start).unwrap_or_default().trim_end_matches(before);
        let rest = self.source.get(place.end.max(self.read)..).unwrap_or_default();
        self.read = self.source.len() - rest.trim_start_matches(after).len();
    }

    pub fn rest(&self) -> &'a str {
        self.source.get(self.read..).unwrap_or_default()
    }

    pub fn is_at_sentence_start(&self) -> bool {
        let written = self.written.trim_end_matches(' ');
        written.is_empty() || written.ends_with('\n') || ends_sentence(written)
    }

    /// Moves the next letter over as a capital.
    pub fn capitalise(&mut self) {
        if let Some(letter) = self.rest().chars().next().filter(char::is_ascii_lowercase) {
            self.written.push(letter.to_ascii_uppercase());
            self.read += 1;
        }
    }

    pub fn finish(self) -> String {
        let rest = self.rest();
        self.written + rest
    }
}

/// The places from left to right.
pub fn in_order(places: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut ordered = Vec::from_iter(places);
    ordered.sort_by_key(|place| place.start);
    ordered
}
