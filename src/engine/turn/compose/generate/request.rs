//! Builds each request of a reply.

use crate::draft::{Flaw, vary};
use crate::engine::shared::Shared;
use crate::engine::turn::compose::context::Context;
use crate::engine::turn::compose::prompt::prompt;
use crate::json;
use crate::llm::Server;
use crate::llm::wire::{ChatMessage, Request, Role};
use crate::prompt::Prompt;
use crate::tools::{Level, ToolLoop};

/// What changes from one request of a reply to the next.
pub struct Attempt {
    pub tools: ToolLoop,
    pub level: Level,
    pub hint: Option<String>,
    /// The flaw of each earlier draft.
    pub rejected: Vec<Flaw>,
}

impl Attempt {
    pub fn first(tools: ToolLoop, level: Level) -> Self {
        Self { tools, level, hint: None, rejected: Vec::new() }
    }

    pub fn request(&self, context: &Context, server: &Server, shared: &Shared) -> (Request, Prompt) {
        let settings = &context.settings;
        // The prompt keeps a quarter of the context, however much the reply may take.
        let most = (server.context_tokens(settings) * 3 / 4) as u32;
        let max_tokens = settings.max_tokens.min(most).max(1);
        let kept_free = max_tokens.saturating_add(server.thinking_tokens(settings) as u32).min(most).max(1);
        let for_tools = self.tool_text().iter().map(|text| server.scale.count(text)).sum();
        let mut prompt = prompt(context, server, self.hint.as_deref(), kept_free, for_tools);

        let messages = std::mem::take(&mut prompt.messages);
        let mut request = Request { messages, temperature: settings.temperature, max_tokens, ..Request::default() };
        // An answer that must repeat a detail exactly, or be right about an illness, has no use for unlikely words.
        let has_source = !prompt.recalled.is_empty() || !context.knowledge.is_empty();
        let is_quiz = (has_source || context.scene().manner.advises) && context.scene().is_question();
        if !self.rejected.is_empty() {
            vary::sampling(self.rejected.len(), &mut request);
            request.sampling.push(("seed", shared.random().into()));
        } else if is_quiz || !self.tools.records().is_empty() {
            request.sampling.push(("top_p", 0.3.into()));
        }
        self.tools.shape(self.level, &mut request);
        (request, prompt)
    }

    /// What tools add to a request for the reply, for the budget.
    fn tool_text(&self) -> Vec<String> {
        if self.level == Level::Forced {
            return self.tools.records().iter().map(|record| json::to_value(record).to_string()).collect();
        }
        let messages = vec![ChatMessage::new(Role::System, ""), ChatMessage::new(Role::User, "")];
        let mut bare = Request { messages, ..Request::default() };
        self.tools.shape(self.level, &mut bare);
        // Punctuation is counted high for prose. JSON's comes in runs that are one token each.
        let native = bare.tools.iter().chain(&bare.tool_messages).map(|it| it.to_string().replace('"', ""));
        bare.messages.into_iter().map(|message| message.content).chain(native).collect()
    }
}

/// The best way of calling tools that the server has not refused.
pub fn tool_level(server: &Server) -> Level {
    match (server.refuses_tools, server.refuses_schema, server.writes_calls) {
        (true, false, _) => Level::Forced,
        (true, ..) | (_, _, true) => Level::Text,
        _ => Level::Native,
    }
}
