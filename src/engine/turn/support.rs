//! What a draft may rest on.

use super::context::Context;
use crate::draft::ground::{self, Support};
use crate::facts::book::FactSource;
use crate::knowledge::{Excerpt, IndexCache};
use crate::memory::{Message, Speaker};
use crate::settings::{DEFAULT_SYSTEM_PROMPT, follow_default};
use crate::time::{DAY, Millis, weekday};
use crate::tools::CallRecord;

/// How many turns back "it" may point.
const EARLIER_TURNS: usize = 6;
/// What the owner wrote longer ago than this may no longer be true.
const CURRENT: Millis = 7 * DAY;

pub(super) fn look_up(cache: &IndexCache, context: &Context) -> Excerpt {
    cache.look_up(&context.settings.owner_knowledge, &context.message, context.split().1)
}

pub(super) fn unsupported(context: &Context, calls: &[CallRecord], draft: &str, asked: &str) -> Option<String> {
    support(context, calls).unsupported(draft, asked)
}

/// The owner supplies their settings and notes, what they wrote in this chat themselves, and what their tools return.
pub(super) fn support(context: &Context, calls: &[CallRecord]) -> Support {
    let mut texts = context.notes.facts.clone();
    texts.push(context.notes.notes.clone());
    let prompt = follow_default(&context.settings.system_prompt);
    texts.extend((prompt != DEFAULT_SYSTEM_PROMPT).then(|| prompt.into()));
    for fact in context.usable_facts().filter(|fact| fact.source == FactSource::Owner) {
        texts.push([fact.key.replace('_', " ").as_str(), ": ", &fact.value].concat());
    }
    for call in calls {
        texts.extend(call.result.as_ref().map(|result| ground::supplied_by_tool(&call.arguments, result)));
    }
    let mut examples = Vec::new();
    for line in &context.owner_lines {
        match current_words(context, line) {
            Some(words) => texts.push(words.into()),
            None => examples.push(line.text.clone()),
        }
    }
    Support {
        knowledge: context.knowledge.clone(),
        texts,
        earlier: context.history.iter().rev().take(EARLIER_TURNS).map(|turn| turn.text.clone()).collect(),
        examples,
        weekday: weekday(context.now.wall + context.now.zone),
    }
}

/// The whole message of which the owner's line is the start, unless that is old, imported or of another conversation.
fn current_words<'a>(context: &'a Context, line: &Message) -> Option<&'a str> {
    let is_it = |sent: &&Message| {
        let is_same = sent.text.trim() == line.text
            || (sent.timestamp == line.timestamp && sent.text.trim().starts_with(&line.text));
        sent.from == Speaker::Me && is_same
    };
    let sent = context.history.iter().rfind(is_it).filter(|_| context.now.wall - line.timestamp < CURRENT);
    sent.map(|sent| sent.text.as_str())
}
