//! Where one account's data is kept: localStorage and IndexedDB, or the option `storage`.

use super::indexed_db::{Records, storage_error};
use super::js;
use crate::store::{Database, Storage, StoreError};
use crate::text;
use gloo_storage::{LocalStorage, Storage as _};
use js_sys::Array;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::AbortSignal;

const NAME: &str = "snappy_brain";
/// In a storage that the host gave, the name of the archive that belongs to it.
const ARCHIVE: &str = "archive";

#[derive(Clone)]
pub struct PageStorage {
    /// localStorage, the host's stand-in for it, or undefined where there is none.
    items: JsValue,
    /// What the account's keys, databases and locks are named after.
    pub name: String,
    /// A storage that the host gave holds the records itself.
    pub records: Option<Rc<Records>>,
}

impl PageStorage {
    pub fn new(stand_in: JsValue, account: &str, lifetime: &AbortSignal) -> Self {
        let name = if account.is_empty() { NAME.into() } else { format!("{NAME}:@{:x}", text::hash(account)) };
        let local = js::global("localStorage");
        if stand_in.is_object() && stand_in != local {
            return Self { items: stand_in, name, records: None };
        }
        // gloo-storage throws where storage is denied, so it is only asked where there is some.
        let items = if local.is_object() { LocalStorage::raw().into() } else { JsValue::UNDEFINED };
        Self { items, records: Some(Records::new(&format!("{name}:records"), lifetime).into()), name }
    }

    /// A storage of the host's that is new, and names no account, gets an archive of its own.
    pub fn archive_name(&self, seed: u64) -> String {
        if self.records.is_some() || self.name != NAME {
            return self.name.clone();
        }
        self.get(ARCHIVE).ok().flatten().unwrap_or_else(|| {
            let is_new = self.keys("").iter().all(|key| key.starts_with('@'));
            let name = if is_new { format!("{NAME}:{seed:x}") } else { NAME.into() };
            let _another_name_next_time = self.set(ARCHIVE, &name);
            name
        })
    }

    pub async fn flush(&self) -> Result<(), StoreError> {
        js::settled(js::invoke(&self.items, "flush", &[])).await.map(drop).map_err(storage_error)
    }

    /// The page may have thousands of keys. With real storage, JavaScript sifts them before any crosses into wasm.
    fn keys_like(&self, prefix: &str) -> Option<Array> {
        let plain: String =
            prefix.chars().take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | ':' | '@')).collect();
        let is_real = self.items.is_instance_of::<web_sys::Storage>();
        let pattern = js::regex(&format!("^{plain}"), "").filter(|_| is_real)?;
        let test = js::bound(&pattern, "test").ok()?;
        let keys = js::invoke(&js::global("Object"), "keys", &[&self.items]).ok()?;
        js::invoke(&keys, "filter", &[&test]).ok()?.dyn_into().ok()
    }

    fn call(&self, method: &str, key: &str, value: Option<&str>) -> Result<JsValue, StoreError> {
        if self.items.is_undefined() {
            return Err(StoreError::Absent);
        }
        let key = JsValue::from([&self.name, ":", key].concat());
        let called = match value {
            Some(value) => js::invoke(&self.items, method, &[&key, &value.into()]),
            None => js::invoke(&self.items, method, &[&key]),
        };
        // A storage that is there and refuses may hold opt-outs, so it must not pass for none.
        called.map_err(|thrown| match storage_error(thrown.clone()) {
            StoreError::Absent => StoreError::Failed(js::describe(&thrown)),
            error => error,
        })
    }
}

impl Storage for PageStorage {
    fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.call("getItem", key, None).map(|value| value.as_string())
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        self.call("setItem", key, Some(value)).map(drop)
    }

    fn remove(&self, key: &str) -> Result<(), StoreError> {
        self.call("removeItem", key, None).map(drop)
    }

    fn keys(&self, prefix: &str) -> Vec<String> {
        let whole = [&self.name, ":", prefix].concat();
        let keys = self.keys_like(&whole).unwrap_or_else(|| {
            let count = js::get(&self.items, "length").as_f64().unwrap_or_default() as u32;
            (0..count).filter_map(|at| js::invoke(&self.items, "key", &[&at.into()]).ok()).collect()
        });
        keys.iter().filter_map(|key| Some([prefix, key.as_string()?.strip_prefix(&whole)?].concat())).collect()
    }

    fn database(&self) -> Option<&dyn Database> {
        Some(&**self.records.as_ref()?)
    }

    fn writes_behind(&self) -> bool {
        self.records.is_none() && js::get(&self.items, "flush").is_function()
    }
}
