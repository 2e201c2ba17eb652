//! Has a trusted model check one turn's message and drafts.

use super::Checker;
use crate::checker::{Finding, Probe};
use crate::code::{Code, Reason};
use crate::draft::{DraftQuestion, Judge, LocalFuture};
use crate::engine::decision::Trace;
use crate::engine::queue::Turn;
use crate::llm::Patience;
use crate::memory::{Message, Speaker};
use crate::screen::commitment::{asks_advice, only_names_the_ad};
use crate::screen::medical::{is_long_standing, names_medicine};
use crate::screen::{Audience, Concern, Crisis, Personal, Reading, asks_whom_to_ask, bot_question};
use crate::text::{self, Phrases};

/// A long message is read in pieces, up to a point.
const PIECE_LENGTH: usize = 1500;
const MAX_PIECES: usize = 4;

pub(in crate::engine) struct TurnCheck<'a> {
    pub(super) checker: &'a Checker,
    pub(super) turn: &'a Turn,
    pub(super) trace: &'a mut Trace,
}

impl TurnCheck<'_> {
    /// Adds what the model finds to what the rules found. It says whether the model read all of the message.
    pub async fn read_message(
        &mut self,
        message: &str,
        history: &[Message],
        audience: Audience,
        reading: &mut Reading,
    ) -> Result<bool, Reason> {
        let (topics, mut rest) = (self.checker.shared.settings().hand_off_topics.clone(), message);
        let has_symptom = reading.concern == Some(Concern::Symptom);
        // The rules see no symptom in a language that they cannot read.
        let may_need_care = match audience {
            Audience::Patients => true,
            Audience::Anyone => reading.concern.is_some() || reading.is_unchecked(),
            Audience::Clients => false,
        };
        for _ in 0..MAX_PIECES {
            let piece = text::clip(rest, PIECE_LENGTH);
            let mut found = self.find(&Probe::sort(piece, history)).await?;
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
                found = self.verdict(&Probe::bid(piece)).await?.unwrap_or_default();
            }
            // Whatever else the second question gives, a failure too, the message goes to the owner.
            if found == [Finding::PossibleOptOut] && self.find(&Probe::stop(piece)).await == Ok(vec![Finding::OptOut]) {
                found = vec![Finding::OptOut];
            }
            let is_doubted = audience != Audience::Anyone && found == [Finding::Crisis];
            if is_doubted {
                found = self.find(&Probe::risk(piece)).await?;
            }
            // What is neither self-harm nor violence may still be a medical emergency.
            if found.is_empty() && (may_need_care || is_doubted) {
                found = self.find(&Probe::care(piece, &health_told(history))).await?;
                reading.concern = reading.concern.filter(|&concern| concern != Concern::Symptom);
                if found.contains(&Finding::UrgentSymptom) && is_long_standing(piece) {
                    found.retain(|&finding| finding != Finding::UrgentSymptom);
                    reading.concern = reading.concern.max(may_need_care.then_some(Concern::Lasting));
                }
            }
            if found.is_empty() && !topics.is_empty() {
                found = self.find(&Probe::topic(piece, &topics)).await?;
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

    async fn find(&mut self, probe: &Probe) -> Result<Vec<Finding>, Reason> {
        let cause = "It gave no verdict. If that happens often, use another model, or turn off modelChecks.";
        self.verdict(probe).await?.ok_or_else(|| failed(Code::BadResponse.because(cause)))
    }

    /// It is `None` where the model gave none of the expected words.
    async fn verdict(&mut self, probe: &Probe) -> Result<Option<Vec<Finding>>, Reason> {
        let Checker { shared, queue, .. } = self.checker;
        self.trace.queued_ms += queue.wait_for_model(self.turn).await;
        let since = shared.after(0);
        let answer =
            self.checker.first_token(probe, Patience::Reply, shared.settings().request_timeout_ms.into()).await;
        if !self.checker.is_in_force().await {
            return Err(Code::BadResponse.because("The server's model has changed, and has yet to pass its test."));
        }
        self.trace.checks += 1;
        self.trace.check_ms += shared.after(0) - since;
        Ok(probe.read(&answer.map_err(failed)?))
    }
}

impl Judge for TurnCheck<'_> {
    fn ask<'a>(&'a mut self, question: &'a DraftQuestion) -> LocalFuture<'a, Result<bool, Reason>> {
        Box::pin(async move {
            let is_flawed = !self.find(&Probe::draft(question)).await?.is_empty();
            if !(is_flawed && question.may_be_general) {
                return Ok(is_flawed);
            }
            // Without an answer to this, the first verdict stands.
            Ok(self.find(&Probe::scope(&question.asked)).await != Ok(Vec::new()))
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
        Finding::WishForOwner | Finding::PossibleOptOut => reading.wants_person = true,
        Finding::Commitment => reading.seeks_commitment = true,
        Finding::PersonalNews => reading.personal = Some(Personal::BadNews),
        Finding::Topic => reading.personal = Some(Personal::Topic(0)),
        Finding::PossibleBid | Finding::FlawedDraft | Finding::PrivateQuestion => {}
    }
}
