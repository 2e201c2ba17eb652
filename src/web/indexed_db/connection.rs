//! IndexedDB as a map from strings to values, in which no call throws or waits for ever.

use crate::store::StoreError;
use crate::web::js;
use js_sys::{Array, Function, Promise};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, IdbDatabase, IdbFactory, IdbKeyRange, IdbObjectStore, IdbOpenDbRequest, IdbRequest, IdbTransaction,
    IdbTransactionMode,
};

const VERSION: u32 = 1;
/// How long to wait, in milliseconds. A request may be queued behind another tab's import.
const OPEN_PATIENCE: i32 = 4000;
const REQUEST_PATIENCE: i32 = 15_000;
/// So many keys or values cross into the page in one task.
const KEYS_AT_ONCE: u32 = 2000;
const VALUES_AT_ONCE: usize = 100;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, delay: i32) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
}

pub fn storage_error(thrown: JsValue) -> StoreError {
    match js::get(&thrown, "name").as_string().unwrap_or_default().as_str() {
        "QuotaExceededError" => StoreError::Full,
        "VersionError" => StoreError::Newer,
        "SecurityError" => StoreError::Absent,
        _ => StoreError::Failed(js::describe(&thrown)),
    }
}

impl From<JsValue> for StoreError {
    fn from(thrown: JsValue) -> Self {
        storage_error(thrown)
    }
}

/// A database with one object store. It is opened when it is needed, and again after it has closed or stalled.
pub struct OpenDatabase {
    name: String,
    store: &'static str,
    durability: &'static str,
    lifetime: AbortSignal,
    /// The database, and its own `close` bound to it. That works even after the module has trapped.
    open: RefCell<Option<(IdbDatabase, Function)>>,
}

impl OpenDatabase {
    pub fn new(name: &str, store: &'static str, lifetime: &AbortSignal) -> Self {
        Self { name: name.into(), store, durability: "default", lifetime: lifetime.clone(), open: RefCell::default() }
    }

    /// For what must outlast a crash.
    pub fn strict(self) -> Self {
        Self { durability: "strict", ..self }
    }

    pub async fn begin(&self, mode: IdbTransactionMode) -> Result<Transaction, StoreError> {
        // It closes when another tab upgrades or deletes the database. Opening it again tells which.
        if let Ok(transaction) = self.begin_now(mode) {
            return Ok(transaction);
        }
        self.reopen().await?;
        self.begin_now(mode)
    }

    /// Fails unless the database is open.
    pub fn begin_now(&self, mode: IdbTransactionMode) -> Result<Transaction, StoreError> {
        let (database, _) = self.open.borrow().clone().ok_or(StoreError::Stalled)?;
        // Without `strict`, a write counts as done before it is on disk. web-sys has no stable binding for it.
        let options = js::object(&[("durability", &self.durability.into())]);
        let transaction: IdbTransaction =
            js::invoke(&database, "transaction", &[&self.store.into(), &mode.into(), &options])?.unchecked_into();
        Ok(Transaction {
            store: transaction.object_store(self.store)?,
            unfinished: Some(transaction),
            patience: self.patience(REQUEST_PATIENCE),
        })
    }

    pub fn close(&self) {
        if let Some((database, close)) = self.open.take() {
            database.close();
            self.lifetime.remove_event_listener_with_callback("abort", &close).ok();
        }
    }

    /// A destroyed brain finishes its writes, and sets no timer for them.
    fn patience(&self, milliseconds: i32) -> Option<i32> {
        (!self.lifetime.aborted()).then_some(milliseconds)
    }

    async fn reopen(&self) -> Result<(), StoreError> {
        self.close();
        let factory = Some(js::global("indexedDB")).filter(JsValue::is_object).ok_or(StoreError::Absent)?;
        let request = factory.unchecked_into::<IdbFactory>().open_with_u32(&self.name, VERSION)?;
        // The first event is `upgradeneeded` only when the database is new.
        let opened = loop {
            match event(&request, &["onupgradeneeded", "onsuccess", "onerror"], self.patience(OPEN_PATIENCE)).await {
                Ok(kind) if kind == "upgradeneeded" => {
                    request.result()?.unchecked_into::<IdbDatabase>().create_object_store(self.store)?;
                }
                Ok(_) => break outcome(&request)?,
                Err(stalled) => {
                    abandon(&request);
                    return Err(stalled);
                }
            }
        };
        let close = js::bound(&opened, "close")?;
        js::set(&opened, "onversionchange", &close);
        self.lifetime.add_event_listener_with_callback("abort", &close)?;
        self.open.replace(Some((opened.unchecked_into(), close)));
        Ok(())
    }
}

/// If the database opens after all, this must neither create it without its store nor hold it open.
fn abandon(request: &IdbOpenDbRequest) {
    let late = request.clone();
    let undo = Closure::once_into_js(move || match late.transaction() {
        Some(upgrade) => upgrade.abort().unwrap_or_default(),
        None => late.result().map(|opened| opened.unchecked_into::<IdbDatabase>().close()).unwrap_or_default(),
    });
    js::set(request, "onupgradeneeded", &undo);
    js::set(request, "onsuccess", &undo);
}

/// It stays open as long as nothing but its own requests is awaited. Dropping it undoes its writes.
pub struct Transaction {
    store: IdbObjectStore,
    unfinished: Option<IdbTransaction>,
    patience: Option<i32>,
}

impl Transaction {
    /// A value that is not a string reads as an empty one, which no record is.
    pub async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        let value = self.answer(self.store.get(&key.into())?).await?;
        Ok((!value.is_undefined()).then(|| value.as_string().unwrap_or_default()))
    }

    /// The values of these keys, which stay in JavaScript.
    pub async fn values(&self, keys: &[String]) -> Result<Vec<JsValue>, StoreError> {
        let requests: Vec<_> = keys.iter().map(|key| self.store.get(&key.into())).collect::<Result<_, _>>()?;
        // They finish in order.
        if let Some(last) = requests.last() {
            self.answer(last.clone()).await?;
        }
        requests.iter().map(outcome).collect()
    }

    /// The values of all the keys from the first of these to the last, which must be all that there are.
    pub async fn values_in_order(&self, keys: &[String]) -> Result<Vec<JsValue>, StoreError> {
        let mut requests = Vec::new();
        for run in keys.chunks(VALUES_AT_ONCE) {
            let end = |key: Option<&String>| JsValue::from(key.map_or("", String::as_str));
            requests
                .push(self.store.get_all_with_key(&IdbKeyRange::bound(&end(run.first()), &end(run.last()))?.into())?);
        }
        let mut values = Vec::new();
        for request in requests {
            values.extend(Array::from(&self.answer(request).await?));
        }
        Ok(values)
    }

    pub async fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        let (mut keys, end) = (Vec::new(), JsValue::from(format!("{prefix}\u{ffff}")));
        let mut start = JsValue::from(prefix);
        loop {
            let range = IdbKeyRange::bound_with_lower_open(&start, &end, !keys.is_empty())?;
            let some =
                Array::from(&self.answer(self.store.get_all_keys_with_key_and_limit(&range, KEYS_AT_ONCE)?).await?);
            keys.extend(some.iter().filter_map(|key| key.as_string()));
            if some.length() < KEYS_AT_ONCE {
                return Ok(keys);
            }
            start = some.get(KEYS_AT_ONCE - 1);
        }
    }

    /// Deletes the key when there is no value. A failure shows at the commit.
    pub fn set_now(&self, key: &str, value: Option<JsValue>) -> Result<IdbRequest, StoreError> {
        Ok(match value {
            Some(value) => self.store.put_with_key(&value, &key.into())?,
            None => self.store.delete(&key.into())?,
        })
    }

    /// Waiting for each write lets the page run between them.
    pub async fn set(&self, key: &str, value: Option<&str>) -> Result<(), StoreError> {
        self.answer(self.set_now(key, value.map(JsValue::from))?).await.map(drop)
    }

    /// Has the browser finish it, whatever becomes of the page.
    pub fn send_off(mut self) {
        let _commits_by_itself = self.unfinished.take().map(|transaction| js::invoke(&transaction, "commit", &[]));
    }

    pub async fn commit(mut self) -> Result<(), StoreError> {
        let Some(transaction) = &self.unfinished else { return Ok(()) };
        if event(transaction, &["oncomplete", "onabort"], self.patience).await? != "complete" {
            return Err(js::get(transaction, "error").into());
        }
        self.unfinished = None;
        Ok(())
    }

    async fn answer(&self, request: IdbRequest) -> Result<JsValue, StoreError> {
        event(&request, &["onsuccess", "onerror"], self.patience).await?;
        outcome(&request)
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        let writes = |transaction: &IdbTransaction| transaction.mode() == Ok(IdbTransactionMode::Readwrite);
        if let Some(transaction) = self.unfinished.take().filter(writes) {
            transaction.abort().ok();
        }
    }
}

fn outcome(request: &IdbRequest) -> Result<JsValue, StoreError> {
    let error = js::get(request, "error");
    if error.is_truthy() { Err(error.into()) } else { Ok(request.result()?) }
}

/// The type of the first event to reach one of these handlers.
async fn event(target: &JsValue, handlers: &[&str], patience: Option<i32>) -> Result<String, StoreError> {
    let mut timer = JsValue::UNDEFINED;
    let fired = Promise::new(&mut |resolve, _| {
        for &handler in handlers {
            js::set(target, handler, &resolve);
        }
        timer = patience.map(|patience| set_timeout(&resolve, patience)).unwrap_or_default();
    });
    let event = JsFuture::from(fired).await.unwrap_or_default();
    clear_timeout(&timer);
    js::get(&event, "type").as_string().ok_or(StoreError::Stalled)
}
