//! Answers from the owner's own words. Code works out what it can, and for the rest the model only points at the
//! sentence that answers.

pub mod copy;
mod known;
mod question;
mod way;
mod wording;
mod work_out;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use known::{gist, remembered, worked_out};
pub use question::{Question, questions};
pub use way::{Circumstances, Way, way};
pub use work_out::joined;
