//! Reads one sentence for the things that it puts a price on.

use crate::knowledge::amount::{Amount, AmountKind, PriceSign, amounts};
use crate::knowledge::clause::{self, clauses, labelled, trimmed};
use crate::knowledge::{Price, Stock, Variant, private, stock};
use crate::rules::amounts::{AFTER_PRICE, CURRENCY_SIGN, CURRENCY_WORD, FORMER_PRICE, RANGE, UNIT};
use crate::rules::knowledge::{
    AFTER_ITS_PRICE, AFTER_OTHER_SUM, BEFORE_ITS_PRICE, BEFORE_NAME, BEFORE_OTHER_SUM, CHANGES, DETAIL_LABEL, FROM,
    LABELS_A_SUM, NOT_IN_A_NAME, OF_ANOTHER_SUM, OF_THE_BUSINESS, VARIANT_WORD,
};
use crate::rules::recall::{LIGHT, STOP};
use crate::text::{self, has_words, part};
use std::ops::Range;

/// In words.
const LONGEST_BARE_NAME: usize = 8;

/// A thing and its price, as one sentence gives them.
#[derive(Clone)]
pub struct Offer {
    /// Empty where the sentence gives only the price.
    pub name: String,
    pub price: Option<Price>,
    pub variants: Vec<Variant>,
    /// What else it says.
    pub rest: String,
    /// A verb joins the name to the price, as in `The desk is $90`.
    pub is_sentence: bool,
    pub is_change: bool,
    pub follows_comma: bool,
}

impl Offer {
    /// Whether it can start an item. A long title may have any words.
    pub fn is_item(&self) -> bool {
        let is_title = self.follows_comma && self.rest.is_empty() && self.name.split(' ').count() > 4;
        is_title || is_plain_name(&self.name) && !clause::has(&self.name, OF_THE_BUSINESS) && !is_detail(&self.name)
    }

    /// Whether it reads as a line of a price list.
    pub fn is_listed(&self) -> bool {
        !self.is_sentence && self.is_item()
    }
}

/// A price, and its bytes in a sentence.
type Placed = (Price, Range<usize>);

pub fn offers(sentence: &str) -> Vec<Offer> {
    let prices = own_prices(sentence);
    let Some((price, first)) = prices.first().cloned() else { return Vec::new() };
    let head = part(sentence, ..first.start);
    let (name, lead) = name_and_lead(head);
    let is_from = text::tokens(lead).iter().any(|word| FROM.has(word));
    let price = Price { written: if is_from { format!("from {}", price.written) } else { price.written }, ..price };
    let is_change = clause::has(lead, CHANGES) || labelled(head).is_some_and(|(label, _)| clause::has(label, CHANGES));
    let is_sentence = has_words(lead) && !lead.contains([':', '：', ',', '，']);
    let offer = |name: &str, price, rest: &str| {
        let rest = clause::rejoined(&[rest]);
        Offer {
            name: name.into(),
            price,
            variants: Vec::new(),
            rest,
            is_sentence,
            is_change,
            follows_comma: head.trim_end().ends_with(','),
        }
    };
    let Some((labels, end)) = labels(sentence, name, &prices) else {
        let rest = part(sentence, first.end..);
        // `$15 brass lamp` has its name after its price.
        let after = clauses(rest).first().copied().filter(|after| !has_words(head) && is_name_after_price(after));
        return vec![after.map_or(offer(name, Some(price.clone()), rest), |it| {
            offer(name_of(it), Some(price), part(rest, it.len()..))
        })];
    };
    let rest = part(sentence, end..);
    let priced = labels.iter().zip(prices).map(|(label, (price, _))| (*label, Some(price)));
    let Some((name, first_label)) = item_and_variant(name, &labels) else {
        let last = labels.len() - 1;
        return priced
            .enumerate()
            .map(|(at, (name, price))| offer(name, price, if at == last { rest } else { "" }))
            .collect();
    };
    let variant = |(at, (label, price)): (usize, (&str, _))| Variant {
        name: if at == 0 { first_label } else { label }.into(),
        price,
        stock: Stock::Listed,
    };
    vec![Offer { variants: priced.enumerate().map(variant).collect(), is_sentence: false, ..offer(name, None, rest) }]
}

/// What each of several prices is for, and where the last of them ends.
fn labels<'a>(sentence: &'a str, first: &'a str, prices: &[Placed]) -> Option<(Vec<&'a str>, usize)> {
    let ends = prices.iter().map(|(_, span)| span.end);
    let starts = prices.iter().skip(1).map(|(_, span)| span.start).chain([sentence.len()]);
    let gaps: Vec<_> = ends.zip(starts).map(|(end, start)| part(sentence, end..start)).collect();
    let (last, between) = gaps.split_last().filter(|(_, between)| !between.is_empty())?;
    let bare = |gap: &'a str| {
        let label = name_and_lead(gap).0;
        ["and ", "or ", "for "].iter().fold(label, |label, word| name_of(label.strip_prefix(word).unwrap_or(label)))
    };
    // `$3 small, $5 large` has each label after its price.
    let after: Vec<_> = gaps.iter().map(|gap| bare(clauses(gap).first().copied().unwrap_or_default())).collect();
    if after.iter().all(|label| is_variant(label)) && !labelled(first).is_some_and(|(_, it)| has_words(it)) {
        return Some((after, sentence.len() - last.len() + clauses(last).first().map_or(0, |it| it.len())));
    }
    let before: Vec<_> = between.iter().map(|gap| bare(gap)).collect();
    let is_label = |label: &&str| is_plain_name(label) && clauses(label).len() == 1 && !label.starts_with("with");
    before.iter().all(is_label).then(|| ([vec![first], before].concat(), sentence.len() - last.len()))
}

/// Where the labels are those of variants: the item's name, and the first label without it.
fn item_and_variant<'a>(head: &'a str, labels: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let first = *labels.first()?;
    if first != head {
        return Some((head, first));
    }
    let sized = || text::spans(head).into_iter().map(|word| word.span.start).find(|&at| is_variant(part(head, at..)));
    let by_size =
        || sized().filter(|_| labels.iter().skip(1).all(|it| is_variant(it))).and_then(|at| head.split_at_checked(at));
    let (name, label) = labelled(head).or_else(|| head.split_once(['(', '（'])).or_else(by_size)?;
    Some((name_and_lead(name).0, trimmed(label)))
}

/// The prices that are what something costs, and not a fee, a discount or a former price.
fn own_prices(sentence: &str) -> Vec<Placed> {
    let all = if sentence.contains(|c: char| c.is_ascii_digit() || !c.is_ascii()) { amounts(sentence) } else { vec![] };
    let mut prices: Vec<Placed> = Vec::new();
    let mut last_end = 0;
    for amount in all.into_iter().filter(is_money) {
        let (before, after) = (part(sentence, last_end..amount.span.start), part(sentence, amount.span.end..));
        last_end = amount.span.end;
        if let Some((price, span)) =
            prices.last_mut().filter(|(_, span)| RANGE.has(part(sentence, span.end..amount.span.start).trim()))
        {
            span.end = amount.span.end;
            price.written = part(sentence, span.clone()).into();
            continue;
        }
        let is_joined = after.trim_start().starts_with(char::is_alphabetic);
        let before = clauses(before).pop().unwrap_or_default();
        if clause::has(before, BEFORE_OTHER_SUM)
            || is_joined && clause::has(after, AFTER_OTHER_SUM)
            || before.trim_end().ends_with('+')
        {
            continue;
        }
        let span = with_its_words(sentence, &amount);
        prices.push((Price { written: part(sentence, span.clone()).into(), amount }, span));
    }
    // In `Bike with $60 tyres, $240`, the price is the sum that stands alone.
    if let [(_, first), .., (_, last)] = prices.as_slice()
        && part(sentence, first.end..).trim_start().starts_with(char::is_alphabetic)
        && part(sentence, ..last.start).trim_end().ends_with([',', '-', ':', '，'])
        && !part(sentence, last.end..).trim_start().starts_with(char::is_alphabetic)
    {
        prices.drain(..prices.len() - 1);
    }
    prices
}

/// Whether the sentence has a sum below `price` with nothing to say what it is for, which may be a floor.
pub fn has_lower_sum(sentence: &str, price: u64) -> bool {
    let is_thing = |word: Option<&String>| word.is_some_and(|it| !STOP.has(it) && !LIGHT.has(it) && it != "cash");
    let is_unlabelled = |clause: &str, sum: &Amount| {
        let is_guessed =
            sum.is_price(PriceSign::Answer) && sum.value >= price / 2 && clause.contains(char::is_alphabetic);
        let has_label = || {
            let (label, after) = (name_and_lead(part(clause, ..sum.span.start)).0, part(clause, sum.span.end..));
            is_plain_name(label) && is_thing(text::tokens(label).last()) || is_thing(text::tokens(after).first())
        };
        (is_money(sum) || is_guessed) && sum.value < price && sum.per.is_none() && !has_label()
    };
    sentence.contains(|c: char| c.is_ascii_digit())
        && clauses(sentence).into_iter().any(|clause| amounts(clause).iter().any(|sum| is_unlabelled(clause, sum)))
        && ![LABELS_A_SUM, OF_ANOTHER_SUM, FORMER_PRICE].into_iter().any(|pattern| clause::has(sentence, pattern))
}

/// The bytes of an amount, with the `HK` before its `$`, and the `USD` or `or best offer` after it.
fn with_its_words(sentence: &str, amount: &Amount) -> Range<usize> {
    let (before, after) = (part(sentence, ..amount.span.start), part(sentence, amount.span.end..));
    let country = before.len() - before.trim_end_matches(|c: char| c.is_ascii_uppercase()).len();
    let per = before.rfind('每').filter(|_| amount.per.is_some());
    let start = per.unwrap_or(amount.span.start - if country <= 2 { country } else { 0 });
    let code =
        text::spans(after).into_iter().next().filter(|it| it.span.start == 1 && CURRENCY_SIGN.get(&it.text).is_some());
    let terms = text::locate(after, AFTER_ITS_PRICE).filter(|at| at.start <= 1);
    start..amount.span.end + terms.or(code.map(|code| code.span)).map_or(0, |at| at.end)
}

fn is_money(amount: &Amount) -> bool {
    amount.is_price(PriceSign::Certain) && !matches!(amount.currency(), "%" | "折")
}

/// The text before a price, as the name in it and the words that lead from that to the price.
fn name_and_lead(head: &str) -> (&str, &str) {
    let former = text::locate(head, FORMER_PRICE).map(|at| part(head, ..at.start)).filter(|name| has_words(name));
    let mut name = former.unwrap_or(head);
    while let Some(lead) = text::locate(name, BEFORE_ITS_PRICE) {
        name = part(name, ..lead.start);
    }
    let name = name.trim_end_matches([' ', '.', '@', '…']);
    (name_of(name), part(head, trimmed_end(name)..))
}

fn trimmed_end(text: &str) -> usize {
    text.trim_end_matches(|c: char| !c.is_alphanumeric()).len()
}

/// The name in `I am selling my red bike.`
pub fn name_of(text: &str) -> &str {
    let offered = text::locate(text, BEFORE_NAME).map(|lead| trimmed(part(text, lead.end..)));
    let name = trimmed(offered.filter(|name| has_words(name)).unwrap_or(text).trim_end_matches(['.', '。']));
    // `For sale (bike)` leaves a bracket with nothing before it.
    name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).unwrap_or(name)
}

/// Whether the text is a name and no sentence.
pub fn is_plain_name(text: &str) -> bool {
    text.contains(char::is_alphabetic) && !text::tokens(text).iter().any(|word| NOT_IN_A_NAME.has(word))
}

/// Whether the text is short enough to be a name with no price beside it.
pub fn is_bare_name(text: &str) -> bool {
    text::words(text).len() <= LONGEST_BARE_NAME && is_plain_name(text) && !text::ends_sentence(text)
}

fn is_name_after_price(text: &str) -> bool {
    let starts_with_noun = text::tokens(text).first().is_some_and(|word| !AFTER_PRICE.has(word));
    starts_with_noun && is_bare_name(text) && stock::marked(text).is_none() && !clause::has(text, OF_THE_BUSINESS)
}

/// Whether a label such as `Size` names one detail of an item.
pub fn is_detail(label: &str) -> bool {
    let label = text::normalize(trimmed(text::clip(label, 30)));
    DETAIL_LABEL.has(&label) || DETAIL_LABEL.has(label.trim_end_matches('s'))
}

/// Whether the text names only a size, as `large` and `500 ml` do.
pub fn is_variant(text: &str) -> bool {
    let words = text::tokens(text);
    let is_size = |word: &str| VARIANT_WORD.has(word) || UNIT.get(word).is_some();
    let has_number = text.contains(|c: char| c.is_ascii_digit());
    let unnumbered = words.iter().map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()));
    let mut unnumbered = unnumbered.filter(|word| !word.is_empty()).peekable();
    unnumbered.peek().is_some()
        && unnumbered.all(|word| if has_number { is_size(word) } else { VARIANT_WORD.has(word) })
}

/// A number or a sum of money, and nothing else.
pub fn is_figure(cell: &str) -> bool {
    let is_currency = |word: &str| word.is_empty() || CURRENCY_SIGN.get(word).or(CURRENCY_WORD.get(word)).is_some();
    cell.len() < 30
        && cell.contains(|c: char| c.is_ascii_digit())
        && text::tokens(cell).iter().all(|word| is_currency(word.trim_matches(|c: char| c.is_ascii_digit())))
}

/// A cell's price. Its column may give the currency, and what it is charged by.
pub fn price_of_cell(cell: &str, currency: &str, per: &str) -> Option<Price> {
    let cell =
        if is_figure(cell) { cell.into() } else { private::public_part(&stock::take(cell).0, false, &mut Vec::new()) };
    let is_bare = is_figure(&cell) && !amounts(&cell).iter().any(is_money);
    let mut written = match currency.contains(char::is_alphabetic) {
        _ if !is_bare || currency.is_empty() => cell,
        true if currency.is_ascii() => format!("{cell} {currency}"),
        true => format!("{cell}{currency}"),
        false => format!("{currency}{cell}"),
    };
    if !per.is_empty() && is_figure(&written) {
        written.extend([if per.starts_with('/') { "" } else { " " }, per]);
    }
    let found = amounts(&written);
    let mut amount = found.iter().find(|it| is_money(it)).or(found.first().filter(|_| found.len() == 1))?.clone();
    if !is_money(&amount) {
        amount.kind = amount
            .is_price(PriceSign::Possible)
            .then_some(AmountKind::Price { currency: "", evidence: PriceSign::Certain })?;
    }
    Some(Price { amount, written })
}
