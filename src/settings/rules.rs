//! The owner's fixed replies.

use super::typed::number;
use crate::json::{self, Lookup, Value};
use crate::text;
use serde::Deserialize;

/// A JavaScript `RegExp` in JSON. The browser runs it, so the module carries no engine for it.
pub fn regex_to_json(source: &str, flags: &str) -> Value {
    json::object([("regex", source.into()), ("flags", flags.into())])
}

/// The source and flags of a value that [`regex_to_json`] made.
pub fn regex_from_json(value: &Value) -> Option<(&str, &str)> {
    Some((value.at("regex").as_str()?, value.text("flags")))
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ReplyRule {
    /// Text that the message contains, or a pattern.
    #[serde(rename = "match")]
    #[cfg_attr(feature = "declarations", ts(type = "string | RegExp"))]
    pub pattern: Value,
    pub reply: String,
    #[cfg_attr(feature = "declarations", ts(optional))]
    pub priority: Option<f64>,
    /// For a text match. A pattern has its own flags.
    #[cfg_attr(feature = "declarations", ts(optional))]
    pub case_sensitive: Option<bool>,
}

impl ReplyRule {
    pub(super) fn check(value: &Value) -> Result<Value, String> {
        let pattern = match regex_from_json(value.at("match")) {
            Some((source, flags)) => regex_to_json(source, flags),
            None if value.text("match").is_empty() => return Err("needs a match: text or a RegExp".into()),
            None => value.at("match").clone(),
        };
        if value.text("reply").trim().is_empty() {
            return Err("needs a reply".into());
        }
        let mut rule = json::Map::new();
        rule.insert("match".into(), pattern);
        rule.insert("reply".into(), value.at("reply").clone());
        if !value.at("priority").is_null() {
            let priority = number(value.at("priority")).ok_or("needs a number as its priority")?;
            rule.insert("priority".into(), priority.into());
        }
        if !value.at("caseSensitive").is_null() {
            let exact = value.at("caseSensitive").as_bool().ok_or("needs true or false as caseSensitive")?;
            rule.insert("caseSensitive".into(), exact.into());
        }
        Ok(rule.into())
    }

    /// The matching rule of the highest priority, and among equals the first. `regex` takes source and flags.
    pub fn best<'a>(
        rules: impl IntoIterator<Item = &'a Self>,
        message: &str,
        regex: &dyn Fn(&str, &str) -> bool,
    ) -> Option<&'a Self> {
        let folded = text::normalize(message);
        let matches = |rule: &&Self| match (rule.pattern.as_str(), regex_from_json(&rule.pattern)) {
            (Some(words), _) if rule.case_sensitive == Some(true) => message.contains(words),
            (Some(words), _) => folded.contains(&text::normalize(words)),
            (None, pattern) => pattern.is_some_and(|(source, flags)| regex(source, flags)),
        };
        let rank = |rule: &Self| rule.priority.unwrap_or_default();
        rules.into_iter().filter(matches).reduce(|best, rule| if rank(rule) > rank(best) { rule } else { best })
    }
}
