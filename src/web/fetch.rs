//! Sends a request through the page's `fetch` or the host's stand-in, and hands on the body as it arrives.

use super::{diagnose, js};
use crate::port::{Answer, Head, HttpRequest, NetFailure};
use gloo_net::http::Response;
use js_sys::{Date, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::AbortSignal;

/// One read is copied into wasm in pieces of this size, so that a huge one meets the size limit first.
const PIECE: u32 = 1 << 20;

pub struct Transport {
    /// The option `fetch`.
    relay: Option<JsValue>,
}

impl Transport {
    pub fn new(option: JsValue) -> Self {
        Self { relay: Some(option).filter(JsValue::is_function) }
    }

    /// Gives the head and the bytes to `deliver`, and returns how the response ended.
    pub async fn send(&self, request: &HttpRequest, signal: &AbortSignal, deliver: &dyn Fn(Answer)) -> Answer {
        if signal.aborted() {
            return Answer::End;
        }
        let init = init(request, signal);
        if let Some(body) = &request.body {
            js::set(&init, "method", &"POST".into());
            js::set(&init, "body", &body.into());
        }
        // gloo-net's own `send` panics on a rejection that is no Error, and cannot use a stand-in.
        let fetch = self.relay.clone().unwrap_or_else(|| js::global("fetch"));
        let sent = js::call(&fetch, &JsValue::UNDEFINED, &[&request.url.as_str().into(), &init]);
        let failure = match js::settled(sent).await {
            Ok(response) => match read(response, signal, deliver).await {
                Ok(()) => return Answer::End,
                Err(failure) => failure,
            },
            Err(thrown) => {
                let probe = request.probe.as_ref().filter(|_| self.relay.is_none() && !signal.aborted());
                let cause = match probe {
                    Some(url) => diagnose::failed_fetch(url, request, signal).await,
                    None => None,
                };
                cause.unwrap_or_else(|| NetFailure::Unreachable(js::describe(&thrown)))
            }
        };
        Answer::Failed(failure)
    }
}

/// A GET that carries no cookie or referrer, and follows no redirect.
pub fn init(request: &HttpRequest, signal: &AbortSignal) -> JsValue {
    let headers = js::object(&[]);
    if request.body.is_some() {
        js::set(&headers, "Content-Type", &"application/json".into());
    }
    if !request.bearer.is_empty() {
        js::set(&headers, "Authorization", &format!("Bearer {}", request.bearer).into());
    }
    let init = js::object(&[("headers", &headers), ("signal", signal)]);
    let fixed = [("method", "GET"), ("redirect", "manual"), ("credentials", "omit"), ("referrerPolicy", "no-referrer")];
    fixed.into_iter().for_each(|(key, value)| js::set(&init, key, &value.into()));
    init
}

pub fn is_redirect(response: &JsValue) -> bool {
    js::get(response, "type") == "opaqueredirect" || js::get(response, "redirected").is_truthy()
}

async fn read(response: JsValue, signal: &AbortSignal, deliver: &dyn Fn(Answer)) -> Result<(), NetFailure> {
    if is_redirect(&response) {
        return Err(NetFailure::Redirected);
    }
    // A stand-in may build its response in another frame, so `instanceof` would not do.
    if js::get(&response, "status").as_f64().is_none() || !js::get(&js::get(&response, "headers"), "get").is_function()
    {
        return Err(NetFailure::Unreachable("fetch did not give a Response".into()));
    }
    let response = Response::from(response.unchecked_into::<web_sys::Response>());
    let retry_after = response.headers().get("retry-after").and_then(|asked| seconds(&asked));
    deliver(Answer::Head(Head {
        status: response.status(),
        retry_after,
        origin: response.headers().get("x-relay-origin"),
    }));

    let Some(body) = response.body() else { return Ok(()) };
    let dropped = |thrown| NetFailure::Unreachable(format!("the connection dropped: {}", js::describe(&thrown)));
    let reader = js::invoke(&body, "getReader", &[]).map_err(dropped)?;
    while !signal.aborted() {
        let read = js::settled(js::invoke(&reader, "read", &[])).await.map_err(dropped)?;
        if js::get(&read, "done").is_truthy() {
            return Ok(());
        }
        let bytes = js::get(&read, "value");
        if !js::get(&bytes, "subarray").is_function() {
            return Err(NetFailure::Unreachable("the response's body is not bytes".into()));
        }
        let bytes: Uint8Array = bytes.unchecked_into();
        for start in (0..bytes.length().max(1)).step_by(PIECE as usize).take_while(|_| !signal.aborted()) {
            deliver(Answer::Bytes(bytes.subarray(start, start.saturating_add(PIECE)).to_vec()));
        }
    }
    // A stand-in may ignore the signal, and would go on reading.
    let _already_closed = js::settled(js::invoke(&reader, "cancel", &[])).await;
    Ok(())
}

/// `Retry-After` is a number of seconds or a date.
fn seconds(header: &str) -> Option<f64> {
    let number = crate::json::parse(header).ok().and_then(|number| number.as_f64());
    number.or(Some((Date::parse(header) - Date::now()) / 1000.0)).filter(|seconds| seconds.is_finite())
}
