//! The papers that the host supplies, and where a reply cites them.

use crate::draft::wording::gist;
use crate::draft::{Scene, Spans};
use crate::json::{Lookup, Value};
use crate::memory::Speaker;
use crate::rules::health as rules;
use crate::text::{Language, clip, hash, is_cjk, one_line, quoted, shorten};
use std::ops::Range;

const MAX_PAPERS: usize = 200;
const MAX_AUTHORS: usize = 20;
const MAX_FIELD: usize = 300;
const MAX_ABSTRACT: usize = 2000;
const PAPERS_PER_TURN: usize = 2;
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
    pub fn list(value: &Value) -> Result<Vec<Self>, String> {
        let items = value.as_array().ok_or("papers must be a list")?;
        if items.len() > MAX_PAPERS {
            return Err(format!("papers may hold at most {MAX_PAPERS} entries; supply more through a search callback"));
        }
        let mut papers: Vec<Self> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let paper = Self::read(item).map_err(|fault| format!("papers[{index}].{fault}"))?;
            if papers.iter().all(|known| known.id != paper.id) {
                papers.push(paper);
            }
        }
        Ok(papers)
    }

    fn read(item: &Value) -> Result<Self, &'static str> {
        let required = |key| plain(item.at(key), MAX_FIELD).filter(|text| !text.is_empty());
        let id = required("id").ok_or("id must be a number or a string that is not empty")?;
        let title = required("title").ok_or("title must be a string that is not empty")?;
        let authors: Option<Vec<String>> = match item.at("authors") {
            Value::Array(names) => names.iter().take(MAX_AUTHORS).map(|name| plain(name, MAX_FIELD)).collect(),
            names => plain(names, MAX_FIELD).map(|names| names.split([',', ';', '，', '、']).map(one_line).collect()),
        };
        let mut authors = authors.ok_or("authors must be a string or a list of strings")?;
        authors.retain(|name| !name.is_empty());
        let year = match plain(item.at("year"), 4).as_deref() {
            Some("") => None,
            year => {
                let year = year.and_then(|year| year.parse().ok()).filter(|&year: &u16| year >= 1000);
                Some(year.ok_or("year must have four digits")?)
            }
        };
        let r#abstract = plain(item.at("abstract"), MAX_ABSTRACT).ok_or("abstract must be a string")?;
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

    pub fn is_cited_in_full(&self, text: &str, spans: &Spans) -> bool {
        !self.title_places(text, spans).is_empty() || !self.id_places(text, spans).is_empty()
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

/// The papers that a reply cites, in full or briefly.
pub fn cited<'a>(reply: &str, papers: &'a [Paper]) -> Vec<&'a Paper> {
    let spans = Spans::of(reply);
    let has = |phrase: &str| !spans.find(phrase).is_empty();
    let is_brief = |paper: &Paper| {
        paper.names_author(&spans) && (has("et al") || paper.year.is_some_and(|year| has(&year.to_string())))
    };
    papers.iter().filter(|paper| paper.is_cited_in_full(reply, &spans) || is_brief(paper)).collect()
}

/// The papers that bear on the message, for the prompt. Those whose keys are not among `cited` come first.
pub fn for_turn(scene: &Scene, papers: &[Paper], cited: &[u32]) -> Option<String> {
    let (topic, last_topic) = (gist(scene.heard()), gist(scene.said_by(Speaker::Them).next().unwrap_or_default()));
    // A search callback has chosen its few results already, perhaps across languages.
    let floor = usize::from(papers.len() <= 5);
    let mut ranked: Vec<((bool, usize), &Paper)> = Vec::new();
    for paper in papers {
        let (title, summary) = (gist(&paper.title), gist(&paper.r#abstract));
        let score = floor + 4 * topic.shared(&title) + 2 * topic.shared(&summary) + last_topic.shared(&title);
        let rank = (!cited.contains(&paper.key()), score);
        if score > 0 {
            ranked.insert(ranked.partition_point(|(other, _)| *other >= rank), (rank, paper));
        }
    }
    let mut text = String::from(rules::PAPERS.text(Language::English));
    for ((is_new, _), paper) in ranked.iter().take(PAPERS_PER_TURN) {
        let name =
            if *is_new { quoted(&paper.title, usize::MAX) } else { rules::CITED_BEFORE.text(Language::English).into() };
        let finding = quoted(shorten(&paper.r#abstract, SHOWN_ABSTRACT), SHOWN_ABSTRACT);
        text += &format!("\n- {name} ({}): {finding}", paper.brief());
    }
    (!ranked.is_empty() && !topic.is_empty()).then_some(text)
}
