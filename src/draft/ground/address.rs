//! Street addresses.

use crate::rules::common::NUMBER_WORD;
use crate::rules::details::{
    ABBREVIATION, AFTER_FLAT, AFTER_HOUSE, AMBIGUOUS_STREET, BEFORE_FLAT, NOT_A_STREET_NAME, PLACES_HOUSE,
    PLACES_STREET, STREET, STREET_BEFORE_HOUSE,
};
use crate::text;

const LONGEST_NAME: usize = 3;

pub fn unsupported(draft: &str, supplied: &str) -> Option<String> {
    let (words, known) = (spelled_out(draft), format!(" {} ", spelled_out(supplied).join(" ")));
    let mut addresses = (1..=words.len()).filter_map(|end| address_ending(words.get(..end)?));
    let invented = addresses.find(|address| !known.contains(&format!(" {} ", address.join(" "))))?;
    let is_chinese = invented.iter().any(|word| word.starts_with(text::is_cjk));
    Some(format!("the address {}", invented.join(if is_chinese { "" } else { " " })))
}

fn spelled_out(text: &str) -> Vec<String> {
    text::tokens(text).into_iter().map(|word| ABBREVIATION.get(&word).map_or(word, String::from)).collect()
}

/// The address with which the words end.
fn address_ending(words: &[String]) -> Option<&[String]> {
    let back =
        |steps: usize| words.len().checked_sub(steps + 1).and_then(|at| words.get(at)).map_or("", String::as_str);
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let is_house = |word: &str| is_number(word) && !["st", "nd", "rd", "th", "m"].iter().any(|end| word.ends_with(end));
    let is_name = |word: &str| !word.is_empty() && !is_house(word) && !NOT_A_STREET_NAME.has(word);

    let length = if STREET.has(back(0)) || AMBIGUOUS_STREET.has(back(0)) {
        let name = (1..=LONGEST_NAME).take_while(|&steps| is_name(back(steps))).count();
        let (before, is_plain) = (back(name + 1), STREET.has(back(0)));
        match name {
            0 => return None,
            _ if is_house(before) && (is_plain || back(name + 2).is_empty() || PLACES_HOUSE.has(back(name + 2))) => {
                name + 2
            }
            1 | 2 if is_plain && PLACES_STREET.has(before) => name + 1,
            _ => return None,
        }
    } else if is_number(back(0)) && (BEFORE_FLAT.has(back(1)) || (back(1), back(2)) == ("box", "po")) {
        2
    } else if AFTER_HOUSE.has(back(0)) {
        // Chinese has no spaces to show where a name starts, so the two characters before "road" stand for it.
        let number = (1..=4).take_while(|&steps| is_number(back(steps)) || NUMBER_WORD.has(back(steps)));
        let number = number.count();
        (number > 0 && STREET_BEFORE_HOUSE.has(back(number + 1))).then_some(number + 4)?
    } else if is_number(back(1)) && AFTER_FLAT.has(back(0)) {
        2
    } else {
        return None;
    };
    words.get(words.len().saturating_sub(length)..)
}
