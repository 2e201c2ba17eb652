//! What the host gave the model to work with.

use crate::json::{Lookup, Value};
use crate::profile::{self, PaperError};
use crate::tools::{Tool, ToolError};
use std::cell::RefCell;
use std::rc::Rc;
use thiserror::Error;

const MAX_TOOLS: usize = 64;

#[derive(Debug, Error)]
pub enum ToolboxError {
    #[error("A tool needs a description.")]
    NoDescription,
    #[error("At most {MAX_TOOLS} tools can be registered.")]
    TooMany,
    #[error(transparent)]
    Tool(#[from] ToolError),
    #[error(transparent)]
    Papers(#[from] PaperError),
}

pub struct Toolbox {
    tools: RefCell<Vec<Tool>>,
    /// `None` when the host searches for papers itself.
    papers: RefCell<Option<Rc<Value>>>,
}

impl Toolbox {
    pub fn new() -> Self {
        Self { tools: RefCell::default(), papers: Some(Rc::new(Value::Array(Vec::new()))).into() }
    }

    /// Takes a tool's `name`, `description` and `parameters`. It replaces one of the same name.
    pub fn register(&self, definition: &Value) -> Result<(), ToolboxError> {
        let description = definition.at("description").as_str().ok_or(ToolboxError::NoDescription)?;
        let tool = Tool::new(definition.text("name"), description, definition.at("parameters").clone())?;
        let mut tools = self.tools.borrow_mut();
        tools.retain(|known| known.name != tool.name);
        if tools.len() >= MAX_TOOLS {
            return Err(ToolboxError::TooMany);
        }
        tools.push(tool);
        Ok(())
    }

    pub(super) fn all(&self) -> Vec<Tool> {
        self.tools.borrow().clone()
    }

    pub(super) fn is_registered(&self, name: &str) -> bool {
        self.tools.borrow().iter().any(|tool| tool.name == name)
    }

    pub(super) fn papers(&self) -> Option<Rc<Value>> {
        self.papers.borrow().clone()
    }

    /// A list of papers, or `None` when the host has a search for them.
    pub fn set_papers(&self, list: Option<&Value>) -> Result<(), ToolboxError> {
        profile::check_papers(list)?;
        self.papers.replace(list.cloned().map(Rc::new));
        Ok(())
    }
}
