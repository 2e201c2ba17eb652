//! The four kinds of rule, in the form that `build.rs` gives them.

use super::language::Language;

/// Phrases in the syntax of `text::Phrases`, with `;` between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern(pub(crate) &'static str);

/// Words with `|` between them, which makes them a pattern too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Words(pub(crate) &'static str);

/// A key, a tab and a value on each line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Table(pub(crate) &'static str);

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
        self.0
    }
}

impl Words {
    pub fn has(self, word: &str) -> bool {
        has_entry(self.0, b'|', word)
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.split('|')
    }
}

impl Table {
    pub fn get(self, key: &str) -> Option<&'static str> {
        let mut rest = self.0.as_bytes();
        while !rest.is_empty() {
            let (row_key, value) = (take_until(&mut rest, b'\t'), take_until(&mut rest, b'\n'));
            if row_key == key.as_bytes() {
                return str::from_utf8(value).ok();
            }
        }
        None
    }

    /// The key of the first row that has this word in its value.
    pub fn key_of(self, word: &str) -> Option<&'static str> {
        self.rows().find(|(_, words)| has_entry(words, b' ', word)).map(|(key, _)| key)
    }

    pub fn rows(self) -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        self.0.split('\n').filter_map(|row| row.split_once('\t'))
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

fn has_entry(list: &str, separator: u8, word: &str) -> bool {
    let mut rest = list.as_bytes();
    while !rest.is_empty() && !word.is_empty() {
        if take_until(&mut rest, separator) == word.as_bytes() {
            return true;
        }
    }
    false
}

/// Every message meets some 50 KB of patterns, and `split` is slow in a build that is optimised for size.
pub(crate) fn take_until<'a>(rest: &mut &'a [u8], separator: u8) -> &'a [u8] {
    let whole = *rest;
    let mut length = 0;
    while let [byte, after @ ..] = *rest {
        *rest = after;
        if *byte == separator {
            break;
        }
        length += 1;
    }
    whole.get(..length).unwrap_or_default()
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
        assert!(Words("one|two").has("two") && !Words("one|two").has("tw") && !Words("one").has(""));
        assert_eq!(Table("ur\tyour\nu\tyou").get("u"), Some("you"));
    }
}
