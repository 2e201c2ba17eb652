//! What the host gave the model to work with.

use super::shared::Shared;
use crate::json::{Lookup, Value};
use crate::port::Ask;
use crate::profile::health::Paper;
use crate::text;
use crate::tools::Tool;
use std::cell::RefCell;
use std::rc::Rc;

const MAX_TOOLS: usize = 64;

pub struct Toolbox {
    shared: Rc<Shared>,
    tools: RefCell<Vec<Tool>>,
    /// `None` when the host searches for papers itself.
    papers: RefCell<Option<Vec<Paper>>>,
}

impl Toolbox {
    pub fn new(shared: &Rc<Shared>) -> Rc<Self> {
        Rc::new(Self { shared: shared.clone(), tools: RefCell::default(), papers: Some(Vec::new()).into() })
    }

    /// Takes a tool's `name`, `description` and `parameters`. It replaces one of the same name.
    pub fn register(&self, definition: &Value) -> Result<(), String> {
        let description = definition.at("description").as_str().ok_or("A tool needs a description.")?;
        let tool = Tool::new(definition.text("name"), description, definition.at("parameters").clone())?;
        let mut tools = self.tools.borrow_mut();
        tools.retain(|known| known.name != tool.name);
        if tools.len() >= MAX_TOOLS {
            return Err(format!("At most {MAX_TOOLS} tools can be registered."));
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

    pub(super) async fn find_papers(&self, contact: &str, message: &str) -> Vec<Paper> {
        if let Some(papers) = self.papers.borrow().clone() {
            return papers;
        }
        let search = self.shared.port.ask(Ask::Papers { query: message.into(), user_id: contact.into() });
        let found = search.value(self.shared.after(self.shared.settings().tool_timeout_ms)).await;
        found.and_then(|list| Paper::list(&list)).unwrap_or_else(|cause| {
            self.shared.events.warn(format!("The paper search failed: {}", text::clip(&cause, 200)));
            Vec::new()
        })
    }

    /// A list of papers, or `None` when the host has a search for them.
    pub fn set_papers(&self, list: Option<&Value>) -> Result<(), String> {
        self.papers.replace(list.map(Paper::list).transpose()?);
        Ok(())
    }
}
