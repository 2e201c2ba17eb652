//! What kind of replies the brain writes. Each profile has a folder, and a row in `src/settings/profile.rs`.

mod cases;
pub mod casual;
mod contract;
mod error;
#[cfg(feature = "health")]
pub mod health;
#[cfg(feature = "legal")]
pub mod legal;
pub mod medicine;

pub use cases::{Case, Casebook, Evidence, Source};
pub use contract::{Conversation, Fallible, Heard, Profile, Referral, Services};
pub use error::PaperError;

use crate::json::Value;
use crate::settings;

macro_rules! declare_open {
    ($($name:ident in $folder:ident if $built:meta;)*) => {
        /// The profile with no state yet, for one reply. The settings refuse one that this build lacks.
        pub fn open(which: settings::Profile) -> Box<dyn Profile> {
            match which {
                $(
                    #[cfg($built)]
                    settings::Profile::$name => Box::<$folder::$name>::default(),
                    #[cfg(not($built))]
                    settings::Profile::$name => open(settings::Profile::default()),
                )*
            }
        }
    };
}
settings::with_profiles!(declare_open);

/// Says what is wrong with the host's papers. `None` stands for a search callback.
#[cfg(feature = "health")]
pub fn check_papers(list: Option<&Value>) -> Result<(), PaperError> {
    list.map_or(Ok(()), |list| health::Paper::list(list).map(drop))
}

#[cfg(not(feature = "health"))]
pub fn check_papers(_: Option<&Value>) -> Result<(), PaperError> {
    Err(PaperError::NotInBuild)
}
