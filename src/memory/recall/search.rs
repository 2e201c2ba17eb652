//! Ranks a chat for a question.
//!
//! The message that answers a question seldom has all of its words: the rest are in the messages around it. So each
//! term lends part of its score to its neighbours, and a message counts each term once, from wherever it is strongest.

use super::query::{MOST_WORDS, Period};
use super::{Index, Use, best, terms};
use crate::time::DAY;

/// How many messages away a term still counts.
const REACH: usize = 8;
/// The share of a term's score that a neighbour gets, and that the other speaker gets after a question.
const NEIGHBOUR_SHARE: f32 = 0.6;
const ANSWER_SHARE: f32 = 0.85;
/// The share halves over this many terms. Distance is counted in text, so a burst is as near as one long message.
const HALF_DISTANCE: f32 = 60.0;
/// Being from the period that the query names is worth about as much as a fairly rare word, and then a factor.
const PERIOD_SCORE: f32 = 3.0;
const PERIOD_FACTOR: f32 = 1.5;

impl Index {
    /// The positions of the `limit` messages most relevant to `query`, best first. `contact` is the contact's name.
    pub fn search(&self, contact: &str, query: &str, limit: usize) -> Vec<usize> {
        let (asked_about, names) = self.speaker_named(contact, query);
        let words = terms::words(query);
        let mut wanted = self.known_terms(&words, &names);
        if wanted.is_empty() {
            wanted = self.known_terms(&words, &[]);
        }
        let mut scores = vec![0.0; self.count()];
        let mut credit = vec![0.0; self.count()];
        for term in &wanted {
            let uses = self.uses(term);
            let rarity = self.rarity(uses);
            for used in uses {
                self.spread(used, &mut |position, strength| {
                    if let (Some(score), Some(credit)) = (scores.get_mut(position), credit.get_mut(position))
                        && strength > *credit
                    {
                        *score += rarity * (strength - *credit);
                        *credit = strength;
                    }
                });
            }
            credit.fill(0.0);
        }

        let period = Period::named(query);
        let (mut day, mut in_period) = (-1, false);
        for (score, document) in scores.iter_mut().zip(&self.documents) {
            if let Some(period) = period.as_ref().filter(|_| document.timestamp / DAY != day) {
                (day, in_period) = (document.timestamp / DAY, period.told_at(document.timestamp));
            }
            if in_period {
                *score = (*score + PERIOD_SCORE) * PERIOD_FACTOR;
            }
            if *score > 0.0 {
                *score *= document.prior_weight(asked_about);
            }
        }
        self.lead_with_a_match(best(&scores, limit), &wanted, &scores)
    }

    fn known_terms(&self, words: &[String], except: &[String]) -> Vec<String> {
        let mut known = Vec::new();
        let words = words.iter().take(MOST_WORDS).filter(|word| !except.contains(word));
        for term in words.filter_map(|word| terms::term(word)) {
            if !self.uses(&term).is_empty() && !known.contains(&term) {
                known.push(term);
            }
        }
        known
    }

    /// Gives the strength of one use of a term at its own message and at each neighbour.
    fn spread(&self, used: &Use, give: &mut impl FnMut(usize, f32)) {
        let origin = used.position as usize;
        let Some(source) = self.documents.get(origin) else { return };
        let strength = self.strength(used, source);
        give(origin, strength);
        for direction in [-1, 1] {
            let (mut position, mut distance) = (origin, HALF_DISTANCE);
            for _ in 0..REACH {
                position = position.wrapping_add_signed(direction);
                let Some(neighbour) = self.documents.get(position) else { break };
                let answers = direction == 1 && source.asks && neighbour.from != source.from;
                let share = if answers { ANSWER_SHARE } else { NEIGHBOUR_SHARE };
                give(position, strength * share * HALF_DISTANCE / distance);
                distance += 1.0 + f32::from(neighbour.length);
            }
        }
    }

    /// Someone who searches for a word expects it in the first result, however long the messages around it are.
    fn lead_with_a_match(&self, mut ranked: Vec<usize>, wanted: &[String], scores: &[f32]) -> Vec<usize> {
        let matches = wanted.iter().flat_map(|term| self.uses(term)).map(|used| used.position as usize);
        let score = |position: &usize| (scores.get(*position).map(|score| score.to_bits()), *position);
        if let Some(lead) = matches.max_by_key(score) {
            let count = ranked.len();
            ranked.retain(|&position| position != lead);
            ranked.insert(0, lead);
            ranked.truncate(count);
        }
        ranked
    }
}
