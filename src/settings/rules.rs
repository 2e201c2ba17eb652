//! The owner's fixed replies.

use super::SettingError;
use super::typed::number;
use crate::json::{self, Lookup, Value};
use crate::text;
use serde::Deserialize;
use unicode_normalization::char::is_combining_mark;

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
    /// Whole words that the message contains, or a pattern.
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
    pub(super) fn check(value: &Value) -> Result<Value, SettingError> {
        let pattern = match regex_from_json(value.at("match")) {
            Some((source, flags)) => regex_to_json(source, flags),
            None if value.text("match").is_empty() => return Err(SettingError::NoMatch),
            None => value.at("match").clone(),
        };
        if value.text("reply").trim().is_empty() {
            return Err(SettingError::NoReply);
        }
        let mut rule = json::Map::from_iter([("match".into(), pattern), ("reply".into(), value.at("reply").clone())]);
        if !value.at("priority").is_null() {
            let priority = number(value.at("priority")).ok_or(SettingError::BadPriority)?;
            rule.insert("priority".into(), priority.into());
        }
        if !value.at("caseSensitive").is_null() {
            let exact = value.at("caseSensitive").as_bool().ok_or(SettingError::BadCaseSensitive)?;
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
        let (exact, folded) = (text::one_line(message), text::one_line(&text::normalize(message)));
        let matches = |rule: &&Self| match (rule.pattern.as_str(), regex_from_json(&rule.pattern)) {
            (Some(words), _) if rule.case_sensitive == Some(true) => has_words(&exact, words),
            (Some(words), _) => has_words(&folded, &text::normalize(words)),
            (None, pattern) => pattern.is_some_and(|(source, flags)| regex(source, flags)),
        };
        let rank = |rule: &Self| rule.priority.unwrap_or_default();
        rules.into_iter().filter(matches).reduce(|best, rule| if rank(rule) > rank(best) { rule } else { best })
    }

    /// The rule that answers every message that the one at `place` matches, so that it never fires.
    pub fn outranked_by(rules: &[Self], place: usize) -> Option<&Self> {
        let rule = rules.get(place)?;
        let is_exact = |rule: &Self| rule.case_sensitive == Some(true);
        let rivals = rules.iter().filter(|other| match rule.pattern.is_string() {
            true => other.pattern.is_string() && (is_exact(rule) || !is_exact(other)),
            false => other.pattern == rule.pattern,
        });
        Self::best(rivals, rule.pattern.as_str().unwrap_or_default(), &|_, _| true)
            .filter(|best| !std::ptr::eq(*best, rule))
    }
}

/// Whether the words stand in the message, and are not the middle of longer ones.
fn has_words(message: &str, words: &str) -> bool {
    let words = text::one_line(words);
    let runs_on = |one: Option<char>, next: Option<char>| one.is_some_and(is_spaced) && next.is_some_and(is_spaced);
    // Korean writes its particles onto the end of a word.
    let last = words.chars().next_back().filter(|c| !('가'..='힣').contains(c));
    let stands_at = |at: usize| {
        let (before, rest) = message.split_at_checked(at)?;
        let after = rest.strip_prefix(&words)?;
        Some(!runs_on(before.chars().next_back(), words.chars().next()) && !runs_on(last, after.chars().next()))
    };
    !words.is_empty() && (0..message.len()).any(|at| stands_at(at) == Some(true))
}

/// Whether the character is part of a word in a script that has spaces. Thai, Lao, Tibetan, Burmese and Khmer have none.
fn is_spaced(c: char) -> bool {
    let is_unspaced = text::is_cjk(c) || matches!(c, 'ー' | '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    let is_mark = is_combining_mark(c) && !('\u{fe00}'..='\u{fe0f}').contains(&c);
    (c.is_alphanumeric() || is_mark) && !is_unspaced
}
