//! Turns a reply's context into its prompt.

use super::context::Context;
use crate::knowledge::Voice;
use crate::llm::Server;
use crate::prompt::{self, Background, Parts, Prompt, Room};
use crate::settings::{DEFAULT_SYSTEM_PROMPT, follow_default};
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
    let mut system = match follow_default(&settings.system_prompt) {
        own if persona.is_empty() => own.to_owned(),
        DEFAULT_SYSTEM_PROMPT | "" => persona.to_owned(),
        own => format!("{persona}\n\n{own}"),
    };
    // Where the owner's words may hold the answer, the hint would have the model pass over them.
    let knows_nothing =
        || system == DEFAULT_SYSTEM_PROMPT && context.recalled.is_empty() && context.scene().is_small_talk();
    let hint =
        hint.or_else(|| prompt::owners_life_hint(&context.message).filter(|_| for_tools == 0 && knows_nothing()));
    let sells = system == DEFAULT_SYSTEM_PROMPT && context.knowledge.is_set();
    let hint = hint.or_else(|| prompt::knowledge_hint(&context.message).filter(|_| sells && for_tools == 0));
    if !settings.owner_name.is_empty() {
        system.extend(["\nThe owner is ", &settings.owner_name, "."]);
    }
    // A persona has a voice of its own.
    let voice = Voice::of(&context.owner_lines).filter(|_| persona.is_empty() && settings.context_history_enabled);
    let background = Background {
        prompt: &system,
        knowledge: context.knowledge.standing(),
        voice: &voice.map(|voice| voice.instruction()).unwrap_or_default(),
        notes: &context.notes.notes,
        owner_facts: &context.notes.facts,
        facts: context.usable_facts().collect(),
        case: &case,
        summary: &context.summary,
    };
    let (message, recalled) = (&context.message, &context.recalled);
    let parts =
        Parts { background, window, message, retrieved: context.knowledge.retrieved(), recalled, extras, hint, now };
    let tokens = server.context_tokens(settings).saturating_sub(reply_tokens as usize);
    prompt::assemble(&parts, &Room { tokens, for_tools, scale: server.scale })
}
