//! Tells other tabs that a database was written. It is only a hint: every write still checks the stored head.

use crate::web::js;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

pub struct Channel {
    /// A `BroadcastChannel`, where the page has them.
    channel: Option<JsValue>,
    _listener: Closure<dyn Fn()>,
}

impl Channel {
    pub fn new(name: &str, lifetime: &AbortSignal, on_write: Box<dyn Fn()>) -> Self {
        let listener = Closure::wrap(on_write);
        let channel = js::construct("BroadcastChannel", &[&name.into()]).filter(|channel| {
            js::set(channel, "onmessage", listener.as_ref());
            let _only_node_has_it = js::invoke(channel, "unref", &[]);
            let close = js::bound(channel, "close");
            close.and_then(|close| js::invoke(lifetime, "addEventListener", &[&"abort".into(), &close])).is_ok()
        });
        Self { channel, _listener: listener }
    }

    pub fn announce(&self) {
        let _closed = self.channel.as_ref().map(|channel| js::invoke(channel, "postMessage", &[&JsValue::NULL]));
    }

    /// Whether silence means that no other tab has written.
    pub fn is_open(&self) -> bool {
        self.channel.is_some()
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        if let Some(channel) = &self.channel {
            js::set(channel, "onmessage", &JsValue::NULL);
        }
    }
}
