//! Finds the items that a text names, among any number of them.

use crate::memory::recall::terms;
use crate::rules::knowledge::{AFTER_THE_THING, BRINGS_UP, DEFINITE, KIND, QUALITY, THEIR_OWN, THING};
use crate::text::{self, is_cjk, passage::simplified};
use std::collections::BTreeMap;

/// How much of a text is read for names.
const LONGEST_TEXT: usize = 600;
/// How many different things one text may name.
const MOST_THINGS: usize = 8;

#[derive(Default)]
pub struct Names {
    /// For each term, the items that have it in their name, and whether it says there what the thing is.
    postings: BTreeMap<String, Vec<(usize, bool)>>,
    /// How many terms each name has.
    lengths: Vec<usize>,
}

/// The items that some words of a text name equally well.
pub struct Mention {
    pub items: Vec<usize>,
    pub terms: Vec<String>,
    /// The words are at least half of the name.
    pub is_full: bool,
    /// They are one word that the text does not bring up as a thing, as `the drum` and `any drums` would.
    pub is_in_passing: bool,
}

/// One bit for each word of a text that an item's name has, and one where it says there what the thing is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct NameMatch {
    words: u64,
    heads: u64,
}

/// A word that may be part of a name.
struct NameWord {
    term: String,
    /// Words that stand side by side have the same number.
    phrase: usize,
    /// The grammar word or the mark before its phrase.
    lead: String,
    /// Only qualities stand before it in its phrase.
    is_first: bool,
    /// It describes a thing and names none: a colour, a size or a number.
    is_quality: bool,
    /// It is the usual word for a kind of thing.
    is_common: bool,
}

impl Names {
    /// Items are numbered in the order in which they are added.
    pub fn push(&mut self, name: &str) {
        let (item, words) = (self.lengths.len(), words(name));
        let is_aside =
            |word: &NameWord| AFTER_THE_THING.has(&word.lead) || matches!(word.lead.as_str(), "," | "(" | "|" | "–");
        let first_phrase = words.iter().skip(1).position(is_aside).map_or(words.len(), |at| at + 1);
        let is_noun = |word: &NameWord| !word.is_quality && !word.term.contains(|c: char| c.is_ascii_digit());
        let mut add = |term: &str, is_head| {
            let items = self.postings.entry(term.into()).or_default();
            let was_head = items.pop_if(|last| last.0 == item).is_some_and(|last| last.1);
            items.push((item, is_head || was_head));
        };
        let has_noun = words.iter().any(is_noun);
        for (at, word) in words.iter().enumerate() {
            let next = words.get(at + 1).filter(|next| next.phrase == word.phrase);
            let is_head = at < first_phrase && (is_noun(word) || !has_noun) && !next.is_some_and(is_noun);
            add(&word.term, is_head);
            // The last character of a Chinese word says what kind of thing it is: 书桌 is a 桌.
            if let Some(last) = word.term.chars().nth(1).filter(|&c| is_head && is_cjk(c)) {
                add(last.encode_utf8(&mut [0; 4]), true);
            }
        }
        self.lengths.push(words.len());
    }

    pub fn items_in(&self, text: &str) -> Vec<usize> {
        let mut items: Vec<_> = self.mentions(text).into_iter().flat_map(|mention| mention.items).collect();
        items.sort_unstable();
        items.dedup();
        items
    }

    /// The best mention first. Each word of the text serves one.
    pub fn mentions(&self, text: &str) -> Vec<Mention> {
        let mut words = words(text::clip(text, LONGEST_TEXT));
        words.truncate(u64::BITS as usize);
        for word in words.iter_mut().filter(|word| !word.is_common && !word.is_quality) {
            word.term = self.respelled(&word.term).unwrap_or(&word.term).clone();
        }
        let mut matches = vec![NameMatch::default(); self.lengths.len()];
        for (at, word) in words.iter().enumerate() {
            for &(item, is_head) in self.postings.get(&word.term).into_iter().flatten() {
                if let Some(found) = matches.get_mut(item) {
                    (found.words, found.heads) = (found.words | 1 << at, found.heads | u64::from(is_head) << at);
                }
            }
        }
        // Thousands of items may match in the same way, which is scored once.
        let mut ways: BTreeMap<NameMatch, Vec<usize>> = BTreeMap::new();
        for (item, found) in matches.into_iter().enumerate().filter(|(_, found)| found.words != 0) {
            ways.entry(found).or_default().push(item);
        }
        let (mut mentions, mut used) = (Vec::new(), 0);
        while mentions.len() < MOST_THINGS {
            let score = |found: &NameMatch| self.score(&words, NameMatch { words: found.words & !used, ..*found });
            let Some(best) = ways.keys().filter_map(score).max() else { break };
            let best: Vec<_> = ways.iter().filter(|(found, _)| score(found) == Some(best)).collect();
            let places = best.iter().fold(0, |all, (found, _)| all | found.words) & !used;
            let mut items: Vec<_> = best.into_iter().flat_map(|(_, items)| items).copied().collect();
            items.sort_unstable();
            let terms: Vec<_> = at_places(&words, places).map(|(_, word)| word.term.clone()).collect();
            let is_full =
                items.iter().filter_map(|&item| self.lengths.get(item)).any(|&length| 2 * terms.len() >= length);
            let is_brought_up =
                |(_, word): (_, &NameWord)| word.term.starts_with(is_cjk) || word.is_first && BRINGS_UP.has(&word.lead);
            let is_in_passing = terms.len() == 1 && words.len() > 2 && !at_places(&words, places).any(is_brought_up);
            mentions.push(Mention { items, terms, is_full, is_in_passing });
            used |= places;
        }
        mentions
    }

    /// How well the words at these places name an item, if they name it at all.
    fn score(&self, words: &[NameWord], found: NameMatch) -> Option<usize> {
        let has = |at: usize| found.words.checked_shr(at as u32).is_some_and(|rest| rest & 1 == 1);
        let (mut score, mut is_named, mut seen) = (0, false, Vec::new());
        for (at, word) in at_places(words, found.words) {
            let is_head = found.heads >> at & 1 == 1;
            let beside =
                |at: usize| words.get(at).filter(|other| other.phrase == word.phrase).map(|other| (other, has(at)));
            let (before, after) = (at.checked_sub(1).and_then(beside), beside(at + 1));
            let is_paired = [before, after].iter().flatten().any(|(_, is_found)| *is_found);
            let is_another_thing = after.is_some_and(|(next, is_found)| next.is_common && !is_found);
            let is_code = word.term.contains(|c: char| c.is_ascii_digit()) || word.term.starts_with(is_cjk);
            let is_pointed_at = word.is_first && DEFINITE.has(&word.lead) || is_code || words.len() == 1;
            let is_telling = !word.is_quality && (is_paired || is_pointed_at && !word.is_common);
            is_named |= (is_head || is_telling)
                && !is_another_thing
                && !(THEIR_OWN.has(&word.lead) && words.len() > at + 1 + found.words.count_ones() as usize);
            if !seen.contains(&&word.term) {
                seen.push(&word.term);
                let rarity = (self.lengths.len() / self.postings.get(&word.term)?.len()).ilog2() as usize;
                score +=
                    if word.is_quality { 2 } else { 4 } + rarity + 4 * usize::from(is_paired) + usize::from(is_head);
            }
        }
        is_named.then_some(score)
    }

    /// The term of a name that an unknown one is a slip for. Short words that differ in a letter are different words.
    fn respelled(&self, term: &str) -> Option<&String> {
        if term.len() < 4 || !term.bytes().all(|byte| byte.is_ascii_lowercase()) || self.postings.contains_key(term) {
            return None;
        }
        let first = term.get(..1)?;
        let is_slip = |known: &&String| {
            let least = if known.len() != term.len() {
                6
            } else if strsim::hamming(known, term) == Ok(1) {
                7
            } else {
                4
            };
            known.len().abs_diff(term.len()) < 2
                && known.len().max(term.len()) >= least
                && strsim::osa_distance(known, term) == 1
        };
        self.postings
            .range(first.to_owned()..)
            .map(|(known, _)| known)
            .take_while(|it| it.starts_with(first))
            .find(is_slip)
    }
}

fn at_places(words: &[NameWord], places: u64) -> impl Iterator<Item = (usize, &NameWord)> {
    words.iter().enumerate().filter(move |(at, _)| places >> at & 1 == 1)
}

/// The terms of a text, as names are indexed under them.
pub fn terms_of(text: &str) -> Vec<String> {
    words(text).into_iter().map(|word| word.term).collect()
}

fn words(text: &str) -> Vec<NameWord> {
    let tokens: Vec<_> = text::scan(&simplified(text)).into_iter().map(|token| token.text).collect();
    let (mut words, mut phrase, mut lead) = (Vec::new(), 0, String::new());
    let is_content = |token: &String| {
        token.starts_with(char::is_alphanumeric) && terms::term(token).is_some() && !AFTER_THE_THING.has(token)
    };
    let is_character = |token: &String| token.starts_with(is_cjk) && is_content(token);
    for run in tokens.chunk_by(|a, b| is_character(a) && is_character(b)) {
        match run {
            [mark] if matches!(mark.as_str(), "-" | "." | "/" | "\"") => {}
            [other] if !is_content(other) => (phrase, lead) = (phrase + 1, other.clone()),
            _ => words.extend(run_words(run).iter().map(|written| NameWord::of(written, phrase, &lead))),
        }
    }
    for phrase in words.chunk_by_mut(|a: &NameWord, b| a.phrase == b.phrase) {
        phrase.iter_mut().find(|word| !word.is_quality).into_iter().for_each(|word| word.is_first = true);
    }
    words
}

/// A run of Chinese gives the known words in it, and overlapping pairs for the rest. Any other run is one word.
fn run_words(mut run: &[String]) -> Vec<String> {
    let is_known = |word: &String| KIND.get(word).is_some() || THING.has(word) || QUALITY.has(word);
    let known = |run: &[String]| (2..4).rev().filter_map(|length| Some(run.get(..length)?.concat())).find(is_known);
    let (mut words, mut is_in_pair) = (Vec::new(), false);
    while let Some((first, rest)) = run.split_first() {
        if let Some(word) = known(run) {
            (run, is_in_pair) = (run.get(word.chars().count()..).unwrap_or_default(), false);
            words.push(word);
            continue;
        }
        let second = rest.first().filter(|_| known(rest).is_none());
        words.extend(
            second.map(|second| [first.as_str(), second].concat()).or_else(|| (!is_in_pair).then(|| first.clone())),
        );
        (run, is_in_pair) = (rest, second.is_some());
    }
    words
}

impl NameWord {
    fn of(written: &str, phrase: usize, lead: &str) -> Self {
        let forms = [written, written.strip_suffix('s').unwrap_or(written)];
        let kind = forms.iter().find_map(|form| KIND.get(form));
        let is_number = written.bytes().all(|byte| byte.is_ascii_digit());
        Self {
            term: text::stem(kind.unwrap_or(written)),
            phrase,
            lead: lead.into(),
            is_first: false,
            is_quality: is_number || forms.iter().any(|form| QUALITY.has(form)),
            is_common: kind.is_some() || forms.iter().any(|form| THING.has(form)),
        }
    }
}
