//! What a friend's chat asks of a draft: nothing made up about the owner, their length, and no interview.

use super::check::Verdict;
use super::edit::{Draft, drop_sentences};
use super::flaw::Flaw;
use super::ground;
use super::scene::Scene;
use super::wording::size;
use crate::code::Code;
use crate::knowledge::Voice;
use crate::memory::Speaker;
use crate::text::{self, WordSet, is_question};

/// A shorter line, such as "sounds fun", is anyone's to say again.
const FEWEST_COPIED_WORDS: usize = 4;

/// Cuts what is made up about the owner. A question about them has their own answer, or goes to them.
pub fn own_life(draft: &Draft, scene: &Scene) -> Verdict {
    let Some(support) = scene.grounds.map(|it| it.support()) else { return Verdict::Keep };
    let is_answer = ground::asks_of_owner(scene.heard()) && !support.is_trade;
    let mut supplied = support.texts.clone();
    supplied.extend(support.extract.statements().iter().map(|statement| statement.text.clone()));
    let mut invented = None;
    let rest = drop_sentences(draft, &mut |sentence| {
        // In talk of the goods, "we deliver" is held against the knowledge like any other statement.
        let is_invented =
            (!support.is_trade || ground::claims_action(sentence)) && ground::invention(sentence, is_answer, &supplied);
        invented = invented.take().or(is_invented.then(|| text::quoted(sentence, 80)));
        is_invented
    });
    let is_dodged =
        is_answer && (invented.is_some() || ground::statements(&rest).is_empty()) && !ground::promises_follow_up(&rest);
    if is_dodged || (scene.is_question() && scene.recalled.is_empty() && ground::does_not_know(draft)) {
        return Verdict::Reject(Flaw::Final(Code::Unknown.because("Only you can answer this.")));
    }
    match invented {
        // With its answer cut, what is left would pass over the question.
        Some(sentence) if scene.is_question() && ground::statements(&rest).is_empty() => {
            Verdict::Reject(Flaw::Unsupported(sentence))
        }
        Some(sentence) => Verdict::Repair(Flaw::Unsupported(sentence), rest),
        None => Verdict::Keep,
    }
}

/// The owner's old lines show the model a style, and say nothing about today.
pub fn copied_example(draft: &Draft, scene: &Scene) -> Verdict {
    let words = WordSet::of(draft);
    let is_copied = |line: &str| {
        let old = WordSet::of(line);
        old.len() >= FEWEST_COPIED_WORDS && old.within(&words) >= 0.8
    };
    // The owner's answer to a question may well be given again.
    let is_answer =
        scene.is_question() && scene.grounds.is_some_and(|it| it.support().texts.iter().any(|it| is_copied(it)));
    Verdict::reject_if(!is_answer && scene.owner_lines.iter().any(|line| is_copied(&line.text)), Flaw::CopiedExample)
}

/// Cuts a closing question where one of the last two replies had one.
pub fn interviewing(draft: &Draft, scene: &Scene) -> Verdict {
    let asks =
        |text: &str| text.trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？".contains(c)).ends_with(['?', '？']);
    if !scene.settings.variation_enabled || !asks(draft) || !scene.said_by(Speaker::Me).take(2).any(asks) {
        return Verdict::Keep;
    }
    let rest = drop_sentences(draft, &mut |sentence| asks(sentence));
    // "Sounds good, how was it made?" has a reply before its comma.
    let before_comma = draft.rsplit_once(", ").filter(|(start, _)| !is_question(start)).map(|(start, _)| start.into());
    match [rest].into_iter().chain(before_comma).find(|rest| size(rest) >= 2) {
        Some(rest) => Verdict::Repair(Flaw::Interviewing, rest),
        None if scene.said_by(Speaker::Me).take(2).filter(|it| asks(it)).count() > 1 => {
            Verdict::Reject(Flaw::Interviewing)
        }
        None => Verdict::Doubt(Flaw::Interviewing),
    }
}

/// Keeps as many sentences as come nearest to the owner's usual length.
pub fn owners_length(draft: &Draft, scene: &Scene) -> Verdict {
    let Some(voice) = Voice::of(scene.owner_lines) else { return Verdict::Keep };
    let mut kept = String::new();
    for sentence in draft.sentences() {
        let (so_far, more) = (text::tokens(&kept).len(), text::tokens(sentence).len());
        let is_unanswered = scene.is_question() && ground::statements(&kept).is_empty();
        if so_far >= 3 && !is_unanswered && so_far + more / 2 > voice.words() {
            break;
        }
        kept += sentence;
    }
    Verdict::Amend(kept)
}
