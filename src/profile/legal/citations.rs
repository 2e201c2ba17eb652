//! Tells whether a sentence cites anything beyond the sources that searches returned.

use crate::profile::cases::Source;
use crate::rules::legal as rules;
use crate::text::{self, Phrases};

const DOMAINS: [&str; 5] = [".uk", ".com", ".org", ".net", ".gov"];

/// The sources that the sentence cites, or `None` if it cites anything else.
pub fn cited<'a>(sentence: &str, known: &[&'a Source]) -> Option<Vec<&'a Source>> {
    let (mut used, mut prose) = (Vec::new(), String::new());
    for piece in sentence.split_inclusive(|c: char| !c.is_ascii_graphic() || "()<>\"".contains(c)) {
        let link = piece.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        if link.contains("://") || link.starts_with("www.") || DOMAINS.iter().any(|domain| link.contains(domain)) {
            used.push(*known.iter().find(|source| address(&source.url) == address(link))?);
        } else {
            prose.push_str(piece);
        }
    }
    let mut left = words(&prose);
    for &source in known {
        let title = words(source.title.trim_start_matches("The "));
        let undated = title.split_last().filter(|(last, _)| is_number(last)).map_or(&[][..], |(_, name)| name);
        let by_name =
            strike(&mut left, &title, false) | strike(&mut left, undated, true) | strike_parties(&mut left, &title);
        if strike(&mut left, &words(&source.citation), false) || by_name {
            used.push(source);
        }
    }
    let names_a_law = rules::STATUTE_TITLE_ENDS.iter().any(|end| prose.contains(end));
    (!(names_a_law || has_citation(&left) || Phrases::of(&prose).has(rules::ARTICLE))).then_some(used)
}

fn address(link: &str) -> &str {
    link.rsplit("://").next().unwrap_or(link).trim_start_matches("www.").trim_end_matches('/')
}

/// The Latin words, with their capitals. A year in square brackets keeps the first, since that marks a law report.
fn words(text: &str) -> Vec<&str> {
    let with_bracket = |word: &text::Token| text.get(word.span.start.checked_sub(1)?..word.span.end);
    let latin = text::spans(text).into_iter().filter(|word| !word.text.starts_with(text::is_cjk));
    latin.filter_map(|word| with_bracket(&word).filter(|it| is_report_year(it)).or(text.get(word.span))).collect()
}

fn is_report_year(word: &str) -> bool {
    word.strip_prefix('[').is_some_and(|year| year.len() == 4 && is_number(year))
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
}

fn is_versus(word: &str) -> bool {
    rules::VERSUS.has(&word.to_ascii_lowercase())
}

/// Stands for a word that a source accounts for.
const STRUCK: &str = "_";

/// Strikes out each mention of the name, and says whether there was one. An `undated` name with a year after it is
/// another statute.
fn strike(words: &mut [&str], name: &[&str], undated: bool) -> bool {
    let mut found = false;
    for at in (0..words.len()).filter(|_| !name.is_empty()) {
        let is_dated = undated && words.get(at + name.len()).is_some_and(|next| is_number(next));
        if let Some(mention) = words.get_mut(at..at + name.len())
            && !is_dated
            && mention.iter().zip(name).all(|(a, b)| a.eq_ignore_ascii_case(b))
        {
            mention.fill(STRUCK);
            found = true;
        }
    }
    found
}

/// Strikes out the `v` of a short name, such as `Smith v Acme` for `J Smith v Acme Holdings Ltd`.
fn strike_parties(words: &mut [&str], title: &[&str]) -> bool {
    let Some((first, second)) = title.iter().position(|word| is_versus(word)).and_then(|at| title.split_at_checked(at))
    else {
        return false;
    };
    let among = |party: &[&str], word: &str| party.iter().any(|known| known.eq_ignore_ascii_case(word));
    let mut found = false;
    for at in 0..words.len() {
        if let Some([before, versus, after]) = words.get_mut(at..at + 3)
            && is_versus(versus)
            && among(first, before)
            && among(second, after)
        {
            (*versus, found) = (STRUCK, true);
        }
    }
    found
}

fn has_citation(words: &[&str]) -> bool {
    let is_name = |word: &str| is_capitalised(word) && !rules::DETERMINERS.has(&word.to_ascii_lowercase());
    let named = words.iter().zip(words.iter().skip(1)).any(|(&word, &next)| {
        (is_name(word) && is_capitalised(next) && rules::STATUTES.has(&next.to_ascii_lowercase()))
            || (is_versus(word) && is_capitalised(next))
            // An abbreviated statute, as in `ERA 1996`.
            || (word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase()) && next.len() == 4 && is_number(next))
    });
    let is_section = |word: &str| word.strip_prefix('s').is_some_and(is_number);
    let phrases = Phrases { tokens: words.iter().map(|word| word.to_ascii_lowercase()).collect() };
    named || words.iter().any(|word| is_report_year(word) || is_section(word)) || phrases.has(rules::CITATION)
}
