//! How alike two texts are, by the words that they share.

use super::token::{each_token, hash, is_cjk};

/// The tokens, with each run of CJK characters as overlapping pairs, which stand in for its words.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, &mut |word| words.push(word.to_owned()));
    words
}

fn each_word(text: &str, visit: &mut dyn FnMut(&str)) {
    // The last CJK character, which waits for a partner, and whether it has had one.
    let (mut held, mut paired) = (String::new(), false);
    each_token(text, &mut |token| {
        let is_character = token.starts_with(is_cjk);
        let pairs = is_character && !held.is_empty();
        if pairs {
            held.push_str(token);
        }
        if pairs || !held.is_empty() && !paired {
            visit(&held);
        }
        paired = pairs;
        held.clear();
        if is_character { held.push_str(token) } else { visit(token) }
    });
    if !held.is_empty() && !paired {
        visit(&held);
    }
}

/// The distinct [`words`] of a text, for comparing it with others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WordSet(Vec<u64>);

impl WordSet {
    pub fn of(text: &str) -> Self {
        let mut hashes = Vec::with_capacity(16);
        each_word(text, &mut |word| hashes.push(hash(word)));
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn shared(&self, other: &Self) -> usize {
        self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count()
    }

    /// Shared words over all words: 1 for the same words, and 0 for none shared or none at all.
    pub fn jaccard(&self, other: &Self) -> f32 {
        let shared = self.shared(other);
        shared as f32 / (self.len() + other.len() - shared).max(1) as f32
    }

    /// The share of these words that `other` has too.
    pub fn within(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / self.len().max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixed_text_becomes_words_and_pairs() {
        assert_eq!(words("Don’t 喜欢猫 ＯＫ, 好!"), ["dont", "喜欢", "欢猫", "ok", "好"]);
        assert_eq!(words("猫a狗。好"), ["猫", "a", "狗好"]);
    }

    #[test]
    fn similarity_ignores_case_order_and_punctuation() {
        assert_eq!(WordSet::of("See you soon!").jaccard(&WordSet::of("soon, see YOU")), 1.0);
        assert_eq!(WordSet::of("a b c").jaccard(&WordSet::of("b c d")), 0.5);
        assert_eq!(WordSet::of("🙂").jaccard(&WordSet::of("")), 0.0);
    }
}
