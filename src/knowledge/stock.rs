//! Whether an item is still to be had.

use super::Stock;
use super::clause::{self, clauses, trimmed};
use crate::rules::columns::{STATUS, STOCK};
use crate::rules::stock::{CELL, COUNT, IN_STOCK, MARK, NONE_LEFT, OF_OTHER_THINGS, RESERVED, SOLD};
use crate::text::{self, Phrases, has_words, part};

/// What a clause of any text says of the stock.
pub fn stated(text: &str) -> Option<Stock> {
    let words = Phrases::of(text);
    // The "no" of "No, it's sold" answers a question, and denies nothing.
    let last_clause = |end: usize| clauses(part(text, ..end)).pop().unwrap_or_default();
    let is_denied = |pattern| text::locate(text, pattern).is_some_and(|at| clause::has_negation(last_clause(at.end)));
    let count = || words.tokens.get(words.find(COUNT)?)?.iter().find_map(|word| word.parse().ok());
    if words.has(OF_OTHER_THINGS) {
        None
    } else if words.has(NONE_LEFT) {
        Some(Stock::Gone)
    } else if let Some((pattern, stock)) =
        [(RESERVED, Stock::Reserved), (SOLD, Stock::Gone)].into_iter().find(|(pattern, _)| words.has(pattern))
    {
        Some(if is_denied(pattern) { Stock::Listed } else { stock })
    } else if let Some(count) = count() {
        Some(counted(count))
    } else {
        words.has(IN_STOCK).then(|| if is_denied(IN_STOCK) { Stock::Gone } else { Stock::Listed })
    }
}

pub(super) fn counted(count: u32) -> Stock {
    if count == 0 { Stock::Gone } else { Stock::Left(count) }
}

/// What a cell in a column of stock says.
pub(super) fn of_cell(cell: &str) -> Option<Stock> {
    let key = text::normalize(cell).replace([' ', '_', '\''], "");
    let number = cell.split(' ').next().unwrap_or_default().trim_start_matches('\'').replace(',', "");
    match CELL.get(&key) {
        Some("listed") => Some(Stock::Listed),
        Some("reserved") => Some(Stock::Reserved),
        Some(_) => Some(Stock::Gone),
        None => number.parse::<f64>().ok().map(|count| counted(count.ceil() as u32)).or_else(|| stated(cell)),
    }
}

/// A clause that says only this of a thing, as `The desk is sold` and `SOLD: desk` do: the thing, and its stock.
pub(super) fn marked(clause: &str) -> Option<(&str, Stock)> {
    let mark = text::locate(clause, MARK)?;
    let (before, said, after) = (part(clause, ..mark.start), part(clause, mark.clone()), part(clause, mark.end..));
    let stock = stated(part(clause, mark.start..))?;
    let is_to_someone =
        !stock.is_available() && matches!(text::tokens(after).as_slice(), [to, _] if to == "to" || to == "for");
    let is_set_off = !after.trim_start().starts_with(char::is_alphanumeric) || is_shouted(said) && !is_shouted(after);
    if clause::has_negation(before) {
        None
    } else if !has_words(after) || is_to_someone {
        Some((trimmed(before), stock))
    } else {
        (!has_words(before) && is_set_off).then(|| (trimmed(after), stock))
    }
}

fn is_shouted(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// Takes the marks of stock out of an item's line or cell: a clause such as `3 left`, or `SOLD` anywhere.
pub(super) fn take(text: &str) -> (String, Option<Stock>) {
    if !text.contains(char::is_alphabetic) || !clause::has(text, MARK) {
        return (text.into(), None);
    }
    let (mut kept, mut found) = (Vec::new(), None::<Stock>);
    for clause in clauses(text) {
        let shouted =
            text::locate(clause, MARK).filter(|at| is_shouted(part(clause, at.clone())) && !is_shouted(clause));
        let (rest, stock) = match (marked(clause), shouted) {
            (Some((thing, stock)), _) if !has_words(thing) || is_status_label(thing) => (["", ""], Some(stock)),
            (_, Some(at)) => match stated(part(clause, at.start..)).filter(|stock| !stock.is_available()) {
                Some(stock) => ([part(clause, ..at.start), part(clause, at.end..)], Some(stock)),
                None => ([clause, ""], None),
            },
            _ => ([clause, ""], None),
        };
        kept.extend(rest);
        found = found.filter(|stock| !stock.is_available()).or(stock).or(found);
    }
    (if found.is_some() { clause::rejoined(&kept) } else { text.into() }, found)
}

fn is_status_label(label: &str) -> bool {
    clause::has(label, STOCK) || clause::has(label, STATUS)
}
