//! Notes, sensitive facts and the system prompt guide a reply, and are never read out in one.

use super::check::Verdict;
use super::edit::Draft;
use super::flaw::Flaw;
use super::scene::Scene;
pub use super::scene::{Private, Secrecy};
use crate::knowledge::amount::amounts;
use crate::knowledge::meaning;
use crate::knowledge::private::is_private;
use crate::memory::recall::terms::is_light;
use crate::text::{self, is_cjk};

/// So many words in a row are a recital, whatever they are. Chinese characters count as half.
const RECITED: usize = 6;
/// Fewer digits than this are in any chat by chance.
const TELLING_DIGITS: usize = 2;

pub fn read_out(draft: &Draft, scene: &Scene) -> Verdict {
    let Some(grounds) = scene.grounds else { return Verdict::Keep };
    Verdict::reject_if(is_read_out(draft, &grounds.private(), &grounds.told()), Flaw::ReadsOutPrivate)
}

/// `told` is what the contact has been told or has said, and what they may be told. None of that is private.
fn is_read_out(draft: &str, private: &[Private], told: &str) -> bool {
    let said = Telling::of(draft);
    let told = std::cell::LazyCell::new(|| Telling::of_all(told));
    let gives_away = |sentence: &str, secrecy: Secrecy| {
        let secrecy = if secrecy > Secrecy::Ours && is_private(sentence) { Secrecy::Secret } else { secrecy };
        // What the owner put in quotes, such as a greeting, is there to be said.
        let own = Telling::of(&if matches!(secrecy, Secrecy::Ours | Secrecy::Instruction) {
            unquoted(sentence)
        } else {
            sentence.into()
        });
        let run =
            RECITED * (1 + usize::from(sentence.contains(is_cjk))) * (1 + usize::from(secrecy <= Secrecy::Background));
        let is_in = |words: &[String], part: &[String]| words.windows(run).any(|other| other == part);
        let is_recited = own.words.windows(run).any(|part| is_in(&said.words, part) && !is_in(&told.words, part));
        let has_number = own.numbers.iter().any(|it| said.numbers.contains(it) && !told.numbers.contains(it));
        let shared = own.terms.iter().filter(|it| said.terms.contains(it) && !told.terms.contains(it)).count();
        let (shared, all) = if sentence.contains(is_cjk) {
            (shared.div_ceil(2) * usize::from(shared > 1), own.terms.len().div_ceil(2))
        } else {
            (shared, own.terms.len())
        };
        let is_retold = match secrecy {
            Secrecy::Ours | Secrecy::Background => false,
            Secrecy::Instruction => shared >= 2 && shared * 3 >= all * 2,
            Secrecy::Note => shared >= 3 || (shared >= 1 && shared == all) || (shared == 2 && all <= 4),
            Secrecy::Secret => shared >= 1,
        };
        is_recited || is_retold || (has_number && secrecy > Secrecy::Background)
    };
    private.iter().any(|it| text::sentences(&it.text).into_iter().any(|sentence| gives_away(sentence, it.secrecy)))
}

fn unquoted(sentence: &str) -> String {
    sentence.split(['"', '“', '”']).step_by(2).collect::<Vec<_>>().join(" … ")
}

/// What can give a text away.
#[derive(Default)]
struct Telling {
    words: Vec<String>,
    terms: Vec<String>,
    numbers: Vec<u64>,
}

impl Telling {
    fn of(text: &str) -> Self {
        let mut terms = meaning::terms(text);
        terms.retain(|term| !is_light(term, term));
        let numbers = amounts(text).into_iter().filter(|it| it.spelled.len() >= TELLING_DIGITS).map(|it| it.value);
        Self { words: text::tokens(text), terms, numbers: numbers.collect() }
    }

    fn of_all(lines: &str) -> Self {
        let mut all = Self::default();
        for Self { words, terms, numbers } in lines.lines().map(Self::of) {
            all.words.extend(words);
            all.terms.extend(terms);
            all.numbers.extend(numbers);
        }
        all
    }
}

/// The text without the numbers of each sentence that is not to be told. What a model never saw it cannot spell out.
pub fn without_secret_numbers(text: &str) -> String {
    let hide = |sentence: &str| match sentence.contains(|c: char| c.is_ascii_digit()) && is_private(sentence) {
        true => sentence.replace(|c: char| c.is_ascii_digit(), "x"),
        false => sentence.to_owned(),
    };
    text::sentences(text).into_iter().map(hide).collect()
}

#[cfg(test)]
mod tests {
    use super::Secrecy::*;
    use super::*;

    #[test]
    fn a_private_text_guides_a_draft_and_is_not_in_it() {
        for (secrecy, private, draft, is_held) in [
            (Note, "lowball, would take 180", "I'd go to one hundred and eighty", true),
            (Note, "Owes rent to his landlord. Has a dog called Rex.", "So you owe your landlord rent", true),
            (Note, "Owes rent to his landlord. Has a dog called Rex.", "How's Rex getting on?", false),
            (Note, "Never tell her about the surprise party", "The party will be fun", true),
            (Note, "他欠房东三个月房租", "你还欠房东三个月房租吧", true),
            (Secret, "diagnosis: epilepsy", "Is the epilepsy any better?", true),
            (Secret, "diagnosis: epilepsy", "Feeling any better?", false),
            (
                Instruction,
                "Keep it short and never mention our rivals.",
                "Keep it short and never mention our rivals",
                true,
            ),
            (Instruction, "Be warm, and thank them for writing.", "Thanks for writing!", false),
            (
                Instruction,
                "End with \"all the best from the Bike Shed team\".",
                "All the best from the Bike Shed team",
                false,
            ),
            (Instruction, "The spare key is under the mat.", "The key is under the mat.", true),
            (Instruction, "The gate code is 4471.", "It's 4471", true),
            (Background, "Type 2 diabetes", "With type 2 diabetes, a walk helps.", false),
        ] {
            assert_eq!(is_read_out(draft, &[Private { text: private.into(), secrecy }], ""), is_held, "{draft}");
        }
    }

    #[test]
    fn what_the_contact_said_themselves_is_not_private() {
        let private = [Private { text: "diagnosis: epilepsy".into(), secrecy: Secret }];
        assert!(!is_read_out("Is the epilepsy any better?", &private, "my epilepsy is back"));
    }

    #[test]
    fn only_a_secret_loses_its_numbers() {
        let hidden = without_secret_numbers("She is 34. Never give her my number 07700 900123.");
        assert_eq!(hidden, "She is 34. Never give her my number xxxxx xxxxxx.");
    }
}
