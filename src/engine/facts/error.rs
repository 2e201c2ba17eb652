//! Why the passphrase, a fact or a case could not be changed.

use crate::facts::book::FactError;
use crate::facts::vault::MIN_PASSPHRASE;
use crate::json::JsonError;
use crate::port::AskError;
use crate::store::StoreError;
use thiserror::Error;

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
