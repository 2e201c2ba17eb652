//! Talking to the model server: the wire format, its stream, and what to do when it fails.

pub mod backoff;
mod client;
pub mod fault;
pub mod http;
mod server;
pub mod stream;
mod survey;
mod thinking;
pub mod tokens;
pub mod wire;

pub use client::{Client, Failure, Patience, Watcher};
pub use server::{Server, Status};
