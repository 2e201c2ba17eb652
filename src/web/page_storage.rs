//! The page's localStorage.

use super::js;
use crate::memory::store::Storage;
use gloo_storage::{LocalStorage, Storage as _};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};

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
