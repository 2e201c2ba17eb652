//! The contact's health context, and the clauses of a reply that state it.

use crate::draft::wording::{all_clauses, gist};
use crate::rules::health as rules;
use crate::text::{Phrases, WordSet, clip, hash};

const MAX_ITEMS: usize = 200;
const MAX_NOTE: usize = 4000;

#[derive(Default)]
pub struct HealthContext {
    /// Each condition, allergy or drug, with the key under which a tracker remembers it.
    items: Vec<(u32, WordSet)>,
    whole: WordSet,
}

impl HealthContext {
    pub fn of(notes_and_facts: &[String]) -> Self {
        let notes: Vec<&str> = notes_and_facts.iter().take(MAX_ITEMS).map(|note| clip(note, MAX_NOTE)).collect();
        let items = notes.iter().flat_map(|note| all_clauses(note)).filter_map(|item| {
            // In "allergy: penicillin", a reply need not repeat the label.
            let value = item.split_once([':', '：']).map_or(item, |(_, value)| value);
            Some((hash(value.trim()) as u32, gist(value))).filter(|(_, words)| !words.is_empty())
        });
        Self { items: items.take(MAX_ITEMS).collect(), whole: gist(&notes.join(" ")) }
    }

    /// The keys of the items that a clause states. `continues` says that the clause before it stated one.
    pub fn stated_in(&self, clause: &str, continues: bool) -> Vec<u32> {
        let words = gist(clause);
        let is_framed = Phrases::of(clause).has(rules::TELLS_THEM);
        let is_mostly_context = words.within(&self.whole) > 0.5;
        let is_stated = |item: &WordSet| match item.len() {
            1 => is_mostly_context && (is_framed || continues),
            2 | 3 => is_framed || (is_mostly_context && continues),
            _ => true,
        };
        let stated = self.items.iter().filter(|(_, item)| item.within(&words) >= 0.66 && is_stated(item));
        stated.map(|(key, _)| *key).collect()
    }
}
