//! Finds out why a fetch failed. The browser itself says only "Failed to fetch".

use super::js;
use crate::port::NetFailure;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::{AbortController, AbortSignal};

/// A policy violation is reported in a task of its own, just after the fetch rejects.
const VIOLATION_DELAY: i32 = 15;

/// Tries GETs of `url` with the options that `init` makes. `None` means that the server is down, or dropped the
/// connection.
pub async fn failed_fetch(url: &str, init: &dyn Fn() -> JsValue) -> Option<NetFailure> {
    let probe = async |changes: &[(&str, &JsValue)]| {
        let init = init();
        changes.iter().for_each(|(key, value)| js::set(&init, key, value));
        js::settled(js::invoke(&js_sys::global(), "fetch", &[&url.into(), &init])).await.ok()
    };
    let watching = AbortController::new().ok()?;
    let is_blocked = watch_policy(url, &watching.signal());
    // With the same headers, this needs the same consent from the server as the request did.
    if let Some(response) = probe(&[]).await {
        watching.abort();
        return is_redirect(&response).then_some(NetFailure::Redirected);
    }
    js::sleep(VIOLATION_DELAY).await;
    watching.abort();
    if is_blocked.get() {
        return Some(NetFailure::BlockedByPage);
    }
    if is_permission_denied(url).await {
        return Some(NetFailure::PermissionDenied);
    }
    let no_headers = js::object(&[]);
    match probe(&[("headers", &no_headers)]).await {
        Some(response) if is_redirect(&response) => return Some(NetFailure::Redirected),
        Some(_) => {}
        // This resolves when the server is up, whatever it thinks of our origin. Browsers send it only with "follow".
        None => {
            drop(probe(&[("headers", &no_headers), ("mode", &"no-cors".into()), ("redirect", &"follow".into())]).await?)
        }
    }
    // The server may simply have come up between two of these probes.
    probe(&[]).await.is_none().then_some(NetFailure::Cors)
}

pub fn is_redirect(response: &JsValue) -> bool {
    js::get(response, "type") == "opaqueredirect" || js::get(response, "redirected").is_truthy()
}

async fn is_permission_denied(url: &str) -> bool {
    let is_loopback = ["://localhost:", "://127.", "://[::1]"].iter().any(|host| url.contains(host));
    let needed = if is_loopback { "loopback-network" } else { "local-network" };
    let permissions = js::get(&js::global("navigator"), "permissions");
    // The second is the permission's name in older versions of Chromium.
    for name in [needed, "local-network-access"] {
        let query = js::invoke(&permissions, "query", &[&js::object(&[("name", &name.into())])]);
        if let Ok(status) = js::settled(query).await {
            return js::get(&status, "state") == "denied";
        }
    }
    false
}

/// Notes whether the page's policy blocks the URL, until the signal aborts.
fn watch_policy(url: &str, until: &AbortSignal) -> Rc<Cell<bool>> {
    let is_blocked = Rc::new(Cell::new(false));
    // The browser drops a default port, and may give only the origin.
    let (noted, url) = (is_blocked.clone(), url.replace(":80/", "/").replace(":443/", "/"));
    let listener = js::callback(move |event| {
        let blocked = js::string(&event, "blockedURI");
        if !blocked.is_empty() && url.starts_with(&blocked) && js::get(&event, "disposition") == "enforce" {
            noted.set(true);
        }
    });
    js::listen(&js_sys::global(), "securitypolicyviolation", until, &listener);
    is_blocked
}
