//! The browser: the exported API, the loop that carries out the engine's effects, and the overlay.

pub mod archive;
pub mod crypto;
pub mod host_store;
