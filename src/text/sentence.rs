//! Where a sentence ends, and whether it asks.

use super::cut::{clip, cut_at, length, part};
use super::phrase::Phrases;
use super::token::is_cjk;
use crate::rules::wording::{ABBREVIATION, QUESTION};
use unicode_segmentation::UnicodeSegmentation;

const STOPS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
const CLOSERS: [char; 8] = ['"', '\'', ')', '”', '’', '）', '」', '*'];

/// The sentences and lines of a text, each with the white space after it, so that they join up to the text again.
pub fn sentences(text: &str) -> Vec<&str> {
    sentences_unless(text, &|_, _| false)
}

/// [`sentences`], but one does not end where it `runs_on`, given the sentence so far and the rest of the text.
pub fn sentences_unless<'a>(text: &'a str, runs_on: &dyn Fn(&str, &str) -> bool) -> Vec<&'a str> {
    let copy: String = text.chars().map(as_unicode_expects).collect();
    let (mut ends, mut start) = (Vec::new(), text.len() - text.trim_start().len());
    for (at, _) in copy.split_sentence_bound_indices().skip(1) {
        if at <= start {
            continue;
        }
        let rest = part(text, at..).trim_start();
        let sentence = part(text, start..text.len() - rest.len());
        // As in `3.50` and `a.com/?b`.
        let is_inside_word = sentence.trim_end_matches(CLOSERS).ends_with(['.', '!', '?']) && !rest.starts_with(is_cjk);
        if !is_inside_word && !is_abbreviated(sentence.trim_end_matches([' ', '\t'])) && !runs_on(sentence, rest) {
            start += sentence.len();
            ends.push(start);
        }
    }
    cut_at(text, ends)
}

/// Unicode's rules are for edited prose. Each stand-in has as many bytes as its character, so the places stay the same.
fn as_unicode_expects(c: char) -> char {
    match c {
        // Unicode ends no sentence at a full stop before a small letter, which is how most messages start one.
        '.' => '!',
        '…' => '。',
        // The other forms of a full stop stand in numbers, as in `３．５`.
        '．' | '﹒' | '․' => '※',
        // A smiley, a dash or an opening mark after a stop starts the next sentence.
        ':' | ';' | '-' | '(' | '[' => '#',
        '“' | '‘' | '（' | '「' | '《' | '【' => '※',
        // The stars of Markdown close a sentence as a quote does.
        '*' => '"',
        _ => c,
    }
}

/// Whether the closing full stop belongs to an abbreviation or to the number of a list item.
fn is_abbreviated(sentence: &str) -> bool {
    let Some(body) = sentence.strip_suffix('.') else { return false };
    let word = body.rsplit([' ', '(']).next().unwrap_or_default();
    ABBREVIATION.has(&word.to_ascii_lowercase()) || (body.len() <= 2 && body.parse::<u8>().is_ok())
}

/// Whether the text stops at the end of a sentence.
pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim();
    text.trim_end_matches(CLOSERS).ends_with(STOPS) && !is_abbreviated(text)
}

/// As many sentences as fit in `limit` UTF-16 units. The white space after the last is kept, and does not count.
pub fn first_sentences(text: &str, limit: usize) -> &str {
    let (most, mut end) = (clip(text, limit).len(), 0);
    for sentence in sentences(text) {
        if end + sentence.trim_end().len() > most {
            break;
        }
        end += sentence.len();
    }
    part(text, ..end)
}

/// At most `limit` UTF-16 units of the text: whole sentences where one fits, else whole words, else [`clip`].
pub fn shorten(text: &str, limit: usize) -> &str {
    if length(text) <= limit {
        return text;
    }
    let most = clip(text, limit);
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '，' | '、' | '；');
    let words =
        if part(text, most.len()..).starts_with(is_gap) { most } else { part(most, ..most.rfind(is_gap).unwrap_or(0)) };
    [first_sentences(text, limit), words].into_iter().map(str::trim_end).find(|cut| !cut.is_empty()).unwrap_or(most)
}

pub fn has_question_mark(text: &str) -> bool {
    text.contains(['?', '？'])
}

/// With or without its mark.
pub fn is_question(text: &str) -> bool {
    has_question_mark(text) || Phrases::of(text).has(QUESTION)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn sentences_end_at_stops_but_not_in_numbers_or_titles() {
        let text = "Dr. Li paid 3.50 at a.com. \"Really?!\" 好的。走吧！\n1. Rest\nbye";
        let expected = ["Dr. Li paid 3.50 at a.com. ", "\"Really?!\" ", "好的。", "走吧！\n", "1. Rest\n", "bye"];
        assert_eq!(sentences(text), expected);
    }

    #[test]
    fn sentences_end_where_people_type_them_to() {
        for marked in [
            "ok. |see you at 5. |bring Rs. 900, e.g. in notes",
            "да. |это я. |ça va. |écris-moi",
            "see a.com/?q=1&r=2! |:) thanks… |- Jo",
            "**Done.** |Next\r\n\r\n  |- tea\n|- milk",
            "\n  hi. |bye",
            "好。|“走吧。”|（明天见）",
            "ठीक है। |कल मिलते हैं",
            "价格３．５元。|好",
            "Ask the Dr.\n|She knows",
        ] {
            assert_eq!(sentences(&marked.replace('|', "")).join("|"), marked);
        }
    }

    #[test]
    fn a_cut_prefers_a_sentence_then_a_word() {
        assert_eq!(shorten("Sounds good. I will bring it.", 20), "Sounds good.");
        assert_eq!(shorten("I will bring it along", 15), "I will bring it");
        assert_eq!(shorten("I will bring it along", 11), "I will");
        assert_eq!(shorten("今天天气很好，我们出去玩吧", 9), "今天天气很好");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn cuts_lose_nothing_and_keep_to_the_limit(text in "[a-c .!?\n。好😀\"1]{0,60}", limit in 0usize..70) {
            prop_assert_eq!(&sentences(&text).concat(), &text);
            let short = shorten(&text, limit);
            prop_assert!(text.starts_with(short) && length(short) <= limit);
        }
    }
}
