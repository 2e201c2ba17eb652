//! Steers the model away from repeating itself: one short hint, and other sampling for a regeneration.

use super::{Flaw, Scene};
use crate::llm::wire::Request;
use crate::profile::health::wants_plan;
use crate::settings::Profile;
use crate::text::Language;

/// In English and in Chinese. None quotes the words to avoid, because a small model copies what it reads.
type Line = (&'static str, &'static str);

const CASUAL_FORMATS: [Line; 3] = [
    ("Reply with one short question about it.", "用一个简短的问题来回应。"),
    ("Reply with your own opinion, in one sentence.", "用一句话说说你自己的看法。"),
    ("Reply with how you feel about that, in one sentence.", "用一句话说说你听了的感受。"),
];
const CONVERSATIONAL: Line = ("Answer in plain chatty sentences, without headings.", "像聊天一样回答，不用小标题。");
const CONCISE: Line = ("Answer in one or two short sentences.", "用一两句短话回答。");
const DETAILED: Line = ("Explain the reason in one paragraph.", "用一段话讲清原因。");
const STRUCTURED: Line = ("Answer as a short list of points.", "分几点简要回答。");
const FORMATS: [Line; 4] = [CONVERSATIONAL, CONCISE, STRUCTURED, DETAILED];
const PLAN: Line = ("Go straight to the steps, without recapping their condition.", "直接给出步骤，不要复述病情。");

const NO_PET_NAME: Line = ("Use no pet name.", "不要用昵称。");
const ADDRESSES: [Line; 2] =
    [("You may call them friend.", "可以称呼对方朋友。"), ("Use their name if known.", "可以叫对方的名字。")];

/// The hint for the next draft, given the flaws of this turn's rejected ones.
///
/// A hint costs tokens and spoils the server's prompt cache, so a chat that is going well gets none.
pub fn hint(scene: &Scene, rejected: &[Flaw]) -> Option<String> {
    let tracker = scene.tracker;
    let is_health = scene.profile == Profile::Health;
    let is_plan = is_health && wants_plan(scene.message);
    let is_simple = scene.length_limit().is_some();
    let is_in_a_rut = tracker.openers.last().is_some_and(|&opener| tracker.uses_of_opener(opener) > 1);
    let has_habit = is_in_a_rut || tracker.endearments.len() > 1 || (is_health && tracker.last_structure() != 0);
    let is_needed = scene.vary && tracker.turns > 0 && (is_plan || is_simple || has_habit) && !scene.asks_again();
    if rejected.is_empty() && !is_needed {
        return None;
    }

    // Each rejection moves on to the next format, so that no two hints of a turn are the same.
    let step = (tracker.turns as usize).wrapping_add(rejected.len());
    let formats: &[Line] = match scene.profile {
        _ if rejected.is_empty() && is_plan => &[PLAN],
        _ if rejected.is_empty() && is_simple => &[CONCISE],
        Profile::Casual if !scene.is_question() => &CASUAL_FORMATS,
        Profile::Casual => &[CONCISE, ("Answer directly, in fresh words.", "换个说法，直接回答。")],
        _ if is_plan => &[PLAN, STRUCTURED],
        _ if is_simple || tracker.last_structure() != 0 => &[CONVERSATIONAL, CONCISE],
        _ => &FORMATS,
    };
    let format = next(formats, step);
    let address = if tracker.endearments.is_empty() {
        next(&ADDRESSES, step / FORMATS.len()).filter(|_| is_health && format == Some(CONVERSATIONAL))
    } else {
        Some(NO_PET_NAME)
    };
    let language = Language::of(scene.message);
    let lines = [format, rejected.last().map(|&flaw| remedy(flaw)), address].into_iter().flatten();
    let lines: Vec<&str> = lines.map(|(english, chinese)| language.pick(english, chinese)).collect();
    Some(lines.join(language.pick(" ", "")))
}

/// Starts again from the first when they run out.
fn next(lines: &[Line], step: usize) -> Option<Line> {
    lines.get(step.checked_rem(lines.len())?).copied()
}

fn remedy(flaw: Flaw) -> Line {
    match flaw {
        Flaw::Boilerplate => ("Sound like a friend.", "语气像朋友一样。"),
        Flaw::RestatedContext => ("Skip their medical history.", "不要提病史。"),
        Flaw::InventedCitation => ("Name no studies.", "不要引用文献。"),
        Flaw::Forgetful => ("The answer is in the context.", "答案就在上文里。"),
        Flaw::TooLong => ("Use under ten words.", "不超过十五个字。"),
        _ => ("Say something new.", "不要重复之前的话。"),
    }
}

/// The last user turn. With the hint after the message, the next turn's prompt shares more of its start with this one.
pub fn place(message: &str, hint: &str) -> String {
    format!("{message}\n\n({hint})")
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
