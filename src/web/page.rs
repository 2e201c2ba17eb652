//! The page: the host's history and the eyes and hands of the reader. Nothing here decides anything.

mod act;
mod dom;
mod guard;
#[cfg(feature = "overlay")]
mod outline;
mod reading;
mod sight;

pub use guard::guard;
#[cfg(feature = "overlay")]
pub use outline::describe_page;
pub use reading::ReaderLoop;

use super::{host_store, js};
use crate::engine::Surroundings;
use crate::memory::host::HostHistory;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsValue;

pub fn is_bot_js_running() -> bool {
    js::global("__SNAPPY_RUNNING__") == JsValue::TRUE && js::global("__SNAPPY_MEMORY__").is_object()
}

/// What these selectors find now.
#[cfg(feature = "overlay")]
pub fn preview(site: &crate::host::page::Site) -> crate::host::page::Snapshot {
    sight::Sight::take(site, &sight::Sight::default()).snapshot
}

pub struct Page {
    origin: String,
    /// The option `hostRecordsHistory`.
    records_history: Option<bool>,
    /// Whether there is an option `send`.
    can_send: bool,
    has_site: Rc<Cell<bool>>,
    last_read: host_store::LastRead,
}

impl Page {
    pub fn new(records_history: Option<bool>, can_send: bool, has_site: Rc<Cell<bool>>) -> Self {
        Self {
            origin: js::global("origin").as_string().unwrap_or_default(),
            records_history,
            can_send,
            has_site,
            last_read: Default::default(),
        }
    }

    fn reader_types(&self) -> bool {
        self.has_site.get() && !is_bot_js_running()
    }
}

impl Surroundings for Page {
    fn history(&self, contact: &str) -> HostHistory {
        self.last_read.history(contact)
    }

    fn contacts(&self) -> Vec<String> {
        host_store::contacts()
    }

    /// Looked up each time, since bot.js may be injected after the brain.
    fn records_history(&self) -> bool {
        self.records_history.unwrap_or_else(|| js::global("__SNAPPY_MEMORY__").is_object() && !self.reader_types())
    }

    fn records_owner(&self) -> bool {
        !is_bot_js_running()
    }

    fn can_send(&self) -> bool {
        self.can_send || self.reader_types()
    }

    fn matches(&self, source: &str, flags: &str, text: &str) -> bool {
        js::regex(source, flags).is_some_and(|regex| regex.test(text))
    }

    fn origin(&self) -> &str {
        &self.origin
    }
}
