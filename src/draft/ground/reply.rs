//! What a draft does with a question: states something, promises to find out, or leaves it to the owner.

use super::claim::{Claim, claims};
use crate::rules::claims::{ACTION, DOES_NOT_KNOW, FOLLOW_UP, MARKER, SENDS_TO_OWNER};
use crate::rules::common::NEGATION;
use crate::text::{self, passage::Passage};

/// Whether the model wrote `ASK_OWNER`, as the prompt tells it to where only the owner knows, or words to that effect.
pub fn defers(draft: &str) -> bool {
    let passage = Passage::of(draft);
    passage.whole.has(MARKER) || (passage.says(SENDS_TO_OWNER) && !promises_follow_up(draft))
}

/// Whether the draft ends the matter by pleading ignorance.
pub fn does_not_know(draft: &str) -> bool {
    Passage::of(draft).says(DOES_NOT_KNOW) && !promises_follow_up(draft)
}

/// Whether the draft promises to ask, check or get back, which only the owner can keep.
pub fn promises_follow_up(draft: &str) -> bool {
    Passage::of(draft).says_unless_after(FOLLOW_UP, NEGATION)
}

/// The sentences that state something, as opposed to greeting, thanking, asking or not knowing.
pub fn statements(draft: &str) -> Vec<&str> {
    text::sentences(draft).into_iter().map(str::trim).filter(|it| claims(it).iter().any(Claim::is_statement)).collect()
}

/// Whether the sentence says that something was done for the contact.
pub fn claims_action(sentence: &str) -> bool {
    Passage::of(sentence).says_unless_after(ACTION, NEGATION)
}
