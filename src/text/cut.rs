//! Lengths and parts of a text, which never fall inside a character.

use std::ops::RangeBounds;
use unicode_segmentation::UnicodeSegmentation;

/// Length as JavaScript and localStorage count it, in UTF-16 units.
pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// The text with every run of white space or control characters as one space.
pub fn one_line(text: &str) -> String {
    let pieces = text.split(|c: char| c.is_whitespace() || c.is_control());
    pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` UTF-16 units of the text, never parting an accent, a flag or a joined emoji.
pub fn clip(text: &str, limit: usize) -> &str {
    // No character has more units than bytes.
    if text.len() <= limit {
        return text;
    }
    let mut units = 0;
    let is_over = |(_, character): &(usize, &str)| {
        units += length(character);
        units > limit
    };
    text.grapheme_indices(true).find(is_over).map_or(text, |(at, _)| part(text, ..at))
}

/// About the last `limit` bytes of the text.
pub fn tail(text: &str, limit: usize) -> &str {
    (text.len().saturating_sub(limit)..).find_map(|start| text.get(start..)).unwrap_or_default()
}

/// The start of a text of which `rest` is still unread. `strip_suffix` would compare all of that at every step.
pub fn read_part<'a>(text: &'a str, rest: &str) -> &'a str {
    text.get(..text.len().saturating_sub(rest.len())).unwrap_or_default()
}

/// These bytes of the text, or nothing where it has no such part.
pub fn part(text: &str, range: impl RangeBounds<usize>) -> &str {
    text.get((range.start_bound().cloned(), range.end_bound().cloned())).unwrap_or_default()
}

/// The text in pieces that join up to it again. The places are bytes, in rising order.
pub fn cut_at(text: &str, places: impl IntoIterator<Item = usize>) -> Vec<&str> {
    let mut start = 0;
    let pieces = places.into_iter().chain([text.len()]).map(|end| part(text, std::mem::replace(&mut start, end)..end));
    pieces.filter(|piece| !piece.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_never_parts_a_character() {
        assert_eq!(clip("a👨‍👩‍👧b", 8), "a");
        assert_eq!(clip("🇬🇧🇫🇷", 7), "🇬🇧");
        assert_eq!(clip("ae\u{301}", 2), "a");
        assert_eq!(clip("👍🏽👍🏽", 6), "👍🏽");
    }
}
