//! Facts that are corrected, deleted or locked.
