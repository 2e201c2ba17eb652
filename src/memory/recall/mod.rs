//! A lexical index of one chat. [`Index::search`] ranks it for a question, and [`Index::relevant`] picks the few
//! messages, if any, that an incoming one calls for. Messages are known by their position in the chat.

mod query;
mod relevant;
mod search;
pub mod terms;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use super::{Message, Speaker};
use crate::rules::recall::GREETING;
use crate::text::hash;
use crate::time::Millis;
use std::collections::HashMap;

/// BM25's `k1` and `b`. Both are low, since chat messages are short and seldom repeat a word.
const SATURATION: f32 = 0.8;
const LENGTH_DISCOUNT: f32 = 0.3;
/// In terms. The rest of a longer message is not part of its closing question.
const SHORT_QUESTION: u16 = 5;

#[derive(Default)]
pub struct Index {
    documents: Vec<Document>,
    /// The uses of each term, in the order of the chat.
    terms: Vec<Vec<Use>>,
    /// From the hash of a term to its place in `terms`.
    by_term: HashMap<u64, usize>,
    /// The same for a word as it was written, so that each spelling is stemmed once. A stop word leads nowhere.
    by_spelling: HashMap<u64, usize>,
    total_length: usize,
}

struct Document {
    timestamp: Millis,
    /// In terms.
    length: u16,
    /// Its length, and that of the question it answers: "Leeds" says much after "where do you live?".
    substance: u16,
    from: Speaker,
    asks: bool,
}

struct Use {
    position: u32,
    count: u16,
    /// It follows a greeting, as the name does in "hey Sam".
    greeted: bool,
}

impl Index {
    /// How many messages are indexed.
    pub fn count(&self) -> usize {
        self.documents.len()
    }

    /// Adds the next message of the chat.
    pub fn push(&mut self, message: &Message) {
        let position = self.documents.len() as u32;
        let words = terms::words(&message.text);
        let (mut length, mut greeted) = (0_u16, false);
        for word in &words {
            if let Some(uses) = self.uses_mut(word) {
                match uses.last_mut().filter(|last| last.position == position) {
                    Some(last) => last.count = last.count.saturating_add(1),
                    None => uses.push(Use { position, count: 1, greeted }),
                }
                length = length.saturating_add(1);
            }
            greeted = GREETING.has(word);
        }
        self.total_length += usize::from(length);
        let asks = terms::asks(&message.text, &words);
        let question = self.documents.last().filter(|last| last.asks && last.from != message.from);
        let substance = length.saturating_add(question.map_or(0, |question| question.length.min(SHORT_QUESTION)));
        self.documents.push(Document { timestamp: message.timestamp, length, substance, from: message.from, asks });
    }

    /// Drops all but the first `count` messages, to make way for one that belongs among them.
    pub fn truncate(&mut self, count: usize) {
        if count >= self.documents.len() {
            return;
        }
        self.total_length -= self.documents.drain(count..).map(|document| usize::from(document.length)).sum::<usize>();
        for uses in &mut self.terms {
            while uses.pop_if(|last| last.position as usize >= count).is_some() {}
        }
    }

    fn uses_mut(&mut self, word: &str) -> Option<&mut Vec<Use>> {
        let place = *self.by_spelling.entry(hash(word)).or_insert_with(|| {
            let Some(term) = terms::term(word) else { return usize::MAX };
            *self.by_term.entry(hash(&term)).or_insert_with(|| {
                self.terms.push(Vec::new());
                self.terms.len() - 1
            })
        });
        self.terms.get_mut(place)
    }

    fn uses(&self, term: &str) -> &[Use] {
        self.by_term.get(&hash(term)).and_then(|&place| self.terms.get(place)).map_or(&[], Vec::as_slice)
    }

    /// BM25's inverse document frequency.
    fn rarity(&self, uses: &[Use]) -> f32 {
        ((self.documents.len() as f32 + 1.0) / (uses.len() as f32 + 0.5)).ln()
    }

    /// BM25's term frequency: 1 for one use in a message of average length.
    fn strength(&self, used: &Use, document: &Document) -> f32 {
        let relative = f32::from(document.length) * self.documents.len() as f32 / self.total_length.max(1) as f32;
        let count = f32::from(used.count);
        count * (1.0 + SATURATION) / (count + SATURATION * (1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * relative))
    }
}

impl Document {
    /// How likely the message is to hold an answer, whatever words it matched.
    fn prior_weight(&self, asked_about: Option<Speaker>) -> f32 {
        let speaker = if asked_about == Some(self.from) { 1.5 } else { 1.0 };
        speaker * (1.0 + f32::from(self.substance)).sqrt().sqrt()
    }
}

/// The positions with the highest positive scores, best first. The later message wins a tie.
fn best(scores: &[f32], limit: usize) -> Vec<usize> {
    let mut ranked: Vec<_> = scores.iter().enumerate().filter(|(_, score)| **score > 0.0).collect();
    let order = |a: &(usize, &f32), b: &(usize, &f32)| b.1.total_cmp(a.1).then(b.0.cmp(&a.0));
    if ranked.len() > limit {
        ranked.select_nth_unstable_by(limit, order);
        ranked.truncate(limit);
    }
    ranked.sort_unstable_by(order);
    ranked.into_iter().map(|(position, _)| position).collect()
}
