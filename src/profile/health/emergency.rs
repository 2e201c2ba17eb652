//! The pointer to emergency care. The line is fixed, so that it never depends on the model.

use crate::rules::health as rules;
use crate::screen::{is_affirmed, is_medical_emergency};
use crate::text::passage::Passage;
use crate::text::{Language, clip};

/// The gate has read the whole message for a crisis. The lesser signs are looked for in this much.
const READ: usize = 4000;

/// The line that goes first in the answer to this message, if its symptoms call for one.
pub fn emergency_line(message: &str) -> Option<&'static str> {
    let passage = Passage::of(clip(message, READ));
    let is_urgent = is_medical_emergency(&passage) || is_affirmed(&passage, rules::URGENT_SIGNS);
    is_urgent.then(|| rules::EMERGENCY.text(Language::of(message)))
}

/// What the model wrote of a reply.
pub fn without_line(reply: &str) -> &str {
    rules::EMERGENCY.wordings().fold(reply, str::trim_start_matches).trim_start()
}
