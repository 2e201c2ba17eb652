//! Calls for a model that knows nothing of tools: a schema forces it to choose one, or none.

use super::rounds::append_to_system;
use super::schema::entries;
use super::{CallRecord, Tool};
use crate::json::{Map, Value, object};
use crate::llm::wire::Request;
use crate::text;

pub const NO_TOOL: &str = "none";
const CHOICE_TOKENS: u32 = 300;

pub fn ask_for_choice(tools: &[Tool], records: &[CallRecord], request: &mut Request) {
    let mut menu = String::from("Choose the tool that the last message needs, as JSON.");
    for tool in tools {
        menu += &format!("\n- {}: {}", tool.name, text::one_line(&tool.description));
    }
    append_to_system(request, &format!("{menu}\n- {NO_TOOL}: No tool is needed."));
    ask_for_reply(records, request);
    request.schema = Some(choice_schema(tools));
    (request.temperature, request.max_tokens) = (0.0, CHOICE_TOKENS);
    request.sampling.clear();
}

pub fn ask_for_reply(records: &[CallRecord], request: &mut Request) {
    let Some(last) = request.messages.last_mut() else { return };
    for record in records {
        last.content += &format!("\n\nResult of {} {}: {}", record.name, record.written_arguments(), record.outcome());
    }
}

fn choice_schema(tools: &[Tool]) -> Value {
    let option = |name: &str, arguments: Option<Value>| {
        let mut properties = Map::new();
        properties.insert("name".into(), object([("const", name.into())]));
        properties.extend(arguments.map(|schema| ("arguments".into(), schema)));
        let required = properties.keys().map(String::as_str).collect();
        object([("type", "object".into()), ("properties", properties.into()), ("required", required)])
    };
    let (mut options, mut definitions) = (vec![option(NO_TOOL, None)], Map::new());
    for tool in tools {
        let arguments = portable(&tool.parameters, &tool.name);
        if arguments.to_string().contains("\"$ref\"") {
            definitions.insert(tool.name.clone(), arguments.clone());
        }
        options.push(option(&tool.name, Some(arguments)));
    }
    object([("anyOf", options.into()), ("$defs", definitions.into())])
}

/// A tool's schema as a part of the larger one. Patterns are left to our own check: a server refuses the whole
/// request over one that it cannot turn into a grammar.
fn portable(schema: &Value, tool: &str) -> Value {
    let mut fields = Map::new();
    for (key, value) in entries(schema) {
        let value = match (key.as_str(), value.as_str()) {
            ("pattern", Some(_)) => continue,
            ("$ref", Some(target)) => format!("#/$defs/{tool}{}", target.trim_start_matches('#')).into(),
            _ => portable(value, tool),
        };
        fields.insert(key.clone(), value);
    }
    match schema {
        Value::Object(_) => fields.into(),
        Value::Array(items) => items.iter().map(|item| portable(item, tool)).collect(),
        other => other.clone(),
    }
}
