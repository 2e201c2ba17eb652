//! Cleans a draft, then accepts, repairs or rejects it.

mod citations;
mod clean;
mod edit;
pub mod ground;
mod health;
pub mod identity;
mod loops;
mod repeats;
mod retelling;
mod tone;
pub mod vary;

pub use crate::draft::vary::Flaw;
pub use clean::clean;
pub use retelling::Quiz;

use crate::draft::vary::Scene;
use crate::profile::health::{emergency_line, without_emergency_line};
use crate::settings::Profile;
use crate::text::{is_cjk, shorten};
use repeats::{Finding, Past};

/// Far more than a messenger takes. It bounds the work that a runaway completion can cause.
const LONGEST_DRAFT: usize = 16_000;
/// A first answer shorter than this is too tight a limit to lose a follow-up over.
const FIRM_LIMIT: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Accept {
        text: String,
        repairs: Vec<Flaw>,
    },
    /// Worth a regeneration, but `text` is safe to send if nothing better comes.
    Weak {
        text: String,
        repairs: Vec<Flaw>,
        flaw: Flaw,
    },
    /// Never to be sent.
    Reject(Flaw),
}

/// Judges a draft that has been through [`clean`]. `hint` is the one that the model was given for it.
pub fn review(scene: &Scene, draft: &str, hint: Option<&str>) -> Verdict {
    let mut draft = Draft { text: shorten(draft.trim(), LONGEST_DRAFT).to_owned(), repairs: Vec::new() };
    let soft_flaw = match draft.check(scene, hint) {
        Ok(soft_flaw) => soft_flaw,
        Err(flaw) => return Verdict::Reject(flaw),
    };
    let Draft { mut text, repairs } = draft;
    if scene.profile == Profile::Health
        && let Some(line) = emergency_line(scene.message)
    {
        text = [line, without_emergency_line(&text)].join("\n").trim_end().to_owned();
    }
    match soft_flaw {
        None => Verdict::Accept { text, repairs },
        Some(flaw) => Verdict::Weak { text, repairs, flaw },
    }
}

/// The flaw for which [`review`] will reject the draft, however it goes on from `partial`.
pub fn doomed(scene: &Scene, partial: &str) -> Option<Flaw> {
    scene.vary.then(|| fatal_start(&Past::of(scene), whole_words(partial)))?
}

/// Whether all that follows `partial` would be cut: the model's turn has ended, or it is in a loop.
pub fn complete(scene: &Scene, partial: &str, contact_name: &str) -> bool {
    let (turn, ended) = clean::own_turn(partial, contact_name);
    ended || (scene.vary && loops::before_loop(whole_words(turn)).is_some())
}

/// A stream may pause in the middle of a word.
fn whole_words(partial: &str) -> &str {
    partial.trim_end_matches(|c: char| (c.is_alphanumeric() && !is_cjk(c)) || matches!(c, '\'' | '’'))
}

fn fatal_start(past: &Past, text: &str) -> Option<Flaw> {
    if past.starts_as_copy(text) {
        return Some(Flaw::Duplicate);
    }
    loops::before_loop(text).is_some_and(|kept| !edit::has_words(&kept)).then_some(Flaw::Loop)
}

struct Draft {
    text: String,
    repairs: Vec<Flaw>,
}

impl Draft {
    /// Repairs the text and then judges what is left. The error is a fatal flaw, and the value a soft one.
    fn check(&mut self, scene: &Scene, hint: Option<&str>) -> Result<Option<Flaw>, Flaw> {
        let past = Past::of(scene);
        let is_health = scene.profile == Profile::Health;
        if scene.vary {
            fatal_start(&past, &self.text).map_or(Ok(()), Err)?;
            if let Some(kept) = loops::before_loop(&self.text) {
                self.repair(Flaw::Loop, kept)?;
            }
        }
        if let Some(hint) = hint {
            self.repair(Flaw::HintEcho, tone::without_hint(&self.text, hint))?;
        }
        if is_health {
            self.repair(Flaw::InventedCitation, citations::without_invented_citations(&self.text, scene))?;
        }
        if !scene.vary {
            return Ok(None);
        }
        if scene.profile == Profile::Casual {
            self.repair(Flaw::Markdown, tone::without_markdown(&self.text))?;
            self.repair(Flaw::Boilerplate, tone::without_boilerplate(&self.text, scene))?;
        }
        self.repair(Flaw::Loop, loops::without_repeated_sentences(&self.text))?;
        self.repair(Flaw::Endearment, tone::without_worn_endearments(&self.text, scene.tracker))?;
        if is_health {
            self.repair(
                Flaw::RestatedContext,
                health::without_restated_context(&self.text, scene).unwrap_or_default(),
            )?;
            self.repair(Flaw::RepeatedCitation, citations::with_brief_citations(&self.text, scene))?;
            self.repair(Flaw::SameStructure, health::with_other_structure(&self.text, scene))?;
        }
        self.repair(Flaw::Parrot, past.without_parroting(&self.text))?;
        self.repair(Flaw::Duplicate, past.without_old_sentences(&self.text))?;
        self.repair(Flaw::Opening, past.without_old_opening(&self.text))?;
        self.repair(Flaw::Closing, past.without_old_closing(&self.text))?;
        self.repair(Flaw::Closing, past.without_habitual_closing(&self.text))?;

        let mut too_long = None;
        if let Some(limit) = scene.length_limit() {
            match health::within_length(&self.text, limit) {
                Some(short) => self.repair(Flaw::TooLong, short)?,
                None if limit < FIRM_LIMIT => too_long = Some(Flaw::TooLong),
                None => return Err(Flaw::TooLong),
            }
        }
        match past.judge(&self.text) {
            Some(Finding::Fatal(flaw)) => Err(flaw),
            Some(Finding::Soft(flaw)) => Ok(Some(flaw)),
            None => Ok(too_long),
        }
    }

    /// Takes the repaired text, unless the flaw was all there was to it.
    fn repair(&mut self, flaw: Flaw, repaired: String) -> Result<(), Flaw> {
        let repaired = repaired.trim();
        if repaired == self.text {
            return Ok(());
        }
        if !edit::has_words(repaired) {
            return Err(flaw);
        }
        repaired.clone_into(&mut self.text);
        if !self.repairs.contains(&flaw) {
            self.repairs.push(flaw);
        }
        Ok(())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
