//! Talking to the model server: the wire format, its stream, and what to do when it fails.

pub mod wire;
