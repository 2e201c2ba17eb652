//! A draft that repeats the conversation: an earlier reply, its opening or closing, or the contact.

use crate::draft::check::Verdict;
use crate::draft::edit::{Draft, drop_clauses, drop_sentences};
use crate::draft::flaw::Flaw;
use crate::draft::scene::Scene;
use crate::draft::style::{OPENER_WORDS, opener};
use crate::draft::wording::{all_clauses, gist, is_warning, size};
use crate::memory::Speaker;
use crate::rules::wording as rules;
use crate::text::{Phrases, WordSet, is_cjk, is_question, sentences, tokens};

/// Word Jaccard from which two texts are the same.
const SAME: f32 = 0.6;
/// The replies whose openings and closings a reader still remembers.
const RECENT: usize = 5;
const SHORT_REPLY: usize = 12;
/// The fewest words that are a reply of their own after a cut.
const ENOUGH: usize = 3;

pub fn copied_start(draft: &Draft, scene: &Scene) -> Verdict {
    Verdict::reject_if(starts_as_copy(draft, scene), Flaw::Duplicate)
}

/// Whether the text starts with so much of an earlier reply, word for word, that the rest cannot save it.
pub fn starts_as_copy(text: &str, scene: &Scene) -> bool {
    let (draft, words) = (tokens(text), scene.manner.copied_words);
    let is_copied = |reply: &str| {
        let mut lead = Vec::new();
        let per_word = if reply.starts_with(is_cjk) { 2 } else { 1 };
        for (index, sentence) in sentences(reply).into_iter().enumerate() {
            lead.extend(tokens(sentence));
            if lead.len() >= words * per_word * if index == 0 { 2 } else { 1 } {
                lead.truncate(2 * words * per_word);
                return draft.starts_with(&lead) && !is_reference(reply, scene);
            }
        }
        false
    };
    draft.len() >= words && scene.replies().any(is_copied)
}

/// Drops the sentences that only say the message back.
pub fn parroted_sentences(draft: &Draft, scene: &Scene) -> Verdict {
    let heard: Vec<WordSet> = sentences(scene.heard()).into_iter().map(WordSet::of).collect();
    let asked = scene.is_question();
    let rest = drop_sentences(draft, &mut |sentence| {
        let words = WordSet::of(sentence);
        let may_answer = asked && !is_question(sentence);
        size(sentence) > ENOUGH && !may_answer && heard.iter().any(|said| said.jaccard(&words) >= 0.75)
    });
    repair_if_enough(Flaw::Parrot, rest, ENOUGH)
}

/// Drops the old sentences of a near-duplicate, if the new ones make a reply.
pub fn old_sentences(draft: &Draft, scene: &Scene) -> Verdict {
    let Some((_, reply)) = closest(draft, scene) else { return Verdict::Keep };
    let old = sentences(reply);
    let rest = drop_sentences(draft, &mut |sentence| is_spare_copy(sentence, &old, scene));
    repair_if_enough(Flaw::Duplicate, rest, 2 * ENOUGH)
}

pub fn old_opening(draft: &Draft, scene: &Scene) -> Verdict {
    old_edge(draft, scene, Flaw::Opening, |parts| parts.first().copied())
}

pub fn old_closing(draft: &Draft, scene: &Scene) -> Verdict {
    old_edge(draft, scene, Flaw::Closing, |parts| parts.last().copied())
}

/// Drops the sentence at one edge of the draft, or else the clause, if a recent reply had it there too.
fn old_edge(draft: &Draft, scene: &Scene, flaw: Flaw, edge: for<'t> fn(&[&'t str]) -> Option<&'t str>) -> Verdict {
    // Trimming a near-duplicate would only hide it.
    if closest(draft, scene).is_some() {
        return Verdict::Keep;
    }
    let is_reused = |part: &str, split: fn(&str) -> Vec<&str>| {
        let old: Vec<&str> = scene.replies().take(RECENT).filter_map(|reply| edge(&split(reply))).collect();
        is_spare_copy(part, &old, scene)
    };
    let is_loose = |clause: &&str| is_reused(clause, all_clauses) && !Phrases::of(clause).has(rules::CONDITION);
    let rest = if let Some(sentence) = edge(&draft.sentences()).filter(|sentence| is_reused(sentence, sentences)) {
        drop_sentences(draft, &mut |other| std::ptr::eq(other, sentence))
    } else if let Some(clause) = edge(&draft.clauses()).filter(is_loose) {
        drop_clauses(draft, &mut |other| std::ptr::eq(other, clause))
    } else {
        return Verdict::Keep;
    };
    repair_if_enough(flaw, rest, ENOUGH)
}

/// Drops a last clause that starts as two recent ones did, such as yet another "I hope you…".
pub fn habitual_closing(draft: &Draft, scene: &Scene) -> Verdict {
    let Some(last) = draft.clauses().pop() else { return Verdict::Keep };
    let Some(start) = opener(last, OPENER_WORDS) else { return Verdict::Keep };
    let closings = scene.replies().take(RECENT).filter_map(|reply| all_clauses(reply).pop());
    let uses = closings.filter(|old| opener(old, OPENER_WORDS) == Some(start)).count();
    if uses < 2 || scene.is_question() || closest(draft, scene).is_some() {
        return Verdict::Keep;
    }
    let follows_condition = Phrases::of(draft.sentences().pop().unwrap_or_default()).has(rules::CONDITION);
    if follows_condition || is_warning(last) || !decisive(last).is_empty() {
        return Verdict::Keep;
    }
    repair_if_enough(Flaw::Closing, drop_clauses(draft, &mut |clause| std::ptr::eq(clause, last)), ENOUGH)
}

pub fn duplicate(draft: &Draft, scene: &Scene) -> Verdict {
    let Some((age, reply)) = closest(draft, scene) else { return Verdict::Keep };
    let (words, old, topic) = (gist(draft), gist(reply), gist(scene.heard()));
    let is_short = size(draft) <= SHORT_REPLY;
    let swaps_a_word = words.shared(&old) < words.len().min(old.len());
    let takes_up_message = topic.shared(&words) > topic.shared(&old);
    let old_sentences: Vec<_> = sentences(reply).into_iter().map(tokens).collect();
    let is_excerpt = draft.sentences().iter().all(|new| old_sentences.contains(&tokens(new)));
    let says_more =
        !is_excerpt && (decisive(draft) != decisive(reply) || (swaps_a_word && (is_short || takes_up_message)));
    // There are only so many ways to say yes, good night or five o'clock.
    let has_few_wordings = (size(draft) <= ENOUGH && (age > 2 || scene.is_question()))
        || (is_short && age > 0 && is_pleasantry(scene.heard()))
        || (is_short && scene.is_question() && draft.contains(char::is_numeric) && topic.shared(&words) > 0)
        || is_reference(draft, scene);
    if says_more && is_reference(draft, scene) {
        return Verdict::Keep;
    }
    if says_more || has_few_wordings { Verdict::Doubt(Flaw::Duplicate) } else { Verdict::Reject(Flaw::Duplicate) }
}

pub fn parrot(draft: &Draft, scene: &Scene) -> Verdict {
    if gives_the_detail(draft, scene) {
        return Verdict::Keep;
    }
    let (message, words) = (scene.heard(), WordSet::of(draft));
    let heard = WordSet::of(message);
    let is_long = size(draft) > ENOUGH + 1;
    if words.jaccard(&heard) >= SAME || (is_long && words.within(&heard) >= 0.9) {
        let answers = scene.is_question() && !is_question(draft) && tokens(draft) != tokens(message);
        let agrees = Phrases::of(draft).has(rules::LIKEWISE) && words != heard;
        let is_fair = answers || agrees || is_pleasantry(message) || decisive(draft) != decisive(message);
        return if is_fair { Verdict::Doubt(Flaw::Parrot) } else { Verdict::Reject(Flaw::Parrot) };
    }
    let mut earlier = scene.said_by(Speaker::Them).take(RECENT);
    let is_late_echo = is_long && earlier.any(|said| words.jaccard(&WordSet::of(said)) >= 0.8);
    if is_late_echo || quotes_most_of(draft, message) { Verdict::Doubt(Flaw::Parrot) } else { Verdict::Keep }
}

/// An opening that no cut could remove.
pub fn familiar_opening(draft: &Draft, scene: &Scene) -> Verdict {
    let (Some(long), Some(short)) = (opener(draft, OPENER_WORDS + 1), opener(draft, OPENER_WORDS)) else {
        return Verdict::Keep;
    };
    let is_fresh_in_mind = scene.replies().take(2).any(|reply| opener(reply, OPENER_WORDS + 1) == Some(long));
    let is_habit = scene.replies().next().is_some() && scene.tracker.uses_of_opener(short) > 1;
    let is_familiar = (is_fresh_in_mind || is_habit) && !gives_the_detail(draft, scene);
    if is_familiar { Verdict::Doubt(Flaw::Opening) } else { Verdict::Keep }
}

fn repair_if_enough(flaw: Flaw, rest: String, words: usize) -> Verdict {
    if size(&rest) >= words { Verdict::Repair(flaw, rest) } else { Verdict::Keep }
}

/// Whether a part repeats one of `old` and can go: it is no warning, and does not answer the question.
fn is_spare_copy(part: &str, old: &[&str], scene: &Scene) -> bool {
    let words = WordSet::of(part);
    let is_copy = |old: &&str| words.jaccard(&WordSet::of(old)) >= 0.7 && decisive(part) == decisive(old);
    let answers = || {
        let is_on_topic = gist(part).shared(&gist(scene.heard())) > 0;
        let is_verdict = !decisive(part).is_empty() || Phrases::of(part).has(rules::CONFIRMS);
        scene.is_question() && !is_question(part) && (is_on_topic || is_verdict)
    };
    old.iter().any(is_copy) && !answers() && !is_warning(part)
}

/// The earlier reply that the text is nearest to, if it is a near-duplicate, and how many replies came since.
fn closest<'a>(text: &str, scene: &Scene<'a>) -> Option<(usize, &'a str)> {
    let words = WordSet::of(text);
    let (mut found, mut best) = (None, SAME);
    for (age, (reply, old)) in scene.replies().zip(scene.reply_words()).enumerate() {
        let likeness = if reply == text { 1.0 } else { words.jaccard(old) };
        if likeness > best || (likeness == best && found.is_none()) {
            (found, best) = (Some((age, reply)), likeness);
        }
    }
    found
}

/// Whether the text answers a question from the owner's knowledge, which has only so many wordings.
fn is_reference(text: &str, scene: &Scene) -> bool {
    scene.is_question() && gist(text).within(&gist(scene.knowledge)) >= SAME
}

/// Whether the text answers a question with a new number, or from the owner's knowledge. The question's own words are
/// the best frame for that, and a model that is asked for others pads them with invention.
fn gives_the_detail(text: &str, scene: &Scene) -> bool {
    let (words, asked) = (tokens(text), tokens(scene.heard()));
    let adds_a_number = words.iter().any(|word| word.starts_with(char::is_numeric) && !asked.contains(word));
    scene.is_question() && !is_question(text) && words != asked && (adds_a_number || is_reference(text, scene))
}

/// Whether two thirds of a short message come back in one run, word for word.
fn quotes_most_of(text: &str, message: &str) -> bool {
    if !(ENOUGH + 1..=2 * SHORT_REPLY).contains(&size(message)) {
        return false;
    }
    let (draft, heard) = (tokens(text), tokens(message));
    let run = (2 * heard.len()).div_ceil(3).max(ENOUGH + 1);
    heard.windows(run).any(|part| draft.windows(run).any(|other| other == part))
}

fn is_pleasantry(message: &str) -> bool {
    size(message) <= 6 && Phrases::of(message).has(rules::PLEASANTRY)
}

/// Each number, day, yes and no.
fn decisive(text: &str) -> Vec<String> {
    let mut words = tokens(text);
    words.retain(|word| word.starts_with(|c: char| c.is_ascii_digit()) || rules::DECISIVE.has(word));
    words
}
