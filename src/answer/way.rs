//! Picks the way to answer. It tells talk of the owner's goods from a friend's chat, since a seller has friends too.

use super::question::is_asking;
use crate::draft::ground::{self, claims, shared};
use crate::knowledge::{Extract, meaning};
use crate::memory::recall::terms::is_light;
use crate::memory::{Message, Speaker};
use crate::rules::answer::*;
use crate::rules::claims::POINTS_AT;
use crate::rules::notice::MEDIA;
use crate::rules::prompt::ASKS_THE_TIME;
use crate::rules::recall::FIRST_PERSON;
use crate::screen::without_notices;
use crate::text::passage::Passage;
use crate::text::{Language, Line, Phrases};

/// How many of the contact's earlier messages keep a chat on the subject of the goods.
const EARLIER: usize = 2;
/// Each clause is looked up among the items, so only so many are.
const MOST_CLAUSES: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    /// A fixed line is all that it needs.
    Say(&'static str),
    /// The answer is in the owner's words, or the owner is asked.
    LookUp,
    /// The model writes a reply.
    Write,
    /// Only the owner can answer, for this reason.
    AskOwner(&'static str),
}

pub struct Circumstances<'a> {
    /// All that the contact has written since the last reply.
    pub asked: &'a str,
    pub history: &'a [Message],
    pub extract: &'a Extract,
    /// The owner has chatted with them, in more than a line or two.
    pub is_acquainted: bool,
    /// The owner wrote in this chat lately, or has tools, so that more than the knowledge could hold the answer.
    pub has_other_sources: bool,
    /// The last line from our side was the owner's own.
    pub follows_owner: bool,
    /// Old messages bear on this one.
    pub is_recalled: bool,
}

/// Also says whether the message is about the owner's goods or business.
pub fn way(chat: &Circumstances) -> (Way, bool) {
    let is_trade = chat.is_trade();
    let words = Phrases::of(chat.asked);
    let has_knowledge = !chat.extract.knowledge().is_empty();
    let is_customer = has_knowledge && !chat.is_acquainted;
    let way = if is_customer && words.has(ONLY_GREETS) {
        Way::Say(chat.unsaid(GREETINGS))
    } else if has_knowledge && words.has(ONLY_THANKS) && chat.was_trade() {
        Way::Say(chat.unsaid(WELCOMES))
    } else if has_knowledge && is_trade {
        Way::LookUp
    } else if has_media(chat.asked) {
        Way::AskOwner("They sent a photo, a recording or a file, which only you can see.")
    } else if words.has(WISHES_WELL) {
        Way::AskOwner("They are concerned about your health, which deserves your own words.")
    } else if chat.asks_of_the_unseen() {
        Way::LookUp
    } else if ground::asks_of_owner(chat.asked) && !chat.has_other_sources && !chat.is_recalled {
        Way::AskOwner("They asked about you, and only you can answer that.")
    } else {
        Way::Write
    };
    (way, is_trade)
}

impl Circumstances<'_> {
    /// Whether the message is about the owner's goods or business, or asks what the knowledge may answer.
    fn is_trade(&self) -> bool {
        let may_be_of_goods = match self.is_acquainted {
            _ if self.extract.knowledge().is_empty() => false,
            _ if self.began_as_trade() => true,
            true => is_asking(self.asked) && self.was_trade() && !ground::asks_of_owner(self.asked),
            // A stranger's question, or words typed as into a search box, are hardly small talk.
            false => {
                self.came_with_a_question()
                    || self.was_trade()
                    || is_asking(self.asked)
                    || is_search(self.asked)
                    || self.is_of_the_advert()
            }
        };
        self.bears_on_trade(self.asked) || (may_be_of_goods && !self.is_sociable())
    }

    /// A stranger's first "this" has nothing else to point at, and their bare "not working" is a complaint.
    fn is_of_the_advert(&self) -> bool {
        let is_complaint = |part: &ground::Claim| part.denied && !part.terms.is_empty();
        let words = Phrases::of(self.asked);
        (self.history.is_empty() && words.has(POINTS_AT_THE_ADVERT))
            || (!words.has(FIRST_PERSON) && claims(self.asked).iter().any(is_complaint))
    }

    /// Whether it asks about an "it" that the owner brought up, in a line or a picture. Only their words can answer.
    fn asks_of_the_unseen(&self) -> bool {
        let points_back = |part: &ground::Claim| part.asks && part.words.has(ASKS_ABOUT_IT);
        let theirs = self.history.iter().rev().take_while(|it| it.from == Speaker::Them).map(|it| it.text.as_str());
        let is_their_own = theirs.chain([self.asked]).any(|text| Phrases::of(text).has(FIRST_PERSON));
        let was_shown = self.follows_owner || Phrases::of(self.asked).has(SEES_IT);
        was_shown && !is_their_own && !self.is_sociable() && claims(self.asked).iter().any(points_back)
    }

    /// Whether all that it asks could be answered without knowing the goods.
    fn is_sociable(&self) -> bool {
        let is_so = |part: &ground::Claim| {
            let is_general = part.words.has(ASKS_FOR_IDEAS) || (self.is_recalled && part.words.has(FIRST_PERSON));
            let points_at_something = part.words.has(POINTS_AT) || part.words.has(DEFINITE);
            (is_general && !points_at_something)
                || part.words.has(ASKS_THE_TIME)
                || ((part.words.has(SOCIABLE) || part.words.has(ASKS_HOW_IT_WENT)) && part.terms.len() < 3)
        };
        let parts = claims(self.asked);
        parts.iter().any(is_so) && parts.iter().all(|part| is_so(part) || !(part.asks || part.words.has(REQUESTS)))
    }

    fn was_trade(&self) -> bool {
        let mut earlier = self.history.iter().rev().filter(|it| it.from == Speaker::Them).take(EARLIER);
        earlier.any(|message| self.bears_on_trade(crate::text::clip(&message.text, 1000)))
    }

    /// Whether one of their last messages asked something that went unanswered. Small talk would have had a reply.
    fn came_with_a_question(&self) -> bool {
        let unanswered = self.history.iter().rev().take_while(|it| it.from == Speaker::Them);
        unanswered.take(EARLIER).any(|message| is_asking(crate::text::clip(&message.text, 1000)))
    }

    /// Someone who came about the goods stays a customer, however long the owner has haggled with them.
    fn began_as_trade(&self) -> bool {
        let mut first = self.history.iter().filter(|it| it.from == Speaker::Them).take(EARLIER);
        let is_a_customers =
            |text: &str| claims(text).iter().any(|it| it.words.has(SHOWS_INTEREST) || it.words.has(ASKS_OF_GOODS));
        first.any(|message| is_a_customers(crate::text::clip(&message.text, 1000)))
    }

    fn bears_on_trade(&self, message: &str) -> bool {
        let said = Passage::of(message);
        let is_asked = is_asking(message);
        if is_asked && (said.says(ASKS_OF_GOODS) || said.says(ASKS_HOURS)) {
            return true;
        } else if self.extract.knowledge().is_empty() {
            return false;
        }
        let known: Vec<_> = self.extract.statements().iter().flat_map(|it| meaning::terms(&it.text)).collect();
        let bears = |part: &ground::Claim| {
            let is_known = shared(&weighty(&part.terms), &known) > 0 || !self.extract.items_in(&part.text).is_empty();
            // "I got a new bike" is news, whatever the owner sells.
            let is_their_own = part.words.has(FIRST_PERSON) && !part.words.has(WANTS) && !part.words.has(DEFINITE);
            let is_news = !part.asks && (self.is_acquainted || is_their_own);
            (is_known && !is_news)
                || (!self.is_acquainted && (part.words.has(CUSTOMER) || part.words.has(ASKS_OF_GOODS)))
        };
        claims(message).iter().take(MOST_CLAUSES).any(bears)
    }

    /// The first wording that was not said lately.
    fn unsaid(&self, wordings: Line) -> &'static str {
        let mut wordings = wordings.text(Language::of(self.asked)).lines();
        let lately = || self.history.iter().rev().filter(|it| it.from == Speaker::Me).take(2);
        wordings.clone().find(|line| !lately().any(|it| it.text.starts_with(line))).or(wordings.next()).unwrap_or("")
    }
}

fn weighty(terms: &[String]) -> Vec<String> {
    terms.iter().filter(|term| !is_light(term, term)).cloned().collect()
}

/// A word or two, or a line with a size, an amount or a code in it.
fn is_search(message: &str) -> bool {
    let is_bare = message.split_whitespace().count() <= 2 || message.contains(|c: char| c.is_ascii_digit());
    is_bare && message.is_ascii() && !message.contains('!') && !weighty(&meaning::terms(message)).is_empty()
}

/// Whether the messenger has put a word such as `[Photo]` in place of something that was sent.
fn has_media(message: &str) -> bool {
    let count = |text: &str| Phrases::of(text).find(MEDIA).map_or(0, |_| crate::text::tokens(text).len());
    let is_media = |line: &str| count(line) > count(&without_notices(line));
    message.lines().any(is_media)
}
