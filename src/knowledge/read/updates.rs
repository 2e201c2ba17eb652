//! What a sentence does to the items that have been read: it adds one, describes one, or changes its price or stock.

use super::answers::contradiction;
use super::found::Gathered;
use super::offer::{Offer, has_lower_sum, is_bare_name, is_plain_name};
use crate::knowledge::clause::{clauses, labelled, rejoined, sentences};
use crate::knowledge::names::terms_of;
use crate::knowledge::private::Cause;
use crate::knowledge::{Aside, Item, Stock, Variant, hours, stock};
use crate::rules::knowledge::{DEFINITE, THEIR_OWN};
use crate::rules::stock::{MARKED_AVAILABLE, MARKED_SOLD};
use crate::text::{self, has_words, is_cjk};

/// How many sentences or items back a line may point.
const REACH: usize = 8;
/// In bytes. In a longer sentence, a clause such as `sold` may be about anything.
const LONGEST_MARKED: usize = 80;

/// The name and the stock in a line such as the overlay's switch writes.
pub fn mark(line: &str) -> Option<(&str, Stock)> {
    [(MARKED_SOLD, Stock::Gone), (MARKED_AVAILABLE, Stock::Listed)].into_iter().find_map(|(mark, stock)| {
        Some((mark.wordings().find_map(|wording| line.strip_prefix(wording.strip_suffix("{item}")?))?, stock))
    })
}

impl Gathered {
    pub(super) fn add_general(&mut self, sentence: &str) {
        let prices = self.knowledge.items.iter().rev().take(REACH).flat_map(Item::prices);
        if prices.map(|price| price.amount.value).max().is_some_and(|price| has_lower_sum(sentence, price)) {
            return self.knowledge.private.push(Cause::LowerSum.aside(sentence));
        }
        self.knowledge.hours.extend(hours::standing(sentence));
        self.knowledge.sentences.push(sentence.into());
    }

    /// The item that was named before it had a price, or else a new one.
    pub(super) fn add_named(&mut self, written: &str) -> usize {
        let (name, stock) = stock::take(written);
        let marked = stock::marked(&name).filter(|(thing, _)| has_words(thing));
        let (name, stock) = marked.unwrap_or((&name, stock.unwrap_or(Stock::Listed)));
        let is_unpriced = |at: &usize| self.knowledge.items.get(*at).is_some_and(|it| it.prices().next().is_none());
        if let Some(known) =
            self.by_name.get(&name.to_lowercase()).and_then(|it| it.last().copied().filter(is_unpriced))
        {
            return known;
        }
        // `Ergo mattress: soft foam` turns out to be an item once `Ergo prices: …` follows.
        let is_its_label = |label: &str| {
            is_bare_name(label) && terms_of(label).starts_with(&terms_of(name)) && !terms_of(name).is_empty()
        };
        let general = &mut self.knowledge.sentences;
        let back =
            general.iter().rev().take(REACH).position(|it| labelled(it).is_some_and(|(label, _)| is_its_label(label)));
        let line = back.map(|back| general.remove(general.len() - 1 - back)).unwrap_or_default();
        let (name, said) = labelled(&line).unwrap_or((name, ""));
        let place = self.add(Item { stock, ..Item::named(name) });
        self.describe(place, said);
        place
    }

    /// The item that a sentence such as `The bike comes with lights` is about.
    pub(super) fn subject_of(&self, sentence: &str) -> Option<usize> {
        let first = text::tokens(text::clip(sentence, 20)).into_iter().next()?;
        (DEFINITE.has(&first) || THEIR_OWN.has(&first) || first.starts_with(is_cjk)).then_some(())?;
        let &[item] = self.names.items_in(sentence).as_slice() else { return None };
        terms_of(&self.knowledge.items.get(item)?.name).contains(terms_of(sentence).first()?).then_some(item)
    }

    pub(super) fn describe(&mut self, item: usize, sentence: &str) {
        let Some(item) = self.knowledge.items.get_mut(item) else { return };
        let sentence = &without_lower_sum(item, sentence, &mut self.knowledge.private);
        let (rest, stock) =
            if sentence.len() < LONGEST_MARKED { stock::take(sentence) } else { (sentence.into(), None) };
        item.stock = stock.filter(|_| item.stock.is_available()).unwrap_or(item.stock);
        item.sentences.extend(Some(rest).filter(|rest| has_words(rest)));
    }

    /// What is said of an item outside its listing, unless it goes against that.
    pub(super) fn add_later(&mut self, place: usize, said: &str) {
        let Some(item) = self.knowledge.items.get(place) else { return };
        let is_update = clauses(said).first().and_then(|it| stock::marked(it)).is_some_and(|it| it.0.is_empty());
        match contradiction(item, "", said).filter(|_| !is_update) {
            Some(cause) => self.leave_unread(&format!("{}: {said}", item.name), cause),
            None => sentences(said).into_iter().for_each(|sentence| self.describe(place, sentence)),
        }
    }

    pub(super) fn set_price(&mut self, place: usize, offer: &Offer) {
        if let Some(item) = self.item(place) {
            (item.price, item.variants) = (offer.price.clone(), offer.variants.clone());
        }
        self.describe(place, &offer.rest);
    }

    /// `The bike is now $200` changes the price, and `The bike is $150` contradicts it.
    pub(super) fn reprice(&mut self, line: &str, offer: &Offer, called: &[usize]) -> Option<()> {
        let place = self.the_one(line, called)?;
        let item = self.item(place)?;
        let (is_unpriced, cause) = (item.prices().next().is_none(), contradiction(item, "", line));
        let has_sizes = item.variants.iter().any(|variant| variant.price.is_some());
        match (variant_called(item, &offer.name), cause) {
            (Some(variant), _) if offer.is_change => variant.price = offer.price.clone(),
            _ if offer.is_change && has_sizes => self.leave_unread(line, "It does not say which variant it is about."),
            _ if is_unpriced || offer.is_change => self.set_price(place, offer),
            (_, Some(cause)) => self.leave_unread(line, cause),
            (_, None) => self.describe(place, &offer.rest),
        }
        Some(())
    }

    pub(super) fn set_stock(&mut self, line: &str, name: &str, called: &[usize], stock: Stock) -> Option<()> {
        let place = if called.is_empty() { self.add(Item::named(name)) } else { self.the_one(line, called)? };
        let item = self.item(place)?;
        if let Some(variant) = variant_called(item, name) {
            variant.stock = stock;
            return Some(());
        }
        if stock.is_available() && !item.variants.iter().any(|variant| variant.stock.is_available()) {
            item.variants.iter_mut().for_each(|variant| variant.stock = Stock::Listed);
        }
        if stock != Stock::Listed || !item.stock.is_available() {
            item.stock = stock;
        }
        Some(())
    }

    /// The item that a line is about. Where it may be about several, the owner is told.
    fn the_one(&mut self, line: &str, called: &[usize]) -> Option<usize> {
        if let &[item] = called {
            return Some(item);
        }
        self.leave_unread(line, "More than one item goes by that name. Write the whole name.");
        None
    }
}

/// A sentence on the item, up to the clause that may give its floor.
pub fn without_lower_sum(item: &Item, sentence: &str, private: &mut Vec<Aside>) -> String {
    let least = item.prices().map(|price| price.amount.value).min();
    let Some(price) = least.filter(|&price| has_lower_sum(sentence, price)) else { return sentence.into() };
    // The first half of "If they push, $200" gives it away too.
    let mut kept = clauses(sentence);
    let from = kept.iter().position(|it| has_lower_sum(it, price) || !is_plain_name(it)).unwrap_or(0);
    private.push(Cause::LowerSum.aside(&kept.split_off(from).concat()));
    rejoined(&kept)
}

/// The variant that a name such as `large latte` picks out.
fn variant_called<'a>(item: &'a mut Item, name: &str) -> Option<&'a mut Variant> {
    let own = text::tokens(&item.name);
    let words: Vec<_> = text::tokens(name.split(" #").next()?).into_iter().filter(|word| !own.contains(word)).collect();
    let is_named = |variant: &&mut Variant| text::tokens(&variant.name).iter().all(|word| words.contains(word));
    item.variants.iter_mut().filter(|_| !words.is_empty()).find(is_named)
}
