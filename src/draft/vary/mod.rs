//! Keeps a conversation from repeating itself. A hint tells the model so, and since telling is not enough for a small
//! one, checks enforce the same on what comes back.

mod hint;
pub(super) mod loops;
pub(super) mod repeats;
pub(super) mod retelling;
pub(super) mod tone;

pub use hint::{explaining_formats, explaining_hint, hint, is_hint_due, next_in_turn, sampling};
