//! Gathers all that bears on one reply.

use super::calls::Calls;
use super::context::Context;
use super::recall::recall;
use super::support;
use crate::answer::{self, Circumstances, Way};
use crate::code::Code;
use crate::contact::{Contact, IncomingMessage};
use crate::draft::Tracker;
use crate::engine::Engine;
use crate::knowledge::{Extract, Voice};
use crate::memory::{Message, Speaker, history};
use crate::profile::{self, Conversation};
use crate::prompt::window;
use crate::rules::disclosure;
use crate::settings::own_prompt;
use crate::text;

/// In bytes. A reply answers the end of a long text. All of it was screened before.
const LONGEST_ASKED: usize = 2000;

impl Engine {
    pub(in crate::engine::turn) fn calls<'a>(&'a self, incoming: &'a IncomingMessage) -> Calls<'a> {
        Calls { shared: &self.shared, toolbox: &self.toolbox, facts: &self.facts, incoming }
    }

    /// Reads and asks, and writes nothing.
    pub(super) async fn gather(&self, incoming: &IncomingMessage, message: &str, open: &Contact) -> Context {
        let (settings, contact) = (self.shared.settings(), incoming.sender.as_str());
        let conversation = incoming.conversation_id.as_deref();
        let mut history = open.history_before(message, conversation);
        let offer_is_open = open.has_open_offer();
        let (known, waiting) = (self.facts.known(contact, open.standing()), self.contacts.waiting(contact).items);
        known.withheld.filter(&mut history);
        let max = if settings.context_history_enabled { settings.max_context_messages as usize } else { 0 };
        let lately = history.get(history.len().saturating_sub(max)..).unwrap_or_default().to_vec();
        // A reply settles the lines that were missed, so it must answer those too.
        let missed =
            waiting.iter().filter(|it| it.awaits_a_reply()).map(|it| history::without_lines(&it.message, message));
        let asked = missed.chain([message.into()]).collect::<Vec<_>>().join("\n");
        // A model answers all that it sees unanswered, so it is not shown what was left to the owner.
        let is_the_owners =
            |code| matches!(code, Code::Unknown | Code::UnsupportedClaim | Code::Commitment | Code::Personal);
        for item in waiting.iter().filter(|item| is_the_owners(item.code)) {
            history = history::before(history, &item.message);
        }
        // A model that saw the line that marks a reply as automatic would write it again.
        for reply in history.iter_mut().filter(|it| it.from == Speaker::Me) {
            let mut notes = disclosure::NOTE.wordings();
            if let Some(bare) = notes.find_map(|note| reply.text.strip_suffix(note)?.strip_suffix(' ')) {
                reply.text.truncate(bare.len());
            }
        }
        let window = window::select(&history, max, open.chat().anchor);
        let moved_on = window::anchor(window) != open.chat().anchor;

        let mut owner_lines = open.chat().owner_lines.clone();
        owner_lines.retain(|line| !open.standing().hides(line.timestamp));
        known.withheld.filter(&mut owner_lines);

        let summary = known.next_summary.as_ref().filter(|_| moved_on).unwrap_or(&known.summary).clone();
        let profile = profile::open(settings.profile);
        let elsewhere = open.chat().log.messages(conversation, false).map(|it| it.text.clone()).collect();
        let tracked = open.chat().tracker.clone().filter(|_| open.chat().conversation.as_deref() == conversation);
        let mut context = Context {
            now: self.shared.port.now(),
            message: message.into(),
            asked: text::tail(asked.trim(), LONGEST_ASKED).into(),
            window_length: window.len(),
            moved_on,
            offer_is_open,
            own_words: support::own_words(&owner_lines, &history, self.shared.now()),
            owner_lines,
            extract: Extract::default(),
            knowledge: String::new(),
            is_trade: false,
            has_tools: !self.toolbox.all().is_empty(),
            way: Way::Write,
            standing: open.standing(),
            summary: if settings.context_history_enabled { summary } else { String::new() },
            recalled: Vec::new(),
            tracker: tracked.unwrap_or_else(|| Tracker::rebuild(&history, profile.manner().own_words)),
            known,
            profile,
            history,
            settings,
        };
        let (knowledge, prompt) = (&context.settings.owner_knowledge, own_prompt(&context.settings.system_prompt));
        while !self.library.read_some(knowledge, prompt) {
            self.shared.pause().await;
        }
        context.extract = self.library.look_up(knowledge, prompt, &context.asked, &lately);
        let about = context.known.lines();
        let conversation =
            Conversation { message, history: &context.history, about: &about, tracker: &context.tracker };
        context.profile.prepare(&conversation, &self.calls(incoming)).await;
        if !message.is_empty() {
            context.recalled = recall(&self.shared, contact, &context, elsewhere).await;
            context.known.withheld.filter(&mut context.recalled);
        }
        choose_way(&mut context, &lately);
        context
    }
}

/// A model that is shown the listings works them into any chat, so in casual chat it sees them only where it must.
fn choose_way(context: &mut Context, lately: &[Message]) {
    let scene = context.scene();
    let ours = lately.iter().rfind(|it| it.from == Speaker::Me);
    let chat = Circumstances {
        asked: &context.asked,
        history: lately,
        extract: &context.extract,
        is_acquainted: Voice::of(&context.owner_lines).is_some(),
        has_other_sources: context.has_tools || !context.own_words.is_empty(),
        follows_owner: ours
            .is_some_and(|last| context.owner_lines.iter().any(|it| last.text.trim().starts_with(&it.text))),
        is_recalled: !context.recalled.is_empty(),
    };
    let (way, is_trade) = if scene.manner.advises { (Way::Write, false) } else { answer::way(&chat) };
    if is_trade || scene.manner.advises {
        context.knowledge = context.extract.statements().iter().map(|it| it.line()).collect::<Vec<_>>().join("\n");
    }
    (context.way, context.is_trade) = (way, is_trade);
}
