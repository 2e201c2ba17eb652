//! Rows pasted from a spreadsheet, a CSV file or a Markdown table.

use crate::rules::amounts::CURRENCY_SIGN;
use crate::rules::knowledge::{ANSWER_LABEL, DETAIL_LABEL, NAME_COLUMN, QUESTION_LABEL};
use crate::text;

const SEPARATORS: [char; 4] = ['\t', '|', ';', ','];
/// In bytes. A quote that is still open by then was no quote.
const LONGEST_CELL: usize = 4000;

pub(super) struct Table {
    separator: char,
    columns: Vec<Column>,
}

struct Column {
    /// Empty for the column that names the item.
    label: String,
    /// The `$` of `Price ($)`.
    currency: &'static str,
}

impl Table {
    /// Takes a row of column names off the start of the text, if it has one.
    pub fn starting(text: &mut &str) -> Option<Self> {
        let line = text.split('\n').next()?;
        let separator = SEPARATORS.into_iter().find(|&separator| line.contains(separator))?;
        let (names, rest) = header(text, separator)?;
        *text = rest;
        Some(Self { separator, columns: names.iter().map(|name| Column::named(name)).collect() })
    }

    /// Takes the next row off the text, as `Lamp; Price: $15`. It is empty where the row holds nothing.
    pub fn next_row(&self, text: &mut &str) -> Option<String> {
        let (cells, rest) = cells(text, self.separator);
        // A spreadsheet leaves out empty cells at the end, and a sentence with a comma is no row.
        let fewest = if self.separator == ',' { self.columns.len() } else { 2 };
        if cells.len() < fewest || header(text, self.separator).is_some() {
            return None;
        }
        *text = rest;
        let (mut name, mut details) = (Vec::new(), Vec::new());
        for (at, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !cell.trim_matches(['-', ':']).is_empty()) {
            match self.columns.get(at) {
                Some(Column { label, .. }) if label.is_empty() => name.push(cell),
                Some(Column { label, currency }) => {
                    let is_bare = cell.starts_with(|c: char| c.is_ascii_digit());
                    details.push([label.as_str(), ": ", if is_bare { currency } else { "" }, &cell].concat());
                }
                None => details.push(cell),
            }
        }
        details.splice(..0, (!name.is_empty()).then(|| name.join(" ")));
        Some(details.join("; "))
    }
}

impl Column {
    fn named(name: &str) -> Self {
        let tokens = text::scan(name);
        let sign = tokens.iter().skip(1).find_map(|token| Some((token.span.start, CURRENCY_SIGN.get(&token.text)?)));
        let (end, currency) = sign.unwrap_or((name.len(), ""));
        let label = name.get(..end).unwrap_or(name).trim_end_matches([' ', '(', '（', '[', '_']);
        let names_item = label.split([' ', '_']).all(|word| NAME_COLUMN.has(&text::normalize(word)));
        Self { label: if names_item { String::new() } else { label.into() }, currency }
    }
}

/// Column names are short and have no digits, and two of them are the usual ones, or one where tabs part them.
fn header(text: &str, separator: char) -> Option<(Vec<String>, &str)> {
    if text.split('\n').next()?.contains(|c: char| c.is_ascii_digit() || c == '?') {
        return None;
    }
    let (names, rest) = cells(text, separator);
    let is_usual = |name: &&String| {
        let word = text::normalize(name.split([' ', '_', '(', '（']).next().unwrap_or_default());
        [NAME_COLUMN, DETAIL_LABEL, QUESTION_LABEL, ANSWER_LABEL].iter().any(|usual| usual.has(&word))
    };
    let usual = names.iter().filter(is_usual).count();
    let is_plain = names.len() > 1 && names.iter().all(|name| name.len() <= 40 && !name.contains(':'));
    let has_rows = || cells(rest, separator).0.len() == names.len() || separator == '\t';
    (is_plain && usual * 3 >= names.len().min(6) && has_rows()).then_some((names, rest))
}

/// The cells of the first row, and the text after it. A cell in quotes may hold separators and line breaks.
fn cells(mut rest: &str, separator: char) -> (Vec<String>, &str) {
    let mut cells = Vec::new();
    loop {
        let (inside, after) = quoted(rest.trim_start_matches(' ')).unwrap_or(("", rest));
        let (bare, after) =
            after.split_at_checked(after.find([separator, '\n']).unwrap_or(after.len())).unwrap_or_default();
        cells.push(text::one_line(&(inside.replace("\"\"", "\"") + bare)));
        match after.strip_prefix(separator) {
            Some(next) => rest = next,
            None => return (cells, after.strip_prefix('\n').unwrap_or(after)),
        }
    }
}

/// What stands between the quotes with which the text starts, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('"')?;
    let mut at = 0;
    loop {
        at += text.as_bytes().iter().take(LONGEST_CELL).skip(at).position(|&byte| byte == b'"')?;
        let after = text.get(at + 1..)?;
        if !after.starts_with('"') {
            return Some((text.get(..at)?, after));
        }
        at += 2;
    }
}
