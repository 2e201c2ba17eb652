//! Reads a table's rows into items: a few columns that the owner typed, or a shop's export.

use super::columns::{Cells, Column, Holds};
use super::found::Gathered;
use super::offer::{is_figure, price_of_cell};
use super::{lines, updates};
use crate::knowledge::clause;
use crate::knowledge::lexeme::ONE;
use crate::knowledge::{Item, Price, Stock, Variant, private, stock};
use crate::rules::columns::TOTAL;
use crate::text::{self, has_words};
use std::collections::HashMap;

/// Why a row is left unread.
#[derive(Debug, thiserror::Error)]
pub enum SheetRowError {
    #[error("It adds up other rows.")]
    Total,
    #[error("It has no name.")]
    NoName,
    #[error("Its price is not one sum of money.")]
    BadPrice,
    #[error("It has more cells than the header. Put a cell that has a comma in quotes.")]
    TooManyCells,
}

/// An export says some things only on an item's first row, which its other rows need.
#[derive(Default)]
pub struct GoodsRows {
    /// The item of each handle, id and name.
    items: HashMap<String, usize>,
    last_item: Option<usize>,
    option_names: HashMap<String, String>,
    status: Option<Stock>,
    /// Wix gives a variant's price as the item's plus a surcharge, times a share, less a sum.
    base: Option<[f64; 3]>,
}

impl GoodsRows {
    /// `mark` is the `SOLD` that was typed beside the cells.
    pub fn read(&mut self, cells: Cells, mark: Option<Stock>, found: &mut Gathered) -> Result<(), SheetRowError> {
        if cells.filled().next().is_some_and(|(_, first)| clause::has(first, TOTAL)) {
            return Err(SheetRowError::Total);
        }
        let name = cells.all(Holds::Name).map(|(_, cell)| text_of(cell)).collect::<Vec<_>>().join(" ");
        let (name, in_name) =
            stock::take(&private::public(&text::one_line(&name), &mut found.knowledge.private).join(" "));
        let (price, options) = (self.price(cells)?, self.options(cells));
        let place = self.item_of(cells, &name, !options.is_empty(), found)?;
        let (sentences, in_words) = sentences(cells, found);
        let status =
            cells.all(Holds::Status).filter_map(|(_, cell)| stock::of_cell(cell)).find(|it| !it.is_available());
        self.status = status.or(self.status.filter(|_| name.is_empty()));
        let stock = mark.or(in_name).or(in_words).or(self.status).unwrap_or_else(|| stock_of(cells));
        let Some(item) = found.knowledge.items.get_mut(place) else { return Ok(()) };

        let is_first = item.prices().next().is_none() && item.variants.is_empty();
        let values: Vec<_> = options.iter().map(|(_, value)| *value).collect();
        let is_one = !values.is_empty() && !values.iter().any(|value| value.contains([',', ';', '|']));
        if !values.is_empty() && (!is_first || is_one && (price.is_some() || !cells.has_column(Holds::Parent))) {
            item.variants.push(Variant { name: values.join(" / "), price, stock });
            item.price = None;
        } else if is_first {
            (item.price, item.stock) = (price, stock);
        }
        for (column, cell) in cells.all(Holds::VariantPrice) {
            let (price, stock) = (price_in(cells, column, cell), stock::take(cell).1.unwrap_or(Stock::Listed));
            item.variants.extend((price.is_some() || !stock.is_available()).then(|| Variant {
                name: column.heading.clone(),
                price,
                stock,
            }));
        }
        options
            .iter()
            .filter(|(label, _)| !label.is_empty())
            .for_each(|(label, values)| add_option(item, label, values));
        let public = sentences.iter().map(|it| updates::without_lower_sum(item, it, &mut found.knowledge.private));
        let new: Vec<_> = public.filter(|it| has_words(it) && (is_first || !item.sentences.contains(it))).collect();
        item.sentences.extend(new);
        Ok(())
    }

    /// The item that the row is one more variant of, or else a new one.
    fn item_of(
        &mut self,
        cells: Cells,
        name: &str,
        has_options: bool,
        found: &mut Gathered,
    ) -> Result<usize, SheetRowError> {
        let groups = [cells.get(Holds::Parent).trim_start_matches("id:"), cells.get(Holds::Group)];
        let known = match groups.into_iter().find(|group| !group.is_empty()) {
            Some(group) => self.items.get(&key(group)).copied(),
            None if name.is_empty() => self.last_item.filter(|_| has_options),
            None => self.items.get(&key(name)).copied().filter(|_| has_options),
        };
        let place =
            known.or_else(|| has_words(name).then(|| found.add(Item::named(name)))).ok_or(SheetRowError::NoName)?;
        let keys = cells.all(Holds::Id).map(|(_, id)| id).chain([cells.get(Holds::Group), name]);
        self.items.extend(keys.filter(|_| known.is_none()).map(|it| (key(it), place)));
        self.last_item = Some(place);
        Ok(place)
    }

    fn price(&mut self, cells: Cells) -> Result<Option<Price>, SheetRowError> {
        // The reader has no calendar, so a sale that has dates is not taken for today's price.
        let sale = cells.all(Holds::SalePrice).next().filter(|_| cells.get(Holds::SaleDates).is_empty());
        let listed = sale.or(cells.all(Holds::Price).next());
        let price = listed.and_then(|(column, cell)| price_in(cells, column, cell));
        let is_shifted = cells.get(Holds::Stock).contains(['$', '£', '€']);
        if price.is_none() && listed.is_some_and(|(_, cell)| is_shifted || cell.contains(|c: char| c.is_ascii_digit()))
        {
            return Err(SheetRowError::BadPrice);
        }
        if !cells.has_column(Holds::Surcharge) {
            return Ok(price);
        }
        let number =
            |holds| cells.get(holds).trim_start_matches('\'').replace(',', ".").parse::<f64>().unwrap_or_default();
        if price.is_some() || !cells.get(Holds::Name).is_empty() {
            let (off, is_percent) =
                (number(Holds::Discount), cells.get(Holds::DiscountMode).eq_ignore_ascii_case("percent"));
            let [share, less] = if is_percent { [1.0 - off / 100.0, 0.0] } else { [1.0, off] };
            self.base = price.map(|price| [price.amount.value as f64 / ONE as f64, share, less]);
        }
        let sum = self.base.map(|[base, share, less]| (base + number(Holds::Surcharge)) * share - less);
        Ok(sum.and_then(|sum| price_of_cell(&format!("{sum:.2}"), "", "")))
    }

    /// Each option that the row has a value for, as its name and that value.
    fn options<'a>(&mut self, cells: Cells<'a>) -> Vec<(String, &'a str)> {
        let (own_name, names): (Vec<_>, Vec<_>) =
            cells.all(Holds::OptionName).partition(|(it, _)| it.number.is_empty());
        self.option_names.extend(names.into_iter().map(|(column, name)| (column.number.clone(), name.to_owned())));
        let label = |column: &Column| self.option_names.get(&column.number).unwrap_or(&column.heading).clone();
        let values = cells.all(Holds::OptionValue).filter(|(_, value)| *value != "Default Title");
        let options: Vec<_> = values.map(|(column, value)| (label(column), value)).collect();
        // Square names a variation that has no options.
        if options.is_empty() { own_name.into_iter().map(|(_, name)| (String::new(), name)).collect() } else { options }
    }
}

/// A shop's export holds a description as HTML.
fn text_of(cell: &str) -> String {
    // WooCommerce writes a line break as these two characters.
    let cell = cell.replace("\\n", "\n");
    let has_entity = cell.contains('&') && cell.contains(';');
    if has_entity || ["</", "<br", "<p>"].iter().any(|tag| cell.contains(tag)) {
        text::without_tags(&cell)
    } else {
        cell
    }
}

/// A cell without what a spreadsheet or a typist may change in it.
fn key(cell: &str) -> String {
    text::normalize(cell.strip_suffix(".0").unwrap_or(cell))
}

fn price_in(cells: Cells, column: &Column, cell: &str) -> Option<Price> {
    let currency = if column.currency.is_empty() { cells.get(Holds::Currency) } else { &column.currency };
    let unit = Some(cells.get(Holds::Unit)).filter(|unit| !unit.is_empty()).map(|unit| format!("/{unit}"));
    price_of_cell(cell, currency, unit.as_deref().unwrap_or(&column.per))
}

/// What the columns of stock say. The counts of several shops add up.
fn stock_of(cells: Cells) -> Stock {
    let is_yes = |cell: &str| {
        matches!(key(cell).as_str(), "1" | "x") || !is_figure(cell) && stock::of_cell(cell) == Some(Stock::Listed)
    };
    let is_counted = !(cells.has_column(Holds::Tracker) && cells.get(Holds::Tracker).is_empty()
        || is_yes(cells.get(Holds::Backorders)));
    let mut total = None;
    for (column, cell) in cells.filled() {
        // WooCommerce writes yes and no as 1 and 0.
        let is_count = column.holds == Holds::Stock
            && is_figure(cell)
            && !(column.heading.ends_with('?') && matches!(key(cell).as_str(), "0" | "1"));
        let said = match column.holds {
            Holds::Stock => stock::of_cell(cell),
            Holds::Gone if is_yes(cell) => Some(Stock::Gone),
            Holds::Reserved if is_yes(cell) => Some(Stock::Reserved),
            Holds::Description | Holds::VariantPrice | Holds::Group => None,
            _ => Some(cell).filter(|cell| cell.len() < 40).and_then(|cell| stock::take(cell).1),
        };
        match said {
            Some(Stock::Left(count)) if is_count || !is_figure(cell) => {
                total = Some(count.saturating_add(total.unwrap_or(0)))
            }
            Some(_) if is_count => total = total.or(Some(0)),
            Some(stock) if !stock.is_available() => return stock,
            _ => {}
        }
    }
    total.filter(|_| is_counted).map_or(Stock::Listed, stock::counted)
}

/// What the row says in words, and whether those say that the item is gone.
fn sentences(cells: Cells, found: &mut Gathered) -> (Vec<String>, Option<Stock>) {
    let (mut sentences, mut mark) = (Vec::new(), None);
    for (column, cell) in cells.filled() {
        let labelled = || format!("{}: {}", column.heading, text::one_line(&text_of(cell)));
        let text = match column.holds {
            Holds::Description => text_of(cell),
            Holds::Detail if has_words(&stock::take(cell).0) => labelled(),
            Holds::Price | Holds::Stock | Holds::Status
                if !cell.contains(|c: char| c.is_ascii_digit()) && stock::of_cell(cell).is_none() =>
            {
                labelled()
            }
            _ => continue,
        };
        for sentence in private::public_lines(lines::with_lists_joined(&text).into_iter(), &mut found.knowledge.private)
        {
            let (rest, stock) = stock::take(&sentence);
            let stock = stock.filter(|stock| !stock.is_available());
            mark = mark.or(stock);
            sentences.extend(Some(rest).filter(|rest| has_words(rest)));
        }
    }
    (sentences, mark)
}

/// Keeps one sentence for each option, such as `Size: S, M, L`.
fn add_option(item: &mut Item, label: &str, values: &str) {
    let start = format!("{label}: ");
    for value in values.split([',', ';', '|']).map(str::trim).filter(|value| !value.is_empty()) {
        // Wix writes a colour as `#ff0000:Red`.
        let value = value.strip_prefix('#').and_then(|it| it.split_once(':')).map_or(value, |(_, name)| name);
        match item.sentences.iter_mut().find(|sentence| sentence.starts_with(&start)) {
            Some(known) if known.split([':', ',']).skip(1).any(|it| it.trim() == value) => {}
            Some(known) => known.extend([", ", value]),
            None => item.sentences.push(format!("{start}{value}")),
        }
    }
}
