//! What the methods take. wasm-bindgen would take any value for a declared type on trust, so each is checked here.

use crate::json::{self, JsonError, Value};
use crate::web::js::{self, CopyError, MAX_COPIED};
use thiserror::Error;
use wasm_bindgen::prelude::*;

#[derive(Debug, Error)]
pub enum ArgumentError {
    #[error("userId must be a contact's name.")]
    NotContact,
    #[error("{0} must be a string.")]
    NotText(&'static str),
    #[error("{0} is over {MAX_COPIED} characters long.")]
    TooLong(&'static str),
    #[error("{0} must be a whole number.")]
    NotWhole(&'static str),
    #[error("ports must be a list of port numbers.")]
    NotPorts,
    #[error("dateOrder must be 'dmy', 'mdy' or 'ymd'.")]
    NotDateOrder,
    #[error("The fact is not valid: {0}.")]
    BadFact(CopyError),
    #[error("factType is not valid: {0}.")]
    BadFactType(JsonError),
    #[error("A tool needs a handler function.")]
    NoHandler,
    #[error("on takes a function, and one of: {}.", .0.join(", "))]
    NotListener(&'static [&'static str]),
}

// Any value at all, under the type that the declarations give it.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "string")]
    pub type UserId;
    #[wasm_bindgen(typescript_type = "string")]
    pub type JsText;
    #[wasm_bindgen(typescript_type = "number")]
    pub type JsNumber;
    #[wasm_bindgen(typescript_type = "boolean")]
    pub type JsFlag;
    #[wasm_bindgen(typescript_type = "object")]
    pub type JsObject;
    #[wasm_bindgen(typescript_type = "IncomingMessage")]
    pub type JsMessage;
    #[wasm_bindgen(typescript_type = "Partial<Config>")]
    pub type JsConfig;
}

impl UserId {
    pub fn read(&self) -> Result<String, ArgumentError> {
        js::text(self).filter(|id| !id.is_empty()).ok_or(ArgumentError::NotContact)
    }
}

impl JsMessage {
    pub fn read(&self) -> Value {
        js::pick(self, &["sender", "messageText", "messageId", "timestamp", "conversationId", "isGroup"])
    }

    pub fn of(sender: &JsValue, text: &JsValue) -> Self {
        js::object(&[("sender", sender), ("messageText", text)]).unchecked_into()
    }
}

pub fn string(value: &JsValue, name: &'static str) -> Result<String, ArgumentError> {
    js::text(value).ok_or(ArgumentError::NotText(name))
}

/// `None` where it is left out.
pub fn whole(value: &JsValue, name: &'static str) -> Result<Option<u32>, ArgumentError> {
    js::read(value).ok().and_then(|value| json::from_value(&value).ok()).ok_or(ArgumentError::NotWhole(name))
}
