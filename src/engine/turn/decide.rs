//! The third step: whether a message is answered, and by what. It is a pure function, and `docs/safety.md` has its table.

use super::screen::Findings;
use crate::code::{Code, Reason};
use crate::contact::{Chat, Contact};
use crate::profile::Referral;
use crate::rules::medical;
use crate::screen::Concern;
use crate::settings::Settings;
use crate::text::Phrases;
use crate::time::{MINUTE, Millis, Now};

/// All that the plan depends on.
pub(super) struct Situation<'a> {
    pub findings: &'a Findings,
    pub contact: &'a Contact,
    pub settings: std::rc::Rc<Settings>,
    pub now: Now,
    /// When the message came.
    pub arrived: Millis,
    /// It changes a message that was answered.
    pub is_edit: bool,
    /// The chat looks like two auto-repliers answering each other.
    pub is_looping: bool,
    pub uses_model: bool,
    pub fixed: FixedWords,
    /// Fails while it cannot be known who has opted out.
    pub readable: Result<(), Reason>,
    /// Fails once a limit on replies is reached.
    pub room: Result<(), Reason>,
    /// From 0 to 1, for the random skip.
    pub chance: f64,
}

/// The answers to this message that need no model.
pub(super) struct FixedWords {
    /// The profile's whole answer to a medical crisis: a model's first aid can be wrong, and takes time.
    pub urgent: Option<&'static str>,
    /// The true answer to "are you a bot?".
    pub disclosure: String,
    /// The reply of the owner's rule that matches.
    pub rule: Option<String>,
}

pub(super) struct Plan {
    /// What the owner hears of at once, whatever becomes of the reply.
    pub notes: Vec<Reason>,
    /// The inbox item that holds the chat, to which the message is added.
    pub joins: Option<u32>,
    pub next: Next,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Next {
    /// Say nothing.
    Stop(Reason),
    /// Leave it to the owner. The contact may get the holding reply.
    HandOff(Reason),
    /// Send these words.
    Say(Reason, String),
    /// Send the profile's line for an emergency, whatever the hours and the limits say.
    Urge(&'static str),
    /// Send these words, and tell the owner why.
    Refer(Reason, String),
    /// Look the answer up, or have the model write it.
    Compose,
    /// Send a sentence of the owner's if one answers the message, and else do this.
    QuoteOr(Box<Next>),
}

impl Next {
    pub fn is_reply(&self) -> bool {
        match self {
            Self::Stop(_) | Self::HandOff(_) => false,
            Self::Say(..) | Self::Urge(_) | Self::Refer(..) | Self::Compose => true,
            Self::QuoteOr(otherwise) => otherwise.is_reply(),
        }
    }

    /// Why the contact is sent elsewhere, if they are.
    fn referred(&self) -> Option<Reason> {
        match self {
            Self::Refer(why, _) => Some(why.clone()),
            Self::QuoteOr(otherwise) => otherwise.referred(),
            _ => None,
        }
    }
}

/// The order is that of what matters most: safety, the contact's wishes, the owner's presence, honesty, and only then
/// whether to talk at all.
pub(super) fn decide(it: &Situation) -> Plan {
    let (reading, reasons) = (&it.findings.reading, it.findings.reasons(&it.settings));
    let grave: Vec<_> = reasons.iter().filter(|reason| reason.code.is_grave()).cloned().collect();
    let joins = it.contact.hold().filter(|_| grave.is_empty()).map(|item| item.id);
    let stop = |reason| Plan { notes: grave.clone(), joins: None, next: Next::Stop(reason) };
    let must_be_answered = reading.asks_if_bot || reading.crisis.is_some();

    if let Some(first) = grave.first().filter(|_| it.fixed.urgent.is_none()) {
        return stop(first.clone());
    }
    if let Err(muted) = it.readable.clone().and(it.contact.standing().check_unmuted()) {
        return stop(muted);
    }
    if reading.notice {
        return Plan { notes: Vec::new(), joins: None, next: called_for(it) };
    }
    if let Err(quiet) = check_owner_absent(it.contact.chat(), &it.settings, it.now) {
        let notes = if grave.is_empty() { unseen_by_owner(it, &reasons, &quiet) } else { grave.clone() };
        return Plan { notes, ..stop(quiet) };
    }
    if joins.is_some() && !must_be_answered {
        return Plan { joins, ..stop(waiting_for_owner()) };
    }
    if it.is_looping {
        let looping = "This looks like two auto-repliers answering each other, so it stopped.";
        return Plan { joins, ..stop(Code::Loop.because(looping)) };
    }
    if let Some(failure) = it.findings.failure() {
        return Plan { joins, ..stop(failure) };
    }

    let next = called_for(it);
    if !next.is_reply() {
        return Plan { notes: grave, joins, next };
    }
    // A fixed reply deals with one request. Any other in the message is the owner's.
    let mut notes = reasons;
    let referred = next.referred();
    match check_reply_allowed(it, must_be_answered || referred.is_some()) {
        Ok(()) => Plan { notes, joins, next },
        Err(reason) => {
            notes.extend(referred);
            Plan { notes, joins, next: Next::Stop(reason) }
        }
    }
}

/// What the message calls for, whatever the state of the chat.
pub(super) fn called_for(it: &Situation) -> Next {
    let FixedWords { urgent, disclosure, rule } = &it.fixed;
    let first = it.findings.reasons(&it.settings).into_iter().next();
    let say = |code: Code, why: &str, words: &str| Next::Say(code.because(why), words.into());
    let next = match (urgent, first, rule, &it.findings.referral) {
        (Some(line), ..) => Next::Urge(line),
        (_, Some(reason), ..) if reason.code == Code::Notice => Next::Stop(reason),
        (_, Some(reason), ..) if reason.code == Code::Disclosure => Next::Say(reason, disclosure.clone()),
        (_, Some(reason), ..) if reason.code != Code::Commitment => Next::HandOff(reason),
        (_, _, Some(reply), _) => say(Code::Rule, "A reply rule matched.", reply),
        (.., Some(Referral::Elsewhere(reason, words))) => Next::Refer(reason.clone(), words.clone()),
        (_, Some(commitment), ..) => Next::HandOff(commitment),
        (.., Some(Referral::ToOwner(reason) | Referral::Later(reason))) => Next::HandOff(reason.clone()),
        (.., Some(Referral::Answered(words))) => say(Code::Ok, "The profile has a fixed answer to this.", words),
        _ if it.findings.reading.acknowledgement && !it.settings.reply_to_acknowledgements => {
            Next::Stop(Code::Acknowledgement.because("A bare acknowledgement needs no reply."))
        }
        _ if !it.uses_model => {
            Next::Stop(Code::Disabled.because("The host has turned the model off, and no reply rule matched."))
        }
        _ => Next::Compose,
    };
    if may_quote(it, &next) { Next::QuoteOr(next.into()) } else { next }
}

/// The owner's own sentence may answer a question on a medicine, unless an allergy bears on it.
fn may_quote(it: &Situation, next: &Next) -> bool {
    let is_on_medicine = it.findings.reading.concern == Some(Concern::Medicine);
    is_on_medicine
        && it.uses_model
        && !it.settings.owner_knowledge.is_empty()
        && match next {
            Next::Refer(_, words) => !Phrases::of(words).has(medical::ALLERGY),
            // A quote is a reply, so it must pass what a hand-off need not.
            Next::HandOff(reason) => reason.code == Code::Unknown && check_reply_allowed(it, true).is_ok(),
            _ => false,
        }
}

/// What must reach the inbox in the quiet period: a finding, or any message where the owner is not watching the chat.
fn unseen_by_owner(it: &Situation, reasons: &[Reason], quiet: &Reason) -> Vec<Reason> {
    let Chat { owner_wrote, wrote_from_inbox, .. } = *it.contact.chat();
    let is_unwatched = wrote_from_inbox == owner_wrote && !it.findings.reading.acknowledgement;
    let is_answered = owner_wrote > Some(it.arrived);
    reasons.first().or(is_unwatched.then_some(quiet)).filter(|_| !is_answered).cloned().into_iter().collect()
}

fn check_reply_allowed(it: &Situation, must_be_answered: bool) -> Result<(), Reason> {
    if it.is_edit {
        return Err(Code::Duplicate.because("This is an edit of a message that was answered."));
    } else if it.fixed.urgent.is_some() {
        return Ok(());
    }
    check_hours(&it.settings, it.now)?;
    if !must_be_answered && it.chance < it.settings.random_skip_probability {
        return Err(Code::RandomSkip.because("It was skipped at random, since you set a share of messages to skip."));
    }
    it.room.clone()
}

pub(in crate::engine) fn check_owner_absent(chat: &Chat, settings: &Settings, now: Now) -> Result<(), Reason> {
    let minutes = settings.owner_quiet_minutes;
    match chat.owner_wrote {
        Some(at) if now.wall.saturating_sub(at) < Millis::from(minutes) * MINUTE => Err(Code::OwnerActive.because(
            format!("You wrote to them yourself. Replies start again {minutes} minutes after your last message."),
        )),
        _ => Ok(()),
    }
}

pub(super) fn check_hours(settings: &Settings, now: Now) -> Result<(), Reason> {
    let why = settings.active_hours.as_ref().and_then(|hours| hours.why_inactive(now));
    why.map_or(Ok(()), |why| Err(Code::OutsideHours.because(why)))
}

pub(in crate::engine) fn waiting_for_owner() -> Reason {
    Code::WaitingForOwner.because("This chat waits for you. The message is in the inbox.")
}
