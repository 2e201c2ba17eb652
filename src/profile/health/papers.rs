//! The papers that the host supplies, and where a reply cites them.

use crate::draft::Spans;
use crate::draft::wording::gist;
use crate::json::{Lookup, Value};
use crate::profile::error::PaperError;
use crate::rules::{health as rules, health_citations};
use crate::text::{Language, Phrases, clip, hash, is_cjk, one_line, quoted, shorten};
use std::ops::Range;

const MAX_PAPERS: usize = 200;
const MAX_AUTHORS: usize = 20;
const MAX_FIELD: usize = 300;
const MAX_ABSTRACT: usize = 2000;
const FEW_PAPERS: usize = 5;
/// A reply that shares this many words with a paper has drawn on it.
const SHARED_WORDS: usize = 2;
/// The share of its words that a sentence must have from a paper to be credited to it.
const BORNE_OUT: f32 = 0.5;
const SHOWN_ABSTRACT: usize = 240;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paper {
    pub id: String,
    pub title: String,
    pub authors: Vec<String>,
    pub year: Option<u16>,
    pub r#abstract: String,
}

impl Paper {
    /// Reads the host's list. Only `id` and `title` are required.
    pub fn list(value: &Value) -> Result<Vec<Self>, PaperError> {
        let items = value.as_array().ok_or(PaperError::NotAList)?;
        if items.len() > MAX_PAPERS {
            return Err(PaperError::TooMany(MAX_PAPERS));
        }
        let mut papers: Vec<Self> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let paper = Self::read(index, item)?;
            if papers.iter().all(|known| known.id != paper.id) {
                papers.push(paper);
            }
        }
        Ok(papers)
    }

    fn read(index: usize, item: &Value) -> Result<Self, PaperError> {
        let must = |field, wanted| PaperError::Field { index, field, wanted };
        let required = |key| plain(item.at(key), MAX_FIELD).filter(|text| !text.is_empty());
        let id = required("id").ok_or(must("id", "be a number or a string that is not empty"))?;
        let title = required("title").ok_or(must("title", "be a string that is not empty"))?;
        let authors: Option<Vec<String>> = match item.at("authors") {
            Value::Array(names) => names.iter().take(MAX_AUTHORS).map(|name| plain(name, MAX_FIELD)).collect(),
            names => plain(names, MAX_FIELD).map(|names| names.split([',', ';', '，', '、']).map(one_line).collect()),
        };
        let mut authors = authors.ok_or(must("authors", "be a string or a list of strings"))?;
        authors.retain(|name| !name.is_empty());
        let year = match plain(item.at("year"), 4).as_deref() {
            Some("") => None,
            year => {
                let year = year.and_then(|year| year.parse().ok()).filter(|&year: &u16| year >= 1000);
                Some(year.ok_or(must("year", "have four digits"))?)
            }
        };
        let r#abstract = plain(item.at("abstract"), MAX_ABSTRACT).ok_or(must("abstract", "be a string"))?;
        Ok(Self { id, title, authors, year, r#abstract })
    }

    /// What a tracker stores in place of the id.
    pub fn key(&self) -> u32 {
        hash(&self.id) as u32
    }

    /// The first author's family name, from "Ann Lee", "Lee, Ann", "Lee AB" or "Lee et al.".
    fn surname(&self) -> &str {
        let first = self.authors.first().and_then(|name| name.split(',').next()).unwrap_or_default();
        let names = first.split(' ').take_while(|word| !matches!(*word, "et" | "and" | "&"));
        names.filter(|word| word.contains(|c: char| c.is_lowercase() || is_cjk(c))).last().unwrap_or(first)
    }

    /// The short form, such as "Lee 2020". Empty for a paper with no author and no year.
    pub fn brief(&self) -> String {
        one_line(&format!("{} {}", self.surname(), self.year.map(|year| year.to_string()).unwrap_or_default()))
    }

    pub fn names_author(&self, spans: &Spans) -> bool {
        !spans.find(self.surname()).is_empty()
    }

    /// Where the title stands. A short one could be ordinary words, so it must be quoted or keep its capitals.
    pub fn title_places(&self, text: &str, spans: &Spans) -> Vec<Range<usize>> {
        let mut places = spans.find(&self.title);
        places.retain(|place| {
            let (before, title, _) = Spans::around(text, place);
            let words = title.split(' ').count() + title.matches(is_cjk).count() / 2;
            let capitals = title.matches(char::is_uppercase).count();
            words >= 5 || capitals >= 2 || before.ends_with(['"', '“', '‘', '\'', '《', '「', '*'])
        });
        places
    }

    /// Where the id stands. One that could be an ordinary word or number must be in brackets.
    pub fn id_places(&self, text: &str, spans: &Spans) -> Vec<Range<usize>> {
        let digits = self.id.matches(|c: char| c.is_ascii_digit()).count();
        let distinctive = digits >= 6 || (digits > 0 && self.id.contains(char::is_alphabetic));
        let mut places = spans.find(&self.id);
        places.retain(|place| distinctive || Spans::around(text, place).0.ends_with(['[', '【']));
        places
    }

    /// What the model is shown. It has no name to get wrong.
    pub fn finding(&self) -> String {
        let summary = if self.r#abstract.is_empty() { &self.title } else { &self.r#abstract };
        [rules::FINDING.text(Language::English), &quoted(shorten(summary, SHOWN_ABSTRACT), SHOWN_ABSTRACT)].join(" ")
    }

    /// Whether the reply names it, or says what it found. Words of the question show nothing.
    pub fn is_used_in(&self, reply: &str, message: &str) -> bool {
        let own = gist(&[&*self.title, &self.r#abstract].join(" "));
        let added = gist(&[reply, message].join(" ")).shared(&own) - gist(message).shared(&own);
        let speaks_of_research = Phrases::of(reply).has(health_citations::RESEARCH);
        self.is_named_in(reply)
            || (gist(reply).shared(&own) >= SHARED_WORDS && (added >= SHARED_WORDS || speaks_of_research))
    }

    /// Whether the sentence names it, or is made mostly of what it found and what was asked.
    pub fn bears_out(&self, sentence: &str, message: &str) -> bool {
        let known = gist(&[&*self.title, &self.r#abstract, message].join(" "));
        self.is_named_in(sentence) || (self.is_used_in(sentence, message) && gist(sentence).within(&known) >= BORNE_OUT)
    }

    /// The line under a reply that used it.
    pub fn citation(&self, in_full: bool, language: Language) -> String {
        let title = Some(format!("“{}”", self.title)).filter(|_| in_full || self.brief().is_empty());
        let parts: Vec<_> = [self.brief()].into_iter().filter(|it| !it.is_empty()).chain(title).collect();
        [rules::SOURCE.text(language), &parts.join(", ")].join(" ")
    }

    /// By its title, its id or its first author.
    fn is_named_in(&self, text: &str) -> bool {
        let spans = Spans::of(text);
        let is_cited = !self.title_places(text, &spans).is_empty() || !self.id_places(text, &spans).is_empty();
        is_cited || self.names_author(&spans)
    }
}

/// A string or a number as one line, and a missing value as an empty one.
fn plain(value: &Value, limit: usize) -> Option<String> {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => one_line(text),
        Value::Number(_) => value.to_string(),
        _ => return None,
    };
    Some(clip(&text, limit).to_owned())
}

/// The one paper that bears most on the message. Of two that do equally, one not among `cited` is taken.
pub fn pick(papers: Vec<Paper>, message: &str, said_before: &str, cited: &[u32]) -> Option<Paper> {
    let (topic, last_topic) = (gist(message), gist(said_before));
    // A search callback has chosen its few results already, perhaps across languages.
    let is_foreign = |paper: &Paper| paper.title.contains(is_cjk) != message.contains(is_cjk);
    let (is_only, is_few) = (papers.len() == 1, papers.len() <= FEW_PAPERS);
    let rank = |paper: &Paper| {
        let (title, summary) = (gist(&paper.title), gist(&paper.r#abstract));
        let score = 4 * topic.shared(&title) + 2 * topic.shared(&summary) + last_topic.shared(&title);
        (score, !cited.contains(&paper.key()))
    };
    let may_bear = |paper: &Paper| rank(paper).0 > 0 || is_only || (is_few && is_foreign(paper));
    papers.into_iter().rev().filter(may_bear).max_by_key(rank).filter(|_| !topic.is_empty())
}
