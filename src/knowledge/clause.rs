//! Cuts the owner's text into sentences and clauses.

use crate::rules::common::NEGATION;
use crate::rules::knowledge::ABBREVIATION;
use crate::text::{self, Pattern, Phrases, has_words, part};

/// In bytes. A longer sentence is cut, so that a prompt need not take all of it.
const LONGEST_SENTENCE: usize = 600;
const JOINTS: [char; 17] = [',', ';', ':', '-', '–', '—', '|', '/', '=', '~', '*', '•', '·', '，', '；', '：', '、'];

/// Without the spaces and marks that joined it to its neighbours.
pub fn trimmed(text: &str) -> &str {
    let is_joint = |c: char| c.is_whitespace() || JOINTS.contains(&c);
    let text = text.trim_start_matches(|c| is_joint(c) || matches!(c, ')' | '）' | ']'));
    text.trim_end_matches(|c| is_joint(c) || matches!(c, '(' | '（' | '['))
}

pub fn has(text: &str, pattern: Pattern) -> bool {
    Phrases::of(text).has(pattern)
}

/// The two sides of `Price: $40`. The colon of a time or a link parts nothing.
pub fn labelled(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = text.split_once([':', '：'])?;
    let is_digit = |c: char| c.is_ascii_digit();
    let is_inside = rest.starts_with("//") || label.ends_with(is_digit) && rest.starts_with(is_digit);
    (!is_inside).then(|| (label.trim(), rest.trim()))
}

/// The sentences of a line. `max. 5 kg` stays whole, and so does what stands in brackets.
pub fn sentences(line: &str) -> Vec<&str> {
    let runs_on = |so_far: &str, _: &str| {
        let last_word = so_far.trim_end().strip_suffix('.').and_then(|body| body.rsplit([' ', '(']).next());
        let is_in_brackets = so_far.len() < LONGEST_SENTENCE && so_far.rfind(['(', '（']) > so_far.rfind([')', '）']);
        is_in_brackets || last_word.is_some_and(|it| ABBREVIATION.has(&it.to_lowercase()))
    };
    text::sentences_unless(line, &runs_on).into_iter().map(str::trim).flat_map(shortened).collect()
}

fn shortened(mut sentence: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while sentence.len() > LONGEST_SENTENCE {
        let most = (LONGEST_SENTENCE - 3..).find_map(|end| sentence.get(..end)).unwrap_or(sentence);
        let gap =
            ["; ", ", ", "，", " "].iter().find_map(|gap| Some(most.rfind(gap)? + gap.len()).filter(|&at| at > 200));
        let (piece, rest) = sentence.split_at_checked(gap.unwrap_or(most.len())).unwrap_or_default();
        pieces.push(piece.trim());
        sentence = rest;
    }
    pieces.push(sentence);
    pieces
}

/// The clauses of a sentence, each with the mark before it, so that they join up to the sentence again.
pub fn clauses(sentence: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, c) in sentence.char_indices() {
        let (before, after) = (part(sentence, ..at), part(sentence, at + c.len_utf8()..));
        let is_digit = |c: char| c.is_ascii_digit();
        let cut = match c {
            ',' => (!(before.ends_with(is_digit) && after.starts_with(is_digit))).then_some(at),
            ';' | '|' | '—' | '，' | '；' | '、' | '(' | '（' | '[' | '【' => Some(at),
            '-' | '–' | '/' => (before.ends_with(' ') && after.starts_with(' ')).then_some(at),
            ')' | '）' | ']' | '】' => Some(at + c.len_utf8()),
            _ => None,
        };
        if let Some(cut) = cut.filter(|&cut| has_words(part(sentence, start..cut))) {
            found.push(part(sentence, start..cut));
            start = cut;
        }
    }
    found.extend(Some(part(sentence, start..)).filter(|rest| !rest.is_empty()));
    found
}

/// What is left of a sentence once some of its clauses are taken out.
pub fn rejoined(clauses: &[&str]) -> String {
    let mut text = text::one_line(&clauses.concat()).replace(" ,", ",").replace(" .", ".");
    for (opens, closes) in [('(', ')'), ('（', '）'), ('[', ']')] {
        if text.contains(opens) != text.contains(closes) {
            text = text.replace(opens, ", ").replace(closes, "").replace(" ,", ",");
        }
    }
    if has_words(&text) { trimmed(&text).into() } else { String::new() }
}

pub fn has_negation(text: &str) -> bool {
    text::tokens(text).iter().any(|word| NEGATION.has(word))
}
