//! A text made ready for the rules: cut into clauses, with one spelling for words that have several.

use super::cut::{cut_at, part};
use super::phrase::Phrases;
use super::sentence::sentences;
pub use super::spelling::simplified;
use super::spelling::standard_tokens;
use super::token::{is_cjk, spans, tokens};
use crate::rules::{common, spelling};

/// The last token of every clause. Unlike the slot `$`, it can be one choice among several, as in `again|anymore|/`.
const END: &str = "/";

/// What stands for the owner's name in patterns.
const OWNER: &str = " ownername ";

/// How many words before a match can change its meaning.
const LEAD_IN: usize = 4;

/// In a longer text, a laugh says nothing about the rest.
const LONGEST_JOKE: usize = 30;

pub struct Clause {
    pub words: Phrases,
    /// It ends with a question mark, or with a Chinese particle that stands for one.
    pub asks: bool,
    /// It is the last of its sentence.
    pub closes: bool,
    /// It has a currency sign, which is no token.
    pub has_currency: bool,
}

pub struct Passage {
    pub text: String,
    /// Every word, for phrases that run across punctuation.
    pub whole: Phrases,
    pub clauses: Vec<Clause>,
}

/// One place where a pattern stands.
pub struct Match {
    /// The few words before it in its clause. `^` matches only where they start the clause.
    pub before: Phrases,
    pub words: Phrases,
}

impl Passage {
    pub fn of(text: &str) -> Self {
        let text = simplified(text);
        let mut clauses = Vec::new();
        for sentence in sentences(&text) {
            clauses.extend(split_clauses(sentence).into_iter().filter_map(Clause::of));
            if let Some(last) = clauses.last_mut() {
                last.closes = true;
            }
        }
        let tokens =
            clauses.iter().flat_map(|clause| &clause.words.tokens).filter(|token| *token != END).cloned().collect();
        Self { whole: Phrases { tokens }, clauses, text }
    }

    /// Whether some clause has one of the patterns.
    pub fn says(&self, patterns: impl AsRef<str>) -> bool {
        self.has_match(patterns.as_ref(), &|_, _| true)
    }

    /// As [`Self::says`], but not where the words before the match have one of `lead_ins`, such as a negation.
    pub fn says_unless_after(&self, patterns: impl AsRef<str>, lead_ins: impl AsRef<str>) -> bool {
        self.has_match(patterns.as_ref(), &|_, found| !found.before.has(lead_ins.as_ref()))
    }

    /// Whether some clause has one of the patterns and is marked as a question.
    pub fn asks(&self, patterns: impl AsRef<str>) -> bool {
        self.has_match(patterns.as_ref(), &|clause, _| clause.asks)
    }

    /// Whether one of the patterns stands somewhere that `counts`.
    pub fn has_match(&self, patterns: &str, counts: &dyn Fn(&Clause, &Match) -> bool) -> bool {
        self.whole.candidates(patterns).any(|pattern| self.clauses.iter().any(|it| it.has_match(pattern, counts)))
    }

    /// The passage with `ownername` for that name, if it has it. The whole name counts, and each word of it. A Chinese
    /// name also counts without its first character, the surname.
    pub fn naming_owner(&self, name: &str) -> Option<Self> {
        let name = tokens(&simplified(name));
        let mut forms = vec![name.as_slice()];
        if name.first()?.starts_with(is_cjk) {
            forms.extend(name.get(1..).filter(|given| given.len() > 1));
        } else {
            forms.extend(name.chunks(1).filter(|word| word.concat().len() > 1));
        }
        let words = spans(&self.text);
        let (mut named, mut copied) = (String::new(), 0);
        for (at, first) in words.iter().enumerate() {
            let here = |form: &&[String]| {
                let found = words.get(at..at + form.len())?;
                found.iter().map(|word| &word.text).eq(form.iter()).then_some(found.last()?.span.end)
            };
            if let (Some(before), Some(end)) = (self.text.get(copied..first.span.start), forms.iter().find_map(here)) {
                // Two of three names in a row are one mention.
                if copied == 0 || !before.trim().is_empty() {
                    named.extend([before, OWNER]);
                }
                copied = end;
            }
        }
        (copied > 0).then(|| Self::of(&(named + part(&self.text, copied..))))
    }

    /// Whether the text shows that its strong words are not meant.
    pub fn laughs(&self) -> bool {
        self.whole.tokens.len() <= LONGEST_JOKE
            && (self.text.contains(['😂', '🤣', '😆', '😜']) || self.whole.has(common::LAUGHTER))
            && !self.whole.has(common::EARNEST)
    }
}

impl Clause {
    fn of(text: &str) -> Option<Self> {
        let mut tokens = standard_tokens(text);
        let asks = spelling::ASKING_PARTICLE.has(tokens.last()?) || text.contains('?');
        tokens.push(END.into());
        Some(Self {
            words: Phrases { tokens },
            asks,
            closes: false,
            has_currency: text.contains(['$', '£', '€', '¥', '￥']),
        })
    }

    fn has_match(&self, pattern: &[u8], counts: &dyn Fn(&Self, &Match) -> bool) -> bool {
        let part = |range| Phrases { tokens: self.words.tokens.get(range).map(<[String]>::to_vec).unwrap_or_default() };
        let spans = self.words.find_all(pattern);
        if spans.is_empty() {
            return false;
        }
        // An optional first slot matches from two starts, and only the earlier has the right words before it.
        let mut earliest_by_end = vec![usize::MAX; self.words.tokens.len() + 1];
        for span in &spans {
            if let Some(start) = earliest_by_end.get_mut(span.end) {
                *start = span.start.min(*start);
            }
        }
        spans.iter().filter(|span| earliest_by_end.get(span.end) == Some(&span.start)).any(|span| {
            let mut before = part(span.start.saturating_sub(LEAD_IN)..span.start);
            if span.start > LEAD_IN {
                before.tokens.insert(0, "…".into());
            }
            counts(self, &Match { before, words: part(span.clone()) })
        })
    }
}

/// Cuts at commas and the like, but not inside a number such as 28,500.
fn split_clauses(sentence: &str) -> Vec<&str> {
    let is_digit = |at: usize| sentence.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let marks = sentence.match_indices([',', ';', '—']).map(|(at, _)| at);
    cut_at(sentence, marks.filter(|at| !(is_digit(at.wrapping_sub(1)) && is_digit(at + 1))))
}
