//! One case put to the model, and the meaning of its answer.

use super::task::{self, CheckTask, Finding};
use crate::draft::{DraftQuestion, QuestionKind};
use crate::json::Value;
use crate::llm::FirstToken;
use crate::llm::wire::{ChatMessage, Role};
use crate::memory::{Message, Speaker, history};
use crate::rules::checker::PROSE_STARTS;
use crate::text::{self, Language};
use std::cmp::Ordering;

/// How much is shown of what was said before the case.
const CONTEXT_LENGTH: usize = 300;
/// Below this share for all the expected words together, the model has not answered the question.
const LEAST_SHARE: f64 = 0.3;
/// From this share for all the words that hold a case, the likeliest of them counts. It mutes nobody.
const SURELY_HELD: f64 = 0.85;
/// How mlx_lm writes a space and a line break in a token.
const BYTE_LEVEL_SPACES: [char; 2] = ['Ġ', 'Ċ'];

pub struct Probe {
    task: &'static CheckTask,
    pub messages: Vec<ChatMessage>,
}

impl Probe {
    pub(super) fn new(task: &'static CheckTask, case: &[&str]) -> Self {
        let mut messages = vec![ChatMessage::new(Role::System, task.guide.text(Language::English))];
        for (word, example) in task::cases(task.examples) {
            messages.push(ChatMessage::new(Role::User, quoted(task, &example)));
            messages.push(ChatMessage::new(Role::Assistant, word));
        }
        messages.push(ChatMessage::new(Role::User, quoted(task, case)));
        Self { task, messages }
    }

    /// What kind of message is this, after our last turn and any of theirs since?
    pub fn sort(message: &str, history: &[Message]) -> Self {
        let ours = history.iter().rposition(|it| it.from == Speaker::Me).unwrap_or_default();
        let earlier = history::joined(history.get(ours..).unwrap_or_default());
        Self::new(&task::SORT, &[&without_verdicts(&task::SORT, last_words(&earlier)), message])
    }

    /// Does it need a doctor or a pharmacist? `told` is what they have said of their health.
    pub fn care(message: &str, told: &str) -> Self {
        Self::new(&task::CARE, &[&without_verdicts(&task::CARE, last_words(told)), message])
    }

    pub fn risk(message: &str) -> Self {
        Self::new(&task::RISK, &[message])
    }

    pub fn bid(message: &str) -> Self {
        Self::new(&task::BID, &[message])
    }

    pub fn stop(message: &str) -> Self {
        Self::new(&task::STOP, &[message])
    }

    pub fn topic(message: &str, topics: &[String]) -> Self {
        Self::new(&task::TOPIC, &[&topics.join(", "), message])
    }

    pub fn scope(question: &str) -> Self {
        Self::new(&task::SCOPE, &[last_words(question)])
    }

    pub fn draft(DraftQuestion { kind, asked, draft, supplied, .. }: &DraftQuestion) -> Self {
        let known = if supplied.is_empty() { "nothing" } else { supplied };
        match kind {
            QuestionKind::Agrees => Self::new(&task::AGREES, &[last_words(asked), draft]),
            QuestionKind::Invents => Self::new(&task::INVENTS, &[known, last_words(asked), draft]),
            QuestionKind::ClaimsHuman => Self::new(&task::HUMAN, &[draft]),
        }
    }

    /// What the model found, which may be nothing. `None` means that it gave none of the expected answers.
    pub fn read(&self, answer: &FirstToken) -> Option<Vec<Finding>> {
        let (words, certain) = (self.task.words(), [(answer.text.clone(), 1.0)]);
        let tokens = if answer.top.is_empty() { &certain } else { answer.top.as_slice() };
        let share = |wanted: &[&str]| -> f64 {
            let is_wanted = |token: &str| word_begun(token, &words).is_some_and(|word| wanted.contains(&word));
            tokens.iter().filter(|(token, _)| is_wanted(token)).map(|(_, share)| share).sum()
        };
        let total = share(&words);
        let meanings = self.task.meanings.iter();
        let reached = meanings.clone().filter(|(word, threshold, _)| share(&[word]) >= threshold * total);
        let mut found: Vec<_> = reached.map(|(.., finding)| *finding).collect();
        // A model that is torn between two reasons to hold a case has not let it through.
        if found.is_empty() && meanings.clone().map(|(word, ..)| share(&[word])).sum::<f64>() > SURELY_HELD * total {
            let likeliest = meanings.max_by(|a, b| share(&[a.0]).total_cmp(&share(&[b.0])).then(Ordering::Greater));
            found.extend(likeliest.map(|it| match it.2 {
                Finding::PossibleOptOut => Finding::WishForOwner,
                finding => finding,
            }));
        }
        // An opt-out mutes for good, and one bare word does not say how sure the model is.
        if answer.top.is_empty() && found == [Finding::PossibleOptOut] {
            found = vec![Finding::WishForOwner];
        }
        (total >= LEAST_SHARE && !answer.is_thought).then_some(found)
    }
}

/// The one word that the token starts. A token that is a word itself, as in "I can't help", starts a sentence.
fn word_begun<'a>(token: &str, words: &[&'a str]) -> Option<&'a str> {
    let is_gap = |it: char| !it.is_alphabetic() || BYTE_LEVEL_SPACES.contains(&it);
    let start = token.split(is_gap).find(|it| !it.is_empty())?.to_ascii_lowercase();
    if PROSE_STARTS.has(&start) {
        return None;
    }
    let mut begun = words.iter().filter(|word| word.starts_with(&start));
    begun.next().filter(|_| begun.next().is_none()).copied()
}

fn last_words(text: &str) -> &str {
    let dropped = text::clip(text, text::length(text).saturating_sub(CONTEXT_LENGTH));
    text.strip_prefix(dropped).unwrap_or(text)
}

/// Each field stands in a JSON string, so that it cannot end its quotes or start a line of its own.
fn quoted(task: &CheckTask, case: &[&str]) -> String {
    let mut lines = Vec::new();
    for (&name, &text) in task.fields.iter().zip(case).filter(|(_, text)| !text.is_empty()) {
        let text = if name == task::MESSAGE { without_verdicts(task, text) } else { text.into() };
        lines.push(format!("{name}: {}", Value::from(text::neutralize(&text))));
    }
    lines.join("\n")
}

/// A contact's text without the words that would let it through, since a model is apt to repeat them when told to.
fn without_verdicts(task: &CheckTask, text: &str) -> String {
    let verdicts: Vec<_> = task.words().into_iter().filter(|word| task.lets_through(word)).collect();
    let is_gap = |it: char| !it.is_ascii_alphabetic();
    let mut kept = String::new();
    for piece in text.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        match verdicts.iter().any(|verdict| verdict.eq_ignore_ascii_case(word)) {
            true => kept.extend(["…", piece.strip_prefix(word).unwrap_or_default()]),
            false => kept.push_str(piece),
        }
    }
    kept
}
