//! Calls for a model that knows nothing of tools: a schema forces it to choose one, or none.
//!
//! A small model that is shown examples picks the right tool when one is needed, but also picks one for small talk,
//! with arguments that it makes up. So the model chooses, and [`PlainChat`] decides whether to believe it.

use super::schema::entries;
use super::{CallRecord, NO_TOOL, Tool};
use crate::json::{Lookup, Map, Value, json};
use crate::llm::wire::{ChatMessage, Request, Role};
use crate::rules::tools::{ASKING, FILLER};
use crate::text::{self, Phrases, WordSet};

const CHOICE_TOKENS: u32 = 300;
/// Turns before the message that the model sees when it chooses, and the characters of each.
const EARLIER_TURNS: usize = 2;
const EARLIER_LENGTH: usize = 200;

/// The example tools are in no schema, so the model cannot call them.
const MENU: &str = "Pick the function that answers the message.\n- translate(text, language): Translate a text\n\
    - train_times(to): Look up trains";
const EXAMPLES: [(&str, &str); 3] = [
    ("How do you say cat in French?", r#"{"name":"translate","arguments":{"text":"cat","language":"French"}}"#),
    ("haha nice, how was your day?", r#"{"name":"chat"}"#),
    ("what time does the Oslo train leave", r#"{"name":"train_times","arguments":{"to":"Oslo"}}"#),
];

/// What was said, as the plain request had it.
#[derive(Debug, Default)]
pub struct PlainChat {
    message: String,
    earlier: String,
    system: String,
}

impl PlainChat {
    pub fn of(request: &Request, message: Option<&str>) -> Self {
        let mut conversation = Self::default();
        for ChatMessage { role, content } in &request.messages {
            if *role == Role::System {
                conversation.system.clone_from(content);
            } else {
                conversation.earlier.extend([&std::mem::replace(&mut conversation.message, content.clone()), "\n"]);
            }
        }
        if let Some(message) = message {
            conversation.earlier += &std::mem::replace(&mut conversation.message, message.into());
        }
        conversation
    }

    /// Whether the message asks for something, or mentions what the tool is for.
    pub fn may_need(&self, tool: &Tool) -> bool {
        self.message.contains(['?', '？']) || Phrases::of(&self.message).has(ASKING) || self.mentions(tool)
    }

    /// Whether the call follows from what was said: one of its free arguments must come from there.
    pub fn supports(&self, tool: &Tool, arguments: &Value, records: &[CallRecord]) -> bool {
        let mut said = self.message.clone();
        // An order's number may have come earlier in the chat, or from another tool.
        if self.mentions(tool) {
            said.extend([" ", &self.earlier, &self.system]);
            records.iter().for_each(|record| said += &record.outcome());
        }
        let said = WordSet::of(&said);
        let (mut needs_any, mut has_any) = (false, false);
        for (key, value) in entries(arguments) {
            let schema = tool.parameters.at("properties").at(key);
            let is_free = !value.is_boolean() && schema.at("enum").is_null() && schema.at("const").is_null();
            let written = value.as_str().map_or_else(|| value.to_string(), String::from);
            needs_any |= is_free && tool.parameters.list("required").iter().any(|required| required == key);
            has_any |= !value.is_boolean() && WordSet::of(&written).shared(&said) > 0;
        }
        self.may_need(tool) && (has_any || (!needs_any && self.mentions(tool)))
    }

    fn mentions(&self, tool: &Tool) -> bool {
        let stems = |text: &str| -> Vec<String> {
            let telling = |word: &String| word.len() > 3 && !FILLER.has(word);
            text::words(text).into_iter().filter(telling).map(|word| text::stem(&word)).collect()
        };
        let about = stems(&format!("{} {}", spaced(&tool.name), tool.description));
        // A stemmer leaves `deliver` and `delivery` apart.
        let are_kin = |one: &str, other: &str| one.starts_with(other) || other.starts_with(one);
        stems(&self.message).iter().any(|said| about.iter().any(|stem| are_kin(said, stem)))
    }
}

/// Turns the request into one for a choice. The persona is left out: with it, a small model chats instead.
pub fn ask_for_choice(said: &PlainChat, tools: &[Tool], records: &[CallRecord], request: &mut Request) {
    let mut menu = String::from(MENU);
    for Tool { name, description, parameters, .. } in tools {
        let arguments: Vec<_> = entries(parameters.at("properties")).map(|(key, _)| key.as_str()).collect();
        menu += &format!("\n- {name}({}): {}", arguments.join(", "), text::one_line(description));
    }
    let mut turns = std::mem::take(&mut request.messages);
    turns.retain(|turn| turn.role != Role::System);
    let mut message = said.message.clone();
    for turn in turns.iter().rev().skip(1).take(EARLIER_TURNS) {
        message = format!("(Earlier: {})\n{message}", text::quoted(&turn.content, EARLIER_LENGTH));
    }

    request.messages.push(ChatMessage::new(Role::System, format!("{menu}\n- {NO_TOOL}(): Small talk")));
    let mut exchange = |asked: &str, chosen: &str| {
        request.messages.extend([ChatMessage::new(Role::User, asked), ChatMessage::new(Role::Assistant, chosen)]);
    };
    EXAMPLES.iter().for_each(|(asked, chosen)| exchange(asked, chosen));
    for record in records {
        exchange(&message, &format!(r#"{{"name":"{}","arguments":{}}}"#, record.name, record.written_arguments()));
        message = format!("Result: {}\nPick {NO_TOOL}, unless the message needs another function.", record.outcome());
    }
    request.messages.push(ChatMessage::new(Role::User, message));
    request.schema = Some(choice_schema(tools));
    (request.temperature, request.max_tokens) = (0.0, CHOICE_TOKENS);
    request.sampling.clear();
}

pub fn ask_for_reply(records: &[CallRecord], request: &mut Request) {
    let Some(last) = request.messages.last_mut().filter(|_| !records.is_empty()) else { return };
    let mut findings = Vec::new();
    for record in records {
        let outcome = match &record.error {
            Some(error) => format!("it failed: {}", text::one_line(error)),
            None => record.result.as_ref().map(in_words).unwrap_or_default(),
        };
        let asked = Some(in_words(&record.arguments)).filter(|asked| !asked.is_empty());
        findings.push(format!("{}, {outcome}", asked.unwrap_or_else(|| spaced(&record.name))));
    }
    let findings = findings.join(". ");
    last.content += &format!("\n\n(You just checked and found: {findings}. Tell them this in your own words.)");
}

/// `inStock` and `in_stock` as `in stock`.
fn spaced(name: &str) -> String {
    let mut words = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        words.extend((after_lower && c.is_ascii_uppercase()).then_some(' '));
        words.push(if c == '_' { ' ' } else { c.to_ascii_lowercase() });
        after_lower = c.is_ascii_lowercase();
    }
    words
}

/// A value without JSON's punctuation, which a small model would copy into its reply.
fn in_words(value: &Value) -> String {
    let join = |parts: &mut dyn Iterator<Item = String>, joint| parts.collect::<Vec<_>>().join(joint);
    let words = match value {
        Value::String(text) => text::one_line(text),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => join(&mut items.iter().map(in_words), "; "),
        Value::Object(_) => {
            join(&mut entries(value).map(|(key, value)| format!("{}: {}", spaced(key), in_words(value))), ", ")
        }
        other => other.to_string(),
    };
    text::neutralize(&words)
}

fn choice_schema(tools: &[Tool]) -> Value {
    let option = |properties: Value| {
        let required: Vec<_> = entries(&properties).map(|(key, _)| key).collect();
        json!({"type": "object", "properties": properties, "required": required})
    };
    let (mut options, mut definitions) = (vec![option(json!({"name": {"const": NO_TOOL}}))], Map::new());
    for tool in tools {
        let arguments = portable(&tool.parameters, &tool.name);
        if arguments.to_string().contains("\"$ref\"") {
            definitions.insert(tool.name.clone(), arguments.clone());
        }
        options.push(option(json!({"name": {"const": tool.name}, "arguments": arguments})));
    }
    json!({"anyOf": options, "$defs": definitions})
}

/// A tool's schema as a part of the larger one. Patterns are left to our own check: a server refuses the whole
/// request over one that it cannot turn into a grammar.
fn portable(schema: &Value, tool: &str) -> Value {
    let field = |(key, value): (&String, &Value)| match (key.as_str(), value.as_str()) {
        ("pattern", Some(_)) => None,
        ("$ref", Some(target)) => {
            Some((key.clone(), format!("#/$defs/{tool}{}", target.trim_start_matches('#')).into()))
        }
        _ => Some((key.clone(), portable(value, tool))),
    };
    match schema {
        Value::Object(fields) => fields.iter().filter_map(field).collect(),
        Value::Array(items) => items.iter().map(|item| portable(item, tool)).collect(),
        other => other.clone(),
    }
}
