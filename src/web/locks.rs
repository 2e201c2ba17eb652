//! Web Locks, so that of two tabs that see one message only one answers. A closed tab's locks are freed at once.

use super::js;
use js_sys::Promise;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

pub struct Locks {
    /// `navigator.locks`, which insecure origins lack.
    manager: JsValue,
    /// What the names of this account's locks start with.
    prefix: String,
    /// Our own requests that have not ended. Each promise settles when its lock is free again.
    requests: RefCell<Vec<(String, JsValue)>>,
}

impl Locks {
    pub fn new(prefix: &str, wanted: bool) -> Self {
        let manager = if wanted { js::get(&js::global("navigator"), "locks") } else { JsValue::UNDEFINED };
        Self { manager, prefix: prefix.into(), requests: RefCell::default() }
    }

    /// Tells whether the name was free, and holds it until `release` aborts. Without locks it returns, telling nothing.
    pub async fn hold(&self, name: &str, release: &AbortSignal, tell: Box<dyn FnOnce(bool)>) {
        // Our own last hold on this name may not have been let go yet, and must not pass for another tab's.
        let earlier = self.requests.borrow().iter().rfind(|(it, _)| it == name).map(|(_, request)| request.clone());
        if let Some(earlier) = earlier {
            let _either_way = js::settled(Ok(earlier)).await;
        }
        if !self.manager.is_object() || release.aborted() {
            return;
        }
        let released = Promise::new(&mut |resolve, _| release.set_onabort(Some(&resolve)));
        let granted = Closure::once(move |lock: JsValue| {
            tell(!lock.is_null());
            released
        });
        let options = js::object(&[("ifAvailable", &true.into())]);
        let request = js::invoke(
            &self.manager,
            "request",
            &[&format!("{}:{name}", self.prefix).into(), &options, granted.as_ref()],
        );
        let Ok(request) = request else { return };
        self.requests.borrow_mut().push((name.into(), request.clone()));
        let _refused_like_absent = js::settled(Ok(request.clone())).await;
        self.requests.borrow_mut().retain(|(_, it)| *it != request);
    }
}
