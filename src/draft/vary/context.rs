//! The contact's health context, and the clauses of a reply that state it.

use super::wording::{all_clauses, gist};
use crate::text::{Phrases, WordSet, clip, hash};

const MAX_ITEMS: usize = 200;
const MAX_NOTE: usize = 4000;

/// Words that tell someone about themselves, as opposed to a passing mention such as "good for your asthma".
const FRAME: &str = "you have|are|were|take|suffer*|live_with|had|mentioned|said|told; youre|youve; \
    given|considering|since|knowing|because|despite|with|due_to|based_on|light_of that|of? you|your; as someone|a_person; \
    考虑到|鉴于|由于|因为你|既然你|针对你|根据你|结合你|作为; 你|您 ~ 有|患|对|正在|的情况";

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
        let is_framed = Phrases::of(clause).has(FRAME);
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
