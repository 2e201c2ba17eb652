//! Reads the host's history from the page. Nothing here writes or throws.

use super::js;
use crate::json;
use crate::memory::host::{HostHistory, KEY, StoreText, slice_history};
use js_sys::{Array, Function, JSON, JsString, Reflect};
use std::cell::RefCell;
use wasm_bindgen::{JsCast, JsValue};

/// A store shorter than this is parsed whole, which costs next to nothing and notices damage anywhere in it.
const WORTH_SLICING: u32 = 50_000;

/// The last history that was read, with the text that it came from. A reply asks several times.
#[derive(Default)]
pub struct LastRead(RefCell<Option<(JsString, String, HostHistory)>>);

impl LastRead {
    pub fn history(&self, name: &str) -> HostHistory {
        let Some(text) = stored_text() else { return read(None, name) };
        let known = self.0.take().filter(|(old, contact, _)| contact == name && *old == text);
        let history = known.map_or_else(|| read(Some(text.clone()), name), |(.., history)| history);
        self.0.replace(Some((text, name.into(), history.clone())));
        history
    }
}

fn read(text: Option<JsString>, name: &str) -> HostHistory {
    let has_key = text.is_some();
    let long = text.as_ref().filter(|text| text.length() >= WORTH_SLICING);
    long.and_then(|text| slice_history(text, name)).unwrap_or_else(|| match whole_store(text) {
        Ok(store) => match history_in(&store, name) {
            // Without its key, the host's `loadAll` gives an empty object.
            HostHistory::Emptied if !has_key => HostHistory::NoStore,
            history => history,
        },
        Err(unread) => unread,
    })
}

/// Everyone in the store. This parses all of it, so it is not for the path of a reply.
pub fn contacts() -> Vec<String> {
    whole_store(stored_text()).map(|store| keys(&store).filter_map(|key| key.as_string()).collect()).unwrap_or_default()
}

fn stored_text() -> Option<JsString> {
    let text = js::invoke(&js::global("localStorage"), "getItem", &[&KEY.into()]).ok()?;
    text.dyn_into().ok().filter(|text: &JsString| text.length() > 0)
}

fn whole_store(text: Option<JsString>) -> Result<JsValue, HostHistory> {
    let store = match text {
        Some(text) => parse(&text).ok_or_else(|| HostHistory::damaged("is not valid JSON"))?,
        None => {
            let memory = js::global("__SNAPPY_MEMORY__");
            let load_all = js::get(&memory, "loadAll").dyn_into::<Function>().map_err(|_| HostHistory::NoStore)?;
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
    js::invoke(&js::global("JSON"), "parse", &[&text.trim()]).ok()
}

fn history_in(store: &JsValue, name: &str) -> HostHistory {
    // Only own keys count, so that `constructor` is a name like any other. They are compared in Rust, where a split
    // emoji in a key turns into the same U+FFFD as it did in `name`.
    if keys(store).next().is_none() {
        return HostHistory::Emptied;
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::{Message, Speaker};
    use wasm_bindgen_test::wasm_bindgen_test;

    const RECORD: &str = r#"{"username":"__proto__","messages":[{"text":"a\ud83d","from":"me","timestamp":1}]}"#;

    fn history(name: &str) -> HostHistory {
        LastRead::default().history(name)
    }

    fn found() -> HostHistory {
        HostHistory::Found(vec![Message::new(Speaker::Me, "a\u{fffd}", 1)])
    }

    fn store(text: &str) {
        web_sys::window().unwrap().local_storage().unwrap().unwrap().set_item(KEY, text).unwrap();
    }

    #[wasm_bindgen_test]
    fn short_and_long_stores_read_alike() {
        for padding in [0, WORTH_SLICING as usize] {
            let padding = "x".repeat(padding);
            store(&format!("\u{feff}{{\"__proto__\":{RECORD},\"Bo\":\"{padding}\",\"b\\ud83d\":{RECORD}}}"));
            assert_eq!((history("__proto__"), history("b\u{fffd}")), (found(), found()));
            assert_eq!(history("constructor"), HostHistory::Absent);
            assert!(matches!(history("Bo"), HostHistory::Damaged(_)));
            assert_eq!(contacts(), ["__proto__", "Bo", "b\u{fffd}"]);
        }
        for damaged in ["{\"Ann\":", "null", "[]"] {
            store(damaged);
            assert!(matches!(history("Ann"), HostHistory::Damaged(_)), "{damaged}");
        }
        js_sys::eval("localStorage.removeItem('snappy_memories')").unwrap();
    }

    #[wasm_bindgen_test]
    fn the_host_is_asked_where_storage_is_denied() {
        let run = |source: &str| js_sys::eval(source).unwrap();
        run("window.real = Object.getOwnPropertyDescriptor(window, 'localStorage')");
        run("Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })");
        let without_host = history("Ann");
        run(&format!("window.__SNAPPY_MEMORY__ = {{ loadAll: () => ({{ Ann: {RECORD} }}) }}"));
        let with_host = history("Ann");
        run("delete window.__SNAPPY_MEMORY__; Object.defineProperty(window, 'localStorage', real)");
        assert_eq!((without_host, with_host), (HostHistory::NoStore, found()));
    }
}
