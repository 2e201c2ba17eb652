//! Snappy Brain decides what an account should answer in a chat, or that it should say nothing.
//!
//! Only [`web`] knows the browser. The rest has no clock, random source or I/O, and imports point one way:
//! each module below may use those listed after it. `docs/contributing/architecture.md` follows a message through them.

#![forbid(unsafe_code)]
// No input may cause a panic, so the operations that can panic are ruled out.
#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing, clippy::string_slice)
)]

#[cfg(target_arch = "wasm32")]
pub mod web;

pub mod host;

pub mod engine;

pub mod contact;

pub mod profile;

pub mod prompt;

pub mod answer;
pub mod checker;

pub mod draft;

pub mod facts;
pub mod knowledge;
pub mod screen;
pub mod tools;

pub mod llm;

pub mod port;

pub mod memory;

pub mod settings;
pub mod store;

pub mod code;
pub mod json;
pub mod text;
pub mod time;

pub mod rules;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;
