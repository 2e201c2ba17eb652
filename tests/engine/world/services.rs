//! The rest of what a browser does for the engine: the archive, locks, a cipher and the host's tools.

use super::Caller;
use snappy_brain::facts::vault::Header;
use snappy_brain::json::{Value, json};
use snappy_brain::memory::Message;
use snappy_brain::memory::archive::{ArchivedChat, Occurrences, Origin};
use snappy_brain::port::{ArchiveAsk, Ask, AskError, CryptoAsk, PortAnswer};
use snappy_brain::text;
use snappy_brain::time::Millis;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Services {
    /// As on an insecure origin.
    pub lacks_locks: bool,
    /// What every tool returns. With `None` they never do.
    pub tool_result: Option<Result<Value, String>>,
    /// The arguments and the contact of each call.
    pub tool_calls: Vec<(Value, String)>,
    /// What the option `send` delivered, as contact and text.
    pub delivered: Vec<(String, String)>,
    /// What it throws in place of delivering.
    pub send_fault: Option<String>,
    /// What encrypting fails with.
    pub cipher_fault: Option<String>,
    pub encryptions: usize,
    /// The latest time before which the archive was told to delete.
    pub expired_before: Millis,
    pub(super) locks: Vec<(String, Caller)>,
    /// Each name starts with its account.
    archive: BTreeMap<String, ArchivedChat>,
    /// The passphrase that each page load holds.
    keys: BTreeMap<u64, String>,
}

impl Services {
    pub fn archived(&self, contact: &str) -> Vec<String> {
        self.archive.get(contact).into_iter().flat_map(ArchivedChat::messages).map(|message| message.text).collect()
    }

    pub(super) fn answer(&mut self, ask: Ask, caller: Caller, account: &str) -> Option<PortAnswer> {
        match ask {
            Ask::Archive(ask) => self.use_archive(ask, account),
            Ask::Crypto(ask) => self.use_cipher(ask, caller.0).map(value),
            Ask::Lock(name) => Some(PortAnswer::Value(Ok(self.lock(format!("{account}{name}"), caller)))),
            Ask::Tool { arguments, user_id, .. } => {
                self.tool_calls.push((arguments, user_id));
                self.tool_result.clone().map(value)
            }
            Ask::Send { user_id, text } | Ask::Reply { user_id, text } => {
                self.delivered.extend(self.send_fault.is_none().then_some((user_id, text)));
                Some(value(self.send_fault.clone().map_or(Ok(Value::Null), Err)))
            }
            Ask::Pause => Some(PortAnswer::Value(Ok(Value::Null))),
            Ask::Papers { .. } | Ask::Http(_) | Ask::Database(_) | Ask::Flush => None,
        }
    }

    pub(super) fn release(&mut self, caller: Caller) {
        self.locks.retain(|(_, holder)| *holder != caller);
    }

    pub(super) fn close_tab(&mut self, load: u64) {
        self.locks.retain(|(_, holder)| holder.0 != load);
    }

    /// A tab waits for its own hold on a name to end, so only another tab's makes it fail.
    fn lock(&mut self, name: String, caller: Caller) -> Value {
        if self.lacks_locks {
            return Value::Null;
        }
        let is_free = !self.locks.iter().any(|(held, holder)| *held == name && holder.0 != caller.0);
        self.locks.extend(is_free.then_some((name, caller)));
        is_free.into()
    }

    fn use_archive(&mut self, ask: ArchiveAsk, account: &str) -> Option<PortAnswer> {
        let key = |contact: &str| format!("{account}{contact}");
        let found = |contact: &str, find: &dyn Fn(&ArchivedChat) -> Vec<Message>| {
            PortAnswer::Messages(self.archive.get(&key(contact)).map(find).unwrap_or_default())
        };
        Some(match ask {
            ArchiveAsk::Add { contact, messages, origin } => {
                self.add(key(&contact), &messages, origin);
                return None;
            }
            ArchiveAsk::Retain { .. } => return None,
            ArchiveAsk::Expire { before } => {
                self.expired_before = before.max(self.expired_before);
                return None;
            }
            ArchiveAsk::Search { contact, query, limit } => found(&contact, &|it| it.search(&contact, &query, limit)),
            ArchiveAsk::Relevant { contact, message, exclude } => {
                found(&contact, &|it| it.relevant(&contact, &message, &exclude))
            }
            ArchiveAsk::Messages { contact } => found(&contact, &ArchivedChat::messages),
            ArchiveAsk::Contacts => {
                PortAnswer::Value(Ok(self.archive.keys().filter_map(|key| key.strip_prefix(account)).collect()))
            }
            ArchiveAsk::Import { contact, messages } => {
                PortAnswer::Value(Ok(self.add(key(&contact), &messages, Origin::Copy).into()))
            }
            ArchiveAsk::Forget { contact } => {
                self.archive.remove(&key(&contact));
                PortAnswer::Value(Ok(Value::Null))
            }
        })
    }

    fn add(&mut self, contact: String, messages: &[Message], origin: Origin) -> usize {
        let chat = self.archive.entry(contact).or_default();
        let added = chat.offer(messages, origin, &mut Occurrences::default(), &mut String::new());
        while !chat.index_some() {}
        added
    }

    fn use_cipher(&mut self, ask: CryptoAsk, load: u64) -> Option<Result<Value, String>> {
        match ask {
            CryptoAsk::DropKey => self.keys.remove(&load).and(None),
            CryptoAsk::Encrypt(_) if self.cipher_fault.is_some() => self.cipher_fault.clone().map(Err),
            CryptoAsk::Encrypt(plain) => {
                self.encryptions += 1;
                Some(self.keys.get(&load).map(|key| encrypt(key, &plain).into()).ok_or("Locked.".into()))
            }
            CryptoAsk::Seal { key_pair, plaintext } => Some(Ok((key_pair + &hex(&plaintext)).into())),
            CryptoAsk::Unlock { passphrase, header, ciphertexts } => {
                let check = header.map_or_else(|| encrypt(&passphrase, "check"), |header| header.check);
                let header = Header { check, key_pair: Some(encrypt(&passphrase, "")) };
                if decrypt(&passphrase, &header.check).is_none() {
                    return Some(Err("Wrong passphrase.".into()));
                }
                let known: Vec<_> = ciphertexts.iter().filter_map(|it| Some((it, decrypt(&passphrase, it)?))).collect();
                self.keys.insert(load, passphrase);
                Some(Ok(json!({"header": header, "known": known})))
            }
        }
    }
}

/// No cipher at all: it only hides the text from a search, and ties it to one passphrase.
fn encrypt(passphrase: &str, plain: &str) -> String {
    format!("test.{:x}.{}", text::hash(passphrase), hex(plain))
}

fn hex(plain: &str) -> String {
    plain.bytes().map(|byte| format!("{byte:02x}")).collect()
}

fn decrypt(passphrase: &str, ciphertext: &str) -> Option<String> {
    let hex = ciphertext.strip_prefix(&encrypt(passphrase, ""))?;
    let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok());
    String::from_utf8(bytes.collect::<Option<_>>()?).ok()
}

fn value(result: Result<Value, String>) -> PortAnswer {
    PortAnswer::Value(result.map_err(AskError::Failed))
}
