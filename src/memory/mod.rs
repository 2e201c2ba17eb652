//! What the brain remembers: history, facts, recall, and the formats in which they are stored.

pub mod facts;
pub mod host;
mod message;
pub mod vault;

pub use message::{Message, Speaker};
