//! What more than one view shows.

pub mod checks;
pub mod connection;
pub mod fields;
pub mod message;
pub mod notify;
mod rules;
mod saving;

pub use saving::written;
