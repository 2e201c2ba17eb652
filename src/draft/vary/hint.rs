//! Steers the model away from repeating itself: one short hint, and other sampling for a regeneration.

use crate::draft::flaw::Flaw;
use crate::draft::scene::Scene;
use crate::llm::wire::Request;
use crate::rules::hints;
use crate::text::Line;

/// A hint costs tokens and spoils the server's prompt cache, so a chat that is going well gets none.
pub fn is_hint_due(scene: &Scene, rejected: &[Flaw], profile_wants_one: bool) -> bool {
    let tracker = scene.tracker;
    let is_in_a_rut = tracker.openers.last().is_some_and(|&opener| tracker.uses_of_opener(opener) > 1);
    let has_cause = profile_wants_one || is_in_a_rut || tracker.endearments.len() > 1;
    !rejected.is_empty() || (scene.settings.variation_enabled && tracker.turns > 0 && has_cause && !scene.asks_again())
}

/// Each turn and each rejection moves on to the next line, so that no two hints of a turn are the same.
pub fn next_in_turn(lines: &[Line], scene: &Scene, rejected: &[Flaw]) -> Option<Line> {
    let step = (scene.tracker.turns as usize).wrapping_add(rejected.len());
    lines.get(step.checked_rem(lines.len())?).copied()
}

/// The formats for a reply that explains something. One that was laid out in sections is followed by prose.
pub fn explaining_formats(scene: &Scene, is_simple: bool) -> &'static [Line] {
    if is_simple || scene.tracker.last_structure() != 0 {
        &[hints::CONVERSATIONAL, hints::CONCISE]
    } else {
        &[hints::CONVERSATIONAL, hints::CONCISE, hints::STRUCTURED, hints::DETAILED]
    }
}

pub fn explaining_hint(scene: &Scene, rejected: &[Flaw]) -> Option<String> {
    let format = next_in_turn(explaining_formats(scene, false), scene, rejected);
    is_hint_due(scene, rejected, false).then(|| hint(scene, rejected, format, None))
}

/// The format, the remedy for the last rejected draft, and the form of address.
pub fn hint(scene: &Scene, rejected: &[Flaw], format: Option<Line>, address: Option<Line>) -> String {
    let language = scene.language();
    let address = if scene.tracker.endearments.is_empty() { address } else { Some(hints::NO_PET_NAME) };
    let lines = [format, rejected.last().map(Flaw::remedy), address].into_iter().flatten();
    let lines: Vec<&str> = lines.map(|line| line.text(language)).collect();
    lines.join(language.gap())
}

/// Changes the sampling for a regeneration. Attempt 0 keeps the owner's settings.
pub fn sampling(attempt: usize, request: &mut Request) {
    if attempt == 0 {
        return;
    }
    let strength = attempt.min(2) as f64;
    request.temperature = (request.temperature + 0.15 * strength).min(1.5);
    // DRY penalises runs of words that the prompt already has. A server that lacks it still has the presence penalty.
    let fields = [("presence_penalty", 0.4 * strength), ("dry_multiplier", 0.8 * strength), ("min_p", 0.05)];
    for (name, value) in fields {
        request.sampling.retain(|(known, _)| *known != name);
        request.sampling.push((name, value.into()));
    }
}
