//! Whether an item is still to be had.

use super::fragment::Fragment;
use crate::rules::stock::{IN_STOCK, NONE_LEFT, OF_OTHER_THINGS, SOLD};

/// Whether the fragment says that something is in stock, or that it is not.
pub fn stated(part: &Fragment) -> Option<bool> {
    match &part.words {
        words if words.has(OF_OTHER_THINGS) => None,
        words if words.has(NONE_LEFT) => Some(false),
        words if words.has(SOLD) => Some(part.denied),
        words => words.has(IN_STOCK).then_some(!part.denied),
    }
}
