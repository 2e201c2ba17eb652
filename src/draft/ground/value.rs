//! Prices, measures, stock and hours. A value is supported only by the owner's value for that very thing.

use super::claim::{Claim, claims, shared};
use super::support::{Known, MOST_MEANT, Scrutiny, Support};
use crate::draft::flaw::Flaw;
use crate::knowledge::amount::{Amount, PriceSign, amounts};
use crate::knowledge::lexeme::ONE;
use crate::knowledge::{Days, Opening, Stock, hours, meaning, schedule, stock};
use crate::rules::answer::{ASKS_HOURS, ASKS_PRICE};
use crate::rules::claims::{FORMER_PRICE, FREE, HAS_IT, TOTAL};
use crate::rules::common::NEGATION;
use crate::text::Phrases;
use std::collections::BTreeSet;

/// A sum has at most this many different prices, which keeps the search for it short.
const MOST_SUMMED: usize = 4;

/// Whether a contact may be told `said` where the owner gave `given`.
fn same(said: &Amount, given: &Amount) -> bool {
    let kind = |it: &Amount| (it.is_price(PriceSign::Possible), it.unit(), it.per.filter(|&per| per != "each"));
    said.value == given.value && said.shares_currency(given) && kind(said) == kind(given)
}

/// Of the owner's clauses that `has_such` a value, those whose words are nearest to the draft's, or else the question's.
fn nearest<'a>(case: &'a Scrutiny, has_such: &dyn Fn(&Claim) -> bool) -> Vec<&'a Claim> {
    let asked: Vec<_> = case.asked.iter().flat_map(|part| part.terms.clone()).collect();
    let likeness = |it: &Known| {
        let mut label = it.name.clone();
        label.extend(it.claim.terms.iter().filter(|term| !it.name.contains(term)).cloned());
        let is_items_own = it.is_of_item && label.len() == it.name.len();
        (shared(&case.claim.terms, &label), shared(&asked, &label), is_items_own)
    };
    // "The bike is $15" does not rest on "the helmet is $15".
    let is_named = |it: &Known| !it.name.is_empty() || !it.claim.terms.is_empty();
    let is_of_another = |it: &Known| !case.terms.is_empty() && is_named(it) && likeness(it).0 == 0;
    let found = case.known.iter().filter(|it| has_such(&it.claim) && it.claim.denied == case.claim.denied);
    let found: Vec<_> = found.filter(|it| !is_of_another(it)).collect();
    let best = found.iter().map(|it| likeness(it)).max();
    found.into_iter().filter(|it| Some(likeness(it)) == best).map(|it| &it.claim).collect()
}

/// Names a price that is not the owner's for what the clause is about. Prices are checked in any chat.
pub(super) fn price(case: &Scrutiny) -> Option<String> {
    let is_asked = case.asked.iter().any(|part| part.words.has(ASKS_PRICE));
    let least = if is_asked { PriceSign::Answer } else { PriceSign::Certain };
    let is_priced = |it: &Claim| {
        let has_price = it.amounts.iter().any(|amount| amount.is_price(PriceSign::Possible)) || it.words.has(FREE);
        has_price && it.words.has(FORMER_PRICE) == case.claim.words.has(FORMER_PRICE)
    };
    let mut prices = case.claim.amounts.iter().filter(|it| it.is_price(least)).peekable();
    let is_free = case.claim.words.has(FREE) && case.support.is_trade;
    if prices.peek().is_none() && !is_free {
        return None;
    }
    let sources = nearest(case, &is_priced);
    if is_free && !sources.iter().any(|it| it.words.has(FREE)) {
        return Some("that something is free".into());
    }
    // With several items, a bare price is for the thing that was asked about, which the owner may not have.
    let is_unplaced =
        case.meant.is_empty() && case.terms.is_empty() && case.support.extract.knowledge().items.len() > 1;
    let is_given = |price: &Amount| sources.iter().flat_map(|it| &it.amounts).any(|given| same(price, given));
    let is_placed = !is_unplaced || sources.iter().any(|it| case.asked.iter().any(|q| shared(&q.terms, &it.terms) > 0));
    let is_total = case.claim.words.has(TOTAL) && !counts(case).is_empty();
    let is_supported = |price: &Amount| (is_given(price) && is_placed && !is_total) || is_sum(price, case);
    prices.find(|price| !is_supported(price)).map(Amount::name)
}

/// How many of something the question or the clause speaks of.
fn counts(case: &Scrutiny) -> Vec<u64> {
    let amounts = case.asked.iter().flat_map(|part| part.amounts.clone()).chain(amounts(case.sentence));
    amounts.filter(|it| !it.is_price(PriceSign::Answer) && it.unit().is_none()).map(|it| it.value / ONE).collect()
}

fn is_sum(price: &Amount, case: &Scrutiny) -> bool {
    let (counts, extract) = (counts(case), &case.support.extract);
    let is_summed =
        !counts.is_empty() || Phrases::of(case.sentence).has(TOTAL) || case.asked.iter().any(|it| it.words.has(TOTAL));
    let named = claims(case.sentence).into_iter().flat_map(|part| extract.items_in(&part.text));
    let items: BTreeSet<_> = named.chain(extract.subject().iter().copied()).take(MOST_MEANT).collect();
    let known = case.support.known(&Vec::from_iter(items));
    let given = known.iter().filter(|it| !it.claim.denied).flat_map(|it| &it.claim.amounts);
    let mut given: Vec<_> = given.filter(|it| it.is_price(PriceSign::Certain) && it.shares_currency(price)).collect();
    given.dedup_by_key(|it| it.value);
    let mut sums = vec![0u64];
    for amount in given.iter().take(MOST_SUMMED) {
        let times = || [0, 1].into_iter().chain(counts.iter().copied().take(2));
        sums =
            sums.iter().flat_map(|sum| times().map(|n| sum.saturating_add(amount.value.saturating_mul(n)))).collect();
    }
    // One price alone is no sum, unless it stands bare in the working, as in "$8 + $10".
    let is_working = case.claim.terms.is_empty() && case.sentence.contains('+');
    is_summed && sums.contains(&price.value) && (is_working || !given.iter().any(|it| it.value == price.value))
}

/// Names any other number that the owner did not give for this.
pub(super) fn number(case: &Scrutiny) -> Option<String> {
    let has_price = amounts(case.sentence).iter().any(|it| it.is_price(PriceSign::Answer));
    let is_given = |said: &Amount| match said.unit() {
        Some(unit) => {
            let sources = nearest(case, &|it| it.amounts.iter().any(|given| given.unit() == Some(unit)));
            sources.iter().flat_map(|it| &it.amounts).any(|given| same(said, given))
        }
        None if has_price && Phrases::of(case.sentence).has(TOTAL) => true,
        None if has_price && case.asked.iter().flat_map(|it| &it.amounts).any(|it| it.value == said.value) => true,
        None => {
            let given = case.known.iter().flat_map(|it| &it.claim.amounts);
            let is_asked = case.asked.iter().any(|part| part.words.has(ASKS_PRICE)) && said.is_price(PriceSign::Answer);
            is_asked || given.filter(|it| !it.is_price(PriceSign::Certain)).any(|it| it.value == said.value)
        }
    };
    case.claim.amounts.iter().find(|it| !it.is_price(PriceSign::Certain) && !is_given(it)).map(Amount::name)
}

/// Whether the clause says, or asks, that something is to be had.
pub(super) fn stock(claim: &Claim) -> Option<bool> {
    let stated = stock::stated(&claim.text).map(Stock::is_available);
    let is_turned = claim.denied && !claim.words.has(NEGATION);
    stated.map(|is_so| is_so != is_turned).or(claim.words.has(HAS_IT).then_some(!claim.denied))
}

/// What is wrong with a clause that says that something is to be had, or that it is not.
pub(super) fn wrong_stock(case: &Scrutiny) -> Option<Flaw> {
    let (is_available, terms) = (stock(case.claim)?, &case.terms);
    let unsupported =
        || Flaw::Unsupported(if is_available { "that it is available" } else { "that it is gone" }.into());
    let variants = case.meant.iter().flat_map(|item| item.variants.iter().map(move |variant| (item, variant)));
    let named = variants.filter(|(_, variant)| meaning::names(&case.claim.text, &variant.name));
    let mut stocks: Vec<_> = named.map(|(item, it)| (format!("{} ({})", item.name, it.name), it.stock)).collect();
    if stocks.is_empty() && !terms.is_empty() {
        // "Delivery is available" is about the delivery.
        let mut alike = case.known.iter().filter(|it| shared(terms, &it.claim.terms) > 0);
        return alike.any(|it| stock(&it.claim).unwrap_or(!it.claim.denied) != is_available).then(unsupported);
    } else if stocks.is_empty() {
        stocks.extend(case.meant.iter().map(|item| (item.name.clone(), item.stock)));
    }
    let told = case.support.texts.iter().filter_map(|text| stock::stated(text));
    if told.chain(stocks.iter().map(|it| it.1)).any(|stock| stock.is_available() == is_available) {
        return None;
    }
    let gone = stocks.into_iter().find(|_| is_available);
    Some(gone.map_or_else(unsupported, |(name, stock)| Flaw::Unavailable(name, stock)))
}

/// Whether a sentence on opening hours is true. `None` means that it is not about those.
pub(super) fn has_true_hours(sentence: &str, asked: &[Claim], support: &Support) -> Option<bool> {
    let (today, question) = (support.now.weekday(), asked.iter().rfind(|part| part.words.has(ASKS_HOURS)));
    let mut said = hours::openings(sentence, today);
    if said.is_empty() {
        let is_yes = claims(sentence).iter().find_map(Claim::verdict)?;
        said = hours::openings(&question?.text.replace('?', ""), today);
        said.iter_mut().for_each(|opening| opening.is_closed ^= !is_yes);
    }
    let asked_days = question.map(|part| hours::days(&part.text, today)).unwrap_or_default();
    let mut known = support.extract.knowledge().hours.clone();
    known.extend(support.texts.iter().flat_map(|text| hours::openings(text, today)));
    let is_true = |opening: &Opening| {
        let is_unplaced = opening.days == Days::Weekly(0) && !asked_days.is_empty() && said.len() == 1;
        let days = if is_unplaced { asked_days.clone() } else { vec![opening.days.clone()] };
        days.iter().all(|days| schedule::bears_out(&known, opening, days, support.now))
    };
    (support.is_trade && !said.is_empty()).then(|| said.iter().all(is_true))
}
