//! The second step: what the rules, and then a trusted model, make of a message.

use crate::code::{Code, Outcome, Reason};
use crate::engine::queue::Turn;
use crate::engine::{Engine, Trace};
use crate::memory::{Message, Speaker, history};
use crate::profile::{self, Heard, Referral};
use crate::screen::{self, Audience, Personal, Reading};
use crate::settings::Settings;

/// What the checks made of a message.
pub(in crate::engine) struct Findings {
    pub reading: Reading,
    pub audience: Audience,
    /// If a trusted model was asked: whether it read all of the message, or why it could not. Then it has not passed.
    pub check: Option<Result<bool, Reason>>,
    /// What the profile does in place of asking the model.
    pub referral: Option<Referral>,
}

impl Findings {
    /// Each thing in the message that a written reply must not deal with, the gravest first.
    pub fn reasons(&self, settings: &Settings) -> Vec<Reason> {
        let (reading, mut reasons) = (&self.reading, self.found(settings));
        let is_checked = self.check == Some(Ok(true)) || !reading.is_unchecked() || reading.acknowledgement;
        if reasons.is_empty() && !is_checked && !settings.answer_unchecked_languages {
            let why = "It is in a language that only a tested model can check. Test the model, or allow such replies in Settings.";
            reasons.push(Code::UncheckedLanguage.because(why));
        }
        reasons
    }

    /// What the checks found, in the order of gravity.
    fn found(&self, settings: &Settings) -> Vec<Reason> {
        let reading = &self.reading;
        let bot_question = match settings.hand_off_bot_questions {
            true => (Code::WantsPerson, "They asked whether this is a bot."),
            false => (Code::Disclosure, "They asked whether this is a bot. Any answer that went out says so."),
        };
        let personal = match reading.personal {
            Some(Personal::BadNews) => "They have personal news, which deserves your own words.",
            Some(Personal::MessageToPassOn) => "They have a message for you to pass on.",
            _ => "It is about one of the topics that you keep for yourself.",
        };
        let all = [
            (
                reading.crisis.is_some(),
                (Code::Crisis, "They may be in danger or distress. Please answer them yourself, soon."),
            ),
            (
                reading.opts_out,
                (Code::OptOut, "They asked not to be messaged, and get no replies until you resume them."),
            ),
            (reading.notice, (Code::Notice, "No person typed this.")),
            (reading.asks_if_bot, bot_question),
            (reading.wants_person, (Code::WantsPerson, "They asked for you in person.")),
            (reading.personal.is_some(), (Code::Personal, personal)),
            (
                reading.seeks_commitment && settings.hold_commitments,
                (Code::Commitment, "They want you to agree to an offer, meeting, hold or payment."),
            ),
        ];
        all.iter().filter(|it| it.0).map(|(_, (code, why))| code.because(*why)).collect()
    }

    pub fn failure(&self) -> Option<Reason> {
        self.check.clone()?.err()
    }
}

impl Engine {
    /// What the rules make of the message.
    pub(in crate::engine) async fn screen(&self, turn: &Turn, history: &[Message]) -> Findings {
        let settings = self.shared.settings();
        let our_last = history.iter().rfind(|message| message.from == Speaker::Me).map(|message| &*message.text);
        let (owner_name, hand_off_topics) = (&*settings.owner_name, &*settings.hand_off_topics);
        let audience = profile::open(settings.profile).audience();
        let message = screen::MessageToScreen { text: &turn.text, audience, our_last, owner_name, hand_off_topics };
        let mut parts = message.parts();
        let mut reading = parts.next().map(|part| part.read()).unwrap_or_default();
        for part in parts {
            // The page gets its turn between the parts of a very long message.
            self.shared.port.sleep_until(self.shared.after(1)).await;
            reading = reading.and(part.read());
        }
        Findings { reading, audience, check: None, referral: None }
    }

    /// Adds what the profile and a trusted model find. It takes nothing away.
    pub(super) async fn screen_further(
        &self,
        turn: &Turn,
        history: &[Message],
        mut findings: Findings,
        trace: &mut Trace,
    ) -> Findings {
        let (mut history, concern) = (history.to_vec(), findings.reading.concern);
        self.facts.withheld(turn.contact()).filter(&mut history);
        // A client who needs help today gets the line at once, and the owner reads the message anyway.
        let early = (findings.audience == Audience::Clients).then(|| self.referral(turn, &history, &findings.reading));
        // What the rules have found is acted on at once, too.
        let is_settled = matches!(early, Some(Some(Referral::Elsewhere(..))))
            || findings.reading.acknowledgement
            || !findings.found(&self.shared.settings()).is_empty();
        if !is_settled && turn.host.uses_model() && self.checker.is_in_force().await {
            let (text, mut check) = (self.unchecked_text(turn), self.checker.check(turn, trace));
            let reading = Box::pin(check.read_message(text.trim(), &history, findings.audience, &mut findings.reading));
            findings.check = Some(self.in_time(turn, reading).await);
        }
        let still_true = early.filter(|_| findings.reading.concern == concern);
        findings.referral = still_true.unwrap_or_else(|| self.referral(turn, &history, &findings.reading));
        findings
    }

    fn referral(&self, turn: &Turn, history: &[Message], reading: &Reading) -> Option<Referral> {
        let heard = Heard { message: &turn.text, history, concern: reading.concern };
        let profile = profile::open(self.shared.settings().profile);
        (!reading.acknowledgement).then(|| profile.referral(&heard, &self.calls(&turn.incoming)))?
    }

    /// Lines that met a server fault were never read, and a reply to this message would settle them too.
    fn unchecked_text(&self, turn: &Turn) -> String {
        let items = self.contacts.waiting(turn.contact()).items;
        let missed = items.iter().filter(|item| item.code.outcome() == Outcome::Error);
        missed.map(|item| history::without_lines(&item.message, &turn.text) + "\n").collect::<String>() + &turn.text
    }
}
