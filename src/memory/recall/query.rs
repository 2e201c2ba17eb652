//! What a question says besides its subject: whom it is about, and when.

use super::{Index, terms};
use crate::memory::Speaker;
use crate::rules::recall::BEFORE_MONTH;
use crate::text::{normalize, tokens};
use crate::time::{DAY, Date, MONTHS, Millis};

/// No more words of a query count, which bounds its cost.
pub const MOST_WORDS: usize = 200;

impl Index {
    /// The first of the two speakers that the query names, and the words that are their names.
    pub(super) fn speaker_named(&self, contact: &str, query: &str) -> (Option<Speaker>, Vec<String>) {
        let contact = tokens(contact);
        let (mut speaker, mut names, mut stranger) = (None, Vec::new(), false);
        let written = query.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        for (at, written) in written.take(MOST_WORDS).enumerate() {
            let word = normalize(written);
            let capital = written.starts_with(char::is_uppercase);
            let Some(term) = terms::term(&word) else { continue };
            let short_for = |name: &String| capital && word.len() >= 3 && name.starts_with(&word);
            let named = match contact.iter().any(|name| *name == word || short_for(name)) {
                true => Some(Speaker::Them),
                false => self.greeted_as(&term).filter(|_| capital),
            };
            if named.is_some() {
                speaker = speaker.or(named);
                names.extend([format!("{word}s"), word]);
            } else if capital && at > 0 && month(&word).is_none() {
                stranger |= self.speakers(&term, false).1 == 0;
            }
        }
        let chinese_name = contact.concat();
        if !chinese_name.is_ascii() && query.contains(&chinese_name) {
            return (Some(Speaker::Them), terms::words(&chinese_name));
        }
        // The owner's name is not known. A question that names someone else than the contact, by a name that the
        // owner never writes, is most likely about the owner.
        (speaker.or((stranger && query.contains('?')).then_some(Speaker::Me)), names)
    }

    /// Who is regularly greeted with this word by the other.
    fn greeted_as(&self, term: &str) -> Option<Speaker> {
        let (by_them, by_me) = self.speakers(term, true);
        let regular = by_them.abs_diff(by_me) >= 2.max(self.uses(term).len() / 20);
        regular.then_some(if by_them > by_me { Speaker::Me } else { Speaker::Them })
    }

    /// How many of their messages use the term, and how many of the owner's.
    fn speakers(&self, term: &str, only_greeted: bool) -> (usize, usize) {
        let uses = self.uses(term).iter().filter(|used| used.greeted || !only_greeted);
        uses.filter_map(|used| self.documents.get(used.position as usize)).fold((0, 0), |(them, me), document| {
            if document.from == Speaker::Them { (them + 1, me) } else { (them, me + 1) }
        })
    }
}

/// A month that a query names, perhaps with its year and a day.
pub struct Period {
    month: i64,
    year: Option<i64>,
    day: Option<i64>,
}

impl Period {
    pub fn named(query: &str) -> Option<Self> {
        let words = tokens(query);
        let number = |at: usize| words.get(at)?.trim_end_matches(char::is_alphabetic).parse::<i64>().ok();
        words.iter().enumerate().find_map(|(at, word)| {
            let before = at.wrapping_sub(1);
            let day = [before, at + 1].into_iter().filter_map(number).find(|day| (1..=31).contains(day));
            let year = [at + 1, at + 2].into_iter().filter_map(number).find(|year| (1970..3000).contains(year));
            let led_in = words.get(before).is_some_and(|word| BEFORE_MONTH.has(word));
            Some(Self { month: month(word)?, year, day }).filter(|_| led_in || day.is_some() || year.is_some())
        })
    }

    /// Whether a message of this time may tell of the period. People tell of things up to a week later.
    pub fn told_at(&self, timestamp: Millis) -> bool {
        (-1..=7).any(|days_ago| {
            let date = Date::of(timestamp - days_ago * DAY);
            date.month == self.month
                && self.year.is_none_or(|year| year == date.year)
                && self.day.is_none_or(|day| day == date.day)
        })
    }
}

fn month(word: &str) -> Option<i64> {
    MONTHS.iter().position(|month| month.eq_ignore_ascii_case(word)).map(|at| at as i64 + 1)
}
