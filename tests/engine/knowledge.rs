//! What the owner supplied, in prompts and in drafts.
