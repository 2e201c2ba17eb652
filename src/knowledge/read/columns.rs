//! Tells from its heading what a column holds.

use super::offer::{is_figure, is_variant, offers};
use crate::knowledge::amount::amounts;
use crate::knowledge::clause;
use crate::rules::amounts::{CURRENCY_SIGN, CURRENCY_WORD};
use crate::rules::columns::*;
use crate::text::{self, Pattern, Phrases, has_words};

/// A table with more columns is an export, most of whose columns are not for buyers.
const MOST_TYPED_COLUMNS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Private,
    Name,
    Price,
    SalePrice,
    SaleDates,
    /// The price of the variant that heads the column.
    VariantPrice,
    Currency,
    Unit,
    Surcharge,
    Discount,
    DiscountMode,
    Stock,
    Gone,
    Reserved,
    Status,
    Tracker,
    Backorders,
    Group,
    Id,
    Parent,
    OptionName,
    OptionValue,
    Description,
    Detail,
    Question,
    Answer,
    Day,
    Time,
    Unknown,
}

/// The first that matches counts.
const HEADINGS: [(Pattern, Holds); 28] = [
    (CHARGE, Holds::Detail),
    (PRIVATE, Holds::Private),
    (NAME, Holds::Name),
    (PRICE, Holds::Price),
    (SALE_PRICE, Holds::SalePrice),
    (SALE_DATES, Holds::SaleDates),
    (CURRENCY, Holds::Currency),
    (UNIT, Holds::Unit),
    (SURCHARGE, Holds::Surcharge),
    (DISCOUNT, Holds::Discount),
    (DISCOUNT_MODE, Holds::DiscountMode),
    (STOCK, Holds::Stock),
    (GONE, Holds::Gone),
    (RESERVED, Holds::Reserved),
    (STATUS, Holds::Status),
    (BACKORDERS, Holds::Backorders),
    (TRACKER, Holds::Tracker),
    (GROUP, Holds::Group),
    (ID, Holds::Id),
    (PARENT, Holds::Parent),
    (OPTION_NAME, Holds::OptionName),
    (OPTION_VALUE, Holds::OptionValue),
    (DESCRIPTION, Holds::Description),
    (DETAIL, Holds::Detail),
    (QUESTION, Holds::Question),
    (ANSWER, Holds::Answer),
    (DAY, Holds::Day),
    (TIME, Holds::Time),
];

pub struct Column {
    pub holds: Holds,
    pub heading: String,
    /// The 2 of `Option2 Name`.
    pub number: String,
    /// The `$` of `Price ($)`.
    pub currency: String,
    /// The `per kg` of `Price per kg`.
    pub per: String,
}

impl Column {
    pub fn headed(heading: &str) -> Self {
        let heading = text::one_line(heading.trim_matches(['*', '"']));
        let label = heading.split(['(', '（', '[']).next().unwrap_or_default();
        let words = Phrases::of(&text::spaced(label).replace(|c: char| c.is_ascii_digit(), " "));
        let is_private = Phrases::of(&heading).has(PRIVATE) && !words.has(CHARGE);
        let known = HEADINGS.iter().find(|(pattern, _)| words.has(pattern)).map(|(_, holds)| *holds);
        let sized = text::tokens(label).into_iter().filter(|word| word != "price").collect::<Vec<_>>().join(" ");
        let holds = match known {
            _ if is_private => Holds::Private,
            None if is_variant(&sized) => Holds::VariantPrice,
            known => known.unwrap_or(Holds::Unknown),
        };
        let tokens = text::scan(&heading);
        let is_currency = |word: &str| CURRENCY_SIGN.get(word).or(CURRENCY_WORD.get(word)).is_some();
        let currency = tokens.iter().find(|token| is_currency(&token.text)).and_then(|it| heading.get(it.span.clone()));
        let per = tokens.iter().find_map(|token| {
            let rest = heading.get(token.span.start..)?.trim_end_matches([')', '）']);
            amounts(&format!("$1 {rest}")).first()?.per.filter(|_| holds == Holds::Price).map(|_| rest)
        });
        let number = label.chars().filter(char::is_ascii_digit).collect();
        Self {
            holds,
            number,
            currency: currency.unwrap_or_default().into(),
            per: per.unwrap_or_default().into(),
            heading,
        }
    }
}

/// What the columns hold, if these headings are a header.
pub fn columns(headings: &[String], first_row: &[String]) -> Option<Vec<Column>> {
    let mut columns: Vec<_> = headings.iter().map(|heading| Column::headed(heading)).collect();
    let count = |holds| columns.iter().filter(|column| column.holds == holds).count();
    let has = |holds| count(holds) > 0;
    let has_price = has(Holds::Price) || has(Holds::SalePrice);
    let has_sizes = !has_price && count(Holds::VariantPrice) > 1;
    let is_of_goods =
        has_price || has_sizes || (has(Holds::Name) || has(Holds::Stock)) && columns.len() - count(Holds::Unknown) > 1;
    let is_other = has(Holds::Question) && has(Holds::Answer) || has(Holds::Day) && has(Holds::Time) && !is_of_goods;
    (is_of_goods || is_other).then_some(())?;
    if !is_other && !has(Holds::Name) {
        let named =
            columns.iter_mut().filter(|it| clause::has(&it.heading, MODEL)).map(|it| it.holds = Holds::Name).count();
        let is_free = |it: &&mut Column| {
            matches!(it.holds, Holds::Unknown | Holds::Description) && (has_sizes || !it.heading.is_empty())
        };
        if named == 0 {
            columns.iter_mut().find(is_free)?.holds = Holds::Name;
        }
    }
    let is_typed = columns.iter().filter(|column| !column.heading.is_empty()).count() <= MOST_TYPED_COLUMNS;
    for (at, column) in columns.iter_mut().enumerate() {
        let is_settled = match column.holds {
            Holds::VariantPrice => has_sizes,
            Holds::Question | Holds::Answer | Holds::Day | Holds::Time => is_other,
            holds => holds != Holds::Unknown,
        };
        // Money under a heading that is not known may be a cost.
        let has_money = || first_row.get(at).is_some_and(|cell| is_figure(cell) && !offers(cell).is_empty());
        if !is_settled {
            column.holds =
                if is_typed && has_words(&column.heading) && !has_money() { Holds::Detail } else { Holds::Unknown };
        }
    }
    Some(columns)
}

/// A row's cells under their columns.
#[derive(Clone, Copy)]
pub struct Cells<'a>(pub &'a [Column], pub &'a [String]);

impl<'a> Cells<'a> {
    pub fn filled(self) -> impl Iterator<Item = (&'a Column, &'a str)> {
        self.0.iter().zip(self.1.iter().map(String::as_str)).filter(|(_, cell)| !matches!(*cell, "" | "-" | "–"))
    }

    pub fn all(self, holds: Holds) -> impl Iterator<Item = (&'a Column, &'a str)> {
        self.filled().filter(move |(column, _)| column.holds == holds)
    }

    pub fn get(self, holds: Holds) -> &'a str {
        self.all(holds).next().map_or("", |(_, cell)| cell)
    }

    pub fn has_column(self, holds: Holds) -> bool {
        self.0.iter().any(|column| column.holds == holds)
    }
}
