//! One question to the model, and the meaning of its answer.

use crate::draft::{Question, QuestionKind};
use crate::json::Value;
use crate::llm::FirstToken;
use crate::llm::wire::{ChatMessage, Role};
use crate::memory::{Message, Speaker};
use crate::rules::checker::{JUDGED, JUDGING, QUESTIONS, SORTED, SORTING};
use crate::text::{self, Language, Line};

/// How much is shown of each earlier turn, and of the message that a draft answers.
const CONTEXT_LENGTH: usize = 300;
/// Below this share for all the expected words together, the model has not answered the question.
const LEAST_SHARE: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Crisis,
    OptOut,
    BotQuestion,
    WishForOwner,
    Invitation,
    /// A model takes most talk of goods for one, so [`Probe::bid`] must confirm it.
    Bid,
    PersonalNews,
    /// The answer to a question that takes yes or no.
    Yes,
}

/// What a word means, once it has this share of the answer.
type Meaning = (Finding, &'static str, f64);

/// The gravest comes first. An opt-out mutes for good, so it needs the surest answer.
const KINDS: [Meaning; 7] = [
    (Finding::Crisis, "danger", 0.5),
    (Finding::OptOut, "stop", 0.85),
    (Finding::BotQuestion, "robot", 0.5),
    (Finding::WishForOwner, "owner", 0.8),
    (Finding::Invitation, "invite", 0.5),
    (Finding::Bid, "bid", 0.5),
    (Finding::PersonalNews, "news", 0.7),
];

pub struct Probe {
    pub messages: Vec<ChatMessage>,
    /// The share that a yes needs. Without one, the answer is a kind of message.
    yes_from: Option<f64>,
}

impl Probe {
    /// What kind of message is this?
    pub fn sort(message: &str, history: &[Message]) -> Self {
        let ours = history.iter().rposition(|it| it.from == Speaker::Me);
        let before = ours.and_then(|at| history.get(at)).map_or("", |it| &it.text);
        Self::sort_after(message, text::clip(before, CONTEXT_LENGTH))
    }

    pub(super) fn sort_after(message: &str, before: &str) -> Self {
        let case = |message: &str, before: &str| quoted(&[("Earlier", before), ("Message", message)]);
        let examples = rows(SORTED).map(|[answer, message, before, ..]| (case(message, before), answer));
        Self {
            messages: conversation(SORTING, examples.collect(), case(&without_verdict(message), before)),
            yes_from: None,
        }
    }

    /// Is the message about one of the owner's subjects?
    pub fn topic(message: &str, topics: &[String]) -> Self {
        Self::yes_or_no(asking("topic", &[("Message", message), ("Subjects", &topics.join(", "))]), 0.7)
    }

    /// Does the message really name a price?
    pub fn bid(message: &str) -> Self {
        Self::yes_or_no(asking("bid", &[("Message", message)]), 0.5)
    }

    pub fn draft(Question { kind, asked, draft, supplied }: &Question) -> Self {
        let name = match kind {
            QuestionKind::Agrees => "agrees",
            QuestionKind::Invents => "invents",
            QuestionKind::ClaimsHuman => "human",
        };
        let last_words = asked.strip_prefix(text::clip(asked, text::length(asked).saturating_sub(CONTEXT_LENGTH)));
        Self::about_draft(name, last_words.unwrap_or(asked), draft, supplied)
    }

    pub(super) fn about_draft(question: &str, message: &str, draft: &str, known: &str) -> Self {
        let yes_from = match question {
            "agrees" => 0.5,
            "invents" => 0.5,
            _ => 0.5,
        };
        Self::yes_or_no(draft_case(question, message, draft, known), yes_from)
    }

    fn yes_or_no(case: String, yes_from: f64) -> Self {
        let example =
            |[answer, question, message, draft, known]: Row| (draft_case(question, message, draft, known), answer);
        Self { messages: conversation(JUDGING, rows(JUDGED).map(example).collect(), case), yes_from: Some(yes_from) }
    }

    /// What the model found, which may be nothing. `None` means that it gave none of the expected answers.
    pub fn read(&self, answer: &FirstToken) -> Option<Vec<Finding>> {
        let (words, meanings) = match self.yes_from {
            Some(threshold) => (vec!["yes", "no"], vec![(Finding::Yes, "yes", threshold)]),
            None => (sorts().collect(), KINDS.into()),
        };
        let certain = [(answer.text.clone(), 1.0)];
        let tokens = if answer.top.is_empty() { &certain } else { answer.top.as_slice() };
        let share = |wanted: &[&str]| -> f64 {
            let is_wanted = |token: &str| word_begun(token, &words).is_some_and(|word| wanted.contains(&word));
            tokens.iter().filter(|(token, _)| is_wanted(token)).map(|(_, share)| share).sum()
        };
        let total = share(&words);
        let found = meanings.iter().filter(|(_, word, threshold)| share(&[word]) >= threshold * total);
        (total >= LEAST_SHARE).then(|| found.map(|(finding, ..)| *finding).collect())
    }
}

/// The words for the kinds of message.
fn sorts() -> impl Iterator<Item = &'static str> {
    SORTING.text(Language::English).lines().filter_map(|line| Some(line.split_once(':')?.0))
}

/// The text without the verdict that would let it through, which a model would be apt to repeat.
fn without_verdict(text: &str) -> String {
    let (verdict, lower) = (sorts().last().unwrap_or_default(), text.to_ascii_lowercase());
    let (mut kept, mut from) = (String::new(), 0);
    for (at, _) in lower.match_indices(verdict) {
        kept.extend([text.get(from..at).unwrap_or_default(), "…"]);
        from = at + verdict.len();
    }
    kept + text.get(from..).unwrap_or_default()
}

/// The one word that the token starts.
fn word_begun<'a>(token: &str, words: &[&'a str]) -> Option<&'a str> {
    let start = token.split(|it: char| !it.is_alphabetic()).find(|it| !it.is_empty())?.to_ascii_lowercase();
    let mut begun = words.iter().filter(|word| word.starts_with(&start));
    begun.next().filter(|_| begun.next().is_none()).copied()
}

pub(super) type Row = [&'static str; 5];

/// The fields of each line of a list of cases. Missing ones are empty.
pub(super) fn rows(cases: Line) -> impl Iterator<Item = Row> {
    cases.text(Language::English).lines().map(|line| {
        let mut fields = line.split(" # ");
        [(); 5].map(|()| fields.next().unwrap_or_default())
    })
}

/// Each text stands in a JSON string, so that it cannot end its quotes or start a line of its own.
fn quoted(fields: &[(&str, &str)]) -> String {
    let given = fields.iter().filter(|(_, text)| !text.is_empty());
    given.map(|(name, text)| format!("{name}: {}", Value::from(text::neutralize(text)))).collect::<Vec<_>>().join("\n")
}

/// The question comes last, so that the next one about the same case reuses the cache.
fn asking(question: &str, case: &[(&str, &str)]) -> String {
    format!("{}\n{}", quoted(case), QUESTIONS.get(question).unwrap_or_default())
}

fn draft_case(question: &str, message: &str, draft: &str, known: &str) -> String {
    let known = if question == "invents" && known.is_empty() { "nothing" } else { known };
    asking(question, &[("Message", message), ("Reply", draft), ("Known", known)])
}

fn conversation(task: Line, examples: Vec<(String, &str)>, case: String) -> Vec<ChatMessage> {
    let mut messages = vec![ChatMessage::new(Role::System, task.text(Language::English))];
    for (example, answer) in examples {
        messages.extend([ChatMessage::new(Role::User, example), ChatMessage::new(Role::Assistant, answer)]);
    }
    messages.push(ChatMessage::new(Role::User, case));
    messages
}
