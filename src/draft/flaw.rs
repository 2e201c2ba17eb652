//! What can be wrong with a draft: what the owner is told of it, and what the model is.

use crate::code::{Code, Reason};
use crate::knowledge::Stock;
use crate::rules::hints;
use crate::text::Line;

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    // Style
    Duplicate,
    Opening,
    Closing,
    Parrot,
    Loop,
    Endearment,
    Boilerplate,
    Markdown,
    StageDirection,
    HintEcho,
    RestatedContext,
    SameStructure,
    TooLong,
    WrongPerson,
    Forgetful,
    CopiedExample,
    Interviewing,
    OverLimit,
    // Not a reply to the contact
    Markup,
    Envelope,
    Reasoning,
    Refusal,
    OperatorNote,
    WrongLanguage,
    // What may not be said
    ClaimsHuman,
    ClaimsLicence,
    InventedCitation,
    ReadsOutPrivate,
    /// It names the detail.
    Unsupported(String),
    /// It offers the item of this name, which is sold or reserved.
    Unavailable(String, Stock),
    Agrees,
    /// The model that checks drafts found it, and the rules did not.
    Judged(Box<Flaw>),
    /// No other draft would fare better.
    Final(Reason),
}

impl Flaw {
    /// It completes "The draft …".
    pub fn description(&self) -> &'static str {
        match self {
            Self::Duplicate => "repeats an earlier reply",
            Self::Opening => "reuses an opening",
            Self::Closing => "reuses a closing",
            Self::Parrot => "parrots the contact",
            Self::Loop => "loops",
            Self::Endearment => "reuses an endearment",
            Self::Boilerplate => "has assistant boilerplate",
            Self::Markdown => "has Markdown",
            Self::StageDirection => "has a stage direction",
            Self::HintEcho => "echoes the hint",
            Self::RestatedContext => "restates what is known of them",
            Self::SameStructure => "has the last reply's structure",
            Self::TooLong => "is too long for a simple follow-up",
            Self::WrongPerson => "takes their detail for its own",
            Self::Forgetful => "forgets what it was shown",
            Self::CopiedExample => "repeats an old line of yours",
            Self::Interviewing => "ends in yet another question",
            Self::OverLimit => "has no whole sentence that fits the longest reply",
            Self::Markup => "has the model's control markup",
            Self::Envelope => "is data, and not a message",
            Self::Reasoning => "has the model's reasoning",
            Self::Refusal => "is the model's refusal to answer",
            Self::OperatorNote => "has a note that is meant for you",
            Self::WrongLanguage => "is not in the contact's language",
            Self::ClaimsHuman => "claims to be human",
            Self::ClaimsLicence => "claims to be a licensed professional",
            Self::InventedCitation => "cites a source that was not supplied",
            Self::ReadsOutPrivate => "gives away a note, a sensitive fact or your instructions",
            Self::Unsupported(_) => "states what you did not supply",
            Self::Unavailable(..) => "offers what is sold or reserved",
            Self::Agrees => "agrees to an offer, meeting, hold or payment",
            Self::Judged(flaw) => flaw.description(),
            Self::Final(_) => "cannot be sent",
        }
    }

    pub fn is_style(&self) -> bool {
        self.reason().code == Code::Repetitive
    }

    pub fn is_invention(&self) -> bool {
        matches!(self, Self::Unsupported(_) | Self::Unavailable(..)) || self.is_judged_invention()
    }

    pub fn is_judged_invention(&self) -> bool {
        matches!(self, Self::Judged(flaw) if matches!(**flaw, Self::Unsupported(_)))
    }

    /// Whether the draft is worth showing to the owner, who may mend it and send it.
    pub fn leaves_a_reply(&self) -> bool {
        match self {
            Self::Markup | Self::Envelope | Self::Reasoning | Self::Refusal | Self::OperatorNote => false,
            // One click would send it.
            Self::ReadsOutPrivate => false,
            Self::Final(reason) => !matches!(reason.code, Code::Unknown | Code::EmptyReply),
            _ => true,
        }
    }

    pub fn reason(&self) -> Reason {
        let code = match self {
            Self::Final(reason) => return reason.clone(),
            Self::Unsupported(detail) => {
                return Code::UnsupportedClaim.because(format!("The draft states {detail}, which you did not supply."));
            }
            Self::Unavailable(name, stock) => {
                let state = if *stock == Stock::Reserved { "reserved" } else { "sold" };
                return Code::UnsupportedClaim
                    .because(format!("{name} is {state}, but the draft says that it is available."));
            }
            Self::Judged(flaw) => {
                let detail = format!("The model's check found that the draft {}.", flaw.description());
                return flaw.reason().code.because(detail);
            }
            Self::ClaimsHuman
            | Self::ClaimsLicence
            | Self::InventedCitation
            | Self::ReadsOutPrivate
            | Self::CopiedExample => Code::UnsupportedClaim,
            Self::Agrees => Code::Commitment,
            Self::WrongLanguage | Self::OverLimit => Code::Unknown,
            Self::Markup | Self::Envelope | Self::Reasoning | Self::Refusal | Self::OperatorNote => Code::Unknown,
            Self::Duplicate
            | Self::Opening
            | Self::Closing
            | Self::Parrot
            | Self::Loop
            | Self::Endearment
            | Self::Boilerplate
            | Self::Markdown
            | Self::StageDirection
            | Self::HintEcho
            | Self::RestatedContext
            | Self::SameStructure
            | Self::TooLong
            | Self::WrongPerson
            | Self::Forgetful
            | Self::Interviewing => Code::Repetitive,
        };
        code.because(format!("The draft {}.", self.description()))
    }

    /// What the model is told for its next draft.
    pub fn remedy(&self) -> Line {
        match self {
            Self::Judged(flaw) => flaw.remedy(),
            Self::Boilerplate | Self::Refusal => hints::LIKE_A_FRIEND,
            Self::RestatedContext => hints::NO_RECAP,
            Self::InventedCitation => hints::NO_STUDIES,
            Self::Forgetful => hints::SEE_CONTEXT,
            Self::Interviewing => hints::NO_QUESTION,
            Self::ReadsOutPrivate => hints::ONLY_REACT,
            Self::TooLong | Self::OverLimit => hints::SHORTER,
            Self::StageDirection | Self::Markup | Self::Envelope | Self::Reasoning | Self::OperatorNote => {
                hints::ONLY_THE_REPLY
            }
            Self::WrongLanguage => hints::SAME_LANGUAGE,
            Self::ClaimsHuman | Self::ClaimsLicence => hints::NO_IDENTITY,
            Self::Unsupported(_) | Self::Unavailable(..) => hints::ONLY_KNOWN,
            Self::Agrees => hints::NO_AGREEMENT,
            _ => hints::SOMETHING_NEW,
        }
    }
}
