//! The rule that each clause of a draft must be made of what the owner supplied.

use super::claim::{Claim, claims, shared};
use super::support::{Known, MOST_MEANT, Scrutiny, Support};
use super::{address, contact, value};
use crate::draft::flaw::Flaw;
use crate::knowledge::amount::PriceSign;
use crate::knowledge::stock;
use crate::rules::claims::*;
use crate::rules::details::BLANK;
use crate::rules::knowledge::PRONOUN;
use crate::text::passage::simplified;
use crate::text::{self, Phrases, clip};

impl Support {
    /// Names the first thing that the draft states and the owner did not supply, as in `the price $45`. `asked` is all
    /// that the contact has written since the last reply.
    pub fn unsupported(&self, draft: &str, asked: &str) -> Option<Flaw> {
        let asked = claims(asked);
        let mut meant: Vec<_> = self.extract.subject().iter().copied().take(MOST_MEANT).collect();
        let (mut is_of_goods, has_items) = (self.is_trade, !self.extract.knowledge().items.is_empty());
        let is_explained = claims(draft).iter().any(|it| it.is_statement() && !it.terms.is_empty());
        for sentence in text::sentences(draft) {
            let has_true_hours = value::has_true_hours(sentence, &asked, self);
            if has_true_hours == Some(false) {
                return Some(Flaw::Unsupported("opening hours".into()));
            }
            for claim in &spelled_out(sentence, is_explained, &asked) {
                is_of_goods |= claim.words.has(OF_GOODS) || (has_items && stock::stated(&claim.text).is_some());
                meant = self.meant_by(claim, meant);
                let case = self.case(claim, sentence, &meant, &asked);
                let is_checked = is_of_goods && has_true_hours.is_none();
                let other = || value::wrong_stock(&case).or_else(|| case.unsupported().map(Flaw::Unsupported));
                if let Some(flaw) = value::price(&case).map(Flaw::Unsupported).or_else(|| is_checked.then(other)?) {
                    return Some(flaw);
                }
            }
        }
        self.unsupported_detail(draft, &meant).map(Flaw::Unsupported)
    }

    /// The items that the clause names, or else the `earlier` ones.
    fn meant_by(&self, claim: &Claim, earlier: Vec<usize>) -> Vec<usize> {
        let price = claim.amounts.iter().find(|it| it.is_price(PriceSign::Certain));
        let unpriced = claim.text.replace(price.and_then(|it| claim.text.get(it.span.clone())).unwrap_or("\n"), " ");
        let giver = claim.words.find(COMES_WITH).and_then(|at| claim.words.tokens.get(..at.start));
        // After "the red bike", "the blue one" is the blue bike.
        let kind = earlier.first().and_then(|&item| self.item(item)?.name.rsplit(' ').next()).unwrap_or_default();
        let about = giver.map_or(unpriced, |words| words.join(" ")).replace(" one ", &format!(" {kind} "));
        let named: Vec<_> = self.extract.items_in(&about).into_iter().take(MOST_MEANT).collect();
        let points_back = !earlier.is_empty() && claim.words.tokens.first().is_some_and(|word| PRONOUN.has(word));
        if named.is_empty() || points_back { earlier } else { named }
    }

    /// A detail of these kinds is the owner's or not, however the sentence is worded.
    fn unsupported_detail(&self, draft: &str, meant: &[usize]) -> Option<String> {
        let known: Vec<_> = self.statements(meant).into_iter().map(|statement| statement.text).collect();
        let (draft, supplied) = (simplified(draft), simplified(&known.join("\n")));
        contact::unsupported_link(&draft, &supplied)
            .or_else(|| contact::unsupported_number(&draft, &supplied))
            .or_else(|| address::unsupported(&draft, &supplied))
            .or_else(|| contact::unsupported_payment(&draft, &supplied))
            .or_else(|| blank(&draft, &supplied))
    }
}

/// The sentence's statements. A yes or no that the draft does not explain counts as the statement that it confirms.
fn spelled_out(sentence: &str, is_explained: bool, asked: &[Claim]) -> Vec<Claim> {
    let mut parts = claims(sentence);
    let question = asked.iter().rfind(|part| part.asks && part.words.has(YES_OR_NO));
    let question = question.filter(|question| !is_explained || value::stock(question).is_some());
    if let Some((is_yes, question)) = parts.iter().take(2).find_map(Claim::verdict).zip(question) {
        parts.insert(0, question.answered(is_yes));
    }
    parts.retain(Claim::is_statement);
    parts
}

impl Scrutiny<'_> {
    fn unsupported(&self) -> Option<String> {
        let words = text::quoted(self.claim.text.trim_matches(|c: char| !c.is_alphanumeric()), 80);
        // A bare yes or no stands here as the contact's question.
        let is_answer = self.asked.iter().any(|part| part.asks && part.text == self.claim.text);
        if self.has_new_words() || self.turns_it_round() {
            Some(if is_answer { format!("an answer to {words}") } else { words })
        } else {
            value::number(self)
        }
    }

    /// A true answer in other words has a stray new one. An invention is made mostly of them, or of the question's.
    fn has_new_words(&self) -> bool {
        let is_known =
            |term: &&String| self.known.iter().any(|it| it.claim.terms.contains(term) || it.name.contains(term));
        let new: Vec<_> = self.terms.iter().filter(|term| !is_known(term)).collect();
        let unasked = new.iter().filter(|term| !self.asked.iter().any(|part| part.terms.contains(term))).count();
        let is_ruled_out = self.claim.denied && self.known.iter().any(|it| it.claim.words.has(ONLY));
        let is_quality = new.iter().any(|term| QUALITY.get(term).is_some());
        !new.is_empty() && !is_ruled_out && (unasked > 1 || new.len() * 2 > self.terms.len() || is_quality)
    }

    /// Whether it denies what the owner's nearest clauses say, or says what they deny.
    fn turns_it_round(&self) -> bool {
        let has_value =
            |it: &Known| self.claim.amounts.iter().any(|a| it.claim.amounts.iter().any(|b| a.value == b.value));
        let likeness = |it: &Known| shared(&self.terms, &it.claim.terms) + usize::from(has_value(it));
        let best = self.known.iter().map(likeness).max().unwrap_or_default();
        let mut nearest = self.known.iter().filter(|it| likeness(it) == best);
        let is_of_stock = value::stock(self.claim).is_some() && self.claim.amounts.is_empty();
        best > 0 && !is_of_stock && !nearest.any(|it| it.claim.denied == self.claim.denied)
    }
}

/// A blank that the model left for a detail that it lacks, as in `[Your address]`.
fn blank(draft: &str, supplied: &str) -> Option<String> {
    let mut bracketed = draft.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let is_blank = |inner: &&str| Phrases::of(inner).has(BLANK) && !supplied.contains(inner);
    bracketed.find(is_blank).map(|inner| format!("the blank [{}]", clip(inner, 40)))
}
