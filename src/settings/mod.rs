//! The owner's settings.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    #[default]
    Casual,
    Health,
    Legal,
}
