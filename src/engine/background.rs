//! Learning facts and summarising, in the model's idle time. Both give way at once to a reply.

use super::idle::Idle;
use super::owner::connection::Connection;
use super::owner::vault::Facts;
use super::queue::Turn;
use super::records::Summary;
use super::shared::Shared;
use crate::facts::{learn, summary};
use crate::llm::Patience;
use crate::llm::wire::{Completion, Request};
use crate::memory::Message;
use crate::memory::store::Author;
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

pub struct Background {
    shared: Rc<Shared>,
    idle: Rc<Idle>,
    connection: Rc<Connection>,
    facts: Rc<Facts>,
    chores: RefCell<VecDeque<Rc<Chore>>>,
    working: Cell<bool>,
}

impl Background {
    pub fn new(shared: &Rc<Shared>, idle: &Rc<Idle>, connection: &Rc<Connection>, facts: &Rc<Facts>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            idle: idle.clone(),
            connection: connection.clone(),
            facts: facts.clone(),
            chores: RefCell::default(),
            working: Cell::default(),
        })
    }

    pub(super) fn plan_learning(self: &Rc<Self>, turn: &Turn) {
        if self.shared.settings().learn_facts
            && let Some(request) = learn::request(&turn.text)
        {
            self.plan(turn.contact(), request, Work::Learn(turn.text.clone()));
        }
    }

    /// `older` is the history that has left the prompt.
    pub(super) fn plan_summary(self: &Rc<Self>, contact: &str, older: &[Message]) {
        let settings = self.shared.settings();
        let is_planned = |chore: &Rc<Chore>| chore.contact == contact && matches!(chore.work, Work::Summarise { .. });
        let is_wanted = settings.learn_facts && settings.context_history_enabled && older.len() >= SUMMARY_EVERY;
        // Each holds its messages, and one that finds no room is planned again after the contact's next reply.
        let has_room = self.chores.borrow().len() < MAX_CHORES / 10;
        if !is_wanted || !has_room || self.chores.borrow().iter().any(is_planned) {
            return;
        }
        let stored: Summary = self.shared.store.load(contact);
        let is_new = |message: &&Message| message.timestamp > stored.through;
        if !stored.by_owner && older.iter().filter(is_new).count() >= SUMMARY_EVERY {
            let messages: Vec<_> = older.iter().filter(is_new).cloned().collect();
            let is_shelved = self.shared.standing(contact).hides(stored.through);
            let previous = stored.next.or(Some(stored.text)).filter(|_| !is_shelved).unwrap_or_default();
            self.plan(contact, summary::request(&previous, &messages), Work::Summarise { previous, messages });
        }
    }

    pub(super) fn drop_chores(&self, contact: &str) {
        self.chores.borrow_mut().retain(|chore| chore.contact != contact);
    }

    fn plan(self: &Rc<Self>, contact: &str, request: Request, work: Work) {
        let mut queue = self.chores.borrow_mut();
        if queue.len() >= MAX_CHORES {
            queue.pop_front();
        }
        // A summary is slow and in no hurry, so facts go first.
        let place = match work {
            Work::Learn(_) => queue.iter().take_while(|chore| matches!(chore.work, Work::Learn(_))).count(),
            Work::Summarise { .. } => queue.len(),
        };
        let chore = Chore { contact: contact.into(), request, work, planned: self.shared.now(), lull: SETTLE.into() };
        queue.insert(place, Rc::new(chore));
        if !self.working.replace(true) {
            let background = self.clone();
            self.shared.spawn(Box::pin(async move { background.work_through_chores().await }));
        }
    }

    fn next_chore(&self) -> Option<Rc<Chore>> {
        let settings = self.shared.settings();
        if self.shared.is_destroyed() || !settings.enabled || !settings.learn_facts {
            self.chores.take();
        }
        self.chores.borrow().front().cloned()
    }

    async fn work_through_chores(&self) {
        while let Some(chore) = self.next_chore() {
            let is_withdrawn = || self.next_chore().is_none_or(|next| !Rc::ptr_eq(&next, &chore));
            let work = Box::pin(async {
                chore.lull.set(MINUTE.min(chore.lull.get() * SHYNESS));
                let (client, deadline) = (
                    self.connection.client(),
                    self.shared.after(self.shared.settings().request_timeout_ms.saturating_mul(2)),
                );
                client.complete(&chore.request, Patience::Background, deadline, &mut |_, _| true).await
            });
            let Some(result) = self.idle.run(chore.lull.get(), &is_withdrawn, work).await else {
                continue;
            };
            self.chores.borrow_mut().pop_front();
            match result {
                Ok(_) if self.shared.was_forgotten_since(&chore.contact, chore.planned) => {}
                Ok(answer) => self.finish_chore(&chore, &answer.completion).await,
                Err(failure) => self.shared.events.log(format!("Background work failed: {}", failure.reason.detail)),
            }
            self.shared.events.changed();
        }
        self.working.set(false);
    }

    async fn finish_chore(&self, Chore { contact, work, .. }: &Chore, completion: &Completion) {
        match work {
            Work::Learn(message) => {
                let mut book = self.facts.book(contact);
                let mut any = false;
                for fact in learn::facts(message, &completion.text) {
                    any |= self.facts.admit(&fact).and_then(|()| book.learn(fact, self.shared.now())).is_ok();
                }
                if any && let Err(cause) = self.facts.save_book(contact, book, Author::Brain).await {
                    self.shared.events.warn(cause);
                }
            }
            Work::Summarise { previous, messages } => {
                let stored: Summary = self.shared.store.load(contact);
                if !stored.by_owner {
                    // The mark moves on even when the model's summary is no good, or it would be asked after each reply.
                    let through = messages.last().map_or(stored.through, |last| last.timestamp);
                    let next = summary::accept(completion, previous, messages).or(stored.next);
                    self.shared.keep(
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
