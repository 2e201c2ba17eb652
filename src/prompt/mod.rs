//! Assembles the prompt within a budget.

pub mod variation;
