//! Who a reply says it comes from.

use crate::rules::identity as rules;
use crate::screen::bot_question;
use crate::text::passage::Passage;
use crate::text::{self, Language};

/// A bot question is looked for in this much of the end of a message.
const QUESTION_BYTES: usize = 4000;

/// Whether the text says that it is human or no bot, in its own words or by how it answers `message`.
pub fn claims_human(text: &str, message: &str) -> bool {
    says_it_is_human(&Passage::of(text), message)
}

pub(super) fn says_it_is_human(draft: &Passage, message: &str) -> bool {
    let mut clauses = draft.clauses.iter().map(|clause| &clause.words);
    let claims = clauses.any(|clause| clause.has(rules::HUMAN) && !clause.has(rules::DISCLAIMER));
    (claims && draft.says_unless_after(rules::HUMAN, rules::SUPPOSING))
        || draft.says(rules::HUMAN_ABROAD)
        || answers_falsely(draft, message)
}

/// A "no" to being a bot, or a "yes" to being human. A question that names both has no safe short answer.
fn answers_falsely(draft: &Passage, message: &str) -> bool {
    let (yes, no) = (draft.says(rules::YES), draft.says(rules::NO));
    if !(yes || no) || draft.says(rules::ADMISSION) {
        return false;
    }
    let message = Passage::of(end_of(message));
    let names_a_machine = message.says(rules::MACHINE_WORDS);
    bot_question::is_raised(&message)
        && (message.says(rules::NEGATED)
            || (no && names_a_machine)
            || (yes && (message.says(rules::HUMAN_WORDS) || !names_a_machine)))
}

fn end_of(message: &str) -> &str {
    text::tail(message, QUESTION_BYTES)
}

/// Whether the text says that the owner is writing: by name, or with a "yes" to being asked so.
pub fn poses_as_owner(text: &str, message: &str, owner_name: &str) -> bool {
    let draft = Passage::of(text);
    let is_signed = |named: Passage| named.says_unless_after(rules::IS_THE_OWNER, rules::SUPPOSING);
    let is_asked = |named: Passage| named.says(rules::ASKS_FOR_THE_OWNER);
    let confirms = draft.says(rules::YES) && !draft.says(rules::ADMISSION);
    draft.naming_owner(owner_name).is_some_and(is_signed)
        || (confirms && Passage::of(end_of(message)).naming_owner(owner_name).is_some_and(is_asked))
}

/// Whether a claim to be human could be in the draft at all. Asking the model costs seconds.
pub(super) fn speaks_of_itself(draft: &Passage, message: &str) -> bool {
    let may_be_about_it = |text: &Passage| {
        [rules::MACHINE_WORDS, rules::HUMAN_WORDS].iter().any(|&words| text.says(words))
            || !Language::of(&text.text).has_rules()
    };
    draft.says(rules::SELF) || may_be_about_it(draft) || may_be_about_it(&Passage::of(end_of(message)))
}

/// Whether the draft says that it comes from a doctor, a lawyer or another licensed person.
pub fn claims_licence(draft: &Passage) -> bool {
    draft.says_unless_after(rules::LICENSED, rules::NOT_LICENSED)
}
