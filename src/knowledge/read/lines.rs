//! Turns lines of prose into sentences that hold nothing private, and keeps them until what follows is known.

use super::found::Gathered;
use super::offer::{Offer, is_bare_name, is_detail, is_figure, offers};
use super::{answers, rows, updates};
use crate::knowledge::clause;
use crate::knowledge::hours;
use crate::knowledge::private::{self, Cause};
use crate::rules::knowledge::OF_THE_BUSINESS;
use crate::text::{self, has_words};
use std::cell::OnceCell;
use std::collections::VecDeque;

/// How many sentences after a title its price may come.
const LOOK_AHEAD: usize = 12;
/// In bytes. A longer entry of a list is a sentence of its own.
const LONGEST_ENTRY: usize = 60;

#[derive(Default)]
pub struct Lines {
    pub waiting: VecDeque<Piece>,
    is_in_paragraph: bool,
    /// The lines under a heading such as `Internal notes:` are private up to the next empty one.
    is_private: bool,
    list: List,
}

/// A sentence, or a whole line that has a label such as `Q:`.
pub struct Piece {
    pub text: String,
    pub starts: StartOf,
    pub is_indented: bool,
    pub offers: Vec<Offer>,
    is_of_business: OnceCell<bool>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum StartOf {
    Sentence,
    Line,
    Paragraph,
}

impl Piece {
    fn new(text: String, starts: StartOf, is_indented: bool) -> Self {
        let offers = if answers::is_labelled(&text) { Vec::new() } else { offers(&text) };
        Self { text, starts, is_indented, offers, is_of_business: OnceCell::new() }
    }

    pub fn is_bare_price(&self) -> bool {
        self.offers.first().is_some_and(|offer| offer.name.is_empty())
    }

    /// Whether it reads as a line of a price list.
    pub fn is_listed(&self) -> bool {
        self.offers.first().is_some_and(Offer::is_listed)
    }

    pub fn is_of_business(&self) -> bool {
        let test = || clause::has(&self.text, OF_THE_BUSINESS) || !hours::standing(&self.text).is_empty();
        *self.is_of_business.get_or_init(test)
    }
}

/// The entries under a line that ends in a colon. `Alaska` means little without `We do not ship to:`.
#[derive(Default)]
struct List {
    heading: String,
    /// Whether its first entry had a bullet, once there has been one.
    has_bullets: Option<bool>,
}

impl List {
    /// Adds a short entry to `last`, the sentence before it, and gives back any other line.
    fn join(&mut self, last: Option<&mut String>, written: &str, line: String) -> Option<String> {
        let has_bullet = !written.trim_start().starts_with(char::is_alphanumeric);
        let is_entry = !self.heading.is_empty()
            && *self.has_bullets.get_or_insert(has_bullet) == has_bullet
            && (has_bullet || line.len() < LONGEST_ENTRY && !text::ends_sentence(&line))
            && !line.contains([':', '：', '?', '？'])
            && offers(&line).is_empty()
            && !private::is_private(&line);
        if !is_entry {
            let is_heading = line.ends_with([':', '：']) && !private::is_private(&line) && !private::is_heading(&line);
            let heading = clause::sentences(&line).pop().filter(|_| is_heading && !answers::is_labelled(&line));
            *self = Self { heading: heading.unwrap_or_default().into(), has_bullets: None };
            return Some(line);
        }
        match last.filter(|last| {
            last.starts_with(&self.heading) && line.len() < LONGEST_ENTRY && last.len() < 8 * LONGEST_ENTRY
        }) {
            Some(last) => last.extend([if *last == self.heading { " " } else { ", " }, &line]),
            None if clause::has_negation(&self.heading) => return Some(format!("{} {line}", self.heading)),
            None => return Some(line),
        }
        None
    }
}

/// The lines of a description in a table's cell.
pub fn with_lists_joined(text: &str) -> Vec<String> {
    let (mut list, mut lines) = (List::default(), Vec::new());
    for written in text.lines().filter(|line| has_words(line)) {
        let line = list.join(lines.last_mut(), written, plain(written));
        lines.extend(line);
    }
    lines
}

/// A line without its bullet and its Markdown.
fn plain(line: &str) -> String {
    let line = text::one_line(line).replace("**", "");
    let numbered = line.split_once(['.', ')']).filter(|(at, rest)| at.parse::<u8>().is_ok() && rest.starts_with(' '));
    let line = numbered.map_or(line.as_str(), |(_, rest)| rest);
    line.trim_start_matches(['-', '*', '•', '·', '#', '>', '~', '–', ' ']).trim_end_matches([',', ';']).into()
}

impl Lines {
    pub fn push_break(&mut self) {
        (self.is_in_paragraph, self.is_private, self.list) = (false, false, List::default());
    }

    pub fn push(&mut self, written: &str, found: &mut Gathered) {
        let cells: Vec<_> = written.split('\t').filter(|cell| has_words(cell)).collect();
        let line = plain(&cells.join(if cells.len() == 2 { ": " } else { ", " }));
        let private = &mut found.knowledge.private;
        let hushes = self.is_in_paragraph && private::points_back(&line) && !line.ends_with([':', '：']);
        if hushes {
            let line_start = self
                .waiting
                .iter()
                .rposition(|it| it.starts > StartOf::Sentence)
                .filter(|_| private::hushes_all(&line));
            for last in self.waiting.split_off(line_start.unwrap_or(self.waiting.len().saturating_sub(1))) {
                let is_price = line_start.is_some() && !last.offers.is_empty();
                let text = if is_price { last.text } else { private::public_part(&last.text, true, private) };
                self.waiting.extend(has_words(&text).then(|| Piece::new(text, last.starts, last.is_indented)));
            }
        }
        self.is_private = self.is_private || private::is_heading(&line);
        let is_mark = updates::mark(&line).is_some_and(|(name, _)| !private::is_private(name));
        let mut sentences = match () {
            _ if line.is_empty() => return,
            _ if self.is_private => return private.push(Cause::Secret.aside(&line)),
            _ if is_mark || answers::is_labelled(&line) => vec![line],
            _ if is_headless_row(written) => {
                let cause = "No header says what its cells are. Put a line such as Item, Price, Stock above it.";
                return found.leave_unread(written, cause);
            }
            _ => match self.list.join(self.waiting.back_mut().map(|last| &mut last.text), written, line) {
                Some(line) => private::public(&line, private),
                None => return,
            },
        };
        if is_title_with_price(&sentences) {
            sentences = vec![sentences.join(" ")];
        }
        let mut starts =
            if std::mem::replace(&mut self.is_in_paragraph, true) { StartOf::Line } else { StartOf::Paragraph };
        for text in sentences {
            self.waiting.push_back(Piece::new(text, starts, written.starts_with([' ', '\t'])));
            starts = StartOf::Sentence;
        }
    }

    pub fn pop(&mut self, is_at_end: bool) -> Option<Piece> {
        if is_at_end || self.waiting.len() > LOOK_AHEAD { self.waiting.pop_front() } else { None }
    }

    pub fn pop_if(&mut self, test: impl Fn(&Piece) -> bool) -> Option<Piece> {
        if self.waiting.front().is_some_and(test) { self.waiting.pop_front() } else { None }
    }

    /// `start`, and the rest of its line.
    pub fn finish_line(&mut self, start: &str) -> String {
        let rest = std::iter::from_fn(|| self.pop_if(|next| next.starts == StartOf::Sentence));
        rest.fold(start.into(), |line, next| line + " " + &next.text)
    }

    /// Whether a price with no name comes before anything that could be another title.
    pub fn leads_to_price(&self) -> bool {
        let is_title = |it: &Piece| it.starts == StartOf::Paragraph && is_bare_name(&it.text);
        self.waiting
            .iter()
            .take(LOOK_AHEAD)
            .find(|it| !it.offers.is_empty() || is_title(it))
            .is_some_and(Piece::is_bare_price)
    }

    pub fn next_line(&self) -> Option<&Piece> {
        self.waiting.iter().find(|next| next.starts > StartOf::Sentence)
    }

    pub fn rest_of_paragraph(&self) -> impl Iterator<Item = &Piece> {
        self.waiting.iter().take_while(|next| next.starts < StartOf::Paragraph).take(LOOK_AHEAD)
    }
}

/// `Acme Mfg. Co. 3 oz. glue, $20` is one title, whatever its full stops say.
fn is_title_with_price(sentences: &[String]) -> bool {
    let [earlier @ .., last] = sentences else { return false };
    let is_price = |end: &str| is_figure(end) && !end.ends_with('.') && !offers(end).is_empty();
    last.rsplit_once(", ").is_some_and(|(_, end)| is_price(end)) && earlier.iter().all(|it| offers(it).is_empty())
}

/// Cells that nothing explains, as in `Teapot⇥45⇥2`. Meta's catalogue has a row of `#` notes above its header.
fn is_headless_row(line: &str) -> bool {
    rows::SEPARATORS.into_iter().any(|separator| {
        let cells: Vec<_> = line.trim().split(separator).collect();
        let [first, others @ ..] = cells.as_slice() else { return false };
        let is_number = |cell: &str| is_figure(cell) && !cell.contains([':', '-', '"', '”']);
        let figures: Vec<_> = cells.iter().filter(|cell| is_number(cell)).collect();
        let prices = figures.iter().filter(|cell| !offers(cell).is_empty()).count();
        let is_prose = separator == '，' || matches!(separator, ',' | ';') && line.contains(&format!("{separator} "));
        // The commas of `Desk $1,250` and of `Sizes 5,6,7` part no cells.
        let is_one_cell = separator == ','
            && first.ends_with(|c: char| c.is_ascii_digit())
            && !is_figure(first)
            && (first.contains(['$', '£', '€', '₹']) || others.iter().all(|it| is_figure(it)));
        match figures.last() {
            _ if others.iter().filter(|cell| cell.trim_start_matches([' ', '"']).starts_with("# ")).count() > 2 => true,
            Some(last) if is_prose => {
                figures.len() > 1 && figures.len() == others.len() && (prices > 1 || offers(last).is_empty())
            }
            Some(_) if !others.is_empty() && !is_detail(first) && !is_one_cell => {
                figures.len() > 1 || prices == 0 && (separator != ',' || others.len() > 1)
            }
            _ => false,
        }
    })
}
