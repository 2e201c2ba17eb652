//! Questions with the owner's answers, and whether an answer goes against the listing.

use super::found::Gathered;
use super::offer::{is_plain_name, offers};
use crate::knowledge::amount::{Amount, PriceSign, amounts};
use crate::knowledge::clause::{self, labelled};
use crate::knowledge::names::terms_of;
use crate::knowledge::{Answer, Item, hours, private, stock};
use crate::memory::recall::terms::is_light;
use crate::rules::amounts::{FORMER_PRICE, PRICE_QUESTION};
use crate::rules::knowledge::{ANSWER_LABEL, FOR_ONE_PERSON, HAGGLES, HOW_MUCH, OF_ANOTHER_SUM, QUESTION_LABEL};
use crate::text::{self, has_words, part};

pub const FOR_ONE: &str = "It reads as a price for one person.";

/// A line that asks a question, and may answer it too.
pub struct Asked<'a> {
    /// The `bike` of `Q (bike): …`.
    pub item: &'a str,
    pub question: &'a str,
    pub answer: &'a str,
}

/// A line that starts with `Q:`.
pub fn asked(line: &str) -> Option<Asked<'_>> {
    let word = line.split([' ', '(', '（', ':', '：', '.']).next()?;
    if word.len() > 12 || !QUESTION_LABEL.has(text::normalize(word).trim_end_matches(|c: char| c.is_ascii_digit())) {
        return None;
    }
    let rest = part(line, word.len()..).trim_start();
    let named = rest.strip_prefix('(').and_then(|rest| rest.split_once("): "));
    let (item, rest) = named.or_else(|| Some(("", rest.strip_prefix([':', '：', '.'])?)))?;
    let tokens = text::scan(rest);
    let joint = tokens.windows(2).find_map(|pair| match pair {
        [label, colon] if ANSWER_LABEL.has(&label.text) && colon.text == ":" => Some(label.span.start..colon.span.end),
        _ => None,
    });
    let marked = || tokens.iter().rfind(|token| token.text == "?").map(|mark| mark.span.end..mark.span.end);
    let joint = joint.or_else(marked).unwrap_or(rest.len()..rest.len());
    Some(Asked { item, question: part(rest, ..joint.start).trim(), answer: part(rest, joint.end..).trim() })
}

/// What follows the `A:` that a line starts with.
pub fn answered(line: &str) -> Option<&str> {
    let (label, answer) = labelled(line).filter(|(label, _)| label.len() < 12)?;
    ANSWER_LABEL.has(text::normalize(label).trim_end_matches(|c: char| c.is_ascii_digit())).then_some(answer)
}

pub fn is_labelled(line: &str) -> bool {
    asked(line).is_some() || answered(line).is_some()
}

impl Gathered {
    pub(super) fn add_answer(&mut self, question: &str, answer: &str, item: Option<usize>) {
        let question = text::one_line(question);
        let written = format!("{question} {answer}");
        let answer = private::public(&text::one_line(answer), &mut self.knowledge.private).join(" ");
        if !has_words(&answer) {
            return;
        }
        let named =
            Some(self.names.items_in(&question)).filter(|named| named.len() == 1).and_then(|it| it.first().copied());
        let about = item.or(named).or((self.knowledge.items.len() == 1).then_some(0));
        if let Some(cause) = about.and_then(|at| contradiction(self.knowledge.items.get(at)?, &question, &answer)) {
            return self.leave_unread(&written, cause);
        }
        if !sums(&question, &answer).is_empty() {
            // "No, it's $90" turns an offer down, and gives nothing away.
            let is_deal =
                clause::has(&question, HAGGLES) && (amounts(&question).is_empty() || amounts(&answer).is_empty());
            if clause::has(&answer, FOR_ONE_PERSON) || is_deal {
                return self.leave_unread(&written, FOR_ONE);
            }
            if about.is_none()
                && self.knowledge.items.len() > 1
                && terms_after_price_word(&question).is_some_and(|it| it.is_empty())
            {
                return self.leave_unread(&written, "It gives a price, and does not say of which item.");
            }
        }
        self.knowledge.hours.extend(hours::standing(&answer));
        self.knowledge.answers.push(Answer { question, answer, item: item.or(named) });
    }
}

/// Why the answer cannot be told beside the item's listing. The question may be empty.
pub fn contradiction(item: &Item, question: &str, answer: &str) -> Option<String> {
    let is_listed = |sum: &Amount| item.prices().any(|price| price.amount.value == sum.value);
    let own = terms_of(&item.headline());
    let is_own = |terms: &[String]| terms.iter().all(|term| own.contains(term));
    let is_of_another = terms_after_price_word(question).is_some_and(|terms| !is_own(&terms))
        || offers(answer).iter().any(|it| is_plain_name(&it.name) && !is_own(&terms_of(&it.name)));
    let has_other_price = item.prices().next().is_some()
        && !sums(question, answer).iter().all(is_listed)
        && (!is_of_another || clause::has(answer, FOR_ONE_PERSON));
    let marks = clause::sentences(answer).into_iter().flat_map(clause::clauses).filter_map(stock::marked);
    let has_other_stock = marks
        .filter(|(thing, _)| is_own(&terms_of(thing)))
        .any(|(_, it)| !it.is_available() && item.stock.is_available());
    (has_other_price || has_other_stock).then(|| {
        format!(
            "It contradicts the listing, which contacts are still told: {}. To change that, edit the listing.",
            item.headline()
        )
    })
}

/// The sums in an answer that may be an item's price.
fn sums(question: &str, answer: &str) -> Vec<Amount> {
    let is_of_price = [PRICE_QUESTION, HOW_MUCH, HAGGLES].into_iter().any(|it| clause::has(question, it));
    let is_personal = clause::has(answer, FOR_ONE_PERSON);
    let least = if is_of_price || is_personal { PriceSign::Possible } else { PriceSign::Certain };
    let is_other = |text: &str| !is_personal && (clause::has(text, OF_ANOTHER_SUM) || clause::has(text, FORMER_PRICE));
    // "Yes" to "would you take $150?" names that price as well.
    let agreed = Some(question)
        .filter(|it| clause::has(it, HAGGLES) && !clause::has_negation(answer) && amounts(answer).is_empty());
    let said = clause::clauses(answer).into_iter().chain(agreed).filter(|it| !is_other(it) && !is_other(question));
    said.flat_map(amounts).filter(|amount| amount.is_price(least)).collect()
}

/// The `pedals` of "how much are the pedals?", where the question is on a price.
fn terms_after_price_word(question: &str) -> Option<Vec<String>> {
    let asked = text::locate(question, PRICE_QUESTION).or_else(|| text::locate(question, HOW_MUCH))?;
    let mut terms = terms_of(clause::clauses(part(question, asked.end..)).first().unwrap_or(&""));
    terms.retain(|term| !is_light(term, term) && !clause::has(term, PRICE_QUESTION));
    Some(terms)
}
