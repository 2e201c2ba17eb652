//! What a record is, and the text in which it is stored: `{"v": 1, "at": TIME, "data": DATA}`.

use crate::json::{self, Lookup, Value};
use crate::time::Millis;
use serde::{Serialize, de::DeserializeOwned};
use thiserror::Error;

const VERSION: u64 = 1;

/// What a record holds. Its key is this name, a colon and an id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kind(pub &'static str);

impl Kind {
    pub const SETTING: Self = Self("setting");
    pub const STANDING: Self = Self("standing");
    pub const SPELLINGS: Self = Self("spellings");
    pub const INBOX: Self = Self("inbox");
    pub const CHAT: Self = Self("chat");
    pub const TAB: Self = Self("tab");
    /// How each model did on its checks.
    pub const MODEL: Self = Self("model");
    /// Replies in the making.
    pub const WORKING: Self = Self("working");
    /// Records that could not be read, under their old key and a hash.
    pub const ASIDE: Self = Self("aside");

    pub(super) fn key(self, id: &str) -> String {
        [self.0, ":", id].concat()
    }

    pub(super) fn has(self, key: &str) -> bool {
        self.id_in(key).is_some()
    }

    pub(super) fn id_in(self, key: &str) -> Option<&str> {
        key.strip_prefix(self.0)?.strip_prefix(':')
    }
}

/// The off switch, an opt-out or a crisis may be in it.
pub(super) fn is_vital(key: &str) -> bool {
    [Kind::SETTING, Kind::STANDING, Kind::SPELLINGS, Kind::INBOX].iter().any(|kind| kind.has(key))
}

/// Every reply changes it several times.
pub(super) fn is_working_state(key: &str) -> bool {
    [Kind::CHAT, Kind::TAB, Kind::WORKING].iter().any(|kind| kind.has(key))
}

/// One that equals its default is not stored.
pub trait Record: Serialize + DeserializeOwned + Default {
    const KIND: Kind;
}

/// Why a stored text cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub enum Unreadable {
    #[error("is from a newer release")]
    Newer,
    #[error("is damaged")]
    Damaged,
}

pub(super) fn wrap(data: &Value, at: Millis) -> String {
    format!("{{\"v\":{VERSION},\"at\":{at},\"data\":{data}}}")
}

pub(super) fn data_of(raw: &str) -> Result<Value, Unreadable> {
    let mut record = json::parse(raw).map_err(|_| Unreadable::Damaged)?;
    match record.at("v").as_u64() {
        Some(VERSION) => Ok(record.get_mut("data").map(Value::take).unwrap_or_default()),
        Some(later) if later > VERSION => Err(Unreadable::Newer),
        _ => Err(Unreadable::Damaged),
    }
}

/// When it was written. The rest is not parsed.
pub(super) fn time_of(raw: &str) -> Millis {
    let digits = raw.split_once("\"at\":").and_then(|(_, rest)| rest.split(',').next());
    digits.and_then(|digits| digits.parse().ok()).unwrap_or_default()
}

pub(super) fn has_same_data(one: &str, other: &str) -> bool {
    let data = |raw| str::split_once(raw, "\"data\":").map(|(_, data)| data);
    data(one) == data(other)
}
