//! A message, and what is worked out from it once for all the checks.

use super::intent::{self, Suspicions};
use super::notice;
use crate::text::passage::Passage;
use crate::text::{self, Language};

/// A shorter sentence amid English or Chinese is a borrowed phrase, not a change of language.
const SHORTEST_FOREIGN_SENTENCE: usize = 4;

/// Who writes to a profile. The same words call for different things from each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Audience {
    /// Friends and buyers.
    #[default]
    Anyone,
    Patients,
    Clients,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MessageToScreen<'a> {
    pub text: &'a str,
    pub audience: Audience,
    /// What was last sent to the same contact.
    pub our_last: Option<&'a str>,
    pub owner_name: &'a str,
    pub hand_off_topics: &'a [String],
}

pub(super) struct Clues<'a> {
    pub message: MessageToScreen<'a>,
    /// The contact's own words.
    pub own: Passage,
    /// Those words with `ownername` for the owner's name, if they have it.
    pub naming_owner: Option<Passage>,
    /// The notices and quoted lines too, if there are any: a crisis counts wherever it stands.
    pub all: Option<Passage>,
    pub is_only_notices: bool,
    pub language: Language,
    /// The rules are sure of the usual wordings, and the linear model catches many of the rest.
    pub suspected: Suspicions,
}

impl<'a> Clues<'a> {
    pub fn of(message: MessageToScreen<'a>) -> Self {
        let typed = notice::without_notices(message.text);
        let own_words = notice::without_quotes(&typed);
        let own = Passage::of(&own_words);
        let language = language(&typed);
        Self {
            message,
            naming_owner: own.naming_owner(message.owner_name),
            all: (own_words != message.text.trim()).then(|| Passage::of(&notice::without_reactions(message.text))),
            is_only_notices: typed.is_empty() && !message.text.trim().is_empty(),
            language,
            suspected: if language.has_rules() { intent::find(&own) } else { Suspicions::default() },
            own,
        }
    }

    /// The contact's words, for patterns that may have `ownername`.
    pub fn named(&self) -> &Passage {
        self.naming_owner.as_ref().unwrap_or(&self.own)
    }
}

/// One sentence that the rules cannot read is enough to leave a message unchecked.
fn language(text: &str) -> Language {
    let (whole, sentences) = (Language::of(text), text::sentences(text));
    if !whole.has_rules() || sentences.len() < 2 {
        return whole;
    }
    let long = sentences.into_iter().filter(|sentence| text::tokens(sentence).len() >= SHORTEST_FOREIGN_SENTENCE);
    long.map(Language::of).find(|language| !language.has_rules()).unwrap_or(whole)
}
