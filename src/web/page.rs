//! What the page gives at once: its clock, its storage and the host's history.

use super::{host_store, js};
use crate::engine::Host;
use crate::memory::host::HostHistory;
use crate::memory::store::Storage;
use crate::time::{LATEST, MINUTE, Millis, Now};
use gloo_storage::{LocalStorage, Storage as _};
use js_sys::{Array, Date};
use wasm_bindgen::{JsCast, JsValue};

pub fn now() -> Now {
    let date = Date::new_0();
    let steady = js::invoke(&js::global("performance"), "now", &[]).ok().and_then(|time| time.as_f64());
    Now {
        wall: (date.get_time() as Millis).clamp(0, LATEST),
        steady: steady.unwrap_or_default() as Millis,
        zone: -(date.get_timezone_offset() as Millis) * MINUTE,
    }
}

/// From WebCrypto, since two tabs must differ even where the page has replaced `Math.random`.
pub fn seed() -> u64 {
    let words = js_sys::Uint32Array::new_with_length(2);
    let _zeros_will_do = js::invoke(&js::global("crypto"), "getRandomValues", &[&words]);
    u64::from(words.get_index(0)) << 32 | u64::from(words.get_index(1))
}

pub struct Page {
    origin: String,
    /// The option `hostRecordsHistory`.
    records_history: Option<bool>,
}

impl Page {
    pub fn new(records_history: Option<bool>) -> Self {
        Self { origin: js::global("origin").as_string().unwrap_or_default(), records_history }
    }
}

impl Host for Page {
    fn history(&self, contact: &str) -> HostHistory {
        host_store::history(contact)
    }

    fn contacts(&self) -> Vec<String> {
        host_store::contacts()
    }

    /// Looked up each time, since bot.js may be injected after the brain.
    fn records_history(&self) -> bool {
        self.records_history.unwrap_or_else(|| js::global("__SNAPPY_MEMORY__").is_object())
    }

    fn matches(&self, source: &str, flags: &str, text: &str) -> bool {
        js::regex(source, flags).is_some_and(|regex| regex.test(text))
    }

    fn origin(&self) -> &str {
        &self.origin
    }
}

/// localStorage, the host's stand-in for it, or undefined where there is none.
pub struct PageStorage(JsValue);

impl PageStorage {
    pub fn new(stand_in: JsValue) -> Self {
        if stand_in.is_object() {
            return Self(stand_in);
        }
        // gloo-storage throws where storage is denied, so it is only asked where there is some.
        Self(if js::global("localStorage").is_object() { LocalStorage::raw().into() } else { JsValue::UNDEFINED })
    }

    /// The page may have thousands of keys. With real storage, JavaScript sifts them before any crosses into wasm.
    fn keys_like(&self, prefix: &str) -> Option<Array> {
        let plain: String =
            prefix.chars().take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | ':')).collect();
        let pattern = js::regex(&format!("^{plain}"), "").filter(|_| self.0.is_instance_of::<web_sys::Storage>())?;
        let test = js::invoke(&js::get(&pattern, "test"), "bind", &[&pattern]).ok()?;
        let keys = js::invoke(&js::global("Object"), "keys", &[&self.0]).ok()?;
        js::invoke(&keys, "filter", &[&test]).ok()?.dyn_into().ok()
    }

    fn call(&self, method: &str, arguments: &[&JsValue]) -> Result<JsValue, String> {
        js::invoke(&self.0, method, arguments).map_err(|thrown| match js::get(&thrown, "name").as_string().as_deref() {
            _ if self.0.is_undefined() => "This page has no storage.".into(),
            Some("QuotaExceededError") => "The page's storage is full.".into(),
            _ => format!("Storage failed: {}.", js::describe(&thrown).trim_end_matches('.')),
        })
    }
}

impl Storage for PageStorage {
    fn get(&self, key: &str) -> Result<Option<String>, String> {
        self.call("getItem", &[&key.into()]).map(|value| value.as_string())
    }

    fn set(&self, key: &str, value: &str) -> Result<(), String> {
        self.call("setItem", &[&key.into(), &value.into()]).map(drop)
    }

    fn remove(&self, key: &str) -> Result<(), String> {
        self.call("removeItem", &[&key.into()]).map(drop)
    }

    fn keys(&self, prefix: &str) -> Vec<String> {
        let keys = self.keys_like(prefix).unwrap_or_else(|| {
            let count = js::get(&self.0, "length").as_f64().unwrap_or_default() as u32;
            (0..count).filter_map(|at| self.call("key", &[&at.into()]).ok()).collect()
        });
        keys.iter().filter_map(|key| key.as_string()).filter(|key| key.starts_with(prefix)).collect()
    }
}
