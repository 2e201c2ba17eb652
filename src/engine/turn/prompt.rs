//! Turns a reply's context into its prompt.

use super::context::Context;
use crate::llm::Server;
use crate::prompt::{self, Background, Parts, Prompt, Room};
use crate::settings::DEFAULT_SYSTEM_PROMPT;
use crate::time::Now;

/// `reply_tokens` and `for_tools` are kept free.
pub(super) fn prompt(
    context: &Context,
    server: &Server,
    now: Now,
    hint: Option<&str>,
    reply_tokens: u32,
    for_tools: usize,
) -> Prompt {
    let (settings, window) = (&context.settings, context.split().1);
    let (persona, extras, case) = (context.persona(), context.extras(), context.case());
    let system = match settings.system_prompt.as_str() {
        own if persona.is_empty() => own.to_owned(),
        DEFAULT_SYSTEM_PROMPT | "" => persona.to_owned(),
        own => format!("{persona}\n\n{own}"),
    };
    let background = Background {
        prompt: &system,
        knowledge: &settings.owner_knowledge,
        notes: &context.notes.notes,
        owner_facts: &context.notes.facts,
        facts: context.usable_facts().collect(),
        case: &case,
        summary: &context.summary,
    };
    let (message, recalled) = (&context.message, &context.recalled);
    let parts = Parts { background, window, message, recalled, extras, hint, now };
    let tokens = server.context_tokens(settings).saturating_sub(reply_tokens as usize);
    prompt::assemble(&parts, &Room { tokens, for_tools, scale: server.scale })
}
