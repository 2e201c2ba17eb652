//! Function calling: schemas, argument checks, and the loop. `docs/reference/tools.md` describes it from outside.

mod forced;
mod literal;
mod recover;
mod rounds;
mod schema;
mod syntax;
mod transcript;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use rounds::{Call, RoundStep, ToolLoop};
pub use schema::Matcher;
pub use transcript::CallRecord;

use crate::json::{Value, json};
use schema::{Mismatch, SchemaError};
use serde::{Deserialize, Serialize};
use thiserror::Error;

const MAX_NAME: usize = 64;
/// In one round.
const MAX_CALLS: usize = 12;
/// The forced choice of no tool. Under the name `none`, a small model takes it for everything.
const NO_TOOL: &str = "chat";

/// How a model is asked for calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(rename = "ToolLevel"))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Through the request's `tools` field.
    #[default]
    Native,
    /// The system message lists the tools, and the model writes calls in its text.
    Text,
    /// A JSON Schema makes the model choose a call or none. A second request asks for the reply.
    Forced,
}

/// A function that the model may call.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema for an object.
    pub parameters: Value,
    /// Running it twice does no harm, so a call may be repeated after another, which may have changed its result.
    pub idempotent: bool,
}

/// Why a tool cannot be registered.
#[derive(Debug, Error, PartialEq)]
pub enum ToolError {
    #[error("A tool's name must be 1 to {MAX_NAME} letters, digits, _ or -, and not \"{NO_TOOL}\".")]
    BadName,
    #[error("The parameters of {tool} are not valid: {fault}.")]
    BadSchema { tool: String, fault: SchemaError },
    #[error("The parameters of {tool} must be a JSON Schema of type \"object\".")]
    NotAnObject { tool: String },
}

/// Why a call is not run, in words that a model can act on.
#[derive(Debug, Error, PartialEq)]
pub enum CallError {
    #[error("There is no such tool. The tools are: {}.", .0.join(", "))]
    NoSuchTool(Vec<String>),
    #[error("The arguments could not be read. Write them as one JSON object.")]
    Unreadable,
    #[error("{}. Correct the arguments and call {tool} again.", schema::listed(.faults, "; "))]
    BadArguments { tool: String, faults: Vec<Mismatch> },
    #[error("Only {MAX_CALLS} calls run at once. Make this one and the rest again.")]
    TooMany,
    #[error("This call was already made. Use its result.")]
    Repeated,
}

impl Tool {
    pub fn new(name: &str, description: &str, mut parameters: Value) -> Result<Self, ToolError> {
        if !is_name(name) || name == NO_TOOL {
            return Err(ToolError::BadName);
        }
        schema::validate(&parameters).map_err(|fault| ToolError::BadSchema { tool: name.into(), fault })?;
        match parameters.as_object_mut() {
            Some(fields) if fields.get("type").is_none_or(|kind| kind == "object") => {
                fields.insert("type".into(), "object".into());
            }
            _ => return Err(ToolError::NotAnObject { tool: name.into() }),
        }
        Ok(Self { name: name.into(), description: description.into(), parameters, idempotent: false })
    }

    /// The arguments as the handler gets them.
    pub fn check(&self, mut arguments: Value, matches: Matcher) -> Result<Value, CallError> {
        let faults = schema::check(&self.parameters, &mut arguments, matches);
        if faults.is_empty() { Ok(arguments) } else { Err(CallError::BadArguments { tool: self.name.clone(), faults }) }
    }

    fn to_wire(&self) -> Value {
        let Self { name, description, parameters, .. } = self;
        json!({"type": "function", "function": {"name": name, "description": description, "parameters": parameters}})
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len()) && name.chars().all(is_name_char)
}

/// Whether two names differ only as `case_id` and `caseId` do.
fn spelled_alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The tool that a model means by this name. Some put a namespace in front, as in `functions.get_weather`.
fn find<'a>(tools: &'a [Tool], name: &str) -> Option<&'a Tool> {
    let name = name.rsplit('.').next().unwrap_or(name);
    let exact = tools.iter().find(|tool| tool.name == name);
    exact.or_else(|| tools.iter().find(|tool| spelled_alike(&tool.name, name)))
}
