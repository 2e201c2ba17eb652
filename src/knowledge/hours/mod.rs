//! Opening days and hours, in the owner's words or in a draft.

mod signs;

use super::clause::{self, sentences};
use super::entry::{Days, Opening, language_of};
use super::lexeme::lexemes;
use crate::rules::amounts::{RANGE, SERVICE};
use crate::rules::hours::{ALWAYS, CLOSED_ON, HINT, MONTH, OPEN_ON, OPENS_LINE, SHORT_DAYS, STATES_HOURS};
use signs::{NOON, Sign, signs};

const EVERY_DAY: u8 = 0x7f;

/// The days that one statement of hours is about, and what it says of them.
#[derive(Default)]
struct Group {
    days: Vec<Days>,
    times: Vec<(Option<u16>, Option<u16>)>,
    is_closed: Option<bool>,
    is_exception: bool,
    starts_with_days: bool,
}

/// `weekday` is today's, from 0 for Monday.
pub fn openings(text: &str, weekday: u8) -> Vec<Opening> {
    text.lines().flat_map(sentences).flat_map(|sentence| of_sentence(sentence, weekday)).collect()
}

/// The days that a text names. Those of the week come as one.
pub fn days(text: &str, weekday: u8) -> Vec<Days> {
    let named = signs(&lexemes(text), weekday).into_iter();
    merged(named.filter_map(|sign| if let Sign::Days(days) = sign { Some(days) } else { None }).collect())
}

/// The hours in the owner's text that hold on any date, which "today" does not.
pub(super) fn standing(text: &str) -> Vec<Opening> {
    let mut found = if clause::has(text, HINT) { openings(text, 0) } else { Vec::new() };
    found.retain(|it| it.days != Days::Weekly(0) || it.opens.is_some() || it.closes.is_some());
    let next_day = if found.is_empty() { Vec::new() } else { openings(text, 1) };
    found.retain(|opening| next_day.contains(opening));
    found
}

/// Whether a line is there to give the hours, as one that starts with a day or with "Open" is.
pub(super) fn is_stated(line: &str) -> bool {
    clause::has(line, OPENS_LINE) && !standing(line).is_empty()
}

/// An opening in words that are not the owner's, in the language of theirs.
pub(super) fn rendered(opening: &Opening) -> String {
    let language = language_of(&opening.written);
    let days = match &opening.days {
        Days::Weekly(bits) => {
            let names = SHORT_DAYS.text(language).split(' ').enumerate().filter(|(day, _)| bits >> day & 1 == 1);
            names.map(|(_, name)| name).collect::<Vec<_>>().join(", ")
        }
        Days::Date { month, day } if language.code() == "zh" => format!("{month}月{day}日"),
        Days::Date { month, day } => format!("{day} {}", MONTH.key_of(&month.to_string()).unwrap_or_default()),
        Days::Named(name) => name.clone(),
    };
    let clock = |minutes: u16| format!("{}:{:02}", minutes / 60, minutes % 60);
    let times = match (opening.opens.map(clock), opening.closes.map(clock)) {
        (Some(opens), Some(closes)) => format!("{opens}-{closes}"),
        (Some(opens), None) => format!("from {opens}"),
        (None, closes) => closes.map(|closes| format!("until {closes}")).unwrap_or_default(),
    };
    let line = if opening.is_closed { CLOSED_ON } else { OPEN_ON };
    line.fill(language, &[("days", format!("{days} {times}").trim())])
}

fn of_sentence(sentence: &str, weekday: u8) -> Vec<Opening> {
    let lexemes = lexemes(sentence);
    let mut signs = signs(&lexemes, weekday);
    if signs.contains(&Sign::Open) && clause::has(sentence, ALWAYS) {
        signs.push(Sign::Times(Some(0), Some(2 * NOON)));
    }
    let has = |test: fn(&Sign) -> bool| signs.iter().any(test);
    let (has_days, has_range) =
        (has(|it| matches!(it, Sign::Days(_))), has(|it| matches!(it, Sign::Times(Some(_), Some(_)))));
    let is_of_hours = if has(|it| matches!(it, Sign::Open | Sign::Closed)) {
        has_days || has(|it| matches!(it, Sign::Times(..))) || clause::has(sentence, STATES_HOURS)
    } else {
        let is_bare = lexemes.iter().all(|it| it.value.is_some() || it.text.len() < 3 || RANGE.has(&it.text));
        (has_range && (has_days || is_bare) || has_days && signs.contains(&Sign::Except))
            && !clause::has(sentence, SERVICE)
    };
    if !is_of_hours {
        return Vec::new();
    }
    let groups = joined(grouped(signs));
    let weekly =
        |group: &Group| group.days.iter().fold(0, |all, it| all | if let Days::Weekly(bits) = it { *bits } else { 0 });
    let excepted = groups.iter().filter(|group| group.is_exception).fold(0, |all, group| all | weekly(group));
    let mut found = Vec::new();
    for group in groups {
        let is_closed = group.is_closed.unwrap_or(group.is_exception && group.times.is_empty());
        let times = if group.times.is_empty() { vec![(None, None)] } else { group.times };
        let all_days = if group.days.is_empty() { vec![Days::Weekly(0)] } else { merged(group.days) };
        for mut days in all_days {
            if let (Days::Weekly(bits), false) = (&mut days, group.is_exception || excepted == 0) {
                *bits = if *bits == 0 { EVERY_DAY } else { *bits } & !excepted;
            }
            let opening =
                |&(opens, closes)| Opening { days: days.clone(), opens, closes, is_closed, written: sentence.into() };
            found.extend(times.iter().map(opening));
        }
    }
    found
}

fn merged(all: Vec<Days>) -> Vec<Days> {
    let mut merged: Vec<Days> = Vec::new();
    for days in all {
        match (merged.iter_mut().find(|it| matches!(it, Days::Weekly(_))), days) {
            (Some(Days::Weekly(bits)), Days::Weekly(more)) => *bits |= more,
            (_, days) => merged.push(days),
        }
    }
    merged
}

/// A group ends at a comma, and where it has already what the next sign would give it.
fn grouped(signs: Vec<Sign>) -> Vec<Group> {
    let (mut groups, mut group) = (Vec::new(), Group::default());
    for sign in signs {
        let has_said = !group.times.is_empty() || group.is_closed == Some(true);
        let ends = match sign {
            Sign::Comma | Sign::Except => true,
            Sign::Days(_) => group.starts_with_days && has_said,
            Sign::Times(..) => !group.starts_with_days && !group.days.is_empty() && !group.times.is_empty(),
            Sign::Open => group.is_closed == Some(true),
            Sign::Closed => group.is_closed == Some(false) && !group.days.is_empty() || !group.times.is_empty(),
        };
        if ends {
            groups.push(std::mem::take(&mut group));
        }
        match sign {
            Sign::Days(days) => {
                group.starts_with_days |=
                    group.days.is_empty() && group.times.is_empty() && group.is_closed != Some(true);
                group.days.push(days);
            }
            Sign::Times(opens, closes) => group.add(opens, closes),
            Sign::Open | Sign::Closed => group.is_closed = Some(sign == Sign::Closed),
            Sign::Except => group.is_exception = true,
            Sign::Comma => {}
        }
    }
    groups.push(group);
    groups
}

/// Gives the days of `Mon, Tue, Wed 9 to 5` and the times of `Mon-Fri, 9 to 5` to the group that they belong to.
fn joined(groups: Vec<Group>) -> Vec<Group> {
    let mut joined: Vec<Group> = Vec::new();
    for group in groups.into_iter().filter(|it| !it.days.is_empty() || !it.times.is_empty() || it.is_closed.is_some()) {
        let is_silent = |it: &Group| it.times.is_empty() && it.is_closed != Some(true) && !it.is_exception;
        let belongs = |last: &&mut Group| match (group.days.is_empty(), is_silent(&group)) {
            _ if group.is_exception => false,
            (true, false) if group.is_closed == Some(true) => is_silent(last) && last.is_closed.is_none(),
            (true, _) => last.is_closed != Some(true) && !last.is_exception,
            (false, true) if group.is_closed.is_none() => {
                is_silent(last) || !last.starts_with_days || last.is_exception
            }
            (false, _) => is_silent(last) && (last.is_closed.is_none() || group.is_closed != Some(true)),
        };
        let Some(last) = joined.last_mut().filter(belongs) else {
            joined.push(group);
            continue;
        };
        last.days.extend(group.days);
        last.is_closed = group.is_closed.or(last.is_closed);
        group.times.into_iter().for_each(|(opens, closes)| last.add(opens, closes));
    }
    // In "every day except Sunday, 9 to 5", the times are those of the open days.
    if let [first, .., last] = joined.as_mut_slice()
        && first.times.is_empty()
        && first.is_closed != Some(true)
        && last.days.is_empty()
    {
        first.times = std::mem::take(&mut last.times);
        joined.pop_if(|last| last.is_closed.is_none());
    }
    joined
}

impl Group {
    /// "We open at 9 and close at 5" is one range.
    fn add(&mut self, opens: Option<u16>, closes: Option<u16>) {
        match self.times.last_mut() {
            Some((Some(_), end @ None)) if opens.is_none() => *end = closes,
            _ => self.times.push((opens, closes)),
        }
    }
}
