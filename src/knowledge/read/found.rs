//! The knowledge while it is being read.

use super::offer::is_bare_name;
use crate::knowledge::names::{Names, terms_of};
use crate::knowledge::{Aside, Item, Knowledge, Stock, hours};
use crate::text;
use std::collections::HashMap;

/// How much of an unread line the owner is shown.
const LONGEST_UNREAD: usize = 300;

#[derive(Default)]
pub struct Gathered {
    pub knowledge: Knowledge,
    pub names: Names,
    /// The items that have each name, in lower case.
    pub by_name: HashMap<String, Vec<usize>>,
}

impl Gathered {
    pub fn add(&mut self, item: Item) -> usize {
        let place = self.knowledge.items.len();
        self.names.push(&item.name);
        self.by_name.entry(item.name.to_lowercase()).or_default().push(place);
        self.knowledge.items.push(item);
        place
    }

    pub fn item(&mut self, place: usize) -> Option<&mut Item> {
        self.knowledge.items.get_mut(place)
    }

    /// The items that the owner may mean by a name. `Lamp #2` is the second of those called `Lamp`.
    pub fn called(&self, name: &str) -> Vec<usize> {
        let name = name.to_lowercase();
        let numbered = name.rsplit_once(" #").and_then(|(name, number)| {
            Some(vec![*self.by_name.get(name)?.get(number.parse::<usize>().ok()?.checked_sub(1)?)?])
        });
        self.by_name.get(&name).cloned().or(numbered).unwrap_or_else(|| {
            // "The blue lamp" is not the red one.
            let wanted = terms_of(&name);
            let has_every_word = |item: &Item| {
                let variants = item.variants.iter().map(|variant| &variant.name);
                let own: Vec<_> = [&item.name].into_iter().chain(variants).flat_map(|it| terms_of(it)).collect();
                wanted.iter().all(|term| own.contains(term))
            };
            let named = self.names.items_in(&name).into_iter();
            named.filter(|&at| self.knowledge.items.get(at).is_some_and(has_every_word)).take(20).collect()
        })
    }

    pub fn leave_unread(&mut self, text: &str, cause: impl Into<String>) {
        self.knowledge.unread.push(Aside::new(text::clip(&text::one_line(text), LONGEST_UNREAD), cause));
    }

    /// Adds what a system prompt says, where the knowledge does not say it. None of its sentences is kept.
    pub fn take_values(&mut self, prompt: Knowledge) {
        for mut item in prompt.items {
            item.sentences.clear();
            item.variants.retain(|variant| is_bare_name(&variant.name));
            if !is_bare_name(&item.name) || item.prices().next().is_none() && item.stock == Stock::Listed {
                continue;
            }
            match self.called(&item.name).first().and_then(|&known| self.item(known)) {
                Some(known) if known.prices().next().is_none() => {
                    (known.price, known.variants) = (item.price, item.variants)
                }
                Some(_) => {}
                None => drop(self.add(item)),
            }
        }
        if self.knowledge.hours.is_empty() {
            for mut opening in prompt.hours {
                opening.written = hours::rendered(&opening);
                self.knowledge.sentences.push(opening.written.clone());
                self.knowledge.hours.push(opening);
            }
        }
    }
}
