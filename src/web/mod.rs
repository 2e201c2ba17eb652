//! The browser: the exported API, the loop that carries out the engine's effects, and the overlay.

mod api;
mod archive;
mod clock;
mod crypto;
mod diagnose;
mod effects;
mod fetch;
mod host_store;
mod import;
mod indexed_db;
mod js;
mod locks;
#[cfg(feature = "overlay")]
mod overlay;
mod page;
mod page_storage;
mod runtime;
mod start;
