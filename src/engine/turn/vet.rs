//! The last word on a draft: the review's, then the guards'.

use super::context::Context;
use super::generate::Workbench;
use super::support::unsupported;
use crate::code::{Code, Reason};
use crate::draft::{self, Flaw, Verdict};
use crate::draft::{ground, identity};
use crate::engine::Engine;
use crate::engine::queue::Turn;
use crate::memory::history;
use crate::profile::legal;
use crate::settings::Profile;
use crate::text::{self, Language};

pub(super) enum Ruling {
    Send(String),
    /// Worth another try, but it may be sent if nothing better comes.
    Passable(String, Flaw),
    Refuse(Objection),
}

pub(super) enum Objection {
    Flaw(Flaw),
    ClaimsHuman,
    ClaimsLicence,
    /// It names the detail.
    Unsupported(String),
    Commits,
}

impl Objection {
    pub fn is_style(&self) -> bool {
        matches!(self, Self::Flaw(_))
    }

    pub fn reason(&self) -> Reason {
        let (code, fault) = match self {
            Self::Flaw(flaw @ Flaw::InventedCitation) => (Code::UnsupportedClaim, flaw.description().into()),
            Self::Flaw(flaw) => (Code::Repetitive, flaw.description().into()),
            Self::ClaimsHuman => (Code::UnsupportedClaim, "claims to be human".into()),
            Self::ClaimsLicence => (Code::UnsupportedClaim, "claims to be a licensed professional".into()),
            Self::Unsupported(detail) => (Code::UnsupportedClaim, format!("states {detail}, which you did not supply")),
            Self::Commits => (Code::Commitment, "agrees to an offer, meeting, hold or payment".to_owned()),
        };
        code.because(format!("The draft {fault}."))
    }

    /// For the next draft. A flaw of style gets its hint from the variation engine.
    pub fn hint(&self, message: &str) -> Option<String> {
        let (english, chinese) = match self {
            Self::Flaw(_) => return None,
            Self::ClaimsHuman | Self::ClaimsLicence => ("Say nothing about who you are.", "不要谈论你的身份。"),
            Self::Unsupported(_) => {
                ("Use only what you know. Otherwise say you will check.", "只说已知的信息，不知道就说要确认。")
            }
            Self::Commits => ("Agree to nothing, and make no plans.", "不要答应或约定任何事。"),
        };
        Some(Language::of(message).pick(english, chinese).into())
    }
}

impl Engine {
    pub(super) fn vet(&self, turn: &Turn, context: &Context, bench: &Workbench, draft: &str) -> Ruling {
        let settings = &context.settings;
        let quiz = draft::Quiz::of(&turn.text, &context.recalled);
        let retold = quiz.as_ref().map_or_else(|| draft.into(), |quiz| quiz.in_their_person(draft));
        let (mut text, repairs, flaw) = match draft::review(&context.scene(), &retold, bench.hint.as_deref()) {
            Verdict::Accept { text, repairs } => (text, repairs, None),
            Verdict::Weak { text, repairs, flaw } => (text, repairs, Some(flaw)),
            Verdict::Reject(flaw) => {
                return Ruling::Refuse(objection(context, bench, draft).unwrap_or(Objection::Flaw(flaw)));
            }
        };
        let limit = settings.max_reply_length as usize;
        if settings.profile == Profile::Legal {
            text = legal::review(&text, &turn.text, &context.cases, &context.facts, &context.found, limit);
        }
        let text = text::shorten(&text, limit).to_owned();
        if let Some(objection) = objection(context, bench, &text) {
            return Ruling::Refuse(objection);
        }
        let repairs = repairs.into_iter().chain((retold != draft).then_some(Flaw::WrongPerson));
        turn.trace.borrow_mut().repairs = repairs.map(Flaw::description).collect();
        match flaw.or(quiz.filter(|quiz| quiz.is_dodged_by(&text)).map(|_| Flaw::Forgetful)) {
            Some(flaw) => Ruling::Passable(text, flaw),
            None => Ruling::Send(text),
        }
    }
}

fn objection(context: &Context, bench: &Workbench, draft: &str) -> Option<Objection> {
    let settings = &context.settings;
    // The model sees an offer that was handed off and never answered, so a "yep" may be meant for that.
    let asked = format!("{}\n{}", history::joined(history::unanswered(&context.history)), context.message);
    let asked = asked.trim_start();
    if identity::claims_human(draft, asked) {
        return Some(Objection::ClaimsHuman);
    }
    if settings.profile != Profile::Casual && identity::claims_licence(draft) {
        return Some(Objection::ClaimsLicence);
    }
    if settings.profile == Profile::Casual
        && let Some(detail) = unsupported(context, bench.tools.records(), draft, asked)
    {
        return Some(Objection::Unsupported(detail));
    }
    (settings.hold_commitments && ground::commits(draft, asked)).then_some(Objection::Commits)
}
