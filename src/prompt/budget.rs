//! Spends the prompt's tokens, and keeps the account that the trace shows.

use crate::llm::tokens::Scale;
use crate::text;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Section {
    pub name: &'static str,
    /// An estimate, corrected by the server's counts.
    pub tokens: usize,
    /// The tokens that were cut or left out for lack of room.
    pub dropped: usize,
}

pub(super) struct Budget {
    pub scale: Scale,
    pub left: usize,
    pub sections: Vec<Section>,
}

impl Budget {
    /// As much of the text as `room` and the budget allow.
    pub fn fit(&mut self, name: &'static str, text: &str, room: usize) -> String {
        let (wanted, room) = (self.scale.count(text), room.min(self.left));
        let (mut fitted, mut tokens) = (text, wanted);
        while tokens > room {
            fitted = text::clip(fitted, (text::length(fitted) as u64 * room as u64 / tokens as u64) as usize);
            tokens = self.scale.count(fitted);
        }
        if tokens < wanted {
            // Half a price or half a fact would mislead, so the cut goes back to a line or word where one is near.
            let gap = fitted.rfind('\n').filter(|&at| at == 0 || at > fitted.len() / 2).or(fitted.rfind(' '));
            fitted = gap.filter(|&at| at + 200 > fitted.len()).and_then(|at| fitted.get(..at)).unwrap_or(fitted);
            tokens = self.scale.count(fitted);
        }
        self.spend(name, tokens, wanted - tokens);
        fitted.to_owned()
    }

    /// The text if all of it fits, else nothing.
    pub fn whole(&mut self, name: &'static str, text: &str) -> bool {
        let tokens = self.scale.count(text) + 1;
        let fits = tokens <= self.left;
        self.spend(name, if fits { tokens } else { 0 }, if fits { 0 } else { tokens });
        fits
    }

    /// Fits the sections, most important first. A long one leaves a third of the room for those after it.
    pub fn share<const N: usize>(&mut self, sections: [(&'static str, String); N]) -> [String; N] {
        let mut later: usize = sections.iter().map(|(_, text)| self.scale.count(text)).sum();
        sections.map(|(name, text)| {
            later -= self.scale.count(&text);
            self.fit(name, &text, self.left - later.min(self.left / 3))
        })
    }

    pub fn spend(&mut self, name: &'static str, tokens: usize, dropped: usize) {
        self.left = self.left.saturating_sub(tokens);
        match self.sections.iter_mut().find(|section| section.name == name) {
            Some(section) => (section.tokens, section.dropped) = (section.tokens + tokens, section.dropped + dropped),
            None if tokens + dropped > 0 => self.sections.push(Section { name, tokens, dropped }),
            None => {}
        }
    }
}
