//! What is sensitive, on its way through the cipher.
//!
//! What the brain learned waits in a queue, so a cancelled turn loses none of it. What the owner wrote does not: their
//! call stores it, or fails and leaves nothing behind.

use super::{Books, Facts, VaultError, cases};
use crate::facts::book::Fact;
use crate::facts::vault::{self, VaultState};
use crate::port::CryptoAsk;
use crate::profile::Case;
use crate::store::Author;
use crate::time::Millis;
use std::rc::Rc;

const NEEDS_UNLOCK: &str = "Unlock with your passphrase before you close this page, so that a case's news is stored.";

pub(super) enum Plaintext {
    Case(Case),
    Fact(Fact),
}

pub(in crate::engine) struct Secret {
    contact: String,
    text: Plaintext,
    /// Its writer could not read what is stored, so it becomes a further layer and replaces nothing.
    is_layer: bool,
    /// These two tell whether it, or the contact, has been deleted since it was written.
    was_stored: bool,
    forgotten: Option<Millis>,
}

impl Facts {
    pub(super) fn secret(&self, contact: &str, text: Plaintext, stored: &Books) -> Secret {
        let (encrypted, was_stored) = match &text {
            Plaintext::Case(case) => (&case.encrypted, true),
            Plaintext::Fact(fact) => (&fact.encrypted, stored.facts.get(fact.case_id, &fact.key).is_some()),
        };
        let is_layer = self.vault_state() == VaultState::Locked
            || encrypted.as_ref().is_some_and(|it| self.vault.borrow().layers(it).is_none());
        let forgotten = self.shared.standing(contact).forgotten;
        Secret { contact: contact.into(), text, is_layer, was_stored, forgotten }
    }

    pub(in crate::engine) async fn encrypt(&self, secrets: Vec<Secret>, author: Author) -> Result<(), VaultError> {
        if author == Author::Brain {
            self.queue.borrow_mut().extend(secrets.into_iter().map(Rc::new));
            return self.work_off_queue().await;
        }
        for secret in secrets {
            let ciphertext = self.ciphertext_of(&secret).await?;
            self.store_secret(&secret, &ciphertext, author).await?;
        }
        Ok(())
    }

    /// Whether newer text of this case waits in the queue.
    pub(super) fn has_queued(&self, contact: &str, case: &Case) -> bool {
        let is_case = |text: &Plaintext| matches!(text, Plaintext::Case(queued) if queued.id == case.id);
        self.queue.borrow().iter().any(|secret| secret.contact == contact && is_case(&secret.text))
    }

    /// Whether a secret can be encrypted now. A passphrase from an earlier release gets its public key at an unlock.
    pub(super) fn can_encrypt(&self) -> bool {
        self.vault_state() == VaultState::Unlocked || self.public_key().is_some()
    }

    fn public_key(&self) -> Option<String> {
        self.header()?.key_pair
    }

    pub(super) async fn work_off_queue(&self) -> Result<(), VaultError> {
        let first = || self.queue.borrow().front().cloned();
        while let Some(secret) = first() {
            if !self.can_encrypt() {
                self.shared.events.warn(NEEDS_UNLOCK.into());
                break;
            }
            let ciphertext = self.ciphertext_of(&secret).await?;
            // Another turn may have been working on the same one.
            if first().is_some_and(|first| Rc::ptr_eq(&first, &secret)) {
                self.queue.borrow_mut().pop_front();
                self.store_secret(&secret, &ciphertext, Author::Brain).await?;
            }
        }
        Ok(())
    }

    async fn ciphertext_of(&self, secret: &Secret) -> Result<String, VaultError> {
        let plaintext = match &secret.text {
            Plaintext::Case(case) => cases::payload(case),
            Plaintext::Fact(fact) => vault::payload(fact),
        };
        let ask = match (self.vault_state(), self.public_key()) {
            (VaultState::Unlocked, _) => CryptoAsk::Encrypt(plaintext.clone()),
            (_, Some(key_pair)) => CryptoAsk::Seal { key_pair, plaintext: plaintext.clone() },
            _ => return Err(VaultError::LockedMeanwhile),
        };
        let check = || self.header().map(|header| header.check);
        let (before, ciphertext) = (check(), self.ask_cipher(ask).await?.as_str().unwrap_or_default().to_owned());
        if check() != before {
            return Err(VaultError::ChangedMeanwhile);
        }
        self.vault.borrow_mut().remember(ciphertext.clone(), plaintext);
        Ok(ciphertext)
    }

    async fn store_secret(&self, secret: &Secret, ciphertext: &str, author: Author) -> Result<(), VaultError> {
        if self.shared.standing(&secret.contact).forgotten == secret.forgotten {
            self.change_stored(&secret.contact, author, |books| secret.put(books, ciphertext))?;
            if let Plaintext::Fact(fact) = &secret.text {
                self.find_mentions(&secret.contact, fact).await;
            }
        }
        Ok(())
    }
}

impl Secret {
    fn put(&self, Books { cases, facts }: &mut Books, ciphertext: &str) {
        let onto = |old: Option<&String>| match old.filter(|_| self.is_layer) {
            Some(old) => format!("{old} {ciphertext}"),
            None => ciphertext.to_owned(),
        };
        match &self.text {
            Plaintext::Case(new) => {
                let Some(case) = cases.cases.iter_mut().find(|case| case.id == new.id) else { return };
                (case.title, case.description, case.evidence) = Default::default();
                case.encrypted = Some(onto(case.encrypted.as_ref()));
            }
            Plaintext::Fact(fact) => {
                let old = facts.get(fact.case_id, &fact.key);
                let is_deleted =
                    self.was_stored && old.is_none() || fact.case_id.is_some_and(|id| cases.get(id).is_none());
                if !is_deleted {
                    let layers = onto(old.and_then(|old| old.encrypted.as_ref()));
                    vault::put(facts, fact.clone(), layers);
                }
            }
        }
    }
}
