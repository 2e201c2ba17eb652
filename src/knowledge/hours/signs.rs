//! Finds the days, the times and the words for open and closed in a sentence.

use crate::knowledge::Days;
use crate::knowledge::lexeme::{Lexeme, ONE};
use crate::rules::amounts::{AFTER_PRICE, CURRENCY_SIGN, CURRENCY_WORD, RANGE, UNIT};
use crate::rules::hours::{AFTER_CLOCK, CUE, DAY, HALF, HOLIDAY, MONTH, TIME_WORD};
use crate::text::Table;

/// In minutes from midnight.
pub const NOON: u16 = 720;

/// What a few words of a sentence say.
#[derive(Clone, PartialEq)]
pub enum Sign {
    Days(Days),
    Times(Option<u16>, Option<u16>),
    Open,
    Closed,
    Except,
    Comma,
}

/// The words that are still to be read.
#[derive(Clone, Copy)]
struct Lookahead<'a>(&'a [Lexeme]);

/// A time as it is written. Its half of the day may be unknown.
#[derive(Clone, Copy)]
struct WrittenTime {
    minutes: u16,
    is_exact: bool,
    /// It has minutes, `am` or the like, and so is no other kind of number.
    is_marked: bool,
}

pub fn signs(lexemes: &[Lexeme], weekday: u8) -> Vec<Sign> {
    let (mut words, mut signs) = (Lookahead(lexemes), Vec::new());
    let (mut cue, mut is_closing) = ("", false);
    while !words.0.is_empty() {
        if let Some(days) = words.attempt(|words| words.date().or_else(|| words.week(weekday))) {
            signs.push(Sign::Days(days));
        } else if let Some(times) = words.attempt(|words| words.times(cue, is_closing)) {
            // "We close at 5" does not say that a day is closed.
            if let Some(said) = signs.iter_mut().rfind(|it| **it == Sign::Closed).filter(|_| is_closing) {
                *said = Sign::Open;
            }
            signs.push(times);
            (cue, is_closing) = ("", false);
        } else if let Some(said) = words.take(CUE) {
            let follows_time = matches!(signs.last(), Some(Sign::Times(..)));
            is_closing = said == "closes" || is_closing && said == "at";
            signs.extend(match said {
                "open" => Some(Sign::Open),
                "closes" if follows_time || RANGE.has(words.word(0)) => follows_time.then_some(Sign::Open),
                "closed" | "closes" => Some(Sign::Closed),
                "except" => Some(Sign::Except),
                _ => None,
            });
            cue = said;
        } else {
            signs.extend(matches!(words.word(0), "," | ";" | "|" | "but" | "(").then_some(Sign::Comma));
            words.skip(1);
            cue = "";
        }
    }
    signs
}

impl<'a> Lookahead<'a> {
    fn word(self, at: usize) -> &'a str {
        self.0.get(at).map_or("", |lexeme| &lexeme.text)
    }

    fn skip(&mut self, count: usize) {
        self.0 = self.0.get(count..).unwrap_or_default();
    }

    /// Nothing is taken where the reading fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut words = *self;
        read(&mut words).inspect(|_| *self = words)
    }

    fn take_if(&mut self, test: impl Fn(&str) -> bool) -> bool {
        let is_next = test(self.word(0));
        self.skip(usize::from(is_next));
        is_next
    }

    /// The longest key of the table that comes next. It is up to three words run together, and may take an s.
    fn take(&mut self, table: Table) -> Option<&'static str> {
        let entry = |length: usize| {
            let key: String = (0..length).map(|at| self.word(at)).collect();
            let singular = || table.get(key.strip_suffix('s').filter(|key| key.len() > 5)?);
            Some((length, table.get(&key).or_else(singular)?))
        };
        let (length, value) = (1..=self.0.len().min(3)).rev().find_map(entry)?;
        self.skip(length);
        Some(value)
    }

    /// A number of hundredths, up to `most`.
    fn number(&mut self, most: u64) -> Option<u64> {
        let value = self.0.first()?.value.filter(|&value| value < (most + 1) * ONE)?;
        self.skip(1);
        Some(value)
    }

    fn date(&mut self) -> Option<Days> {
        if let Some(holiday) = self.take(HOLIDAY) {
            let date = holiday.split_once(' ').and_then(|(month, day)| month.parse().ok().zip(day.parse().ok()));
            return Some(date.map_or(Days::Named(holiday.into()), |(month, day)| Days::Date { month, day }));
        }
        let day = |words: &mut Self| {
            let day = words.number(31)? / ONE;
            while words.take_if(|word| matches!(word, "st" | "nd" | "rd" | "th" | "of" | "日" | "号")) {}
            u8::try_from(day).ok()
        };
        let month = |words: &mut Self| match words.take(MONTH) {
            Some(month) => month.parse().ok(),
            None => u8::try_from(words.number(12)? / ONE).ok().filter(|_| words.take_if(|word| word == "月")),
        };
        self.attempt(|words| Some(Days::Date { month: month(words)?, day: day(words)? }))
            .or_else(|| self.attempt(|words| Some(Days::Date { day: day(words)?, month: month(words)? })))
    }

    /// A day of the week, or a range of them.
    fn week(&mut self, weekday: u8) -> Option<Days> {
        let named = |words: &mut Self| {
            words.take_if(|word| matches!(word, "星" | "礼" | "工"));
            let day = |code: u8| match code {
                b'T' => weekday % 7,
                b'N' => (weekday % 7 + 1) % 7,
                digit => digit - b'1',
            };
            Some(words.take(DAY)?.bytes().map(day).collect::<Vec<_>>())
        };
        let mut days = named(self)?;
        let until = self.attempt(|words| {
            words.take_if(|word| word == ".");
            words.take_if(|word| RANGE.has(word)).then(|| named(words)?.pop())?
        });
        while let Some(last) = days.last().copied().filter(|&last| until.is_some_and(|until| until != last)) {
            days.push((last + 1) % 7);
        }
        Some(Days::Weekly(days.iter().fold(0, |bits, day| bits | 1 << day)))
    }

    fn clock(&mut self) -> Option<WrittenTime> {
        if let Some(minutes) = self.take(TIME_WORD) {
            return Some(WrittenTime { minutes: minutes.parse().ok()?, is_exact: true, is_marked: true });
        }
        let early_half = self.take(HALF);
        let has_zero = self.word(0).starts_with('0');
        let written = self.number(24)?;
        let mut is_marked = self.take_if(|word| word == ":" || word == "点");
        let minute = if self.take_if(|word| word == "半") {
            Some(30 * ONE)
        } else {
            is_marked.then(|| self.number(59)).flatten()
        };
        let half = self.take(HALF).filter(|_| early_half.is_none()).or(early_half);
        while self.take_if(|word| AFTER_CLOCK.has(word) || word == "分" || half.is_some() && matches!(word, "m" | "."))
        {
            is_marked = true;
        }
        let hour = match (half, written / ONE) {
            (Some("pm"), hour @ ..12) => hour + 12,
            (Some("am"), 12) => 0,
            (_, hour) => hour,
        };
        let minutes = u16::try_from(hour * 60 + minute.map_or(written % ONE, |minute| minute / ONE)).ok()?;
        Some(WrittenTime {
            minutes,
            is_exact: half.is_some() || has_zero || hour > 12,
            is_marked: is_marked || half.is_some(),
        })
    }

    /// A range of times, or one time. `cue` is what the word before it said.
    fn times(&mut self, cue: &str, is_closing: bool) -> Option<Sign> {
        let first = self.clock()?;
        let second = self
            .attempt(|words| words.take_if(|it| RANGE.has(it) || it == "and" && cue == "at").then(|| words.clock())?);
        let next = self.word(0);
        let is_other = [UNIT, CURRENCY_WORD, CURRENCY_SIGN].iter().any(|table| table.get(next).is_some());
        let may_follow =
            !next.starts_with(char::is_alphabetic) || AFTER_PRICE.has(next) || next == "on" || next == "every";
        let leads_on = || [DAY, CUE].iter().any(|table| { *self }.take(*table).is_some());
        if !second.unwrap_or(first).is_marked && (is_other || !(may_follow || cue == "open" || leads_on())) {
            return None;
        }
        let later =
            |clock: WrittenTime, is_later: bool| clock.minutes + if is_later && !clock.is_exact { NOON } else { 0 };
        let is_evening =
            second.is_some_and(|end| end.is_exact && first.minutes < 8 * 60 && first.minutes + NOON < end.minutes);
        let opens = later(first, first.minutes < 5 * 60 || is_evening);
        let is_closing = is_closing || cue == "until" || { *self }.take(CUE) == Some("closes");
        match second {
            Some(end) => Some(Sign::Times(Some(opens), Some(later(end, end.minutes <= opens)))),
            None if is_closing => Some(Sign::Times(None, Some(later(first, first.minutes <= NOON)))),
            None => (first.is_marked || cue == "at").then_some(Sign::Times(Some(opens), None)),
        }
    }
}
