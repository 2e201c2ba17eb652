//! Grave news about the owner's own life, which a small model invents to have something to say.

use crate::text::passage::{Clause, Passage};

/// A name for each kind, the words that tell it in the first person, and words that show that the owner told it.
const NEWS: [(&str, &str, &str); 3] = [
    (
        "news of a death",
        "my !phone|battery|laptop|car|computer|plant* ~ died|passed_away|was_killed; i just? lost my mom|dad|mother|father|sister|brother|son|daughter|wife|husband|grand*;
        我 ~ 去世|过世",
        "died|passed_away|death|funeral|lost|去世|过世",
    ),
    (
        "news of an illness",
        "i|ive|my ~ diagnosed; i|im|ive|my ~ in the? hospital; i|ive have|got|had ~ cancer|surgery|a_stroke|a_heart_attack;
        我 ~ 住院|确诊",
        "diagnosed|hospital|cancer|surgery|stroke|heart_attack|住院|确诊",
    ),
    (
        "news of a change in your life",
        "im pregnant|getting_married|getting_divorced|engaged; i|ive|we just? got married|engaged|divorced|fired;
        i|ive just? lost|quit my job; 我 怀孕|离婚|辞职",
        "pregnant|married|divorce*|engaged|fired|job|怀孕|离婚|辞职",
    ),
];

pub fn unsupported(draft: &str, supplied: &str) -> Option<String> {
    let draft = Passage::of(draft);
    // "Sorry that your dog died" and "good job" are about the contact.
    let is_known = |words: &str| {
        let is_about_us =
            |clause: &Clause| clause.words.has(words) && !clause.words.has("you|your|youre|good_job|great_job|你");
        Passage::of(supplied).clauses.iter().any(is_about_us)
    };
    let mut told = NEWS.iter().filter(|(_, patterns, _)| draft.says_unless_after(patterns, "if|hope|like"));
    told.find(|(.., words)| !is_known(words)).map(|(name, ..)| (*name).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_owners_grave_news_needs_the_owners_word() {
        for draft in ["Not great, my sister just passed away.", "I got fired today", "我奶奶去世了", "I'm in hospital"]
        {
            assert!(unsupported(draft, "Bike: $40. Sorry your dog died. Good job!").is_some(), "{draft}");
        }
        for draft in ["Sorry that your dog died.", "Sorry, my phone died", "I hope you got married somewhere warm"] {
            assert_eq!(unsupported(draft, ""), None, "{draft}");
        }
        assert_eq!(unsupported("I'm in the hospital today", "In hospital until Friday."), None);
    }
}
