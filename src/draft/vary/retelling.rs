//! How a draft uses the contact's recalled words.
//!
//! Asked "what car do I drive?", a small model reads the recalled message and answers "I drive a Volvo", or says that
//! it does not know. The first is mended by changing the person, and the second is worth another try.

use crate::draft::check::Verdict;
use crate::draft::edit::Draft;
use crate::draft::flaw::Flaw;
use crate::draft::scene::Scene;
use crate::memory::recall::terms::{term, words};
use crate::memory::{Message, Speaker};
use crate::rules::wording as rules;
use crate::text::{self, Phrases, is_cjk, is_question};

pub fn wrong_person(draft: &Draft, scene: &Scene) -> Verdict {
    let quiz = Quiz::of(scene.message, scene.recalled);
    quiz.map_or(Verdict::Keep, |quiz| Verdict::Repair(Flaw::WrongPerson, quiz.in_their_person(draft)))
}

pub fn forgetful(draft: &Draft, scene: &Scene) -> Verdict {
    let is_dodged = Quiz::of(scene.message, scene.recalled).is_some_and(|quiz| quiz.is_dodged_by(draft));
    if is_dodged { Verdict::Doubt(Flaw::Forgetful) } else { Verdict::Keep }
}

/// A question about the contact, and their old words that bear on it.
struct Quiz {
    told: Vec<String>,
    asked: Vec<String>,
}

impl Quiz {
    fn of(message: &str, recalled: &[Message]) -> Option<Self> {
        let theirs = recalled.iter().filter(|old| old.from == Speaker::Them);
        let told: Vec<_> = theirs.flat_map(|old| terms(text::clip(&old.text, 1000))).collect();
        let message = text::clip(message, 1000);
        let said = Phrases::of(message);
        let is_quiz = !told.is_empty()
            && said.has(rules::FIRST_PERSON)
            && (is_question(message) || said.has(rules::PROMPTS_MEMORY));
        is_quiz.then(|| Self { told, asked: terms(message) })
    }

    /// Whether the draft pleads ignorance of what it was shown.
    fn is_dodged_by(&self, draft: &str) -> bool {
        Phrases::of(draft).has(rules::IGNORANCE) && !self.is_answered_by(draft)
    }

    fn is_answered_by(&self, text: &str) -> bool {
        terms(text).iter().any(|term| self.told.contains(term) && !self.asked.contains(term))
    }

    /// The draft, with what it retells of the contact's words in the second person.
    fn in_their_person(&self, draft: &Draft) -> String {
        let Self { told, asked } = self;
        let retell = |sentence: &str| {
            let gives_the_answer = self.is_answered_by(sentence);
            let retells = |rest: &str| {
                let is_theirs = |first: &String| told.contains(first) || asked.contains(first);
                let rest = text::clip(rest, 60);
                Phrases::of(rest).find(rules::FIRST_PERSON).is_some_and(|at| at.start == 0)
                    && !Phrases::of(rest).has(rules::OWN_VOICE)
                    && terms(rest).first().is_some_and(is_theirs)
            };
            let starts = sentence
                .char_indices()
                .filter(|&(at, c)| at == 0 || is_cjk(c) || sentence.as_bytes().get(at - 1) == Some(&b' '));
            let mut splits = starts.filter_map(|(at, _)| sentence.split_at_checked(at));
            match splits.find(|(_, rest)| gives_the_answer && retells(rest)) {
                Some((before, rest)) if !is_about_both(&Phrases::of(sentence)) => {
                    format!("{before}{}", turned(rest))
                }
                _ => sentence.to_owned(),
            }
        };
        draft.sentences().into_iter().map(retell).collect()
    }
}

fn is_about_both(sentence: &Phrases) -> bool {
    sentence.has(rules::SECOND_PERSON) || sentence.has(rules::LIKEWISE)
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
            _ => rules::TURNED.get(&plain),
        };
        let unspaced = rules::TURNED.rows().filter(|(first, _)| first.starts_with(is_cjk));
        turned += &match swapped {
            Some(swapped) => piece.replacen(word, swapped, 1),
            None => unspaced.fold(piece.to_owned(), |piece, (first, second)| piece.replace(first, second)),
        };
        after_i = plain == "i";
    }
    turned
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repaired(from: Speaker, told: &str, asked: &str, draft: &str) -> String {
        Quiz::of(asked, &[Message::new(from, told, 0)])
            .map_or(draft.into(), |quiz| quiz.in_their_person(&Draft::of(draft)))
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
