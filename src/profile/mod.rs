//! Casual, health and legal: a prompt, tools and policies each.

pub mod health;
pub mod legal;
