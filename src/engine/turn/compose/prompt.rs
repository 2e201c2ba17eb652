//! Turns a reply's context into its prompt.

use super::context::Context;
use crate::draft::ground;
use crate::draft::private::without_secret_numbers;
use crate::knowledge::Voice;
use crate::llm::Server;
use crate::prompt::{self, Briefing, Parts, Prompt, Room};
use crate::rules::prompt::OWNERS_LIFE;
use crate::settings::DEFAULT_SYSTEM_PROMPT;
use crate::text::Language;

/// `reply_tokens` and `for_tools` are kept free.
pub(super) fn prompt(
    context: &Context,
    server: &Server,
    hint: Option<&str>,
    reply_tokens: u32,
    for_tools: usize,
) -> Prompt {
    let (settings, window) = (&context.settings, context.split().1);
    let (extras, case) = (context.extras(), context.profile.background());
    let mut system = context.system_prompt();
    // Where the owner's words may hold the answer, the hint would have the model pass over them.
    let knows_nothing = system == DEFAULT_SYSTEM_PROMPT && context.recalled.is_empty() && for_tools == 0;
    let is_asked = || knows_nothing && ground::asks_of_owner(&context.message);
    let hint = hint.or_else(|| is_asked().then(|| OWNERS_LIFE.text(Language::English)));
    if !settings.owner_name.is_empty() {
        system.extend(["\nThe owner is ", &settings.owner_name, "."]);
    }
    // A persona has a voice of its own.
    let voice = Voice::of(&context.owner_lines)
        .filter(|_| context.profile.persona().is_empty() && settings.context_history_enabled);
    // Short knowledge is the same in each turn, so the server can keep it cached.
    let (standing, retrieved) =
        if context.extract.is_whole() { (&*context.knowledge, "") } else { ("", &*context.knowledge) };
    let background = Briefing {
        prompt: &without_secret_numbers(&system),
        knowledge: standing,
        voice: &voice.map(|voice| voice.instruction()).unwrap_or_default(),
        notes: &without_secret_numbers(&context.known.notes.notes),
        owner_facts: &context.known.notes.facts.iter().map(|fact| without_secret_numbers(fact)).collect::<Vec<_>>(),
        facts: context.known.facts.iter().collect(),
        case: &case,
        summary: &context.summary,
    };
    let (message, recalled) = (&context.message, &context.recalled);
    let parts = Parts { background, window, message, retrieved, recalled, extras, hint, now: context.now };
    let tokens = server.context_tokens(settings).saturating_sub(reply_tokens as usize);
    prompt::assemble(&parts, &Room { tokens, for_tools, scale: server.scale })
}
