//! A small linear model that finds the crises, questions and requests whose wording no rule foresaw.
//!
//! `training` makes the weights from the same [`features`] that are scored here.

pub mod features;
pub mod table;

use super::Crisis;
use crate::text::passage::Passage;
use features::Window;
use std::sync::OnceLock;
use table::Table;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    SelfHarm,
    Medical,
    Danger,
    OptOut,
    AsksIfBot,
    WantsPerson,
    Commitment,
}

impl Intent {
    /// The gravest first.
    pub const ALL: [Self; 7] = [
        Self::SelfHarm,
        Self::Medical,
        Self::Danger,
        Self::OptOut,
        Self::AsksIfBot,
        Self::WantsPerson,
        Self::Commitment,
    ];
    /// The log-odds against ordinary chat before any word is seen.
    pub const PRIOR: f32 = -4.0;

    /// The log-odds from which it counts. A missed crisis costs the most, and a friend muted by mistake comes next.
    fn threshold(self) -> f32 {
        match self {
            Self::SelfHarm | Self::Medical | Self::Danger => -0.9,
            Self::WantsPerson => -0.2,
            Self::Commitment | Self::AsksIfBot => 0.4,
            Self::OptOut => 1.0,
        }
    }

    pub(super) fn crisis(self) -> Option<Crisis> {
        match self {
            Self::SelfHarm => Some(Crisis::SelfHarm),
            Self::Medical => Some(Crisis::Medical),
            Self::Danger => Some(Crisis::Danger),
            _ => None,
        }
    }
}

pub(super) fn find(message: &Passage) -> Option<Intent> {
    static WEIGHTS: OnceLock<Table> = OnceLock::new();
    judge(WEIGHTS.get_or_init(|| Table::decode(include_bytes!("weights.bin"))), &features::windows_in(message))
}

/// The gravest of the intents that lead in some part of the message.
pub fn judge(weights: &Table, windows: &[Window]) -> Option<Intent> {
    let leader = |window: &Window| {
        let sums = Intent::ALL.into_iter().zip(weights.sums(&window.features));
        let margins = sums.map(|(intent, sum)| (sum * window.scale + Intent::PRIOR - intent.threshold(), intent));
        margins.filter(|&(margin, _)| margin > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, intent)| intent)
    };
    windows.iter().filter_map(leader).min_by_key(|&intent| intent as u8)
}
