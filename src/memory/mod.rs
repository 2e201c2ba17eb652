//! What the brain remembers: history, facts, recall, and the formats in which they are stored.

pub mod archive;
pub mod codes;
pub mod date;
pub mod history;
pub mod host;
pub mod import;
mod message;
pub mod recall;
mod row;

pub use message::{Message, Speaker};
