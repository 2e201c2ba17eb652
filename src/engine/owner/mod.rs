//! What the owner does, and is shown.

pub mod answers;
pub mod connection;
mod conversations;
pub mod day;
pub mod error;
pub mod facts;
pub mod inbox;
mod knowledge;
pub mod notes;
pub mod transfer;
pub mod vault;
