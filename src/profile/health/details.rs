//! Brings back what the contact told, once it has left the prompt's history.
//!
//! It is read from the chat's messages each turn and never stored, so a deleted or locked fact has no copy here.

use crate::draft::Scene;
use crate::draft::wording::{gist, is_question};
use crate::memory::{Message, Speaker};
use crate::rules::health as rules;
use crate::text::{self, Language, Phrases, clip, length, one_line, quoted, sentences};

/// In UTF-16 units: of one detail, of all that are not vital, and of all.
const LONGEST_DETAIL: usize = 200;
const OTHERS_ROOM: usize = 600;
const ROOM: usize = 1500;
/// A sentence longer than a detail is read in runs of this many words, which overlap by half.
const RUN: usize = 24;
/// A prompt with little room drops history, but not its last messages, unless they are long.
const SURELY_SHOWN: usize = 4;
const SHORT_MESSAGE: usize = 500;

/// The most important first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Weight {
    /// An allergy or a medicine.
    Vital,
    Condition,
    OnTopic,
    Other,
}

struct Detail {
    text: String,
    weight: Weight,
}

/// `window` is the end of the scene's history, and `archived` comes before its start.
pub fn for_turn(scene: &Scene, archived: &[Message], window: &[Message]) -> Option<String> {
    let topic = gist(scene.heard());
    let mut details = Vec::new();
    let messages = scene.history.iter().rev().chain(archived).enumerate();
    for (age, message) in messages.filter(|(_, message)| message.from == Speaker::Them) {
        let is_shown = age < window.len();
        if is_shown && age < SURELY_SHOWN && message.text.len() < SHORT_MESSAGE {
            continue;
        }
        let is_archived = age >= scene.history.len();
        let least = if is_shown {
            Weight::Vital
        } else if is_archived {
            Weight::Condition
        } else {
            Weight::Other
        };
        let asked = age.checked_add(2).and_then(|back| scene.history.get(scene.history.len().checked_sub(back)?));
        for mut detail in told_in(&message.text, asked.filter(|asked| asked.from == Speaker::Me)) {
            if detail.weight == Weight::Other && topic.shared(&gist(&detail.text)) > 0 {
                detail.weight = Weight::OnTopic;
            }
            details.extend((detail.weight <= least).then_some(detail));
        }
    }

    let mut list = String::new();
    let mut room_for_others = OTHERS_ROOM;
    for weight in [Weight::Vital, Weight::Condition, Weight::OnTopic, Weight::Other] {
        let mut of_weight: Vec<_> = details.iter().filter(|detail| detail.weight == weight).collect();
        if weight == Weight::Vital {
            // Where room is short, what was told first must outlast later talk of doses.
            of_weight.reverse();
        }
        for detail in of_weight {
            let line = quoted(&detail.text, LONGEST_DETAIL);
            let size = length(&line);
            let fits = length(&list) + size <= ROOM && (weight == Weight::Vital || size <= room_for_others);
            if fits && !list.contains(&line) {
                room_for_others = room_for_others.saturating_sub(if weight == Weight::Vital { 0 } else { size });
                list.extend([" ", &line]);
            }
        }
    }
    (!list.is_empty()).then(|| [rules::DETAILS.text(Language::English), &list].concat())
}

/// `asked` is the reply that the message follows. After "any allergies?", a bare "shellfish" is vital.
fn told_in(message: &str, asked: Option<&Message>) -> Vec<Detail> {
    let question = asked.and_then(|asked| sentences(&asked.text).pop()).filter(|last| last.contains(['?', '？']));
    if let Some(question) =
        question.filter(|it| message.len() < LONGEST_DETAIL / 2 && weigh(&Phrases::of(it)) == Weight::Vital)
    {
        let text = format!("({}) {message}", clip(question.trim(), LONGEST_DETAIL / 2));
        return vec![Detail { text, weight: Weight::Vital }];
    }
    let (mut found, mut before) = (Vec::new(), "");
    for piece in sentences(message).into_iter().flat_map(pieces) {
        let words = Phrases::of(piece);
        let (weight, tells) = (weigh(&words), !is_question(piece) || words.has(rules::TELLS_US));
        // In "I tried Zorvex. It gave me hives", the name is in the sentence before.
        let leans_back = weight == Weight::Vital && words.has(rules::REFERS_BACK);
        let lead = if leans_back && length(before) + length(piece) < LONGEST_DETAIL { before } else { "" };
        let has_substance = || gist(piece).len() >= if words.has(rules::TELLS_US) { 1 } else { 2 };
        if weight == Weight::Vital || (tells && has_substance()) {
            let weight = if tells || words.has(rules::REACTION) { weight } else { Weight::Condition };
            found.push(Detail { text: one_line(&[lead, piece].concat()), weight });
        }
        before = piece;
    }
    found
}

/// The sentence, or runs of its words where it is too long to be a detail.
fn pieces(sentence: &str) -> Vec<&str> {
    if length(sentence) <= LONGEST_DETAIL {
        return vec![sentence];
    }
    let words = text::spans(sentence);
    let run = |first: usize| {
        let last = words.get(first + RUN - 1).or(words.last())?;
        sentence.get(words.get(first)?.span.start..last.span.end)
    };
    (0..words.len().saturating_sub(RUN / 2).max(1)).step_by(RUN / 2).filter_map(run).collect()
}

fn weigh(words: &Phrases) -> Weight {
    let is_drug = |word: &String| {
        let has_ending = |ending: &str| word.strip_suffix(ending).is_some_and(|start| start.len() > 2);
        word.len() > 6 && rules::DRUG_ENDINGS.iter().any(has_ending)
    };
    if words.tokens.iter().any(is_drug) || words.has(rules::REACTION) || words.has(rules::MEDICINE) {
        Weight::Vital
    } else if words.has(rules::CONDITIONS) {
        Weight::Condition
    } else {
        Weight::Other
    }
}
