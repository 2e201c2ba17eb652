//! What tools and profiles may do for one contact. They are told whose chat it is, and the model has no say in that.

use super::context::Context;
use crate::contact::IncomingMessage;
use crate::draft::LocalFuture;
use crate::engine::shared::Shared;
use crate::engine::toolbox::Toolbox;
use crate::engine::{Event, Facts};
use crate::facts::book::FactBook;
use crate::json::Value;
use crate::llm::http;
use crate::memory::Message;
use crate::port::{ArchiveAsk, Ask, HttpRequest};
use crate::profile::{Casebook, Conversation, Fallible, Services};
use crate::settings::Settings;
use crate::time::{Millis, SECOND};
use crate::tools::{Call, Level, ToolLoop};
use std::error::Error;
use std::rc::Rc;

const ARCHIVE_PATIENCE: Millis = 3 * SECOND;
const ARCHIVE_RESULTS: usize = 20;

pub struct Calls<'a> {
    pub shared: &'a Shared,
    pub toolbox: &'a Toolbox,
    pub facts: &'a Facts,
    pub incoming: &'a IncomingMessage,
}

impl Calls<'_> {
    fn contact(&self) -> &str {
        &self.incoming.sender
    }

    fn tool_deadline(&self) -> Millis {
        self.shared.after(self.shared.settings().tool_timeout_ms)
    }

    /// The host's tools, then the profile's that they do not replace.
    pub fn tool_loop(&self, context: &Context, level: Level) -> ToolLoop {
        let mut tools = self.toolbox.all();
        let own = context.profile.tools(&context.message, level);
        tools.extend(own.into_iter().filter(|tool| !self.toolbox.is_registered(&tool.name)));
        ToolLoop::new(tools).for_message(&context.message)
    }

    pub async fn run(&self, context: &mut Context, call: &Call) -> Result<Value, Box<dyn Error>> {
        let (user_id, name, arguments) = (self.contact().to_owned(), call.name.clone(), call.arguments.clone());
        let announced = Event::ToolCall { user_id: user_id.clone(), name: name.clone(), arguments: arguments.clone() };
        self.shared.events.emit(announced);
        if self.toolbox.is_registered(&name) {
            let call = self.shared.port.ask(Ask::Tool { name, arguments, user_id });
            return Ok(call.value(self.tool_deadline()).await?);
        }
        let about = context.known.lines();
        let Context { profile, message, history, tracker, .. } = context;
        profile.run(call, &Conversation { message, history, about: &about, tracker }, self).await
    }
}

impl Services for Calls<'_> {
    fn settings(&self) -> Rc<Settings> {
        self.shared.settings()
    }

    fn now(&self) -> Millis {
        self.shared.now()
    }

    fn warn(&self, warning: String) {
        self.shared.events.warn(warning);
    }

    fn withholds(&self, text: &str, timestamp: Millis) -> bool {
        self.shared.standing(self.contact()).hides(timestamp)
            || self.facts.withheld(self.contact()).hides(text, timestamp)
    }

    fn search_archive<'a>(&'a self, query: &'a str) -> LocalFuture<'a, Vec<Message>> {
        Box::pin(async move {
            // The archive does not keep a contact's conversations apart.
            if !self.shared.settings().recall_enabled || self.incoming.conversation_id.is_some() {
                return Vec::new();
            }
            let ask =
                ArchiveAsk::Search { contact: self.contact().into(), query: query.into(), limit: ARCHIVE_RESULTS };
            let search = self.shared.port.ask(Ask::Archive(ask));
            let mut found = search.messages(self.shared.after(ARCHIVE_PATIENCE)).await.unwrap_or_default();
            found.retain(|old| !self.withholds(&old.text, old.timestamp));
            found
        })
    }

    fn papers<'a>(&'a self, query: &'a str) -> Fallible<'a, Rc<Value>> {
        Box::pin(async move {
            if let Some(list) = self.toolbox.papers() {
                return Ok(list);
            }
            let search = self.shared.port.ask(Ask::Papers { query: query.into(), user_id: self.contact().into() });
            Ok(Rc::new(search.value(self.tool_deadline()).await?))
        })
    }

    fn get<'a>(&'a self, url: &'a str) -> LocalFuture<'a, (u16, String)> {
        Box::pin(async move {
            let request = HttpRequest { url: url.into(), body: None, bearer: String::new(), probe: None };
            http::whole(&self.shared.port.ask(Ask::Http(request)), self.tool_deadline()).await.unwrap_or_default()
        })
    }

    fn books(&self) -> (Casebook, FactBook) {
        self.facts.lend_books(self.contact())
    }

    fn save_books<'a>(&'a self, cases: &'a Casebook, facts: &'a FactBook) -> Fallible<'a, ()> {
        let saved = self.facts.take_back_books(self.contact(), cases.clone(), facts.clone());
        Box::pin(async { Ok(saved.await?) })
    }
}
