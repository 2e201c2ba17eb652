//! Numbers and lists, as people type them.

use crate::json::{self, Value};
use crate::text;

/// A number, also when written as text: `8080`, `.5`, `0,5`, `10%`.
pub fn number(value: &Value) -> Option<f64> {
    let Some(typed) = value.as_str() else { return value.as_f64() };
    let typed = text::normalize(typed).replace(',', ".");
    let (figures, divisor) = typed.trim().strip_suffix('%').map_or((typed.trim(), 1.0), |it| (it.trim(), 100.0));
    let zero = if figures.starts_with('.') { "0" } else { "" };
    Some(json::parse(&[zero, figures].concat()).ok()?.as_f64()? / divisor)
}

/// Like [`number`], but a whole number has no decimals, so `1.000`, `1,000` and `1 000` are all a thousand.
pub fn whole_number(value: &Value) -> Option<f64> {
    let typed = text::normalize(value.as_str().unwrap_or_default());
    let groups: Vec<_> = typed.trim().split(|c: char| c.is_whitespace() || ".,'_".contains(c)).collect();
    let number = match groups.as_slice() {
        _ if typed.contains('%') => None,
        [first, rest @ ..] if !rest.is_empty() && first.len() <= 3 && rest.iter().all(|group| group.len() == 3) => {
            number(&groups.concat().into())
        }
        _ => number(value),
    };
    number.filter(|number| number.fract() == 0.0)
}

/// Commas and semicolons, also in their full-width and ideographic forms.
const SEPARATORS: [char; 5] = [',', ';', '\u{ff0c}', '\u{ff1b}', '\u{3001}'];
const QUOTES: [char; 3] = ['"', '“', '”'];

/// The names in a text, parted by lines or commas. A line in quotes is one name.
pub fn read_names(typed: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for line in typed.split('\n').map(str::trim) {
        match line.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)) {
            Some(name) if !name.contains(QUOTES) => names.push(name.trim()),
            _ => names.extend(line.split(SEPARATORS).map(|name| unquoted(name.trim()))),
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn unquoted(name: &str) -> &str {
    name.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)).unwrap_or(name)
}

/// A name as a line that [`read_names`] gives back whole.
pub fn name_as_line(name: &str) -> String {
    let quote = if name.contains(SEPARATORS) { "\"" } else { "" };
    [quote, name, quote].concat()
}
