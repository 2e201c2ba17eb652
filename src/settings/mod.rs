//! The owner's settings. A [`Config`] can only come from values that passed their checks.

mod default_prompt;
mod endpoint;
mod error;
mod fields;
mod hours;
mod kind;
mod profile;
mod rules;
mod typed;

pub use default_prompt::*;
pub use error::{PatchError, SettingError};
pub use fields::{Config, DEFAULT_MODEL, FIELDS, Field, Key, SettingGroup, defaults};
pub use hours::{ActiveHours, DAYS};
pub use kind::SettingKind;
pub use profile::Profile;
pub(crate) use profile::with_profiles;
pub use rules::{ReplyRule, regex_from_json, regex_to_json};
pub use typed::{name_as_line, read_names};

use crate::json::{Lookup, Map, Value};
use endpoint::Address;
use serde::{Deserialize, Serialize};

/// Whether the model helps to check messages and drafts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ModelChecks {
    /// Once it has passed the built-in cases.
    #[default]
    Auto,
    On,
    Off,
}

/// Some settings, each valid by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch(Map<String, Value>);

impl Patch {
    /// The valid settings of an object, flat or shaped like the host's config.json, and an error for each invalid
    /// one. Other keys are never read: the host's config can hold a cloud key and cookies.
    pub fn read(source: &Value) -> (Self, Vec<PatchError>) {
        let (mut patch, mut errors) = (Map::new(), Vec::new());
        if !source.is_object() {
            errors.push(PatchError::NotAnObject);
        }
        // The later value wins.
        let mut given = Vec::new();
        for (key, value) in [source, source.at("ai")].into_iter().filter_map(Value::as_object).flatten() {
            match Key::of(key) {
                Key::Setting(field) => given.push((field.key, value)),
                // With a value that the setting could not take, such a key is the host's own.
                Key::Misspelt(field) if check(field, value).is_ok() => {
                    errors.push(PatchError::Misspelt { typed: key.clone(), meant: field.key });
                }
                Key::Misspelt(_) | Key::Foreign => {}
            }
        }
        for field in FIELDS {
            match given.iter().rfind(|(key, _)| *key == field.key).map(|(_, value)| check(field, value)) {
                Some(Ok(value)) => drop(patch.insert(field.key.into(), value)),
                Some(Err(cause)) => errors.push(PatchError::Invalid(field.key, cause)),
                None => {}
            }
        }
        (Self(patch), errors)
    }

    /// One setting, or none if the value is not valid.
    pub fn of(key: &str, value: Value) -> Self {
        Self::read(&crate::json::object([(key, value)])).0
    }

    /// The server's key, if this sets it. An empty one means none.
    pub fn api_key(&self) -> Option<&str> {
        self.0.get("llmApiKey")?.as_str()
    }

    pub fn remove(&mut self, key: &str) {
        self.0.shift_remove(key);
    }

    pub fn entries(&self) -> &Map<String, Value> {
        &self.0
    }

    /// The words to be sent as they stand that are in this patch and not yet in force, each after its setting's name.
    pub fn new_replies(&self, old: &Settings) -> Vec<(String, &str)> {
        let mut replies = Vec::new();
        for (key, value) in &self.0 {
            if matches!(key.as_str(), "holdingReply" | "disclosureNote") && value != old.values.at(key) {
                replies.push((key.clone(), value.as_str().unwrap_or_default()));
            }
        }
        let rules = self.0.get("replyRules").and_then(Value::as_array).into_iter().flatten();
        for (reply, place) in rules.map(|rule| rule.text("reply")).zip(1usize..) {
            if !old.reply_rules.iter().any(|rule| rule.reply == reply) {
                replies.push((format!("replyRules item {place}"), reply));
            }
        }
        replies
    }
}

/// The value in its stored form.
fn check(field: &Field, value: &Value) -> Result<Value, SettingError> {
    let value = field.kind.check(value)?;
    match (field.key, value.as_str().unwrap_or_default()) {
        ("profile", name) if !Profile::is_built(name) => Err(SettingError::ProfileNotBuilt(name.into())),
        ("systemPrompt", prompt) => Ok(follow_default(prompt).into()),
        _ => Ok(value),
    }
}

/// The settings in force.
#[derive(Clone, Debug)]
pub struct Settings {
    config: Config,
    values: Value,
    base_url: String,
}

impl Settings {
    /// The defaults, then each layer in turn. An endpoint that is not allowed is left at its default, with an error.
    pub fn resolve(layers: &[&Patch]) -> (Self, Option<PatchError>) {
        let mut values = defaults();
        let mut set = |key: &str, value: &Value| values.get_mut(key).map(|slot| *slot = value.clone());
        for (key, value) in layers.iter().flat_map(|layer| &layer.0) {
            set(key, value);
        }
        let config = Config::from_checked(&values);
        match Address::parse(&config.llm_endpoint) {
            Ok(address) if address.is_loopback() || config.allow_remote_endpoint => {
                (Self { base_url: address.base_url(config.llm_port), config, values }, None)
            }
            _ => {
                let local = Patch::of("llmEndpoint", "localhost".into());
                (Self::resolve(&[layers, &[&local]].concat()).0, Some(PatchError::RemoteEndpoint))
            }
        }
    }

    /// The URL of the server that these layers name, whether or not it is allowed.
    pub fn server_of(layers: &[&Patch]) -> String {
        let allowed = Patch::of("allowRemoteEndpoint", true.into());
        Self::resolve(&[layers, &[&allowed]].concat()).0.base_url
    }

    /// Every setting, by its key.
    pub fn values(&self) -> &Value {
        &self.values
    }

    /// The model server's URL, to which `/v1/...` is added.
    pub fn base_url(&self) -> &str {
        &self.base_url
    }

    /// The port that is written in `llmEndpoint`, where it outranks `llmPort`, and the endpoint without it.
    pub fn port_in_endpoint(&self) -> Option<(u16, String)> {
        Address::parse(&self.llm_endpoint).ok()?.split_port()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::resolve(&[]).0
    }
}

impl std::ops::Deref for Settings {
    type Target = Config;

    fn deref(&self) -> &Config {
        &self.config
    }
}

#[cfg(test)]
mod tests;
