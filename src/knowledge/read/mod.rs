//! Reads the owner's text into [`Knowledge`], a few lines at a time.

mod answers;
mod columns;
mod found;
mod goods;
mod lines;
mod offer;
mod prose;
mod rows;
mod table;
mod updates;

use super::clause;
use super::names::Names;
use super::{Item, Knowledge, Price, Stock};
use crate::rules::knowledge::ASKS_OF_THE_BUSINESS;
use crate::text::{has_words, part};
use found::Gathered;
use prose::Prose;
use rows::Rows;
use std::rc::Rc;
use table::Sheet;

/// In bytes. A shorter line takes as long to read.
const SHORTEST_LINE: usize = 60;

pub(super) struct KnowledgeReader {
    source: Rc<str>,
    /// How many bytes of it have been taken.
    at: usize,
    rows: Rows,
    /// The last table. Its rows may go on after a heading or a note.
    table: Option<Sheet>,
    prose: Prose,
    found: Gathered,
}

impl Knowledge {
    /// `system_prompt` is the owner's own, or empty. Only its names, prices, stock and hours are taken.
    pub fn read(owner_knowledge: &str, system_prompt: &str) -> Self {
        KnowledgeReader::new(owner_knowledge).finish(system_prompt).0
    }
}

impl KnowledgeReader {
    pub fn new(text: &str) -> Self {
        let source: Rc<str> = text.trim_start_matches('\u{feff}').into();
        Self {
            rows: Rows::new(&source),
            source,
            at: 0,
            table: None,
            prose: Prose::default(),
            found: Gathered::default(),
        }
    }

    /// For a text that comes after these items.
    pub fn following(items: Vec<Item>, text: &str) -> Self {
        let mut reader = Self::new(text);
        items.into_iter().for_each(|item| _ = reader.found.add(item));
        reader
    }

    /// Reads about this many bytes, and says whether that was all.
    pub fn read_some(&mut self, mut bytes: usize) -> bool {
        while bytes > 0 {
            let is_at_end = self.at >= self.source.len();
            let length = match self.prose.read_next(&mut self.found, is_at_end) {
                Some(length) => length,
                None if is_at_end => return true,
                None => self.take_line(),
            };
            bytes = bytes.saturating_sub(length.max(SHORTEST_LINE));
        }
        false
    }

    pub fn finish(mut self, system_prompt: &str) -> (Knowledge, Names) {
        while !self.read_some(usize::MAX) {}
        self.found.knowledge.items.iter_mut().for_each(settle);
        if has_words(system_prompt) {
            self.found.take_values(Knowledge::read(system_prompt, ""));
        }
        (self.found.knowledge, self.found.names)
    }

    /// Takes a table's header, a row or a line of prose off the text, and gives its length.
    fn take_line(&mut self) -> usize {
        let (start, source) = (self.at, self.source.clone());
        let (line, end) = rows::line_at(&source, start);
        self.at = if !has_words(line) && (line.trim().is_empty() || self.table.is_some()) {
            self.prose.lines.push_break();
            end
        } else if let Some((table, end)) = Sheet::starting(&mut self.rows, start) {
            self.prose.close(&mut self.found);
            table.report_columns(&mut self.found.knowledge);
            self.table = Some(table);
            end
        } else if let Some((table, row)) =
            self.table.as_mut().and_then(|it| it.row_at(&mut self.rows, start).map(|row| (it, row)))
        {
            self.prose.close(&mut self.found);
            table.read(row.cells, part(&source, start..row.end), &mut self.found);
            row.end
        } else {
            self.table.iter_mut().for_each(|table| table.is_interrupted = true);
            self.prose.lines.push(line, &mut self.found);
            end
        };
        self.at - start
    }
}

/// Whether the line starts with `Q:`.
pub(super) fn is_labelled_question(line: &str) -> bool {
    answers::asked(line).is_some()
}

/// Whether a question is on hours, payment or the place, whichever item it came up with.
pub(super) fn is_of_business(question: &str) -> bool {
    clause::has(question, ASKS_OF_THE_BUSINESS)
}

/// Moves to the item what all of its variants share.
fn settle(item: &mut Item) {
    let Some(first) = item.variants.first().cloned() else { return };
    let written = |price: &Option<Price>| price.as_ref().map(|price| price.written.clone());
    if first.price.is_some() && item.variants.iter().all(|variant| written(&variant.price) == written(&first.price)) {
        item.price = first.price;
        item.variants.iter_mut().for_each(|variant| variant.price = None);
    }
    let left = item.variants.iter().try_fold(0u32, |sum, variant| match variant.stock {
        Stock::Listed => None,
        Stock::Left(count) => Some(sum.saturating_add(count)),
        Stock::Gone | Stock::Reserved => Some(sum),
    });
    item.stock = match left.filter(|_| item.stock.is_available()) {
        Some(0) => first.stock,
        Some(count) => Stock::Left(count),
        None => item.stock,
    };
    if item.variants.len() == 1 {
        item.variants.clear();
    }
}
