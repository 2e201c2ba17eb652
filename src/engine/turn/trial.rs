//! The same steps for a message that goes to nobody, without the commit.

use super::admit::check_addressed;
use super::compose::Ending;
use super::decide::{self, Next};
use super::screen::Findings;
use crate::code::{Code, Reason};
use crate::contact::{Contact, IncomingMessage};
use crate::engine::queue::Turn;
use crate::engine::{Decision, Engine, Trace};
use crate::json::{self, Value};
use crate::port::Host;
use serde::Serialize;

/// No contact has this name, so nobody's memory is read.
const NOBODY: &str = "\u{2063}";

struct TrialHost;

impl Host for TrialHost {
    fn skips_at_random(&self) -> bool {
        true
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct CheckResult {
    pub code: Code,
    pub detail: String,
}

impl From<Reason> for CheckResult {
    fn from(Reason { code, detail, .. }: Reason) -> Self {
        Self { code, detail }
    }
}

impl Engine {
    /// What the message calls for. The state of the chat stops nothing.
    pub async fn check_message(&self, message: &Value) -> CheckResult {
        let trace = &mut Trace::default();
        let check = async {
            let (turn, contact) = self.open_trial(message)?;
            let findings = self.screen_trial(&turn, &contact, trace).await?;
            Ok(match decide::called_for(&self.situation(&turn, &contact, &findings, false)) {
                Next::Compose => Code::Ok.because("The checks found nothing that must be left to you."),
                next => self.compose(&turn, next, contact, trace).await.reason,
            })
        };
        check.await.unwrap_or_else(|reason| reason).into()
    }

    pub async fn check_draft(&self, message: &Value, draft: &str) -> CheckResult {
        let check = async {
            let (turn, contact) = self.open_trial(message)?;
            self.checker.is_in_force().await;
            self.judge_draft(&turn, &contact, draft).await
        };
        check.await.err().unwrap_or(Code::Ok.because("The checks found nothing that holds it back.")).into()
    }

    /// What a new contact would get for this text now, once replies are on.
    pub async fn try_message(&self, text: &str) -> Decision {
        let trial = async {
            let message = json::object([("sender", NOBODY.into()), ("messageText", text.into())]);
            let (turn, contact) = self.open_trial(&message)?;
            let mut trace = Trace::default();
            let findings = self.screen_trial(&turn, &contact, &mut trace).await?;
            let plan = decide::decide(&self.situation(&turn, &contact, &findings, false));
            let Ending { reason, reply, .. } = self.compose(&turn, plan.next, contact, &mut trace).await;
            Ok(Decision { reply: reply.map(|reply| reply.text), trace, ..reason.into() })
        };
        self.connection.end_backoff();
        trial.await.unwrap_or_else(|reason: Reason| reason.into())
    }

    fn open_trial(&self, message: &Value) -> Result<(Turn, Contact), Reason> {
        let incoming = IncomingMessage::read(message)?;
        self.config.refresh();
        let contact = self.contacts.read(&incoming.sender);
        Ok((self.queue.new_trial(incoming, &TrialHost), contact))
    }

    async fn screen_trial(&self, turn: &Turn, contact: &Contact, trace: &mut Trace) -> Result<Findings, Reason> {
        check_addressed(&turn.incoming)?;
        let history = contact.history_before(&turn.text, turn.conversation());
        let findings = self.screen_further(turn, &history, self.screen(turn, &history).await, trace).await;
        findings.failure().map_or(Ok(findings), Err)
    }
}
