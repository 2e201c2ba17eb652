//! The facts that the wording of a sentence states, as far as the rules know that wording.

use super::kinds::{self, FactKind, KINDS, Shape};
use super::statement::{MAX_VALUE, Span, StatedFact};
use super::{Proposal, stated_fact};
use crate::facts::book::{Fact, holds_several};
use crate::rules::facts::*;
use crate::text::{self, Phrases, Words};

/// A fact that the wording states. It still needs the model's agreement.
pub struct FactClaim {
    pub key: String,
    pub value: Span,
    pub quote: Span,
    /// What the value must still hold once it is trimmed to what the model proposed.
    shape: Shape,
    /// With a weak cue, the names of which the model's key must be one.
    named: Option<Words>,
}

/// The pattern before a value, and the one after it, which may be empty.
struct FactCue<'a> {
    lead: &'a str,
    tail: &'a str,
    is_proper: bool,
}

impl<'a> FactCue<'a> {
    fn of(pattern: &'a str) -> Option<Self> {
        let proper = pattern.split_once(PROPER.as_ref());
        let (lead, tail) = proper.or_else(|| pattern.split_once(VALUE.as_ref()))?;
        Some(Self { lead, tail: tail.trim(), is_proper: proper.is_some() })
    }
}

impl StatedFact<'_> {
    /// Whether it is worth a call to a model that is not trusted.
    pub fn is_promising(&self) -> bool {
        let all = self.part(self.whole());
        !self.claims().is_empty() || (self.is_own() && KINDS.iter().any(|it| !it.key.is_empty() && all.has(it.names)))
    }

    /// The facts on which the wording and the model agree.
    pub fn agreed_facts(&self, proposals: &[Proposal]) -> Vec<Fact> {
        let mut claims = self.claims();
        claims.extend(proposals.iter().filter_map(|proposal| self.proposed_claim(proposal)));
        let (mut facts, mut taken) = (Vec::new(), Vec::<Span>::new());
        for claim in claims {
            let Some(value) = proposals.iter().find_map(|proposal| self.agreed(&claim, proposal)) else { continue };
            if !taken.iter().any(|other| other.start < value.end && value.start < other.end) {
                let quote = claim.quote.start..claim.quote.end.max(value.end);
                facts.push(stated_fact(self, claim.key, value.clone(), quote));
                taken.push(value);
            }
        }
        facts
    }

    pub fn claims(&self) -> Vec<FactClaim> {
        let mut claims = Vec::new();
        for kind in KINDS {
            for cue in kind.cues.as_ref().split(';').filter_map(FactCue::of) {
                self.read_cue(kind, &cue, &mut claims);
            }
            if !kind.key.is_empty() {
                let lead = [MY.as_ref(), kind.names.as_ref(), IS.as_ref()].join(" ");
                // Where any value would do, "my job is stressful" must not give one.
                self.read_cue(
                    kind,
                    &FactCue { lead: &lead, tail: "", is_proper: kind.value == Shape::Any },
                    &mut claims,
                );
            }
        }
        claims.extend(self.own_key_claim());
        claims.retain(|claim| self.is_asserted(claim));
        claims
    }

    /// The words of the claim's value that the model points to.
    fn agreed(&self, claim: &FactClaim, proposal: &Proposal) -> Option<Span> {
        if claim.named.is_some_and(|names| !Phrases::of(&proposal.key).has(names)) {
            return None;
        }
        // Small models swap the key and the value, as in `vegetarian: no steak`.
        let swapped = || self.pointed(claim.value.clone(), &proposal.key).filter(|_| claim.shape != Shape::Any);
        let pointed = self.pointed(claim.value.clone(), &proposal.value).or_else(swapped)?;
        // They also drop the end of a name or number, and garble Chinese.
        let goes_on = |at: usize| self.is_proper(at) || self.word(at).starts_with(|c: char| c.is_ascii_digit());
        let end = (pointed.end..claim.value.end).find(|&at| !goes_on(at)).unwrap_or(claim.value.end);
        let values = [claim.value.start..end, claim.value.clone()];
        values.into_iter().find(|value| claim.shape.fits(&self.part(value.clone())))
    }

    /// From the first to the last of these words that the model wrote too, give or take an ending.
    fn pointed(&self, within: Span, written: &str) -> Option<Span> {
        let written = text::tokens(text::clip(written, 5 * MAX_VALUE));
        let extends = |long: &str, short: &str| long == short || (short.len() > 2 && long.starts_with(short));
        let mut hits =
            within.filter(|&at| written.iter().any(|it| extends(it, self.word(at)) || extends(self.word(at), it)));
        let first = hits.next()?;
        Some(first..hits.next_back().unwrap_or(first) + 1)
    }

    fn read_cue(&self, kind: &FactKind, cue: &FactCue, claims: &mut Vec<FactClaim>) {
        let (mut from, is_anchored) = (0, cue.lead.starts_with('^'));
        while let Some(lead) = self.find(from..self.whole().end, cue.lead).filter(|_| from == 0 || !is_anchored) {
            from = lead.end;
            let noun = || self.find(lead.clone(), kind.names).map(|noun| self.key_from(noun));
            let Some(key) = Some(kind.key.to_owned()).filter(|key| !key.is_empty()).or_else(noun) else { continue };
            let mut next = self.value_at(lead.end, cue.tail, cue.is_proper);
            while let Some((value, end)) = next.take() {
                // A list goes on, as in "cats, dust and pollen".
                if holds_several(&key) && cue.tail.is_empty() && LIST_JOINTS.has(self.word(value.end)) {
                    next = self.value_at(value.end + 1, "", false).filter(|(item, _)| self.is_list_item(item));
                }
                if kind.value.fits(&self.part(value.clone())) && self.is_plausible(&key, &value) {
                    let named = kind.is_weak.then_some(kind.names);
                    claims.push(FactClaim {
                        key: key.clone(),
                        value,
                        quote: lead.start..end,
                        shape: kind.value,
                        named,
                    });
                }
            }
        }
    }

    /// The value that starts at a word, and where the `tail` that must follow it ends.
    fn value_at(&self, at: usize, tail: &str, is_proper: bool) -> Option<(Span, usize)> {
        let count = self.whole().end;
        let start = self.find(at..count, ARTICLES).map_or(at, |article| article.end);
        let mut end = (start..count).find(|&at| VALUE_ENDS.has(self.word(at))).unwrap_or(count);
        if is_proper {
            end = (start..end).find(|&at| !self.is_proper(at)).unwrap_or(end);
        }
        match tail {
            "" => (start < end).then_some((start..end, start)),
            "$" => (start < end && end == count).then_some((start..end, end)),
            _ => {
                let tail = self.find(start..count, tail).filter(|tail| start < tail.start && tail.start <= end)?;
                Some((start..tail.start, if JOINTS.has(self.word(tail.start)) { tail.start } else { tail.end }))
            }
        }
    }

    fn is_list_item(&self, item: &Span) -> bool {
        let next = self.word(item.end);
        text::length(self.source(item.clone())) <= 20 && (matches!(next, "" | "so") || LIST_JOINTS.has(next))
    }

    /// A key of the contact's own making, as in "my shoe size is 9".
    fn own_key_claim(&self) -> Option<FactClaim> {
        let lead = self.find(self.whole(), MY)?;
        let verb = self.find(lead.end..self.whole().end.min(lead.end + 7), IS)?;
        let (key, name) = (self.key_from(lead.end..verb.start), self.part(lead.end..verb.start));
        let is_attribute = name.has(ATTRIBUTES);
        let (value, _) = self.value_at(verb.end, "", !is_attribute)?;
        let is_someones = self.source(lead.end..verb.start).contains(['\'', '’'])
            || [POSSESSIVE, PETS, PEOPLE, OTHERS].iter().any(|words| name.has(words));
        let is_sound = !key.is_empty()
            && kinds::named(&name).is_none()
            && !name.has(VALUE_ENDS)
            && (is_attribute || (name.tokens.len() == 1 && key.is_ascii()));
        let quote = lead.start..verb.end;
        (is_sound && !is_someones).then_some(FactClaim { key, value, quote, shape: Shape::Any, named: None })
    }

    /// For wording that no cue knows: the sentence holds the model's value, and a word for its key.
    /// A key that no rule knows needs a quote as well, which only a model that does not just fill in the schema gives.
    fn proposed_claim(&self, proposal: &Proposal) -> Option<FactClaim> {
        let key = Phrases::of(&proposal.key);
        let value = self.locate(self.whole(), &proposal.value)?;
        let (key, topic, shape) = match kinds::named(&key) {
            Some(kind) => (kind.key.into(), self.find(self.whole(), kind.names)?, kind.value),
            None if proposal.quote.is_empty() => return None,
            None => (key.tokens.join("_"), self.pointed(self.whole(), &proposal.key)?, Shape::Any),
        };
        let is_apart = topic.end <= value.start || value.end <= topic.start;
        let is_whole = !self.has(value.clone(), VALUE_ENDS) && self.is_plausible(&key, &value);
        // "I love my job, it pays well" names a topic, but only a name or number can be trusted as its value.
        let stands_out =
            shape != Shape::Any || key == "allergy" || !proposal.quote.is_empty() || self.is_proper(value.start);
        let claim = FactClaim { key, value, quote: self.whole(), shape, named: None };
        (is_apart && is_whole && stands_out && self.is_own() && self.is_asserted(&claim)).then_some(claim)
    }

    /// Whether the whole sentence is a plain statement about the contact and nobody else.
    fn is_own(&self) -> bool {
        let all = self.part(self.whole());
        let is_possessive = |at: usize| self.word(at) == "my" && self.source(at + 1..at + 3).contains(['\'', '’']);
        let has_doubt =
            [PEOPLE, PETS, OTHERS, IMAGINED, NO_LONGER].iter().any(|words| all.has(words)) || all.has(DENIED);
        !(has_doubt || self.is_question() || self.whole().any(is_possessive) || self.is_passing(&self.whole()))
    }

    fn is_asserted(&self, claim: &FactClaim) -> bool {
        let said = claim.quote.start..claim.value.end;
        self.is_meant(&said)
            && !self.is_passing(&said)
            && !self.has(self.clause(&said).start..claim.value.start, DENIED)
            && !self.has(claim.value.clone(), NOT_A_VALUE)
            && !self.has(claim.value.clone(), RELATIVE_DAYS)
            && text::length(self.source(claim.value.clone())) <= MAX_VALUE
    }

    pub fn is_plausible(&self, key: &str, value: &Span) -> bool {
        let source = self.source(value.clone());
        match key {
            "age" => match source.parse::<u32>() {
                Ok(age) => (13..110).contains(&age),
                Err(_) => !source.contains(|c: char| c.is_ascii_digit()),
            },
            "phone" => source.matches(|c: char| c.is_ascii_digit()).count() >= 7,
            "email" => source.contains('@'),
            // "The sofa" is no city, though "the Hague" is.
            "name" | "city" | "employer" => {
                let has_article = matches!(self.word(value.start.saturating_sub(1)), "a" | "an" | "the");
                self.is_proper(value.start)
                    || (!has_article && value.len() <= 3 && source.starts_with(char::is_alphabetic))
            }
            "pet" => self.has(value.clone(), [PETS.as_ref(), " $"].concat()),
            "job" => !self.has(value.clone(), "of"),
            _ => true,
        }
    }

    fn key_from(&self, words: Span) -> String {
        text::normalize(self.source(words)).replace(' ', "_").replace("favorite", "favourite")
    }
}
