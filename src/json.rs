//! JSON as JavaScript writes it.

use serde::{Serialize, de::DeserializeOwned};
pub use serde_json::{Error as JsonError, Map, Value, json};
use std::borrow::Cow;

/// Parses as `JSON.parse` does, and allows a byte order mark. Half an emoji becomes U+FFFD.
pub fn parse(text: &str) -> Result<Value, JsonError> {
    serde_json::from_str(&mend_surrogates(text.trim_start_matches('\u{feff}')))
}

pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, JsonError> {
    T::deserialize(value)
}

/// An object of these fields, in this order.
pub fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Object(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

/// Lookups that take a missing field, or one of another type, as empty.
pub trait Lookup {
    fn at(&self, key: &str) -> &Value;
    fn text(&self, key: &str) -> &str {
        self.at(key).as_str().unwrap_or_default()
    }
    fn list(&self, key: &str) -> &[Value] {
        self.at(key).as_array().map_or(&[], Vec::as_slice)
    }
}

impl Lookup for Value {
    fn at(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }
}

/// JavaScript writes a split emoji as a lone `\ud83d`, for which serde_json would reject the whole text.
fn mend_surrogates(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(text);
    let mut at = 0;
    while let Some(gap) = text.as_bytes().get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += gap;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_costs_one_character() {
        let parsed = parse("\u{feff}[\"a\\ud83d\", \"\\ud83d\\ude00\\ude00\", \"\\\\ud83d\"]");
        assert_eq!(parsed.unwrap(), json!(["a\u{fffd}", "😀\u{fffd}", "\\ud83d"]));
    }
}
