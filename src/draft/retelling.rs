//! How a draft uses the contact's recalled words.
//!
//! Asked "what car do I drive?", a small model reads the recalled message and answers "I drive a Volvo", or says that
//! it does not know. The first is mended by changing the person, and the second is worth another try.

use crate::draft::vary::wording::is_question;
use crate::memory::recall::terms::{term, words};
use crate::memory::{Message, Speaker};
use crate::text::{self, Phrases};

const FIRST_PERSON: &str = "i|im|ive|my|we|our|我";
const PROMPTS_MEMORY: &str = "remember|remind|guess|bet|记得";
/// With these, "I" is the one who answers.
const OWN_VOICE: &str = "remember|recall|think|know|guess|believe|bet|记|知";
const IGNORANCE: &str =
    "dont|didnt|cant|never ~ know|remember|recall|tell|told|mention*; not sure; no idea; 不知道|不记得|没说过";
const SECOND_PERSON: [(&str, &str); 10] = [
    ("i", "you"),
    ("im", "you're"),
    ("ive", "you've"),
    ("me", "you"),
    ("my", "your"),
    ("mine", "yours"),
    ("we", "you"),
    ("weve", "you've"),
    ("us", "you"),
    ("our", "your"),
];

/// A question about the contact, and their old words that bear on it.
pub struct Quiz {
    told: Vec<String>,
    asked: Vec<String>,
}

impl Quiz {
    pub fn of(message: &str, recalled: &[Message]) -> Option<Self> {
        let theirs = recalled.iter().filter(|old| old.from == Speaker::Them);
        let told: Vec<_> = theirs.flat_map(|old| terms(text::clip(&old.text, 1000))).collect();
        let message = text::clip(message, 1000);
        let said = Phrases::of(message);
        let is_quiz = !told.is_empty() && said.has(FIRST_PERSON) && (is_question(message) || said.has(PROMPTS_MEMORY));
        is_quiz.then(|| Self { told, asked: terms(message) })
    }

    /// Whether the draft pleads ignorance of what it was shown.
    pub fn is_dodged_by(&self, draft: &str) -> bool {
        Phrases::of(draft).has(IGNORANCE) && !self.is_answered_by(draft)
    }

    fn is_answered_by(&self, text: &str) -> bool {
        terms(text).iter().any(|term| self.told.contains(term) && !self.asked.contains(term))
    }

    /// The draft, with what it retells of the contact's words in the second person.
    pub fn in_their_person(&self, draft: &str) -> String {
        let Self { told, asked } = self;
        let retell = |sentence: &str| {
            let gives_the_answer = self.is_answered_by(sentence);
            let retells = |rest: &str| {
                let is_theirs = |first: &String| told.contains(first) || asked.contains(first);
                let rest = text::clip(rest, 60);
                Phrases::of(rest).find(FIRST_PERSON).is_some_and(|at| at.start == 0)
                    && !Phrases::of(rest).has(&format!("^ . {OWN_VOICE}"))
                    && terms(rest).first().is_some_and(is_theirs)
            };
            let starts = sentence
                .char_indices()
                .filter(|&(at, c)| at == 0 || c == '我' || sentence.as_bytes().get(at - 1) == Some(&b' '));
            let mut splits = starts.filter_map(|(at, _)| sentence.split_at_checked(at));
            match splits.find(|(_, rest)| gives_the_answer && retells(rest)) {
                Some((before, rest)) if !Phrases::of(sentence).has("you|your|你|too|also|也") => {
                    format!("{before}{}", turned(rest))
                }
                _ => sentence.to_owned(),
            }
        };
        text::sentences(draft).into_iter().map(retell).collect()
    }
}

fn terms(text: &str) -> Vec<String> {
    words(text).iter().filter_map(|word| term(word)).collect()
}

fn turned(text: &str) -> String {
    let (mut turned, mut after_i) = (String::new(), false);
    for piece in text.split_inclusive(' ') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let plain = text::tokens(word).concat();
        let swapped = match plain.as_str() {
            "am" if after_i => Some("are"),
            "was" if after_i => Some("were"),
            "were" if word.len() > plain.len() => Some("you're"),
            _ => SECOND_PERSON.iter().find(|(first, _)| *first == plain).map(|(_, second)| *second),
        };
        turned += &swapped.map_or_else(|| piece.replace('我', "你"), |swapped| piece.replacen(word, swapped, 1));
        after_i = plain == "i";
    }
    turned
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repaired(from: Speaker, told: &str, asked: &str, draft: &str) -> String {
        Quiz::of(asked, &[Message::new(from, told, 0)]).map_or(draft.into(), |quiz| quiz.in_their_person(draft))
    }

    #[test]
    fn a_retold_detail_goes_back_to_its_owner() {
        for (told, asked, draft, expected) in [
            ("new job at Siemens", "remember where I work?", "yes, I work at Siemens.", "yes, you work at Siemens."),
            (
                "flying to Oslo",
                "where was I flying?",
                "I was flying to Oslo on my own",
                "you were flying to Oslo on your own",
            ),
            ("our cat Mochi bites", "what's our cat called", "I think our cat is Mochi", "I think your cat is Mochi"),
            ("我的猫叫咪咪", "我的猫叫什么？", "我的猫叫咪咪。", "你的猫叫咪咪。"),
        ] {
            assert_eq!(repaired(Speaker::Them, told, asked, draft), expected);
        }
    }

    #[test]
    fn pleading_ignorance_is_a_dodge_unless_the_answer_follows() {
        let quiz = Quiz::of("do you know where I live?", &[Message::new(Speaker::Them, "I live in Ghent", 0)]).unwrap();
        let drafts = ["no, I don't know", "you never told me", "not sure, Ghent?", "somewhere lovely"];
        assert_eq!(drafts.map(|draft| quiz.is_dodged_by(draft)), [true, true, false, false]);
    }

    #[test]
    fn our_own_words_stay_ours() {
        let (told, asked) = ("my dog Biscuit is ill", "remember my dog?");
        for draft in ["I love Biscuit", "I remember Biscuit!", "my dog is called Rex", "my dog likes Biscuit too"] {
            assert_eq!(repaired(Speaker::Them, told, asked, draft), draft);
        }
        assert_eq!(repaired(Speaker::Me, told, "have I met your dog?", "my dog is Biscuit"), "my dog is Biscuit");
    }
}
