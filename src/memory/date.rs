//! Dates as files spell them.

use crate::time::{DAY, Date, HOUR, MINUTE, Millis, SECOND};

/// The order in which a file writes the parts of a date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::DayFirst, Self::MonthFirst, Self::YearFirst];

    /// As the option `dateOrder` names it.
    pub fn code(self) -> &'static str {
        match self {
            Self::DayFirst => "dmy",
            Self::MonthFirst => "mdy",
            Self::YearFirst => "ymd",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::DayFirst => "day/month/year",
            Self::MonthFirst => "month/day/year",
            Self::YearFirst => "year/month/day",
        }
    }

    /// The start of that day, if the calendar has it.
    pub fn midnight(self, [first, second, third]: [i64; 3]) -> Option<Millis> {
        let (year, month, day) = match self {
            Self::DayFirst => (third, second, first),
            Self::MonthFirst => (third, first, second),
            Self::YearFirst => (first, second, third),
        };
        let year = match year {
            ..50 => year + 2000,
            // No chat is that old or that new, so this is a Thai year.
            50..100 => year + 2500 - 543,
            // The Persian and Islamic calendars have other months too.
            100..1970 => return None,
            // Thai phones count from the Buddha.
            2500.. => year - 543,
            _ => year,
        };
        // Years that start in March put the leap day last.
        let (years, months) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
        let days = 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 719_469;
        Some(days * DAY).filter(|&start| Date::of(start) == Date { year, month, day })
    }
}

/// Reads `2024-03-04T18:20:05.120+01:00`, and the same with a space, with `UTC` or with less of its end.
/// With no zone it is taken as UTC.
pub fn parse(text: &str) -> Option<Millis> {
    let (date, time) = text.trim().split_at_checked(10)?;
    let time = time.trim_start_matches(['T', ' ']).trim_end_matches(['Z', 'U', 'T', 'C', ' ']);
    let (time, zone) = time.split_at_checked(time.find(['+', '-']).unwrap_or(time.len()))?;
    let number = |text: &str, at: usize, digits: usize| text.get(at..at + digits)?.parse::<u16>().ok().map(i64::from);
    let clock = |at: usize| if time.len() > at { number(time, at, 2).filter(|&part| part <= 60) } else { Some(0) };

    let midnight = DateOrder::YearFirst.midnight([number(date, 0, 4)?, number(date, 5, 2)?, number(date, 8, 2)?])?;
    let local = clock(0)? * HOUR + clock(3)? * MINUTE + clock(6)? * SECOND + number(time, 9, 3).unwrap_or(0);
    let zone = zone.replace(':', "");
    let offset = number(&zone, 1, 2).unwrap_or(0) * HOUR + number(&zone, 3, 2).unwrap_or(0) * MINUTE;
    Some(midnight + local - if zone.starts_with('-') { -offset } else { offset })
}
