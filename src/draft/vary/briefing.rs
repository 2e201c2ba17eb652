//! What the health profile adds to the last user turn: papers, and details that the window has lost.

use super::Scene;
use super::tracker::is_vital;
use super::wording::gist;
use crate::memory::{Message, Speaker};
use crate::profile::health::Paper;
use crate::settings::Profile;
use crate::text::{clip, length, one_line, quoted, shorten};

const PAPERS_PER_TURN: usize = 2;
const ABSTRACT_LENGTH: usize = 240;
const DETAILS_LENGTH: usize = 600;
/// A topic is named early, and the rest of a very long message adds only noise.
const TOPIC_LENGTH: usize = 2000;

/// The papers that bear on the message, uncited ones first.
pub fn papers_for_turn(scene: &Scene) -> Option<String> {
    if scene.profile != Profile::Health {
        return None;
    }
    let topic = gist(clip(scene.message, TOPIC_LENGTH));
    let last_message = scene.history.iter().rfind(|message| message.from == Speaker::Them);
    let last_topic = gist(last_message.map_or("", |message| clip(&message.text, TOPIC_LENGTH)));
    // A search callback has chosen its few results already, perhaps across languages.
    let floor = usize::from(scene.papers.len() <= 5);
    let mut ranked: Vec<((bool, usize), &Paper)> = Vec::new();
    for paper in scene.papers {
        let (title, summary) = (gist(&paper.title), gist(&paper.r#abstract));
        let score = floor + 4 * topic.shared(&title) + 2 * topic.shared(&summary) + last_topic.shared(&title);
        let rank = (!scene.tracker.has_cited(paper), score);
        if score > 0 {
            ranked.insert(ranked.partition_point(|(other, _)| *other >= rank), (rank, paper));
        }
    }
    let mut text = String::from("Papers you may cite, and no others:");
    for ((is_new, _), paper) in ranked.iter().take(PAPERS_PER_TURN) {
        let name = if *is_new { quoted(&paper.title, usize::MAX) } else { "Cited before, so name it briefly".into() };
        let finding = quoted(shorten(&paper.r#abstract, ABSTRACT_LENGTH), ABSTRACT_LENGTH);
        text += &format!("\n- {name} ({}): {finding}", paper.brief());
    }
    (!ranked.is_empty() && !topic.is_empty()).then_some(text)
}

/// What the contact told that is no longer in the `window` of history: vital details, relevant ones, then the newest.
pub fn details_for_turn(scene: &Scene, window: &[Message]) -> Option<String> {
    if scene.profile != Profile::Health {
        return None;
    }
    let present = window.iter().map(|message| message.text.as_str()).chain(scene.context.iter().map(String::as_str));
    let present = one_line(&present.chain([scene.message]).collect::<Vec<_>>().join(" "));
    let topic = gist(clip(scene.message, TOPIC_LENGTH));
    let urgency = |detail: &str| if is_vital(detail) { 0 } else { 1 + u8::from(topic.shared(&gist(detail)) == 0) };
    let mut list = String::new();
    for level in 0..3 {
        for detail in scene.tracker.details.iter().rev().filter(|detail| urgency(detail) == level) {
            if !present.contains(detail.as_str()) && length(&list) + length(detail) <= DETAILS_LENGTH {
                list.extend([" ", &quoted(detail, DETAILS_LENGTH)]);
            }
        }
    }
    (!list.is_empty()).then(|| format!("Earlier they told you:{list}"))
}
