//! A language model as a checker: what it is asked, and how its one word is read.
//!
//! A check is a fixed start with worked examples, which a server keeps in its cache, and then the quoted case.

mod probe;
mod task;
mod trials;

pub use probe::Probe;
pub use task::Finding;
pub use trials::{ModelReport, Trial, TrialMark, trial_count, trials};
