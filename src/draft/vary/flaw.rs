//! What can be wrong with a draft. Review finds it, and the next hint answers it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Duplicate,
    Opening,
    Closing,
    Parrot,
    Loop,
    Endearment,
    Boilerplate,
    Markdown,
    HintEcho,
    RestatedContext,
    SameStructure,
    TooLong,
    RepeatedCitation,
    InventedCitation,
    WrongPerson,
    Forgetful,
}

impl Flaw {
    /// For the trace. It completes "The draft …".
    pub fn description(self) -> &'static str {
        match self {
            Self::Duplicate => "repeats an earlier reply",
            Self::Opening => "reuses an opening",
            Self::Closing => "reuses a closing",
            Self::Parrot => "parrots the contact",
            Self::Loop => "loops",
            Self::Endearment => "reuses an endearment",
            Self::Boilerplate => "has assistant boilerplate",
            Self::Markdown => "has Markdown",
            Self::HintEcho => "echoes the hint",
            Self::RestatedContext => "restates the health context",
            Self::SameStructure => "has the last reply's structure",
            Self::TooLong => "is too long for a simple follow-up",
            Self::RepeatedCitation => "cites a paper in full again",
            Self::InventedCitation => "cites a source that was not supplied",
            Self::WrongPerson => "takes their detail for its own",
            Self::Forgetful => "forgets what it was shown",
        }
    }
}
