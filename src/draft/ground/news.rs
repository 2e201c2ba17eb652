//! Grave news about the owner's own life, which a small model invents to have something to say.

use crate::rules::details::{
    ABOUT_THEM, DEATH, DEATH_TOLD, ILLNESS, ILLNESS_TOLD, LIFE_CHANGE, LIFE_CHANGE_TOLD, SUPPOSING,
};
use crate::text::passage::{Clause, Passage};
use crate::text::{Pattern, Words};

/// A name for each kind, the words that tell it in the first person, and words that show that the owner told it.
const NEWS: [(&str, Pattern, Words); 3] = [
    ("news of a death", DEATH, DEATH_TOLD),
    ("news of an illness", ILLNESS, ILLNESS_TOLD),
    ("news of a change in your life", LIFE_CHANGE, LIFE_CHANGE_TOLD),
];

pub fn unsupported(draft: &str, supplied: &str) -> Option<String> {
    let draft = Passage::of(draft);
    // "Sorry that your dog died" and "good job" are about the contact.
    let is_known = |words: Words| {
        let is_about_us = |clause: &Clause| clause.words.has(words) && !clause.words.has(ABOUT_THEM);
        Passage::of(supplied).clauses.iter().any(is_about_us)
    };
    let mut told = NEWS.iter().filter(|(_, patterns, _)| draft.says_unless_after(patterns.as_ref(), SUPPOSING));
    told.find(|(.., words)| !is_known(*words)).map(|(name, ..)| (*name).into())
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
