//! What the owner typed and has not saved. It is shown in place of the stored value.

use crate::json::{self, Map, Value};
use crate::web::js::{self, ask, tell};
use std::cell::RefCell;
use std::collections::HashMap;
use wasm_bindgen::JsValue;

struct TypedText {
    text: String,
    /// Only prose is kept over a reload. A passphrase, a key and a fact's value are typed on one line.
    is_prose: bool,
}

/// Texts by element id.
#[derive(Default)]
pub struct ById(RefCell<HashMap<String, TypedText>>);

impl ById {
    pub fn get(&self, id: &str) -> Option<String> {
        self.0.borrow().get(id).map(|entry| entry.text.clone())
    }

    pub fn set(&self, id: &str, text: &str) {
        self.0.borrow_mut().insert(id.into(), TypedText { text: text.into(), is_prose: false });
    }

    pub fn set_prose(&self, id: &str, text: &str) {
        self.0.borrow_mut().insert(id.into(), TypedText { text: text.into(), is_prose: true });
    }

    /// Takes what the control now holds.
    pub fn set_from(&self, control: &JsValue) {
        let is_prose = js::string(control, "type") == "textarea";
        self.0.borrow_mut().insert(js::string(control, "id"), TypedText { text: value_of(control), is_prose });
    }

    /// An element's id starts with that of its scope.
    pub fn clear(&self, scope: &str) {
        self.0.borrow_mut().retain(|id, _| !id.starts_with(scope));
    }

    /// Leaves the prose in the tab's session storage, for the page that is loaded next.
    pub fn put_aside(&self, key: &str) {
        let entries = self.0.borrow();
        let prose = entries.iter().filter(|(_, entry)| entry.is_prose);
        let prose: Map<_, _> = prose.map(|(id, entry)| (id.clone(), entry.text.as_str().into())).collect();
        if !prose.is_empty() {
            tell(&js::global("sessionStorage"), "setItem", &[&key.into(), &Value::from(prose).to_string().into()]);
        }
    }

    /// Takes back what was put aside, and leaves no copy.
    pub fn take_back(&self, key: &str) {
        let storage = js::global("sessionStorage");
        let prose = json::parse(&js::text(&ask(&storage, "getItem", key)).unwrap_or_default()).unwrap_or_default();
        ask(&storage, "removeItem", key);
        for (id, text) in prose.as_object().into_iter().flatten() {
            self.set_prose(id, text.as_str().unwrap_or_default());
        }
    }
}

/// What a control holds. For a checkbox that is `true` or `false`.
pub fn value_of(control: &JsValue) -> String {
    match js::string(control, "type").as_str() {
        "checkbox" => js::get(control, "checked").is_truthy().to_string(),
        _ => js::string(control, "value"),
    }
}
