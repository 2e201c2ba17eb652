//! What the owner has told the brain: their listings and answers, and how they write.

mod entries;
mod excerpt;
mod table;
pub mod voice;

pub use entries::{entries, question_and_answer};
pub use excerpt::{Excerpt, IndexCache};
pub use voice::Voice;
