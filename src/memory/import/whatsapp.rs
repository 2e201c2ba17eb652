//! WhatsApp's export: text, in which each message starts with a date and time spelled as the phone spells them.
//!
//! The file is read twice: once to settle the order of day and month, and once for the messages.

use super::clock::{digit, hour_of_day};
use super::thread::Thread;
use super::{DateOrder, ImportError, STEP, ToUtc};
use crate::rules::import::ATTACHED;
use crate::text;
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};

/// An iPhone puts this left-to-right mark before all that no person typed.
const MARK: char = '\u{200e}';
const LONGEST_HEADER: usize = 48;
/// What follows the year, the month and the day in Korean, Chinese and Japanese.
const DATE_UNITS: [char; 6] = ['년', '월', '일', '年', '月', '日'];
const LONGEST_NAME: usize = 80;
/// A title or a note may stand above the first message.
const MOST_LINES_ABOVE: usize = 20;

/// The start of a message: `[04/03/2024, 18:20:05] ` on an iPhone, and `3/4/24, 6:20 PM - ` on Android.
struct LineStart<'a> {
    text: &'a str,
    has_brackets: bool,
    date: [i64; 3],
    time: Millis,
    /// The letters beside a time that a 12-hour clock could show, if they are not understood.
    strange_letters: Option<String>,
    rest: &'a str,
}

impl<'a> LineStart<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches(|c: char| is_invisible(c) || c == ' ');
        let (has_brackets, line) = line.strip_prefix('[').map_or((false, line), |inner| (true, inner));
        line.chars().next().and_then(digit)?;
        let ends: &[&str] = if has_brackets { &["]"] } else { &[" - ", " – "] };
        let (text, rest) = ends.iter().find_map(|end| line.split_once(end))?;
        if text.len() > LONGEST_HEADER * 3 || text::length(text) > LONGEST_HEADER {
            return None;
        }

        // Each number, with the character that follows it.
        let (mut numbers, mut open) = (Vec::new(), None);
        for c in text.chars().filter(|&c| !is_invisible(c)).chain([' ']) {
            match digit(c) {
                Some(digit) => open = Some((open.unwrap_or(0) * 10 + digit).min(99_999)),
                None => numbers.extend(open.take().map(|number| (number, c))),
            }
        }
        // A chat that was copied from WhatsApp Web has the time first.
        if numbers.len() > 3 && numbers.first()?.1 == ':' {
            numbers.rotate_right(3);
        }
        let (
            [(first, joint @ ('/' | '.' | '-' | '년' | '年')), (second, again), (third, _), (hour, clock), (minute, _)],
            more,
        ) = numbers.split_first_chunk().map(|(five, more)| (*five, more))?
        else {
            return None;
        };
        let letters = |text: &str| {
            let is_letter = |c: char| c.is_alphabetic() && !DATE_UNITS.contains(&c);
            text::normalize(&text.matches(is_letter).collect::<String>())
        };
        let (marker, ending) = (letters(text), letters(text.rsplit(|c| digit(c).is_some()).next().unwrap_or_default()));
        let of_day = hour_of_day(hour, &marker).or_else(|| hour_of_day(hour, &ending));
        let is_strange = of_day.is_none() && (1..=12).contains(&hour) && !marker.is_empty();
        let (hour, strange_letters) = (of_day.unwrap_or(hour), is_strange.then(|| marker.clone()));
        let time = hour * HOUR + minute * MINUTE + more.first().map_or(0, |(second, _)| second * SECOND);
        // Canadian French writes `18 h 20`.
        let is_clock = matches!(clock, ':' | '.') || matches!(marker.as_str(), "h" | "hmins");
        let is_sound = is_clock
            && matches!((joint, again), ('/', '/') | ('.', '.') | ('-', '-') | ('년', '월') | ('年', '月'))
            && more.len() <= 1
            && minute < 60
            && time <= DAY;
        is_sound.then_some(Self { text, has_brackets, date: [first, second, third], time, strange_letters, rest })
    }
}

/// How well the file's dates fit one order.
#[derive(Clone, Copy, Default)]
struct Fit {
    is_ruled_out: bool,
    /// How often a message would be over a day older than the one before it.
    steps_back: usize,
    first: Option<Millis>,
    last: Millis,
}

#[derive(Default)]
pub struct WhatsAppReader {
    text: String,
    at: usize,
    line: usize,
    has_brackets: bool,
    /// For each of [`DateOrder::ALL`].
    fits: [Fit; 3],
    /// A header whose day and month differ.
    example: Option<String>,
    /// The first letters beside a time that were not understood.
    strange_letters: Option<String>,
    /// Known from the second reading on.
    order: Option<DateOrder>,
    /// The time and text of the message whose lines are being read.
    open: Option<(Millis, String)>,
    thread: Thread,
}

impl WhatsAppReader {
    /// Whether the text is a WhatsApp chat, and if so, whether its headers have brackets.
    pub fn recognise(text: &str) -> Option<bool> {
        let top = text::clip(text, 20_000).split(['\n', '\r']).filter(|line| !line.is_empty());
        top.take(MOST_LINES_ABOVE).find_map(LineStart::of).map(|header| header.has_brackets)
    }

    pub fn new(text: String, has_brackets: bool, order: Option<DateOrder>) -> Self {
        let fit = |other| Fit { is_ruled_out: order.is_some_and(|order| order != other), ..Fit::default() };
        Self { text, has_brackets, fits: DateOrder::ALL.map(fit), ..Self::default() }
    }

    pub fn progress(&self) -> f64 {
        let read = self.at as f64 / self.text.len() as f64;
        if self.order.is_some() { 0.2 + 0.8 * read } else { 0.2 * read }
    }

    /// Reads on, and gives the chat at the end of the file.
    pub fn step(&mut self, to_utc: ToUtc) -> Result<Option<Thread>, ImportError> {
        let (text, stop) = (std::mem::take(&mut self.text), self.at + STEP);
        while let Some(rest) = text.get(self.at..).filter(|rest| !rest.is_empty() && self.at < stop) {
            let (line, after) =
                rest.split_at_checked(rest.find(['\n', '\r']).unwrap_or(rest.len())).unwrap_or_default();
            self.at += line.len() + if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
            self.line += 1;
            let line = line.trim_end();
            match (LineStart::of(line).filter(|header| header.has_brackets == self.has_brackets), self.order) {
                (Some(header), None) => self.weigh(&header)?,
                (Some(header), Some(order)) => {
                    self.close_message();
                    let local = order.midnight(header.date).unwrap_or_default() + header.time;
                    self.open = Some((to_utc(local), header.rest.into()));
                }
                (None, _) => self.open.iter_mut().for_each(|(_, text)| text.extend(["\n", line])),
            }
        }
        self.text = text;
        if self.at < self.text.len() {
            return Ok(None);
        }
        if self.order.is_none() {
            (self.order, self.at) = (Some(self.settle_order()?), 0);
            return Ok(None);
        }
        self.close_message();
        Ok(Some(std::mem::take(&mut self.thread)))
    }

    fn weigh(&mut self, header: &LineStart) -> Result<(), ImportError> {
        for (order, fit) in DateOrder::ALL.iter().zip(&mut self.fits) {
            match order.midnight(header.date) {
                Some(day) => {
                    fit.steps_back += usize::from(day < fit.last - DAY);
                    (fit.first, fit.last) = (fit.first.or(Some(day)), day);
                }
                None => fit.is_ruled_out = true,
            }
        }
        // Letters that never change, such as "Uhr", say nothing about the hour.
        if let Some(letters) = &header.strange_letters
            && self.strange_letters.get_or_insert_with(|| letters.clone()) != letters
        {
            return Err(ImportError::UnknownClock(header.text.into()));
        }
        let [first, second, _] = header.date;
        if first != second && self.example.is_none() {
            self.example = Some(header.text.into());
        }
        if self.fits.iter().all(|fit| fit.is_ruled_out) {
            return Err(ImportError::BadDate { line: self.line, header: header.text.into() });
        }
        Ok(())
    }

    /// The one order in which every date exists and time runs forward.
    fn settle_order(&self) -> Result<DateOrder, ImportError> {
        let mut fitting: Vec<_> = DateOrder::ALL.into_iter().zip(self.fits).collect();
        fitting.retain(|(_, fit)| !fit.is_ruled_out);
        let fewest = fitting.iter().map(|(_, fit)| fit.steps_back).min();
        fitting.retain(|(_, fit)| Some(fit.steps_back) == fewest);
        // Few phones start with a two-digit year, so that counts only where it makes the chat's span the shortest.
        let span = |fit: &Fit| fit.last - fit.first.unwrap_or_default();
        let rival = fitting.iter().filter(|(order, _)| *order != DateOrder::YearFirst).map(|(_, fit)| span(fit)).min();
        fitting.retain(|(order, fit)| *order != DateOrder::YearFirst || rival.is_none_or(|rival| span(fit) < rival));

        let orders: Vec<_> = fitting.iter().map(|(order, _)| *order).collect();
        match (&orders[..], &self.example) {
            (&[order], _) | (&[order, ..], None) => Ok(order),
            (_, example) => Err(ImportError::AmbiguousDates { example: example.clone().unwrap_or_default(), orders }),
        }
    }

    fn close_message(&mut self) {
        let Some((timestamp, message)) = self.open.take() else { return };
        // A notice has no name, though it may quote a subject that has a colon.
        let is_name = |name: &str| {
            name.len() <= LONGEST_NAME
                && !name.contains('\n')
                && name.matches(['"', '“', '”']).count().is_multiple_of(2)
        };
        let Some((name, text)) = message.split_once(':').filter(|(name, _)| is_name(name)) else { return };
        let (name, text) = (text::one_line(&name.replace(is_invisible, "")), text.trim_start());
        if !(self.has_brackets && text.starts_with(MARK)) {
            self.thread.push(name.trim_start_matches(['~', ' ']), "", typed(text), timestamp);
        }
    }
}

/// The text without what the phone wrote around it: a file's name, or a note such as `<This message was edited>`.
fn typed(text: &str) -> &str {
    let text = text.trim_start_matches(MARK).trim_end();
    let (first, caption) = text.split_once('\n').unwrap_or((text, ""));
    let is_file = first.ends_with(')') && text::Phrases::of(text::clip(first, 300)).has(ATTACHED);
    let is_omitted = first.starts_with('<') && first.ends_with('>') && first.contains(' ') && !caption.is_empty();
    let text = if is_file || is_omitted { caption } else { text };
    if let Some((own, note)) = text.split_once(MARK)
        && (note.starts_with('<') || note.ends_with(" omitted") || own.ends_with("• "))
    {
        return if own.ends_with("• ") { "" } else { own };
    }
    let is_note = |note: &str| note.ends_with('>') && note.starts_with(char::is_alphabetic) && !note.contains('\n');
    match text.rsplit_once('<') {
        Some((own, note)) if is_note(note) && (own.is_empty() || note == "This message was edited>") => own,
        _ => text,
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}
