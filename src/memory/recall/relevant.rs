//! Picks old messages for a prompt. An irrelevant memory derails a small model, so when in doubt it picks none.

use super::query::MOST_WORDS;
use super::{Index, Use, best, terms};
use crate::memory::Speaker;
use crate::rules::recall::{FIRST_PERSON, GREETING, REMINDING, SECOND_PERSON};
use crate::text::{Words, is_cjk, sentences, tail};
use crate::time::MINUTE;

/// The most messages that are picked, answers included.
const MOST_PICKED: usize = 4;
/// How many of the best matches are looked at, since some will be in the prompt already.
const CANDIDATES: usize = 60;
/// The share of the subject that a message must have. A question needs an answer, so it takes less, and least of all
/// when the contact asks about themselves or about the past.
const SHARE_FOR_STATEMENT: f32 = 0.5;
const SHARE_FOR_QUESTION: f32 = 0.4;
const SHARE_FOR_REMINDER: f32 = 0.25;
/// A match that scores under this share of the best is left out.
const SHARE_OF_BEST: f32 = 0.55;
/// What a light word, or one character of a longer Chinese word, counts for.
const MINOR: f32 = 0.3;
/// An earlier question is worth less than a statement with the same words.
const QUESTION_FACTOR: f32 = 0.7;
/// Only the end of a long message is read, as that is what a reply takes up.
const MOST_SENTENCES: usize = 6;
const MOST_BYTES: usize = 4000;
/// A message with no more terms than this probably goes on in the next one.
const FRAGMENT: u16 = 3;

/// One term of the incoming message.
struct Cue<'a> {
    uses: &'a [Use],
    weight: f32,
    /// Whether it is part of the subject, and not small talk.
    subject: bool,
}

impl Index {
    /// The positions of the messages that bear on `incoming`, in the order of the chat. `admit` is asked about each
    /// before it is picked.
    pub fn relevant(&self, contact: &str, incoming: &str, admit: &mut dyn FnMut(usize) -> bool) -> Vec<usize> {
        let mut scores = Vec::new();
        let names = terms::words(contact);
        // Each question has a subject of its own. The statements are taken together, since in a long message some
        // sentence or other always resembles an old one.
        let mut statements = Vec::new();
        for sentence in sentences(tail(incoming, MOST_BYTES)).iter().rev().take(MOST_SENTENCES) {
            let words = terms::words(sentence);
            let asks = terms::asks(sentence, &words);
            if says(&words, REMINDING) || asks && says(&words, FIRST_PERSON) {
                self.score(&words, &names, SHARE_FOR_REMINDER, &mut scores);
            } else if asks {
                self.score(&words, &names, SHARE_FOR_QUESTION, &mut scores);
            } else {
                statements.extend(words);
            }
        }
        self.score(&statements, &names, SHARE_FOR_STATEMENT, &mut scores);
        let (mut picked, mut floor) = (Vec::new(), 0.0);
        for position in best(&scores, CANDIDATES) {
            let score = scores.get(position).copied().unwrap_or_default();
            if score < floor || picked.len() + 2 > MOST_PICKED {
                break;
            }
            if !picked.contains(&position) && admit(position) {
                floor = floor.max(score * SHARE_OF_BEST);
                picked.push(position);
                picked.extend(self.sequel(position).filter(|next| !picked.contains(next) && admit(*next)));
            }
        }
        picked.sort_unstable();
        picked
    }

    /// Raises the score of each message that has this share of the words' subject.
    fn score(&self, words: &[String], names: &[String], share: f32, scores: &mut Vec<f32>) {
        let words = words.get(..MOST_WORDS).unwrap_or(words);
        let about_me = says(words, SECOND_PERSON).then_some(Speaker::Me);
        let asked_about = says(words, FIRST_PERSON).then_some(Speaker::Them).or(about_me);
        let cues = self.cues(words, names);
        let subject: f32 = cues.iter().filter(|cue| cue.subject).map(|cue| cue.weight).sum();
        let needed = (subject * share).max(1.0);
        for used in cues.iter().filter(|cue| cue.subject).flat_map(|cue| cue.uses.iter().rev().take(CANDIDATES * 4)) {
            let Some(document) = self.documents.get(used.position as usize) else { continue };
            let (mut score, mut shared) = (0.0, 0.0);
            for cue in &cues {
                let found = cue.uses.binary_search_by_key(&used.position, |other| other.position);
                if let Some(found) = found.ok().and_then(|at| cue.uses.get(at)) {
                    score += cue.weight * self.rarity(cue.uses) * self.strength(found, document);
                    shared += if cue.subject { cue.weight } else { 0.0 };
                }
            }
            if shared >= needed {
                scores.resize(self.count(), 0.0);
                let kind = if document.asks { QUESTION_FACTOR } else { 1.0 };
                if let Some(highest) = scores.get_mut(used.position as usize) {
                    *highest = highest.max(score * kind * document.prior_weight(asked_about));
                }
            }
        }
    }

    fn cues(&self, words: &[String], names: &[String]) -> Vec<Cue<'_>> {
        let mut seen = Vec::new();
        let mut cues = Vec::new();
        let is_pair = |word: &str| word.starts_with(is_cjk) && word.chars().count() == 2;
        for (at, word) in words.iter().enumerate() {
            let Some(term) = terms::term(word).filter(|term| !seen.contains(term)) else { continue };
            let uses = self.uses(&term);
            let beside = [at.wrapping_sub(1), at + 1].map(|at| words.get(at).map_or("", String::as_str));
            let greeted = GREETING.has(beside[0]) && uses.iter().any(|used| used.greeted);
            let subject = !terms::is_light(word, &term) && !names.contains(word) && !greeted;
            // A character belongs to a longer word when it has a neighbour that is no light word itself.
            let solid = |pair: &&str| is_pair(pair) && pair.chars().all(|c| !terms::is_light(&c.to_string(), ""));
            let in_word = !is_pair(word) && word.starts_with(is_cjk) && beside.iter().any(solid);
            // Most pairs straddle two words. One that the chat never used is taken for such a pair.
            if !(is_pair(word) && uses.is_empty()) {
                cues.push(Cue { uses, weight: if subject && !in_word { 1.0 } else { MINOR }, subject });
            }
            seen.push(term);
        }
        cues
    }

    /// The message without which this one says little: the answer to a question, or the rest of a burst.
    fn sequel(&self, position: usize) -> Option<usize> {
        let [hit, following @ ..] = self.documents.get(position..)? else { return None };
        let step = if hit.asks {
            following.iter().take(4).position(|next| next.from != hit.from)?
        } else {
            let next = following.first()?;
            (hit.length <= FRAGMENT && next.from == hit.from && next.timestamp - hit.timestamp < 2 * MINUTE)
                .then_some(0)?
        };
        Some(position + 1 + step)
    }
}

fn says(words: &[String], list: Words) -> bool {
    words.iter().any(|word| list.has(word))
}
