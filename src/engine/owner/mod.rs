//! What the owner does, and is shown.

pub mod answers;
mod conversations;
pub mod day;
pub mod inbox;
mod knowledge;
pub mod transfer;
