//! Has the profile take down what a message tells, also when no reply is written.

use super::decide::Next;
use super::screen::Findings;
use crate::engine::queue::Turn;
use crate::engine::{Engine, Trace};
use crate::llm::Patience;
use crate::llm::wire::Request;
use crate::memory::Message;
use crate::port::NEVER;
use crate::profile::{self, Heard};
use std::rc::Rc;

impl Engine {
    /// Notes what the rules find, and gives the form for the model if there is more to learn.
    pub(super) async fn note_message(
        &self,
        turn: &Turn,
        history: &[Message],
        findings: &Findings,
        trace: &mut Trace,
    ) -> Option<Request> {
        let reading = &findings.reading;
        if reading.notice
            || reading.opts_out
            || reading.acknowledgement
            || self.check_may_write(turn.contact()).is_err()
        {
            return None;
        }
        let (mut profile, calls) = (profile::open(self.shared.settings().profile), self.calls(&turn.incoming));
        let heard = Heard { message: &turn.text, history, concern: reading.concern };
        if let Err(cause) = profile.note_message(&heard, &calls).await {
            trace.warn(&cause.to_string());
        }
        profile.form(&heard, &calls).filter(|_| turn.host.uses_model())
    }

    /// Only a reply that is composed waits for the form, and only where the host has time.
    pub(super) async fn fill_form_in_time(
        self: &Rc<Self>,
        turn: &Rc<Turn>,
        history: Vec<Message>,
        form: Request,
        next: &Next,
        trace: &mut Trace,
    ) {
        if *next != Next::Compose || turn.deadline() != NEVER {
            return self.fill_form_later(turn, history, form);
        }
        trace.queued_ms += self.queue.wait_for_model(turn).await;
        if self.limits.await_claim(turn).await.is_ok() {
            self.fill_form(turn, &history, &form).await;
        }
    }

    /// One try. A failure costs only what the rules did not find.
    async fn fill_form(&self, turn: &Turn, history: &[Message], form: &Request) {
        let (client, settings) = (self.connection.client(), self.shared.settings());
        let deadline = self.shared.after(settings.request_timeout_ms);
        let answer = client.complete(form, Patience::Background, deadline, &mut |_, _| true).await;
        if self.shared.was_forgotten_since(turn.contact(), self.shared.date_of(turn.admitted)) {
            return;
        }
        let answer = answer.map(|it| it.completion.text).unwrap_or_default();
        let heard = Heard { message: &turn.text, history, concern: None };
        if let Err(cause) =
            profile::open(settings.profile).note_form(&heard, &answer, &self.calls(&turn.incoming)).await
        {
            self.shared.events.warn(cause.to_string());
        }
    }

    /// Fills the form once the turn is decided, so that nobody waits for it.
    fn fill_form_later(self: &Rc<Self>, turn: &Rc<Turn>, history: Vec<Message>, form: Request) {
        let turn = turn.clone();
        self.spawn(async move |engine| {
            let is_free = || (engine.queue.is_decided(&turn) && !engine.queue.needs_model()).then_some(());
            engine.shared.port.wait(NEVER, is_free).await;
            let _keeps_other_work_away = engine.queue.occupy();
            if engine.shared.settings().enabled {
                engine.fill_form(&turn, &history, &form).await;
            }
        });
    }
}
