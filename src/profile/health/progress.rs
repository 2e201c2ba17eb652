//! What a health chat has covered, and so need not say again.

use super::citations;
use super::context::HealthContext;
use super::papers::Paper;
use crate::draft::wording::size;
use crate::draft::{Draft, Scene, Tracker, exchanges};
use crate::json::{self, Value};
use crate::memory::Message;
use crate::rules::health as rules;
use crate::text::{Language, Phrases, clip, length};
use serde::{Deserialize, Serialize};

const MAX_KEYS: usize = 200;
const MAX_READ: usize = 4000;
/// A shorter reply is a greeting or a question back, and no measure for the follow-ups.
const FULL_ANSWER: usize = 10;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HealthProgress {
    /// The keys of the papers cited in full.
    pub cited: Vec<u32>,
    /// The keys of the items of health context that a reply has stated.
    pub mentioned: Vec<u32>,
    first: FirstAnswer,
}

/// The first full answer, against which follow-ups are measured. All zero until there is one.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct FirstAnswer {
    /// Words in the question.
    asked: usize,
    length: usize,
    #[serde(rename = "chinese")]
    is_chinese: bool,
}

impl HealthProgress {
    pub fn read(tracker: &Tracker) -> Option<Self> {
        Self::deserialize(&tracker.profile).ok()
    }

    pub fn write(&self, tracker: &mut Tracker) {
        if let Value::Object(fields) = json::to_value(self) {
            tracker.profile.extend(fields);
        }
    }

    pub fn rebuild(history: &[Message], context: &HealthContext, papers: &[Paper]) -> Self {
        let mut progress = Self::default();
        for (message, reply) in exchanges(history) {
            progress.record(&message, reply, context, papers);
        }
        progress
    }

    pub fn record(&mut self, message: &str, reply: &str, context: &HealthContext, papers: &[Paper]) {
        let citation = citations::split(reply).1.unwrap_or_default();
        let reply = Draft::of(citations::own_words(clip(reply, MAX_READ)));
        if self.first.length == 0 && size(&reply) >= FULL_ANSWER {
            let is_chinese = Language::of(&reply) == Language::Chinese;
            self.first = FirstAnswer { asked: size(message), length: length(&reply), is_chinese };
        }
        for paper in papers.iter().filter(|paper| citation.contains(&paper.title)) {
            remember(&mut self.cited, paper.key());
        }
        let mut stated = Vec::new();
        for clause in reply.clauses() {
            stated = context.stated_in(clause, !stated.is_empty());
            stated.iter().for_each(|&key| remember(&mut self.mentioned, key));
        }
    }

    /// The most that a reply may run to when the message is simpler than the first question.
    pub fn length_limit(&self, scene: &Scene) -> Option<usize> {
        let is_simpler = size(scene.heard()) < self.first.asked
            && self.first.is_chinese == (scene.language() == Language::Chinese)
            && !wants_plan(scene)
            && !Phrases::of(scene.heard()).has(rules::WANTS_DEPTH)
            && !scene.asks_again();
        is_simpler.then_some(self.first.length.saturating_sub(1))
    }
}

pub fn wants_plan(scene: &Scene) -> bool {
    Phrases::of(scene.heard()).has(rules::PLAN)
}

fn remember(keys: &mut Vec<u32>, key: u32) {
    if !keys.contains(&key) {
        keys.push(key);
        keys.drain(..keys.len().saturating_sub(MAX_KEYS));
    }
}
