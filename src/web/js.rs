//! Values across the boundary. Whatever the host hands in may be of any type, cyclic, or throw when touched.

use crate::json::{self, JsonError, Lookup, Map, Value};
use crate::settings::{FIELDS, Key, regex_from_json, regex_to_json};
use js_sys::{Array, Function, JSON, JsString, Object, Promise, Reflect, RegExp};
use serde::Serialize;
use std::fmt::Display;
use thiserror::Error;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Document, MessageChannel};

/// No argument or tool result is copied into wasm past this many characters, since wasm memory never shrinks.
pub const MAX_COPIED: u32 = 4_000_000;

/// What a call throws, or a promise rejects with. An error becomes its message here.
#[derive(Clone)]
pub struct Thrown(pub JsValue);

impl<Cause: Display> From<Cause> for Thrown {
    fn from(cause: Cause) -> Self {
        Self(js_sys::Error::new(&cause.to_string()).into())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

/// Why a value cannot be copied as JSON.
#[derive(Debug, Error)]
pub enum CopyError {
    /// With the words of what the page's code threw.
    #[error("{0}")]
    Threw(String),
    #[error("It is over {MAX_COPIED} characters long.")]
    TooLong,
    #[error(transparent)]
    Json(#[from] JsonError),
}

/// A property, or undefined where it cannot be read.
pub fn get(object: &JsValue, key: &str) -> JsValue {
    // Reflect would throw, and an exception costs as much as a search of the archive.
    if object.is_null_or_undefined() {
        return JsValue::UNDEFINED;
    }
    Reflect::get(object, &key.into()).unwrap_or_default()
}

pub fn global(name: &str) -> JsValue {
    get(&js_sys::global(), name)
}

pub fn document() -> Document {
    global("document").unchecked_into()
}

/// A property that holds text, or nothing.
pub fn string(object: &JsValue, key: &str) -> String {
    text(&get(object, key)).unwrap_or_default()
}

/// A property that holds a number, or zero.
pub fn number(object: &JsValue, key: &str) -> f64 {
    get(object, key).as_f64().unwrap_or_default()
}

pub fn set(object: &JsValue, key: &str, value: &JsValue) {
    let _frozen = Reflect::set(object, &key.into(), value);
}

pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new().into();
    fields.iter().for_each(|(key, value)| set(&object, key, value));
    object
}

pub fn call(function: &JsValue, this: &JsValue, arguments: &[&JsValue]) -> Result<JsValue, JsValue> {
    Reflect::apply(function.unchecked_ref::<Function>(), this, &arguments.iter().collect::<Array>())
}

pub fn invoke(object: &JsValue, method: &str, arguments: &[&JsValue]) -> Result<JsValue, JsValue> {
    call(&get(object, method), object, arguments)
}

/// Calls a method for its effect. One that the browser lacks, or a missing object, has none.
pub fn tell(object: &JsValue, method: &str, arguments: &[&JsValue]) {
    let _no_effect = invoke(object, method, arguments);
}

/// Calls a method that takes one string, such as `closest`.
#[cfg(feature = "overlay")]
pub fn ask(object: &JsValue, method: &str, argument: &str) -> JsValue {
    invoke(object, method, &[&argument.into()]).unwrap_or_default()
}

/// A function that lives for as long as the page refers to it.
pub fn callback(action: impl Fn(JsValue) + 'static) -> JsValue {
    Closure::wrap(Box::new(action) as Box<dyn Fn(JsValue)>).into_js_value()
}

/// Listens for the events in this list on their way down, until the signal aborts.
pub fn listen(target: &JsValue, kinds: &str, until: &AbortSignal, listener: &JsValue) {
    for kind in kinds.split(' ') {
        // Any other listener for the wheel would make scrolling wait for it.
        let passive = (kind == "wheel").into();
        let options = object(&[("capture", &JsValue::TRUE), ("passive", &passive), ("signal", until)]);
        tell(target, "addEventListener", &[&kind.into(), listener, &options]);
    }
}

/// A method as a function that runs without Rust, and so also after a trap.
pub fn bound(object: &JsValue, method: &str) -> Result<Function, JsValue> {
    invoke(&get(object, method), "bind", &[object]).map(JsCast::unchecked_into)
}

/// `new` of a global class, which the page may lack.
pub fn construct(class: &str, arguments: &[&JsValue]) -> Option<JsValue> {
    Reflect::construct(global(class).unchecked_ref::<Function>(), &arguments.iter().collect()).ok()
}

/// The result of a call that may or may not have returned a promise.
pub async fn settled(returned: Result<JsValue, JsValue>) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::resolve(&returned?)).await
}

pub async fn sleep(milliseconds: i32) {
    let set_timeout = global("setTimeout");
    let timer = Promise::new(&mut |done, _| drop(call(&set_timeout, &JsValue::NULL, &[&done, &milliseconds.into()])));
    let _never_rejects = JsFuture::from(timer).await;
}

/// Lets the page run. A timer would do, but a background tab gets only one a second.
pub async fn pause() {
    let Ok(channel) = MessageChannel::new() else { return };
    let heard = Promise::new(&mut |done, _| channel.port1().set_onmessage(Some(&done)));
    channel.port2().post_message(&JsValue::NULL).ok();
    let _never_rejects = JsFuture::from(heard).await;
    channel.port1().close();
}

/// The words of something thrown, which need not be an `Error`.
pub fn describe(thrown: &JsValue) -> String {
    let words = text(thrown).or_else(|| text(&get(thrown, "message")));
    crate::text::clip(&words.unwrap_or_else(|| "an unknown error".into()), 500).into()
}

/// The first items of an array, or `None` for anything else. `Array::is_array` would trap on a revoked proxy.
pub fn items(value: &JsValue) -> Option<impl Iterator<Item = JsValue>> {
    let is_array = invoke(&global("Array"), "isArray", &[value]).is_ok_and(|is| is.is_truthy());
    let length = get(value, "length").as_f64().filter(|_| is_array)?.min(10_000.0) as u32;
    Some((0..length).map(|at| Reflect::get_u32(value, at).unwrap_or_default()))
}

/// A string. One past the limit is cut there, which every field's own limit then refuses.
pub fn text(value: &JsValue) -> Option<String> {
    value.dyn_ref::<JsString>().map(|text| text.substring(0, MAX_COPIED).into())
}

/// The value as `JSON.stringify` sees it.
pub fn read(value: &JsValue) -> Result<Value, CopyError> {
    if let Some(text) = text(value) {
        return Ok(text.into());
    }
    let written = JSON::stringify(value).map_err(|thrown| CopyError::Threw(describe(&thrown)))?;
    match written.dyn_ref::<JsString>() {
        Some(written) if written.length() > MAX_COPIED => Err(CopyError::TooLong),
        Some(written) => Ok(json::parse(&String::from(written))?),
        None => Ok(Value::Null),
    }
}

/// These properties of an object, and no others. One that JSON cannot hold becomes `{}`, which no field accepts.
pub fn pick(object: &JsValue, keys: &[&str]) -> Value {
    if !object.is_object() || items(object).is_some() {
        return if object.is_null_or_undefined() { Value::Null } else { false.into() };
    }
    let mut picked = Map::new();
    for key in keys {
        let value = if key.eq_ignore_ascii_case("replyRules") { rules(&get(object, key)) } else { get(object, key) };
        if !value.is_undefined() {
            picked.insert((*key).into(), read(&value).unwrap_or_else(|_| Map::new().into()));
        }
    }
    picked.into()
}

/// The settings in a config. Its other keys are never read, since they may be a cloud key or cookies.
pub fn read_config(config: &JsValue) -> Value {
    let mut flat = pick_settings(config);
    if let (Value::Object(flat), Value::Object(nested)) = (&mut flat, pick_settings(&get(config, "ai"))) {
        flat.extend(nested);
    }
    flat
}

/// Also those under a key that is not spelt exactly, which the settings then read as meant or report.
fn pick_settings(config: &JsValue) -> Value {
    let own =
        config.is_object().then(|| invoke(&global("Object"), "keys", &[config]).ok()).flatten().unwrap_or_default();
    let own: Vec<String> = items(&own).into_iter().flatten().filter_map(|key| key.as_string()).collect();
    let own = own.iter().map(String::as_str).filter(|key| !matches!(Key::of(key), Key::Foreign));
    let mut keys: Vec<_> = own.filter(|key| FIELDS.iter().all(|field| field.key != *key)).collect();
    keys.extend(FIELDS.iter().map(|field| field.key));
    pick(config, &keys)
}

/// A copy of the reply rules with each `RegExp` in a form that JSON keeps.
fn rules(rules: &JsValue) -> JsValue {
    let copy = |rule: JsValue| {
        let pattern = get(&rule, "match");
        let source = get(&pattern, "source").as_string().zip(get(&pattern, "flags").as_string());
        let pattern = source.map_or(pattern, |(source, flags)| to_js(&regex_to_json(&source, &flags)));
        let copy = object(&[("match", &pattern)]);
        ["reply", "priority", "caseSensitive"].iter().for_each(|key| set(&copy, key, &get(&rule, key)));
        copy
    };
    items(rules).map_or_else(|| rules.clone(), |list| list.map(copy).collect::<Array>().into())
}

pub fn regex(source: &str, flags: &str) -> Option<RegExp> {
    construct("RegExp", &[&source.into(), &flags.into()]).map(JsCast::unchecked_into)
}

pub fn write_config(values: &Value) -> JsValue {
    let config = to_js(values);
    for (rule, copy) in values.list("replyRules").iter().zip(Array::from(&get(&config, "replyRules"))) {
        if let Some(pattern) = regex_from_json(rule.at("match")).and_then(|(source, flags)| regex(source, flags)) {
            set(&copy, "match", &pattern);
        }
    }
    config
}

/// For values that someone else shaped, such as a model's tool arguments. `JSON.parse` keeps `__proto__` as a key
/// like any other, where an assignment would set the prototype.
pub fn parsed(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap_or_default()
}

pub fn to_js(value: &Value) -> JsValue {
    // The serializer refuses a whole number past 2^53, which `JSON.parse` rounds.
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_else(|_| parsed(value))
}

pub fn write<T: Serialize + ?Sized>(value: &T) -> JsValue {
    to_js(&json::to_value(value))
}
