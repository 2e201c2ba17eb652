//! Lays out the prompt so that each turn's starts like the last one's: the system message, then history, and only then
//! what changes from turn to turn.

use super::budget::{Budget, Section};
use super::system::Background;
use super::window;
use crate::draft::vary;
use crate::draft::vary::wording::is_question;
use crate::llm::tokens::{PER_MESSAGE, PER_PROMPT, Scale};
use crate::llm::wire::{ChatMessage, Role};
use crate::memory::{Message, Speaker};
use crate::text::{self, Phrases};
use crate::time::{Date, Now};

const MAX_RECALLED: usize = 300;
/// Strict chat templates want the user first, even where the owner began the chat.
const SILENCE: &str = "…";
const QUESTION: &str = "Question: ";
const ASKS_THE_TIME: &str = "what time is_it; whats the time|date; what day|date|year is_it|is_today; todays date; \
    现在几点|几点了; 今天 是? 几号|星期几|周几";

pub struct Parts<'a> {
    pub background: Background<'a>,
    pub window: &'a [Message],
    pub message: &'a str,
    pub recalled: &'a [Message],
    /// Further named paragraphs for this turn, such as papers.
    pub extras: Vec<(&'static str, String)>,
    pub hint: Option<&'a str>,
    pub now: Now,
}

pub struct Room {
    /// The context size, less what the reply may take.
    pub tokens: usize,
    /// What tools and their results take of that.
    pub for_tools: usize,
    pub scale: Scale,
}

pub struct Prompt {
    pub messages: Vec<ChatMessage>,
    pub sections: Vec<Section>,
    /// The recalled messages that there was room for.
    pub recalled: Vec<Message>,
}

pub fn assemble(parts: &Parts, room: &Room) -> Prompt {
    let total = room.tokens.saturating_sub(PER_PROMPT + 2 * PER_MESSAGE);
    let free = total.saturating_sub(room.for_tools).max(total / 4);
    // The system message's share does not depend on the turn, or a long message would change its bytes.
    let share = (total * 7 / 10).min(free * 4 / 5);
    let mut budget = Budget { scale: room.scale, left: share, sections: Vec::new() };
    let system = parts.background.write(&mut budget);
    budget.left += free - share;

    let hint = parts.hint.filter(|hint| budget.left > 4 * room.scale.count(hint) && budget.whole("hint", hint));
    let message = budget.fit("message", &text::neutralize(parts.message), usize::MAX);
    let (mut paragraphs, mut recalled) = (Vec::new(), Vec::new());
    for (name, extra) in &parts.extras {
        if budget.whole(name, extra) {
            paragraphs.push(text::neutralize(extra));
        }
    }
    for old in parts.recalled {
        let line = recollection(old, parts.now);
        if budget.whole("recalled", &line) {
            paragraphs.push(line);
            recalled.push(old.clone());
        }
    }
    paragraphs.extend(clock(parts).filter(|line| budget.whole("time", line)));
    // Without the label, a small model chats about the recalled message and leaves the question open.
    let is_quiz = !recalled.is_empty() && is_question(&message) && budget.whole("recalled", QUESTION);
    paragraphs.push(if is_quiz { format!("{QUESTION}{message}") } else { message });
    let turn = paragraphs.join("\n");

    let mut messages = vec![ChatMessage::new(Role::System, system)];
    messages.extend(history(parts.window, &mut budget));
    push(&mut messages, Role::User, &hint.map_or(turn.clone(), |hint| vary::place(&turn, hint)));
    budget.spend("tools", room.for_tools, 0);
    Prompt { messages, sections: budget.sections, recalled }
}

/// The window as alternating turns, halved until it fits.
fn history(mut window: &[Message], budget: &mut Budget) -> Vec<ChatMessage> {
    let mut wanted = None;
    loop {
        let mut turns = Vec::new();
        for message in window::distinct(window) {
            if turns.is_empty() && message.from == Speaker::Me {
                push(&mut turns, Role::User, SILENCE);
            }
            let role = if message.from == Speaker::Them { Role::User } else { Role::Assistant };
            push(&mut turns, role, &text::neutralize(&message.text));
        }
        let tokens = budget.scale.count_messages(&turns);
        let wanted = *wanted.get_or_insert(tokens);
        if tokens <= budget.left {
            budget.spend("history", tokens, wanted.saturating_sub(tokens));
            return turns;
        }
        window = window::halve(window);
    }
}

/// Strict templates refuse two turns of one role in a row.
fn push(messages: &mut Vec<ChatMessage>, role: Role, content: &str) {
    match messages.last_mut().filter(|last| last.role == role) {
        Some(last) => last.content.extend(["\n", content]),
        None => messages.push(ChatMessage::new(role, content)),
    }
}

/// In the contact's voice, as the turn is theirs. It says who spoke, so that the model does not take the contact's dog for its own.
fn recollection(old: &Message, now: Now) -> String {
    let who = if old.from == Speaker::Them { "I" } else { "you" };
    format!("Context: on {} {who} said {}", Date::of(old.timestamp + now.zone), text::quoted(&old.text, MAX_RECALLED))
}

/// Only when asked for, since a line that changes each minute is evaluated anew each turn.
fn clock(parts: &Parts) -> Option<String> {
    let (date, minute) = (Date::of(parts.now.wall + parts.now.zone), parts.now.minute_of_day());
    let asked = Phrases::of(text::clip(parts.message, 500)).has(ASKS_THE_TIME);
    asked.then(|| format!("[It is {:02}:{:02} on {date}.]", minute / 60, minute % 60))
}
