//! Brings back what the contact told, once it has left the prompt's history.
//!
//! It is read from the chat's messages each turn and never stored, so a deleted or locked fact has no copy here.

use crate::draft::Scene;
use crate::draft::wording::gist;
use crate::memory::{Message, Speaker};
use crate::rules::health as rules;
use crate::screen::medical::names_medicine;
use crate::text::{self, Language, Phrases, clip, is_question, length, one_line, quoted, sentences};

/// In UTF-16 units: of one detail, of all that are not vital, and of all.
const LONGEST_DETAIL: usize = 200;
const OTHERS_ROOM: usize = 600;
const ROOM: usize = 1500;
/// A sentence longer than a detail is read in runs of this many words, which overlap by half.
const RUN: usize = 24;
/// In words.
const LONGEST_ITEM: usize = 6;
/// A prompt with little room drops history, but not its last messages, unless they are long.
const SURELY_SHOWN: usize = 4;
const SHORT_MESSAGE: usize = 500;

/// The most important first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Weight {
    Allergy,
    /// It names a medicine, or something that people are often allergic to.
    Named,
    /// It speaks of taking something.
    Medicine,
    Condition,
    OnTopic,
    Other,
}

impl Weight {
    const ALL: [Self; 6] = [Self::Allergy, Self::Named, Self::Medicine, Self::Condition, Self::OnTopic, Self::Other];

    fn is_vital(self) -> bool {
        self <= Self::Medicine
    }
}

struct Detail {
    text: String,
    weight: Weight,
}

/// `window` is the end of the scene's history, and `archived` comes before its start.
pub fn for_turn(scene: &Scene, archived: &[Message], window: &[Message]) -> Option<String> {
    let details = missing_from(window, scene, archived);
    let (mut list, mut room_for_others) = (String::new(), OTHERS_ROOM);
    for weight in Weight::ALL {
        let mut of_weight: Vec<_> = details.iter().filter(|detail| detail.weight == weight).collect();
        if weight.is_vital() {
            // Where room is short, what was told first must outlast later talk of it.
            of_weight.reverse();
        }
        for detail in of_weight {
            let line = quoted(&detail.text, LONGEST_DETAIL);
            let charged = if weight.is_vital() { 0 } else { length(&line) };
            if charged <= room_for_others && length(&list) + length(&line) <= ROOM && !list.contains(&line) {
                room_for_others -= charged;
                list.extend([" ", &line]);
            }
        }
    }
    (!list.is_empty()).then(|| [rules::DETAILS.text(Language::English), &list].concat())
}

/// The details that the prompt may lack, newest first.
fn missing_from(window: &[Message], scene: &Scene, archived: &[Message]) -> Vec<Detail> {
    let (topic, mut details) = (gist(scene.heard()), Vec::new());
    let newest_first: Vec<_> = scene.history.iter().rev().chain(archived).collect();
    for (age, message) in newest_first.iter().enumerate().filter(|(_, message)| message.from == Speaker::Them) {
        let least = match age {
            _ if age < window.len().min(SURELY_SHOWN) && message.text.len() < SHORT_MESSAGE => continue,
            _ if age < window.len() => Weight::Medicine,
            _ if age < scene.history.len() => Weight::Other,
            _ => Weight::Condition,
        };
        let asked = newest_first.get(age + 1).filter(|it| it.from == Speaker::Me && age + 1 < scene.history.len());
        let told = answer_to(asked.map_or("", |it| &it.text), &message.text).map(|answer| vec![answer]);
        for mut detail in told.unwrap_or_else(|| told_in(&message.text, least)) {
            if detail.weight == Weight::Other && topic.shared(&gist(&detail.text)) > 0 {
                detail.weight = Weight::OnTopic;
            }
            details.push(detail);
        }
    }
    details
}

/// After "any allergies?", a bare "kiwi" is vital.
fn answer_to(reply: &str, message: &str) -> Option<Detail> {
    let question = sentences(reply).pop().filter(|last| text::has_question_mark(last))?;
    let weight = weigh(&Phrases::of(question));
    let is_answer = weight.is_vital() && message.len() < LONGEST_DETAIL / 2 && !is_question(message);
    is_answer.then(|| Detail { text: format!("({}) {message}", clip(question.trim(), LONGEST_DETAIL / 2)), weight })
}

/// The details of at least that weight.
fn told_in(message: &str, least: Weight) -> Vec<Detail> {
    let (mut found, mut before) = (Vec::<Detail>::new(), "");
    // The last piece was vital, or one of the short ones that follow such a piece.
    let mut is_listing = false;
    for piece in sentences(message).into_iter().flat_map(pieces) {
        let words = Phrases::of(piece);
        let weight = weigh(&words);
        // Under "Allergies:", a bare "kiwi" is vital.
        let is_item = is_listing && !weight.is_vital() && words.tokens.len() <= LONGEST_ITEM && !is_question(piece);
        if let Some(list) =
            found.last_mut().filter(|list| is_item && length(&list.text) + length(piece) < LONGEST_DETAIL)
        {
            list.text.extend([" ", piece.trim()]);
            continue;
        }
        let count = found.len();
        let is_detail = || {
            let is_personal = words.has(rules::TELLS_US);
            (is_personal || !is_question(piece)) && gist(piece).len() >= if is_personal { 1 } else { 2 }
        };
        if weight <= least && (weight <= Weight::Named || piece.contains(':') || is_detail()) {
            // In "I tried Zorvex. It gave me hives", the name is in the sentence before.
            let leans_back = weight.is_vital() && words.has(rules::REFERS_BACK);
            let lead = if leans_back && length(before) + length(piece) < LONGEST_DETAIL { before } else { "" };
            found.push(Detail { text: one_line(&[lead, piece].concat()), weight });
        }
        (before, is_listing) = (piece, weight.is_vital() && found.len() > count);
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
    if words.has(rules::REACTION) {
        Weight::Allergy
    } else if names_medicine(words) || words.has(rules::ALLERGENS) {
        Weight::Named
    } else if words.has(rules::MEDICINE) {
        Weight::Medicine
    } else if words.has(rules::CONDITIONS) {
        Weight::Condition
    } else {
        Weight::Other
    }
}
