//! From what a model wrote to what may be sent: [`clean`] finds the reply in it, and [`review`] runs the checks.

mod check;
mod clean;
pub mod edit;
mod flaw;
pub mod friend;
pub mod ground;
pub mod guards;
pub mod identity;
mod language;
mod leftovers;
pub mod markdown;
mod markup;
mod pipeline;
pub mod private;
mod scene;
mod spans;
pub mod style;
mod tracker;
pub mod vary;
pub mod whole;
pub mod wording;

pub use check::{Checks, DraftQuestion, Judge, LocalFuture, QuestionKind, Rule, Stage, Verdict, bind, unbound};
pub use clean::clean;
pub use edit::Draft;
pub use flaw::Flaw;
pub use pipeline::{Passed, review, should_stop};
pub use scene::{Grounds, Manner, Scene};
pub use spans::Spans;
pub use tracker::{Tracker, exchanges};

#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) mod tests;
