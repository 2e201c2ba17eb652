//! Reads the host's history from the page. Nothing here writes or throws.

use crate::json;
use crate::memory::host::{HostHistory, KEY, StoreText, slice_history};
use js_sys::{Array, Function, JSON, JsString, Reflect};
use wasm_bindgen::{JsCast, JsValue};

/// A store shorter than this is parsed whole, which costs next to nothing and notices damage anywhere in it.
const WORTH_SLICING: u32 = 50_000;

pub fn history(name: &str) -> HostHistory {
    let text = stored_text();
    let long = text.as_ref().filter(|text| text.length() >= WORTH_SLICING);
    long.and_then(|text| slice_history(text, name)).unwrap_or_else(|| match whole_store(text) {
        Ok(store) => history_in(&store, name),
        Err(unread) => unread,
    })
}

/// Everyone in the store. This parses all of it, so it is not for the path of a reply.
pub fn contacts() -> Vec<String> {
    whole_store(stored_text()).map(|store| keys(&store).filter_map(|key| key.as_string()).collect()).unwrap_or_default()
}

fn stored_text() -> Option<JsString> {
    let storage = Reflect::get(&js_sys::global(), &"localStorage".into()).ok()?;
    let text = method(&storage, "getItem")?.call1(&storage, &KEY.into()).ok()?;
    text.dyn_into().ok().filter(|text: &JsString| text.length() > 0)
}

fn whole_store(text: Option<JsString>) -> Result<JsValue, HostHistory> {
    let store = match text {
        Some(text) => parse(&text).ok_or_else(|| HostHistory::damaged("is not valid JSON"))?,
        None => {
            let memory = Reflect::get(&js_sys::global(), &"__SNAPPY_MEMORY__".into()).unwrap_or_default();
            let load_all = method(&memory, "loadAll").ok_or(HostHistory::NoStore)?;
            load_all.call0(&memory).map_err(|_| HostHistory::damaged("could not be loaded, as loadAll() failed"))?
        }
    };
    if store.is_object() && !Array::is_array(&store) {
        Ok(store)
    } else {
        Err(HostHistory::damaged("is not an object of contacts"))
    }
}

/// `JSON::parse` takes a `&str`, and would copy the store into wasm and out again. Trimming drops a byte order mark.
fn parse(text: &JsString) -> Option<JsValue> {
    let json = Reflect::get(&js_sys::global(), &"JSON".into()).ok()?;
    method(&json, "parse")?.call1(&json, &text.trim()).ok()
}

fn history_in(store: &JsValue, name: &str) -> HostHistory {
    // Only own keys count, so that `constructor` is a name like any other. They are compared in Rust, where a split
    // emoji in a key turns into the same U+FFFD as it did in `name`.
    let Some(key) = keys(store).find(|key| key.as_string().as_deref() == Some(name)) else {
        return HostHistory::Absent;
    };
    let text = Reflect::get(store, &key).and_then(|record| JSON::stringify(&record)).ok();
    let record = text.and_then(|text| json::parse(&text.as_string()?).ok());
    HostHistory::of(name, &record.unwrap_or_default())
}

fn keys(object: &JsValue) -> impl Iterator<Item = JsValue> {
    Reflect::own_keys(object).unwrap_or_default().into_iter()
}

fn method(object: &JsValue, name: &str) -> Option<Function> {
    Reflect::get(object, &name.into()).ok()?.dyn_into().ok()
}

impl StoreText for JsString {
    fn length(&self) -> usize {
        JsString::length(self) as usize
    }

    fn find(&self, needle: &str, from: usize) -> Option<usize> {
        usize::try_from(self.index_of(needle, from as i32)).ok()
    }

    fn slice(&self, start: usize, end: usize) -> String {
        self.substring(start as u32, end as u32).into()
    }
}
