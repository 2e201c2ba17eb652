//! A draft that repeats itself.

use crate::draft::check::Verdict;
use crate::draft::edit::{Draft, drop_sentences};
use crate::draft::flaw::Flaw;
use crate::draft::scene::Scene;
use crate::draft::spans::Spans;
use crate::draft::style::list_marker;
use crate::draft::wording::size;
use crate::rules::wording as rules;
use crate::text::{ends_sentence, hash, sentences, tokens};

const LONGEST_PHRASE: usize = 60;
/// Fewer words than this are emphasis, as in "no no no".
const SHORTEST_LOOP: usize = 8;
const SENTENCES_COMPARED: usize = 30;

pub fn phrase_loop(draft: &Draft, _: &Scene) -> Verdict {
    before_loop(draft).map_or(Verdict::Keep, |kept| Verdict::Repair(Flaw::Loop, kept))
}

/// The whole sentences before a phrase comes round for the second of three times, if one does.
///
/// The loop that is complete first wins, so text that is added later never changes the result.
pub fn before_loop(text: &str) -> Option<String> {
    let Spans { places, words } = Spans::of(text);
    let laughter: Vec<u64> = rules::LAUGHING.iter().map(hash).collect();
    let mut runs = [0; LONGEST_PHRASE];
    let second_round = words.iter().enumerate().find_map(|(at, word)| {
        (1..=at).zip(&mut runs).find_map(|(period, run)| {
            *run = if words.get(at - period) == Some(word) { *run + 1 } else { 0 };
            let shortest = if laughter.contains(word) { 4 * SHORTEST_LOOP } else { SHORTEST_LOOP };
            (*run >= 2 * period && *run + period >= shortest).then_some(at + 1 - *run)
        })
    })?;
    let mut kept = sentences(text.get(..places.get(second_round)?.start)?);
    kept.pop_if(|last| !ends_sentence(last) && !last.ends_with('\n'));
    Some(kept.concat())
}

/// A plan may list the same step on two days, so list items stay.
pub fn repeated_sentences(draft: &Draft, _: &Scene) -> Verdict {
    let mut seen = Vec::new();
    let rest = drop_sentences(draft, &mut |sentence| {
        let words = hash(&tokens(sentence).join(" "));
        let is_repeat = seen.iter().rev().take(SENTENCES_COMPARED).any(|&earlier| earlier == words);
        seen.push(words);
        is_repeat && size(sentence) >= 3 && list_marker(sentence).is_none()
    });
    Verdict::Repair(Flaw::Loop, rest)
}
