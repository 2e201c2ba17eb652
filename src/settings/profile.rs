//! Which profiles there are.

use serde::{Deserialize, Serialize};

/// Hands the table of profiles to a macro. A row has the type, its folder in `src/profile`, which is also the value of
/// the setting, and the builds that have it.
macro_rules! with_profiles {
    ($then:ident) => {
        $then! {
            Casual in casual if all();
            Health in health if feature = "health";
            Legal in legal if feature = "legal";
        }
    };
}
pub(crate) use with_profiles;

macro_rules! declare {
    ($($name:ident in $folder:ident if $built:meta;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
        #[serde(rename_all = "lowercase")]
        pub enum Profile {
            $($name),*
        }

        impl Profile {
            pub const NAMES: &[&str] = &[$(stringify!($folder)),*];

            /// Whether this build has the profile of that name.
            pub fn is_built(name: &str) -> bool {
                $((cfg!($built) && name == stringify!($folder)))||*
            }
        }
    };
}
with_profiles!(declare);

impl Default for Profile {
    fn default() -> Self {
        Self::Casual
    }
}
