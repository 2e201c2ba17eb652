//! All that bears on one reply.

use crate::draft::vary::{self, Scene, Tracker};
use crate::engine::records::Notes;
use crate::engine::standing::Standing;
use crate::facts::book::{Fact, FactBook, FactSource};
use crate::memory::Message;
use crate::profile::health::{self, Paper};
use crate::profile::legal::{self, Casebook, Source};
use crate::settings::{Profile, Settings};
use std::rc::Rc;

pub(super) struct Context {
    pub settings: Rc<Settings>,
    pub message: String,
    /// Up to the message. The window is its end.
    pub history: Vec<Message>,
    pub window_length: usize,
    /// The window starts elsewhere than last turn's, so the server's cache is cold anyway.
    pub moved_on: bool,
    pub notes: Notes,
    pub facts: FactBook,
    pub cases: Casebook,
    pub standing: Standing,
    pub summary: String,
    pub recalled: Vec<Message>,
    pub tracker: Tracker,
    /// The notes and facts as lines, which is how the health profile reads them.
    pub about: Vec<String>,
    pub papers: Vec<Paper>,
    /// What legal searches returned for this reply.
    pub found: Vec<Source>,
}

impl Context {
    pub fn scene(&self) -> Scene<'_> {
        Scene {
            profile: self.settings.profile,
            vary: self.settings.variation_enabled,
            message: &self.message,
            history: self.history.get(self.history.len().saturating_sub(100)..).unwrap_or_default(),
            tracker: &self.tracker,
            context: &self.about,
            knowledge: &self.settings.owner_knowledge,
            papers: &self.papers,
        }
    }

    /// The history before the window, and the window.
    pub fn split(&self) -> (&[Message], &[Message]) {
        self.history.split_at_checked(self.history.len() - self.window_length).unwrap_or_default()
    }

    /// The facts about the contact that a prompt may hold.
    pub fn usable_facts(&self) -> impl Iterator<Item = &Fact> {
        let is_shelved = |fact: &Fact| fact.source != FactSource::Owner && self.standing.hides(fact.updated_at);
        self.facts.of(None).filter(move |fact| !fact.is_locked() && !is_shelved(fact))
    }

    /// What the profile puts before the owner's prompt.
    pub fn persona(&self) -> &'static str {
        match self.settings.profile {
            Profile::Casual => "",
            Profile::Health => health::PERSONA,
            Profile::Legal => legal::PERSONA,
        }
    }

    /// What the profile adds to this turn, each with the name of its section.
    pub fn extras(&self) -> Vec<(&'static str, String)> {
        let (settings, scene, window) = (&self.settings, self.scene(), self.split().1);
        let mut extras = Vec::new();
        if settings.profile == Profile::Health {
            let details = settings.context_history_enabled.then(|| vary::details_for_turn(&scene, window));
            extras.extend(details.flatten().map(|text| ("details", text)));
            extras.extend(vary::papers_for_turn(&scene).map(|text| ("papers", text)));
        }
        extras
    }

    /// What the profile adds to the system message.
    pub fn case(&self) -> String {
        let is_shelved = self.cases.current().is_some_and(|case| self.standing.hides(case.updated_at));
        if is_shelved { String::new() } else { legal::context(&self.cases, &self.facts) }
    }

    /// The profile's own hint, then the variation engine's.
    pub fn hint(&self, flaws: &[vary::Flaw]) -> Option<String> {
        let intake = (self.settings.profile == Profile::Legal).then(|| legal::hint(&self.cases, &self.facts)).flatten();
        let variation = vary::hint(&self.scene(), flaws);
        intake.into_iter().chain(variation).reduce(|first, second| format!("{first} {second}"))
    }
}
