//! What a draft may rest on.

use super::claim::{Claim, claims};
use crate::knowledge::{Extract, Item, Statement, meaning};
use crate::time::Now;

/// A clause that names more items than this is held against the first ones.
pub(super) const MOST_MEANT: usize = 10;

#[derive(Default)]
pub struct Support {
    pub extract: Extract,
    /// What the owner lately wrote in this chat, and what their tools returned.
    pub texts: Vec<String>,
    /// The contact asks about the owner's goods or business, so that any statement is about those.
    pub is_trade: bool,
    pub now: Now,
}

/// A clause of the owner's, with the terms that tell what it is about.
pub(super) struct Known {
    pub claim: Claim,
    pub name: Vec<String>,
    pub is_of_item: bool,
}

/// A clause of the draft in its place.
pub(super) struct Scrutiny<'a> {
    pub claim: &'a Claim,
    pub sentence: &'a str,
    /// The items that it is about.
    pub meant: Vec<&'a Item>,
    /// Its terms, less their names.
    pub terms: Vec<String>,
    /// What the owner says of those, and of no item in particular.
    pub known: Vec<Known>,
    pub asked: &'a [Claim],
    pub support: &'a Support,
}

impl Support {
    pub(super) fn case<'a>(
        &'a self,
        claim: &'a Claim,
        sentence: &'a str,
        items: &[usize],
        asked: &'a [Claim],
    ) -> Scrutiny<'a> {
        let meant: Vec<_> = items.iter().filter_map(|&item| self.item(item)).collect();
        let names: Vec<_> = meant.iter().flat_map(|item| meaning::terms(&item.name)).collect();
        let terms = claim.terms.iter().filter(|term| !names.contains(term)).cloned().collect();
        Scrutiny { claim, sentence, meant, terms, known: self.known(items), asked, support: self }
    }

    pub(super) fn item(&self, item: usize) -> Option<&Item> {
        self.extract.knowledge().items.get(item)
    }

    pub(super) fn statements(&self, meant: &[usize]) -> Vec<Statement> {
        let of_items = meant.iter().flat_map(|&item| self.extract.knowledge().statements_of(item));
        let is_general = |it: &Statement| it.item.is_none() && !self.extract.names_others(&it.text, meant);
        let shown = self.extract.statements().iter().filter(|it| meant.is_empty() || is_general(it));
        let lines = self.texts.iter().flat_map(|text| text.lines());
        let own = lines.map(|line| Statement { item: None, question: None, text: line.into() });
        of_items.chain(shown.cloned()).chain(own).collect()
    }

    pub(super) fn known(&self, meant: &[usize]) -> Vec<Known> {
        let mut known = Vec::new();
        for statement in self.statements(meant) {
            let (mut parts, question) = (claims(&statement.text), claims(statement.question.as_deref().unwrap_or("")));
            if let Some(is_yes) = parts.first().and_then(Claim::verdict) {
                parts.extend(question.iter().map(|part| part.answered(is_yes)));
            }
            let item = statement.item.and_then(|item| self.item(item));
            let mut name = meaning::terms(item.map_or(statement.question.as_deref().unwrap_or(""), |item| &item.name));
            let mut last_terms = Vec::new();
            for claim in parts.into_iter().filter(|it| it.states) {
                // In "helmet, price: 15", a clause without a value names what the next ones are about.
                if item.is_none() && claim.amounts.is_empty() && !claim.terms.is_empty() {
                    name.clone_from(&claim.terms);
                }
                // The value in "water resistant (40 minutes)" is that of the words before it.
                let before = std::mem::replace(&mut last_terms, claim.terms.clone());
                let is_aside = claim.terms.is_empty() && claim.text.starts_with('(');
                let name = if is_aside { [name.clone(), before].concat() } else { name.clone() };
                known.push(Known { claim, name, is_of_item: item.is_some() });
            }
        }
        known
    }
}
