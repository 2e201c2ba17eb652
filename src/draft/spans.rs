//! Words with their places in the text, for the repairs that cut inside a sentence.

use crate::text::{self, hash};
use std::ops::Range;

pub struct Spans {
    /// The bytes of each word, and of each CJK character alone.
    pub places: Vec<Range<usize>>,
    /// The hash of each, normalised.
    pub words: Vec<u64>,
}

impl Spans {
    /// `Lee's` is the word `Lee`, so that a name is found in the possessive too.
    pub fn of(text: &str) -> Self {
        let (mut places, mut words) = (Vec::new(), Vec::new());
        for mut word in text::spans(text) {
            let written = text.get(word.span.clone()).unwrap_or_default();
            if let Some(name) = written.strip_suffix("'s").or(written.strip_suffix("’s")) {
                word.span.end = word.span.start + name.len();
                word.text.pop();
            }
            words.push(hash(&word.text));
            places.push(word.span);
        }
        Self { places, words }
    }

    /// Each place where the phrase stands, whatever its case and punctuation. They never overlap.
    pub fn find(&self, phrase: &str) -> Vec<Range<usize>> {
        let phrase = Self::of(phrase).words;
        let mut found: Vec<Range<usize>> = Vec::new();
        let width = phrase.len().max(1);
        for (words, places) in self.words.windows(width).zip(self.places.windows(width)) {
            if words == phrase
                && let (Some(first), Some(last)) = (places.first(), places.last())
                && found.last().is_none_or(|before| before.end <= first.start)
            {
                found.push(first.start..last.end);
            }
        }
        found
    }

    /// The text before a place, in it, and after it.
    pub fn around<'a>(text: &'a str, place: &Range<usize>) -> (&'a str, &'a str, &'a str) {
        let part = |range| text.get(range).unwrap_or_default();
        (part(0..place.start), part(place.clone()), part(place.end..text.len()))
    }
}
