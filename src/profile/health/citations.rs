//! Citations. Code writes the one of the paper that it picked, and no other source goes out.

use super::papers::Paper;
use crate::draft::edit::{Splice, drop_asides, drop_sentences, in_order, keep_line_break};
use crate::draft::wording::{gist, size};
use crate::draft::{Draft, Spans};
use crate::memory::Speaker;
use crate::profile::Heard;
use crate::rules::{health, health_citations as rules};
use crate::text::{Language, Phrases, is_cjk, sentences, tokens};

const TITLE_OPENS: [char; 8] = ['"', '“', '‘', '\'', '《', '「', '*', '_'];
const TITLE_CLOSES: [char; 8] = ['"', '”', '’', '\'', '》', '」', '*', '_'];

/// The reply without its line of citation, and that line.
pub fn split(reply: &str) -> (&str, Option<&str>) {
    let is_citation = |line: &str| health::SOURCE.wordings().any(|start| line.starts_with(start));
    match reply.trim().rsplit_once('\n') {
        Some((body, last)) if is_citation(last) => (body, Some(last)),
        _ => (reply.trim(), None),
    }
}

/// What the model wrote of a reply.
pub fn own_words(reply: &str) -> &str {
    health::SEE_A_DOCTOR.wordings().fold(split(reply).0, str::trim_end_matches).trim_end()
}

/// Answers "which study was that from?" from the citation under our last reply, in its fullest form.
pub fn last_source(heard: &Heard) -> Option<String> {
    if !Phrases::of(heard.message).has(rules::ASKS_SOURCE) {
        return None;
    }
    let language = Language::of(heard.message);
    let ours = || heard.history.iter().filter(|it| it.from == Speaker::Me).map(|it| split(&it.text).1);
    let Some(last) = ours().next_back()? else { return Some(rules::NO_STUDY.text(language).into()) };
    let fullest = ours().flatten().rfind(|line| line.starts_with(last) && line.contains('“')).unwrap_or(last);
    Some([rules::FROM_THIS_STUDY.text(language), fullest].join("\n"))
}

/// A draft that will stand above the paper's citation. It loses what it credits to research and the paper does not
/// say, and its own mentions of the title or id become brief ones.
pub fn borne_out(draft: &Draft, paper: &Paper, message: &str) -> String {
    let mut is_unfounded = |it: &str| Phrases::of(it).has(rules::RESEARCH) && !paper.bears_out(it, message);
    let text = drop_sentences(draft, &mut is_unfounded);
    shorten_ids(&shorten_titles(&text, &Spans::of(&text), paper), paper).trim_end().into()
}

fn shorten_titles(text: &str, spans: &Spans, paper: &Paper) -> String {
    let name = short_name(text, spans, paper);
    let mut splice = Splice::of(text);
    for mut place in paper.title_places(text, spans) {
        // The title's own stop, or an American comma, may stand inside the quotes.
        let after = Spans::around(text, &place).2;
        let inner_stop = after.strip_prefix(['.', ',', '?']).filter(|rest| rest.starts_with(TITLE_CLOSES));
        place.end += usize::from(inner_stop.is_some());
        splice.cut(&place, &TITLE_OPENS, &TITLE_CLOSES);
        let lead = splice.written.trim_end_matches([' ', ',', ':', '，']);
        if lead.strip_suffix([')', '）']).is_some_and(|lead| lead.ends_with(|c: char| c.is_ascii_digit())) {
            // "Lee (2020)" stands right before it, and is the brief form already.
            splice.written.truncate(lead.len());
        } else {
            write_name(&mut splice, &name);
        }
        if inner_stop.is_some() {
            splice.written.extend(after.chars().next().filter(|&stop| stop != '?'));
        }
    }
    splice.finish()
}

fn shorten_ids(text: &str, paper: &Paper) -> String {
    let spans = Spans::of(text);
    let name = short_name(text, &spans, paper);
    let mut splice = Splice::of(text);
    for place in paper.id_places(text, &spans) {
        let (before, _, after) = Spans::around(text, &place);
        if before.ends_with(['[', '(', '【', '（']) && after.starts_with([']', ')', '】', '）']) {
            splice.cut(&place, &['[', '(', '【', '（', ' '], &[']', ')', '】', '）']);
            if !splice.is_at_sentence_start() && paper.names_author(&spans) {
                continue;
            }
            splice.written.push(' ');
            if !splice.is_at_sentence_start() && !paper.brief().is_empty() {
                splice.written.extend(["(", &paper.brief(), ")"]);
                continue;
            }
        } else {
            splice.cut(&place, &[], &[]);
        }
        write_name(&mut splice, &name);
    }
    splice.finish()
}

fn short_name(text: &str, spans: &Spans, paper: &Paper) -> String {
    let (language, brief) = (Language::of(text), paper.brief());
    if brief.is_empty() || paper.names_author(spans) {
        return rules::THAT_STUDY.text(language).to_owned();
    }
    rules::THE_STUDY.fill(language, &[("paper", &brief)])
}

fn write_name(splice: &mut Splice, name: &str) {
    let capital = name.strip_prefix('t').filter(|_| splice.is_at_sentence_start());
    splice.written.extend(capital.map_or(["", name], |rest| ["T", rest]));
}

/// Drops each source that was not supplied: its brackets where the sentence stands without them, else the sentence.
pub fn without_invented(text: &str, papers: &[Paper], knowledge: &str) -> String {
    let sources = Sources { papers, knowledge: Spans::of(knowledge) };
    let mut kept = String::new();
    for passage in passages(text, &blank_supplied(text, papers)) {
        // A model copies the line of citation from earlier replies.
        if health::SOURCE.wordings().any(|start| passage.trim_start().starts_with(start)) {
            continue;
        }
        if !sources.is_invented(&passage) {
            kept += &passage;
            continue;
        }
        // In "Lee (2020) found", the brackets hold only half of the citation.
        let bare = drop_asides(&passage, &|aside| {
            let is_year_alone = matches!(tokens(aside).as_slice(), [year] if year.len() == 4);
            !is_year_alone && sources.is_invented(aside)
        });
        if sources.is_invented(&bare) || Phrases::of(&bare).has(rules::RESEARCH) || size(&bare) < 3 {
            keep_line_break(&mut kept, &passage);
        } else {
            kept += &bare;
        }
    }
    drop_empty_heading(kept, text)
}

/// "References:" with nothing left under it.
fn drop_empty_heading(kept: String, original: &str) -> String {
    match kept.trim_end().rsplit_once('\n') {
        Some((body, last)) if kept != original && last.trim_end_matches('*').ends_with([':', '：']) => body.to_owned(),
        _ => kept,
    }
}

/// The text with each supplied title and id overwritten, byte for byte, so that what is left can be judged alone.
fn blank_supplied(text: &str, papers: &[Paper]) -> String {
    let spans = Spans::of(text);
    let places = papers.iter().flat_map(|paper| [paper.title_places(text, &spans), paper.id_places(text, &spans)]);
    let mut blanked = text.to_owned();
    for place in in_order(places.flatten()) {
        blanked.replace_range(place.clone(), &"_".repeat(place.len()));
    }
    blanked
}

/// Sentences, but a title is never split, and a reference such as "Lee, A. (2020). Title. Journal." is one passage.
fn passages(text: &str, blanked: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    let (mut at, mut in_reference, mut in_title, mut after_initial) = (0, false, false, false);
    for sentence in sentences(blanked) {
        let original = text.get(at..at + sentence.len()).unwrap_or_default();
        at += sentence.len();
        in_reference |= after_initial && sentence.starts_with(['(', '&']);
        match found.last_mut() {
            Some(passage) if in_reference || in_title => *passage += original,
            _ => found.push(original.to_owned()),
        }
        let line_goes_on = !sentence.ends_with('\n');
        in_reference &= line_goes_on;
        in_title = line_goes_on && in_title != (sentence.matches(['"', '“', '”', '《', '》']).count() % 2 == 1);
        after_initial = sentence.strip_suffix(". ").is_some_and(|body| body.ends_with(char::is_uppercase));
    }
    found
}

/// Everything that the model was given to cite from.
struct Sources<'a> {
    papers: &'a [Paper],
    knowledge: Spans,
}

impl Sources<'_> {
    fn is_invented(&self, passage: &str) -> bool {
        let text = blank_supplied(passage, self.papers);
        let phrases = Phrases::of(&text);
        let is_research = phrases.has(rules::RESEARCH);
        let unknown = |patterns: &str| {
            let found = phrases.find(patterns).and_then(|found| phrases.tokens.get(found));
            found.is_some_and(|words| !self.contain(&words.join(" ")))
        };
        unknown(rules::IDENTIFIER.as_ref())
            || unknown(rules::JOURNALS.as_ref())
            || self.has_unknown_doi(&text)
            || has_reference_mark(&text)
            || self.has_unknown_title(&text, is_research)
            || self.has_unknown_author(&text, is_research)
    }

    fn contain(&self, phrase: &str) -> bool {
        let is_in = |text: &str| !Spans::of(text).find(phrase).is_empty();
        !self.knowledge.find(phrase).is_empty()
            || self.papers.iter().any(|paper| is_in(&paper.title) || is_in(&paper.r#abstract))
    }

    fn has_unknown_doi(&self, text: &str) -> bool {
        text.split(' ').filter_map(|word| word.split_once("10.")).any(|(_, doi)| {
            let registrant = doi.split_once('/').map_or("", |(registrant, _)| registrant);
            registrant.len() >= 4 && registrant.bytes().all(|byte| byte.is_ascii_digit()) && !self.contain(doi)
        })
    }

    fn has_unknown_title(&self, text: &str, is_research: bool) -> bool {
        [('《', '》'), ('“', '”'), ('「', '」'), ('"', '"'), ('‘', '’'), ('*', '*')].iter().any(|&(open, close)| {
            text.split([open, close]).skip(1).step_by(2).any(|title| {
                let capitals = title.split(' ').filter(|word| word.starts_with(char::is_uppercase)).count();
                let is_title = match open {
                    '《' => size(title) > 0,
                    '*' => is_research && capitals >= 3,
                    _ => capitals >= 3 || (is_research && size(title) >= 3),
                };
                is_title && !self.contain(title)
            })
        })
    }

    /// Looks at each year, each "et al." and each "study by", and asks for a paper that fits.
    fn has_unknown_author(&self, text: &str, is_research: bool) -> bool {
        let places = Spans::of(text).places;
        let word = |index: usize| places.get(index).map_or("", |place| Spans::around(text, place).1);
        places.iter().enumerate().any(|(index, place)| {
            let back = |steps: usize| word(index.wrapping_sub(steps));
            let is_name = |name: &str| name.starts_with(char::is_uppercase) && !gist(name).is_empty();
            let next = Phrases::of(&[word(index), word(index + 1)].join(" "));
            if next.has(rules::AND_OTHERS) || (is_research && next.has(rules::PERHAPS_OTHERS)) {
                return !self.have(back(1), None);
            }
            if word(index) == "by" && is_name(word(index + 1)) && Phrases::of(back(1)).has(rules::RESEARCH) {
                return !self.have(word(index + 1), None) && !self.have(word(index + 2), None);
            }
            let Ok(year @ 1900..2100) = word(index).trim_end_matches(['a', 'b']).parse::<u16>() else { return false };
            if Phrases::of(&[word(index + 1), word(index + 2)].join(" ")).has(rules::UNIT) {
                return false;
            }
            let (before, _, after) = Spans::around(text, place);
            let is_bracketed = after.starts_with([')', '）']);
            let others =
                Phrases::of(&[back(2), back(1)].join(" ")).find(rules::AFTER_AUTHOR).map_or(0, |words| words.len());
            // As in "Lee, A. (2020)".
            let has_initial = is_bracketed && back(1).len() == 1 && back(2).len() > 1;
            let name = back(1 + others + usize::from(has_initial));
            let is_named = (is_name(name) && !Phrases::of(name).has(rules::CALENDAR))
                || (name.starts_with(is_cjk) && is_bracketed && !before.ends_with(is_cjk));
            let stands_alone = is_bracketed && before.ends_with(". (");
            (is_named || is_research || stands_alone) && !self.have(if is_named { name } else { "" }, Some(year))
        })
    }

    /// Whether a supplied source has this author, if one is named, and this year, if one is given.
    fn have(&self, name: &str, year: Option<u16>) -> bool {
        let is_in = |spans: &Spans| name.is_empty() || !spans.find(name).is_empty();
        let fits =
            |paper: &Paper| (year.is_none() || year == paper.year) && is_in(&Spans::of(&paper.authors.join(" ")));
        let is_known_year = year.is_none_or(|year| !self.knowledge.find(&year.to_string()).is_empty());
        self.papers.iter().any(fits) || (is_known_year && is_in(&self.knowledge))
    }
}

/// `[3]`, `[1, 2]` or `[P7]`.
fn has_reference_mark(text: &str) -> bool {
    text.split(['[', '【']).skip(1).filter_map(|rest| rest.split_once([']', '】'])).any(|(mark, _)| {
        let is_key = |key: &str| key.trim().is_ascii() && !key.trim().contains(' ');
        mark.contains(|c: char| c.is_ascii_digit()) && mark.split([',', '，', '–']).all(is_key)
    })
}
