//! A client with their books, which the tests of each subject share.

mod casework;
mod notes;
mod replies;
mod searches;

use super::catalog::{tools, tools_for};
use super::reply::{Setting, review};
use super::search::Search;
use super::tools::run;
use super::*;
use crate::json::{Value, json};
use crate::memory::Message;
use crate::settings::{Patch, Settings};
use crate::tools::Tool;
use proptest::prelude::*;

const LEGISLATION: &str = include_str!("../../../../tests/fixtures/feeds/legislation.xml");
const CASE_LAW: &str = include_str!("../../../../tests/fixtures/feeds/case-law.xml");
const STORY: &str =
    "I'm John Smith. I worked at ABC Tech Ltd as a developer from Jan 2020 until March 1st 2024. No notice.";
const FACTS: [[&str; 3]; 6] = [
    ["party", "employee_name", "John Smith"],
    ["party", "employer_name", "ABC Tech Ltd"],
    ["party", "job_role", "Developer"],
    ["date", "employment_start_date", "2020-01-01"],
    ["date", "dismissal_date", "2024-03-01"],
    ["event", "notice_given", "No"],
];

#[derive(Default)]
struct Contact {
    cases: Casebook,
    facts: FactBook,
    search_off: bool,
}

impl Contact {
    fn with_facts(count: usize) -> Self {
        let mut contact = Self::default();
        contact.open("Dismissal").unwrap();
        FACTS.iter().take(count).for_each(|&fact| drop(contact.store(fact)));
        contact
    }

    /// The error is as the model is shown it.
    fn call(&mut self, name: &str, arguments: Value) -> Result<ToolStep, String> {
        let tool = tools().into_iter().find(|tool| tool.name == name).unwrap();
        let config =
            json!({"legalSearchEnabled": !self.search_off, "legislationUrl": "http://l/", "caseLawUrl": "http://c"});
        let settings = &Settings::resolve(&[&Patch::read(&config).0]).0;
        let mut work = Casework { cases: &mut self.cases, facts: &mut self.facts, said: &[STORY], now: 5, settings };
        let arguments = tool.check(arguments, &|_, _| true).map_err(|error| error.to_string())?;
        run(name, &arguments, &mut work).map_err(|error| error.to_string())
    }

    fn done(&mut self, name: &str, arguments: Value) -> Result<Value, String> {
        let ToolStep::Done(result) = self.call(name, arguments)? else { panic!("{name} searched") };
        Ok(result)
    }

    fn open(&mut self, title: &str) -> Result<Value, String> {
        self.done("create_case", json!({"title": title, "caseType": "employment", "description": "Dismissed"}))
    }

    fn store(&mut self, [kind, key, value]: [&str; 3]) -> Value {
        let arguments = json!({"case_id": 1, "fact_type": kind, "fact_key": key, "fact_value": value});
        self.done("store_case_fact", arguments).unwrap()
    }

    fn setting<'a>(&'a self, message: &'a str) -> Setting<'a> {
        Setting {
            message,
            written: STORY,
            found: None,
            remembered: &self.cases.sources,
            need: needs::next(&self.cases, &self.facts, &[]).filter(|_| needs::is_gathering(&self.cases, &self.facts)),
            help: "Acas can advise.",
            is_help_new: false,
            is_gathered: false,
            has_called_tools: true,
            corrected: None,
            our_last: "",
            limit: 500,
        }
    }

    fn review(&self, draft: &str) -> String {
        review(draft, &self.setting("So it goes."))
    }

    /// Takes down a message that follows our `question`, with the model's form for it.
    fn says(&mut self, question: &str, message: &str, form: Value) -> &mut Self {
        let heard = Heard { message, history: &[Message::new(Speaker::Me, question, 0)], concern: None };
        let now = 1_720_000_000_000 + self.facts.0.len() as Millis;
        intake::note_message(&heard, &mut self.cases, &mut self.facts, now);
        if intake::is_worth_a_form(message) {
            intake::note_form(&heard, &form.to_string(), &mut self.cases, &mut self.facts, now);
        }
        self
    }

    fn noted(&self) -> Vec<String> {
        self.facts.0.iter().map(|fact| format!("{}={}", fact.key, fact.value)).collect()
    }
}

fn heard(message: &str) -> Heard<'_> {
    Heard { message, history: &[], concern: None }
}

fn search(name: &str, query: &str) -> Search {
    let Ok(ToolStep::Search(search)) = Contact::with_facts(3).call(name, json!({"query": query})) else {
        panic!("held back")
    };
    search
}

fn sources() -> Vec<Source> {
    let found = |name, feed| search(name, "dismissal").read(200, feed).unwrap().1;
    [found("search_legislation", LEGISLATION), found("search_case_law", CASE_LAW)].concat()
}
