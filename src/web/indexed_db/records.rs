//! The database of records. Its pages stay in JavaScript, since wasm memory never shrinks.

use super::channel::Channel;
use super::connection::OpenDatabase;
use super::packing::{pack, unpack};
use crate::json::{self, Value};
use crate::store::{Commit, DAMAGED, Database, HEAD, JOURNAL, StorageStatus, StoreError, StoreRequest};
use crate::web::js;
use js_sys::JsString;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortSignal, IdbTransactionMode};

/// The browser's estimate of the space used is asked for again after this many milliseconds.
const ESTIMATE_LASTS: f64 = 5000.0;

pub struct Records {
    name: String,
    connection: OpenDatabase,
    /// Each as it was stored, until its text is first needed.
    pages: RefCell<BTreeMap<String, JsValue>>,
    channel: OnceCell<Channel>,
    space: Rc<RefCell<StorageStatus>>,
    estimated: Cell<Option<f64>>,
}

impl Records {
    pub fn new(name: &str, lifetime: &AbortSignal) -> Self {
        let (pages, channel, space, estimated) = Default::default();
        Self {
            name: name.into(),
            connection: OpenDatabase::new(name, "records", lifetime).strict(),
            pages,
            channel,
            space,
            estimated,
        }
    }

    pub fn listen(&self, lifetime: &AbortSignal, on_write: Box<dyn Fn()>) {
        self.channel.get_or_init(|| Channel::new(&self.name, lifetime, on_write));
    }

    pub async fn carry_out(&self, request: StoreRequest) -> Result<Value, StoreError> {
        let result = match &request {
            StoreRequest::Read(pages) => self.read(pages.as_deref()).await,
            StoreRequest::Write(commit) => self.write(commit).await.map(Value::from),
            StoreRequest::Close => Err(StoreError::Absent),
        };
        match result {
            Ok(_) => self.estimate(),
            Err(_) => self.connection.close(),
        }
        result
    }

    async fn read(&self, only: Option<&[String]>) -> Result<Value, StoreError> {
        let transaction = self.connection.begin(IdbTransactionMode::Readonly).await?;
        let mut keys = transaction.keys(if only.is_some() { JOURNAL } else { "" }).await?;
        let values = match only {
            Some(pages) => {
                keys.extend_from_slice(pages);
                keys.push(HEAD.into());
                transaction.values(&keys).await?
            }
            None => {
                let all = transaction.values_in_order(&keys).await?;
                self.pages.take();
                all
            }
        };
        let mut answer = json::Map::new();
        for (key, value) in keys.into_iter().zip(values) {
            if key == HEAD || key.starts_with(JOURNAL) {
                answer.insert(key, value.as_string().into());
            } else if value.is_undefined() {
                self.pages.borrow_mut().remove(&key);
            } else {
                self.pages.borrow_mut().insert(key, value);
            }
        }
        Ok(answer.into())
    }

    async fn write(&self, commit: &Commit) -> Result<bool, StoreError> {
        let transaction = self.connection.begin(IdbTransactionMode::Readwrite).await?;
        if transaction.get(HEAD).await? != commit.expected {
            return Ok(false);
        }
        for (key, text) in &commit.puts {
            if let Some(damaged) = self.damaged(key) {
                let name = format!("{DAMAGED}{key}:{}", js_sys::Date::now());
                self.pages.borrow_mut().insert(name.clone(), damaged.clone());
                transaction.set_now(&name, Some(damaged))?;
            }
            transaction.set_now(key, text.as_ref().map(|text| pack(key, text)))?;
        }
        transaction.commit().await?;
        self.channel.get().inspect(|channel| channel.announce());
        Ok(true)
    }

    /// The first time, it also asks the browser not to evict the data, which may wait for the owner's answer.
    fn estimate(&self) {
        let (now, last) = (js_sys::Date::now(), self.estimated.get());
        if last.is_some_and(|last| (now - last).abs() < ESTIMATE_LASTS) {
            return;
        }
        self.estimated.set(Some(now));
        let ask = |method| js::settled(js::invoke(&js::get(&js::global("navigator"), "storage"), method, &[]));
        let (space, estimate) = (self.space.clone(), ask("estimate"));
        let persistent = ask(if last.is_none() { "persist" } else { "persisted" });
        spawn_local(async move {
            let estimate = estimate.await.unwrap_or_default();
            let bytes = |field| js::get(&estimate, field).as_f64().map(|bytes| bytes as u64);
            space.replace_with(|old| StorageStatus {
                used_bytes: bytes("usage"),
                quota_bytes: bytes("quota"),
                ..old.clone()
            });
            let persistent = persistent.await.ok().and_then(|granted| granted.as_bool());
            space.borrow_mut().persistent = persistent;
        });
    }

    fn text(&self, name: &str) -> Option<JsString> {
        let mut pages = self.pages.borrow_mut();
        let value = pages.get_mut(name)?;
        unpack(value).inspect(|text| *value = text.into())
    }

    /// What is stored under this name, if it is no page.
    fn damaged(&self, name: &str) -> Option<JsValue> {
        self.text(name).is_none().then(|| self.pages.borrow().get(name).cloned()).flatten()
    }
}

impl Database for Records {
    fn page_names(&self, prefix: &str) -> Vec<String> {
        let pages = self.pages.borrow();
        let from_prefix = pages.range(prefix.to_owned()..).map(|(name, _)| name);
        from_prefix.take_while(|name| name.starts_with(prefix)).cloned().collect()
    }

    fn page(&self, name: &str) -> Option<String> {
        self.text(name).map(String::from)
    }

    fn line(&self, name: &str, start: &str) -> Option<String> {
        // Each record of a damaged page reads as an empty text, which the store reports as damaged.
        let Some(page) = self.text(name) else { return self.damaged(name).map(|_| String::new()) };
        let from = u32::try_from(page.index_of(start, 0)).ok()? + crate::text::length(start) as u32;
        let end = u32::try_from(page.index_of("\n", from as i32)).unwrap_or(page.length());
        Some(page.substring(from, end).into())
    }

    fn set_page(&self, name: &str, text: Option<&str>) {
        match text {
            Some(text) => self.pages.borrow_mut().insert(name.into(), text.into()),
            None => self.pages.borrow_mut().remove(name),
        };
    }

    fn put_now(&self, key: &str, text: &str) {
        if let Ok(transaction) = self.connection.begin_now(IdbTransactionMode::Readwrite)
            && transaction.set_now(key, Some(text.into())).is_ok()
        {
            transaction.send_off();
        }
    }

    fn space(&self) -> StorageStatus {
        self.estimated.get().inspect(|_| self.estimate());
        self.space.borrow().clone()
    }
}
