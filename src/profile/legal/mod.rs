//! The legal profile: it takes down a contact's case, and gives information from sources that a search returned.
//! `docs/legal.md` describes it from outside.

mod atom;
mod casebook;
mod catalog;
mod citations;
mod desk;
mod intake;
mod reply;
mod search;
mod support;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use casebook::{Case, Casebook, Evidence};
pub use catalog::{tools, tools_for};
pub use desk::{Desk, Outcome, run};
pub use intake::{hint, take_notes};
pub use reply::review;
pub use search::{Search, SearchSettings, Source};

use crate::facts::book::{FactBook, FactSource};
use crate::text;

pub const PERSONA: &str = "You help people in the UK set out a legal problem. You give legal information, not advice, \
    and you are not a lawyer. First learn the facts: what happened, who is involved, and when. Name a law or a court \
    case only if a search returned it. Be brief and kind.";

/// Characters of facts in the system message. The newest facts have the first claim on them.
const MAX_CONTEXT: usize = 3000;

/// The current case and its facts, for the system message. Empty when there is no case.
pub fn context(cases: &Casebook, facts: &FactBook) -> String {
    let Some(case) = cases.current() else { return String::new() };
    let quoted = |words: &str| text::neutralize(&text::quoted(words, 200));
    let known: Vec<_> = facts.of(Some(case.id)).filter(|fact| !fact.value.is_empty()).collect();
    let mut lines = String::new();
    for fact in known.into_iter().rev() {
        let doubt = if fact.source == FactSource::AiInferred { " (unconfirmed)" } else { "" };
        let line = format!("\n- {}: {}{doubt}", fact.key, quoted(&fact.value));
        if text::length(&lines) + text::length(&line) <= MAX_CONTEXT {
            lines.insert_str(0, &line);
        }
    }
    format!("Their case (caseId {}): {}{lines}", case.id, quoted(&case.title))
}
