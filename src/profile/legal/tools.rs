//! Runs the tools on the books of the contact being answered. Nobody else's are within reach.

use super::intake::MAX_EVIDENCE;
use super::search::{Search, SearchError, Service};
use super::{intake, needs, support};
use crate::facts::book::{Fact, FactBook, FactError, FactSource};
use crate::json::{self, JsonError, Lookup, Value, json};
use crate::profile::cases::{Case, Casebook, Evidence, MAX_CASES};
use crate::settings::Settings;
use crate::text::{self, Language};
use crate::time::{MINUTE, Millis};
use thiserror::Error;

/// The confidence of a fact that nothing the contact said supports.
const GUESSED: f64 = 0.5;
/// A case this young was opened for the message that is being answered.
const JUST_OPENED: Millis = MINUTE;

pub struct Casework<'a> {
    pub cases: &'a mut Casebook,
    pub facts: &'a mut FactBook,
    /// The contact's recent messages, oldest first, ending on the one being answered.
    pub said: &'a [&'a str],
    pub now: Millis,
    pub settings: &'a Settings,
}

pub enum ToolStep {
    Done(Value),
    /// Send it, and pass the sources to [`Casebook::remember`].
    Search(Search),
}

/// The model is shown these, so each says what to do next where that is not plain.
#[derive(Debug, Error)]
pub enum CaseworkError {
    #[error("{0} is not a legal tool.")]
    NoSuchTool(String),
    #[error("There is no case {id}. Their case ids are {known}. create_case opens a new one.")]
    NoSuchCase { id: String, known: Value },
    #[error("The title is blank.")]
    BlankTitle,
    #[error("A contact has at most {MAX_CASES} cases. Use one of them.")]
    TooManyCases,
    #[error("A case has at most {MAX_EVIDENCE} pieces of evidence.")]
    TooMuchEvidence,
    #[error("Searches wait until the case has 3 stored facts. Ask: {0}")]
    TooFewFacts(&'static str),
    #[error(transparent)]
    Search(#[from] SearchError),
    #[error(transparent)]
    Fact(#[from] FactError),
    #[error(transparent)]
    FactType(#[from] JsonError),
}

/// Runs one of the catalog's tools, with arguments that passed its schema.
pub fn run(name: &str, arguments: &Value, work: &mut Casework) -> Result<ToolStep, CaseworkError> {
    Ok(ToolStep::Done(match name {
        "search_legislation" => return work.search(Service::Legislation, arguments),
        "search_case_law" => return work.search(Service::CaseLaw, arguments),
        "classify_question" => json!({"category": intake::classify(arguments.text("question")).unwrap_or("other")}),
        "create_case" => work.create_case(arguments)?,
        "list_cases" => {
            work.cases.cases.iter().filter(|case| passes(arguments.text("status"), &case.status)).map(heading).collect()
        }
        _ => work.work_on_case(name, arguments)?,
    }))
}

impl Casework<'_> {
    fn search(&self, service: Service, arguments: &Value) -> Result<ToolStep, CaseworkError> {
        let search = Search::new(service, arguments.text("query"), self.settings)?;
        if needs::is_gathering(self.cases, self.facts) {
            let missing = needs::missing(self.cases.current(), self.facts);
            let question = missing.first().map_or("", |need| need.question.text(Language::English));
            return Err(CaseworkError::TooFewFacts(question));
        }
        Ok(ToolStep::Search(search))
    }

    fn create_case(&mut self, arguments: &Value) -> Result<Value, CaseworkError> {
        let mut case = Case::default();
        revise(&mut case, arguments);
        let title = title(arguments)?;
        // The intake may have opened this very case, which the model now names.
        let is_same = |old: &&Case| {
            let is_unnamed = old.title == intake::plain_title(&old.case_type);
            is_unnamed && (old.case_type == case.case_type || self.now - old.created_at < JUST_OPENED)
        };
        let opened = self.cases.current().filter(is_same).map(|old| old.id);
        if let Some(old) = self.cases.cases.iter_mut().find(|old| Some(old.id) == opened) {
            revise(old, arguments);
        }
        let id = self.cases.open(case, self.now).ok_or(CaseworkError::TooManyCases)?;
        Ok(json!({"success": true, "caseId": id, "title": title}))
    }

    fn work_on_case(&mut self, name: &str, arguments: &Value) -> Result<Value, CaseworkError> {
        let Casework { cases: book, facts, said, now, .. } = self;
        let id = arguments.at("caseId");
        let Some(case) = book.cases.iter_mut().find(|case| id.as_f64() == Some(case.id.into())) else {
            let known = book.cases.iter().map(|case| case.id).collect();
            return Err(CaseworkError::NoSuchCase { id: id.to_string(), known });
        };
        book.current_id = Some(case.id);
        let (key, changed) = match name {
            "get_case" => return Ok(details(case, facts)),
            "list_evidence" => return Ok(json::to_value(&case.evidence)),
            "get_case_facts" => {
                let readable = facts.of(Some(case.id)).filter(|fact| !fact.value.is_empty()).map(describe);
                return Ok(readable.filter(|fact| passes(arguments.text("factType"), fact.text("factType"))).collect());
            }
            "update_case" => {
                revise(case, arguments);
                let its_own = facts.0.iter_mut().filter(|fact| fact.case_id == Some(case.id));
                its_own.for_each(|fact| fact.sensitive |= case.is_sensitive());
                ("case", heading(case))
            }
            "create_evidence" => ("evidence", add_evidence(case, arguments, *now)?),
            "store_case_fact" => ("fact", describe(&facts.store(new_fact(case, arguments, said)?, *now)?)),
            _ => return Err(CaseworkError::NoSuchTool(name.into())),
        };
        case.updated_at = *now;
        Ok(json!({"success": true, key: changed}))
    }
}

fn passes(filter: &str, value: &str) -> bool {
    matches!(filter, "" | "all") || filter == value
}

fn title(arguments: &Value) -> Result<String, CaseworkError> {
    Some(text::one_line(arguments.text("title"))).filter(|title| !title.is_empty()).ok_or(CaseworkError::BlankTitle)
}

fn revise(case: &mut Case, arguments: &Value) {
    let Case { title, case_type, description, status, .. } = case;
    for (key, field) in [("title", title), ("caseType", case_type), ("description", description), ("status", status)] {
        let given = text::one_line(arguments.text(key));
        if !given.is_empty() {
            *field = given;
        }
    }
}

fn heading(case: &Case) -> Value {
    json!({"caseId": case.id, "title": case.title, "caseType": case.case_type, "status": case.status})
}

fn details(case: &Case, facts: &FactBook) -> Value {
    let mut details = heading(case);
    if let Some(fields) = details.as_object_mut() {
        fields.insert("description".into(), case.description.as_str().into());
        fields.insert("factCount".into(), facts.of(Some(case.id)).count().into());
        fields.insert("evidenceCount".into(), case.evidence.len().into());
    }
    details
}

/// The same note is kept once.
fn add_evidence(case: &mut Case, arguments: &Value, now: Millis) -> Result<Value, CaseworkError> {
    let evidence = Evidence {
        title: title(arguments)?,
        evidence_type: text::one_line(arguments.text("evidenceType")),
        description: text::one_line(arguments.text("description")),
        created_at: now,
    };
    if !case.evidence.iter().any(|old| Evidence { created_at: now, ..old.clone() } == evidence) {
        if case.evidence.len() >= MAX_EVIDENCE {
            return Err(CaseworkError::TooMuchEvidence);
        }
        case.evidence.push(evidence.clone());
    }
    Ok(evidence.title.into())
}

fn new_fact(case: &Case, arguments: &Value, said: &[&str]) -> Result<Fact, CaseworkError> {
    let (key, value) = (arguments.text("factKey"), arguments.text("factValue"));
    let quote = support::quote(key, value, said);
    let (source, confidence) = match (&quote, arguments.text("source")) {
        (None, _) | (_, "ai_inferred") => (FactSource::AiInferred, GUESSED),
        (_, "document_extracted") => (FactSource::DocumentExtracted, 1.0),
        _ => (FactSource::UserStated, 1.0),
    };
    Ok(Fact {
        case_id: Some(case.id),
        fact_type: json::from_value(arguments.at("factType"))?,
        key: key.into(),
        value: value.into(),
        quote,
        source,
        confidence,
        sensitive: case.is_sensitive(),
        ..Fact::default()
    })
}

fn describe(fact: &Fact) -> Value {
    json!({"factType": fact.fact_type, "factKey": fact.key, "factValue": fact.value, "source": fact.source})
}
