//! What a health chat has covered, and so need not say again.

use super::citations;
use super::context::HealthContext;
use super::papers::Paper;
use crate::draft::wording::size;
use crate::draft::{Draft, Scene, Tracker, exchanges};
use crate::json::{self, Lookup, object};
use crate::memory::Message;
use crate::rules::health as rules;
use crate::text::{Language, Phrases, clip, length};

const MAX_KEYS: usize = 200;
const MAX_READ: usize = 4000;
/// A shorter reply is a greeting or a question back, and no measure for the follow-ups.
const FULL_ANSWER: usize = 10;

#[derive(Debug, Default, PartialEq)]
pub struct HealthProgress {
    /// The keys of the papers cited in full.
    pub cited: Vec<u32>,
    /// The keys of the items of health context that a reply has stated.
    pub mentioned: Vec<u32>,
    first: FirstAnswer,
}

/// The first full answer, against which follow-ups are measured. All zero until there is one.
#[derive(Debug, Default, PartialEq)]
struct FirstAnswer {
    /// Words in the question.
    asked: usize,
    length: usize,
    is_chinese: bool,
}

impl HealthProgress {
    pub fn read(tracker: &Tracker) -> Option<Self> {
        let first = tracker.profile.get("first")?;
        let number = |key| first.at(key).as_f64().unwrap_or_default() as usize;
        let keys = |key| json::from_value(tracker.profile.get(key)?).ok();
        let first =
            FirstAnswer { asked: number("asked"), length: number("length"), is_chinese: first.at("chinese") == true };
        Some(Self { cited: keys("cited")?, mentioned: keys("mentioned")?, first })
    }

    pub fn write(&self, tracker: &mut Tracker) {
        let FirstAnswer { asked, length, is_chinese } = self.first;
        let first = object([("asked", asked.into()), ("length", length.into()), ("chinese", is_chinese.into())]);
        tracker.profile.insert("cited".into(), json::to_value(&self.cited));
        tracker.profile.insert("mentioned".into(), json::to_value(&self.mentioned));
        tracker.profile.insert("first".into(), first);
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
