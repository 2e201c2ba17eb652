//! What has been read of a chat, and which of the lines that it shows now come after that.
//!
//! Messages have no ids that every page shows, so a chat is known by the order of its lines.

use super::snapshot::ChatLine;
use crate::store::{Kind, Record};
use crate::text::{self, WordSet};
use crate::time::Millis;
use serde::{Deserialize, Serialize};

const KEPT_LINES: usize = 80;

/// Stored under a hash of the contact's name. It holds none of their words, and outlasts `forget`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Seen {
    /// The last lines that were read. `None` before the first look.
    pub lines: Option<Prints>,
    /// How many lines were ever read.
    pub count: usize,
    /// It was marked unread, and has not been read since. Opening it takes the page's own mark away.
    pub is_marked: bool,
    /// The number on that mark.
    pub unread: Option<usize>,
    /// It is open, so the page marks nothing that arrives.
    pub is_open: bool,
    /// The [`letters`] of a reply that was submitted, and has not shown.
    pub submitted: Option<u32>,
    /// When lines were handed to the engine that have had no decision but an error.
    pub owed_since: Option<Millis>,
    /// The contact's lines that bot.js has yet to pass on.
    pub unpassed: Prints,
    /// What it last showed as a group. The same lines without a sign of one mean that the selector is out of date.
    pub as_group: Prints,
}

impl Record for Seen {
    const KIND: Kind = Kind("seen");
}

impl Seen {
    pub fn id(contact: &str) -> String {
        format!("{:x}", text::hash(contact))
    }

    pub fn add(&mut self, lines: &[Print]) {
        let Prints(kept) = self.lines.get_or_insert_default();
        kept.extend(lines);
        kept.drain(..kept.len().saturating_sub(KEPT_LINES));
        self.count = self.count.wrapping_add(lines.len());
    }
}

/// A line's side in the lowest bit, under a hash of its words that is too short to give them away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Print(u32);

impl Print {
    pub fn of(line: &ChatLine) -> Self {
        Self(short_hash(&line.text) * 2 + u32::from(line.is_outgoing))
    }

    pub fn is_outgoing(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn on_other_side(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Stored as one text, since the store merges lists item by item and their order would not last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Prints(pub Vec<Print>);

impl From<String> for Prints {
    fn from(text: String) -> Self {
        Self(text.split(' ').filter_map(|word| u32::from_str_radix(word, 16).ok().map(Print)).collect())
    }
}

impl From<Prints> for String {
    fn from(Prints(prints): Prints) -> Self {
        prints.iter().map(|print| format!("{:x}", print.0)).collect::<Vec<_>>().join(" ")
    }
}

/// Where the lines that follow `known` start in `shown`, if that takes up exactly where `known` ends.
pub fn continuation(known: &[Print], shown: &[Print]) -> Option<usize> {
    let is_whole = |&end: &usize| {
        let start = shown.get(..end).unwrap_or_default();
        known.ends_with(start) || start.ends_with(known)
    };
    // The longest overlap, and of those the first: the same words again are a new line.
    (1..=shown.len()).filter(is_whole).rev().max_by_key(|&end| end.min(known.len())).filter(|_| !known.is_empty())
}

/// Where the new lines start in `shown`, which may lack some of `known` or have edited them. `None` if the two have too
/// little in common to be the same stretch of one chat.
pub fn first_new(known: &[Print], shown: &[Print]) -> Option<usize> {
    if let Some(end) = continuation(known, shown) {
        let new = shown.get(end..).unwrap_or_default();
        let has_both_sides = new.iter().any(|it| it.is_outgoing()) && new.iter().any(|it| !it.is_outgoing());
        let is_earlier_stretch = has_both_sides && known.windows(shown.len()).any(|stretch| stretch == shown);
        return Some(if is_earlier_stretch { shown.len() } else { end });
    }
    let (known_end, mut end) = longest_common_run(known, shown)?;
    let mut rest = known.get(known_end..).unwrap_or_default();
    for (at, print) in shown.iter().enumerate().skip(end) {
        if let Some(found) = rest.iter().take(2).position(|it| it == print) {
            (rest, end) = (rest.get(found + 1..).unwrap_or_default(), at + 1);
        }
    }
    // Our own line that now reads otherwise, as with a link's preview, is not the owner writing again.
    let redrawn =
        rest.iter().zip(shown.iter().skip(end)).take_while(|(old, new)| old.is_outgoing() && new.is_outgoing());
    Some(end + redrawn.count())
}

/// Where it ends in each. One shared line counts only at the start of both, since "ok" can be anywhere.
fn longest_common_run(known: &[Print], shown: &[Print]) -> Option<(usize, usize)> {
    let ends = (1..=known.len()).flat_map(|known_end| (1..=shown.len()).rev().map(move |end| (known_end, end)));
    let length = |&(known_end, end): &(usize, usize)| {
        known.iter().take(known_end).rev().zip(shown.iter().take(end).rev()).take_while(|(a, b)| a == b).count()
    };
    ends.filter(|ends| length(ends) > usize::from(*ends != (1, 1))).max_by_key(length)
}

/// Twenty bits. A remainder, since the last letter hardly reaches the hash's high bits.
fn short_hash(text: &str) -> u32 {
    (text::hash(text) % 1_048_573) as u32
}

fn only_letters(text: &str) -> String {
    let letters: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    if letters.is_empty() { text.trim().into() } else { letters }
}

/// A hash that a messenger's formatting leaves as it is.
pub fn letters(text: &str) -> u32 {
    short_hash(&only_letters(text))
}

/// Whether a message in the chat is this reply, once the messenger has formatted it or added the time.
pub fn is_shown_as(reply: &str, shown: &str) -> bool {
    only_letters(shown).contains(&only_letters(reply)) || WordSet::of(reply).jaccard(&WordSet::of(shown)) > 0.6
}
