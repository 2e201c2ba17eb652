//! Keeps the knowledge read until the owner changes it, and gives each turn its part.

use super::names::{Mention, Names, terms_of};
use super::read::KnowledgeReader;
use super::relevant::{self, General};
use super::{Knowledge, Statement, clause};
use crate::memory::Message;
use crate::rules::knowledge::{OF_SEVERAL, PRONOUN};
use crate::text;
use std::cell::RefCell;
use std::rc::Rc;

/// In bytes: what takes a few milliseconds to read.
const READ_AT_ONCE: usize = 4000;
/// How many messages back an item may have been named.
const REACH: usize = 30;

#[derive(Default)]
pub struct Library(RefCell<State>);

#[derive(Default)]
struct State {
    owner_knowledge: String,
    system_prompt: String,
    reader: Option<KnowledgeReader>,
    shelf: Rc<Shelf>,
    /// What was read before the last change, until that has been read.
    former: Rc<Shelf>,
}

#[derive(Default)]
struct Shelf {
    knowledge: Knowledge,
    names: Names,
    general: General,
    /// Every statement, where they all fit in a prompt.
    whole: Option<Vec<Statement>>,
}

/// The knowledge, and the part of it that bears on one turn.
#[derive(Clone, Default)]
pub struct Extract {
    shelf: Rc<Shelf>,
    named: Vec<usize>,
    subject: Vec<usize>,
    statements: Vec<Statement>,
}

impl Library {
    /// Does a few milliseconds of the reading that these texts need, and says whether they are ready.
    pub fn read_some(&self, owner_knowledge: &str, system_prompt: &str) -> bool {
        let mut state = self.0.borrow_mut();
        // Comparing a long text takes as long as a step, so it is left until the reading is done.
        let is_same = |state: &State| state.owner_knowledge == owner_knowledge && state.system_prompt == system_prompt;
        if state.owner_knowledge.len() == owner_knowledge.len() && !state.step() {
            return false;
        }
        if is_same(&state) {
            state.former = Rc::default();
            return true;
        }
        let former = if state.reader.is_some() { state.former.clone() } else { state.shelf.clone() };
        let (reader, shelf) = (Some(KnowledgeReader::new(owner_knowledge)), Rc::default());
        *state = State {
            owner_knowledge: owner_knowledge.into(),
            system_prompt: system_prompt.into(),
            reader,
            shelf,
            former,
        };
        state.step()
    }

    /// The knowledge as it was before the change that is being read.
    pub fn former(&self) -> Extract {
        Extract { shelf: self.0.borrow().former.clone(), ..Extract::default() }
    }

    /// What the knowledge has on a message that follows `history`.
    pub fn look_up(&self, owner_knowledge: &str, system_prompt: &str, message: &str, history: &[Message]) -> Extract {
        while !self.read_some(owner_knowledge, system_prompt) {}
        let shelf = self.0.borrow().shelf.clone();
        let recent = history.iter().skip(history.len().saturating_sub(REACH));
        let earlier = recent.fold(Vec::new(), |subject, said| shelf.follow(&said.text, subject).1);
        let (named, mut subject) = shelf.follow(message, earlier);
        if shelf.knowledge.items.len() == 1 {
            subject = vec![0];
        }
        let chosen = || relevant::chosen(&shelf.knowledge, &shelf.general, &subject, message);
        let statements = shelf.whole.clone().unwrap_or_else(chosen);
        Extract { shelf, named, subject, statements }
    }
}

impl State {
    /// Whether nothing is left to do.
    fn step(&mut self) -> bool {
        if self.reader.as_mut().is_some_and(|reader| !reader.read_some(READ_AT_ONCE)) {
            return false;
        }
        if let Some(reader) = self.reader.take() {
            let (knowledge, names) = reader.finish(&self.system_prompt);
            self.shelf =
                Rc::new(Shelf { whole: relevant::whole(&knowledge), knowledge, names, general: General::default() });
        }
        // An extract shares only a shelf that is ready.
        let Some(Shelf { knowledge, general, whole: None, .. }) = Rc::get_mut(&mut self.shelf) else { return true };
        let mut indexed = 0;
        while indexed < READ_AT_ONCE {
            let Some(length) = general.index_next(knowledge) else { return true };
            indexed += length;
        }
        false
    }
}

impl Shelf {
    /// The items that a message names, and those that the chat is about after it.
    fn follow(&self, message: &str, earlier: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        let mut mentions = self.names.mentions(message);
        if mentions.is_empty() {
            return (Vec::new(), earlier);
        }
        let points_back = !earlier.is_empty() && text::tokens(message).iter().any(|word| PRONOUN.has(word));
        // "The battery" of the drill in hand is not the listed "Makita 18V battery, 2 pack".
        let is_a_part = |mention: &Mention| match earlier.as_slice() {
            [item] if !mention.items.contains(item) => {
                let own: Vec<_> =
                    self.knowledge.statements_of(*item).iter().flat_map(|it| terms_of(&it.text)).collect();
                points_back || mention.terms.iter().all(|term| own.contains(term))
            }
            _ => false,
        };
        mentions
            .retain(|mention| mention.is_full || earlier.is_empty() || !(mention.is_in_passing || is_a_part(mention)));
        let mut named: Vec<_> = mentions.into_iter().flat_map(|mention| mention.items).collect();
        named.dedup();
        // After "the red lamp", "the lamp" is still that one.
        let is_same = earlier.len() < named.len() && earlier.iter().all(|item| named.contains(item));
        let subject = match earlier.is_empty() {
            false if named.is_empty() || is_same && !clause::has(message, OF_SEVERAL) => earlier,
            false if points_back && !earlier.iter().any(|item| named.contains(item)) => {
                [earlier, named.clone()].concat()
            }
            _ => named.clone(),
        };
        (named, subject)
    }
}

impl Extract {
    pub fn knowledge(&self) -> &Knowledge {
        &self.shelf.knowledge
    }

    /// The items that the message itself names best.
    pub fn named(&self) -> &[usize] {
        &self.named
    }

    /// The items that the chat is about: those named, else those last named, else the only one.
    /// "Does it come with a helmet?" is about both, and the earlier one comes first.
    pub fn subject(&self) -> &[usize] {
        &self.subject
    }

    /// What a prompt gets: each item's statements in the owner's order, and then the general ones.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// Whether the statements are all of the knowledge, and so the same for every turn.
    pub fn is_whole(&self) -> bool {
        self.shelf.whole.is_some()
    }

    /// The items that any text names best, in order.
    pub fn items_in(&self, text: &str) -> Vec<usize> {
        self.shelf.names.items_in(text)
    }

    /// Whether the text names some items, and none of these.
    pub fn names_others(&self, text: &str, items: &[usize]) -> bool {
        let named = self.items_in(text);
        !named.is_empty() && !items.is_empty() && !items.iter().any(|item| named.binary_search(item).is_ok())
    }
}
