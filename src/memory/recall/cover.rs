//! Picks entries from a list in which, unlike in a chat, an entry has nothing to do with its neighbours.

use super::{Index, best};

/// An entry that scores this share of the best may be the one that is meant.
const SHARE_OF_BEST: f32 = 0.8;
/// The most entries that are picked for the same subjects.
const MOST_RIVALS: usize = 4;
/// What a subject that only breaks ties counts for.
const HINT_WEIGHT: f32 = 0.3;
/// A subject that more entries share than this, such as "price", singles none of them out.
const MOST_SHARED: usize = 12;

impl Index {
    /// At most `limit` positions that between them cover the subjects, best first. A subject is a term and its
    /// synonyms. `hints` choose among entries that match equally well.
    pub fn cover(&self, subjects: &[Vec<String>], hints: &[Vec<String>], limit: usize) -> Vec<usize> {
        let mut open: Vec<_> = subjects.iter().collect();
        // Where every row has a price, "and the price?" asks about the item that was spoken of.
        let is_everywhere = |term: &String| self.uses(term).len() > MOST_SHARED.max(self.count() / 2);
        open.retain(|subject| hints.is_empty() || !subject.iter().any(is_everywhere));
        let mut picked = Vec::new();
        while picked.len() < limit {
            let mut scores = vec![0.0; self.count()];
            open.iter().for_each(|subject| self.credit(subject, &mut |at, worth| add(&mut scores, at, worth)));
            for hint in hints {
                self.credit(hint, &mut |at, worth| {
                    let matches = scores.get(at).is_some_and(|&score| score > 0.0);
                    add(&mut scores, at, if matches { worth * HINT_WEIGHT } else { 0.0 });
                });
            }
            let ranked = best(&scores, MOST_RIVALS);
            let Some(&first) = ranked.first() else { break };
            let score = |at: usize| scores.get(at).copied().unwrap_or_default();
            // Opening hours or terms of delivery may take several lines, of any length.
            let is_name = |subject: &[String]| matches!(subject, [word] if word.starts_with(char::is_alphabetic));
            let mut matched = open.iter().filter(|subject| self.has(first, subject));
            let is_topic = matched.clone().any(|it| it.len() > 1) && !matched.any(|it| is_name(it));
            let floor = score(first) * if is_topic { SHARE_OF_BEST / 2.0 } else { SHARE_OF_BEST };
            for at in ranked {
                if score(at) >= floor && picked.len() < limit && !picked.contains(&at) {
                    picked.push(at);
                }
            }
            let is_telling =
                |subject: &[String]| subject.iter().any(|term| (1..=MOST_SHARED).contains(&self.uses(term).len()));
            open.retain(|subject| !self.has(first, subject) && is_telling(subject));
        }
        picked
    }

    /// Gives each entry that has the subject its worth, once however many of the synonyms it has.
    fn credit(&self, subject: &[String], give: &mut dyn FnMut(usize, f32)) {
        for (nth, term) in subject.iter().enumerate() {
            let uses = self.uses(term);
            let rarity = self.rarity(uses);
            for used in uses {
                let at = used.position as usize;
                if let Some(entry) = self.documents.get(at)
                    && !self.has(at, subject.get(..nth).unwrap_or_default())
                {
                    give(at, rarity * self.strength(used, entry));
                }
            }
        }
    }

    fn has(&self, position: usize, terms: &[String]) -> bool {
        terms.iter().any(|term| self.uses(term).binary_search_by_key(&(position as u32), |used| used.position).is_ok())
    }
}

fn add(scores: &mut [f32], at: usize, worth: f32) {
    if let Some(score) = scores.get_mut(at) {
        *score += worth;
    }
}
