//! What the owner does, and is shown.

pub mod answers;
pub mod connection;
mod conversations;
pub mod day;
pub mod error;
pub mod inbox;
mod knowledge;
pub mod transfer;
