//! Another turn for the lines that were missed, as when the server was down.

use crate::code::Outcome;
use crate::engine::{Decision, Engine};
use crate::json;
use crate::port::{Host, HostLines, Route};
use std::rc::Rc;

/// Nobody waits for the reply, so the engine has it sent.
struct Retry;

impl Host for Retry {
    fn lines(&self) -> HostLines {
        HostLines::Missed
    }

    fn skips_at_random(&self) -> bool {
        true
    }

    fn route(&self) -> Route {
        Route::Asked
    }
}

impl Engine {
    /// Tries again for the contacts who were missed, and says how many got a reply.
    pub async fn retry_missed(self: &Rc<Self>) -> usize {
        let mut answered = 0;
        for contact in self.inbox.missed().iter().filter(|_| self.answers.can_send()) {
            match self.retry(contact).await {
                Some(decision) if decision.outcome == Outcome::Error => break,
                decision => answered += usize::from(decision.is_some_and(|it| it.reply.is_some())),
            }
        }
        answered
    }

    /// The same for one contact, if anything of theirs is worth it.
    pub async fn retry(self: &Rc<Self>, contact: &str) -> Option<Decision> {
        let _lock = self.answers.lock(contact).await?;
        let missed: Vec<_> =
            self.contacts.waiting(contact).items.into_iter().filter(|it| it.is_worth_a_retry()).collect();
        if missed.is_empty() || self.queue.find(|turn| turn.contact() == contact).is_some() {
            return None;
        }
        self.connection.end_backoff();
        let text = missed.iter().map(|item| &*item.message).collect::<Vec<_>>().join("\n");
        let message = json::object([("sender", contact.into()), ("messageText", text.into())]);
        let decision = Box::pin(self.take_turn(&message, &Retry)).await;
        let _tried_again_by_the_store = self.shared.stored().await;
        Some(decision)
    }
}
