//! The hours and days in which the brain answers.

use super::SettingError;
use crate::json::{Lookup, Value};
use crate::text;
use crate::time::{Now, WEEKDAYS};
use serde::{Deserialize, Serialize};

pub const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

const NOON: i64 = 12 * 60;
const MIDNIGHT: i64 = 24 * 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct ActiveHours {
    pub start: String,
    pub end: String,
    /// The days on which the hours start. Unset means every day.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "declarations",
        ts(optional, type = "('mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun')[]")
    )]
    pub days: Option<Vec<String>>,
}

impl ActiveHours {
    pub(super) fn check(value: &Value) -> Result<Self, SettingError> {
        let times = Time::read(value.text("start")).zip(Time::read(value.text("end")));
        let (start, end) = times.ok_or(SettingError::NoTimes)?;
        // Nobody who writes 9 to 5 means twenty hours.
        let is_unclear = match (start.clock, end.clock) {
            (HourStyle::Unstated, HourStyle::Twelve) => !(start.minute..start.minute + NOON).contains(&end.minute),
            (HourStyle::Twelve, HourStyle::Unstated) => true,
            (_, HourStyle::Unstated) => end.minute < start.minute && start.minute < NOON + 60,
            _ => false,
        };
        if is_unclear {
            return Err(SettingError::UnclearTimes);
        }
        let days = Some(value.at("days")).filter(|days| !days.is_null()).map(read_days).transpose()?;
        Ok(Self { start: start.written(), end: end.written(), days })
    }

    /// From the start up to the end. Equal times mean 24 hours. A night belongs to the day on which it starts.
    pub fn is_active(&self, now: Now) -> bool {
        self.is_on_its_day(now) && self.contains(now.minute_of_day())
    }

    /// Hours that run past midnight belong to the day on which they start.
    fn is_on_its_day(&self, now: Now) -> bool {
        let minute = now.minute_of_day();
        let is_overnight = self.contains(minute) && minute < minute_of(&self.start) % MIDNIGHT;
        let day = DAYS
            .get((i64::from(now.weekday()) - i64::from(is_overnight)).rem_euclid(7) as usize)
            .copied()
            .unwrap_or_default();
        self.days.as_ref().is_none_or(|days| days.iter().any(|it| it == day))
    }

    /// Why nothing is answered now, if that is so.
    pub fn why_inactive(&self, now: Now) -> Option<String> {
        let Self { start, end, days } = self;
        if !self.is_on_its_day(now) {
            let is_on = |name: &&str| days.iter().flatten().any(|day| name.to_lowercase().starts_with(day));
            let names: Vec<_> = WEEKDAYS.into_iter().filter(is_on).collect();
            return Some(format!("It came on a day that you switched off. Replies are on for {}.", names.join(", ")));
        }
        let outside = || format!("It came outside your hours, {start} to {end}. You can change them in Settings.");
        (!self.contains(now.minute_of_day())).then(outside)
    }

    pub fn contains(&self, minute: i64) -> bool {
        let (start, end) = (minute_of(&self.start), minute_of(&self.end));
        // Clock controls stop at 23:59, which people use for the end of the day.
        let end = if end == MIDNIGHT - 1 { MIDNIGHT } else { end };
        if start < end { (start..end).contains(&minute) } else { minute >= start || minute < end }
    }
}

fn minute_of(time: &str) -> i64 {
    Time::read(time).map_or(0, |time| time.minute)
}

/// In the order of the week, from names such as `mon`, `Tues` or `Sunday`.
fn read_days(value: &Value) -> Result<Vec<String>, SettingError> {
    let given: Vec<_> = value.as_array().into_iter().flatten().map(|day| day.as_str().unwrap_or_default()).collect();
    let names = |typed: &str, day: &str| text::normalize(typed.trim()).starts_with(day);
    if given.is_empty() || !given.iter().all(|typed| DAYS.iter().any(|day| names(typed, day))) {
        return Err(SettingError::BadDays);
    }
    Ok(DAYS.into_iter().filter(|day| given.iter().any(|typed| names(typed, day))).map(String::from).collect())
}

#[derive(Clone, Copy)]
enum HourStyle {
    /// With am or pm.
    Twelve,
    /// Past noon, with a leading zero, or as `HH:MM`, which is how it is stored.
    TwentyFour,
    Unstated,
}

struct Time {
    /// Of the day.
    minute: i64,
    clock: HourStyle,
}

impl Time {
    /// Reads `17:30`, `17.30`, `1730`, `17h30`, `17`, `5pm` or `5:30 p.m.`.
    fn read(typed: &str) -> Option<Self> {
        let mut plain = text::normalize(typed);
        plain.retain(|c| !c.is_whitespace());
        let figures = plain.trim_end_matches(['a', 'p', 'm', 'h', '.']);
        let (hour, minute) = match figures.split_once([':', '.', 'h']) {
            Some(parts) => parts,
            None if figures.len() > 2 => figures.split_at_checked(figures.len() - 2)?,
            None => (figures, "00"),
        };
        let minute = minute.parse::<u16>().ok().filter(|&it| it < 60 && minute.len() == 2)?;
        let mut suffix = plain.strip_prefix(figures)?.to_owned();
        suffix.retain(|c| c != '.');
        let (hour, clock) = match (hour.parse::<u16>().ok()?, suffix.as_str()) {
            (hour @ 1..=12, "am" | "a") => (hour % 12, HourStyle::Twelve),
            (hour @ 1..=12, "pm" | "p") => (hour % 12 + 12, HourStyle::Twelve),
            (hour @ 1..=12, "") if !figures.starts_with('0') && figures.len() != "12:00".len() => {
                (hour, HourStyle::Unstated)
            }
            (hour, "" | "h") => (hour, HourStyle::TwentyFour),
            _ => return None,
        };
        let minute = i64::from(hour) * 60 + i64::from(minute);
        (minute <= MIDNIGHT).then_some(Self { minute, clock })
    }

    fn written(&self) -> String {
        format!("{:02}:{:02}", self.minute / 60, self.minute % 60)
    }
}
