//! Where things are in a messenger's page.

use crate::json::Value;
use crate::store::{Kind, Record};
use serde::{Deserialize, Serialize};
use thiserror::Error;

const SNAPCHAT: &str = include_str!("snapchat.json");

/// Where things are in a messenger's page, as CSS selectors. Only visible elements count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Site {
    /// Each row in the list of chats. A click opens the chat. A list may show one chat in two rows.
    pub chats: String,
    /// Inside a row: the contact's name.
    pub name: String,
    /// A row that matches this, or holds a match, has unread messages.
    pub unread: String,
    /// The open chat's name, as its row gives it.
    pub title: String,
    /// Matches while the open chat is a group.
    pub group: Option<String>,
    /// A row that matches this, or holds a match, is a group.
    pub group_row: Option<String>,
    /// Each message in the open chat that the contact wrote.
    pub incoming: String,
    /// Each message in the open chat that the owner or the brain wrote.
    pub outgoing: String,
    /// Inside a message: its words. Unset, the whole message.
    pub text: Option<String>,
    pub composer: String,
    /// Unset, Enter is pressed.
    pub send: Option<String>,
}

/// The site that the owner taught.
impl Record for Site {
    const KIND: Kind = Kind("site");
}

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct SiteStatus {
    /// The fields of `Site` that should match and do not.
    pub missing: Vec<&'static str>,
}

#[derive(Debug, Error, PartialEq)]
pub enum SiteError {
    #[error("The option site must be 'snapchat', or an object of CSS selectors.")]
    NotASite,
    #[error("A site has no field {0}. It has: {fields}.", fields = Site::FIELDS.join(", "))]
    Unknown(String),
    #[error("The site needs a CSS selector for {0}.")]
    Lacks(&'static str),
    #[error("The site's {0} is not a valid CSS selector.")]
    NotASelector(&'static str),
}

impl Site {
    pub const FIELDS: [&str; 11] =
        ["chats", "name", "unread", "title", "incoming", "outgoing", "text", "composer", "send", "group", "groupRow"];

    /// From the name of a site that is shipped, or from selectors, which `is_selector` vets.
    pub fn read(value: &Value, is_selector: &dyn Fn(&str) -> bool) -> Result<Self, SiteError> {
        if value.as_str().is_some_and(|name| name.trim().eq_ignore_ascii_case("snapchat")) {
            return serde_json::from_str(SNAPCHAT).map_err(|_| SiteError::NotASite);
        }
        let fields = value.as_object().ok_or(SiteError::NotASite)?;
        if let Some(key) = fields.keys().find(|key| !Self::FIELDS.contains(&key.as_str())) {
            return Err(SiteError::Unknown(key.clone()));
        }
        let optional = |field: &'static str| match fields.get(field) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) if text.trim().is_empty() => Ok(None),
            Some(Value::String(text)) if is_selector(text) => Ok(Some(text.trim().to_owned())),
            Some(_) => Err(SiteError::NotASelector(field)),
        };
        let required = |field| optional(field)?.ok_or(SiteError::Lacks(field));
        Ok(Self {
            chats: required("chats")?,
            name: required("name")?,
            unread: required("unread")?,
            title: required("title")?,
            group: optional("group")?,
            group_row: optional("groupRow")?,
            incoming: required("incoming")?,
            outgoing: required("outgoing")?,
            text: optional("text")?,
            composer: required("composer")?,
            send: optional("send")?,
        })
    }
}
