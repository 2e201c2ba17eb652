//! Talking to the model server: the wire format, its stream, and what to do when it fails.

mod advice;
pub mod backoff;
mod catalog;
mod client;
pub mod http;
mod refusal;
mod server;
pub mod stream;
mod survey;
pub mod thinking;
pub mod tokens;
pub mod wire;

pub use advice::label;
pub use client::{Client, Failure, FirstToken, Patience, Watcher};
pub use server::{Server, Status};
