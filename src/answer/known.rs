//! Answers that need no model: the owner's own to the same question, and what code works out.

use super::question::{Question, questions};
use super::work_out::work_out;
use crate::draft::ground::claims;
use crate::knowledge::amount::amounts;
use crate::knowledge::{Extract, meaning};
use crate::rules::answer::{ASKS_HOURS, ASKS_NUMBER, ASKS_PRICE, QUESTION_WORDS};
use crate::text::{self, Language};
use crate::time::Now;
use std::collections::BTreeSet;

/// An answer names at most so many items.
const MOST_SOURCES: usize = 3;

pub struct KnownAnswer {
    pub words: String,
    /// The owner's sentences that it came from.
    pub sources: Vec<String>,
}

/// The same text for two messages that one answer settles. There is none for a message that is not one plain question.
pub fn gist(message: &str, extract: &Extract) -> Option<String> {
    let [question] = &questions(message, extract)[..] else { return None };
    let item = extract.item_asked_about(message);
    point_of(question).filter(|_| !question.is_statement).map(|point| format!("{item:?} {point:?}"))
}

/// The owner's latest answer to this very question about this item.
pub fn remembered(question: &Question, extract: &Extract) -> Option<KnownAnswer> {
    let item = extract.item_asked_about(&question.text);
    let is_gone = item.and_then(|at| extract.knowledge().items.get(at)).is_some_and(|it| !it.stock.is_available());
    // That it is sold, or what it costs now, outranks an answer from before.
    if is_gone || question.said.says(ASKS_PRICE) {
        return None;
    }
    let point = point_of(question)?;
    let is_same = |asked: &str| point_of(&question.about_the_same(asked, extract)).as_ref() == Some(&point);
    let mut answers = extract.statements().iter().rev().filter(|it| it.item.is_none() || it.item == item);
    let answer = answers.find(|it| it.question.as_deref().is_some_and(is_same))?;
    Some(KnownAnswer { words: answer.text.clone(), sources: vec![answer.line()] })
}

pub fn worked_out(question: &Question, extract: &Extract, language: Language, now: Now) -> Option<KnownAnswer> {
    let knowledge = extract.knowledge();
    let words = work_out(question, knowledge, language, now)?;
    let hours = knowledge.hours.iter().map(|opening| opening.written.clone()).filter(|it| words.contains(it));
    let named = if question.items.is_empty() { extract.items_in(&words) } else { question.items.clone() };
    let items = named.iter().filter_map(|&item| knowledge.items.get(item)).map(|item| item.headline());
    let mut sources: Vec<_> =
        if question.said.says(ASKS_HOURS) { hours.collect() } else { items.take(MOST_SOURCES).collect() };
    sources.dedup();
    Some(KnownAnswer { words, sources })
}

/// All that tells this question from another about the same thing.
fn point_of(question: &Question) -> Option<BTreeSet<String>> {
    let text = &question.text;
    let mut point: BTreeSet<_> = question.terms.iter().cloned().collect();
    // "How wide?" and "how tall?" are both about size.
    point.extend(meaning::words(text).into_iter().filter(|word| !meaning::named_aspects(word).is_empty()));
    if point.is_empty() {
        return None;
    }
    point.extend(amounts(text).iter().map(|amount| amount.name()));
    point.extend(text::tokens(text).into_iter().filter(|word| QUESTION_WORDS.has(word)));
    let kinds =
        [question.said.says(ASKS_PRICE), question.said.says(ASKS_NUMBER), claims(text).iter().any(|it| it.denied)];
    point.insert(format!("{kinds:?}"));
    Some(point)
}
