//! Single drafts under review. Whole conversations are played in `tests/engine`.

mod cleaning;
mod identity;
mod leftovers;
mod properties;

use super::{Flaw, Passed, Scene, Tracker, review};
use crate::json::{Value, json};
use crate::memory::{Message, Speaker};
use crate::profile::Profile;
use crate::profile::casual::Casual;
use crate::settings::{Patch, Settings};
use std::task::{Context, Poll, Waker};

type Open = Box<dyn Fn(&Chat, &str) -> Box<dyn Profile>>;

pub struct Chat {
    pub settings: Settings,
    pub history: Vec<Message>,
    pub tracker: Tracker,
    /// Gives the profile as it would be for a message.
    pub open: Open,
}

impl Default for Chat {
    fn default() -> Self {
        Self::with(json!({}))
    }
}

impl Chat {
    pub fn with(config: Value) -> Self {
        let settings = Settings::resolve(&[&Patch::read(&config).0]).0;
        Self { settings, history: Vec::new(), tracker: Tracker::default(), open: Box::new(|_, _| Box::new(Casual)) }
    }

    pub fn after(mut self, message: &str, reply: &str) -> Self {
        let mut profile = (self.open)(&self, message);
        self.tracker.record((profile.manner().own_words)(reply));
        profile.record(message, reply, &mut self.tracker);
        self.history.extend([Message::new(Speaker::Them, message, 0), Message::new(Speaker::Me, reply, 0)]);
        self
    }

    pub fn scene<'a>(&'a self, message: &'a str) -> Scene<'a> {
        let mut scene = Scene::new(&self.settings, message, &self.history, &self.tracker);
        scene.knowledge = &self.settings.owner_knowledge;
        scene.manner = (self.open)(self, message).manner();
        scene
    }

    pub fn review(&self, message: &str, draft: &str, hint: Option<&str>) -> Result<Passed, Flaw> {
        let (profile, mut scene) = ((self.open)(self, message), self.scene(message));
        scene.hint = hint;
        let checks = |stage| profile.checks(stage);
        let reviewing = std::pin::pin!(review(draft, &scene, &checks, None));
        let Poll::Ready(result) = reviewing.poll(&mut Context::from_waker(Waker::noop())) else {
            panic!("with no judge, nothing is waited for")
        };
        result
    }

    /// The text that review lets through, or "weak: Flaw" or "reject: Flaw".
    pub fn outcome(&self, message: &str, draft: &str) -> String {
        match self.review(message, draft, None) {
            Ok(Passed { doubt: Some(flaw), .. }) => format!("weak: {flaw:?}"),
            Ok(passed) => passed.text,
            Err(Flaw::Final(reason)) => format!("final: {:?}", reason.code),
            Err(flaw) => format!("reject: {flaw:?}"),
        }
    }
}

/// Reports every row that is wrong, not only the first.
#[track_caller]
pub fn assert_rows(rows: impl IntoIterator<Item = (String, &'static str)>) {
    let wrong: Vec<_> = rows.into_iter().filter(|(actual, expected)| actual != expected).collect();
    assert!(wrong.is_empty(), "(actual, expected): {wrong:#?}");
}
