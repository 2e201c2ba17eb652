//! Finds a table's header, and tells its rows from the prose around them.

use super::columns::{Cells, Column, Holds, columns};
use super::found::Gathered;
use super::goods::{GoodsRows, SheetRowError};
use super::offer::is_figure;
use super::rows::{Row, Rows, SEPARATORS};
use super::{answers, updates};
use crate::knowledge::{Aside, Knowledge, Stock, stock};
use crate::text::{self, has_words};

const LONGEST_HEADER: usize = 20_000;
const MOST_WORDS_IN_HEADING: usize = 6;

pub struct Sheet {
    separator: char,
    columns: Vec<Column>,
    /// Whether prose has come since the last row.
    pub is_interrupted: bool,
    goods: GoodsRows,
}

impl Sheet {
    /// The table whose header starts here, and where that ends.
    pub fn starting(rows: &mut Rows, start: usize) -> Option<(Self, usize)> {
        let line = Some(rows.line_at(start).0).filter(|line| line.len() < LONGEST_HEADER && !is_no_row(line))?;
        let separator = SEPARATORS.into_iter().rev().max_by_key(|&it| line.matches(it).count())?;
        let headings: Vec<_> = line.trim_matches(separator).split(separator).collect();
        let is_short = |cell: &&&str| has_words(cell) && cell.split_whitespace().count() <= MOST_WORDS_IN_HEADING;
        let is_header = 3 * headings.iter().filter(is_short).count() > 2 * headings.len();
        (headings.len() > 1
            && is_header
            && !text::ends_sentence(line.trim_end_matches('?'))
            && !headings.iter().any(|it| is_figure(it)))
        .then_some(())?;
        let is_spaced = line.contains(", ");

        let header = rows.at(start, separator);
        let mut first = header.end;
        while let Some((_, end)) = Some(rows.line_at(first)).filter(|(line, end)| !has_words(line) && *end > first) {
            first = end;
        }
        let columns = columns(&header.cells, &rows.at(first, separator).cells)?;
        let mut table = Self { separator, columns, is_interrupted: false, goods: GoodsRows::default() };
        // A list such as "Size, colour, price" in a description heads no rows.
        let is_sure = !is_spaced || table.columns.iter().all(|it| it.holds != Holds::Detail);
        (is_sure || table.row_at(rows, first).is_some()).then_some((table, header.end))
    }

    pub fn report_columns(&self, knowledge: &mut Knowledge) {
        let headings = |holds| {
            self.columns
                .iter()
                .filter(move |it| it.holds == holds && !it.heading.is_empty())
                .map(|it| it.heading.as_str())
        };
        let private = "This column reads as a cost, a floor, a supplier or an internal note. If it is what buyers pay, head it Price.";
        knowledge.private.extend(headings(Holds::Private).map(|heading| Aside::new(heading, private)));
        let unknown = headings(Holds::Unknown).collect::<Vec<_>>().join(", ");
        knowledge.unread.extend(has_words(&unknown).then(|| Aside::new(&unknown, "No such column is told to buyers.")));
    }

    /// The row that starts here, unless that line is prose.
    pub fn row_at(&mut self, rows: &mut Rows, start: usize) -> Option<Row> {
        let line =
            Some(rows.line_at(start).0).filter(|line| line.contains([self.separator, '"']) && !is_no_row(line))?;
        let is_spaced =
            self.separator == '，' || self.separator == ',' && line.split(',').skip(1).all(|it| it.starts_with(' '));
        (!is_spaced || !text::ends_sentence(line)).then_some(())?;
        let row = Some(rows.at(start, self.separator)).filter(|row| row.cells.len() > 1)?;
        let is_value = |holds| matches!(holds, Holds::Price | Holds::VariantPrice | Holds::Stock | Holds::Private);
        let has_value =
            Cells(&self.columns, &row.cells).filled().any(|(it, cell)| is_value(it.holds) && is_figure(cell));
        let is_full = row.cells.len() == self.columns.len();
        let is_row = match (is_spaced, self.is_interrupted) {
            (true, true) => has_value && is_full,
            (true, false) | (false, true) => has_value || is_full,
            (false, false) => {
                is_full || self.separator == '\t' || row.cells.len() > 2 || row.cells.iter().any(|it| is_figure(it))
            }
        };
        self.is_interrupted &= !is_row;
        is_row.then_some(row)
    }

    /// `written` is the row as the owner has it.
    pub fn read(&mut self, cells: Vec<String>, written: &str, found: &mut Gathered) {
        let outcome = self.aligned(cells).and_then(|(cells, mark)| {
            let cells = Cells(&self.columns, &cells);
            if cells.has_column(Holds::Answer) {
                found.add_answer(cells.get(Holds::Question), cells.get(Holds::Answer), None);
            } else if cells.has_column(Holds::Day) {
                let mut times: Vec<_> = cells.all(Holds::Time).map(|(_, cell)| cell).collect();
                times.dedup();
                found.add_general(&format!("{}: {}", cells.get(Holds::Day), times.join(" - ")));
            } else {
                self.goods.read(cells, mark, found)?;
            }
            Ok(())
        });
        if let Err(cause) = outcome {
            found.leave_unread(written, cause.to_string());
        }
    }

    /// One cell for each column at most, and the `SOLD` that was typed beside them.
    fn aligned(&self, mut cells: Vec<String>) -> Result<(Vec<String>, Option<Stock>), SheetRowError> {
        let (count, mut mark) = (self.columns.len(), None);
        let ends_in_text = self.columns.last().is_some_and(|it| matches!(it.holds, Holds::Description | Holds::Answer))
            && self.columns.iter().all(|it| it.holds != Holds::Private);
        while cells.len() > count {
            let is_spare = |cell: &String| !has_words(&stock::take(cell).0);
            if let Some(at) = cells
                .iter()
                .rposition(is_spare)
                .filter(|&at| at + 1 == cells.len() || cells.get(at).is_some_and(|it| has_words(it)))
            {
                mark = stock::take(&cells.remove(at)).1.or(mark);
                continue;
            }
            // A comma has parted a sum such as `$1,250` that was typed without quotes.
            let is_parted_sum = |(column, pair): &(&Column, &[String])| {
                let [thousands, rest] = pair else { return false };
                let hundreds =
                    rest.split('.').next().filter(|it| it.len() == 3 && it.bytes().all(|it| it.is_ascii_digit()));
                matches!(column.holds, Holds::Price | Holds::Private)
                    && is_figure(thousands)
                    && !thousands.contains('.')
                    && hundreds.is_some()
            };
            let sums: Vec<_> = self
                .columns
                .iter()
                .zip(cells.windows(2))
                .enumerate()
                .filter(|(_, it)| is_parted_sum(it))
                .map(|it| it.0)
                .collect();
            let (at, joint) = match sums.as_slice() {
                &[at]
                    if self.separator == ','
                        && (!ends_in_text || cells.get(count - 1).is_some_and(|it| is_figure(it))) =>
                {
                    (at, ",")
                }
                _ if ends_in_text => (count - 1, ", "),
                _ => return Err(SheetRowError::TooManyCells),
            };
            let next = cells.remove(at + 1);
            cells.get_mut(at).into_iter().for_each(|cell| cell.extend([joint, &next]));
        }
        Ok((cells, mark))
    }
}

fn is_no_row(line: &str) -> bool {
    answers::is_labelled(line) || updates::mark(line).is_some()
}
