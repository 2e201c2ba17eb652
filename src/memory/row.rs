//! One message as the host's store, or a file, holds it.

use super::{Message, Speaker, date};
use crate::json::{Lookup, Value};
use crate::time::instant;
use thiserror::Error;

/// What is wrong with one message. The last two are of a messenger's export.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum RowError {
    #[error("it is not valid JSON")]
    BadJson,
    #[error("\"text\" is not a string")]
    BadText,
    #[error("\"from\" is neither \"them\" nor \"me\"")]
    BadFrom,
    #[error("\"timestamp\" is not a number or a date")]
    BadTimestamp,
    #[error("there is no valid date")]
    NoDate,
    #[error("there is no sender")]
    NoSender,
}

/// One stored message, or what is wrong with it.
pub fn read_message(message: &Value) -> Result<Message, RowError> {
    let text = message.at("text").as_str().ok_or(RowError::BadText)?;
    let from = match message.text("from").trim().to_ascii_lowercase().as_str() {
        "them" => Speaker::Them,
        "me" => Speaker::Me,
        _ => return Err(RowError::BadFrom),
    };
    let written = message.text("timestamp").trim();
    let number = message.at("timestamp").as_f64().or_else(|| Some(written.parse::<i64>().ok()? as f64));
    let timestamp = number.map(instant).or_else(|| date::parse(written));
    Ok(Message::new(from, text, timestamp.ok_or(RowError::BadTimestamp)?))
}
