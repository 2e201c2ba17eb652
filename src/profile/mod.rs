//! Casual, health and legal: a prompt, tools and policies each.

pub mod legal;
