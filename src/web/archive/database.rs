//! IndexedDB as a map from strings to strings, in which no call throws or waits for ever.

use crate::web::js;
use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, IdbDatabase, IdbFactory, IdbObjectStore, IdbOpenDbRequest, IdbRequest, IdbTransaction,
    IdbTransactionMode, MessageChannel,
};

const VERSION: u32 = 1;
const STORE: &str = "archive";
/// How long to wait, in milliseconds. A request may be queued behind another tab's import.
const OPEN_PATIENCE: i32 = 4000;
const REQUEST_PATIENCE: i32 = 15_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, delay: i32) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
}

pub enum Failure {
    Hung,
    /// The browser's reason.
    Refused(String),
}

impl From<JsValue> for Failure {
    fn from(error: JsValue) -> Self {
        let field = |name| js::get(&error, name).as_string().unwrap_or_default();
        Self::Refused(match field("name").as_str() {
            "QuotaExceededError" => "the browser's storage is full".into(),
            "VersionError" => "it was written by a newer Snappy Brain".into(),
            "" => "the browser gave no reason".into(),
            name => format!("{name}: {}", field("message").trim_end_matches('.')),
        })
    }
}

pub struct Database {
    connection: IdbDatabase,
    lifetime: AbortSignal,
    /// The connection's own `close`, bound to it. It works even after the module has trapped.
    close: Function,
}

impl Database {
    pub async fn open(name: &str, lifetime: &AbortSignal) -> Result<Self, Failure> {
        let factory = Reflect::get(&js_sys::global(), &"indexedDB".into())?;
        if !factory.is_object() {
            return Err(Failure::Refused("this page does not have it".into()));
        }
        let request = factory.unchecked_into::<IdbFactory>().open_with_u32(name, VERSION)?;
        // The first event is `upgradeneeded` only when the database is new.
        let opened = loop {
            match event(&request, &["onupgradeneeded", "onsuccess", "onerror"], OPEN_PATIENCE).await {
                Ok(kind) if kind == "upgradeneeded" => {
                    request.result()?.unchecked_into::<IdbDatabase>().create_object_store(STORE)?;
                }
                Ok(_) => break outcome(&request)?,
                Err(hung) => {
                    abandon(&request);
                    return Err(hung);
                }
            }
        };
        let close = js::get(&opened, "close").unchecked_into::<Function>().bind0(&opened).unchecked_into();
        let database = Self { connection: opened.unchecked_into(), lifetime: lifetime.clone(), close };
        database.connection.set_onversionchange(Some(&database.close));
        lifetime.add_event_listener_with_callback("abort", &database.close)?;
        Ok(database)
    }

    /// Fails once the connection is closed.
    pub fn begin(&self, mode: IdbTransactionMode) -> Result<Transaction, Failure> {
        let transaction = self.connection.transaction_with_str_and_mode(STORE, mode)?;
        Ok(Transaction { store: transaction.object_store(STORE)?, unfinished: Some(transaction) })
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.connection.close();
        self.lifetime.remove_event_listener_with_callback("abort", &self.close).ok();
    }
}

/// If the database opens after all, this must neither create it without its store nor hold it open.
fn abandon(request: &IdbOpenDbRequest) {
    let late = request.clone();
    let undo = Closure::once_into_js(move || match late.transaction() {
        Some(upgrade) => upgrade.abort().unwrap_or_default(),
        None => late.result().map(|opened| opened.unchecked_into::<IdbDatabase>().close()).unwrap_or_default(),
    });
    request.set_onupgradeneeded(Some(undo.unchecked_ref()));
    request.set_onsuccess(Some(undo.unchecked_ref()));
}

/// It stays open as long as nothing but its own requests is awaited. Dropping it undoes its writes.
pub struct Transaction {
    store: IdbObjectStore,
    unfinished: Option<IdbTransaction>,
}

impl Transaction {
    /// A value that is not a string reads as an empty one, which no record is.
    pub async fn get(&self, key: &str) -> Result<Option<String>, Failure> {
        let value = answer(self.store.get(&key.into())?).await?;
        Ok((!value.is_undefined()).then(|| value.as_string().unwrap_or_default()))
    }

    pub async fn keys(&self) -> Result<Vec<String>, Failure> {
        let keys: Array = answer(self.store.get_all_keys()?).await?.unchecked_into();
        Ok(keys.iter().filter_map(|key| key.as_string()).collect())
    }

    /// Deletes the key when there is no value. Waiting for each write lets the page run between them.
    pub async fn set(&self, key: &str, value: Option<&str>) -> Result<(), Failure> {
        let request = match value {
            Some(value) => self.store.put_with_key(&value.into(), &key.into()),
            None => self.store.delete(&key.into()),
        };
        answer(request?).await.map(drop)
    }

    pub async fn commit(mut self) -> Result<(), Failure> {
        let Some(transaction) = &self.unfinished else { return Ok(()) };
        if event(transaction, &["oncomplete", "onabort"], REQUEST_PATIENCE).await? != "complete" {
            return Err(js::get(transaction, "error").into());
        }
        self.unfinished = None;
        Ok(())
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

async fn answer(request: IdbRequest) -> Result<JsValue, Failure> {
    event(&request, &["onsuccess", "onerror"], REQUEST_PATIENCE).await?;
    outcome(&request)
}

fn outcome(request: &IdbRequest) -> Result<JsValue, Failure> {
    let error = js::get(request, "error");
    if error.is_truthy() { Err(error.into()) } else { Ok(request.result()?) }
}

/// The type of the first event to reach one of these handlers.
async fn event(target: &JsValue, handlers: &[&str], patience: i32) -> Result<String, Failure> {
    let mut timer = JsValue::UNDEFINED;
    let fired = Promise::new(&mut |resolve, _| {
        for &handler in handlers {
            js::set(target, handler, &resolve);
        }
        timer = set_timeout(&resolve, patience);
    });
    let event = JsFuture::from(fired).await.unwrap_or_default();
    clear_timeout(&timer);
    js::get(&event, "type").as_string().ok_or(Failure::Hung)
}

/// Lets the page run. A timer would do, but a background tab gets only one a second.
pub async fn pause() {
    let Ok(channel) = MessageChannel::new() else { return };
    channel.port2().post_message(&JsValue::NULL).ok();
    event(&channel.port1(), &["onmessage"], OPEN_PATIENCE).await.ok();
    channel.port1().close();
}
