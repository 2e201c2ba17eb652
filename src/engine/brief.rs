//! Turns a reply's context into its prompt.

use super::context::Context;
use super::{Engine, IncomingMessage};
use crate::json::Value;
use crate::llm::wire::ChatMessage;
use crate::profile::{health, legal};
use crate::prompt::{self, Background, Parts, Prompt, Room};
use crate::draft::vary;
use crate::settings::{DEFAULT_SYSTEM_PROMPT, Profile};

impl Engine {
    /// `reply_tokens` and `for_tools` are kept free.
    pub(super) fn prompt(&self, context: &Context, hint: Option<&str>, reply_tokens: u32, for_tools: usize) -> Prompt {
        let (settings, scene, window) = (&context.settings, context.scene(), context.split().1);
        let persona = match settings.profile {
            Profile::Casual => "",
            Profile::Health => health::PERSONA,
            Profile::Legal => legal::PERSONA,
        };
        let system = match settings.system_prompt.as_str() {
            own if persona.is_empty() => own.to_owned(),
            DEFAULT_SYSTEM_PROMPT | "" => persona.to_owned(),
            own => format!("{persona}\n\n{own}"),
        };
        let mut extras = Vec::new();
        if settings.profile == Profile::Health {
            let details = settings.context_history_enabled.then(|| vary::details_for_turn(&scene, window));
            extras.extend(details.flatten().map(|text| ("details", text)));
            extras.extend(vary::papers_for_turn(&scene).map(|text| ("papers", text)));
        }
        let is_shelved = context.cases.current().is_some_and(|case| context.standing.hides(case.updated_at));
        let case = if is_shelved { String::new() } else { legal::context(&context.cases, &context.facts) };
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
        let parts = Parts { background, window, message, recalled, extras, hint, now: self.port.now() };
        let server = self.server.borrow().borrow().clone();
        let tokens = server.context_tokens(settings).saturating_sub(reply_tokens as usize);
        prompt::assemble(&parts, &Room { tokens, for_tools, scale: server.scale })
    }

    /// The messages that `decide` would send now. It changes nothing.
    pub async fn preview(&self, message: &Value) -> Result<Vec<ChatMessage>, String> {
        let incoming = IncomingMessage::read(message)?;
        self.refresh_settings();
        let open = self.read_chat(&incoming.sender);
        self.offer_history(&incoming.sender, &open);
        let context = self.gather(&incoming, &incoming.message_text, open).await;
        let mut bench = self.workbench(&context);
        bench.hint = context.hint(&[]);
        Ok(self.request(&context, &bench).0.messages)
    }
}
