//! Works out which of the owner's items a fragment of a draft is about.

use super::fragment::Fragment;
use super::listing::Listing;
use crate::rules::amounts::NAMES_A_THING;
use crate::rules::claims::STANDS_FOR_NOUN;

/// What a word of an item's name is worth, if it is a noun, the head noun, or a detail such as its colour.
const NOUN: usize = 3;
const HEAD: usize = 4;
const DETAIL: usize = 1;

/// A draft in its place in the chat, and what the owner supplied.
pub struct Exchange<'a> {
    pub draft: &'a [Fragment],
    pub message: &'a [Fragment],
    /// The turns before the message, newest first.
    pub earlier: &'a [Vec<Fragment>],
    pub listings: &'a [Listing],
    /// The owner has more listings than were looked up.
    pub has_more: bool,
}

impl<'a> Exchange<'a> {
    /// What is on sale, as opposed to delivery and the like.
    pub fn items(&self) -> Vec<&'a Listing> {
        self.listings.iter().filter(|listing| listing.is_item() && !listing.is_service).collect()
    }

    /// The items that the draft's fragment at this place may mean. Its own words count first, then those before it,
    /// then the message's, and the earlier turns' only where those name nothing. It is empty where the fragment is
    /// about some other thing.
    pub fn meant(&self, at: usize) -> Vec<&'a Listing> {
        let mut items = self.items();
        let (before, rest) = self.draft.split_at_checked(at).unwrap_or_default();
        let own = rest.get(..1).unwrap_or_default();
        let mut is_named = narrow(&mut items, own);
        for part in before.iter().rev() {
            is_named |= narrow(&mut items, std::slice::from_ref(part));
        }
        let questions: Vec<_> = self.message.iter().filter(|part| part.asks).cloned().collect();
        is_named |= narrow(&mut items, &questions) || narrow(&mut items, self.message);
        // With one item, any other word for it will do: the owner's "furniture" is the contact's "couch".
        let names_another =
            |part: &Fragment| part.words.find(NAMES_A_THING).is_some_and(|at| names_after(part, at.end));
        if !is_named && (items.len() > 1 || self.has_more) && own.iter().chain(&questions).any(names_another) {
            // "The frame" is no other thing where an item is described as having one.
            let is_described = |item: &Listing, noun| item.fragments.iter().any(|part| part.nouns.contains(noun));
            let is_a_part_of = |item: &Listing| {
                own.iter().any(|part| !part.nouns.is_empty() && part.nouns.iter().all(|noun| is_described(item, noun)))
            };
            items.retain(|item| item.name.is_empty() || is_a_part_of(item));
        }
        for turn in self.earlier {
            is_named = is_named || narrow(&mut items, turn);
        }
        items
    }

    /// Whether the fragment has a noun of some item's name.
    pub fn names_an_item(&self, part: &Fragment) -> bool {
        narrow(&mut self.items(), std::slice::from_ref(part))
    }
}

/// Whether one of the two words from this place on is a noun.
fn names_after(part: &Fragment, at: usize) -> bool {
    part.nouns_from(at, 2).iter().any(|noun| noun.starts_with(char::is_alphabetic))
}

/// Keeps the items that some fragment names best and those that have no name, and says whether any was named.
pub fn narrow(items: &mut Vec<&Listing>, parts: &[Fragment]) -> bool {
    let mut is_kept = vec![false; items.len()];
    for part in parts {
        let (terms, nouns) = (&part.terms, &part.nouns);
        let worth = |item: &Listing, term: &String| match item.name.contains(term) {
            false => 0,
            true if item.head.as_ref() == Some(term) => HEAD,
            true if nouns.contains(term) => NOUN,
            true => DETAIL,
        };
        // A colour alone names nothing in "it's blue", and does in "the blue one".
        let least = if part.words.has(STANDS_FOR_NOUN) { DETAIL } else { NOUN };
        let is_named = items.iter().any(|item| terms.iter().any(|term| worth(item, term) >= least));
        let scores: Vec<usize> = items.iter().map(|item| terms.iter().map(|term| worth(item, term)).sum()).collect();
        let highest = scores.iter().max();
        for (is_kept, score) in is_kept.iter_mut().zip(&scores) {
            *is_kept |= is_named && Some(score) == highest;
        }
    }
    let is_named = is_kept.contains(&true);
    let mut is_kept = is_kept.into_iter();
    items.retain(|item| is_kept.next() == Some(true) || !is_named || item.name.is_empty());
    is_named
}
