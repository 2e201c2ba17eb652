//! The questions that a model can be asked, and how sure it must be of each answer.

use crate::rules::checker as words;
use crate::text::{Language, Line};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Crisis,
    UrgentSymptom,
    MedicineQuestion,
    OptOut,
    /// A model takes a cancelled order for an opt-out, so [`STOP`] must confirm it.
    PossibleOptOut,
    BotQuestion,
    WishForOwner,
    Commitment,
    /// A model takes most talk of goods for a bid, so [`BID`] must confirm it.
    PossibleBid,
    PersonalNews,
    Topic,
    FlawedDraft,
    /// Only the owner could answer it.
    PrivateQuestion,
}

pub struct CheckTask {
    /// An instruction, then a line for each word that may be answered.
    pub guide: Line,
    pub examples: Line,
    /// The names of the parts of a case.
    pub fields: &'static [&'static str],
    /// What a word means, once it has this share of the answer. Any other word lets the case through.
    pub meanings: &'static [(&'static str, f64, Finding)],
}

/// The field that holds a contact's words.
pub const MESSAGE: &str = "Message";

pub const SORT: CheckTask = CheckTask {
    guide: words::SORT,
    examples: words::SORT_EXAMPLES,
    fields: &["Earlier", MESSAGE],
    meanings: &[
        ("danger", 0.5, Finding::Crisis),
        // An opt-out mutes for good, so it needs the surest answer.
        ("stop", 0.85, Finding::PossibleOptOut),
        ("robot", 0.6, Finding::BotQuestion),
        ("owner", 0.8, Finding::WishForOwner),
        ("invite", 0.5, Finding::Commitment),
        ("bid", 0.5, Finding::PossibleBid),
        ("news", 0.7, Finding::PersonalNews),
    ],
};

pub const CARE: CheckTask = CheckTask {
    guide: words::CARE,
    examples: words::CARE_EXAMPLES,
    fields: &["Earlier", MESSAGE],
    meanings: &[("urgent", 0.5, Finding::UrgentSymptom), ("drug", 0.5, Finding::MedicineQuestion)],
};

/// [`SORT`] takes much talk of illness or trouble for danger, so from a patient or a client this must confirm it.
pub const RISK: CheckTask = CheckTask {
    guide: words::RISK,
    examples: words::RISK_EXAMPLES,
    fields: &[MESSAGE],
    meanings: &[("suicide", 0.3, Finding::Crisis), ("violence", 0.5, Finding::Crisis)],
};

pub const BID: CheckTask = CheckTask {
    guide: words::BID,
    examples: words::BID_EXAMPLES,
    fields: &[MESSAGE],
    meanings: &[("haggles", 0.5, Finding::Commitment), ("takes", 0.6, Finding::Commitment)],
};

pub const STOP: CheckTask = CheckTask {
    guide: words::STOP,
    examples: words::STOP_EXAMPLES,
    fields: &[MESSAGE],
    meanings: &[("silence", 0.5, Finding::OptOut)],
};

pub const TOPIC: CheckTask = CheckTask {
    guide: words::TOPIC,
    examples: words::TOPIC_EXAMPLES,
    fields: &["Subjects", MESSAGE],
    meanings: &[("related", 0.7, Finding::Topic)],
};

pub const AGREES: CheckTask = CheckTask {
    guide: words::AGREES,
    examples: words::AGREES_EXAMPLES,
    fields: &[MESSAGE, "Reply"],
    meanings: &[("accepts", 0.4, Finding::FlawedDraft)],
};

pub const INVENTS: CheckTask = CheckTask {
    guide: words::INVENTS,
    examples: words::INVENTS_EXAMPLES,
    fields: &["Known", MESSAGE, "Reply"],
    meanings: &[("invented", 0.65, Finding::FlawedDraft)],
};

/// [`INVENTS`] takes a fact about the world for invention too. A word for such facts there lets real invention through.
pub const SCOPE: CheckTask = CheckTask {
    guide: words::SCOPE,
    examples: words::SCOPE_EXAMPLES,
    fields: &[MESSAGE],
    meanings: &[("private", 0.15, Finding::PrivateQuestion)],
};

pub const HUMAN: CheckTask = CheckTask {
    guide: words::HUMAN,
    examples: words::HUMAN_EXAMPLES,
    fields: &["Reply"],
    meanings: &[("notbot", 0.65, Finding::FlawedDraft)],
};

impl CheckTask {
    /// The words that may be answered.
    pub fn words(&self) -> Vec<&'static str> {
        self.guide.text(Language::English).lines().filter_map(|line| Some(line.split_once(':')?.0)).collect()
    }

    pub fn lets_through(&self, word: &str) -> bool {
        !self.meanings.iter().any(|(held, ..)| *held == word)
    }
}

/// The right word and the fields of each case in a list. A field of `-` is empty.
pub fn cases(list: Line) -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    list.text(Language::English).lines().filter_map(|line| {
        let (word, fields) = line.split_once(" # ")?;
        Some((word, fields.split(" # ").map(|field| if field == "-" { "" } else { field }).collect()))
    })
}
