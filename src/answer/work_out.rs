//! What code can answer without a model: stock, prices, the cheapest, and opening hours.

use super::question::Question;
use crate::knowledge::amount::{Amount, PriceSign, amounts};
use crate::knowledge::lexeme::ONE;
use crate::knowledge::{Days, Item, Knowledge, Opening, Price, Stock, hours, meaning, schedule};
use crate::rules::answer::*;
use crate::rules::claims::{self, HAS_IT, POINTS_AT};
use crate::text::{self, Language, Line};
use crate::time::Now;

/// Of more items than this, the contact is asked which one they mean.
const MOST_LISTED: usize = 3;
/// In UTF-16 units. A title made for a search engine is longer than a name need be.
const LONGEST_NAME: usize = 70;
const LONGEST_SUMMARY: usize = 240;

/// The answer, where the question asks nothing more than the typed values give.
pub fn work_out(question: &Question, knowledge: &Knowledge, language: Language, now: Now) -> Option<String> {
    let said = &question.said;
    if said.says(ASKS_HOURS) {
        return opening_hours(question, &knowledge.hours, language, now);
    }
    let named: Vec<_> = question.items.iter().filter_map(|&item| knowledge.items.get(item)).collect();
    // "Your cheapest" is of all things, whichever the chat was about.
    let is_of_all = named.is_empty() || (named.len() == 1 && !question.is_named && said.says(ASKS_CHEAPEST));
    let items = if is_of_all { knowledge.items.iter().collect() } else { named };
    let offers: Vec<_> = items.iter().flat_map(|item| Ware::of(item, &question.text, language)).collect();
    // Whatever is asked of an item that is gone, that is the answer. "Do you deliver?" is not asked of it.
    let is_of_item = !question.items.is_empty() && (question.is_named || said.says(POINTS_AT));
    if is_of_item && offers.len() <= MOST_LISTED && offers.iter().all(|it| !it.stock.is_available()) {
        return Some(joined(offers.iter().map(|it| it.availability(language)), language));
    }
    if offers.is_empty() || !asks_only_of(&offers, question) {
        return None;
    }
    let asks_of_stock = said.says(ASKS_AVAILABLE) || said.says(HAS_IT) || said.says(SHOWS_INTEREST);
    if said.says(ASKS_CHEAPEST) || said.says(ASKS_DEAREST) {
        extreme(&items, &question.text, said.says(ASKS_CHEAPEST), language)
    } else if said.says(ASKS_DIFFERENCE) {
        compared(&items, language)
    } else if !(asks_of_stock || said.says(ASKS_PRICE) || said.says(ASKS_FOR_MORE)) {
        None
    } else if items.len() > MOST_LISTED || (question.items.is_empty() && !said.says(ASKS_PRICE)) {
        Some(WHICH_ONE.text(language).into())
    } else if let ([item], true) = (items.as_slice(), said.says(ASKS_FOR_MORE)) {
        let lines = offers.iter().map(|it| it.priced(language)).chain(item.sentences.iter().cloned());
        Some(crate::draft::whole::within(&joined(lines, language), LONGEST_SUMMARY).into())
    } else if asks_of_stock {
        Some(joined(offers.iter().map(|it| it.availability(language)), language))
    } else if offers.iter().all(|it| it.price.is_some()) {
        let line = |it: &Ware| if it.stock.is_available() { it.priced(language) } else { it.availability(language) };
        Some(joined(offers.iter().map(line).chain(total(&offers, question, language)), language))
    } else {
        None
    }
}

/// Whether every word and number of the question is accounted for by the offers' names.
fn asks_only_of(offers: &[Ware], question: &Question) -> bool {
    let names: String = offers.iter().take(50).flat_map(|it| [&*it.item.name, " ", it.variant, " "]).collect();
    let (terms, values) = (meaning::terms(&names), amounts(&names));
    // The 3 of "3 mugs" counts them. The 14 of "iPhone 14" may name another thing.
    let is_count = |amount: &Amount| {
        let next = question.text.get(amount.span.end..).map(meaning::terms).unwrap_or_default();
        !amount.is_price(PriceSign::Certain)
            && amount.unit().is_none()
            && next.first().is_some_and(|it| terms.contains(it))
    };
    let has_variant = offers.iter().any(|it| !it.variant.is_empty() && meaning::names(&question.text, it.variant));
    question.terms.iter().all(|term| terms.contains(term))
        && (meaning::named_aspects(&question.text).is_empty() || has_variant)
        && amounts(&question.text).iter().all(|it| is_count(it) || values.iter().any(|known| known.value == it.value))
}

/// An item, or one variant of it.
struct Ware<'a> {
    item: &'a Item,
    variant: &'a str,
    price: Option<String>,
    amount: Option<&'a Price>,
    stock: Stock,
}

impl<'a> Ware<'a> {
    /// The variants that the question names, or else the item with all that are to be had.
    fn of(item: &'a Item, question: &str, language: Language) -> Vec<Self> {
        let mut named = Self::variants(item);
        named.retain(|it| meaning::names(question, it.variant));
        if !named.is_empty() {
            return named;
        }
        let priced = item.variants.iter().filter(|it| it.stock.is_available());
        let prices: Vec<_> =
            priced.filter_map(|it| Some(format!("{} {}", it.name, it.price.as_ref()?.written))).collect();
        let (price, amount) = match &item.price {
            _ if !prices.is_empty() => {
                (Some(prices.join(if language == Language::Chinese { "，" } else { ", " })), None)
            }
            price => (price.as_ref().map(|it| it.written.clone()), price.as_ref()),
        };
        vec![Self { item, variant: "", price, amount, stock: item.stock }]
    }

    fn variants(item: &'a Item) -> Vec<Self> {
        let offer = |variant: &'a crate::knowledge::Variant| {
            let amount = variant.price.as_ref().or(item.price.as_ref());
            let stock = if item.stock.is_available() { variant.stock } else { item.stock };
            Self { item, variant: &variant.name, price: amount.map(|it| it.written.clone()), amount, stock }
        };
        item.variants.iter().map(offer).collect()
    }

    fn name(&self) -> String {
        let name = short_name(&self.item.name);
        if self.variant.is_empty() { name.into() } else { format!("{name} ({})", self.variant) }
    }

    fn priced(&self, language: Language) -> String {
        self.price.as_ref().map_or_else(|| self.name(), |price| labelled(&self.name(), price, language))
    }

    /// As part of a sentence.
    fn described(&self) -> String {
        self.price.as_ref().map_or_else(|| self.name(), |price| format!("{}, {price}", self.name()))
    }

    fn availability(&self, language: Language) -> String {
        match self.stock {
            Stock::Listed => AVAILABLE.fill(language, &[("item", &self.described())]),
            Stock::Left(count) => {
                SOME_LEFT.fill(language, &[("item", &self.described()), ("count", &count.to_string())])
            }
            Stock::Gone => GONE.fill(language, &[("item", &self.name())]),
            Stock::Reserved => RESERVED.fill(language, &[("item", &self.name())]),
        }
    }
}

/// What the owner says first of each of a few items.
fn compared(items: &[&Item], language: Language) -> Option<String> {
    let described = |item: &&Item| {
        let (name, sentence) = (short_name(&item.name), item.sentences.first()?);
        let is_named = text::normalize(sentence).contains(&text::normalize(name));
        Some(if is_named { sentence.clone() } else { labelled(name, sentence, language) })
    };
    let lines: Vec<_> = items.iter().filter_map(described).take(MOST_LISTED + 1).collect();
    (2..=MOST_LISTED).contains(&lines.len()).then(|| joined(lines.into_iter(), language))
}

/// The cheapest or dearest that is to be had, where all are priced alike.
fn extreme(items: &[&Item], question: &str, is_cheapest: bool, language: Language) -> Option<String> {
    let mut offers = Vec::new();
    for item in items {
        let named = Ware::of(item, question, language);
        offers.extend(if named.iter().all(|it| it.amount.is_some()) { named } else { Ware::variants(item) });
    }
    offers.retain(|it| it.stock.is_available());
    let prices: Vec<_> = offers.iter().map(|it| Some(&it.amount?.amount)).collect::<Option<_>>()?;
    let first = prices.first().filter(|_| prices.len() > 1)?;
    if !prices.iter().all(|it| it.shares_currency(first) && it.per == first.per) {
        return None;
    }
    let value = |it: &&Ware| it.amount.map(|price| price.amount.value);
    let (line, found): (Line, _) = if is_cheapest {
        (CHEAPEST, offers.iter().min_by_key(value))
    } else {
        (DEAREST, offers.iter().max_by_key(value))
    };
    Some(line.fill(language, &[("item", &found?.described())]))
}

/// The sum for one each of several things. A number of one thing has none: its price may be for a pair, or less in bulk.
fn total(offers: &[Ware], question: &Question, language: Language) -> Option<String> {
    let prices: Vec<_> =
        offers.iter().map(|it| it.amount.filter(|_| it.stock.is_available())).collect::<Option<_>>()?;
    if prices.len() < 2 || !question.said.says(claims::TOTAL) || !amounts(&question.text).is_empty() {
        return None;
    }
    let first = &prices.first()?.amount;
    let is_summable =
        |it: &&Price| it.amount.currency() == first.currency() && it.amount.per.is_none_or(|per| per == "each");
    let sum = prices.iter().try_fold(0u64, |sum, it| sum.checked_add(it.amount.value))?;
    let number =
        if sum.is_multiple_of(ONE) { (sum / ONE).to_string() } else { format!("{}.{:02}", sum / ONE, sum % ONE) };
    let (before, after) = prices.first()?.written.split_once(&first.spelled)?;
    let after =
        if before.trim().is_empty() { after.split([',', '(']).next()?.trim_end_matches("each").trim_end() } else { "" };
    prices.iter().all(is_summable).then(|| TOTAL.fill(language, &[("total", &[before, &number, after].concat())]))
}

fn opening_hours(question: &Question, hours: &[Opening], language: Language, now: Now) -> Option<String> {
    let mut asked = hours::days(&question.text, now.weekday());
    asked.retain(|days| *days != Days::Weekly(0));
    let is_now = asked.is_empty() && question.said.says(ASKS_IF_OPEN_NOW);
    if is_now {
        asked.push(Days::Weekly(1 << now.weekday()));
    }
    let days: Vec<_> = asked
        .iter()
        .map(|days| schedule::days(hours, days, now))
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect();
    let verdict = match days.as_slice() {
        [day] if is_now => {
            day.is_open_at(now.minute_of_day() as u16).map(|is_open| if is_open { OPEN_NOW } else { CLOSED_NOW })
        }
        [day] if !day.is_open => Some(CLOSED_THEN),
        // With a time in the question, "open that day" could pass for a yes.
        [_] => amounts(&question.text).is_empty().then_some(OPEN_THEN),
        _ => None,
    };
    let entries: Vec<_> = if days.is_empty() {
        hours.iter().collect()
    } else {
        days.iter().flat_map(|day| day.entries.clone()).collect()
    };
    let mut lines: Vec<_> = verdict.map(|line| line.text(language).to_owned()).into_iter().collect();
    for entry in entries {
        if !lines.contains(&entry.written) {
            lines.push(entry.written.clone());
        }
    }
    (!lines.is_empty()).then(|| joined(lines.into_iter(), language))
}

pub(super) fn short_name(name: &str) -> &str {
    if text::length(name) <= LONGEST_NAME {
        return name;
    }
    let first = name.split([',', '(', '|', ':']).next().and_then(|it| it.split(" - ").next()).unwrap_or(name);
    let mut short = text::shorten(first.trim(), LONGEST_NAME);
    while let Some((rest, _)) =
        short.rsplit_once(' ').filter(|(_, last)| meaning::terms(last).is_empty() && !last.contains(char::is_numeric))
    {
        short = rest;
    }
    short
}

pub(super) fn labelled(name: &str, words: &str, language: Language) -> String {
    LABELLED.fill(language, &[("name", name), ("words", words)])
}

/// The lines as sentences.
pub fn joined(lines: impl Iterator<Item = String>, language: Language) -> String {
    let stop = if language == Language::Chinese { "。" } else { "." };
    // A stop after a link would become part of it.
    let is_ended =
        |line: &str| text::ends_sentence(line) || line.rsplit(' ').next().is_some_and(|word| word.contains("://"));
    let ended = lines
        .map(|line| if is_ended(&line) { line } else { line.trim_end_matches([',', ';', ':', ' ']).to_owned() + stop });
    ended.collect::<Vec<_>>().join(language.gap())
}
