//! Tells other tabs that the archive is being written, so that a tab which hears nothing may search its own copy
//! without asking IndexedDB first. It is only a hint: every write still checks the stored head.

use crate::web::js;
use js_sys::{Array, Function, Reflect};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

pub struct Rumour {
    /// A `BroadcastChannel`, where the page has them.
    channel: Option<JsValue>,
    heard: Rc<Cell<u32>>,
    _listener: Closure<dyn Fn()>,
}

impl Rumour {
    pub fn new(name: &str, lifetime: &AbortSignal) -> Self {
        let heard = Rc::new(Cell::new(0u32));
        let counter = heard.clone();
        let listener = Closure::new(move || counter.set(counter.get().wrapping_add(1)));
        let constructor: Function = js::global("BroadcastChannel").unchecked_into();
        let channel = Reflect::construct(&constructor, &Array::of1(&name.into())).ok().filter(|channel| {
            js::set(channel, "onmessage", listener.as_ref());
            let close = js::invoke(&js::get(channel, "close"), "bind", &[channel]);
            close.and_then(|close| js::invoke(lifetime, "addEventListener", &[&"abort".into(), &close])).is_ok()
        });
        Self { channel, heard, _listener: listener }
    }

    pub fn spread(&self) {
        let _closed = self.channel.as_ref().map(|channel| js::invoke(channel, "postMessage", &[&JsValue::NULL]));
    }

    /// Changes whenever another tab writes. `None` where that cannot be known.
    pub fn count(&self) -> Option<u32> {
        self.channel.as_ref().map(|_| self.heard.get())
    }
}

impl Drop for Rumour {
    fn drop(&mut self) {
        if let Some(channel) = &self.channel {
            js::set(channel, "onmessage", &JsValue::NULL);
        }
    }
}
