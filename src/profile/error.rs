//! The errors that every build has, whichever profiles are in it.

use thiserror::Error;

/// The model is shown this.
#[derive(Debug, Error)]
#[error("There is no such tool.")]
pub struct NoSuchTool;

/// Why the host's papers are refused.
#[derive(Debug, Error)]
pub enum PaperError {
    #[error("Papers need the health profile, which is not in this build. Use snappy-brain.js, which has every part.")]
    NotInBuild,
    #[error("papers must be a list")]
    NotAList,
    #[error("papers may hold at most {0} entries; supply more through a search callback")]
    TooMany(usize),
    #[error("papers[{index}].{field} must {wanted}")]
    Field { index: usize, field: &'static str, wanted: &'static str },
}
