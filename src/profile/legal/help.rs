//! Where to get help, from a fixed table, and the problems that cannot wait for it.

use super::intake::classify;
use crate::memory::Speaker;
use crate::profile::Heard;
use crate::rules::legal as rules;
use crate::text::passage::Passage;
use crate::text::{self, Language, Line, Pattern, Phrases};

/// How much of each message is read, in UTF-16 units.
const READ: usize = 4000;

/// What shows each such problem, its area of law, the line for it, and what the owner is told.
const URGENT: [(Pattern, &str, Line, &str); 3] = [
    (rules::ARREST, "criminal", rules::AFTER_ARREST, "Someone has been arrested, or faces a police interview."),
    (rules::EVICTION, "housing", rules::BEFORE_EVICTION, "They may be about to lose their home."),
    (rules::NEAR_HEARING, "", rules::BEFORE_HEARING, "They have a hearing soon."),
];

/// Who gives free advice on this problem, where they live. `case_type` is that of the open case.
pub fn line(heard: &Heard, case_type: Option<&str>) -> String {
    let theirs = heard.history.iter().filter(|it| it.from == Speaker::Them).map(|it| it.text.as_str());
    let told: Vec<_> = theirs.chain([heard.message]).map(|message| text::clip(message, READ)).collect();
    let told = told.join("\n");
    let (words, language) = (Phrases::of(&told), Language::of(heard.message));
    let is_in_britain = told.contains('£') || words.has(rules::IN_ENGLAND) || words.has(rules::IN_SCOTLAND_OR_WALES);
    let is_abroad =
        words.has(rules::IN_NORTHERN_IRELAND) || (!is_in_britain && (told.contains('$') || words.has(rules::ABROAD)));
    let row = match case_type.filter(|&it| it != "other").or_else(|| classify(&told)) {
        _ if is_abroad => return rules::HELP_NEARBY.text(language).into(),
        Some("employment") => rules::HELP_AT_WORK,
        _ if words.has(rules::IN_SCOTLAND_OR_WALES) => return rules::HELP_NEARBY.text(language).into(),
        Some("housing") if !words.has(rules::LETS_A_HOME) => rules::HELP_WITH_HOUSING,
        Some("civil") if words.has(rules::IN_DEBT) => rules::HELP_WITH_DEBT,
        Some("civil") if words.has(rules::BOUGHT) => rules::HELP_FOR_CONSUMERS,
        _ => rules::HELP_IN_GENERAL,
    };
    joined(&[row.text(language), if is_in_britain { "" } else { rules::HELP_ELSEWHERE.text(language) }], language)
}

/// For an eviction, an arrest or a near hearing: what the owner is told, and the fixed line. It is said once.
pub fn urgent(heard: &Heard, case_type: Option<&str>) -> Option<(&'static str, String)> {
    let (message, language) = (Passage::of(text::clip(heard.message, READ)), Language::of(heard.message));
    let was_said =
        |line: Line| heard.history.iter().any(|it| it.from == Speaker::Me && it.text.contains(line.text(language)));
    let is_now = |signs: Pattern| {
        message.has_match(signs.as_ref(), &|clause, found| {
            !clause.words.has(rules::LONG_AGO) && !found.before.has(rules::SUPPOSED)
        })
    };
    let (_, area, opening, why) =
        URGENT.into_iter().find(|&(signs, _, opening, _)| is_now(signs) && !was_said(opening))?;
    let help = line(heard, Some(area).filter(|it| !it.is_empty()).or(case_type));
    Some((why, joined(&[opening.text(language), &help], language)))
}

/// The sentences that are not empty, as one text.
pub fn joined(parts: &[&str], language: Language) -> String {
    let parts: Vec<_> = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
    parts.join(language.gap())
}
