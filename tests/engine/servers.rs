//! Each server as it really behaves.
