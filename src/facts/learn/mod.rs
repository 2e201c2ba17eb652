//! Learns facts about a contact from one of their messages.
//!
//! A small model is good at pointing to a value, and bad at naming it or at knowing when there is none. So the model
//! only proposes. A fact is kept where the contact's own wording states it, and that wording gives its key, its
//! value and its quote. Nothing that the model made up can be stored.

mod rules;
mod statement;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use crate::facts::book::Fact;
use crate::json::{self, Lookup, Value};
use crate::llm::wire::{ChatMessage, Request, Role};
use crate::text;
pub(super) use rules::ORDERS;
use statement::Statement;

const INSTRUCTION: &str = "List the lasting facts that the writer states about themselves, as JSON. \
    Copy each value from the message. Leave out jokes, wishes, moods, orders and other people.";

const EXAMPLES: [(&str, &str); 4] = [
    ("hi, I'm Ingrid and I work as a florist", r#"{"key":"name","value":"Ingrid"},{"key":"job","value":"florist"}"#),
    ("can't eat that, I'm allergic to sesame", r#"{"key":"allergy","value":"sesame"}"#),
    ("我住在青岛", r#"{"key":"city","value":"青岛"}"#),
    ("my parrot Kiwi woke me up again", r#"{"key":"parrot","value":"Kiwi"}"#),
];

const SCHEMA: &str = r#"{"type":"object","properties":{"facts":{"type":"array","maxItems":3,"items":{"type":"object",
"properties":{"key":{"type":"string"},"value":{"type":"string"}},"required":["key","value"],
"additionalProperties":false}}},"required":["facts"],"additionalProperties":false}"#;

/// How much of a message the model reads. Of a longer one, it reads only the sentences that may hold a fact.
const MAX_SHOWN: usize = 500;
const MAX_PROPOSALS: usize = 12;

/// What to ask the model, or `None` when the message has nothing to learn.
pub fn request(message: &str) -> Option<Request> {
    let promising: Vec<_> = Statement::all(message).iter().filter(|it| it.is_promising()).map(|it| it.text).collect();
    if promising.is_empty() {
        return None;
    }
    let shown = text::one_line(&if text::length(message) <= MAX_SHOWN { message.into() } else { promising.join(" ") });
    let mut messages = vec![ChatMessage::new(Role::System, INSTRUCTION)];
    for (example, facts) in EXAMPLES {
        messages.push(ChatMessage::new(Role::User, example));
        messages.push(ChatMessage::new(Role::Assistant, format!(r#"{{"facts":[{facts}]}}"#)));
    }
    messages.push(ChatMessage::new(Role::User, text::neutralize(text::shorten(&shown, MAX_SHOWN))));
    Some(Request { messages, schema: json::parse(SCHEMA).ok(), max_tokens: 80, ..Request::default() })
}

/// The facts in the model's answer that the message bears out. Store them with
/// [`FactBook::learn`](crate::facts::book::FactBook::learn), so that a second allergy does not replace the first.
pub fn facts(message: &str, answer: &str) -> Vec<Fact> {
    let plain = |text: &str| text::normalize(&text::one_line(text));
    let said = plain(message);
    let mut proposals = proposals(answer);
    proposals.retain(|proposal| said.contains(plain(&proposal.quote).trim_end_matches(['.', '。'])));
    let mut facts: Vec<Fact> = Vec::new();
    for fact in Statement::all(message).iter().flat_map(|statement| statement.facts(&proposals)) {
        if !facts.iter().any(|known| known.value == fact.value) {
            facts.push(fact);
        }
    }
    facts
}

/// One item of the model's answer.
struct Proposal {
    key: String,
    value: String,
    /// The schema asks for none, since a small model invents them. A model may give one all the same.
    quote: String,
}

/// Reads each innermost `{…}`, so that fences, prose, any wrapper and a cut-off end do no harm.
fn proposals(answer: &str) -> Vec<Proposal> {
    let scalar = |value: &Value| value.as_number().map(ToString::to_string).or(value.as_str().map(Into::into));
    let mut found = Vec::new();
    for (body, _) in answer.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
        let item = json::parse(&format!("{{{body}}}")).unwrap_or_default();
        let mut propose = |key: &str, value: &Value| {
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(scalar) {
                if found.len() < MAX_PROPOSALS {
                    let quote = text::clip(item.text("quote"), MAX_SHOWN).into();
                    found.push(Proposal { key: key.into(), value, quote });
                }
            }
        };
        match item.get("value") {
            Some(value) => propose(item.text("key"), value),
            None => item.as_object().into_iter().flatten().for_each(|(key, value)| propose(key, value)),
        }
    }
    found
}
