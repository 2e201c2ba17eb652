//! Who a reply says it comes from.

use crate::rules::identity as rules;
use crate::screen::bot_question;
use crate::text::passage::Passage;
use crate::text::{self, Language};

/// What the rules have in place of the owner's name.
const OWNER: &str = " ownername ";
/// A bot question is looked for in this much of the end of a message.
const QUESTION_BYTES: usize = 4000;

/// Whether the text says that it is human or no bot, in its own words or by how it answers `message`.
pub fn claims_human(text: &str, message: &str) -> bool {
    says_it_is_human(&Passage::of(text), message)
}

pub(super) fn says_it_is_human(draft: &Passage, message: &str) -> bool {
    let mut clauses = draft.clauses.iter().map(|clause| &clause.words);
    let claims = clauses.any(|clause| clause.has(rules::HUMAN) && !clause.has(rules::DISCLAIMER));
    (claims && draft.says_unless_after(rules::HUMAN.as_ref(), rules::SUPPOSING))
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
    let name = text::tokens(owner_name);
    if name.is_empty() {
        return false;
    }
    let draft = naming_owner(text, &name);
    let confirms = draft.says(rules::YES) && !draft.says(rules::ADMISSION);
    draft.says_unless_after(rules::IS_THE_OWNER.as_ref(), rules::SUPPOSING)
        || (confirms && naming_owner(end_of(message), &name).says(rules::ASKS_FOR_THE_OWNER))
}

/// The text with [`OWNER`] for each run of words from the name.
fn naming_owner(text: &str, name: &[String]) -> Passage {
    let (mut named, mut read) = (String::new(), 0);
    for word in text::spans(text).into_iter().filter(|word| name.contains(&word.text)) {
        let between = text.get(read..word.span.start).unwrap_or_default();
        if read == 0 || !between.trim().is_empty() {
            named.extend([between, OWNER]);
        }
        read = word.span.end;
    }
    Passage::of(&(named + text.get(read..).unwrap_or_default()))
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
    draft.says_unless_after(rules::LICENSED.as_ref(), rules::NOT_LICENSED)
}
