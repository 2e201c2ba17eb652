//! Export and import. An import only ever adds, so importing a file twice changes nothing.

mod export;
mod import;
mod namesakes;

pub use import::ImportReport;

use crate::json::{Map, Value};
use crate::settings::FIELDS;

/// The fields of a chat's working state that travel. The rest describes this browser's host.
const CHAT_FIELDS: [&str; 2] = ["sent", "ownerLines"];

/// Settings that decide where chats go and how long they stay. A file never carries them, so opening one cannot send or
/// delete anything.
const LOCAL_ONLY: [&str; 8] = [
    "retentionDays",
    "llmApiKey",
    "llmEndpoint",
    "llmPort",
    "allowRemoteEndpoint",
    "legalSearchEnabled",
    "legislationUrl",
    "caseLawUrl",
];

fn portable(mut settings: Map<String, Value>) -> Map<String, Value> {
    settings.retain(|key, _| FIELDS.iter().any(|field| field.key == key) && !LOCAL_ONLY.contains(&key.as_str()));
    settings
}
