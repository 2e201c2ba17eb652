//! Cleans a draft, then accepts, repairs or rejects it.
