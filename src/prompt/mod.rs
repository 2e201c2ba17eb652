//! Assembles the prompt within a budget.

pub mod learn;
pub mod summary;
pub mod variation;
