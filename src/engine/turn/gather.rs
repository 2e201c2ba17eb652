//! Gathers all that bears on one reply.

use super::context::Context;
use super::recall::recall;
use crate::draft::identity;
use crate::draft::vary::Tracker;
use crate::engine::chats::OpenChat;
use crate::engine::queue::Turn;
use crate::engine::records::Summary;
use crate::engine::{Engine, IncomingMessage};
use crate::memory::{Speaker, history};
use crate::profile::legal::Casebook;
use crate::prompt::window;
use crate::settings::Profile;
use crate::text::Language;

impl Engine {
    /// Reads and asks, and writes nothing.
    pub(super) async fn gather(&self, incoming: &IncomingMessage, message: &str, open: OpenChat) -> Context {
        let (settings, contact) = (self.shared.settings(), incoming.sender.as_str());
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

        let summary: Summary = self.shared.store.load(contact);
        let shows_summary =
            settings.context_history_enabled && (summary.by_owner || !open.standing.hides(summary.through));
        let mut context = Context {
            message: message.into(),
            window_length: window.len(),
            moved_on,
            notes: self.shared.store.load(contact),
            facts: self.facts.book(contact),
            cases: if settings.profile == Profile::Legal {
                self.shared.store.load(contact)
            } else {
                Casebook::default()
            },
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
            context.papers = self.toolbox.find_papers(contact, message).await;
        }
        let elsewhere = open.chat.log.messages(conversation, false).map(|it| it.text.clone()).collect();
        context.recalled = recall(&self.shared, contact, &context, elsewhere).await;
        let tracked = open.chat.tracker.filter(|_| open.chat.conversation.as_deref() == conversation);
        context.tracker =
            tracked.unwrap_or_else(|| Tracker::rebuild(&context.history, &context.about, &context.papers));
        context
    }

    /// Moves the chat on past a reply, and gives the tracker as it will be once that is sent.
    pub(super) fn after_reply(&self, turn: &Turn, reply: &str, context: Option<Context>) -> Option<Tracker> {
        let mut context = context?;
        let contact = turn.contact();
        let (older, window) = context.split();
        if context.moved_on {
            self.chats.change(contact, &|chat| chat.anchor = window::anchor(window));
            let mut summary: Summary = self.shared.store.load(contact);
            if let Some(next) = summary.next.take() {
                self.shared.keep(contact, &Summary { text: next, ..summary });
            }
        }
        self.background.plan_summary(contact, older);
        context.tracker.record(&context.message, reply, &context.about, &context.papers);
        Some(context.tracker)
    }
}
