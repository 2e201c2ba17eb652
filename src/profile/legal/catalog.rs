//! The eleven tools, as a model is told of them.

use super::needs;
use crate::facts::book::FactBook;
use crate::json::{self, Lookup, Map, Value, json};
use crate::profile::cases::Casebook;
use crate::rules::legal as rules;
use crate::text::{Pattern, Phrases};
use crate::tools::Tool;

/// The schema of each argument. The part of a name after `:` tells apart two that share it.
const ARGUMENTS: &str = r#"{
"caseId": {"type": "integer"},
"title": {"type": "string", "minLength": 1, "maxLength": 120},
"description": {"type": "string", "maxLength": 1000},
"caseType": {"type": "string", "enum": ["employment", "housing", "family", "immigration", "criminal", "civil", "other"]},
"status": {"type": "string", "enum": ["active", "closed"]},
"status:filter": {"type": "string", "enum": ["active", "closed", "all"]},
"factType": {"type": "string",
  "enum": ["party", "date", "event", "evidence_item", "legal_issue", "outcome_sought", "jurisdiction"]},
"factType:filter": {"type": "string",
  "enum": ["all", "party", "date", "event", "evidence_item", "legal_issue", "outcome_sought", "jurisdiction"]},
"factKey": {"type": "string", "description": "Such as employer_name"},
"factValue": {"type": "string"},
"source": {"type": "string", "enum": ["user_stated", "ai_inferred", "document_extracted"]},
"evidenceType": {"type": "string", "maxLength": 40, "description": "Such as document, email, photo or witness"},
"query": {"type": "string", "maxLength": 200, "description": "A few legal keywords, with no personal details"},
"question": {"type": "string"}
}"#;

/// A name, a description, the arguments with `?` before the optional ones, and the phrases that call for the tool.
const TOOLS: [(&str, &str, &str, Option<Pattern>); 11] = [
    ("create_case", "Open a case for a new legal matter.", "title caseType description", Some(rules::NEW_CASE)),
    ("get_case", "Get the details of a case.", "caseId", Some(rules::NUMBERED_CASE)),
    ("list_cases", "List their cases.", "?status:filter", Some(rules::LIST_CASES)),
    (
        "update_case",
        "Change, close or reopen a case.",
        "caseId ?title ?caseType ?description ?status",
        Some(rules::UPDATE_CASE),
    ),
    (
        "store_case_fact",
        "Store one fact as soon as they give it: a name, a date, an event.",
        "caseId factType factKey factValue ?source",
        None,
    ),
    ("get_case_facts", "Get the stored facts of a case.", "caseId ?factType:filter", None),
    (
        "create_evidence",
        "Note evidence they have: a letter, email, contract, photo, recording, witness, payslip or receipt.",
        "caseId title ?evidenceType ?description",
        None,
    ),
    ("list_evidence", "List the evidence of a case.", "caseId", Some(rules::LIST_EVIDENCE)),
    ("search_legislation", "Search UK Acts and regulations.", "query", Some(rules::ASKS_THE_LAW)),
    ("search_case_law", "Search UK court judgments.", "query", Some(rules::ASKS_FOR_CASES)),
    ("classify_question", "Find the area of law of a question.", "question", None),
];

pub fn tools() -> Vec<Tool> {
    build(&json::parse(ARGUMENTS).unwrap_or_default(), &|_, _| true)
}

/// The tools for a model whose calls are forced. Among all eleven a small model picks at random, so it is offered only
/// those that the message calls for, and the intake form does the rest.
pub fn tools_for(message: &str, cases: &Casebook, facts: &FactBook) -> Vec<Tool> {
    let (message, gathering) = (Phrases::of(message), needs::is_gathering(cases, facts));
    // A forced choice is made without the system message, so the schema has to say which case is meant.
    let mut schemas = json::parse(ARGUMENTS).unwrap_or_default();
    let meant = cases.current().filter(|_| !message.has(rules::OTHER_CASE)).map(|case| case.id);
    let ids = cases.cases.iter().map(|case| case.id).filter(|&id| meant.is_none_or(|meant| meant == id));
    if let Some(schema) = schemas.get_mut("caseId") {
        *schema = json!({"enum": ids.collect::<Value>()});
    }
    build(&schemas, &|name, cue| {
        !cases.cases.is_empty() && cue.is_some_and(|cue| message.has(cue)) && !(gathering && name.starts_with("search"))
    })
}

fn build(schemas: &Value, wanted: &dyn Fn(&str, Option<Pattern>) -> bool) -> Vec<Tool> {
    let mut tools = Vec::new();
    for (name, description, arguments, _) in TOOLS.into_iter().filter(|&(name, .., cue)| wanted(name, cue)) {
        let (mut properties, mut required) = (Map::new(), Vec::<Value>::new());
        for argument in arguments.split(' ') {
            let schema = argument.trim_start_matches('?');
            let key = schema.trim_end_matches(":filter");
            properties.insert(key.into(), schemas.at(schema).clone());
            required.extend((schema == argument).then(|| key.into()));
        }
        let parameters = json!({"type": "object", "properties": properties, "required": required});
        tools.push(Tool { name: name.into(), description: description.into(), parameters, idempotent: true });
    }
    tools
}
