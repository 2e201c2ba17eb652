//! Which part of the history goes in the prompt.
//!
//! A server evaluates a prompt anew from its first changed token. A window that slides would change at every turn,
//! so this one keeps its start until it is full, and then drops a block.

use crate::memory::{Message, Speaker};
use crate::text;

/// Shorter messages, such as "yes", mean something each time that they are said.
const REPEAT_WORTH_DROPPING: usize = 24;

/// Names the window's first message, in a way that survives the host's taking it over with another timestamp.
pub fn anchor(window: &[Message]) -> Option<u32> {
    window.first().map(|first| text::hash(first.text.lines().next().unwrap_or_default().trim()) as u32)
}

/// The last messages: at most `max`, and at least half of that where so many exist.
pub fn select(history: &[Message], max: usize, last_anchor: Option<u32>) -> &[Message] {
    let from = |start: usize| history.get(start..).unwrap_or_default();
    let (earliest, latest) = (history.len().saturating_sub(max), history.len().saturating_sub(max.div_ceil(2)));
    let windows = || (earliest..=latest).map(from);
    let opens_well = |window: &&[Message]| window.first().is_some_and(|first| first.from == Speaker::Them);
    // A window that starts with the owner needs one more turn before it, which must fit too.
    let fits = |window: &&[Message]| opens_well(window) || window.len() < max;
    let kept = windows().find(|window| last_anchor.is_some() && anchor(window) == last_anchor);
    let everything = Some(history).filter(|_| history.len() <= max);
    let chosen = everything.or(kept).filter(fits).or_else(|| windows().rfind(opens_well));
    chosen.or(Some(from(latest)).filter(fits)).unwrap_or_default()
}

/// The later half of a window that is too large for the budget, starting with the contact.
pub fn halve(window: &[Message]) -> &[Message] {
    let rest = window.get(window.len().div_ceil(2)..).unwrap_or_default();
    rest.iter().position(|message| message.from == Speaker::Them).and_then(|at| rest.get(at..)).unwrap_or_default()
}

/// The window without messages that it has already: the first copy stays, so the start of the prompt does not change.
pub fn distinct(window: &[Message]) -> Vec<&Message> {
    let mut kept: Vec<&Message> = Vec::new();
    for message in window {
        let same = |earlier: &&Message| earlier.from == message.from && earlier.text.trim() == message.text.trim();
        let in_a_row =
            kept.iter().rev().copied().take_while(|earlier| earlier.from == message.from).any(|it| same(&it));
        if !(in_a_row || message.text.len() >= REPEAT_WORTH_DROPPING && kept.iter().any(same)) {
            kept.push(message);
        }
    }
    kept
}
