//! Has an idle server read the start of the next prompt, so that a contact waits only for their own message to be read.
//!
//! It sets no timer and acts only shortly after a reply, so it never loads a model or keeps one loaded.

use super::connection::Connection;
use super::idle::Idle;
use super::queue::Turn;
use super::shared::Shared;
use crate::json;
use crate::llm::Patience;
use crate::llm::wire::Request;
use crate::port::NEVER;
use crate::text;
use crate::time::{MINUTE, Millis, SECOND};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// How long after a reply a change is still read ahead. Ollama unloads a model after five idle minutes.
const AFTERGLOW: Millis = 4 * MINUTE;
/// From this long after a reply, the server is asked whether the model is still loaded.
const SURELY_LOADED: Millis = 10 * SECOND;
/// As many as llama.cpp has slots.
const MAX_CHATS: usize = 4;

/// Gives the request that a contact's next message in a conversation would start with.
pub trait NextStart: AsyncFn(&str, Option<&str>) -> Request {}
impl<F: AsyncFn(&str, Option<&str>) -> Request> NextStart for F {}

#[derive(Clone)]
struct RecentChat {
    contact: String,
    conversation: Option<String>,
    /// The id of its last turn, and the steady time of that turn's reply.
    turn: u32,
    replied: Millis,
}

/// What the server has been given to read.
#[derive(Default)]
struct Warmed {
    /// A hash of the start that was last sent, by the id of the chat's last turn.
    starts: HashMap<u32, u64>,
    /// How many requests the server had been sent then.
    requests: u32,
}

pub struct Prewarm {
    shared: Rc<Shared>,
    idle: Rc<Idle>,
    connection: Rc<Connection>,
    /// The latest is last.
    recent: RefCell<Vec<RecentChat>>,
}

impl Prewarm {
    pub fn new(shared: &Rc<Shared>, idle: &Rc<Idle>, connection: &Rc<Connection>) -> Self {
        Self { shared: shared.clone(), idle: idle.clone(), connection: connection.clone(), recent: RefCell::default() }
    }

    /// Notes that the model has replied in the turn's chat.
    pub(super) fn follow(&self, turn: &Turn) {
        let room = if self.connection.server().has_one_slot { 1 } else { MAX_CHATS };
        let (contact, conversation) = (turn.contact().to_owned(), turn.incoming.conversation_id.clone());
        let chats = &mut *self.recent.borrow_mut();
        chats.retain(|chat| chat.contact != contact);
        chats.drain(..chats.len().saturating_sub(room - 1));
        chats.push(RecentChat { contact, conversation, turn: turn.id, replied: self.shared.after(0) });
    }

    /// Looks at each recent chat after every change.
    pub(super) async fn run(&self, next_start: impl NextStart) {
        let mut warmed = Warmed::default();
        loop {
            self.shared.port.wait(NEVER, || self.any_is_recent().then_some(())).await;
            if let Some(seen) = self.idle.run_last(Box::pin(self.warm_all(&next_start, &mut warmed))).await {
                self.shared.port.wait(NEVER, || (self.activity() != seen).then_some(())).await;
            }
        }
    }

    /// Changes whenever a prompt's start or the server's cache may have.
    fn activity(&self) -> (u32, u32) {
        let latest = self.recent.borrow().last().map_or(0, |chat| chat.turn);
        (self.shared.events.changes().wrapping_add(latest), self.connection.requests())
    }

    fn any_is_recent(&self) -> bool {
        self.recent.borrow_mut().retain(|chat| self.is_wanted(chat));
        !self.recent.borrow().is_empty()
    }

    fn is_wanted(&self, chat: &RecentChat) -> bool {
        let settings = self.shared.settings();
        let is_recent = self.shared.after(0) - chat.replied < AFTERGLOW;
        is_recent && settings.prewarm && settings.enabled && !self.shared.is_destroyed()
    }

    /// Gives the activity that it has caught up with. A change that came meanwhile is left for the next round.
    async fn warm_all(&self, next_start: &impl NextStart, warmed: &mut Warmed) -> (u32, u32) {
        let (changes, _) = self.activity();
        let chats = self.recent.borrow().clone();
        warmed.starts.retain(|turn, _| chats.iter().any(|chat| chat.turn == *turn));
        for chat in &chats {
            if self.is_wanted(chat) && self.shared.standing(&chat.contact).check_unmuted().is_ok() {
                self.warm(chat, next_start(&chat.contact, chat.conversation.as_deref()).await, warmed).await;
            }
        }
        (changes, self.connection.requests())
    }

    async fn warm(&self, chat: &RecentChat, mut request: Request, warmed: &mut Warmed) {
        let server = self.connection.server();
        let start = hash_of_start(&request);
        let was_evicted = server.has_one_slot && server.requests != warmed.requests;
        if warmed.starts.get(&chat.turn) == Some(&start) && !was_evicted {
            return;
        }
        let client = self.connection.client();
        let time_limit = Millis::from(client.settings.request_timeout_ms);
        if self.shared.after(0) - chat.replied > SURELY_LOADED && server.catalog.loaded.is_some() {
            self.connection.update(|server| server.expire_survey());
        }
        client.prepare(time_limit).await;
        if !client.has_model_in_memory() {
            return;
        }
        // Some servers refuse a turn with no text, and some take a limit of 0 tokens for none.
        if let Some(last) = request.messages.last_mut().filter(|last| last.content.is_empty()) {
            last.content = ".".into();
        }
        request.max_tokens = 1;
        let deadline = self.shared.after(time_limit);
        let _nobody_waits = client.complete(&request, Patience::Background, deadline, &mut |_, _| true).await;
        warmed.starts.insert(chat.turn, start);
        warmed.requests = self.connection.requests();
    }
}

/// The last turn is left out, since it holds what differs from one message to the next.
fn hash_of_start(request: &Request) -> u64 {
    let earlier = request.messages.split_last().map_or(&[][..], |(_, earlier)| earlier);
    let parts: json::Value = earlier.iter().map(json::to_value).chain(request.tools.iter().cloned()).collect();
    text::hash(&parts.to_string())
}
