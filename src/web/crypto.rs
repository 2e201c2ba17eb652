//! The cipher behind [`crate::facts::vault`]: WebCrypto's AES-GCM, under a key derived from the passphrase.
//!
//! A ciphertext is `v1.SALT.IV.DATA`, each part in hexadecimal. `v1` stands for PBKDF2-SHA256 with 600,000 rounds
//! and AES-256-GCM, so an imported file cannot ask for a weaker key, or for one that takes hours to derive.
//!
//! A key pair is `PUBLIC.PRIVATE`, on P-256, with the private key as a `v1` ciphertext. What is [`seal`]ed with it is
//! `v2.SENDER.IV.DATA.PRIVATE`: AES-256-GCM under the ECDH secret of that pair and a throwaway one.

use super::js;
use crate::facts::vault::Header;
use js_sys::{Array, Object, Promise, Uint8Array};
use std::cell::RefCell;
use thiserror::Error;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AesGcmParams, AesKeyGenParams, Crypto, CryptoKey, Pbkdf2Params};

const ROUNDS: u32 = 600_000;
/// Each salt costs a slow derivation, and an imported file could hold thousands.
const MAX_SALTS: usize = 16;

/// Why nothing was encrypted or decrypted.
#[derive(Debug, Error, PartialEq)]
pub enum CipherError {
    #[error("This page has no WebCrypto. Encryption needs a secure origin: https or localhost.")]
    Unavailable,
    #[error("The passphrase must not be empty.")]
    EmptyPassphrase,
    #[error("Wrong passphrase. Nothing was changed.")]
    WrongPassphrase,
    #[error(
        "That passphrase opens none of the imported facts. \
                Enter the one that encrypted them, or delete them first."
    )]
    WrongForImport,
    #[error("The encrypted record is damaged, or comes from a newer version.")]
    Damaged,
    #[error("The facts were encrypted with more than {MAX_SALTS} different keys.")]
    TooManySalts,
    /// With the name of the browser's exception.
    #[error("WebCrypto failed: {}.", .0.as_deref().unwrap_or("no reason given"))]
    Refused(Option<String>),
}

/// What a right passphrase gives.
pub struct Unlocked {
    pub key: CipherKey,
    /// To be stored, if there was none, before any fact is encrypted.
    pub header: Header,
    /// For `Vault::unlock`. Facts that were imported under another passphrase are left out.
    pub known: Vec<(String, String)>,
}

/// Checks the passphrase against the header, or with no header makes one, and decrypts what it can.
pub async fn unlock(
    passphrase: &str,
    header: Option<Header>,
    ciphertexts: Vec<String>,
) -> Result<Unlocked, CipherError> {
    let salt = match &header {
        Some(header) => parts(&header.check).map(|[salt, ..]| salt)?,
        None => new_salt()?,
    };
    let key = CipherKey::derive(passphrase, salt).await?;
    if let Some(header) = &header {
        key.decrypt(&header.check).await?;
    }
    let any_encrypted = !ciphertexts.is_empty();
    let known = key.decrypt_all(ciphertexts).await;
    let mut header = match header {
        Some(header) => header,
        // A typing mistake must not become the passphrase.
        None if any_encrypted && known.is_empty() => return Err(CipherError::WrongForImport),
        None => Header { check: key.encrypt("snappy-brain").await?, key_pair: None },
    };
    if header.key_pair.is_none() {
        let (public, private) = new_pair().await?;
        let private = export("pkcs8", &private).await?;
        header.key_pair = Some(format!("{public}.{}", key.encrypt(&private).await?));
    }
    Ok(Unlocked { key, header, known })
}

/// Encrypts without the passphrase what only the passphrase can decrypt.
pub async fn seal(key_pair: &str, plaintext: &str) -> Result<String, CipherError> {
    let (public, private) = key_pair.split_once('.').ok_or(CipherError::Damaged)?;
    let (sender, throwaway) = new_pair().await?;
    Ok(format!("v2.{sender}.{}.{private}", encipher(&agree(public, &throwaway).await?, plaintext).await?))
}

/// A passphrase, as keys that no script can extract.
pub struct CipherKey {
    material: CryptoKey,
    /// The salt of new ciphertexts.
    salt: Vec<u8>,
    by_salt: RefCell<Vec<(Vec<u8>, CryptoKey)>>,
}

impl CipherKey {
    pub async fn derive(passphrase: &str, salt: Vec<u8>) -> Result<Self, CipherError> {
        if passphrase.is_empty() {
            return Err(CipherError::EmptyPassphrase);
        }
        // Keyboards differ in whether é is one character or two.
        let passphrase = String::from(js_sys::JsString::from(passphrase).normalize("NFC"));
        let bytes = Uint8Array::from(passphrase.as_bytes());
        let usages = Array::of1(&"deriveKey".into());
        let material = settle(crypto()?.subtle().import_key_with_str("raw", &bytes, "PBKDF2", false, &usages)).await?;
        let key = Self { material: material.unchecked_into(), salt, by_salt: RefCell::default() };
        key.for_salt(&key.salt).await?;
        Ok(key)
    }

    pub async fn encrypt(&self, plaintext: &str) -> Result<String, CipherError> {
        Ok(format!("v1.{}.{}", hex(&self.salt), encipher(&self.for_salt(&self.salt).await?, plaintext).await?))
    }

    /// Decrypts what this passphrase encrypted, or what was sealed for it, in any browser.
    pub async fn decrypt(&self, ciphertext: &str) -> Result<String, CipherError> {
        let ["v2", sender, iv, data, private] = ciphertext.splitn(5, '.').collect::<Vec<_>>()[..] else {
            return self.decrypt_own(ciphertext).await;
        };
        let private = import("pkcs8", &self.decrypt_own(private).await?, &Array::of1(&"deriveKey".into())).await?;
        decipher(&agree(sender, &private).await?, &unhex(iv)?, &unhex(data)?).await
    }

    async fn decrypt_own(&self, ciphertext: &str) -> Result<String, CipherError> {
        let [salt, iv, data] = parts(ciphertext)?;
        decipher(&self.for_salt(&salt).await?, &iv, &data).await
    }

    /// The ciphertexts that this passphrase opens, each with its plaintext.
    pub async fn decrypt_all(&self, ciphertexts: Vec<String>) -> Vec<(String, String)> {
        let mut known = Vec::new();
        for ciphertext in ciphertexts {
            if let Ok(plaintext) = self.decrypt(&ciphertext).await {
                known.push((ciphertext, plaintext));
            }
        }
        known
    }

    async fn for_salt(&self, salt: &[u8]) -> Result<CryptoKey, CipherError> {
        if let Some((_, key)) = self.by_salt.borrow().iter().find(|(known, _)| known == salt) {
            return Ok(key.clone());
        }
        if self.by_salt.borrow().len() >= MAX_SALTS {
            return Err(CipherError::TooManySalts);
        }
        let pbkdf2 = Pbkdf2Params::new_with_str("PBKDF2", "SHA-256", ROUNDS, &Uint8Array::from(salt));
        let key = derive_aes(&pbkdf2, &self.material).await?;
        self.by_salt.borrow_mut().push((salt.into(), key.clone()));
        Ok(key)
    }
}

/// `IV.DATA`
async fn encipher(key: &CryptoKey, plaintext: &str) -> Result<String, CipherError> {
    let (iv, bytes) = (random(12)?, Uint8Array::from(plaintext.as_bytes()));
    let data = settle(crypto()?.subtle().encrypt_with_object_and_buffer_source(&gcm(&iv), key, &bytes)).await?;
    Ok(format!("{}.{}", hex(&iv), hex(&Uint8Array::new(&data).to_vec())))
}

async fn decipher(key: &CryptoKey, iv: &[u8], data: &[u8]) -> Result<String, CipherError> {
    let bytes = Uint8Array::from(data);
    let plain = settle(crypto()?.subtle().decrypt_with_object_and_buffer_source(&gcm(iv), key, &bytes)).await;
    String::from_utf8(Uint8Array::new(&plain.map_err(|_| CipherError::WrongPassphrase)?).to_vec())
        .map_err(|_| CipherError::Damaged)
}

fn curve() -> Object {
    js::object(&[("name", &"ECDH".into()), ("namedCurve", &"P-256".into())]).unchecked_into()
}

/// The public key in hexadecimal, and the private one.
async fn new_pair() -> Result<(String, CryptoKey), CipherError> {
    let usages = Array::of1(&"deriveKey".into());
    let pair = settle(crypto()?.subtle().generate_key_with_object(&curve(), true, &usages)).await?;
    Ok((
        export("raw", js::get(&pair, "publicKey").unchecked_ref()).await?,
        js::get(&pair, "privateKey").unchecked_into(),
    ))
}

async fn export(format: &str, key: &CryptoKey) -> Result<String, CipherError> {
    Ok(hex(&Uint8Array::new(&settle(crypto()?.subtle().export_key(format, key)).await?).to_vec()))
}

async fn import(format: &str, key: &str, usages: &Array) -> Result<CryptoKey, CipherError> {
    let bytes = Uint8Array::from(unhex(key)?.as_slice());
    Ok(settle(crypto()?.subtle().import_key_with_object(format, &bytes, &curve(), false, usages))
        .await?
        .unchecked_into())
}

/// The AES key that two pairs share.
async fn agree(public: &str, private: &CryptoKey) -> Result<CryptoKey, CipherError> {
    let public = import("raw", public, &Array::new()).await?;
    derive_aes(js::object(&[("name", &"ECDH".into()), ("public", &public)]).unchecked_ref(), private).await
}

async fn derive_aes(method: &Object, from: &CryptoKey) -> Result<CryptoKey, CipherError> {
    let (aes, usages) = (AesKeyGenParams::new("AES-GCM", 256), Array::of2(&"encrypt".into(), &"decrypt".into()));
    let call = crypto()?.subtle().derive_key_with_object_and_object(method, from, &aes, false, &usages);
    Ok(settle(call).await?.unchecked_into())
}

pub fn new_salt() -> Result<Vec<u8>, CipherError> {
    random(16)
}

/// The salt, the IV and the data of a `v1` ciphertext.
fn parts(ciphertext: &str) -> Result<[Vec<u8>; 3], CipherError> {
    let ["v1", salt, iv, data] = ciphertext.split('.').collect::<Vec<_>>()[..] else {
        return Err(CipherError::Damaged);
    };
    Ok([unhex(salt)?, unhex(iv)?, unhex(data)?])
}

/// An insecure origin has `crypto`, but no `crypto.subtle`.
fn crypto() -> Result<Crypto, CipherError> {
    let crypto = Some(js::global("crypto")).filter(|it| it.is_object() && js::get(it, "subtle").is_object());
    Ok(crypto.ok_or(CipherError::Unavailable)?.unchecked_into())
}

fn random(count: usize) -> Result<Vec<u8>, CipherError> {
    let mut bytes = vec![0; count];
    crypto()?.get_random_values_with_u8_array(&mut bytes).map_err(refusal)?;
    Ok(bytes)
}

fn gcm(iv: &[u8]) -> AesGcmParams {
    AesGcmParams::new("AES-GCM", &Uint8Array::from(iv))
}

async fn settle(call: Result<Promise, JsValue>) -> Result<JsValue, CipherError> {
    JsFuture::from(call.map_err(refusal)?).await.map_err(refusal)
}

fn refusal(error: JsValue) -> CipherError {
    CipherError::Refused(js::get(&error, "name").as_string())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).filter_map(|half| char::from_digit(half.into(), 16)).collect()
}

fn unhex(text: &str) -> Result<Vec<u8>, CipherError> {
    let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    (0..text.len()).step_by(2).map(|at| byte(at).ok_or(CipherError::Damaged)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use js_sys::Reflect;
    use wasm_bindgen_test::wasm_bindgen_test;

    /// "花生 allergy" under the passphrase "café", encrypted by Node's `crypto` module.
    const FIXTURE: &str = "v1.c26cda0188df08924b64562625982dcf.933a0213da906a497f6a04b1.b93a1cc7e8cfc0f22a07f36904c16b47f9f94b795f81efdd4d4062a102cd";

    #[wasm_bindgen_test]
    async fn a_ciphertext_from_elsewhere_needs_only_its_passphrase() {
        let Unlocked { known, .. } = unlock("cafe\u{301}", None, vec![FIXTURE.into(), "v1.zz".into()]).await.unwrap();
        assert_eq!(known, [(FIXTURE.into(), "花生 allergy".into())]);
        assert_eq!(unlock("cafe", None, vec![FIXTURE.into()]).await.err().unwrap(), CipherError::WrongForImport);
    }

    #[wasm_bindgen_test]
    async fn only_the_passphrase_that_was_set_unlocks() {
        let Unlocked { key, header, .. } = unlock("right", None, vec![]).await.unwrap();
        let ciphertext = key.encrypt("asthma").await.unwrap();
        assert_ne!(key.encrypt("asthma").await.unwrap(), ciphertext);
        assert!(!key.for_salt(&key.salt).await.unwrap().extractable());
        let stored = vec![ciphertext.clone(), FIXTURE.into()];
        assert_eq!(
            unlock("wrong", Some(header.clone()), stored.clone()).await.err().unwrap(),
            CipherError::WrongPassphrase
        );
        assert_eq!(unlock("right", Some(header), stored).await.unwrap().known, [(ciphertext, "asthma".into())]);
    }

    #[wasm_bindgen_test]
    async fn what_is_sealed_needs_only_the_passphrase() {
        let header = unlock("right", None, vec![]).await.unwrap().header;
        let sealed = seal(&header.key_pair.unwrap(), "bail").await.unwrap();
        assert_eq!(unlock("wrong", None, vec![sealed.clone()]).await.err().unwrap(), CipherError::WrongForImport);
        assert_eq!(unlock("right", None, vec![sealed.clone()]).await.unwrap().known, [(sealed, "bail".into())]);
    }

    #[wasm_bindgen_test]
    async fn damage_is_noticed() {
        let key = CipherKey::derive("café", parts(FIXTURE).unwrap()[0].clone()).await.unwrap();
        assert_eq!(key.decrypt(&format!("{FIXTURE}00")).await.unwrap_err(), CipherError::WrongPassphrase);
        for damaged in ["", "v1.00.00", "v1.0.0.0", "v1.é.00.00", &FIXTURE.replace("v1", "v2")] {
            assert_eq!(key.decrypt(damaged).await.unwrap_err(), CipherError::Damaged);
        }
        assert_eq!(unlock("", None, vec![]).await.err().unwrap().to_string(), "The passphrase must not be empty.");
    }

    #[wasm_bindgen_test]
    fn an_insecure_origin_is_explained() {
        let crypto: js_sys::Object = crypto().unwrap().unchecked_into();
        let hidden = js_sys::JSON::parse(r#"{"configurable": true}"#).unwrap();
        Reflect::define_property(&crypto, &"subtle".into(), hidden.unchecked_ref()).unwrap();
        let salt = new_salt();
        Reflect::delete_property(&crypto, &"subtle".into()).unwrap();
        assert_eq!(salt.unwrap_err(), CipherError::Unavailable);
    }
}
