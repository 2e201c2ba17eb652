//! What the brain learns about a contact, and how it is kept.

pub mod book;
pub mod learn;
pub mod summary;
pub mod vault;
pub mod withheld;
