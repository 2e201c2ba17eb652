//! The four kinds of rule, in the form that `build.rs` gives them.

use super::language::Language;

/// Phrases in the syntax of `text::Phrases`, with `;` between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern(pub(crate) &'static str);

/// Words with `|` between them, which makes them a pattern too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Words {
    pub(super) text: &'static str,
    pub(super) words: SortedStarts,
}

/// A key, a tab and a value on each line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Table {
    pub(super) text: &'static str,
    pub(super) keys: SortedStarts,
    pub(super) value_words: SortedStarts,
}

/// Where each entry starts in a rule's text, in the order of the entries' bytes. Of equal entries it has the first.
type SortedStarts = &'static [u16];

/// A fixed line of the brain's own: each language's code and wording, with English first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line(pub(crate) &'static [(&'static str, &'static str)]);

impl AsRef<str> for Pattern {
    fn as_ref(&self) -> &str {
        self.0
    }
}

impl AsRef<str> for Words {
    fn as_ref(&self) -> &str {
        self.text
    }
}

impl Words {
    pub fn has(self, word: &str) -> bool {
        find(self.text, self.words, b'|', word).is_some()
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.text.split('|')
    }
}

impl Table {
    pub fn get(self, key: &str) -> Option<&'static str> {
        let value = find(self.text, self.keys, b'\t', key)? + key.len() + 1;
        self.text.get(value..)?.split('\n').next()
    }

    /// The key of the first row that has this word in its value.
    pub fn key_of(self, word: &str) -> Option<&'static str> {
        let before = self.text.get(..find(self.text, self.value_words, b' ', word)?)?;
        before.rsplit('\n').next()?.split('\t').next()
    }

    pub fn rows(self) -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        self.text.split('\n').filter_map(|row| row.split_once('\t'))
    }
}

impl Line {
    /// The wording in that language, or else in English.
    pub fn text(self, language: Language) -> &'static str {
        let own = self.0.iter().find(|(code, _)| *code == language.code());
        own.or(self.0.first()).map_or("", |(_, wording)| wording)
    }

    /// The wording in every language that has one.
    pub fn wordings(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(_, wording)| *wording)
    }

    /// [`Self::text`], with a value for each `{name}`. Braces in a value stay as they are.
    pub fn fill(self, language: Language, values: &[(&str, &str)]) -> String {
        let mut pieces = self.text(language).split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known =
                values.iter().find_map(|(name, value)| Some([*value, piece.strip_prefix(name)?.strip_prefix('}')?]));
            filled.extend(known.unwrap_or(["{", piece]));
        }
        filled
    }
}

/// Where `wanted` starts in `text`. An entry there runs up to `separator` or the end of its line.
fn find(text: &str, starts: SortedStarts, separator: u8, wanted: &str) -> Option<usize> {
    let entry = |start: u16| {
        let rest = text.as_bytes().get(usize::from(start)..).unwrap_or_default();
        rest.iter().copied().take_while(move |&byte| byte != separator && byte != b'\n')
    };
    let place = starts.binary_search_by(|&start| entry(start).cmp(wanted.bytes())).ok()?;
    starts.get(place).map(|&start| start.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_filled_once_and_falls_back_to_english() {
        let line = Line(&[("en", "{a} and {b} {c}"), ("zh", "{b}和{a}")]);
        let values = [("a", "{b}"), ("b", "2")];
        assert_eq!(line.fill(Language::Chinese, &values), "2和{b}");
        assert_eq!(line.fill(Language::German, &values), "{b} and 2 {c}");
    }

    #[test]
    fn lists_and_tables_match_whole_entries() {
        use crate::rules::{meaning::CLASSES, recall::STOP, spelling::SPELLINGS};
        let near_misses = |word: &str| [word.into(), format!("{word}s"), word.chars().skip(1).collect(), String::new()];
        for word in STOP.iter().flat_map(near_misses) {
            assert_eq!(STOP.has(&word), STOP.iter().any(|listed| listed == word), "{word}");
        }
        for table in [CLASSES, SPELLINGS] {
            for word in table.text.split_whitespace().flat_map(near_misses).filter(|word| !word.is_empty()) {
                let by_key = table.rows().find(|(key, _)| *key == word);
                let by_value = table.rows().find(|(_, value)| value.split(' ').any(|listed| listed == word));
                assert_eq!((table.get(&word), table.key_of(&word)), (by_key.map(|it| it.1), by_value.map(|it| it.0)));
            }
        }
    }
}
