//! Learning facts and summarising, in the model's idle time. Both give way at once to a reply.

mod lessons;
mod sweep;

use super::checker::Checker;
use super::connection::Connection;
use super::facts::{Facts, SummaryOutline};
use super::idle::Idle;
use super::queue::Turn;
use super::shared::Shared;
use crate::facts::learn::{self, Trust};
use crate::facts::vault::VaultState;
use crate::llm::Patience;
use crate::llm::wire::{Completion, Request};
use crate::memory::Message;
use crate::port::NEVER;
use crate::screen;
use crate::time::{MINUTE, Millis, SECOND};
use lessons::{Lesson, Lessons};
use std::cell::RefCell;
use std::rc::Rc;

/// A server cannot stop in the middle of a batch, so a chore waits a moment for a reply that follows at once.
const SETTLE: Millis = 400;
/// Each interruption delays a reply a little, so the chore then waits for a lull this many times longer, up to a minute.
const SHYNESS: Millis = 8;
const MAX_CHORES: usize = 100;
/// The wait after a failed lesson starts at a second and grows fourfold, so its tries span an hour and a half.
const MAX_FAILURES: u32 = 8;

struct Chore {
    contact: String,
    work: Work,
    /// When its message came, or the summary was planned.
    planned: Millis,
}

/// When a chore may be tried.
struct ChorePace {
    /// How long the model must have been idle before it starts.
    lull: Millis,
    failures: u32,
    /// The steady time before which it is not tried again.
    due: Millis,
    needs_passphrase: bool,
}

enum Work {
    Learn(String),
    Summarise(SummaryOutline),
}

pub struct Background {
    shared: Rc<Shared>,
    idle: Rc<Idle>,
    connection: Rc<Connection>,
    checker: Rc<Checker>,
    facts: Rc<Facts>,
    lessons: Lessons,
    chores: RefCell<Vec<(Rc<Chore>, ChorePace)>>,
}

impl Background {
    pub fn new(
        shared: &Rc<Shared>,
        idle: &Rc<Idle>,
        connection: &Rc<Connection>,
        checker: &Rc<Checker>,
        facts: &Rc<Facts>,
    ) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            idle: idle.clone(),
            connection: connection.clone(),
            checker: checker.clone(),
            facts: facts.clone(),
            lessons: Lessons::new(shared, facts),
            chores: RefCell::default(),
        })
    }

    pub(super) fn plan_learning(&self, turn: &Turn) {
        let (contact, text) = (turn.contact(), screen::own_words(&turn.text));
        self.facts.note_recent_mentions(contact);
        let teaches = || learn::request(&text, self.trust()).is_some() || self.lessons.may_take_back(contact, &text);
        if self.shared.settings().learn_facts && teaches() {
            let at = self.shared.date_of(turn.admitted);
            self.lessons.note(contact, &text, at);
            self.plan(contact, Work::Learn(text), at);
        }
    }

    /// Nothing is learned from a message that is left to the owner, but "I was laid off" still ends a fact.
    pub(super) fn take_back_facts(self: &Rc<Self>, turn: &Turn) {
        let (contact, text) = (turn.contact().to_owned(), screen::own_words(&turn.text));
        if self.shared.settings().learn_facts && self.lessons.may_take_back(&contact, &text) {
            let (background, at) = (self.clone(), self.shared.date_of(turn.admitted));
            self.shared.spawn_while_alive(Box::pin(async move {
                background.lessons.apply(&contact, &text, Vec::new(), at).await;
            }));
        }
    }

    /// `older` is the history that has left the prompt.
    pub(super) fn plan_summary(&self, contact: &str, older: &[Message]) {
        let is_planned =
            |(chore, _): &(Rc<Chore>, _)| chore.contact == contact && matches!(chore.work, Work::Summarise(_));
        // Each holds its messages, and one that finds no room is planned again after the contact's next reply.
        let has_room = self.chores.borrow().len() < MAX_CHORES / 10 && !self.chores.borrow().iter().any(is_planned);
        if has_room && let Some(outline) = self.facts.summary_due(contact, older) {
            self.plan(contact, Work::Summarise(outline), self.shared.now());
        }
    }

    pub(super) fn drop_chores(&self, contact: &str) {
        self.chores.borrow_mut().retain(|(chore, _)| chore.contact != contact);
        self.lessons.change(&|lesson| lesson.contact != contact);
    }

    /// Starts sweeping, and takes up the lessons that an earlier page left unfinished.
    pub(super) async fn resume(self: Rc<Self>) {
        let (shared, facts) = (self.shared.clone(), self.facts.clone());
        self.shared.spawn_while_alive(Box::pin(async move { sweep::keep_sweeping(&shared, &facts).await }));
        for lesson in self.lessons.unfinished() {
            let is_planned = self.chores.borrow().iter().any(|(chore, _)| is_about(chore, &lesson));
            if !is_planned && let Some(text) = self.lessons.text_of(&lesson).await {
                let chore = self.plan(&lesson.contact, Work::Learn(text), lesson.at);
                self.pace(&chore, |pace| pace.needs_passphrase = lesson.needs_passphrase);
            }
        }
    }

    fn trust(&self) -> Trust {
        if self.checker.is_trusted() { Trust::WithQuote } else { Trust::WithRules }
    }

    fn plan(&self, contact: &str, work: Work, planned: Millis) -> Rc<Chore> {
        let mut chores = self.chores.borrow_mut();
        if chores.len() >= MAX_CHORES {
            chores.remove(0);
        }
        // A summary is slow and in no hurry, so facts go first.
        let place = match work {
            Work::Learn(_) => chores.iter().take_while(|(chore, _)| matches!(chore.work, Work::Learn(_))).count(),
            Work::Summarise(_) => chores.len(),
        };
        let chore = Rc::new(Chore { contact: contact.into(), work, planned });
        chores.insert(place, (chore.clone(), ChorePace { lull: SETTLE, failures: 0, due: 0, needs_passphrase: false }));
        self.shared.port.nudge();
        chore
    }

    /// `None` if the chore has been dropped.
    fn pace<T>(&self, chore: &Rc<Chore>, visit: impl FnOnce(&mut ChorePace) -> T) -> Option<T> {
        self.chores.borrow_mut().iter_mut().find(|(other, _)| Rc::ptr_eq(other, chore)).map(|(_, pace)| visit(pace))
    }

    /// The first chore that can be done now.
    fn next_chore(&self) -> Option<Rc<Chore>> {
        let (settings, now) = (self.shared.settings(), self.shared.after(0));
        let is_locked = || self.facts.vault_state() == VaultState::Locked;
        let is_ready = |pace: &ChorePace| pace.due <= now && !(pace.needs_passphrase && is_locked());
        let chores = self.chores.borrow();
        let first = chores.iter().find(|(_, pace)| settings.enabled && settings.learn_facts && is_ready(pace));
        first.map(|(chore, _)| chore.clone())
    }

    pub(super) async fn work_through_chores(&self) {
        let next_due = || {
            let now = self.shared.after(0);
            self.chores.borrow().iter().map(|(_, pace)| pace.due).filter(|&due| due > now).min()
        };
        loop {
            let due = next_due();
            let next = || self.next_chore().map(Some).or_else(|| (next_due() != due).then_some(None));
            if let Some(Some(chore)) = self.shared.port.wait(due.unwrap_or(NEVER), next).await {
                self.attempt(&chore).await;
                self.shared.events.changed();
            }
        }
    }

    async fn attempt(&self, chore: &Rc<Chore>) {
        let (contact, trust) = (&chore.contact, self.trust());
        let request = match &chore.work {
            Work::Learn(_) if chore.planned < self.shared.hidden_before() => return self.finish(chore),
            Work::Summarise(outline) if outline.since < self.shared.hidden_before() => return self.finish(chore),
            Work::Learn(message) => learn::request(message, trust),
            Work::Summarise(outline) => Some(self.facts.summary_request(contact, outline)),
        };
        let answer = match request {
            Some(request) => self.ask(chore, &request).await,
            None => Some(Completion::default()),
        };
        let Some(answer) = answer else { return };
        match &chore.work {
            _ if self.shared.was_forgotten_since(contact, chore.planned) => {}
            Work::Summarise(outline) => self.facts.keep_summary(contact, outline, &answer),
            Work::Learn(message) => {
                let found = learn::facts(message, &answer.text, trust);
                if !self.lessons.apply(contact, message, found, chore.planned).await {
                    return self.await_passphrase(chore);
                }
            }
        }
        self.finish(chore);
    }

    /// `None` if it failed or had to give way.
    async fn ask(&self, chore: &Rc<Chore>, request: &Request) -> Option<Completion> {
        let is_withdrawn = || self.next_chore().is_none_or(|next| !Rc::ptr_eq(&next, chore));
        let work = Box::pin(async {
            self.pace(chore, |pace| pace.lull = MINUTE.min(pace.lull * SHYNESS));
            let deadline = self.shared.after(self.shared.settings().request_timeout_ms.saturating_mul(2));
            self.connection.client().complete(request, Patience::Background, deadline, &mut |_, _| true).await
        });
        match self.idle.run(self.pace(chore, |pace| pace.lull)?, &is_withdrawn, work).await? {
            Ok(answer) if !(answer.completion.cut_short && answer.completion.text.is_empty()) => {
                return Some(answer.completion);
            }
            Ok(_) => self.shared.events.log("Background work failed: the model ran out of tokens.".into()),
            Err(failure) => self.shared.events.log(format!("Background work failed: {}", failure.reason.detail)),
        }
        let failures = self.pace(chore, |pace| {
            (pace.lull, pace.due) = (SETTLE, self.shared.after(SECOND << (2 * pace.failures)));
            pace.failures += 1;
            pace.failures
        });
        // A summary is planned again after the contact's next reply.
        if failures == Some(MAX_FAILURES) || matches!(chore.work, Work::Summarise(_)) {
            self.finish(chore);
        }
        None
    }

    fn await_passphrase(&self, chore: &Rc<Chore>) {
        self.pace(chore, |pace| (pace.needs_passphrase, pace.lull) = (true, SETTLE));
        self.lessons.change(&|lesson| {
            lesson.needs_passphrase |= is_about(chore, lesson);
            true
        });
        self.shared.events.warn("A sensitive fact waits to be learned until you unlock with your passphrase.".into());
    }

    fn finish(&self, chore: &Rc<Chore>) {
        self.chores.borrow_mut().retain(|(other, _)| !Rc::ptr_eq(other, chore));
        self.lessons.change(&|lesson| !is_about(chore, lesson));
    }
}

fn is_about(chore: &Chore, lesson: &Lesson) -> bool {
    matches!(&chore.work, Work::Learn(text) if lesson.is_of(&chore.contact, text))
}
