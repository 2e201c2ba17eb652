//! Moves ciphertexts from one passphrase to another. Nothing is stored in plain on the way.

use super::{Books, Facts, HEADER_ID, VaultError};
use crate::facts::vault::{Header, MIN_PASSPHRASE, VaultState};
use crate::json::{self, Lookup, Value};
use crate::port::CryptoAsk;
use crate::store::Author;
use std::collections::HashMap;

impl Facts {
    /// Encrypts all that the present passphrase opens under a new one, and leaves it unlocked.
    pub async fn change_passphrase(&self, passphrase: String) -> Result<(), VaultError> {
        if self.vault_state() != VaultState::Unlocked {
            return Err(VaultError::ChangeWhileLocked);
        } else if passphrase.trim().chars().count() < MIN_PASSPHRASE {
            return Err(VaultError::ShortPassphrase);
        }
        self.work_off_queue().await?;
        let (before, old_header, opened) = (self.all_ciphertexts(), self.header(), self.vault.borrow().opened());
        let answer = self.open_apart(&passphrase, Vec::new()).await?;
        let header: Option<Header> = json::from_value(answer.at("header"))?;
        let still_stored = opened.into_iter().filter(|(ciphertext, _)| before.contains(ciphertext)).collect();
        let replacements = self.seal_all(still_stored, header.as_ref()).await?;
        if self.all_ciphertexts() != before || self.header() != old_header {
            return Err(VaultError::StoredMeanwhile);
        }
        self.replace_all(&replacements, &header)?;
        self.unlock(passphrase).await
    }

    /// Whether, though it is unlocked, something is under another passphrase, as after an import.
    pub fn has_foreign(&self) -> bool {
        let is_foreign = |ciphertext: &String| self.vault.borrow().layers(ciphertext).is_none();
        self.vault_state() == VaultState::Unlocked && self.all_ciphertexts().iter().any(is_foreign)
    }

    /// Moves what that other passphrase opens under this browser's own, which must then be entered again.
    pub async fn adopt(&self, other_passphrase: String) -> Result<(), VaultError> {
        let (mut foreign, header) = (self.all_ciphertexts(), self.header());
        foreign.retain(|ciphertext| self.vault.borrow().layers(ciphertext).is_none());
        let answer = self.open_apart(&other_passphrase, foreign).await?;
        let replacements = self.seal_all(json::from_value(answer.at("known"))?, header.as_ref()).await?;
        if self.header() != header {
            return Err(VaultError::StoredMeanwhile);
        }
        self.replace_all(&replacements, &header)?;
        Ok(self.shared.stored().await?)
    }

    /// The cipher holds one key, so the vault is locked while it works with another.
    async fn open_apart(&self, passphrase: &str, ciphertexts: Vec<String>) -> Result<Value, VaultError> {
        self.lock();
        let ask = CryptoAsk::Unlock { passphrase: passphrase.into(), header: None, ciphertexts };
        let opened = self.ask_cipher(ask).await;
        self.lock();
        opened
    }

    /// Takes ciphertexts with their plaintexts, and gives the new ciphertext for each.
    async fn seal_all(
        &self,
        opened: Vec<(String, String)>,
        to: Option<&Header>,
    ) -> Result<HashMap<String, String>, VaultError> {
        let key_pair = to.and_then(|header| header.key_pair.clone()).ok_or(VaultError::NoKeyPair)?;
        let mut replacements = HashMap::new();
        for (old, plaintext) in opened {
            let ask = CryptoAsk::Seal { key_pair: key_pair.clone(), plaintext };
            replacements.insert(old, json::from_value(&self.ask_cipher(ask).await?)?);
        }
        Ok(replacements)
    }

    /// In one transaction with the header.
    fn replace_all(&self, replacements: &HashMap<String, String>, header: &Option<Header>) -> Result<(), VaultError> {
        let replace = |layers: &mut String| {
            let new = layers.split(' ').map(|old| replacements.get(old).map_or(old, String::as_str));
            *layers = new.collect::<Vec<_>>().join(" ");
        };
        self.shared.store.transact(|| {
            for contact in self.contacts_with_secrets() {
                self.change_stored(&contact, Author::Owner, |Books { facts, cases }| {
                    facts.0.iter_mut().filter_map(|fact| fact.encrypted.as_mut()).for_each(replace);
                    cases.cases.iter_mut().filter_map(|case| case.encrypted.as_mut()).for_each(replace);
                })?;
            }
            Ok(self.shared.save(HEADER_ID, header)?)
        })
    }

    fn all_ciphertexts(&self) -> Vec<String> {
        self.contacts_with_secrets().iter().flat_map(|contact| self.ciphertexts(contact)).collect()
    }
}
