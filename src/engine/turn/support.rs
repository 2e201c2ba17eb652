//! What a draft may rest on.

use super::context::Context;
use crate::draft::ground::{self, Support};
use crate::facts::book::FactSource;
use crate::knowledge::{Excerpt, IndexCache};
use crate::settings::{DEFAULT_SYSTEM_PROMPT, follow_default};
use crate::tools::CallRecord;

/// How many turns back "it" may point.
const EARLIER_TURNS: usize = 6;

pub(super) fn look_up(cache: &IndexCache, context: &Context) -> Excerpt {
    cache.look_up(&context.settings.owner_knowledge, &context.message, context.split().1)
}

pub(super) fn unsupported(context: &Context, calls: &[CallRecord], draft: &str, asked: &str) -> Option<String> {
    support(context, calls).unsupported(draft, asked)
}

/// The owner supplies their settings and notes, what they wrote in this chat themselves, and what their tools return.
fn support(context: &Context, calls: &[CallRecord]) -> Support {
    let own_prompt = Some(follow_default(&context.settings.system_prompt)).filter(|it| *it != DEFAULT_SYSTEM_PROMPT);
    let mut texts = vec![own_prompt.unwrap_or_default().to_owned(), context.notes.notes.clone()];
    texts.extend(context.notes.facts.iter().cloned());
    texts.extend(context.usable_facts().filter(|fact| fact.source == FactSource::Owner).map(|fact| fact.value.clone()));
    texts
        .extend(calls.iter().filter_map(|call| Some(ground::supplied_by_tool(&call.arguments, call.result.as_ref()?))));
    let earlier = context.history.iter().rev().take(EARLIER_TURNS).map(|turn| turn.text.clone()).collect();
    Support { knowledge: look_up(&IndexCache::default(), context), texts, earlier, ..Support::default() }
}
