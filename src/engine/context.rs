//! Gathers all that bears on one reply.

use super::chat::OpenChat;
use super::records::{Notes, Standing, Summary};
use super::turn::Turn;
use super::{Engine, IncomingMessage};
use crate::draft::identity;
use crate::json::Value;
use crate::facts::book::{Fact, FactBook, FactSource};
use crate::memory::{Message, Speaker, history};
use crate::port::{ArchiveAsk, Ask};
use crate::profile::health::Paper;
use crate::profile::legal::{self, Casebook, Source};
use crate::draft::vary::{self, Scene, Tracker};
use crate::prompt::window;
use crate::settings::{Profile, Settings};
use crate::text::{self, Language, WordSet};
use crate::time::{Millis, SECOND};
use std::rc::Rc;

/// A reply does not wait longer than this for the archive, which may still be loading a long chat.
const RECALL_PATIENCE: Millis = 3 * SECOND;

pub(super) struct Context {
    pub settings: Rc<Settings>,
    pub message: String,
    /// Up to the message. The window is its end.
    pub history: Vec<Message>,
    window_length: usize,
    /// The window starts elsewhere than last turn's, so the server's cache is cold anyway.
    moved_on: bool,
    pub notes: Notes,
    pub facts: FactBook,
    pub cases: Casebook,
    pub standing: Standing,
    pub summary: String,
    pub recalled: Vec<Message>,
    tracker: Tracker,
    /// The notes and facts as lines, which is how the health profile reads them.
    about: Vec<String>,
    pub papers: Vec<Paper>,
    /// What legal searches returned for this reply.
    pub found: Vec<Source>,
}

impl Context {
    pub fn scene(&self) -> Scene<'_> {
        Scene {
            profile: self.settings.profile,
            vary: self.settings.variation_enabled,
            message: &self.message,
            history: self.history.get(self.history.len().saturating_sub(100)..).unwrap_or_default(),
            tracker: &self.tracker,
            context: &self.about,
            knowledge: &self.settings.owner_knowledge,
            papers: &self.papers,
        }
    }

    /// The history before the window, and the window.
    pub fn split(&self) -> (&[Message], &[Message]) {
        self.history.split_at_checked(self.history.len() - self.window_length).unwrap_or_default()
    }

    /// The facts about the contact that a prompt may hold.
    pub fn usable_facts(&self) -> impl Iterator<Item = &Fact> {
        let is_shelved = |fact: &Fact| fact.source != FactSource::Owner && self.standing.hides(fact.updated_at);
        self.facts.of(None).filter(move |fact| !fact.is_locked() && !is_shelved(fact))
    }

    /// The profile's own hint, then the variation engine's.
    pub fn hint(&self, flaws: &[vary::Flaw]) -> Option<String> {
        let intake = (self.settings.profile == Profile::Legal).then(|| legal::hint(&self.cases, &self.facts)).flatten();
        let variation = vary::hint(&self.scene(), flaws);
        intake.into_iter().chain(variation).reduce(|first, second| format!("{first} {second}"))
    }
}

impl Engine {
    /// Reads and asks, and writes nothing.
    pub(super) async fn gather(&self, incoming: &IncomingMessage, message: &str, open: OpenChat) -> Context {
        let (settings, contact) = (self.settings(), incoming.sender.as_str());
        let conversation = incoming.conversation_id.as_deref();
        let mut history = history::before(open.history(conversation), message);
        // A model that saw the line that marks a reply as automatic would write it again.
        for reply in history.iter_mut().filter(|it| it.from == Speaker::Me) {
            let notices = [Language::English, Language::Chinese].map(identity::notice);
            if let Some(bare) = notices.iter().find_map(|notice| reply.text.strip_suffix(&format!(" {notice}"))) {
                reply.text.truncate(bare.len());
            }
        }
        let max = if settings.context_history_enabled { settings.max_context_messages as usize } else { 0 };
        let window = window::select(&history, max, open.chat.anchor);
        let moved_on = window::anchor(window) != open.chat.anchor;

        let summary: Summary = self.store.load(contact);
        let shows_summary =
            settings.context_history_enabled && (summary.by_owner || !open.standing.hides(summary.through));
        let mut context = Context {
            message: message.into(),
            window_length: window.len(),
            moved_on,
            notes: self.store.load(contact),
            facts: self.fact_book(contact),
            cases: if settings.profile == Profile::Legal { self.store.load(contact) } else { Casebook::default() },
            standing: open.standing,
            summary: summary
                .next
                .filter(|_| moved_on)
                .or(Some(summary.text))
                .filter(|_| shows_summary)
                .unwrap_or_default(),
            recalled: Vec::new(),
            tracker: Tracker::default(),
            about: Vec::new(),
            papers: Vec::new(),
            found: Vec::new(),
            history,
            settings,
        };
        let learned = context.usable_facts().map(|fact| format!("{}: {}", fact.key.replace('_', " "), fact.value));
        let written = [&context.notes.notes].into_iter().chain(&context.notes.facts).filter(|it| !it.is_empty());
        context.about = written.cloned().chain(learned).collect();
        if context.settings.profile == Profile::Health {
            context.papers = self.find_papers(contact, message).await;
        }
        let elsewhere = open.chat.log.messages(conversation, false).map(|it| it.text.clone()).collect();
        context.recalled = self.recall_for(contact, &context, elsewhere).await;
        let tracked = open.chat.tracker.filter(|_| open.chat.conversation.as_deref() == conversation);
        context.tracker =
            tracked.unwrap_or_else(|| Tracker::rebuild(&context.history, &context.about, &context.papers));
        context
    }

    /// `exclude` starts as the working context of the contact's other conversations, which must not cross over.
    async fn recall_for(&self, contact: &str, context: &Context, mut exclude: Vec<String>) -> Vec<Message> {
        if !context.settings.recall_enabled || !context.settings.context_history_enabled {
            return Vec::new();
        }
        exclude.extend(context.split().1.iter().map(|message| message.text.clone()));
        exclude.push(context.message.clone());
        let lines: Vec<String> = exclude.iter().flat_map(|text| text.lines().take(50)).map(str::to_owned).collect();
        exclude.extend(lines);
        let ask = ArchiveAsk::Relevant { contact: contact.into(), message: context.message.clone(), exclude };
        let mut recalled =
            self.port.ask(Ask::Archive(ask)).messages(self.after(RECALL_PATIENCE)).await.unwrap_or_default();
        // What a fact has since corrected would contradict it. What a fact quotes whole is in the prompt already.
        let is_covered = |old: &Message| {
            let words = WordSet::of(&old.text);
            let states = |value: &String| WordSet::of(value).within(&words) >= 1.0;
            context.usable_facts().any(|fact| {
                let is_outdated =
                    old.timestamp < fact.updated_at && fact.superseded.iter().any(states) && !states(&fact.value);
                is_outdated || fact.quote.as_deref() == Some(old.text.trim())
            })
        };
        recalled.retain(|old| !context.standing.hides(old.timestamp) && !is_covered(old));
        recalled
    }

    async fn find_papers(&self, contact: &str, message: &str) -> Vec<Paper> {
        if let Some(papers) = self.papers.borrow().clone() {
            return papers;
        }
        let search = self.port.ask(Ask::Papers { query: message.into(), user_id: contact.into() });
        let found = search.value(self.after(self.settings().tool_timeout_ms)).await;
        found.and_then(|list| Paper::list(&list)).unwrap_or_else(|cause| {
            self.warn(format!("The paper search failed: {}", text::clip(&cause, 200)));
            Vec::new()
        })
    }

    /// A list of papers, or `None` when the host has a search for them.
    pub fn set_papers(&self, list: Option<&Value>) -> Result<(), String> {
        self.papers.replace(list.map(Paper::list).transpose()?);
        Ok(())
    }

    /// Moves the chat on past a reply, and gives the tracker as it will be once that is sent.
    pub(super) fn after_reply(self: &Rc<Self>, turn: &Turn, reply: &str, context: Option<Context>) -> Option<Tracker> {
        let mut context = context?;
        let contact = turn.contact();
        let (older, window) = context.split();
        if context.moved_on {
            self.change_chat(contact, &|chat| chat.anchor = window::anchor(window));
            let mut summary: Summary = self.store.load(contact);
            if let Some(next) = summary.next.take() {
                self.keep(contact, &Summary { text: next, ..summary });
            }
        }
        self.plan_summary(contact, older);
        context.tracker.record(&context.message, reply, &context.about, &context.papers);
        Some(context.tracker)
    }
}
