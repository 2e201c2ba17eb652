//! The engine's codes and setting keys, in the words that the owner sees.

use crate::code::Code;
use crate::settings::{FIELDS, Field};

/// What happened to a message, in a few words.
pub fn caption(code: Code) -> &'static str {
    use Code::*;
    match code {
        Ok => "Answered",
        Quote => "Your own words",
        Rule => "Your rule",
        Disclosure => "Said it is automatic",
        Disabled => "Replies are off",
        Empty | InvalidMessage => "Nothing to read",
        Duplicate => "Seen before",
        Superseded => "They wrote again",
        Cancelled => "Interrupted",
        RateLimited => "Reply limit reached",
        OutsideHours => "Outside your hours",
        RandomSkip => "Skipped at random",
        Muted => "Not to be answered",
        Acknowledgement => "Needs no answer",
        OwnerActive => "You were writing",
        Loop => "Going in circles",
        Discarded => "Discarded",
        WaitingForOwner => "Waiting for you",
        Notice => "App notice",
        Group => "Group chat",
        Commitment => "Offer or plan",
        UnsupportedClaim => "Unsure of a detail",
        Crisis => "May be in danger",
        WantsPerson => "Asks for you",
        OptOut => "Asked it to stop",
        Repetitive => "Repeats itself",
        Review => "To approve",
        Personal => "Personal",
        Unknown => "Only you know",
        UncheckedLanguage => "Another language",
        Timeout => "Model too slow",
        Unreachable | Backoff => "Server is down",
        Cors | BlockedByPage | PermissionDenied => "Server is blocked",
        ModelNotFound => "Model is missing",
        Loading => "Model is loading",
        Http | BadResponse | EmptyReply => "Server fault",
        _ => "Not answered",
    }
}

/// One of the values that a setting offers.
pub fn option_label(value: &str) -> &str {
    match value {
        "auto" => "Once it has passed the test",
        "on" => "Always",
        "off" => "Off",
        "name" => "With the name only",
        "text" => "With the name and the message",
        _ => value,
    }
}

/// The first setting that a sentence names, by its key or its quoted label, with the text on either side.
pub fn split_at_setting(sentence: &str) -> Option<(&str, &'static Field, &str)> {
    let mention = |field: &'static Field| {
        // A key such as `profile` is also a plain word, except where it opens the sentence.
        let is_coined = field.key.bytes().any(|byte| byte.is_ascii_uppercase());
        let by_key = sentence.split_once(field.key).filter(|(before, _)| is_coined || before.is_empty());
        let by_label = sentence.contains(field.label).then(|| sentence.split_once(&*quoted_label(field))).flatten();
        let (before, after) = by_label.or(by_key)?;
        // Some sentences give the key after the label, for those who read them in a log.
        let after = after.strip_prefix(&format!(" ({})", field.key)).unwrap_or(after);
        Some((before.trim_end_matches('`'), field, after.trim_start_matches('`')))
    };
    FIELDS.iter().filter_map(mention).min_by_key(|(before, ..)| before.len())
}

pub fn quoted_label(field: &Field) -> String {
    format!("“{}”", field.label)
}

/// Such as `1 message` or `12 messages`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
