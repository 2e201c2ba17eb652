//! What must not be answered automatically, and what must not be said.
