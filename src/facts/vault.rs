//! Keeps sensitive facts encrypted at rest.
//!
//! WebCrypto is asynchronous and the engine is not, so the cipher stays in `web::crypto` and the vault only holds
//! its results. A book passes through [`Vault::open`] after it is read and [`Vault::close`] before it is written.
//! What `close` could not write yet is encrypted from its [`payload`] and added with [`put`].
//!
//! Each ciphertext carries its own salt. A stored book can therefore be exported as it is, and needs only its
//! passphrase to be read elsewhere.
//!
//! While locked, a secret can still be encrypted, with the header's public key. It cannot be merged with what is stored,
//! so it is appended after a space, and the [`layers`](Vault::layers) are merged when they are opened.

use super::book::{Fact, FactBook, FactError, MAX_SUPERSEDED};
use crate::json::{self, Lookup, Value};
pub use crate::port::Header;
use serde::Serialize;

/// The fewest characters of a new passphrase.
pub const MIN_PASSPHRASE: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum VaultState {
    #[default]
    NoPassphrase,
    Locked,
    Unlocked,
}

/// The default has no passphrase.
#[derive(Default)]
pub struct Vault {
    state: VaultState,
    /// The check of the stored header that it belongs to.
    check: Option<String>,
    /// Ciphertexts with their payloads. Empty unless unlocked.
    known: Vec<(String, String)>,
}

impl Vault {
    /// A page load starts locked, if a header is stored.
    pub fn new(header: Option<&Header>) -> Self {
        let state = if header.is_some() { VaultState::Locked } else { VaultState::NoPassphrase };
        Self { state, check: header.map(|header| header.check.clone()), known: Vec::new() }
    }

    /// Starts afresh if the stored header is another passphrase's by now.
    pub fn follow(&mut self, header: Option<&Header>) {
        if self.check.as_ref() != header.map(|header| &header.check) {
            *self = Self::new(header);
        }
    }

    pub fn state(&self) -> VaultState {
        self.state
    }

    /// Takes the ciphertexts that the passphrase opened, each with its payload.
    pub fn unlock(&mut self, known: Vec<(String, String)>) {
        (self.state, self.known) = (VaultState::Unlocked, known);
    }

    pub fn lock(&mut self) {
        if self.state == VaultState::Unlocked {
            (self.state, self.known) = (VaultState::Locked, Vec::new());
        }
    }

    /// Each ciphertext that is open, with its payload.
    pub fn opened(&self) -> Vec<(String, String)> {
        self.known.clone()
    }

    /// Ignored unless unlocked, because the owner may lock while the cipher is at work.
    pub fn remember(&mut self, ciphertext: String, payload: String) {
        if self.state == VaultState::Unlocked {
            self.known.push((ciphertext, payload));
        }
    }

    /// Refuses a fact that could not be written: sensitive plaintext, with no key at hand to encrypt it.
    pub fn admit(&self, fact: &Fact) -> Result<(), FactError> {
        if self.state == VaultState::Locked && fact.sensitive && !fact.is_locked() {
            return Err(FactError::NeedsPassphrase(fact.key.clone()));
        }
        Ok(())
    }

    /// The payloads in this text, oldest first, if all are known.
    pub fn layers(&self, encrypted: &str) -> Option<Vec<Value>> {
        let payload = |layer| json::parse(&self.known.iter().find(|(known, _)| known == layer)?.1).ok();
        encrypted.split(' ').map(payload).collect()
    }

    /// Fills in the facts whose ciphertext is known. The others keep an empty value.
    pub fn open(&self, mut stored: FactBook) -> FactBook {
        stored.0.iter_mut().filter(|fact| fact.is_locked()).for_each(|fact| self.reveal(fact));
        stored
    }

    fn reveal(&self, fact: &mut Fact) {
        for secret in fact.encrypted.as_deref().and_then(|encrypted| self.layers(encrypted)).unwrap_or_default() {
            let earlier = std::mem::replace(&mut fact.value, secret.text("value").into());
            fact.superseded.extend(Some(earlier).filter(|earlier| !earlier.is_empty() && *earlier != fact.value));
            fact.superseded.extend(secret.list("superseded").iter().filter_map(|old| old.as_str().map(Into::into)));
            fact.superseded.drain(..fact.superseded.len().saturating_sub(MAX_SUPERSEDED));
            fact.quote = secret.at("quote").as_str().map(Into::into);
        }
    }

    /// The book as it is safe to write, and the new or changed sensitive facts that wait for encryption.
    /// Meanwhile the book holds their previous ciphertext, if they had one.
    pub fn close(&self, mut book: FactBook) -> (FactBook, Vec<Fact>) {
        let mut waiting = Vec::new();
        book.0.retain_mut(|fact| {
            if fact.is_locked() {
                return true;
            }
            if !fact.sensitive || self.state == VaultState::NoPassphrase {
                fact.encrypted = None;
                return true;
            }
            let plain = fact.clone();
            conceal(fact);
            let mut stored = fact.clone();
            self.reveal(&mut stored);
            if stored != plain {
                waiting.push(plain);
            }
            fact.encrypted.is_some()
        });
        (book, waiting)
    }

    /// The book to write before the passphrase is removed. What this passphrase does not open stays encrypted.
    pub fn decrypted(&self, stored: FactBook) -> FactBook {
        Self::default().close(self.open(stored)).0
    }
}

/// Stores the fact as this ciphertext, unless the book has a later version of it by now.
pub fn put(stored: &mut FactBook, mut fact: Fact, encrypted: String) {
    conceal(&mut fact);
    fact.encrypted = Some(encrypted);
    match stored.slot(&fact) {
        Some(old) if old.updated_at > fact.updated_at => {}
        Some(old) => *old = fact,
        None => stored.0.push(fact),
    }
}

/// The text to encrypt for a fact.
pub fn payload(fact: &Fact) -> String {
    json::object([
        ("value", fact.value.as_str().into()),
        ("quote", json::to_value(&fact.quote)),
        ("superseded", json::to_value(&fact.superseded)),
    ])
    .to_string()
}

fn conceal(fact: &mut Fact) {
    (fact.value, fact.quote, fact.superseded) = Default::default();
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::facts::book::FactSource;
    use proptest::prelude::*;

    fn fact(key: &str, value: &str, sensitive: bool) -> Fact {
        Fact {
            key: key.into(),
            value: value.into(),
            quote: Some(format!("it is {value}")),
            sensitive,
            ..Fact::default()
        }
    }

    fn unlocked() -> Vault {
        let mut vault = Vault::default();
        vault.unlock(Vec::new());
        vault
    }

    fn encrypt(vault: &mut Vault, stored: &mut FactBook, waiting: Vec<Fact>) {
        for fact in waiting {
            let ciphertext = crate::text::hash(&payload(&fact)).to_string();
            vault.remember(ciphertext.clone(), payload(&fact));
            put(stored, fact, ciphertext);
        }
    }

    fn write(vault: &mut Vault, stored: FactBook, fact: Fact) -> FactBook {
        let mut book = vault.open(stored);
        book.store(fact, 1).unwrap();
        let (mut stored, waiting) = vault.close(book);
        encrypt(vault, &mut stored, waiting);
        stored
    }

    #[test]
    fn a_changed_fact_keeps_its_old_ciphertext_until_the_new_one_is_ready() {
        let mut vault = unlocked();
        let stored = write(&mut vault, FactBook::default(), fact("pin", "1234", true));
        let mut book = vault.open(stored);
        book.store(fact("pin", "9876", true), 2).unwrap();
        let (mut stored, waiting) = vault.close(book);
        assert_eq!(vault.open(stored.clone()).0[0].value, "1234");
        encrypt(&mut vault, &mut stored, waiting);
        let book = vault.open(stored.clone());
        assert_eq!((book.0[0].value.as_str(), &book.0[0].superseded[..]), ("9876", &["1234".to_owned()][..]));
        assert_eq!(vault.close(book), (stored, vec![]));
    }

    #[test]
    fn a_locked_fact_is_neither_read_nor_changed_nor_lost() {
        let mut vault = unlocked();
        let stored = write(&mut vault, FactBook::default(), fact("pin", "1234", true));
        vault.lock();
        vault.remember(stored.0[0].encrypted.clone().unwrap(), payload(&fact("pin", "1234", true)));
        let mut book = vault.open(stored.clone());
        assert!(book.0[0].is_locked());
        assert_eq!(book.store(fact("pin", "0", false), 2), Err(FactError::Locked("pin".into())));
        assert!(vault.admit(&fact("iban", "GB1", true)).is_err() && vault.admit(&fact("city", "York", false)).is_ok());
        assert_eq!(vault.close(book), (stored.clone(), vec![]));
        assert_eq!(unlocked().decrypted(stored.clone()), stored);
    }

    #[test]
    fn setting_then_removing_a_passphrase_gives_the_same_book() {
        let plain = FactBook(vec![fact("pin", "1234", true), fact("city", "York", false)]);
        let (mut vault, mut stored) = (unlocked(), plain.clone());
        let waiting = vault.close(stored.clone()).1;
        encrypt(&mut vault, &mut stored, waiting);
        assert!(stored.0[0].is_locked() && !stored.0[1].is_locked());
        assert_eq!(vault.decrypted(stored), plain);
    }

    #[test]
    fn a_slow_encryption_does_not_undo_a_later_change() {
        let mut stored = FactBook(vec![Fact { updated_at: 5, ..fact("pin", "new", false) }]);
        encrypt(&mut unlocked(), &mut stored, vec![fact("pin", "old", true)]);
        assert_eq!(stored.0[0].value, "new");
    }

    #[test]
    fn the_owner_can_make_a_fact_plain_again() {
        let mut vault = unlocked();
        let stored = write(&mut vault, FactBook::default(), fact("pin", "1234", true));
        let stored = write(&mut vault, stored, Fact { source: FactSource::Owner, ..fact("pin", "1234", false) });
        assert_eq!((stored.0[0].value.as_str(), &stored.0[0].encrypted), ("1234", &None));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn nothing_sensitive_is_written_and_nothing_is_lost(writes in prop::collection::vec(("[abc]", "[x-z]{1,3}", any::<bool>()), 0..12)) {
            let (mut vault, mut stored, mut plain) = (unlocked(), FactBook::default(), FactBook::default());
            for (key, value, sensitive) in writes {
                let fact = fact(&key, &format!("{}{value}", if sensitive { "secret" } else { "" }), sensitive);
                plain.store(fact.clone(), 1).unwrap();
                stored = write(&mut vault, stored, fact);
                prop_assert!(!json::to_value(&stored).to_string().contains("secret"));
            }
            let read = vault.decrypted(stored);
            prop_assert!(read.0.len() == plain.0.len() && plain.0.iter().all(|fact| read.0.contains(fact)));
        }
    }
}
