//! Holds a draft to the profile's rules, whatever the model made of them.

use super::citations;
use super::intake::Need;
use crate::profile::cases::{Casebook, Source};
use crate::rules::legal as rules;
use crate::text::{self, Language, Phrases};

/// The draft as it may be sent, in at most `limit` characters. `found` is what the searches for this reply returned.
pub fn review(draft: &str, message: &str, cases: &Casebook, needs: &[&Need], found: &[Source], limit: usize) -> String {
    let language = Language::of(message);
    let no_answer = rules::NO_SOURCE.text(language);
    let known: Vec<_> = found.iter().chain(&cases.sources).collect();
    let allowed = |sentence: &&str| {
        let words = Phrases::of(sentence);
        citations::cited(sentence, &known).is_some() && !words.has(rules::ADVICE) && !words.has(rules::DEADLINE)
    };
    let kept: String = statements(draft).into_iter().filter(allowed).collect();
    let needs = if Phrases::of(message).has(rules::FAREWELL) { &[] } else { needs };

    // What is added depends on what is left of the draft, and takes room from it in turn.
    let mut body = text::shorten(kept.trim(), limit);
    loop {
        let asks = needs.iter().any(|need| need.is_asked_in(body));
        let question = needs.first().filter(|_| !asks).map(|need| need.question.text(language));
        let mut used = citations::cited(body, &known).unwrap_or_default();
        if used.is_empty() {
            used.extend(found.first());
        }
        let opening = if body.is_empty() && question.is_none() && used.is_empty() { no_answer } else { body };
        let asking = [opening, question.unwrap_or_default()].join(if language == Language::Chinese { "" } else { " " });
        for with_links in [true, false] {
            let reply = format!("{}{}", asking.trim(), credits(&used, body, with_links, language));
            if text::length(reply.trim()) <= limit {
                return reply.trim().into();
            }
        }
        if body.is_empty() {
            return text::shorten(question.unwrap_or(no_answer), limit).into();
        }
        let last = statements(body).pop().unwrap_or(body);
        body = body.strip_suffix(last).unwrap_or_default().trim_end();
    }
}

/// The sentences, with `s. 94` and the like kept in one piece.
fn statements(draft: &str) -> Vec<&str> {
    let mut statements = Vec::new();
    let (mut start, mut end) = (0, 0);
    for sentence in text::sentences(draft) {
        end += sentence.len();
        let last_word = sentence.strip_suffix(". ").and_then(|body| body.rsplit([' ', '(']).next());
        let number_follows = draft.get(end..).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if !(number_follows && last_word.is_some_and(|word| word.len() <= 3)) {
            statements.extend(draft.get(start..end));
            start = end;
        }
    }
    statements
}

/// A line for each source that the body does not link to, then the attributions.
fn credits(used: &[&Source], body: &str, with_links: bool, language: Language) -> String {
    let (mut links, mut attributions) = (String::new(), String::new());
    for Source { title, url, attribution, .. } in used {
        let line = format!("\n{}", rules::SEARCH_RESULT.fill(language, &[("title", title), ("url", url)]));
        if (with_links || body.is_empty()) && !body.contains(url) && !links.contains(&line) {
            links += &line;
        }
        if !attributions.contains(attribution) && !body.contains(attribution) {
            attributions.extend([" ", attribution]);
        }
    }
    if used.is_empty() { String::new() } else { links + "\n" + rules::CAVEAT.text(language) + &attributions }
}
