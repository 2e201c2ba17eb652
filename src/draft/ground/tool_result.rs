//! Reads a tool's result as lines that the owner supplied.

use crate::json::Value;
use crate::rules::knowledge::NAME_COLUMN;
use crate::text;

/// One line for each object of the result, without what it only repeats of the arguments, which the contact may have
/// chosen. A repeated name stays, since it tells whose the values beside it are.
pub fn supplied_by_tool(arguments: &Value, result: &Value) -> String {
    let mut echoes = Vec::new();
    visit("", arguments, &mut |_, value| echoes.extend(value.map(text::normalize).filter(|it| !it.trim().is_empty())));
    let mut lines = String::new();
    visit("", result, &mut |key, value| {
        let Some(value) = value.map(text::normalize) else { return lines.push('\n') };
        let is_name = NAME_COLUMN.has(key);
        let is_harmless = |echo: &&String| is_name && echo.chars().all(|c| c.is_alphabetic() || c == ' ');
        let own = echoes.iter().filter(|echo| !is_harmless(echo)).fold(value, |value, echo| without(&value, echo));
        if !is_name && !key.is_empty() {
            lines.extend([&text::spaced(key), ": "]);
        }
        lines.extend([&own, "; "]);
    });
    lines
}

/// Gives each plain value with its key, and `None` at the end of each object.
fn visit(key: &str, value: &Value, give: &mut dyn FnMut(&str, Option<&str>)) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter().for_each(|item| visit(key, item, give)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| visit(key, field, give));
            give(key, None);
        }
        Value::String(text) => give(key, Some(text)),
        Value::Bool(is_so) => give(key, Some(if *is_so { "yes" } else { "no" })),
        Value::Number(_) => give(key, Some(&value.to_string())),
    }
}

/// The text without the echo, where that is not part of a longer word or number.
fn without(text: &str, echo: &str) -> String {
    let is_part = |c: char| c.is_ascii_alphanumeric();
    let mut pieces = text.split(echo);
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_inside = kept.ends_with(is_part) || piece.starts_with(is_part);
        kept.extend([if is_inside { echo } else { " " }, piece]);
    }
    kept
}
