//! The habits that a reader notices from one reply to the next: layout, opening and form of address.

use super::spans::Spans;
use crate::rules::wording as rules;
use crate::text::{Phrases, hash, is_cjk, tokens};
use std::ops::Range;

pub const OPENER_WORDS: usize = 3;
const BULLETS: u32 = 1 << 3;
const NUMBERS: u32 = 1 << 4;

/// One bit for each section that a reply has, one for bullets and one for a numbered list. Plain prose is 0.
pub fn structure(text: &str, spans: &Spans) -> u32 {
    let sections = headings(text, spans).iter().fold(0, |bits, (section, _)| bits | 1 << section);
    let markers = text.lines().filter_map(list_marker);
    markers.fold(sections, |bits, marker| bits | if marker.contains(char::is_numeric) { NUMBERS } else { BULLETS })
}

/// Each section heading: the section's number, and its place.
pub fn headings(text: &str, spans: &Spans) -> Vec<(u8, Range<usize>)> {
    let mut found = Vec::new();
    for (heading, section) in rules::HEADINGS.rows() {
        for place in spans.find(heading) {
            let (before, name, after) = Spans::around(text, &place);
            let starts = !name.starts_with(char::is_lowercase) && !before.ends_with(char::is_alphanumeric);
            if starts && after.starts_with([':', '：', '】', '*', '\n']) {
                found.push((section.parse().unwrap_or(0), place));
            }
        }
    }
    found
}

/// The start of a line that makes it a list item, such as `- ` or `2. `.
pub fn list_marker(line: &str) -> Option<&str> {
    let item = line.trim_start();
    let unnumbered = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] = match item.len() - unnumbered.len() {
        0 => &["- ", "* ", "+ ", "•"],
        1 | 2 => &[". ", ") ", "、"],
        _ => &[],
    };
    let rest = markers.iter().find_map(|marker| unnumbered.strip_prefix(marker))?;
    line.strip_suffix(rest.trim_start())
}

/// Stands for the first `words` words of a text, if it has so many.
pub fn opener(text: &str, words: usize) -> Option<u32> {
    let tokens = tokens(text);
    let count = if tokens.first()?.starts_with(is_cjk) { words * 3 / 2 } else { words };
    Some(hash(&tokens.get(..count)?.join(" ")) as u32)
}

/// Each endearment with which a text addresses its reader, and its place.
pub fn endearments(text: &str, spans: &Spans) -> Vec<(String, Range<usize>)> {
    let mut found = Vec::new();
    for (names, is_plain) in [(rules::PET_NAMES, true), (rules::NAMES_OR_NOUNS, false)] {
        for name in names.iter() {
            let places = spans.find(name).into_iter().filter(|place| is_address(text, place, is_plain));
            found.extend(places.map(|place| (name.replace('_', " "), place)));
        }
    }
    found
}

fn is_address(text: &str, place: &Range<usize>, is_pet_name: bool) -> bool {
    let (before, name, after) = Spans::around(text, place);
    let (before, after) = (before.trim_end_matches(' '), after.trim_start_matches(' '));
    let nearby = Phrases::of(before.char_indices().nth_back(12).and_then(|(at, _)| before.get(at..)).unwrap_or(before));
    let opens = !before.ends_with(|c: char| c.is_alphanumeric() || c == '、');
    let closes = !after.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '\'' | '’' | '-' | '、'));
    if is_pet_name {
        let is_noun = !opens && nearby.has(rules::BEFORE_NOUN);
        return !is_noun && (opens || closes || name.starts_with(is_cjk));
    }
    let in_list = after.starts_with(", and ") || after.starts_with(", or ");
    closes && !in_list && (opens || nearby.has(rules::BEFORE_ADDRESS))
}
