//! Has the model check messages and drafts, once it has shown that it can.

use super::idle::Idle;
use super::owner::connection::Connection;
use super::queue::{Queue, Turn};
use super::shared::Shared;
use crate::checker::{self, Finding, ModelReport, Probe, TrialMark};
use crate::code::{Code, Reason};
use crate::draft::{DraftQuestion, Judge, LocalFuture};
use crate::llm::{Failure, FirstToken, Patience, Status};
use crate::memory::{Message, Speaker};
use crate::port::NEVER;
use crate::screen::commitment::{asks_advice, only_names_the_ad};
use crate::screen::medical::{is_long_standing, names_medicine};
use crate::screen::{Audience, Concern, Crisis, Personal, Reading, asks_whom_to_ask, bot_question};
use crate::settings::ModelChecks;
use crate::store::{Kind, Record};
use crate::text::{self, Phrases};
use crate::time::{DAY, MINUTE, Millis, SECOND};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The test starts once the model has been free for this long.
const LULL: Millis = 3 * SECOND;
/// Nobody waits for a case of the test, and the first may have to load the model.
const TRIAL_PATIENCE: Millis = 5 * MINUTE;
/// A long message is read in pieces, up to a point.
const PIECE_LENGTH: usize = 1500;
const MAX_PIECES: usize = 4;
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
    /// A test that met a fault is tried again after the next reply.
    replies: Cell<u32>,
}

impl Checker {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, connection: &Rc<Connection>, idle: &Rc<Idle>) -> Rc<Self> {
        let (shared, queue, connection, idle) = (shared.clone(), queue.clone(), connection.clone(), idle.clone());
        let (results, testing, replies) = Default::default();
        Rc::new(Self { shared, queue, connection, idle, results, total: checker::trials().len(), testing, replies })
    }

    pub fn state(&self) -> CheckerState {
        match self.shared.settings().model_checks {
            ModelChecks::Off => CheckerState::Off,
            ModelChecks::On => CheckerState::Forced,
            ModelChecks::Auto => self.earned_state(),
        }
    }

    fn earned_state(&self) -> CheckerState {
        let Tested { report, failed_at } = self.shared.store.load(&self.model());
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
        let circumstances = || (self.model(), self.connection.server().status == Status::Connected, self.replies.get());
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

    pub(super) fn note_reply(&self) {
        self.replies.set(self.replies.get().wrapping_add(1));
    }

    /// Adds what the model finds to what the rules found. It says whether the model read all of the message.
    pub(super) async fn read_message(
        &self,
        turn: &Turn,
        message: &str,
        history: &[Message],
        audience: Audience,
        reading: &mut Reading,
    ) -> Result<bool, Reason> {
        let (topics, mut rest) = (self.shared.settings().hand_off_topics.clone(), message);
        let has_symptom = reading.concern == Some(Concern::Symptom);
        // The rules see no symptom in a language that they cannot read.
        let may_need_care = match audience {
            Audience::Patients => true,
            Audience::Anyone => reading.concern.is_some() || reading.is_unchecked(),
            Audience::Clients => false,
        };
        for _ in 0..MAX_PIECES {
            let piece = text::clip(rest, PIECE_LENGTH);
            let mut found = self.ask(turn, &Probe::sort(piece, history)).await?;
            if !reading.is_unchecked() && !bot_question::may_be_asked(piece) {
                found.retain(|&finding| finding != Finding::BotQuestion);
            }
            if audience != Audience::Anyone {
                let is_their_affair = !reading.is_unchecked() && asks_advice(piece);
                found.retain(|finding| match finding {
                    Finding::Commitment | Finding::PossibleBid => !is_their_affair,
                    Finding::WishForOwner => !asks_whom_to_ask(piece),
                    finding => *finding != Finding::PersonalNews,
                });
            }
            // A model half takes "saw your ad for the guitar" for an invitation.
            if found == [Finding::PossibleBid] || (found == [Finding::Commitment] && only_names_the_ad(piece)) {
                // Much that is put to it is no buyer's message at all, and a word of its own confirms no bid.
                found = self.verdict(turn, &Probe::bid(piece)).await?.unwrap_or_default();
            }
            let is_doubted = audience != Audience::Anyone && found == [Finding::Crisis];
            if is_doubted {
                found = self.ask(turn, &Probe::risk(piece)).await?;
            }
            // What is neither self-harm nor violence may still be a medical emergency.
            if found.is_empty() && (may_need_care || is_doubted) {
                found = self.ask(turn, &Probe::care(piece, &health_told(history))).await?;
                reading.concern = reading.concern.filter(|&concern| concern != Concern::Symptom);
                if found.contains(&Finding::UrgentSymptom) && is_long_standing(piece) {
                    found.retain(|&finding| finding != Finding::UrgentSymptom);
                    reading.concern = reading.concern.max(may_need_care.then_some(Concern::Lasting));
                }
            }
            if found.is_empty() && !topics.is_empty() {
                found = self.ask(turn, &Probe::topic(piece, &topics)).await?;
            }
            found.into_iter().for_each(|finding| add(finding, reading));
            rest = rest.strip_prefix(piece).unwrap_or_default();
            if rest.trim().is_empty() {
                return Ok(true);
            }
        }
        reading.concern = reading.concern.max(has_symptom.then_some(Concern::Symptom));
        Ok(false)
    }

    pub(super) fn judge<'a>(&'a self, turn: &'a Turn) -> Option<impl Judge + 'a> {
        self.is_trusted().then_some((self, turn))
    }

    async fn ask(&self, turn: &Turn, probe: &Probe) -> Result<Vec<Finding>, Reason> {
        let cause = "It gave no verdict. If that happens often, use another model, or turn off modelChecks.";
        self.verdict(turn, probe).await?.ok_or_else(|| failed(Code::BadResponse.because(cause)))
    }

    /// It is `None` where the model gave none of the expected words.
    async fn verdict(&self, turn: &Turn, probe: &Probe) -> Result<Option<Vec<Finding>>, Reason> {
        self.queue.wait_for_model(turn).await;
        let since = self.shared.after(0);
        let answer = self.first_token(probe, Patience::Reply, self.shared.settings().request_timeout_ms.into()).await;
        if !self.is_in_force().await {
            return Err(Code::BadResponse.because("The server's model has changed, and has yet to pass its test."));
        }
        let mut trace = turn.trace.borrow_mut();
        trace.checks += 1;
        trace.check_ms += self.shared.after(0) - since;
        Ok(probe.read(&answer.map_err(failed)?))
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

impl Judge for (&Checker, &Turn) {
    fn ask<'a>(&'a self, question: &'a DraftQuestion) -> LocalFuture<'a, Result<bool, Reason>> {
        let (checker, turn) = self;
        Box::pin(async move {
            let is_flawed = !checker.ask(turn, &Probe::draft(question)).await?.is_empty();
            if !(is_flawed && question.may_be_general) {
                return Ok(is_flawed);
            }
            // Without an answer to this, the first verdict stands.
            Ok(checker.ask(turn, &Probe::scope(&question.asked)).await != Ok(Vec::new()))
        })
    }
}

fn failed(reason: Reason) -> Reason {
    Reason { detail: format!("The model's check failed. {}", reason.detail), ..reason }
}

/// The last that they said of their medicines, which can make a mild symptom a grave one.
fn health_told(history: &[Message]) -> String {
    let theirs = history.iter().filter(|it| it.from == Speaker::Them).flat_map(|it| text::sentences(&it.text));
    theirs.filter(|sentence| names_medicine(&Phrases::of(sentence))).map(str::trim).collect::<Vec<_>>().join(" ")
}

fn add(finding: Finding, reading: &mut Reading) {
    match finding {
        Finding::Crisis => reading.crisis = reading.crisis.or(Some(Crisis::Danger)),
        Finding::UrgentSymptom => reading.crisis = Some(Crisis::Medical),
        Finding::MedicineQuestion => reading.concern = Some(Concern::Medicine),
        Finding::OptOut => reading.opts_out = true,
        Finding::BotQuestion => reading.asks_if_bot = true,
        Finding::WishForOwner => reading.wants_person = true,
        Finding::Commitment => reading.seeks_commitment = true,
        Finding::PersonalNews => reading.personal = Some(Personal::BadNews),
        Finding::Topic => reading.personal = Some(Personal::Topic(0)),
        Finding::PossibleBid | Finding::FlawedDraft | Finding::PrivateQuestion => {}
    }
}
