//! Assembles the prompt within a budget.
