//! Sizes and weights. A seller's model invents them as readily as prices.

use crate::text::normalize;

const UNITS: &str = "mm cm inch inches ft feet metres meters km miles kg kgs kilo kilos kilograms grams lb lbs pounds \
    oz litres liters ml gb tb 厘米 公分 公斤 千克 公里 斤 寸";

/// Names the first measure in the draft whose number is in none of the `known` texts.
pub fn unsupported_measure(draft: &str, known: &[&str]) -> Option<String> {
    let (draft, known) = (normalize(draft), normalize(&known.join("\n")));
    numbers(&draft).find_map(|(number, after)| {
        let after = after.trim_start_matches([' ', '-']);
        let is_next = |unit: &&str| {
            after.strip_prefix(unit).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
        };
        let unit = UNITS.split_ascii_whitespace().find(is_next)?;
        numbers(&known).all(|(other, _)| other != number).then(|| format!("the measure {number} {unit}"))
    })
}

/// Each number, and the text after it.
fn numbers(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let from = text.get(text.find(|c: char| c.is_ascii_digit())?..)?;
        let length = from.bytes().take_while(|byte| byte.is_ascii_digit() || b".,".contains(byte)).count();
        let (number, after) = from.split_at_checked(length)?;
        text = after;
        Some((number.trim_end_matches(['.', ',']), after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_measure_needs_a_known_number() {
        let check = |draft| unsupported_measure(draft, &["Frame: 54cm. 9.5 kg."]);
        assert_eq!(check("It weighs 5 kilos."), Some("the measure 5 kilos".into()));
        assert_eq!(check("大概30公斤"), Some("the measure 30 公斤".into()));
        assert_eq!(["A 54 cm frame, 9.5kg", "Give me 5 minutes", "2 milestones"].map(check), [None, None, None]);
    }
}
