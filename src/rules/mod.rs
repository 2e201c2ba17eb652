//! The patterns, word lists and fixed lines in `rules/`, as `build.rs` compiles them: one module for each file.

pub mod kinds;
mod language;

pub use language::Language;

include!(concat!(env!("OUT_DIR"), "/rules.rs"));
