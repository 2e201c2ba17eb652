//! A reply is whole statements, or nothing.

use super::style::list_marker;
use crate::text::{self, ends_sentence, sentences};

/// As much of the text as fits in `limit` UTF-16 units. It is empty where not even one sentence does.
pub fn within(text: &str, limit: usize) -> &str {
    if text::length(text) <= limit {
        return text;
    }
    let kept = text::first_sentences(text, limit);
    without_loose_end(kept, text::part(text, kept.len()..))
}

/// The text that a token limit ended, without the sentence that was broken off.
pub fn unbroken(text: &str) -> &str {
    let is_whole = |sentence: &&str| ends_sentence(sentence) || sentence.trim_end().ends_with(text::is_emoji);
    let broken = sentences(text).pop().filter(|last| !is_whole(last)).unwrap_or_default();
    let kept = text::read_part(text, broken);
    // A list that the limit fell in may have gone on.
    without_loose_end(kept, if broken.is_empty() { text.lines().last().unwrap_or_default() } else { broken })
}

/// Drops from the end of `kept` a list that goes on in `rest`, and then any heading or lead-in.
fn without_loose_end<'a>(kept: &'a str, rest: &str) -> &'a str {
    let is_item = |line: &str| list_marker(line).is_some() || line.trim().trim_end_matches('.').parse::<u8>().is_ok();
    let is_in_item = !kept.trim_end_matches(' ').ends_with('\n') && kept.lines().last().is_some_and(is_item);
    let mut kept = kept.trim_end();
    while (is_in_item || is_item(rest.lines().next().unwrap_or_default())) && kept.lines().last().is_some_and(is_item) {
        kept = kept.rsplit_once('\n').unwrap_or_default().0.trim_end();
    }
    let leads_in =
        |last: &&str| last.trim_end_matches('*').ends_with([':', '：']) || last.starts_with('#') || is_bold(last);
    while let Some(last) = sentences(kept).pop().filter(leads_in) {
        kept = text::read_part(kept, last).trim_end();
    }
    kept
}

fn is_bold(line: &str) -> bool {
    line.starts_with("**") && line.ends_with("**") && !ends_sentence(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_length_limit_falls_between_statements() {
        for (text, limit, kept) in [
            ("Sounds good. The espresso cup is $9.", 30, "Sounds good."),
            ("The espresso cup is $9.", 20, ""),
            ("The kurta is Rs. 900 and the scarf Rs. 200.", 30, ""),
            ("Rest first. Here's the plan:\n1. Walk daily.\n2. Sleep at ten.", 46, "Rest first."),
            ("Rest first.\n**The plan**\nWalk every single day.", 30, "Rest first."),
            ("Try:\n- tea\n- milk\nBoth are fine at night.", 25, "Try:\n- tea\n- milk"),
        ] {
            assert_eq!(within(text, limit), kept, "{text}");
        }
    }

    #[test]
    fn what_the_token_limit_broke_off_goes() {
        for (text, kept) in [
            ("Hello! The kurta is Rs. 900 and", "Hello!"),
            ("The kurta is Rs. 900 and", ""),
            ("Rest first. Here's the plan:", "Rest first."),
            ("Rest first. Then:\n1. Walk.\n2. Sle", "Rest first."),
            ("Well done 🎉", "Well done 🎉"),
        ] {
            assert_eq!(unbroken(text), kept, "{text}");
        }
    }
}
