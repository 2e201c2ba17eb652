//! The habits that a reader notices from one reply to the next: layout, opening and form of address.

use crate::profile::health::Spans;
use crate::text::{Phrases, hash, is_cjk, tokens};
use std::ops::Range;

/// The headings of the three classic sections. Where one heading ends another, the longer goes first.
const SECTIONS: [&str; 3] = [
    "key takeaways|key takeaway|takeaway|key points|key point|bottom line|summary|关键要点|核心要点|要点|总结",
    "scientific evidence|the evidence|evidence|the science|research|科学证据|科学依据|研究证据",
    "action advice|action steps|action items|action plan|next steps|what to do|recommendations|advice|action|行动建议",
];
const BULLETS: u8 = 1 << 3;
const NUMBERS: u8 = 1 << 4;

/// Forms of address that are seldom anything else.
const PET_NAMES: &str = "my friend|my dear|my love|sweetheart|sweetie|darling|babe|hun|hon|buddy|dude|bro|bestie|\
    宝子|亲爱的|老铁|小可爱|亲亲";
/// Ordinary words too, so they count only when they stand apart.
const ALSO_NOUNS: &str = "honey|dear|love|baby|mate|pal|friend|man|girl|sis|champ|宝贝|宝宝|姐妹|兄弟|朋友|亲|宝";

/// One bit for each section that a reply has, one for bullets and one for a numbered list. Plain prose is 0.
pub fn structure(text: &str) -> u8 {
    let sections = headings(text).iter().fold(0, |bits, (section, _)| bits | 1 << section);
    let markers = text.lines().filter_map(list_marker);
    markers.fold(sections, |bits, marker| bits | if marker.contains(char::is_numeric) { NUMBERS } else { BULLETS })
}

/// Each section heading: the section's number, and its place.
pub fn headings(text: &str) -> Vec<(u8, Range<usize>)> {
    let spans = Spans::of(text);
    let mut found = Vec::new();
    for (section, names) in (0..).zip(SECTIONS) {
        for place in names.split('|').flat_map(|name| spans.find(name)) {
            let (before, name, after) = Spans::around(text, &place);
            let starts = !name.starts_with(char::is_lowercase) && !before.ends_with(char::is_alphanumeric);
            if starts && after.starts_with([':', '：', '】', '*', '\n']) {
                found.push((section, place));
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
pub fn endearments(text: &str) -> Vec<(&'static str, Range<usize>)> {
    let spans = Spans::of(text);
    let mut found = Vec::new();
    for (names, is_plain) in [(PET_NAMES, true), (ALSO_NOUNS, false)] {
        for name in names.split('|') {
            let places = spans.find(name).into_iter().filter(|place| is_address(text, place, is_plain));
            found.extend(places.map(|place| (name, place)));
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
        let is_noun = !opens && nearby.has("a|the|my|your|his|her|that|this|old|little|best|good|的 $");
        return !is_noun && (opens || closes || name.starts_with(is_cjk));
    }
    let in_list = after.starts_with(", and ") || after.starts_with(", or ");
    closes
        && !in_list
        && (opens || nearby.has("hi|hey|hello|thanks|night|morning|sure|ok|okay|sorry|aw|aww|你好|晚安 $"))
}
