//! Learning facts and summarising, in the model's idle time. Both give way at once to a reply.

use super::Engine;
use super::records::Summary;
use super::turn::Turn;
use crate::llm::Patience;
use crate::llm::wire::{Completion, Request};
use crate::memory::Message;
use crate::memory::store::Author;
use crate::port::NEVER;
use crate::facts::{learn, summary};
use crate::time::{MINUTE, Millis};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// A summary costs a model call and a cold prompt cache, so it waits for this many messages.
const SUMMARY_EVERY: usize = 40;
/// A server cannot stop in the middle of a batch, so a chore waits a moment for a reply that follows at once.
const SETTLE: Millis = 400;
/// Each interruption delays a reply a little, so the chore then waits for a lull this many times longer, up to a minute.
const SHYNESS: Millis = 8;
const MAX_CHORES: usize = 100;

#[derive(Default)]
pub(super) struct Chores {
    queue: RefCell<VecDeque<Rc<Chore>>>,
    working: Cell<bool>,
}

struct Chore {
    contact: String,
    request: Request,
    work: Work,
    planned: Millis,
    /// How long the model must have been idle before it starts.
    lull: Cell<Millis>,
}

enum Work {
    Learn(String),
    Summarise { previous: String, messages: Vec<Message> },
}

impl Engine {
    pub(super) fn plan_learning(self: &Rc<Self>, turn: &Turn) {
        if self.settings().learn_facts
            && let Some(request) = learn::request(&turn.text)
        {
            self.plan(turn.contact(), request, Work::Learn(turn.text.clone()));
        }
    }

    /// `older` is the history that has left the prompt.
    pub(super) fn plan_summary(self: &Rc<Self>, contact: &str, older: &[Message]) {
        let settings = self.settings();
        let is_planned = |chore: &Rc<Chore>| chore.contact == contact && matches!(chore.work, Work::Summarise { .. });
        let is_wanted = settings.learn_facts && settings.context_history_enabled && older.len() >= SUMMARY_EVERY;
        // Each holds its messages, and one that finds no room is planned again after the contact's next reply.
        let has_room = self.chores.queue.borrow().len() < MAX_CHORES / 10;
        if !is_wanted || !has_room || self.chores.queue.borrow().iter().any(is_planned) {
            return;
        }
        let stored: Summary = self.store.load(contact);
        let is_new = |message: &&Message| message.timestamp > stored.through;
        if !stored.by_owner && older.iter().filter(is_new).count() >= SUMMARY_EVERY {
            let messages: Vec<_> = older.iter().filter(is_new).cloned().collect();
            let is_shelved = self.standing(contact).hides(stored.through);
            let previous = stored.next.or(Some(stored.text)).filter(|_| !is_shelved).unwrap_or_default();
            self.plan(contact, summary::request(&previous, &messages), Work::Summarise { previous, messages });
        }
    }

    pub(super) fn drop_chores(&self, contact: &str) {
        self.chores.queue.borrow_mut().retain(|chore| chore.contact != contact);
    }

    fn plan(self: &Rc<Self>, contact: &str, request: Request, work: Work) {
        let mut queue = self.chores.queue.borrow_mut();
        if queue.len() >= MAX_CHORES {
            queue.pop_front();
        }
        // A summary is slow and in no hurry, so facts go first.
        let place = match work {
            Work::Learn(_) => queue.iter().take_while(|chore| matches!(chore.work, Work::Learn(_))).count(),
            Work::Summarise { .. } => queue.len(),
        };
        let chore = Chore { contact: contact.into(), request, work, planned: self.now(), lull: SETTLE.into() };
        queue.insert(place, Rc::new(chore));
        if !self.chores.working.replace(true) {
            let engine = self.clone();
            self.spawn(Box::pin(async move { engine.work_through_chores().await }));
        }
    }

    fn next_chore(&self) -> Option<Rc<Chore>> {
        let settings = self.settings();
        if self.is_destroyed() || !settings.enabled || !settings.learn_facts {
            self.chores.queue.take();
        }
        self.chores.queue.borrow().front().cloned()
    }

    async fn work_through_chores(&self) {
        // While the server fails, chores wait for a reply to find it working again.
        let is_busy = || self.turns.borrow().iter().any(|turn| turn.queued.get()) || self.backoff_failures() > 0;
        while let Some(chore) = self.next_chore() {
            let is_withdrawn = || self.next_chore().is_none_or(|next| !Rc::ptr_eq(&next, &chore));
            self.port.wait(NEVER, || (!is_busy() || is_withdrawn()).then_some(())).await;
            let work = Box::pin(async {
                self.port.sleep_until(self.after(chore.lull.get())).await;
                chore.lull.set(MINUTE.min(chore.lull.get() * SHYNESS));
                let (client, deadline) =
                    (self.client(), self.after(self.settings().request_timeout_ms.saturating_mul(2)));
                client.complete(&chore.request, Patience::Background, deadline, &mut |_, _| true).await
            });
            let Ok(result) = self.port.unless(NEVER, || (is_busy() || is_withdrawn()).then_some(()), work).await else {
                continue;
            };
            self.chores.queue.borrow_mut().pop_front();
            match result {
                Ok(_) if self.was_forgotten_since(&chore.contact, chore.planned) => {}
                Ok(answer) => self.finish_chore(&chore, &answer.completion).await,
                Err(failure) => self.log(format!("Background work failed: {}", failure.reason.detail)),
            }
            self.changed();
        }
        self.chores.working.set(false);
    }

    fn backoff_failures(&self) -> u32 {
        self.server.borrow().borrow().backoff.failures
    }

    async fn finish_chore(&self, Chore { contact, work, .. }: &Chore, completion: &Completion) {
        match work {
            Work::Learn(message) => {
                let mut book = self.fact_book(contact);
                let mut any = false;
                for fact in learn::facts(message, &completion.text) {
                    any |= self.admit_fact(&fact).and_then(|()| book.learn(fact, self.now())).is_ok();
                }
                if any && let Err(cause) = self.save_facts(contact, book, Author::Brain).await {
                    self.warn(cause);
                }
            }
            Work::Summarise { previous, messages } => {
                let stored: Summary = self.store.load(contact);
                if !stored.by_owner {
                    // The mark moves on even when the model's summary is no good, or it would be asked after each reply.
                    let through = messages.last().map_or(stored.through, |last| last.timestamp);
                    let next = summary::accept(completion, previous, messages).or(stored.next);
                    self.keep(
                        contact,
                        &Summary { text: previous_shown(stored.text, previous), next, through, by_owner: false },
                    );
                }
            }
        }
    }
}

/// A summary that was shelved was not built on, and must not come back with the new one's later mark.
fn previous_shown(shown: String, built_on: &str) -> String {
    if built_on.is_empty() { String::new() } else { shown }
}
