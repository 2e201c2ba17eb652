//! Hands a contact's lines to the engine, and sees that each ends in a reply or reaches the owner.

use super::{Glance, Reader};
use crate::code::{Code, Outcome, Reason};
use crate::host::page::desk::Decided;
use crate::host::page::snapshot::MEDIA;
use crate::text;
use crate::time::{MINUTE, Millis, SECOND};

/// After a fault of the server's or a reload, the engine tries again at intervals that double from the first to the last.
const FIRST_RETRY: Millis = 4 * SECOND;
const LAST_RETRY: Millis = 2 * MINUTE;
/// An older message stays in the inbox.
const RETRY_FOR: Millis = 60 * MINUTE;
/// An owner who used the page this recently sees what comes into the chat that they opened.
const WATCHING: Millis = MINUTE;

#[derive(Default)]
pub struct Turns {
    /// The lines that the turn under way is to answer.
    burst: String,
    under_way: usize,
    retry_at: Millis,
    retry_after: Millis,
}

impl Turns {
    pub fn after_load(now: Millis) -> Self {
        Self { retry_at: now + FIRST_RETRY, ..Self::default() }
    }

    pub fn end_burst(&mut self) {
        self.burst.clear();
    }
}

impl Reader {
    pub(super) fn start_turn(&mut self, name: &str, text: &str, at: Glance) {
        let Some(chat) = self.chats.get_mut(name) else { return };
        let burst = &mut chat.turns.burst;
        *burst = if burst.is_empty() { text.into() } else { format!("{burst}\n{text}") };
        // Two tabs that cannot lock each other out give the same lines the same id.
        at.desk.answer(name, burst, &format!("{}-{:x}", chat.seen.count, text::hash(burst)));
        chat.turns.under_way += 1;
        chat.seen.owed_since = Some(at.date);
    }

    pub(super) fn follow_turns(&mut self, at: Glance) {
        for Decided { contact, text, reason } in at.desk.take_decided() {
            let Some(chat) = self.chats.get_mut(&contact) else { continue };
            let is_watched = !chat.is_opened_by_reader && at.page.hands.were_in_messenger_since(at.now - WATCHING);
            if let Some(reason) = reason.as_ref().filter(|reason| !is_watched && is_for_owner(reason, &text)) {
                at.desk.report(&contact, &text, reason.clone());
            }
            let turns = &mut chat.turns;
            turns.under_way = turns.under_way.saturating_sub(1);
            if turns.under_way > 0 {
                continue;
            }
            turns.end_burst();
            if reason.is_some_and(|reason| reason.code.outcome() == Outcome::Error) {
                turns.retry_after = (turns.retry_after * 2).clamp(FIRST_RETRY, LAST_RETRY);
                turns.retry_at = at.now + turns.retry_after;
            } else {
                (turns.retry_after, chat.seen.owed_since) = (0, None);
            }
        }
        for (name, chat) in self.chats.iter_mut().filter(|_| at.desk.is_enabled() && !at.page.is_bot_js_running) {
            chat.seen.owed_since.take_if(|since| at.date - *since > RETRY_FOR);
            if chat.seen.owed_since.is_some() && chat.turns.under_way == 0 && at.now >= chat.turns.retry_at {
                chat.turns.under_way += 1;
                at.desk.retry(name);
            }
        }
    }
}

/// The engine leaves these for the owner to find in the messenger, where reading them has taken the unread mark away.
fn is_for_owner(reason: &Reason, text: &str) -> bool {
    match reason.code {
        Code::OwnerActive | Code::Muted => !text.is_empty(),
        Code::Notice => text.contains(MEDIA),
        _ => false,
    }
}
