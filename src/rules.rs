//! The patterns, word lists and fixed lines in `rules/`.
