//! The part of the owner's knowledge that bears on one turn.

use super::entries;
use crate::memory::recall::{Index, terms};
use crate::memory::{Message, Speaker};
use crate::rules::knowledge::SUBJECT;
use crate::text;
use std::cell::RefCell;
use std::rc::Rc;

/// In bytes. Up to here, knowledge is cheaper cached whole in the system message than looked up for each turn.
const LONGEST_SHORT: usize = 3000;
/// How many entries the message may bring into a prompt, and how many the turns before it may.
const FOR_MESSAGE: usize = 6;
const FOR_EARLIER_TURNS: usize = 2;
const EARLIER_TURNS: usize = 4;
/// How much of each text is read for its subject.
const LONGEST_QUERY: usize = 600;
const INDEXED_AT_ONCE: usize = 1000;

#[derive(Default)]
struct Indexed {
    source: String,
    entries: Vec<String>,
    /// Short knowledge needs none.
    index: Option<Index>,
}

/// Keeps the knowledge indexed until the owner changes it.
#[derive(Default)]
pub struct IndexCache(RefCell<Rc<Indexed>>);

#[derive(Clone, Default)]
pub struct Excerpt {
    knowledge: Rc<Indexed>,
    /// One entry a line.
    retrieved: String,
}

impl IndexCache {
    /// Does a few milliseconds of the work that `knowledge` needs, and says whether it is ready.
    pub fn index_some(&self, knowledge: &str) -> bool {
        let mut indexed = self.0.borrow_mut();
        if indexed.source != knowledge {
            *indexed = Rc::new(Indexed::of(knowledge));
            return indexed.index.is_none();
        }
        // An excerpt shares only knowledge that is ready.
        let Some(Indexed { entries, index: Some(index), .. }) = Rc::get_mut(&mut indexed) else { return true };
        for entry in entries.iter().skip(index.count()).take(INDEXED_AT_ONCE) {
            index.push(&Message::new(Speaker::Me, entry, 0));
        }
        index.count() == entries.len()
    }

    /// What `knowledge` has on a message that follows `history`.
    pub fn look_up(&self, knowledge: &str, message: &str, history: &[Message]) -> Excerpt {
        while !self.index_some(knowledge) {}
        let knowledge = self.0.borrow().clone();
        let earlier: Vec<_> = history.iter().rev().take(EARLIER_TURNS).map(|turn| turn.text.as_str()).collect();
        let retrieved = knowledge.retrieve(message, &earlier).join("\n");
        Excerpt { knowledge, retrieved }
    }
}

impl Excerpt {
    /// All of the knowledge where it is short, and else nothing.
    pub fn standing(&self) -> &str {
        if self.is_long() { "" } else { &self.knowledge.source }
    }

    /// The entries of long knowledge that bear on this turn.
    pub fn retrieved(&self) -> &str {
        &self.retrieved
    }

    /// What the model is shown, in one place or the other.
    pub fn text(&self) -> &str {
        if self.is_long() { self.retrieved() } else { self.standing() }
    }

    pub fn is_long(&self) -> bool {
        self.knowledge.index.is_some()
    }

    /// Whether the owner has supplied any knowledge at all.
    pub fn is_set(&self) -> bool {
        !self.knowledge.entries.is_empty()
    }

    /// The entries that a draft is held against: those that the model was shown, and those that the draft names.
    pub fn entries_for(&self, draft: &str) -> Vec<&str> {
        if !self.is_long() {
            return self.knowledge.entries.iter().map(String::as_str).collect();
        }
        let mut entries: Vec<_> = self.retrieved.lines().collect();
        let named = self.knowledge.retrieve(draft, &[]);
        entries.extend(named.into_iter().filter(|named| !self.retrieved.lines().any(|shown| shown == *named)));
        entries
    }
}

impl Indexed {
    fn of(source: &str) -> Self {
        let index = (source.len() > LONGEST_SHORT).then(Index::default);
        Self { source: source.into(), entries: entries(source), index }
    }

    /// `earlier` is newest first.
    fn retrieve(&self, message: &str, earlier: &[&str]) -> Vec<&str> {
        let Some(index) = &self.index else { return Vec::new() };
        let before: Vec<_> = earlier.iter().flat_map(|turn| subjects(turn)).collect();
        // "Is it still there?" names nothing, and "is it red?" too little, so the item last spoken of comes too.
        let last_named = earlier.iter().map(|turn| index.cover(&subjects(turn), &before, FOR_EARLIER_TURNS));
        let last_named = last_named.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        // Read as one, "the red lamp and the blue desk" would match a blue lamp as well.
        let things: Vec<_> = text::clip(message, LONGEST_QUERY).split(" and ").map(subjects).collect();
        let mut positions = Vec::new();
        for thing in if things.iter().all(|it| it.len() > 1) { things } else { vec![subjects(message)] } {
            let found = index.cover(&thing, &before, FOR_MESSAGE - positions.len());
            positions.extend(found.into_iter().filter(|at| !positions.contains(at)).collect::<Vec<_>>());
        }
        positions.extend(last_named.into_iter().filter(|at| !positions.contains(at)).collect::<Vec<_>>());
        positions.iter().filter_map(|&at| Some(self.entries.get(at)?.as_str())).collect()
    }
}

/// Each thing that a text speaks of, as the terms under which the owner may have written of it.
fn subjects(text: &str) -> Vec<Vec<String>> {
    let mut subjects = Vec::new();
    for word in terms::words(text::clip(text, LONGEST_QUERY)) {
        let subject = match SUBJECT.get(&word) {
            Some(name) => SUBJECT.rows().filter(|row| row.1 == name).filter_map(|row| terms::term(row.0)).collect(),
            None => Vec::from_iter(terms::term(&word).filter(|term| !terms::is_light(&word, term))),
        };
        if !subject.is_empty() && !subjects.contains(&subject) {
            subjects.push(subject);
        }
    }
    subjects
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shop() -> String {
        let listings = (0..400).map(|n| format!("Widget W{n}, {}, ${}\n", ["red", "blue", "green"][n % 3], n + 10));
        listings.collect::<String>()
            + "Oak desk, $90\nBrass lamp, $15\nCollection only.\nMon-Fri 9 to 5\nClosed on Sundays"
    }

    #[test]
    fn long_knowledge_gives_the_entries_that_a_message_names() {
        let (cache, shop) = (IndexCache::default(), shop());
        let retrieved = |message| cache.look_up(&shop, message, &[]).text().to_owned();
        assert_eq!(retrieved("how much is the widget w77?"), "Widget W77, green, $87");
        assert_eq!(retrieved("price of the oak desk and a lamp, and do you ship?").lines().count(), 3);
        assert_eq!(retrieved("are you open tomorrow?").lines().count(), 2);
        assert_eq!(retrieved("hey, how are you?"), "");
    }

    #[test]
    fn a_follow_up_keeps_the_item_of_the_last_turns() {
        let history = [Message::new(Speaker::Them, "got the W200?", 0), Message::new(Speaker::Me, "Yes!", 0)];
        for message in ["how much?", "is it red?"] {
            assert!(IndexCache::default().look_up(&shop(), message, &history).text().contains("W200"), "{message}");
        }
    }

    #[test]
    fn the_name_of_a_column_brings_no_other_rows() {
        let table = (0..400).fold("Item,Price".to_owned(), |rows, n| format!("{rows}\nLamp L{n},$9"));
        let history = [Message::new(Speaker::Them, "got the lamp L200?", 0)];
        assert_eq!(IndexCache::default().look_up(&table, "and the price?", &history).text(), "Lamp L200; Price: $9");
    }

    #[test]
    fn knowledge_is_indexed_once_for_each_change() {
        let cache = IndexCache::default();
        let [first, second] = ["lamp?", "desk?"].map(|message| cache.look_up(&shop(), message, &[]));
        assert!(Rc::ptr_eq(&first.knowledge, &second.knowledge));
        assert_eq!(cache.look_up("Lamp $20", "desk?", &[]).standing(), "Lamp $20");
    }

    #[test]
    fn two_items_are_looked_up_one_by_one() {
        let knowledge = format!("{}\nOak sofa $1\nOak rug $2\nPine sofa $3\nPine rug $4", shop());
        let retrieved = |message| IndexCache::default().look_up(&knowledge, message, &[]).text().to_owned();
        assert_eq!(retrieved("how much for the oak sofa and the pine rug?"), "Oak sofa $1\nPine rug $4");
        assert_eq!(retrieved("is the pine sofa there?"), "Pine sofa $3");
    }
}
