//! What models write, and what becomes of it.
