//! Reads the options, and puts a brain together from its parts.

use super::archive::Archive;
use super::clock;
use super::effects::Effects;
use super::fetch::Transport;
use super::js::{self, Thrown};
use super::locks::Locks;
use super::page::{Page, ReaderLoop};
use super::page_storage::PageStorage;
use super::runtime::Runtime;
use crate::engine::Engine;
use std::cell::Cell;
use std::rc::Rc;
use thiserror::Error;
use wasm_bindgen::JsValue;
use web_sys::AbortSignal;

#[derive(Debug, Error)]
#[error("The option {name} must be {kind}.")]
struct BadOption {
    name: &'static str,
    kind: &'static str,
}

pub struct Brain {
    pub runtime: Rc<Runtime>,
    pub reading: Rc<ReaderLoop>,
    pub effects: Rc<Effects>,
}

impl Brain {
    pub fn start(options: &JsValue, lifetime: AbortSignal) -> Result<Self, Thrown> {
        let option =
            |name: &'static str, is_right: fn(&JsValue) -> bool, kind: &'static str| match js::get(options, name) {
                value if value.is_null_or_undefined() || is_right(&value) => Ok(value),
                _ => Err(BadOption { name, kind }),
            };
        let is_storage = |it: &JsValue| {
            ["getItem", "setItem", "removeItem", "key"].iter().all(|name| js::get(it, name).is_function())
        };
        let storage = option("storage", is_storage, "an object like localStorage")?;
        let records = option("hostRecordsHistory", |it| it.as_bool().is_some(), "true or false")?;
        let fetch = option("fetch", JsValue::is_function, "a function")?;
        let send = option("send", JsValue::is_function, "a function")?;
        let account = js::text(&option("account", JsValue::is_string, "a string")?).unwrap_or_default();
        let log = option("log", JsValue::is_function, "a function")?;
        let site = Some(js::get(options, "site")).filter(|site| !site.is_null_or_undefined());
        let site = site.map(|site| ReaderLoop::read_site(&js::read(&site).unwrap_or_default())).transpose()?;

        let (storage, seed) = (PageStorage::new(storage, &account, &lifetime), clock::seed());
        let (archive, database) = (storage.archive_name(seed), storage.records.clone());
        // Brains that were each given a storage of their own have nothing to settle between them.
        let locks = Locks::new(&storage.name, database.is_some());
        let has_site = Rc::new(Cell::new(false));
        let host = Page::new(records.as_bool(), send.is_function(), has_site.clone());
        let engine = Engine::new(Box::new(host), Box::new(storage.clone()), clock::now(), seed);
        let page_config = js::read_config(&js::global("__SNAPPY_CONFIG__"));
        let config = js::read_config(&js::get(options, "config"));
        // After a trap, calls come before the saved settings do. Only with those can a fault be told.
        let _told_by_ready = engine.config.configure(&page_config, &config);

        let runtime = Runtime::new(engine, account, lifetime, log);
        let warned = runtime.clone();
        let warn = move |warning| warned.with(|engine| engine.shared.events.warn(warning));
        let archive = Archive::new(&archive, &runtime.lifetime, Rc::new(warn));
        let reading = ReaderLoop::new(&runtime, site, has_site);
        let effects = Effects::new(&runtime, &reading, archive, storage, locks, Transport::new(fetch), send);
        if let Some(records) = &database {
            let this = runtime.clone();
            let on_write = move || this.with(|engine| engine.shared.hear_other_tab());
            records.listen(&runtime.lifetime, Box::new(on_write));
        }
        let this = runtime.clone();
        runtime.spawn(async move {
            this.engine.shared.opened().await;
            let configured = this.engine.config.configure(&page_config, &config);
            if configured.is_ok() {
                this.engine.start().await;
            }
            this.started.replace(Some(configured.map_err(Thrown::from)));
            this.engine.shared.port.nudge();
        });
        Ok(Self { runtime, reading, effects })
    }
}
