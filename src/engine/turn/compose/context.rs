//! All that bears on one reply.

use crate::answer::Way;
use crate::contact::Standing;
use crate::draft::{Flaw, Scene, Tracker};
use crate::engine::facts::Dossier;
use crate::knowledge::Extract;
use crate::memory::Message;
use crate::profile::Profile;
use crate::prompt::window;
use crate::rules::hints;
use crate::settings::{DEFAULT_SYSTEM_PROMPT, Settings, follow_default};
use crate::time::Now;
use std::rc::Rc;

pub struct Context {
    pub settings: Rc<Settings>,
    pub profile: Box<dyn Profile>,
    pub now: Now,
    pub message: String,
    /// The message, after any earlier lines that were missed.
    pub asked: String,
    /// Up to the message. The window is its end.
    pub history: Vec<Message>,
    pub window_length: usize,
    /// The window starts elsewhere than last turn's, so the server's cache is cold anyway.
    pub moved_on: bool,
    /// The owner has yet to answer an offer in this chat, so no draft may agree to anything.
    pub offer_is_open: bool,
    /// What the owner has written to this contact themselves.
    pub owner_lines: Vec<Message>,
    /// Those of their messages that are recent enough to be true still.
    pub own_words: Vec<String>,
    pub extract: Extract,
    /// What a model that writes the reply is shown of the extract, one statement a line.
    pub knowledge: String,
    /// The message is about the owner's goods or business.
    pub is_trade: bool,
    pub has_tools: bool,
    pub way: Way,
    pub known: Dossier,
    pub standing: Standing,
    pub summary: String,
    pub recalled: Vec<Message>,
    pub tracker: Tracker,
}

impl Context {
    pub fn scene(&self) -> Scene<'_> {
        let mut scene = Scene::new(&self.settings, &self.message, &self.history, &self.tracker);
        scene.manner = self.profile.manner();
        scene.recalled = &self.recalled;
        scene.knowledge = &self.knowledge;
        scene.owner_lines = &self.owner_lines;
        scene
    }

    /// The history before the window, and the window.
    pub fn split(&self) -> (&[Message], &[Message]) {
        self.history.split_at_checked(self.history.len() - self.window_length).unwrap_or_default()
    }

    /// The tracker as it will be once the reply is sent, and where the window starts.
    pub fn after_reply(&mut self, reply: &str) -> (Tracker, Option<u32>) {
        self.tracker.record((self.profile.manner().own_words)(reply));
        self.profile.record(&self.message, reply, &mut self.tracker);
        (self.tracker.clone(), window::anchor(self.split().1))
    }

    /// The profile's persona, with the owner's prompt or in place of the default one.
    pub fn system_prompt(&self) -> String {
        match (self.profile.persona(), follow_default(&self.settings.system_prompt)) {
            ("", own) => own.into(),
            (persona, DEFAULT_SYSTEM_PROMPT | "") => persona.into(),
            (persona, own) => format!("{persona}\n\n{own}"),
        }
    }

    /// What the profile adds to this turn, each with the name of its section.
    pub fn extras(&self) -> Vec<(&'static str, String)> {
        self.profile.extras(&self.scene(), self.split().1)
    }

    /// The hint for the next draft. A flaw beyond style is all that it speaks of.
    pub fn hint(&self, rejected: &[Flaw]) -> Option<String> {
        let scene = self.scene();
        match rejected.iter().rfind(|flaw| !flaw.is_style()) {
            Some(flaw) if flaw.is_invention() && !self.is_trade && !scene.is_question() && !scene.manner.advises => {
                Some(hints::ONLY_REACT.text(scene.language()).into())
            }
            Some(flaw) => Some(flaw.remedy().text(scene.language()).into()),
            None => self.profile.hint(&scene, rejected),
        }
    }
}
