//! Street addresses.

use crate::text::passage::look_up;
use crate::text::{self, listed};

const ABBREVIATIONS: &str = "st=street ave=avenue rd=road blvd=boulevard ln=lane dr=drive ct=court pl=place hwy=highway \
    apt=apartment n=north s=south e=east w=west";
const STREETS: &str = "street avenue road boulevard lane highway terrace crescent parkway";
/// Ordinary words too, as in "a 4 wheel drive", so they need a house number and one of [`PLACING`] before it.
const AMBIGUOUS_STREETS: &str = "drive court place way square close circle plaza";
const PLACING: &str = "at on is its to address near";
/// Words that are in no street's name.
const NOT_A_NAME: &str = "the a an my your our this that same down up across on in at of to by off from for and or is \
    minute minutes min mins hour hours mile miles km block blocks year years day days wheel speed gb tb inch one any \
    open busy quiet memory their his her which what pm am";
const LONGEST_NAME: usize = 3;

pub fn unsupported(draft: &str, supplied: &str) -> Option<String> {
    let (words, known) = (spelled_out(draft), format!(" {} ", spelled_out(supplied).join(" ")));
    let mut addresses = (1..=words.len()).filter_map(|end| address_ending(words.get(..end)?));
    let invented = addresses.find(|address| !known.contains(&format!(" {} ", address.join(" "))))?;
    let is_chinese = invented.iter().any(|word| word.starts_with(text::is_cjk));
    Some(format!("the address {}", invented.join(if is_chinese { "" } else { " " })))
}

fn spelled_out(text: &str) -> Vec<String> {
    text::tokens(text).into_iter().map(|word| look_up(ABBREVIATIONS, &word).map_or(word, String::from)).collect()
}

/// The address with which the words end.
fn address_ending(words: &[String]) -> Option<&[String]> {
    let back =
        |steps: usize| words.len().checked_sub(steps + 1).and_then(|at| words.get(at)).map_or("", String::as_str);
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let is_house = |word: &str| is_number(word) && !["st", "nd", "rd", "th", "m"].iter().any(|end| word.ends_with(end));
    let is_name = |word: &str| !word.is_empty() && !is_house(word) && !listed(NOT_A_NAME, word);

    let length = if listed(STREETS, back(0)) || listed(AMBIGUOUS_STREETS, back(0)) {
        let name = (1..=LONGEST_NAME).take_while(|&steps| is_name(back(steps))).count();
        let (before, is_plain) = (back(name + 1), listed(STREETS, back(0)));
        match name {
            0 => return None,
            _ if is_house(before) && (is_plain || back(name + 2).is_empty() || listed(PLACING, back(name + 2))) => {
                name + 2
            }
            1 | 2 if is_plain && listed("on at off near", before) => name + 1,
            _ => return None,
        }
    } else if is_number(back(0)) && (listed("apartment suite", back(1)) || (back(1), back(2)) == ("box", "po")) {
        2
    } else if back(0) == "号" {
        // Chinese has no spaces to show where a name starts, so the two characters before 路 stand for it.
        let number = (1..=4)
            .take_while(|&steps| is_number(back(steps)) || listed("一 二 三 四 五 六 七 八 九 十 百", back(steps)));
        let number = number.count();
        (number > 0 && listed("路 街 道 巷 弄", back(number + 1))).then_some(number + 4)?
    } else if is_number(back(1)) && listed("栋 幢 室", back(0)) {
        2
    } else {
        return None;
    };
    words.get(words.len().saturating_sub(length)..)
}
