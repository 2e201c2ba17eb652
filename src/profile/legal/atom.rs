//! Reads the entries of an Atom feed. It ignores namespace prefixes, and expands no entity that a document declares.
//! An XML library would add 19 KB to the gzipped script.

use crate::text;
use std::ops::Range;

/// A child of an entry.
#[derive(Debug, Default)]
pub struct Element<'a> {
    pub name: &'a str,
    attributes: &'a str,
    /// Its own text and that of the elements inside it.
    text: String,
    /// Where a bilingual text has its English part.
    english: Option<Range<usize>>,
}

impl Element<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        attribute(self.attributes, name)
    }

    /// The text on one line, without markup, and without its Welsh where it has English too.
    pub fn text(&self) -> String {
        if self.attribute("type").is_none_or(|kind| kind != "html") {
            return text::one_line(self.english.clone().and_then(|part| self.text.get(part)).unwrap_or(&self.text));
        }
        let untagged = self.text.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, after)| after));
        text::one_line(&decode(&untagged.collect::<String>()))
    }
}

fn attribute(mut attributes: &str, name: &str) -> Option<String> {
    loop {
        let (key, after) = attributes.split_once('=')?;
        let mut chars = after.trim_start().chars();
        let quote = chars.next()?;
        let (value, after) = chars.as_str().split_once(quote)?;
        if key.trim() == name {
            return Some(decode(value));
        }
        attributes = after;
    }
}

/// Each entry as its children. `None` unless the text is a whole feed.
pub fn entries(xml: &str) -> Option<Vec<Vec<Element<'_>>>> {
    let (mut entries, mut entry) = (Vec::new(), None::<Vec<Element>>);
    let (mut rest, mut depth) = (xml, 0_usize);
    let mut english_depth = None;
    loop {
        let (before, markup) = rest.split_once('<')?;
        let mut content = decode(before);
        let mut tag = None;
        rest = if let Some(inner) = markup.strip_prefix("![CDATA[") {
            let (data, after) = inner.split_once("]]>")?;
            content.push_str(data);
            after
        } else if markup.starts_with(['!', '?']) {
            markup.split_once(if markup.starts_with("!--") { "-->" } else { ">" })?.1
        } else {
            let (inside, after) = split_tag(markup)?;
            tag = Some(inside);
            after
        };
        if let Some(element) = entry.as_mut().and_then(|children| children.last_mut()).filter(|_| depth > 2) {
            element.text.push_str(&content);
            if let Some(part) = element.english.as_mut().filter(|_| english_depth.is_some()) {
                part.end = element.text.len();
            }
        }
        let Some(tag) = tag else { continue };
        if !tag.starts_with('/') {
            let body = tag.trim_end_matches('/');
            let (name, attributes) = body.split_once(char::is_whitespace).unwrap_or((body, ""));
            let name = name.rsplit(':').next()?;
            match (depth, &mut entry) {
                (0, _) if name != "feed" => return None,
                (1, _) if name == "entry" => entry = Some(Vec::new()),
                (2, Some(children)) => children.push(Element { name, attributes, ..Element::default() }),
                (3.., Some(children)) if attribute(attributes, "xml:lang").is_some_and(|tag| tag.starts_with("en")) => {
                    let element = children.last_mut()?;
                    element.english = Some(element.text.len()..element.text.len());
                    english_depth = Some(depth);
                }
                _ => {}
            }
            depth += 1;
        }
        if tag.starts_with('/') || tag.ends_with('/') {
            depth = depth.checked_sub(1)?;
            english_depth = english_depth.filter(|&outer| outer < depth);
            match depth {
                0 => return Some(entries),
                1 => entries.extend(entry.take()),
                _ => {}
            }
        }
    }
}

/// Splits at the `>` that ends a tag. One in an attribute's value does not.
fn split_tag(markup: &str) -> Option<(&str, &str)> {
    let mut quote = None;
    for (at, c) in markup.char_indices() {
        match (c, quote) {
            ('>', None) => return Some((markup.get(..at)?, markup.get(at + 1..)?)),
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
    }
    None
}

fn decode(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut decoded = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (c, rest) =
            piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))).unwrap_or(('&', piece));
        decoded.push(c);
        decoded.push_str(rest);
    }
    decoded
}

fn entity(name: &str) -> Option<char> {
    const NAMED: [(&str, char); 6] =
        [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' ')];
    let Some(number) = name.strip_prefix('#') else {
        return NAMED.iter().find(|(known, _)| *known == name).map(|&(_, c)| c);
    };
    let (digits, radix) = number.strip_prefix('x').map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}
