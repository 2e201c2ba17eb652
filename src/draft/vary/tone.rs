//! Repairs of manner: an echoed hint and a worn endearment.

use crate::draft::check::Verdict;
use crate::draft::edit::{Draft, PAUSES, Splice, drop_asides, drop_sentences, in_order};
use crate::draft::flaw::Flaw;
use crate::draft::scene::Scene;
use crate::draft::spans::Spans;
use crate::draft::style::endearments;
use crate::rules::wording as rules;
use crate::text::{WordSet, sentences};

pub fn hint_echo(draft: &Draft, scene: &Scene) -> Verdict {
    let Some(hint) = scene.hint else { return Verdict::Keep };
    let whole = WordSet::of(hint);
    let parts: Vec<WordSet> = sentences(hint).into_iter().map(WordSet::of).collect();
    let is_echo = |piece: &str| {
        let words = WordSet::of(piece);
        (words.len() >= 4 && words.within(&whole) >= 0.8) || parts.iter().any(|part| part.within(&words) >= 0.85)
    };
    let bare = Draft::of(&drop_asides(draft, &is_echo));
    Verdict::Repair(Flaw::HintEcho, drop_sentences(&bare, &mut |sentence| is_echo(sentence)))
}

/// Drops the endearments that either of the last two replies used.
pub fn worn_endearments(draft: &Draft, scene: &Scene) -> Verdict {
    if scene.tracker.endearments.is_empty() {
        return Verdict::Keep;
    }
    let is_worn = |name: &str| scene.tracker.endearments.iter().any(|(_, used)| used == name);
    let mut splice = Splice::of(draft);
    for place in in_order(
        endearments(draft, draft.spans()).into_iter().filter(|(name, _)| is_worn(name)).map(|(_, place)| place),
    ) {
        let (before, name, _) = Spans::around(draft, &place);
        let before = before.trim_end_matches(' ');
        if before.ends_with(|c: char| c.is_alphanumeric() || PAUSES.contains(&c)) {
            let stands_apart = !Spans::around(draft, &place).2.starts_with(char::is_alphanumeric);
            splice.cut(&place, if stands_apart { &PAUSES } else { &[] }, &[]);
        } else {
            let particles = rules::AFTER_ADDRESS.iter().flat_map(str::chars);
            splice.cut(&place, &[], &",，!！.。~～ ".chars().chain(particles).collect::<Vec<_>>());
            if name.starts_with(char::is_uppercase) {
                splice.capitalise();
            }
        }
    }
    Verdict::Repair(Flaw::Endearment, splice.finish())
}
