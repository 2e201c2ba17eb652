//! Keeps a conversation from repeating itself: what it has used so far, and what to tell the model about that.
//!
//! Telling is not enough for a small model, so [`crate::draft`] enforces the same rules on what comes back.

mod briefing;
pub mod context;
mod flaw;
mod hint;
pub mod style;
mod tracker;
pub mod wording;

pub use briefing::{details_for_turn, papers_for_turn};
pub use flaw::Flaw;
pub use hint::{hint, place, sampling};
pub use tracker::{FirstAnswer, OPENER_WORDS, Tracker};

use crate::memory::{Message, Speaker};
use crate::profile::health::{Paper, emergency_line, wants_plan};
use crate::settings::Profile;
use crate::text::{Language, Phrases, WordSet, clip, sentences};
use wording::{gist, size};

/// How much of one message is compared with others.
pub const COMPARED_LENGTH: usize = 2000;

const SAY_AGAIN: &str = "say|send|tell|give|explain|write|type ~ again|once_more|one_more_time; \
    what*|when|where*|which|who|how ~ .? .? .? again $; ^ sorry? come_again|pardon|huh|what $; \
    repeat that|it|please|the|your*|what; you repeat; ^ repeat $; resend|remind_me; what did you just? say; \
    didnt|did_not catch|hear|get that|it|you; i forgot|missed what|the|that|it; \
    再 说|发|讲 一? 遍|次|下; 重复一|重新发|重发|来着|没听清|没看清; 刚才|刚刚|你 说 的? 是? 什么|啥";
const WANTS_DEPTH: &str = "detail*|elaborate|explain|in_depth|step_by_step|tell_me_more|compare|详细|具体|展开|解释";

/// Everything about a turn that bears on whether its reply repeats something.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub profile: Profile,
    /// The setting `variationEnabled`.
    pub vary: bool,
    pub message: &'a str,
    /// Up to 100 messages, oldest first, without `message`.
    pub history: &'a [Message],
    pub tracker: &'a Tracker,
    /// The contact's notes and facts.
    pub context: &'a [String],
    /// The setting `ownerKnowledge`.
    pub knowledge: &'a str,
    pub papers: &'a [Paper],
}

impl<'a> Scene<'a> {
    /// What one side has said, newest first.
    pub fn said_by(&self, speaker: Speaker) -> impl Iterator<Item = &'a str> {
        let messages = self.history.iter().rev().filter(move |message| message.from == speaker);
        messages.map(|message| clip(&message.text, COMPARED_LENGTH))
    }

    /// The message, as far as it is compared.
    pub fn heard(&self) -> &'a str {
        clip(self.message, COMPARED_LENGTH)
    }

    pub fn is_question(&self) -> bool {
        wording::is_question(self.heard())
    }

    /// Whether the contact wants an earlier answer again: they say so, or they put the same question.
    pub fn asks_again(&self) -> bool {
        let is_request = |sentence: &&str| Phrases::of(sentence).has(SAY_AGAIN);
        if sentences(self.heard()).iter().any(is_request) {
            return true;
        }
        let (topic, words) = (gist(self.heard()), WordSet::of(self.heard()));
        let is_same = |earlier: &str| {
            let is_reworded = topic.jaccard(&gist(earlier)) >= 0.75 && wording::is_question(earlier);
            is_reworded || words.jaccard(&WordSet::of(earlier)) >= 0.9
        };
        self.is_question() && self.said_by(Speaker::Them).any(is_same)
    }

    /// The most that a reply may run to when a health follow-up is simpler than the first question.
    pub fn length_limit(&self) -> Option<usize> {
        let (first, message) = (self.tracker.first, self.heard());
        let is_simpler = self.profile == Profile::Health
            && size(message) < first.asked as usize
            && first.chinese == (Language::of(message) == Language::Chinese)
            && !wants_plan(message)
            && !Phrases::of(message).has(WANTS_DEPTH)
            && emergency_line(message).is_none()
            && !self.asks_again();
        is_simpler.then_some((first.length as usize).saturating_sub(1))
    }
}
