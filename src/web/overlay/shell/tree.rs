//! Walks the elements that are there while a view names those it wants, and changes only the difference. An element
//! that stays keeps its focus, caret, selection and scroll position. No markup is ever parsed.

use crate::web::js::{self, tell};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, Element};

/// The property under which an element remembers what it was made from.
const IDENTITY: &str = "madeFrom";

/// An element from a description such as `p.hint.small role=status`.
pub fn create(description: &str) -> Option<Element> {
    let mut parts = description.split(' ');
    let selector = parts.next()?;
    let (tag, classes) = selector.split_once('.').unwrap_or((selector, ""));
    let element = js::document().create_element(tag).ok()?;
    if !classes.is_empty() {
        set_attribute(&element, "class", &classes.replace('.', " "));
    }
    for (name, value) in parts.filter_map(|part| part.split_once('=')) {
        set_attribute(&element, name, value);
    }
    Some(element)
}

pub fn set_attribute(element: &Element, name: &str, value: &str) {
    let _names_are_ours = element.set_attribute(name, value);
}

/// Has the browser save the text as a file.
pub fn download(name: &str, text: &str) -> Option<()> {
    let (file, urls) = (Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?, js::global("URL"));
    let link = create(&format!("a download={name}"))?;
    let url = js::invoke(&urls, "createObjectURL", &[&file]).ok()?;
    js::set(&link, "href", &url);
    tell(&link, "click", &[]);
    tell(&urls, "revokeObjectURL", &[&url]);
    Some(())
}

/// `block` says where in the view it is to be, as for `scrollIntoView`.
pub fn scroll_to(element: &JsValue, block: &str) {
    tell(element, "scrollIntoView", &[&js::object(&[("block", &block.into())])]);
}

pub struct Tree {
    parent: Element,
    /// The first child of `parent` that this walk has not reached.
    next: Option<Element>,
    /// The element that was placed or left last.
    pub current: Element,
}

impl Tree {
    pub fn inside(root: &Element) -> Self {
        Self { parent: root.clone(), next: root.first_element_child(), current: root.clone() }
    }

    /// Makes this the next child. `id` may be empty.
    pub fn place(&mut self, description: &str, id: &str) {
        let identity = JsValue::from([description, id].concat());
        let mut found = self.next.clone();
        while let Some(other) = found.take_if(|other| js::get(other, IDENTITY) != identity) {
            // What is passed over is removed, and an anonymous element is not worth one with an id.
            if !id.is_empty() || js::get(&other, "id").is_falsy() {
                found = other.next_element_sibling();
            }
        }
        if let Some(element) = found {
            self.remove_until(Some(&element));
            self.next = element.next_element_sibling();
            self.current = element;
        } else if let Some(element) = create(description) {
            js::set(&element, IDENTITY, &identity);
            if !id.is_empty() {
                set_attribute(&element, "id", id);
            }
            let _parent_is_ours = self.parent.insert_before(&element, self.next.as_deref());
            self.current = element;
        }
    }

    /// Sets a property of the current element, unless it has that value: a needless write moves the caret.
    pub fn set(&self, property: &str, value: &JsValue) {
        if js::get(&self.current, property) != *value {
            js::set(&self.current, property, value);
        }
    }

    pub fn enter(&mut self) {
        *self = Self::inside(&self.current);
    }

    /// Removes the children that were not asked for, and steps out.
    pub fn leave(&mut self) {
        self.remove_until(None);
        self.current = self.parent.clone();
        self.next = self.current.next_element_sibling();
        self.parent = js::get(&self.current, "parentNode").unchecked_into();
    }

    fn remove_until(&mut self, end: Option<&Element>) {
        while let Some(stale) = self.next.take_if(|next| Some(&*next) != end) {
            self.next = stale.next_element_sibling();
            stale.remove();
        }
    }
}
