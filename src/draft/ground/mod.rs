//! Holds a draft against what the owner supplied. The rule is that each clause must be made of the owner's words.
//! Values and negation have checks of their own, since there one word makes it false.

mod address;
mod agreement;
mod claim;
mod contact;
mod own_life;
mod reply;
mod support;
mod tool_result;
mod unsupported;
mod value;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use agreement::{agrees, could_agree, only_informs};
pub use claim::{Claim, claims, shared};
pub use own_life::{asks_of_owner, invention};
pub use reply::{claims_action, defers, does_not_know, promises_follow_up, statements};
pub use support::Support;
pub use tool_result::supplied_by_tool;
