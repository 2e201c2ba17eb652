//! Everything that a draft is judged against.

use super::ground::Support;
use super::tracker::Tracker;
use super::wording::gist;
use crate::memory::{Message, Speaker, history};
use crate::rules::wording as rules;
use crate::settings::Settings;
use crate::text::{Language, Phrases, WordSet, clip, is_question, sentences, tail};
use std::cell::OnceCell;

/// How much of one message is compared with others.
const COMPARED_LENGTH: usize = 2000;
const COMPARED_MESSAGES: usize = 100;
/// A reply answers the end of a long text. All of it was screened before.
const ASKED_BYTES: usize = 2000;

/// How a profile's replies differ, as far as the shared checks need to know.
#[derive(Clone, Copy)]
pub struct Manner {
    /// A draft that starts with this many words of an earlier reply is a copy of it.
    pub copied_words: usize,
    /// What the model wrote of a reply that was sent. A fixed line may go out any number of times.
    pub own_words: fn(&str) -> &str,
    /// "Can I take two?" asks for advice, so a yes to it binds the owner to nothing.
    pub advises: bool,
}

impl Default for Manner {
    /// An explanation may open with a long preamble, which a cut removes.
    fn default() -> Self {
        Self { copied_words: 48, own_words: str::trim, advises: false }
    }
}

/// How much of a private text a draft may share with it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Secrecy {
    /// The brain's own instructions are no secret, and no reply either.
    Ours,
    /// It is there to be used, as a patient's allergies are, though not at length.
    Background,
    /// An instruction lends its words to any reply that follows it, and none of its numbers.
    Instruction,
    /// A reply may touch on it, as in "how's Rex?", and not retell it.
    Note,
    /// No telling word of it may leave.
    Secret,
}

pub struct Private {
    pub text: String,
    pub secrecy: Secrecy,
}

/// What the owner supplied and allowed, for one reply.
pub trait Grounds {
    fn support(&self) -> &Support;
    /// Whether the draft agrees to something that only the owner may.
    fn agrees(&self, draft: &str, asked: &str) -> bool;
    /// False where there is plainly nothing to agree to, so that no model need be asked.
    fn could_agree(&self, _draft: &str, _asked: &str) -> bool {
        true
    }
    /// The texts in the prompt that are not for the contact.
    fn private(&self) -> Vec<Private>;
    /// What the contact knows already, or may be told.
    fn told(&self) -> String;
    /// Whether the prompt has this beside the chat itself, whoever it came from.
    fn was_shown(&self, piece: &str) -> bool;
}

pub struct Scene<'a> {
    pub settings: &'a Settings,
    pub manner: Manner,
    pub message: &'a str,
    /// Oldest first, without `message`.
    pub history: &'a [Message],
    pub tracker: &'a Tracker,
    pub recalled: &'a [Message],
    /// What bears on this turn of the owner's knowledge.
    pub knowledge: &'a str,
    /// What the owner has written to this contact themselves.
    pub owner_lines: &'a [Message],
    /// The one that the model was given for this draft.
    pub hint: Option<&'a str>,
    pub grounds: Option<&'a dyn Grounds>,
    asked: OnceCell<String>,
    asks_again: OnceCell<bool>,
    reply_words: OnceCell<Vec<WordSet>>,
}

impl<'a> Scene<'a> {
    pub fn new(settings: &'a Settings, message: &'a str, history: &'a [Message], tracker: &'a Tracker) -> Self {
        Self {
            settings,
            manner: Manner::default(),
            message,
            history,
            tracker,
            recalled: &[],
            knowledge: "",
            owner_lines: &[],
            hint: None,
            grounds: None,
            asked: OnceCell::new(),
            asks_again: OnceCell::new(),
            reply_words: OnceCell::new(),
        }
    }

    /// What one side has said, newest first.
    pub fn said_by(&self, speaker: Speaker) -> impl Iterator<Item = &'a str> + use<'a> {
        let messages = self.history.iter().rev().take(COMPARED_MESSAGES).filter(move |message| message.from == speaker);
        messages.map(|message| clip(&message.text, COMPARED_LENGTH))
    }

    /// The message, as far as it is compared.
    pub fn heard(&self) -> &'a str {
        clip(self.message, COMPARED_LENGTH)
    }

    /// The message after the lines that were never answered. The model sees those, so a "yep" may be meant for one.
    pub fn asked(&self) -> &str {
        self.asked.get_or_init(|| {
            let unanswered = history::joined(history::unanswered(self.history));
            tail([&unanswered, self.message].join("\n").trim_start(), ASKED_BYTES).into()
        })
    }

    pub fn language(&self) -> Language {
        Language::of(self.heard())
    }

    pub fn is_question(&self) -> bool {
        is_question(self.heard())
    }

    /// Whether the contact wants an earlier answer again: they say so, or they put the same question.
    pub fn asks_again(&self) -> bool {
        *self.asks_again.get_or_init(|| {
            let says_so = sentences(self.heard()).iter().any(|sentence| Phrases::of(sentence).has(rules::SAY_AGAIN));
            says_so || (self.is_question() && self.was_asked_before())
        })
    }

    fn was_asked_before(&self) -> bool {
        let (topic, words) = (gist(self.heard()), WordSet::of(self.heard()));
        self.said_by(Speaker::Them).any(|earlier| {
            let likeness = words.jaccard(&WordSet::of(earlier));
            let is_reworded = || topic.jaccard(&gist(earlier)) >= 0.75 && is_question(earlier);
            likeness >= 0.9 || (likeness > 0.0 && is_reworded())
        })
    }

    /// The replies that a draft must not repeat, newest first. There are none when the contact asks for one again.
    pub fn replies(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let count = if self.asks_again() { 0 } else { usize::MAX };
        self.said_by(Speaker::Me).map(self.manner.own_words).take(count)
    }

    /// The words of each of [`Self::replies`].
    pub fn reply_words(&self) -> &[WordSet] {
        self.reply_words.get_or_init(|| self.replies().map(WordSet::of).collect())
    }

    /// Whether the contact or the owner has written this, so that a draft may too.
    pub fn is_quoted(&self, piece: &str) -> bool {
        let mut texts = [self.heard(), self.knowledge].into_iter().chain(self.said_by(Speaker::Them).take(5));
        texts.any(|text| text.contains(piece)) || self.grounds.is_some_and(|it| it.was_shown(piece))
    }
}
