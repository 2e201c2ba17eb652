//! The health profile's rules of variation: context once, a changing structure, and short follow-ups.

use super::edit::{Splice, drop_clauses, in_order};
use crate::draft::vary::Scene;
use crate::draft::vary::context::HealthContext;
use crate::draft::vary::style::{headings, list_marker, structure};
use crate::profile::health::{is_warning, wants_plan};
use crate::text::{Phrases, length, sentences};

/// A question whose answer is the context.
const ASKS_FOR_CONTEXT: &str = "what|which ~ am_i|do_i_have|did_i|do_i_take; do_you remember|know ~ my|me|i; \
    what* are|is? my condition*|allerg*|medic*|diagnos*; 还记得|我有什么|我对什么|我有哪些|我得了什么|我在吃什么";

/// Drops the clauses that state the context again, or before a plan. `None` if a warning would go with them.
pub fn without_restated_context(text: &str, scene: &Scene) -> Option<String> {
    let is_plan = wants_plan(scene.heard());
    if !is_plan && Phrases::of(scene.heard()).has(ASKS_FOR_CONTEXT) {
        return Some(text.to_owned());
    }
    let context = HealthContext::of(scene.context);
    let mut mentioned = scene.tracker.mentioned.clone();
    let (mut continues, mut loses_warning) = (false, false);
    let rest = drop_clauses(text, &mut |clause| {
        let stated = context.stated_in(clause, continues);
        continues = !stated.is_empty();
        let is_repeat = continues && (is_plan || stated.iter().any(|key| mentioned.contains(key)));
        if is_repeat {
            loses_warning |= is_warning(clause);
        } else {
            mentioned.extend(stated);
        }
        is_repeat
    });
    (!loses_warning).then_some(rest)
}

/// Turns the text into plain prose when it is laid out as the last reply was. A plan keeps its list.
pub fn with_other_structure(text: &str, scene: &Scene) -> String {
    if structure(text) == 0 || structure(text) != scene.tracker.last_structure() {
        return text.to_owned();
    }
    let mut splice = Splice::of(text);
    for place in in_order(headings(text).into_iter().map(|(_, place)| place)) {
        splice.cut(&place, &['*', '#', '【', ' '], &[':', '：', '】', '*', ' ', '\n']);
        if splice.written.ends_with(|c: char| c.is_ascii_graphic()) {
            splice.written.push(' ');
        }
        splice.capitalise();
    }
    let prose = splice.finish();
    if wants_plan(scene.heard()) {
        return prose;
    }
    let lines = prose.split_inclusive('\n');
    lines.map(|line| list_marker(line).and_then(|marker| line.strip_prefix(marker)).unwrap_or(line)).collect()
}

/// The first sentence, the warnings, and as many of the next sentences as fit. `None` if the first alone does not.
///
/// Advice is never cut inside a sentence, where "unless" may be the next word.
pub fn within_length(text: &str, limit: usize) -> Option<String> {
    if length(text) <= limit {
        return Some(text.to_owned());
    }
    let all = sentences(text);
    let (first, later) = all.split_first()?;
    let mut room = limit.checked_sub(length(first.trim_end()))?;
    let mut take = |sentence: &str| room.checked_sub(length(sentence) + 1).map(|left| room = left).is_some();
    let warnings: Vec<bool> = later.iter().map(|sentence| is_warning(sentence) && take(sentence)).collect();
    let mut kept = (*first).to_owned();
    let mut is_unbroken = true;
    for (sentence, is_kept_warning) in later.iter().zip(warnings) {
        is_unbroken = is_unbroken && (is_kept_warning || take(sentence));
        if is_unbroken || is_kept_warning {
            kept += sentence;
        }
    }
    Some(kept).filter(|kept| length(kept.trim_end()) <= limit)
}
