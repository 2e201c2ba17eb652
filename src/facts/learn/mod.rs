//! Learns facts about a contact from one of their messages.
//!
//! The model only proposes, and every value and quote is cut from the message, so nothing that it made up is stored.
//! A small model is good at pointing to a value, and bad at naming it or at knowing when there is none: its proposal
//! counts only where the rules know the wording. A trusted model's counts wherever it can quote the message.

mod claims;
mod death;
mod kinds;
mod quoted;
mod retract;
mod statement;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use crate::facts::book::Fact;
use crate::facts::withheld::stems;
use crate::json::{self, Lookup, Map, Value, json};
use crate::llm::wire::{ChatMessage, Request, Role};
use crate::rules::facts::{EXAMPLES, KEYS, LONG_AGO, QUOTED_EXAMPLES, SENSITIVE};
use crate::text::{self, Language, Phrases};
use statement::{Span, StatedFact};

const INSTRUCTION: &str = "List the lasting facts that the writer states about themselves, as JSON. \
    Copy each value from the message. Leave out jokes, wishes, moods, orders and other people.";
const QUOTING: &str = "List every lasting fact that the writer states about themselves, as JSON: work, home, family, \
    pets, hobbies, tastes, health. Copy the quote and the value from the message. \
    Leave out questions, wishes, the past, what they are doing now, and other people.";

/// How much of a message the model reads. Of a longer one, it reads only the sentences that may hold a fact.
const MAX_SHOWN: usize = 500;
const MAX_PROPOSALS: usize = 12;

pub const CONFIDENCE: f64 = 0.9;
/// For what is vague, or was so long ago. Such a fact replaces no other.
const LOW_CONFIDENCE: f64 = 0.6;

/// How far the model's word is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    WithRules,
    WithQuote,
}

/// What to ask the model, or `None` when the message has nothing to learn.
pub fn request(message: &str, trust: Trust) -> Option<Request> {
    let language = Language::of(text::clip(message, MAX_SHOWN));
    let mut promising =
        if trust == Trust::WithQuote { StatedFact::all(message) } else { StatedFact::personal(message) };
    promising.retain(|it| (trust == Trust::WithQuote && quoted::is_promising(it, language)) || it.is_promising());
    if promising.is_empty() {
        return None;
    }
    let promising: Vec<_> = promising.iter().map(|statement| statement.text).collect();
    let shown = text::one_line(&if text::length(message) <= MAX_SHOWN { message.into() } else { promising.join(" ") });

    let (instruction, examples, fields, max_tokens): (_, _, &[&str], _) = match trust {
        Trust::WithRules => (INSTRUCTION, EXAMPLES, &["key", "value"], 80),
        Trust::WithQuote => (QUOTING, QUOTED_EXAMPLES, &["quote", "key", "value"], 140),
    };
    let mut messages = vec![ChatMessage::new(Role::System, instruction)];
    for (example, facts) in examples.rows() {
        let item = |fact: &str| Value::from_iter(fields.iter().copied().zip(fact.split(": ")));
        let items = facts.split("; ").filter(|fact| !fact.is_empty()).map(item).collect();
        messages.push(ChatMessage::new(Role::User, example));
        messages.push(ChatMessage::new(Role::Assistant, json::object([("facts", items)]).to_string()));
    }
    messages.push(ChatMessage::new(Role::User, text::neutralize(text::shorten(&shown, MAX_SHOWN))));
    Some(Request { messages, schema: Some(schema(fields, trust)), max_tokens, ..Request::default() })
}

fn schema(fields: &[&str], trust: Trust) -> Value {
    let closed = |properties: Map<String, Value>| {
        let required: Vec<_> = properties.keys().collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let kind = |field| match (field, trust) {
        ("key", Trust::WithQuote) => json!({"type": "string", "enum": KEYS.iter().collect::<Value>()}),
        _ => json!({"type": "string"}),
    };
    let item = closed(fields.iter().map(|&field| (field.into(), kind(field))).collect());
    closed(Map::from_iter([("facts".into(), json!({"type": "array", "maxItems": 3, "items": item}))]))
}

/// The facts in the model's answer that the message bears out. Store them with
/// [`FactBook::learn`](crate::facts::book::FactBook::learn), so that a second allergy does not replace the first.
pub fn facts(message: &str, answer: &str, trust: Trust) -> Vec<Fact> {
    let plain = |text: &str| text::normalize(&text::one_line(text));
    let said = plain(message);
    let mut proposals = proposals(answer);
    proposals.retain(|proposal| said.contains(plain(&proposal.quote).trim_end_matches(['.', '。'])));

    let agreed = |proposals: &[Proposal]| -> Vec<Fact> {
        StatedFact::personal(message).iter().flat_map(|statement| statement.agreed_facts(proposals)).collect()
    };
    let mut found = agreed(&proposals);
    if trust == Trust::WithQuote {
        let (statements, language) = (StatedFact::all(message), Language::of(text::clip(message, MAX_SHOWN)));
        for proposal in proposals.iter().filter(|proposal| !proposal.quote.is_empty()) {
            found.extend(statements.iter().find_map(|statement| quoted::fact(statement, proposal, language)));
        }
        // A model often stops after one fact. Once it has found the message to be in earnest, the rules add theirs.
        if !found.is_empty() {
            found.extend(agreed(&[Proposal { key: String::new(), value: message.into(), quote: String::new() }]));
        }
    }
    let mut facts: Vec<Fact> = Vec::new();
    for fact in found {
        let words = stems(&fact.value);
        let overlaps = |known: &Fact| {
            let known = stems(&known.value);
            known.iter().all(|word| words.contains(word)) || words.iter().all(|word| known.contains(word))
        };
        if !facts.iter().any(|known| known.value == fact.value || (trust == Trust::WithQuote && overlaps(known))) {
            facts.push(fact);
        }
    }
    facts
}

/// Whether the message could take back a fact.
pub fn may_take_back(message: &str) -> bool {
    StatedFact::personal(message).iter().any(retract::is_promising)
        || StatedFact::all(message).iter().any(death::is_promising)
}

pub fn takes_back(message: &str, fact: &Fact) -> bool {
    StatedFact::personal(message).iter().any(|statement| retract::takes_back(statement, fact))
        || StatedFact::all(message).iter().any(|statement| death::ends(statement, fact))
}

fn stated_fact(statement: &StatedFact, key: String, value: Span, quote: Span) -> Fact {
    let is_dated = statement.has(statement.clause(&value), LONG_AGO);
    let quote = statement.source(quote);
    let about = Phrases::of(&[&key, " ", quote].concat());
    Fact {
        sensitive: about.has(SENSITIVE) || kinds::CONDITION.fits(&about),
        key,
        value: statement.source(value).into(),
        quote: Some(quote.into()),
        confidence: if is_dated { LOW_CONFIDENCE } else { CONFIDENCE },
        ..Fact::default()
    }
}

/// One item of the model's answer.
pub struct Proposal {
    key: String,
    value: String,
    /// Only a trusted model is asked for one, since a small model invents them.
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
