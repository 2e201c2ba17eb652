//! A draft that repeats the conversation: an earlier reply, its opening or closing, or the contact.

use super::edit::{drop_clauses, drop_sentences};
use crate::draft::vary::style::opener;
use crate::draft::vary::wording::{all_clauses, gist, is_question, size};
use crate::draft::vary::{Flaw, OPENER_WORDS, Scene};
use crate::memory::Speaker;
use crate::profile::health::{is_warning, without_emergency_line};
use crate::settings::Profile;
use crate::text::{Phrases, WordSet, is_cjk, sentences, tokens};
use std::cell::OnceCell;

/// Word Jaccard from which two texts are the same.
const SAME: f32 = 0.6;
/// The replies whose openings and closings a reader still remembers.
const RECENT: usize = 5;
const SHORT_REPLY: usize = 12;
/// The fewest words that are a reply of their own after a cut.
const ENOUGH: usize = 3;

/// Words that change what a reply says, however alike the rest is.
const DECISIVE: &str = "#|yes|no|nope|not|never|dont|cant|wont|isnt|didnt|two|three|four|five|six|seven|eight|nine|ten|\
    eleven|twelve|monday|tuesday|wednesday|thursday|friday|saturday|sunday|tomorrow|tonight|\
    不|没|二|两|三|四|五|六|七|八|九|十";
/// What people rightly say back in the same words.
const PLEASANTRY: &str = "^ hi|hey|hello|hiya|yo|morning|night|goodnight|gn|bye|goodbye|cheers|thanks|thank_you|ok|okay|lol|haha*; \
    good morning|afternoon|evening|night; see|love|miss you|ya|u; take care; happy new_year|holidays|easter; merry christmas; \
    你好|您好|嗨|早安|早上好|晚安|晚上好|再见|拜拜|谢谢|快乐|爱你|想你|好的|哈哈; 见|早 $";
/// A clause that the rest of its sentence depends on.
const CONDITION: &str = "^ if|when|unless|once|after|before|until|while|for|in|on|at|with|如果|要是|只要|虽然";

/// How bad a flaw is that no cut removed.
#[derive(Clone, Copy)]
pub enum Finding {
    /// Worth another try, but better than silence.
    Soft(Flaw),
    Fatal(Flaw),
}

/// The conversation, as a draft is compared with it.
pub struct Past<'a> {
    scene: &'a Scene<'a>,
    /// Newest first, and none when the contact asks for an answer again.
    replies: Vec<&'a str>,
    /// The words of each, which several checks compare.
    words: OnceCell<Vec<WordSet>>,
}

impl<'a> Past<'a> {
    pub fn of(scene: &'a Scene<'a>) -> Self {
        let replies = scene.said_by(Speaker::Me).map(without_emergency_line);
        Self { scene, replies: if scene.asks_again() { Vec::new() } else { replies.collect() }, words: OnceCell::new() }
    }

    /// Whether the text starts with so much of an earlier reply, word for word, that the rest cannot save it.
    pub fn starts_as_copy(&self, text: &str) -> bool {
        // Health and legal answers may open with a long preamble, which a cut removes.
        let words = if self.scene.profile == Profile::Casual { 12 } else { 48 };
        let draft = tokens(text);
        self.replies.iter().any(|reply| {
            let mut lead = Vec::new();
            let per_word = if reply.starts_with(is_cjk) { 2 } else { 1 };
            for (index, sentence) in sentences(reply).into_iter().enumerate() {
                lead.extend(tokens(sentence));
                if lead.len() >= words * per_word * if index == 0 { 2 } else { 1 } {
                    lead.truncate(2 * words * per_word);
                    return draft.starts_with(&lead) && !self.is_reference(reply);
                }
            }
            false
        })
    }

    /// Drops the sentences that only say the message back.
    pub fn without_parroting(&self, text: &str) -> String {
        let heard: Vec<WordSet> = sentences(self.scene.heard()).into_iter().map(WordSet::of).collect();
        let asked = self.scene.is_question();
        let rest = drop_sentences(text, &mut |sentence| {
            let words = WordSet::of(sentence);
            let may_answer = asked && !is_question(sentence);
            size(sentence) > ENOUGH && !may_answer && heard.iter().any(|said| said.jaccard(&words) >= 0.75)
        });
        if_enough(rest, ENOUGH, text)
    }

    /// Drops the old sentences of a near-duplicate, if the new ones make a reply.
    pub fn without_old_sentences(&self, text: &str) -> String {
        let Some((_, reply)) = self.closest(text) else { return text.to_owned() };
        let old = sentences(reply);
        if_enough(drop_sentences(text, &mut |sentence| self.is_spare_copy(sentence, &old)), 2 * ENOUGH, text)
    }

    pub fn without_old_opening(&self, text: &str) -> String {
        self.without_old_edge(text, |parts| parts.first().copied())
    }

    pub fn without_old_closing(&self, text: &str) -> String {
        self.without_old_edge(text, |parts| parts.last().copied())
    }

    /// Drops a last clause that starts as two recent ones did, such as yet another "I hope you…".
    pub fn without_habitual_closing(&self, text: &str) -> String {
        let start = |text: &str| opener(all_clauses(text).last()?, OPENER_WORDS);
        let uses =
            self.replies.iter().take(RECENT).filter(|reply| start(reply).is_some_and(|old| Some(old) == start(text)));
        if uses.count() < 2 || self.scene.is_question() || self.closest(text).is_some() {
            return text.to_owned();
        }
        let last = all_clauses(text).pop().filter(|last| !is_warning(last) && !Phrases::of(last).has(DECISIVE));
        let follows_condition = Phrases::of(sentences(text).pop().unwrap_or_default()).has(CONDITION);
        let Some(last) = last.filter(|_| !follows_condition) else { return text.to_owned() };
        if_enough(drop_clauses(text, &mut |clause| std::ptr::eq(clause, last)), ENOUGH, text)
    }

    /// Drops the sentence at one edge of the text, or else the clause, if a recent reply had it there too.
    fn without_old_edge(&self, text: &str, edge: for<'t> fn(&[&'t str]) -> Option<&'t str>) -> String {
        // Trimming a near-duplicate would only hide it.
        if self.closest(text).is_some() {
            return text.to_owned();
        }
        let reused = |split: fn(&str) -> Vec<&str>| {
            let old: Vec<&str> = self.replies.iter().take(RECENT).filter_map(|reply| edge(&split(reply))).collect();
            edge(&split(text)).filter(|part| self.is_spare_copy(part, &old))
        };
        let rest = if let Some(sentence) = reused(sentences) {
            drop_sentences(text, &mut |other| std::ptr::eq(other, sentence))
        } else if let Some(clause) = reused(all_clauses).filter(|clause| !Phrases::of(clause).has(CONDITION)) {
            drop_clauses(text, &mut |other| std::ptr::eq(other, clause))
        } else {
            return text.to_owned();
        };
        if_enough(rest, ENOUGH, text)
    }

    /// Whether a part repeats one of `old` and can go: it is no warning, and does not answer the question.
    fn is_spare_copy(&self, part: &str, old: &[&str]) -> bool {
        let words = WordSet::of(part);
        let is_copy = |old: &&str| words.jaccard(&WordSet::of(old)) >= 0.7 && !differs_decisively(part, old);
        let answers = || {
            let is_on_topic = gist(part).shared(&gist(self.scene.heard())) > 0;
            let is_verdict = Phrases::of(part).has(DECISIVE) || Phrases::of(part).has("^ yeah|yep|sure|是|对|可以");
            self.scene.is_question() && !is_question(part) && (is_on_topic || is_verdict)
        };
        old.iter().any(is_copy) && !answers() && !is_warning(part)
    }

    /// The earlier reply that the text is nearest to, if it is a near-duplicate, and how many replies came since.
    fn closest(&self, text: &str) -> Option<(usize, &'a str)> {
        let words = WordSet::of(text);
        let mut best = (SAME, None);
        let old = self.words.get_or_init(|| self.replies.iter().map(|reply| WordSet::of(reply)).collect());
        for (age, (&reply, old)) in self.replies.iter().zip(old).enumerate().rev() {
            let likeness = if reply == text { 1.0 } else { words.jaccard(old) };
            if likeness >= best.0 {
                best = (likeness, Some((age, reply)));
            }
        }
        best.1
    }

    /// Whether the text answers a question from the owner's knowledge, which has only so many wordings.
    fn is_reference(&self, text: &str) -> bool {
        let words = gist(text);
        self.scene.is_question() && words.within(&gist(self.scene.knowledge)) >= SAME
    }

    /// The worst flaw that the text still has.
    pub fn judge(&self, text: &str) -> Option<Finding> {
        let findings = [self.duplicate(text), self.parrot(text), self.opening(text)];
        let fatal = findings.into_iter().flatten().find(|finding| matches!(finding, Finding::Fatal(_)));
        fatal.or(findings.into_iter().flatten().next())
    }

    fn duplicate(&self, text: &str) -> Option<Finding> {
        let (age, reply) = self.closest(text)?;
        let (words, old, topic) = (gist(text), gist(reply), gist(self.scene.heard()));
        let is_short = size(text) <= SHORT_REPLY;
        let swaps_a_word = words.shared(&old) < words.len().min(old.len());
        let takes_up_message = topic.shared(&words) > topic.shared(&old);
        let is_excerpt =
            sentences(text).iter().all(|new| sentences(reply).iter().any(|old| tokens(old) == tokens(new)));
        let says_more =
            !is_excerpt && (differs_decisively(text, reply) || (swaps_a_word && (is_short || takes_up_message)));
        // There are only so many ways to say yes, good night or five o'clock.
        let has_few_wordings = (size(text) <= ENOUGH && (age > 2 || self.scene.is_question()))
            || (is_short && age > 0 && is_pleasantry(self.scene.heard()))
            || (is_short && self.scene.is_question() && Phrases::of(text).has("#") && topic.shared(&words) > 0)
            || self.is_reference(text);
        Some(if says_more || has_few_wordings {
            Finding::Soft(Flaw::Duplicate)
        } else {
            Finding::Fatal(Flaw::Duplicate)
        })
    }

    fn parrot(&self, text: &str) -> Option<Finding> {
        let (message, words) = (self.scene.heard(), WordSet::of(text));
        let heard = WordSet::of(message);
        let is_long = size(text) > ENOUGH + 1;
        if words.jaccard(&heard) >= SAME || (is_long && words.within(&heard) >= 0.9) {
            let answers = self.scene.is_question() && !is_question(text) && tokens(text) != tokens(message);
            let agrees = Phrases::of(text).has("too|also|either|as_well|也") && words != heard;
            let is_fair = answers || agrees || is_pleasantry(message) || differs_decisively(text, message);
            return Some(if is_fair { Finding::Soft(Flaw::Parrot) } else { Finding::Fatal(Flaw::Parrot) });
        }
        let mut earlier = self.scene.said_by(Speaker::Them).take(RECENT);
        let is_late_echo = is_long && earlier.any(|said| words.jaccard(&WordSet::of(said)) >= 0.8);
        (is_late_echo || quotes_most_of(text, message)).then_some(Finding::Soft(Flaw::Parrot))
    }

    fn opening(&self, text: &str) -> Option<Finding> {
        let long = opener(text, OPENER_WORDS + 1)?;
        let is_fresh_in_mind = self.replies.iter().take(2).any(|reply| opener(reply, OPENER_WORDS + 1) == Some(long));
        let is_habit = !self.replies.is_empty() && self.scene.tracker.uses_of_opener(opener(text, OPENER_WORDS)?) > 1;
        (is_fresh_in_mind || is_habit).then_some(Finding::Soft(Flaw::Opening))
    }
}

fn if_enough(rest: String, words: usize, whole: &str) -> String {
    if size(&rest) >= words { rest } else { whole.to_owned() }
}

/// Whether two thirds of a short message come back in one run, word for word.
fn quotes_most_of(text: &str, message: &str) -> bool {
    if !(ENOUGH + 1..=2 * SHORT_REPLY).contains(&size(message)) {
        return false;
    }
    let (draft, heard) = (tokens(text), tokens(message));
    let run = (2 * heard.len()).div_ceil(3).max(ENOUGH + 1);
    heard.windows(run).any(|part| draft.windows(run).any(|other| other == part))
}

fn is_pleasantry(message: &str) -> bool {
    size(message) <= 6 && Phrases::of(message).has(PLEASANTRY)
}

/// Whether two texts differ in a number, a day, or a yes or no.
fn differs_decisively(one: &str, other: &str) -> bool {
    let decisive = |text: &str| {
        let mut words = tokens(text);
        words.retain(|word| Phrases { tokens: vec![word.clone()] }.has(DECISIVE));
        words
    };
    decisive(one) != decisive(other)
}
