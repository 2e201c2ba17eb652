//! Prices, compared by value and currency.

use super::lexeme::{Lexeme, lexemes};
use crate::text::passage::{Passage, look_up};
use crate::text::{self, listed};

const SIGNS: &str = "$=$ usd=$ €=€ eur=€ £=£ gbp=£ ¥=¥ ￥=¥ rmb=¥ cny=¥ ₹=₹";
/// What may follow an amount. 元 and 块 are said of any currency.
const UNITS: &str =
    "dollar=$ dollars=$ buck=$ bucks=$ euro=€ euros=€ quid=£ yuan=¥ yen=¥ rupees=₹ cents=¢ 元= 块= 折=折";

const PRICE_QUESTION: &str = "how much /|is|are|for|does|do|would|will|was|you|each|per|to|shipping|again; price*|cost|costs|charge|asking|lowest|cheapest|fee|hm|discount;
    多少钱|几块|几多钱|价|怎么卖|多钱|最低|费";

/// Words before a bare number that make it a price.
const PRICE_CUES: &str = "cost costs price priced asking charge pay sell selling fee 价 卖 费";
/// Words after a bare number that make it a price.
const PRICE_TAILS: &str = "obo firm cash shipped apiece";
/// Words that may lead up to a price. After any other, a number is likely a model, a size or a time.
const BEFORE_PRICE: &str = "is it's its are they're that's for about around just only do take be say want of like or and \
    him you 是 要 就 才 共 格 低 你 概";
/// Words that may follow a price. Before any other, a number is likely a count or a measure.
const AFTER_PRICE: &str =
    "each or for and per a is but if plus with flat total only though pounds now 吧 就 包 左 啦 哦 呀 的 起";
/// Words before a number that rule a price out.
const BEFORE_OTHER: &str = "at to till until from by size age aged since in on open stock qty quantity have # 到 至";

struct Price<'a> {
    spelled: &'a str,
    value: u64,
    /// Empty where none is named.
    currency: &'static str,
    evidence: Evidence,
}

/// How sure it is that a number is a price.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Evidence {
    /// Nothing marks it as anything else: "lamp 15".
    Possible,
    /// It would answer a question on price: "it's 15".
    Answer,
    /// "$15", "costs 15".
    Certain,
}

pub fn unsupported(draft: &str, message: &str, supplied: &str) -> Option<String> {
    let needed = if Passage::of(message).says(PRICE_QUESTION) { Evidence::Answer } else { Evidence::Certain };
    let mut known = Vec::new();
    for sentence in text::sentences(supplied) {
        let prices = prices(sentence);
        // In "iPhone 12, $300", the 12 is no price.
        let has_certain = prices.iter().any(|price| price.evidence == Evidence::Certain);
        known.extend(prices.into_iter().filter(|price| !has_certain || price.evidence > Evidence::Possible));
    }
    let is_known = |price: &Price| {
        let agrees = |other: &str| other == price.currency || other.is_empty() || price.currency.is_empty();
        known.iter().any(|other| other.value == price.value && agrees(other.currency))
    };
    let invented = prices(draft).into_iter().find(|price| price.evidence >= needed && !is_known(price))?;
    let (sign, unit) =
        if listed("% 折 ¢", invented.currency) { ("", invented.currency) } else { (invented.currency, "") };
    Some(format!("the price {sign}{}{unit}", invented.spelled))
}

fn prices(text: &str) -> Vec<Price<'_>> {
    let lexemes = lexemes(text);
    let price_at = |(at, lexeme): (usize, &Lexeme<'_>)| {
        let (value, near) = (lexeme.value?, Near { lexemes: &lexemes, at });
        let currency = near.currency().or_else(|| near.currency_of_range());
        let evidence = if currency.is_some() { Evidence::Certain } else { near.evidence()? };
        Some(Price { spelled: lexemes.get(at)?.text, value, currency: currency.unwrap_or_default(), evidence })
    };
    lexemes.iter().enumerate().filter_map(price_at).collect()
}

/// A number and its neighbours.
#[derive(Clone, Copy)]
struct Near<'a> {
    lexemes: &'a [Lexeme<'a>],
    at: usize,
}

impl Near<'_> {
    fn get(&self, offset: isize) -> Option<&Lexeme<'_>> {
        self.lexemes.get(self.at.checked_add_signed(offset)?)
    }

    fn word(&self, offset: isize) -> &str {
        self.get(offset).map_or("", |lexeme| lexeme.text)
    }

    fn is_number(&self, offset: isize) -> bool {
        self.get(offset).is_some_and(|lexeme| lexeme.value.is_some())
    }

    fn currency(&self) -> Option<&'static str> {
        let (next, then) = (self.word(1), self.word(2));
        // "一块" is also "together", and "两块蛋糕" counts pieces.
        let counts_pieces = next == "块" && then != "钱" && listed("一 两 三 四 五", self.word(0));
        match (next, then) {
            _ if counts_pieces => None,
            ("%" | "percent", "off" | "discount") => Some("%"),
            ("美", "元" | "金") => Some("$"),
            ("欧", "元") => Some("€"),
            ("英", "镑") => Some("£"),
            _ => {
                let trailing_sign = look_up(SIGNS, next).filter(|_| !self.is_number(2));
                look_up(SIGNS, self.word(-1)).or(look_up(UNITS, next)).or(trailing_sign)
            }
        }
    }

    /// Both ends of "$40-50" and of "40 to 50 dollars" are prices.
    fn currency_of_range(&self) -> Option<&'static str> {
        let joins = |side: isize| listed("- – ~ to 到", self.word(side)) && self.is_number(2 * side);
        let from_start = look_up(SIGNS, self.word(-3)).filter(|_| joins(-1) && self.ends_phrase());
        from_start.or(look_up(UNITS, self.word(3)).filter(|_| joins(1)))
    }

    fn ends_phrase(&self) -> bool {
        let next = self.word(1);
        is_break(next) || listed(AFTER_PRICE, next) || listed(PRICE_TAILS, next)
    }

    fn evidence(&self) -> Option<Evidence> {
        let (before, after) = (self.word(-1), self.word(1));
        let cued = (-3..0).any(|offset| listed(PRICE_CUES, self.word(offset)));
        let is_part = |side: isize| listed(": / - –", self.word(side)) && self.is_number(2 * side);
        let is_other = listed(BEFORE_OTHER, before) || (before == ":" && listed(BEFORE_OTHER, self.word(-2)));
        if !self.ends_phrase() || is_part(-1) || is_part(1) || listed("one 一", self.word(0)) || (is_other && !cued) {
            return None;
        }
        let led_up = is_break(before) || listed(BEFORE_PRICE, before) || listed(PRICE_CUES, before) || before == "at";
        Some(match (led_up, cued || listed(PRICE_TAILS, after)) {
            (true, true) => Evidence::Certain,
            (true, false) => Evidence::Answer,
            (false, _) => Evidence::Possible,
        })
    }
}

/// Punctuation, an emoji, or the edge of the text.
fn is_break(word: &str) -> bool {
    !word.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '%' | '"' | '\'' | '°'))
}
