//! What each kind of setting accepts. Values come as people and config files write them.

use super::endpoint::Address;
use super::typed::{self, number};
use super::{ActiveHours, ReplyRule, SettingError};
use crate::json::{self, Value};
use crate::text;

const MAX_NAMES: usize = 2000;
const MAX_RULES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingKind {
    Toggle,
    /// A whole number from the first to the second.
    Whole(u32, u32),
    Fraction(f64, f64),
    Choice(&'static [&'static str]),
    /// Text of at most this length, on one line or many.
    Line(usize),
    Text(usize),
    Endpoint,
    Model,
    Secret,
    Url,
    Hours,
    Names,
    Rules,
}

impl SettingKind {
    /// The value in its stored form.
    pub fn check(self, value: &Value) -> Result<Value, SettingError> {
        let word = value.as_str().map(str::trim);
        let is = |expected: &str| word.is_some_and(|word| word.eq_ignore_ascii_case(expected));
        match self {
            Self::Toggle => {
                let written = (is("true") || is("false")).then(|| is("true"));
                value.as_bool().or(written).map(Value::from).ok_or(SettingError::NotToggle)
            }
            Self::Whole(min, max) => {
                let whole = typed::whole_number(value).filter(|n| (min.into()..=max.into()).contains(n));
                whole.map(|n| (n as u32).into()).ok_or(SettingError::NotWhole(min, max))
            }
            Self::Fraction(min, max) => {
                let fraction = number(value).filter(|n| (min..=max).contains(n));
                let error = if self.is_share() { SettingError::NotShare } else { SettingError::NotFraction(min, max) };
                fraction.map(Value::from).ok_or(error)
            }
            Self::Choice(choices) => {
                let choice = choices.iter().copied().find(|choice| is(choice));
                choice.map(Value::from).ok_or(SettingError::NotChoice(choices))
            }
            Self::Line(max) | Self::Text(max) => {
                let text = value.as_str().filter(|text| text::length(text) <= max);
                text.map(Value::from).ok_or(SettingError::NotText(max))
            }
            Self::Model => {
                word.filter(|name| (1..=300).contains(&name.len())).map(Value::from).ok_or(SettingError::NotModel)
            }
            Self::Secret => {
                let key = word.filter(|key| key.len() <= 4000 && key.bytes().all(|b| b.is_ascii_graphic()));
                key.map(Value::from).ok_or(SettingError::NotKey)
            }
            Self::Endpoint => Address::parse(word.unwrap_or_default()).map(|_| word.into()),
            Self::Url => {
                let url = word.filter(|url| url.contains("://")).ok_or(SettingError::NotUrl)?;
                Address::parse(url).map(|_| url.trim_end_matches('/').into())
            }
            Self::Hours if value.is_null() => Ok(Value::Null),
            Self::Hours => ActiveHours::check(value).map(|hours| json::to_value(&hours)),
            Self::Names if value.is_string() => self.check(&typed::read_names(word.unwrap_or_default()).into()),
            Self::Names => list(value, MAX_NAMES, &|name| {
                name.as_str()
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .map(Value::from)
                    .ok_or(SettingError::NotName)
            }),
            Self::Rules => list(value, MAX_RULES, &ReplyRule::check),
        }
    }

    /// Whether it is a part of a whole, which people think of as a percentage.
    pub fn is_share(self) -> bool {
        self == Self::Fraction(0.0, 1.0)
    }

    /// The nearest allowed number, if this one is out of range. A share has none: 10 may mean 10%, and is not 100%.
    pub fn nearest(self, value: &Value) -> Option<f64> {
        match (self, number(value)?) {
            (Self::Fraction(min, max), n) if !self.is_share() && !(min..=max).contains(&n) => Some(n.max(min).min(max)),
            _ => None,
        }
    }
}

fn list(
    value: &Value,
    max: usize,
    check: &dyn Fn(&Value) -> Result<Value, SettingError>,
) -> Result<Value, SettingError> {
    let items = value.as_array().filter(|items| items.len() <= max);
    let items = items.ok_or(SettingError::NotList(max))?;
    let mut checked = Vec::new();
    for (item, place) in items.iter().zip(1usize..) {
        checked.push(check(item).map_err(|cause| SettingError::BadItem(place, cause.into()))?);
    }
    Ok(checked.into())
}
