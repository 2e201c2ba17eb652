//! Whether the model may check messages and drafts, which it must first show that it can.

mod check;

use super::connection::Connection;
use super::decision::Trace;
use super::idle::Idle;
use super::queue::{Queue, Turn};
use super::shared::Shared;
use crate::checker::{self, ModelReport, Probe, TrialMark};
use crate::code::Reason;
use crate::llm::{Failure, FirstToken, Patience, Status};
use crate::port::NEVER;
use crate::settings::ModelChecks;
use crate::store::{Kind, Record};
use crate::text;
use crate::time::{DAY, MINUTE, Millis, SECOND};
use check::TurnCheck;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// The test starts once the model has been free for this long.
const LULL: Millis = 3 * SECOND;
/// Nobody waits for a case of the test, and the first may have to load the model.
const TRIAL_PATIENCE: Millis = 5 * MINUTE;
/// A model that failed is tested again after this long, since the fault may have been the server's.
const RETEST_AFTER: Millis = DAY;

/// The last test of one server and model.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tested {
    #[serde(flatten)]
    report: ModelReport,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failed_at: Option<Millis>,
}

impl Record for Tested {
    const KIND: Kind = Kind("model");
}

/// Whether the model helps to check.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckerState {
    Off,
    Untested,
    Testing {
        done: usize,
        total: usize,
    },
    Trusted,
    Failed(ModelReport),
    /// The owner has it check, whatever the test says.
    Forced,
}

pub struct Checker {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    connection: Rc<Connection>,
    idle: Rc<Idle>,
    /// The model under test and its results so far, which outlast an interruption.
    results: RefCell<(String, Vec<TrialMark>)>,
    /// How many cases the test has.
    total: usize,
    /// A running test holds a clone.
    testing: Rc<()>,
}

impl Checker {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, connection: &Rc<Connection>, idle: &Rc<Idle>) -> Rc<Self> {
        let (shared, queue, connection, idle) = (shared.clone(), queue.clone(), connection.clone(), idle.clone());
        let (results, testing) = Default::default();
        Rc::new(Self { shared, queue, connection, idle, results, total: checker::trial_count(), testing })
    }

    pub fn state(&self) -> CheckerState {
        match self.shared.settings().model_checks {
            ModelChecks::Off => CheckerState::Off,
            ModelChecks::On => CheckerState::Forced,
            ModelChecks::Auto => self.earned_state(),
        }
    }

    fn earned_state(&self) -> CheckerState {
        let Tested { report, failed_at } = self.shared.store.get(&self.model());
        // A test of another length is an earlier release's, which did not cover every task.
        let is_current = report.total == self.total;
        if is_current && report.trusted {
            CheckerState::Trusted
        } else if Rc::strong_count(&self.testing) > 1 {
            CheckerState::Testing { done: self.results.borrow().1.len(), total: self.total }
        } else if is_current && failed_at.is_some_and(|at| self.shared.now().saturating_sub(at) < RETEST_AFTER) {
            CheckerState::Failed(report)
        } else {
            CheckerState::Untested
        }
    }

    pub fn is_trusted(&self) -> bool {
        matches!(self.state(), CheckerState::Trusted | CheckerState::Forced)
    }

    /// [`Self::is_trusted`], for which the server may first have to say what it serves.
    pub(super) async fn is_in_force(&self) -> bool {
        let settings = self.shared.settings();
        if settings.model_checks == ModelChecks::Auto && self.shared.store.ids(Tested::KIND).next().is_some() {
            self.connection.client().prepare(settings.request_timeout_ms.into()).await;
        }
        self.is_trusted()
    }

    /// Tries the model on all the built-in cases, and keeps the result. Replies go first.
    pub async fn test(&self) -> Result<ModelReport, Reason> {
        let _keeps_idle_work_away = self.queue.occupy();
        self.results.take();
        self.run_trials(Patience::Test).await
    }

    /// Tests each untested model while the server is idle.
    pub(super) async fn watch(&self) {
        let is_due = || self.shared.settings().enabled && self.state() == CheckerState::Untested;
        // A test that met a fault is tried again after the next reply.
        let is_connected = || self.connection.server().status == Status::Connected;
        let circumstances = || (self.model(), is_connected(), self.shared.events.last_written());
        loop {
            self.shared.port.wait(NEVER, || is_due().then_some(())).await;
            let is_testing = || matches!(self.state(), CheckerState::Testing { .. });
            let is_unwanted = || !is_due() && !is_testing() || !self.shared.settings().enabled;
            let test = Box::pin(async {
                self.connection.client().prepare(TRIAL_PATIENCE).await;
                !is_due() || self.run_trials(Patience::Background).await.is_ok()
            });
            if self.idle.run(LULL, &is_unwanted, test).await == Some(false) {
                let then = circumstances();
                self.shared.port.wait(NEVER, || (circumstances() != then).then_some(())).await;
            }
        }
    }

    /// Puts questions on this turn to the model, and counts them in its trace.
    pub(super) fn check<'a>(&'a self, turn: &'a Turn, trace: &'a mut Trace) -> TurnCheck<'a> {
        TurnCheck { checker: self, turn, trace }
    }

    async fn first_token(&self, probe: &Probe, patience: Patience, time: Millis) -> Result<FirstToken, Reason> {
        let answer =
            self.connection.client().first_token(probe.messages.clone(), patience, self.shared.after(time)).await;
        answer.map_err(|Failure { reason, .. }| reason)
    }

    async fn run_trials(&self, patience: Patience) -> Result<ModelReport, Reason> {
        let (_running, trials) = (self.testing.clone(), checker::trials());
        self.shared.events.changed();
        self.connection.client().prepare(TRIAL_PATIENCE).await;
        let result = loop {
            self.shared.port.wait(NEVER, || (!self.queue.has_reply_waiting()).then_some(())).await;
            let model = self.model();
            let done = Some(self.results.borrow().clone()).filter(|(tested, _)| *tested == model);
            let mut results = done.unwrap_or_default().1;
            let report = ModelReport::of(&results, self.total);
            let Some(trial) = trials.get(results.len()).filter(|_| report.is_none()) else {
                let report = report.unwrap_or_default();
                let failed_at = (!report.trusted).then(|| self.shared.now());
                self.shared.keep(&model, &Tested { report: report.clone(), failed_at });
                self.results.take();
                break Ok(report);
            };
            match self.first_token(&trial.probe, patience, TRIAL_PATIENCE).await {
                Ok(answer) => results.push(trial.mark(&answer)),
                Err(reason) => break Err(reason),
            }
            self.results.replace((model, results));
            self.shared.events.changed();
        };
        self.shared.events.changed();
        result
    }

    /// Under this id the result for the server and model in use is kept.
    fn model(&self) -> String {
        format!("{:x}", text::hash(&self.connection.client().identity()))
    }
}
