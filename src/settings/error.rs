//! Why a setting does not take a value.

use crate::json::Value;
use thiserror::Error;

/// A part of some settings that is left out.
#[derive(Debug, Error, PartialEq)]
pub enum PatchError {
    #[error("The settings must be an object.")]
    NotAnObject,
    #[error("{typed} is not a setting. Did you mean {meant}?")]
    Misspelt { typed: String, meant: &'static str },
    #[error("{0} {1}.")]
    Invalid(&'static str, SettingError),
    #[error("llmEndpoint is not on this machine. Turn on allowRemoteEndpoint to send chats there.")]
    RemoteEndpoint,
}

/// Shown as the end of a sentence that starts with the setting's name.
#[derive(Debug, Error, PartialEq)]
pub enum SettingError {
    #[error("must be true or false")]
    NotToggle,
    #[error("must be a whole number from {0} to {1}")]
    NotWhole(u32, u32),
    #[error("must be a number from {} to {}", Value::from(*.0), Value::from(*.1))]
    NotFraction(f64, f64),
    #[error("must be a number from 0.0 to 1.0, or a percentage such as 10%")]
    NotShare,
    #[error("must be one of {}", .0.join(", "))]
    NotChoice(&'static [&'static str]),
    #[error("must be text of at most {0} characters")]
    NotText(usize),
    #[error("must be a model's name")]
    NotModel,
    #[error("must be a key of ASCII letters, digits and punctuation")]
    NotKey,
    #[error("must be a name")]
    NotName,
    #[error("must be a list of at most {0} items")]
    NotList(usize),
    #[error("item {0} {1}")]
    BadItem(usize, Box<SettingError>),
    #[error("must be a URL that starts with https://")]
    NotUrl,
    #[error("must start with http:// or https://")]
    BadScheme,
    #[error("must be a host or URL such as localhost:11434, with no user name or query")]
    BadHost,
    #[error("needs a port from 1 to 65535")]
    BadPort,
    #[error("must have a start and an end, such as 09:00 or 5pm")]
    NoTimes,
    #[error("needs am or pm on both times, or 24-hour times such as 09:00 and 17:00")]
    UnclearTimes,
    #[error("needs at least one day, each of them one of mon, tue, wed, thu, fri, sat, sun")]
    BadDays,
    #[error("needs a match: text or a RegExp")]
    NoMatch,
    #[error("needs a reply")]
    NoReply,
    #[error("needs a number as its priority")]
    BadPriority,
    #[error("needs true or false as caseSensitive")]
    BadCaseSensitive,
    #[error("{0} is not in this build. Use snappy-brain.js, which has every part")]
    ProfileNotBuilt(String),
}
