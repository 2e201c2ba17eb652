//! Rows pasted from a spreadsheet, a CSV file or a Markdown table.

use crate::rules::amounts::CURRENCY_SIGN;
use crate::rules::knowledge::*;
use crate::text::{self, Phrases};

const SEPARATORS: [char; 4] = ['\t', '|', ';', ','];
/// In bytes. A quote that is still open by then was no quote.
const LONGEST_CELL: usize = 4000;

pub(super) struct Table {
    separator: char,
    columns: Vec<Column>,
}

struct Column {
    holds: Holds,
    label: String,
    /// The `$` of `Price ($)`.
    currency: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Name,
    Price,
    /// What the owner paid, where another column has the price.
    Cost,
    Stock,
    Opens,
    Closes,
    Detail,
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
        let row = text.trim_start_matches('\n');
        let (mut cells, rest) = cells(row, self.separator);
        // A spreadsheet leaves out empty cells at the end, and a sentence with a comma is no row.
        let has_figure = cells.iter().skip(1).any(|cell| is_figure(cell));
        let is_ambiguous = self.separator == ',' || row.len() < text.len();
        let fewest = if is_ambiguous && !has_figure { self.columns.len() } else { 2 };
        if cells.len() < fewest || header(row, self.separator).is_some() {
            return None;
        }
        *text = rest;
        let has_price = self.place_of(Holds::Price).is_some();
        let hours = self.take_hours(&mut cells);
        let (mut name, mut details) = (Vec::new(), Vec::new());
        for (at, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !cell.trim_matches(['-', ':']).is_empty()) {
            match self.columns.get(at) {
                Some(column) if column.holds == Holds::Name => name.push(cell),
                Some(column) if column.holds == Holds::Cost && has_price => {}
                Some(column) => details.push(column.describe(&cell)),
                None => details.push(cell),
            }
        }
        details.splice(..0, (!name.is_empty()).then(|| name.join(" ")).into_iter().chain(hours));
        Some(details.join("; "))
    }

    fn place_of(&self, holds: Holds) -> Option<usize> {
        self.columns.iter().position(|column| column.holds == holds)
    }

    /// Joins the times of opening and closing, since `Close: 17:00` says little alone.
    fn take_hours(&self, cells: &mut [String]) -> Option<String> {
        let places = [self.place_of(Holds::Opens)?, self.place_of(Holds::Closes)?];
        let [from, until] = places.map(|at| cells.get_mut(at).map(std::mem::take).unwrap_or_default());
        let is_time = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        match from.trim_matches(['-', ':']) {
            "" => None,
            from if is_time(from) && !until.is_empty() => Some(format!("Hours: {from} to {until}")),
            from => Some(format!("Hours: {from}")),
        }
    }
}

impl Column {
    fn named(name: &str) -> Self {
        let tokens = text::scan(name);
        let sign = tokens.iter().skip(1).find_map(|token| Some((token.span.start, CURRENCY_SIGN.get(&token.text)?)));
        let (end, currency) = sign.unwrap_or((name.len(), ""));
        let label = name.get(..end).unwrap_or(name).trim_end_matches([' ', '(', '（', '[', '_', '?']);
        let names_item = label.split([' ', '_']).all(|word| NAME_COLUMN.has(&text::normalize(word)));
        let words = Phrases::of(label);
        let kinds = [
            (COST_COLUMN, Holds::Cost),
            (PRICE_COLUMN, Holds::Price),
            (STOCK_COLUMN, Holds::Stock),
            (OPENS_COLUMN, Holds::Opens),
            (CLOSES_COLUMN, Holds::Closes),
        ];
        let holds = kinds.iter().find(|(pattern, _)| words.has(pattern)).map_or(Holds::Detail, |(_, holds)| *holds);
        Self { holds: if names_item { Holds::Name } else { holds }, label: label.into(), currency }
    }

    /// Prices and stock go by one label each, which the checks know.
    fn describe(&self, cell: &str) -> String {
        let currency = if cell.starts_with(|c: char| c.is_ascii_digit()) { self.currency } else { "" };
        let (label, value) = match self.holds {
            Holds::Price => ("Price", cell),
            Holds::Stock => ("Stock", STOCK_CELL.get(&text::normalize(cell)).unwrap_or(cell)),
            _ => (self.label.as_str(), cell),
        };
        [label, ": ", currency, value].concat()
    }
}

/// A number or a price, and nothing else.
fn is_figure(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}

/// Column names are short and have no digits, and two of them are the usual ones, or one where tabs part them.
fn header(text: &str, separator: char) -> Option<(Vec<String>, &str)> {
    if text.split('\n').next()?.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (names, rest) = cells(text, separator);
    let is_usual = |name: &&String| {
        let word = text::normalize(name.split([' ', '_', '(', '（', '?']).next().unwrap_or_default());
        let is_first = [NAME_COLUMN, DETAIL_LABEL, QUESTION_LABEL, ANSWER_LABEL].iter().any(|usual| usual.has(&word));
        is_first || name.split(' ').count() <= 3 && Column::named(name).holds != Holds::Detail
    };
    let usual = names.iter().filter(is_usual).count();
    let is_plain = names.len() > 1 && names.iter().all(|name| name.len() <= 40 && !name.contains(':'));
    let has_rows = || {
        let first = cells(rest.trim_start_matches('\n'), separator).0;
        first.len() == names.len() || separator == '\t' || first.iter().skip(1).any(|cell| is_figure(cell))
    };
    (is_plain && usual * 3 >= names.len().min(6) && has_rows()).then_some((names, rest))
}

/// The cells of the first row, and the text after it. A cell in quotes may hold separators and line breaks.
fn cells(mut rest: &str, separator: char) -> (Vec<String>, &str) {
    let mut cells: Vec<String> = Vec::new();
    loop {
        let (inside, after) = quoted(rest.trim_start_matches(' ')).unwrap_or(("", rest));
        let (bare, after) =
            after.split_at_checked(after.find([separator, '\n']).unwrap_or(after.len())).unwrap_or_default();
        let cell = text::one_line(&(inside.replace("\"\"", "\"") + bare));
        match cells.last_mut().filter(|last| separator == ',' && is_one_sum(last, bare)) {
            Some(last) => last.extend([",", &cell]),
            None => cells.push(cell),
        }
        match after.strip_prefix(separator) {
            Some(next) => rest = next,
            None => return (cells, after.strip_prefix('\n').unwrap_or(after)),
        }
    }
}

/// Whether a comma has parted a sum such as `$1,200` that was typed without quotes.
fn is_one_sum(start: &str, end: &str) -> bool {
    let thousands = start.trim_start_matches(['$', '£', '€']);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let hundreds = end.split('.').next().unwrap_or_default();
    thousands.len() < start.len()
        && thousands.len() == 1
        && hundreds.len() == 3
        && is_digits(&[thousands, hundreds].concat())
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
