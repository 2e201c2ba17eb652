//! The legal profile: it takes down a contact's case, and gives information from sources that a search returned.

mod brief;
mod catalog;
mod citations;
mod dates;
mod form;
mod help;
mod intake;
mod needs;
mod reply;
mod search;
mod support;
mod tools;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use brief::Brief;

use super::cases::{Case, Casebook, Source};
use super::contract::{Conversation, Fallible, Heard, Profile, Referral, Services};
use super::medicine;
use crate::code::Code;
use crate::draft::{
    Checks, Draft, Flaw, LocalFuture, Manner, Scene, Stage, Verdict, bind, guards, markdown, unbound, vary,
};
use crate::facts::book::{Fact, FactBook, FactSource};
use crate::json::Value;
use crate::llm::wire::Request;
use crate::memory::{Message, Speaker};
use crate::rules::legal as rules;
use crate::screen::Audience;
use crate::text::{self, Language};
use crate::time::Millis;
use crate::tools::{Call, Level, Tool};
use std::error::Error;
use tools::{Casework, ToolStep};

/// Characters of facts in the system message. The newest facts have the first claim on them.
const MAX_BACKGROUND: usize = 3000;

#[derive(Default)]
pub struct Legal {
    cases: Casebook,
    facts: FactBook,
    /// The current case's id and title.
    heading: String,
    /// Its facts, as the system message has them.
    background: String,
    /// The client's messages, while the prompt has them all.
    shown: String,
    /// What searches returned for this reply, once one has been answered.
    found: Option<Vec<Source>>,
    has_called_tools: bool,
}

impl Legal {
    /// The owner or another tab may have changed the books while the model wrote.
    fn reload(&mut self, services: &dyn Services) {
        ((self.cases, self.facts), _) = open_books(services);
        let withholds = |text: &str, time| services.withholds(text, time);
        let case = self.cases.current();
        self.heading = case.map(|case| heading(case, &withholds)).unwrap_or_default();
        self.background = case.map(|case| describe(case, &self.facts, &self.shown, &withholds)).unwrap_or_default();
    }

    async fn save(&mut self, services: &dyn Services) -> Result<(), Box<dyn Error>> {
        let ((cases, facts), (mut all_cases, mut all_facts)) = open_books(services);
        if (&cases, &facts) != (&self.cases, &self.facts) {
            all_cases.extend_from_slice(&self.cases.cases);
            all_facts.extend_from_slice(&self.facts.0);
            services.save_books(&Casebook { cases: all_cases, ..self.cases.clone() }, &FactBook(all_facts)).await?;
            self.reload(services);
        }
        Ok(())
    }

    fn case_type(&self) -> Option<&str> {
        self.cases.current().map(|case| case.case_type.as_str())
    }

    fn sourced_reply(&self, draft: &Draft, scene: &Scene) -> Verdict {
        let heard = Heard { message: scene.message, history: scene.history, concern: None };
        let supplied = [scene.message, scene.knowledge, &scene.settings.owner_name, &self.heading, &self.background];
        let written: Vec<_> = scene.said_by(Speaker::Them).chain(supplied).collect();
        let help = help::line(&heard, self.case_type());
        // A trial message opens no case, and has still said what happened.
        let is_untold = self.cases.current().is_some() || !intake::describes_problem(&heard);
        let setting = reply::Setting {
            message: scene.heard(),
            written: &written.join("\n"),
            found: self.found.as_deref(),
            remembered: &self.cases.sources,
            need: needs::next(&self.cases, &self.facts, scene.history).filter(|_| is_untold),
            is_help_new: !scene.said_by(Speaker::Me).any(|reply| reply.contains(&help)),
            help: &help,
            is_gathered: !needs::is_gathering(&self.cases, &self.facts),
            has_called_tools: self.has_called_tools,
            corrected: intake::corrected(scene.message, &self.facts),
            our_last: scene.said_by(Speaker::Me).next().unwrap_or_default(),
            limit: scene.settings.max_reply_length as usize,
        };
        Verdict::Amend(reply::review(draft, &setting))
    }
}

impl Profile for Legal {
    fn audience(&self) -> Audience {
        Audience::Clients
    }

    fn note_message<'a>(&'a mut self, heard: &'a Heard, services: &'a dyn Services) -> Fallible<'a, ()> {
        self.reload(services);
        intake::note_message(heard, &mut self.cases, &mut self.facts, services.now());
        Box::pin(self.save(services))
    }

    fn referral(&self, heard: &Heard, services: &dyn Services) -> Option<Referral> {
        let ((cases, _), _) = open_books(services);
        let Some((why, line)) = help::urgent(heard, cases.current().map(|case| case.case_type.as_str())) else {
            return heard.concern.map(|concern| Referral::ToOwner(medicine::reason(concern)));
        };
        Some(Referral::Elsewhere(Code::Personal.because(format!("{why} They need help today.")), line))
    }

    fn form(&self, heard: &Heard, services: &dyn Services) -> Option<Request> {
        let has_case = open_books(services).0.0.current().is_some();
        (has_case && intake::is_worth_a_form(heard.message)).then(|| form::request(heard.message))
    }

    fn note_form<'a>(&'a mut self, heard: &'a Heard, answer: &'a str, services: &'a dyn Services) -> Fallible<'a, ()> {
        self.reload(services);
        intake::note_form(heard, answer, &mut self.cases, &mut self.facts, services.now());
        Box::pin(self.save(services))
    }

    fn manner(&self) -> Manner {
        Manner { advises: true, ..Manner::default() }
    }

    fn prepare<'a>(&'a mut self, conversation: &'a Conversation, services: &'a dyn Services) -> LocalFuture<'a, ()> {
        let (settings, history) = (services.settings(), conversation.history);
        if settings.context_history_enabled && history.len() < settings.max_context_messages as usize {
            let theirs = history.iter().filter(|it| it.from == Speaker::Them).map(|it| it.text.as_str());
            self.shown = text::one_line(&theirs.chain([conversation.message]).collect::<Vec<_>>().join(" "));
        }
        self.reload(services);
        Box::pin(async {})
    }

    fn persona(&self) -> &'static str {
        rules::PERSONA.text(Language::English)
    }

    fn background(&self) -> String {
        self.background.clone()
    }

    fn extras(&self, _: &Scene, _: &[Message]) -> Vec<(&'static str, String)> {
        Some(("case", self.heading.clone())).filter(|_| !self.heading.is_empty()).into_iter().collect()
    }

    fn hint(&self, scene: &Scene, rejected: &[Flaw]) -> Option<String> {
        // Code adds the question and where to get help. Without a search, all that is left is to listen.
        let may_search = scene.settings.legal_search_enabled && !needs::is_gathering(&self.cases, &self.facts);
        let asks_other = scene.is_question() && !reply::asks_the_law(scene.heard());
        if may_search || asks_other {
            return vary::explaining_hint(scene, rejected);
        }
        Some(rules::ONLY_LISTEN.text(Language::English).into())
    }

    fn tools(&self, message: &str, level: Level) -> Vec<Tool> {
        if level == Level::Forced { catalog::tools_for(message, &self.cases, &self.facts) } else { catalog::tools() }
    }

    fn run<'a>(
        &'a mut self,
        call: &'a Call,
        conversation: &'a Conversation,
        services: &'a dyn Services,
    ) -> Fallible<'a, Value> {
        Box::pin(async move {
            self.has_called_tools = true;
            self.reload(services);
            let theirs = conversation.history.iter().filter(|it| it.from == Speaker::Them).map(|it| it.text.as_str());
            let said: Vec<_> = theirs.chain([conversation.message]).collect();
            let (settings, now) = (&services.settings(), services.now());
            let mut work = Casework { cases: &mut self.cases, facts: &mut self.facts, said: &said, now, settings };
            let result = match tools::run(&call.name, &call.arguments, &mut work)? {
                ToolStep::Done(result) => without_withheld(result, services),
                ToolStep::Search(search) => {
                    let (result, sources) = search.send(async |url| services.get(url).await).await?;
                    self.reload(services);
                    self.cases.remember(&sources);
                    self.found.get_or_insert_default().extend(sources);
                    result
                }
            };
            self.save(services).await.map(|()| result)
        })
    }

    fn checks(&self, stage: Stage) -> Checks<'_> {
        match stage {
            Stage::Content => unbound(&[markdown::all_but_lists]),
            Stage::Additions => bind(self, &[Self::sourced_reply]),
            Stage::Guards => unbound(&[guards::claims_licence, medicine::no_advice]),
            _ => Vec::new(),
        }
    }

    fn sources(&self, _: &str) -> Vec<Source> {
        self.found.clone().unwrap_or_default()
    }
}

/// The books as the model may use them, and the cases and facts that date from before a logout or a deletion.
fn open_books(services: &dyn Services) -> ((Casebook, FactBook), (Vec<Case>, Vec<Fact>)) {
    let (mut cases, mut facts) = services.books();
    let shelved: Vec<_> = cases.cases.extract_if(.., |case| services.withholds("", case.updated_at)).collect();
    let theirs = facts.0.extract_if(.., |fact| shelved.iter().any(|case| fact.case_id == Some(case.id))).collect();
    ((cases, facts), (shelved, theirs))
}

/// A case's title, description and evidence may repeat a fact that has since been deleted or locked.
fn without_withheld(result: Value, services: &dyn Services) -> Value {
    match result {
        Value::String(text) if services.withholds(&text, services.now()) => Value::Null,
        Value::Array(items) => items.into_iter().map(|item| without_withheld(item, services)).collect(),
        Value::Object(fields) => {
            Value::Object(fields.into_iter().map(|(key, field)| (key, without_withheld(field, services))).collect())
        }
        other => other,
    }
}

fn heading(case: &Case, withholds: &dyn Fn(&str, Millis) -> bool) -> String {
    let title = if withholds(&case.title, case.updated_at) { &case.case_type } else { &case.title };
    format!("Their case (caseId {}): {}", case.id, text::quoted(title, 200))
}

/// A case's facts, for the system message. Each change of that costs the server its cache of the tools and the chat,
/// so a fact is left out while the model is `shown` it word for word.
fn describe(case: &Case, facts: &FactBook, shown: &str, withholds: &dyn Fn(&str, Millis) -> bool) -> String {
    let known: Vec<_> = facts.of(Some(case.id)).filter(|it| !it.is_locked() && !shown.contains(&it.value)).collect();
    let mut lines = String::new();
    for fact in known.into_iter().rev().filter(|fact| !withholds(&fact.value, fact.updated_at)) {
        let doubt = if fact.source == FactSource::AiInferred { " (unconfirmed)" } else { "" };
        let line = format!("\n- {}: {}{doubt}", fact.key, text::quoted(&fact.value, 200));
        if text::length(&lines) + text::length(&line) <= MAX_BACKGROUND {
            lines.insert_str(0, &line);
        }
    }
    if lines.is_empty() { lines } else { format!("Facts of their case:{lines}") }
}
