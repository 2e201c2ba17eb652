//! Which tools a reply may use, and running them. A tool is told whose chat it is, and the model has no say in that.

use super::context::Context;
use crate::engine::queue::Turn;
use crate::engine::{Engine, Event};
use crate::json::Value;
use crate::llm::http;
use crate::memory::Speaker;
use crate::memory::store::Author;
use crate::port::{Ask, HttpRequest};
use crate::profile::health;
use crate::profile::legal::{self, Casebook, Desk, Outcome, Search, SearchSettings, Source};
use crate::settings::Profile;
use crate::tools::{Call, Level, ToolLoop};

impl Engine {
    pub(super) fn tool_level(&self) -> Level {
        let server = self.connection.server();
        match (server.refuses_tools, server.refuses_schema, server.writes_calls) {
            (true, false, _) => Level::Forced,
            (true, ..) | (_, _, true) => Level::Text,
            _ => Level::Native,
        }
    }

    /// The host's tools, then the profile's that they do not replace.
    pub(super) fn tool_loop(&self, context: &Context, level: Level) -> ToolLoop {
        let mut tools = self.toolbox.all();
        let built_in = match (context.settings.profile, level) {
            (Profile::Legal, Level::Forced) => legal::tools_for(&context.message, &context.cases, &context.facts),
            (Profile::Legal, _) => legal::tools(),
            _ => Vec::new(),
        };
        tools.extend(built_in.into_iter().filter(|tool| !self.toolbox.is_registered(&tool.name)));
        ToolLoop::new(tools).for_message(&context.message)
    }

    /// A model whose calls must be forced cannot be relied on to open a case or store its facts, so code does.
    pub(super) async fn take_case_notes(&self, turn: &Turn, context: &mut Context, level: Level, tools: &mut ToolLoop) {
        if context.settings.profile != Profile::Legal || level != Level::Forced {
            return;
        }
        self.reload_books(turn, context);
        if legal::take_notes(&turn.text, &mut context.cases, &mut context.facts, self.shared.now())
            && let Err(cause) = self.save_books(turn, context).await
        {
            turn.warn(&cause);
        }
        if tools.records().is_empty() {
            *tools = self.tool_loop(context, level);
        }
    }

    pub(super) async fn run_call(&self, turn: &Turn, context: &mut Context, call: &Call) -> Result<Value, String> {
        let (user_id, name, arguments) = (turn.contact().to_owned(), call.name.clone(), call.arguments.clone());
        self.shared.events.emit(Event::ToolCall {
            user_id: user_id.clone(),
            name: name.clone(),
            arguments: arguments.clone(),
        });
        if self.toolbox.is_registered(&name) {
            let running = self.shared.port.ask(Ask::Tool { name, arguments, user_id });
            return running.value(self.shared.after(context.settings.tool_timeout_ms)).await;
        }

        self.reload_books(turn, context);
        let before = (context.cases.clone(), context.facts.clone());
        let theirs = context.history.iter().filter(|it| it.from == Speaker::Them).map(|it| it.text.as_str());
        let said: Vec<_> = theirs.chain([turn.text.as_str()]).collect();
        let settings = &context.settings;
        let search = SearchSettings {
            enabled: settings.legal_search_enabled,
            legislation_url: &settings.legislation_url,
            case_law_url: &settings.case_law_url,
        };
        let mut desk =
            Desk { cases: &mut context.cases, facts: &mut context.facts, said: &said, now: self.shared.now(), search };
        let result = match legal::run(&name, &arguments, &mut desk) {
            Outcome::Done(result) => result?,
            Outcome::Search(search) => self.search(turn, context, &search).await?,
        };
        if (&before.0, &before.1) != (&context.cases, &context.facts) {
            self.save_books(turn, context).await?;
        }
        Ok(result)
    }

    async fn search(&self, turn: &Turn, context: &mut Context, search: &Search) -> Result<Value, String> {
        let request = HttpRequest { url: search.url.clone(), body: None, bearer: String::new(), probe: None };
        let call = self.shared.port.ask(Ask::Http(request));
        let (status, body) =
            http::whole(&call, self.shared.after(context.settings.tool_timeout_ms)).await.unwrap_or_default();
        let (result, sources) = search.read(status, &body)?;
        self.reload_books(turn, context);
        context.cases.remember(&sources);
        context.found.extend(sources);
        Ok(result)
    }

    /// The owner or another tab may have changed them while the model wrote.
    fn reload_books(&self, turn: &Turn, context: &mut Context) {
        (context.cases, context.facts) =
            (self.shared.store.load::<Casebook>(turn.contact()), self.facts.book(turn.contact()));
    }

    async fn save_books(&self, turn: &Turn, context: &Context) -> Result<(), String> {
        self.shared.keep(turn.contact(), &context.cases);
        self.facts.save_book(turn.contact(), context.facts.clone(), Author::Brain).await
    }

    pub(super) fn report_sources(&self, turn: &Turn, reply: &str, context: &Context) {
        let papers = health::cited(reply, &context.papers).into_iter().map(|paper| Source {
            title: paper.title.clone(),
            citation: paper.id.clone(),
            ..Source::default()
        });
        let sources: Vec<_> = context.found.iter().cloned().chain(papers).collect();
        if !sources.is_empty() {
            self.shared.events.emit(Event::Sources { user_id: turn.contact().into(), sources });
        }
    }
}
