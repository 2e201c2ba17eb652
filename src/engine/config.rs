//! Settings in layers: the defaults, the host's config, then the fields that the owner saved.
//!
//! The server's key is no part of that order. Each key belongs to the server that it was given for, and is in force
//! only while that server is.

use super::connection::Connection;
use super::queue::Queue;
use super::shared::{Deleted, Shared};
use crate::code::Code;
use crate::draft::identity;
use crate::json::{self, Lookup, Map, Value};
use crate::llm::Status;
use crate::port::{ArchiveAsk, Ask};
use crate::settings::{Patch, ReplyRule, Settings};
use crate::store::{Author, Kind, Record, StoreError};
use crate::text;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;
use thiserror::Error;

/// One record per field, so that two tabs that change different fields cannot undo each other.
const SAVED: Kind = Kind("setting");

const DELETED: &str = "This site deleted the brain's stored data, as some logouts do, so replies are off. \
    Check your settings and who has asked not to be messaged, then turn them on again.";

const POSES: &str = "says that you are the one writing, so it would never be sent.";

/// The model and the port that a host sends until someone sets it up.
#[derive(Clone, Copy)]
pub struct Placeholders {
    pub model: &'static str,
    pub port: u16,
}

const KEY: &str = "llmApiKey";
/// The id of the [`KeyOwner`] among the saved fields.
const KEY_OWNER: &str = "keyServer";

/// The server that the saved key was given for.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct KeyOwner {
    server: String,
    /// Which key, since another tab's changes can arrive one by one.
    hash: u32,
}

impl KeyOwner {
    fn new(key: &str, server: String) -> Self {
        Self { server, hash: text::hash(key) as u32 }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct SetUp(bool);

impl Record for SetUp {
    const KIND: Kind = Kind("setup");
}

#[derive(Default)]
struct Layers {
    /// `window.__SNAPPY_CONFIG__`.
    page: Patch,
    /// What came with the host's latest request.
    request: Patch,
    /// What was passed to `create`.
    options: Patch,
    saved: Patch,
    /// The store's version of `saved`.
    version: Option<u64>,
    key_owner: Option<KeyOwner>,
    /// `page` and `options` have been given.
    is_configured: bool,
}

impl Layers {
    fn all(&self) -> [&Patch; 4] {
        [&self.page, &self.request, &self.options, &self.saved]
    }

    /// Whether a move to this server takes the owner away from the saved key's.
    fn leaves_key_behind(&self, server: &str) -> bool {
        self.saved.api_key().is_some_and(|key| !key.is_empty())
            && server != Settings::server_of(&self.all())
            && self.key_owner.as_ref().is_none_or(|owner| owner.server != server)
    }

    /// The topmost key that was given for this server. If there is none, the error has whether there are others.
    fn key_for(&self, server: &str) -> Result<&str, bool> {
        let Self { page, request, options, saved, key_owner, .. } = self;
        let is_named_by = |layers: &[&Patch]| Settings::server_of(layers) == server;
        let keys = [
            saved.api_key().map(|key| (key, *key_owner == Some(KeyOwner::new(key, server.into())))),
            options.api_key().map(|key| (key, is_named_by(&[page, options]))),
            request.api_key().map(|key| (key, is_named_by(&[page, request]))),
            page.api_key().map(|key| (key, is_named_by(&[page]))),
        ];
        let found = keys.into_iter().flatten().find(|(key, is_its_own)| *is_its_own || key.is_empty());
        found.map(|(key, _)| key).ok_or(keys.iter().any(Option::is_some))
    }
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct ValidationResult {
    pub valid: bool,
    /// Each starts with the name of its field.
    pub errors: Vec<String>,
}

impl<T> From<Result<T, ConfigError>> for ValidationResult {
    fn from(result: Result<T, ConfigError>) -> Self {
        let errors = match result {
            Ok(_) => Vec::new(),
            Err(ConfigError::Invalid(errors)) => errors,
            Err(error) => vec![error.to_string()],
        };
        Self { valid: errors.is_empty(), errors }
    }
}

/// Why settings are not taken.
#[derive(Debug, PartialEq, Error)]
pub enum ConfigError {
    /// A sentence for each setting.
    #[error("{}", .0.join(" "))]
    Invalid(Vec<String>),
    /// With the setting's name.
    #[error("{0} could not be saved. {1}")]
    NotSaved(String, StoreError),
    #[error(transparent)]
    Storage(#[from] StoreError),
}

pub struct Configuration {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    connection: Rc<Connection>,
    layers: RefCell<Layers>,
}

impl Configuration {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, connection: &Rc<Connection>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            queue: queue.clone(),
            connection: connection.clone(),
            layers: RefCell::default(),
        })
    }

    /// Takes the page's config and the caller's, either of which may be null. Only a fault in the caller's is an error.
    pub fn configure(&self, page: &Value, options: &Value) -> Result<(), ConfigError> {
        self.layers.borrow_mut().page = self.read_leniently(page);
        self.refresh();
        if !options.is_null() {
            let (patch, mut errors) = Patch::read(options);
            let mut layers = self.layers.borrow_mut();
            errors.extend(Settings::resolve(&[&layers.page, &patch, &layers.saved]).1);
            if !errors.is_empty() {
                return Err(ConfigError::Invalid(errors.iter().map(ToString::to_string).collect()));
            }
            layers.options = patch;
        }
        self.layers.borrow_mut().is_configured = true;
        self.apply_settings();
        Ok(())
    }

    /// Takes the config that the host sends with each request.
    pub fn take_request_config(&self, config: &Value, placeholders: Placeholders) {
        let patch = self.without_placeholders(self.read_leniently(config), placeholders);
        if config.is_object() && patch != self.layers.borrow().request {
            self.layers.borrow_mut().request = patch;
            self.apply_settings();
        }
    }

    /// A host that was never set up sends its own defaults. They are tried only where no other server is known to work.
    fn without_placeholders(&self, mut patch: Patch, Placeholders { model, port }: Placeholders) -> Patch {
        let (server, layers) = (self.connection.server(), self.layers.borrow());
        let has = |patch: &Patch, key: &str, value: Value| patch.entries().get(key) == Some(&value);
        if has(&patch, "modelName", model.into()) && !server.catalog.models.iter().any(|it| it == model) {
            patch.remove("modelName");
        }
        let is_down = server.problem.is_some_and(|problem| problem.code == Code::Unreachable);
        let is_untried = server.status == Status::Disconnected && !is_down;
        let names_a_port = |patch: &Patch| patch.entries().contains_key("llmPort");
        let takes_port = match has(&layers.request, "llmPort", port.into()) {
            true => !is_down,
            // A host that sent another port before has been given this one on purpose.
            false => is_down || names_a_port(&layers.request) || is_untried && !names_a_port(&layers.page),
        };
        let named = Settings::server_of(&[&patch]);
        let is_placeholder = ["localhost", "127.0.0.1"].iter().any(|host| named == format!("http://{host}:{port}"));
        if !takes_port && is_placeholder {
            ["llmEndpoint", "llmPort"].into_iter().for_each(|key| patch.remove(key));
        }
        patch
    }

    fn read_leniently(&self, config: &Value) -> Patch {
        let (patch, errors) = Patch::read(config);
        for error in errors.iter().filter(|_| !config.is_null()) {
            self.shared.events.warn(format!("A setting of the host's is ignored: {error}"));
        }
        patch
    }

    /// Picks up what another tab saved.
    pub fn refresh(&self) -> Rc<Settings> {
        self.shared.store.refresh();
        if self.shared.store.progress.was_deleted.take() {
            self.shared.restore_mutes();
            self.shared.keep("", &Deleted(true));
            self.set_enabled(false);
        }
        let version = self.shared.store.version(SAVED);
        if version.is_some() && std::mem::replace(&mut self.layers.borrow_mut().version, version) == version {
            return self.shared.settings();
        }
        let (mut values, mut key_owner) = (Map::new(), None);
        for key in self.shared.store.ids(SAVED) {
            self.shared.store.read(SAVED, &key, &mut |value| {
                if key == KEY_OWNER {
                    return json::from_value(value).map(|owner| key_owner = Some(owner)).is_ok();
                }
                let (patch, errors) = Patch::read(&json::object([(&key, value.clone())]));
                values.extend(patch.entries().clone());
                errors.is_empty()
            });
        }
        if values != *self.layers.borrow().saved.entries() || key_owner != self.layers.borrow().key_owner {
            self.layers.borrow_mut().key_owner = key_owner;
            self.layers.borrow_mut().saved = Patch::read(&values.into()).0;
            self.apply_settings();
        } else if self.adopt_saved_key() {
            self.apply_settings();
        }
        self.shared.settings()
    }

    pub(super) fn saved(&self) -> Map<String, Value> {
        self.refresh();
        self.layers.borrow().saved.entries().clone()
    }

    pub fn validate(&self, change: &Value) -> Result<Patch, ConfigError> {
        let (patch, settings) = (self.check(change)?, self.shared.settings());
        let name = patch.entries().get("ownerName").and_then(Value::as_str).unwrap_or(&settings.owner_name);
        let mut posing = patch.new_replies(&settings);
        posing.retain(|(setting, reply)| setting != "disclosureNote" && identity::poses_as_owner(reply, "", name));
        let errors: Vec<_> = posing.iter().map(|(setting, _)| format!("{setting} {POSES}")).collect();
        if errors.is_empty() { Ok(patch) } else { Err(ConfigError::Invalid(errors)) }
    }

    /// Why the rule at this place can never fire under these settings, as a sentence for the owner.
    pub fn why_idle(settings: &Settings, place: usize) -> Option<String> {
        let rule = settings.reply_rules.get(place)?;
        if rule.pattern.as_str().is_some_and(|words| words.trim().is_empty()) {
            return Some("This rule has no words to match.".into());
        } else if identity::poses_as_owner(&rule.reply, "", &settings.owner_name) {
            return Some(format!("This reply {POSES}"));
        }
        let winner = ReplyRule::outranked_by(&settings.reply_rules, place)?;
        let words = winner.pattern.as_str().unwrap_or(winner.pattern.text("regex"));
        Some(format!(
            "The rule for “{}” always answers first, so this one would never fire. Give it other words or a higher priority.",
            words.trim()
        ))
    }

    /// What an imported file's settings must pass. An earlier release may have stored what [`Self::validate`] refuses.
    pub(super) fn check(&self, change: &Value) -> Result<Patch, ConfigError> {
        self.refresh();
        let (patch, mut errors) = Patch::read(change);
        let layers = self.layers.borrow();
        let conflict = Settings::resolve(&[&layers.all()[..], &[&patch]].concat()).1;
        let touches_it = ["llmEndpoint", "allowRemoteEndpoint"].iter().any(|key| patch.entries().contains_key(*key));
        errors.extend(conflict.filter(|_| touches_it));
        let mut errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
        for (name, _) in patch.new_replies(&self.shared.settings()).iter().filter(|it| identity::claims_human(it.1, ""))
        {
            errors.push(format!("{name} claims to be human, so it would never be sent."));
        }
        if errors.is_empty() { Ok(patch) } else { Err(ConfigError::Invalid(errors)) }
    }

    /// All or nothing.
    pub fn update(&self, change: &Value) -> Result<(), ConfigError> {
        self.store(&self.validate(change)?)
    }

    pub(super) fn store(&self, patch: &Patch) -> Result<(), ConfigError> {
        if self.shared.store.is_available() {
            return self.save(patch, Author::Owner);
        }
        self.shared.events.warn("This page has no storage. Changed settings last only until the page closes.".into());
        self.save(patch, Author::Brain)
    }

    pub(super) fn set_knowledge(&self, knowledge: String) -> Result<(), ConfigError> {
        self.update(&json::object([("ownerKnowledge", knowledge.into())]))
    }

    /// The switch works even when storage is full.
    pub fn set_enabled(&self, enabled: bool) {
        let _kept_in_memory_at_worst = self.save(&Patch::of("enabled", enabled.into()), Author::Brain);
    }

    fn save(&self, patch: &Patch, author: Author) -> Result<(), ConfigError> {
        let server = Settings::server_of(&[&self.layers.borrow().all()[..], &[patch]].concat());
        let drops_key = self.layers.borrow().leaves_key_behind(&server);
        self.shared.store.transact(|| {
            match patch.api_key() {
                Some(key) => self.save_key_owner(&KeyOwner::new(key, server.clone()), author)?,
                None if drops_key => self.shared.store.remove(SAVED, KEY)?,
                None => {}
            }
            patch.entries().iter().try_for_each(|(key, value)| {
                let written = self.shared.store.write(SAVED, key, value.clone(), author, self.shared.now());
                written.map_err(|cause| ConfigError::NotSaved(key.clone(), cause))
            })
        })?;
        self.refresh();
        self.connection.end_backoff();
        Ok(())
    }

    fn save_key_owner(&self, owner: &KeyOwner, author: Author) -> Result<(), ConfigError> {
        let written = self.shared.store.write(SAVED, KEY_OWNER, json::to_value(owner), author, self.shared.now());
        written.map_err(|cause| ConfigError::NotSaved(KEY.into(), cause))
    }

    /// An earlier release did not note a key's server. It is the one in force when the key is first read.
    fn adopt_saved_key(&self) -> bool {
        let mut layers = self.layers.borrow_mut();
        let is_due = layers.key_owner.is_none() && layers.is_configured && self.shared.store.progress.is_loaded();
        let Some(key) = layers.saved.api_key().filter(|key| is_due && !key.is_empty()) else { return false };
        let owner = KeyOwner::new(key, Settings::server_of(&layers.all()));
        let _kept_in_memory_at_worst = self.save_key_owner(&owner, Author::Brain);
        layers.key_owner = Some(owner);
        true
    }

    /// The layers in order, and then the key of their server.
    fn resolve(&self) -> Settings {
        let layers = self.layers.borrow();
        let (keyless, conflict) = Settings::resolve(&layers.all());
        conflict.into_iter().for_each(|conflict| self.shared.events.warn(conflict.to_string()));
        let key = layers.key_for(keyless.base_url());
        if key == Err(true) {
            let server = keyless.base_url();
            self.shared.events.warn(format!("{KEY} was given for another server, so it is not sent to {server}."));
        }
        let key = Patch::of(KEY, key.unwrap_or_default().into());
        Settings::resolve(&[&layers.all()[..], &[&key]].concat()).0
    }

    /// Whether the owner has been through the first run, or has skipped it.
    pub fn is_set_up(&self) -> bool {
        self.shared.store.get::<SetUp>("done").0
    }

    pub fn finish_set_up(&self) {
        self.shared.keep("done", &SetUp(true));
        self.shared.events.changed();
    }

    fn apply_settings(&self) {
        self.adopt_saved_key();
        let new = Rc::new(self.resolve());
        let old = self.shared.replace_settings(new.clone());
        self.connection.follow_settings(&old, &new);
        if old.retention_days != new.retention_days {
            self.shared.port.tell(Ask::Archive(ArchiveAsk::Retain { days: new.retention_days }));
        }
        if self.shared.store.get::<Deleted>("").0 {
            match new.enabled {
                true => self.shared.keep("", &Deleted(false)),
                false => self.shared.events.warn(DELETED.into()),
            }
        }
        if !new.enabled {
            self.queue.stop(&|_| true, &Code::Disabled.because("Automatic replies were turned off."));
        }
        self.shared.events.changed();
    }
}
