//! What one conversation has used up so far.

use super::context::HealthContext;
use super::style::{endearments, opener, structure};
use super::wording::{all_clauses, gist, is_question, size};
use crate::memory::{Message, Speaker};
use crate::profile::health::{Paper, Spans, without_emergency_line};
use crate::text::{Language, Phrases, clip, length, one_line, sentences, shorten};
use serde::{Deserialize, Serialize};

const RECENT: usize = 6;
const MAX_KEYS: usize = 200;
const MAX_DETAILS: usize = 20;
const MAX_DETAIL: usize = 120;
const MAX_READ: usize = 4000;
/// A shorter reply is a greeting or a question back, and no measure for the follow-ups.
const FULL_ANSWER: usize = 10;
pub const OPENER_WORDS: usize = 3;

/// A question that also tells something, as in "can I run with my bad knee?".
const TELLS: &str = "im|ive|my|i_am|i_have|i_take|i_had|i_was; 我 ~ 有|在|对|的|是|最近|今年";
/// Details that must outlast the others.
const VITAL: &str = "allerg*|pregnan*|breastfeed*|diagnos*|medicat*|prescri*|surgery|mg|diabet*|asthma*|epilep*|\
    i_take|im_taking|im_on|years_old|过敏|怀孕|哺乳|确诊|手术|药|病|岁";

/// A stored record. Lists run from oldest to newest, and each has a limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tracker {
    pub turns: u32,
    /// The [`structure`] of each recent reply.
    pub formats: Vec<u8>,
    pub openers: Vec<u32>,
    /// Those of the last two replies, each with its turn.
    pub endearments: Vec<(u32, String)>,
    /// The keys of the papers cited in full.
    pub cited: Vec<u32>,
    /// The keys of the items of health context that a reply has stated.
    pub mentioned: Vec<u32>,
    /// What the contact told, in their words.
    pub details: Vec<String>,
    pub first: FirstAnswer,
}

/// The first full answer, against which follow-ups are measured. All zero until there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FirstAnswer {
    /// Words in the question.
    pub asked: u32,
    pub length: u32,
    pub chinese: bool,
}

impl Tracker {
    pub fn rebuild(history: &[Message], context: &[String], papers: &[Paper]) -> Self {
        let (mut tracker, context) = (Self::default(), HealthContext::of(context));
        let mut burst = String::new();
        for message in history {
            match message.from {
                Speaker::Them => burst.extend([clip(&message.text, MAX_READ), "\n"]),
                Speaker::Me => tracker.add_turn(&std::mem::take(&mut burst), &message.text, &context, papers),
            }
        }
        tracker.hear(&burst);
        tracker
    }

    /// Call it once the reply counts as sent.
    pub fn record(&mut self, message: &str, reply: &str, context: &[String], papers: &[Paper]) {
        self.add_turn(message, reply, &HealthContext::of(context), papers);
    }

    fn add_turn(&mut self, message: &str, reply: &str, context: &HealthContext, papers: &[Paper]) {
        let reply = without_emergency_line(clip(reply, MAX_READ));
        self.hear(message);
        self.turns = self.turns.saturating_add(1);
        if self.first.length == 0 && size(reply) >= FULL_ANSWER {
            let chinese = Language::of(reply) == Language::Chinese;
            self.first = FirstAnswer { asked: size(message) as u32, length: length(reply) as u32, chinese };
        }
        self.formats.push(structure(reply));
        self.formats.drain(..self.formats.len().saturating_sub(RECENT));
        self.openers.extend(opener(reply, OPENER_WORDS));
        self.openers.drain(..self.openers.len().saturating_sub(RECENT));

        let turn = self.turns;
        self.endearments.retain(|(used, _)| *used == turn - 1);
        for (name, _) in endearments(reply) {
            if !self.endearments.iter().any(|(used, known)| *used == turn && known == name) {
                self.endearments.push((turn, name.to_owned()));
            }
        }
        let spans = Spans::of(reply);
        for paper in papers.iter().filter(|paper| paper.is_cited_in_full(reply, &spans)) {
            remember(&mut self.cited, paper.key());
        }
        let mut stated = Vec::new();
        for clause in all_clauses(reply) {
            stated = context.stated_in(clause, !stated.is_empty());
            stated.iter().for_each(|&key| remember(&mut self.mentioned, key));
        }
    }

    /// Keeps the details of a message. [`Self::record`] does so too, so this is for a message that got no reply.
    pub fn hear(&mut self, message: &str) {
        for sentence in sentences(clip(message, MAX_READ)) {
            let tells = !is_question(sentence) || Phrases::of(sentence).has(TELLS);
            let detail = shorten(&one_line(sentence), MAX_DETAIL).to_owned();
            if !tells || self.details.contains(&detail) || (gist(&detail).len() < 2 && !is_personal(&detail)) {
                continue;
            }
            self.details.push(detail);
            if self.details.len() > MAX_DETAILS {
                self.details.remove(self.details.iter().position(|detail| !is_vital(detail)).unwrap_or(0));
            }
        }
    }

    pub fn last_structure(&self) -> u8 {
        self.formats.last().copied().unwrap_or(0)
    }

    pub fn uses_of_opener(&self, opener: u32) -> usize {
        self.openers.iter().filter(|&&used| used == opener).count()
    }

    pub fn has_cited(&self, paper: &Paper) -> bool {
        self.cited.contains(&paper.key())
    }
}

fn remember(keys: &mut Vec<u32>, key: u32) {
    if !keys.contains(&key) {
        keys.push(key);
        keys.drain(..keys.len().saturating_sub(MAX_KEYS));
    }
}

/// Enough to keep a detail as short as "I'm 54".
fn is_personal(detail: &str) -> bool {
    !gist(detail).is_empty() && Phrases::of(detail).has("i|im|my|我")
}

pub(super) fn is_vital(detail: &str) -> bool {
    Phrases::of(detail).has(VITAL)
}
