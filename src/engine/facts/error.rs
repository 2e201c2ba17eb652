//! Why the owner's data could not be changed, exported or imported.

use crate::contact::MAX_NOTES;
use crate::engine::config::ConfigError;
use crate::facts::book::{FactError, MAX_FACTS};
use crate::facts::vault::MIN_PASSPHRASE;
use crate::json::JsonError;
use crate::port::AskError;
use crate::prompt::MAX_SUMMARY_SHOWN;
use crate::store::StoreError;
use crate::text::quoted;
use thiserror::Error;

/// Why the passphrase, a fact or a case could not be changed.
#[derive(Debug, Error)]
pub enum VaultError {
    #[error("That passphrase is too short. Use at least {MIN_PASSPHRASE} characters.")]
    ShortPassphrase,
    #[error("The passphrase was changed meanwhile. Try again.")]
    ChangedMeanwhile,
    #[error("It was locked again meanwhile.")]
    LockedMeanwhile,
    #[error("Something sensitive was stored meanwhile, so nothing was changed. Unlock, and try again.")]
    StoredMeanwhile,
    #[error("Unlock with the passphrase before you remove it.")]
    RemovalWhileLocked,
    #[error("Unlock with the passphrase before you change it.")]
    ChangeWhileLocked,
    #[error("Unlock with your passphrase first.")]
    NoKeyPair,
    #[error("This contact has no case {0}.")]
    NoCase(u32),
    #[error(transparent)]
    Fact(#[from] FactError),
    #[error(transparent)]
    Storage(#[from] StoreError),
    #[error(transparent)]
    Cipher(#[from] AskError),
    /// The cipher's answer has the wrong shape.
    #[error(transparent)]
    Answer(#[from] JsonError),
}

#[derive(Debug, Error)]
pub enum DataError {
    /// What was given, and what it must be.
    #[error("{0} must be {1}.")]
    WrongType(&'static str, &'static str),
    #[error("A summary has at most {MAX_SUMMARY_SHOWN} characters.")]
    SummaryTooLong,
    #[error("The notes and facts on a contact have at most {MAX_NOTES} characters.")]
    NotesTooLong,
    #[error(transparent)]
    Storage(#[from] StoreError),
    #[error(transparent)]
    Archive(#[from] AskError),
    /// The file's settings.
    #[error(transparent)]
    Settings(#[from] ConfigError),
    /// One contact's records in the file.
    #[error("The records of {} cannot be imported: {cause}", quoted(.contact, 60))]
    Records { contact: String, cause: RecordsError },
}

/// Why one contact's records are not imported.
#[derive(Debug, Error)]
pub enum RecordsError {
    /// With the record's name and the parser's words.
    #[error("in {0}, {1}.")]
    BadRecord(&'static str, JsonError),
    #[error("a contact has at most {MAX_FACTS} facts.")]
    TooManyFacts,
    #[error("a case is sensitive. Unlock with your passphrase to store it.")]
    SensitiveCase,
    #[error(transparent)]
    Vault(#[from] VaultError),
    #[error(transparent)]
    Storage(#[from] StoreError),
}
