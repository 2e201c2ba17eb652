//! The eleven tools, as a model is told of them.

use super::{Casebook, intake};
use crate::facts::book::FactBook;
use crate::json::{self, Lookup, Map, Value, object};
use crate::text::Phrases;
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
const TOOLS: [(&str, &str, &str, &str); 11] = [
    (
        "create_case",
        "Open a case for a new legal matter.",
        "title caseType description",
        "new|another|second|separate case|matter; 新|另 ~ 案",
    ),
    ("get_case", "Get the details of a case.", "caseId", "case #"),
    ("list_cases", "List their cases.", "?status:filter", "my|which|what ~ cases; 哪些案"),
    (
        "update_case",
        "Change, close or reopen a case.",
        "caseId ?title ?caseType ?description ?status",
        "close|reopen|rename ~ case; 结案|关闭",
    ),
    (
        "store_case_fact",
        "Store one fact as soon as they give it: a name, a date, an event.",
        "caseId factType factKey factValue ?source",
        "",
    ),
    ("get_case_facts", "Get the stored facts of a case.", "caseId ?factType:filter", ""),
    (
        "create_evidence",
        "Note evidence they have: a letter, email, contract, photo, recording, witness, payslip or receipt.",
        "caseId title ?evidenceType ?description",
        "i|ive have|got|kept ~ letter*|email*|contract|photo*|recording*|witness*|payslip*|receipt*; 我有 ~ 合同|邮件|照片|录音",
    ),
    ("list_evidence", "List the evidence of a case.", "caseId", "what|which|list ~ evidence; 哪些证据"),
    (
        "search_legislation",
        "Search UK Acts and regulations.",
        "query",
        "legislation|statut*|act|regulation*|rights|entitled|legal|illegal|lawful|unlawful|法律|法规|权利|合法|违法; !case . law|laws",
    ),
    (
        "search_case_law",
        "Search UK court judgments.",
        "query",
        "case_law|precedent*|judgment*|ruling*|similar_case*|判例|案例",
    ),
    ("classify_question", "Find the area of law of a question.", "question", ""),
];

pub fn tools() -> Vec<Tool> {
    build(&json::parse(ARGUMENTS).unwrap_or_default(), &|_, _| true)
}

/// The tools for a model whose calls are forced. Among all eleven a small model picks at random, so it is offered only
/// those that the message calls for, and [`super::take_notes`] does the rest.
pub fn tools_for(message: &str, cases: &Casebook, facts: &FactBook) -> Vec<Tool> {
    let (message, gathering) = (Phrases::of(message), intake::is_gathering(cases, facts));
    // A forced choice is made without the system message, so the schema has to say which case is meant.
    let mut schemas = json::parse(ARGUMENTS).unwrap_or_default();
    let meant = cases.current().filter(|_| !message.has("case #; reopen")).map(|case| case.id);
    let ids = cases.cases.iter().map(|case| case.id).filter(|&id| meant.is_none_or(|meant| meant == id));
    if let Some(schema) = schemas.get_mut("caseId") {
        *schema = object([("enum", ids.collect())]);
    }
    build(&schemas, &|name, cue| {
        !cases.cases.is_empty() && message.has(cue) && !(gathering && name.starts_with("search"))
    })
}

fn build(schemas: &Value, wanted: &dyn Fn(&str, &str) -> bool) -> Vec<Tool> {
    let mut tools = Vec::new();
    for (name, description, arguments, _) in TOOLS.into_iter().filter(|&(name, .., cue)| wanted(name, cue)) {
        let (mut properties, mut required) = (Map::new(), Vec::<Value>::new());
        for argument in arguments.split(' ') {
            let schema = argument.trim_start_matches('?');
            let key = schema.trim_end_matches(":filter");
            properties.insert(key.into(), schemas.at(schema).clone());
            required.extend((schema == argument).then(|| key.into()));
        }
        let parameters =
            object([("type", "object".into()), ("properties", properties.into()), ("required", required.into())]);
        tools.push(Tool { name: name.into(), description: description.into(), parameters, idempotent: true });
    }
    tools
}
