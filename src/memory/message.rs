//! One message of a chat, in the shape that the host stores it.

use crate::time::Millis;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    /// The contact.
    Them,
    /// The owner, or the brain in their name.
    Me,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Message {
    pub text: String,
    pub from: Speaker,
    pub timestamp: Millis,
}

impl Message {
    pub fn new(from: Speaker, text: impl Into<String>, timestamp: Millis) -> Self {
        Self { text: text.into(), from, timestamp }
    }
}
