//! What a prompt may hold about a contact.

use super::Facts;
use crate::contact::{Notes, Standing, Summary};
use crate::facts::book::{Fact, FactSource};
use crate::facts::withheld::Withheld;

/// It has nothing that is locked, deleted, expired, or from before the host deleted the contact.
pub struct Dossier {
    pub notes: Notes,
    /// Those about the contact. A profile asks for the cases' own.
    pub facts: Vec<Fact>,
    pub summary: String,
    /// A newer one, which takes over when the prompt's history next drops a block.
    pub next_summary: Option<String>,
    /// What messages must lose for the same to be true of them.
    pub withheld: Withheld,
}

impl Dossier {
    /// The notes and facts, as lines.
    pub fn lines(&self) -> Vec<String> {
        let learned = self.facts.iter().map(|fact| format!("{}: {}", fact.key.replace('_', " "), fact.value));
        let written = [&self.notes.notes].into_iter().chain(&self.notes.facts).filter(|it| !it.is_empty());
        written.cloned().chain(learned).collect()
    }
}

impl Facts {
    pub(in crate::engine) fn known(&self, contact: &str, standing: Standing) -> Dossier {
        let is_shelved = |by_owner: bool, at| if by_owner { standing.hides_owners(at) } else { standing.hides(at) };
        let is_usable =
            |fact: &&Fact| !fact.is_locked() && !is_shelved(fact.source == FactSource::Owner, fact.updated_at);
        let (notes, summary): (Notes, Summary) = (self.shared.store.get(contact), self.shared.store.get(contact));
        // The owner's summary has no time of its own.
        let is_hidden = is_shelved(summary.by_owner, if summary.by_owner { 0 } else { summary.through });
        let withheld = self.withheld(contact);
        let shown = |text: &str| if is_hidden { String::new() } else { withheld.summary(text) };
        Dossier {
            notes: if is_shelved(true, notes.last_updated) { Notes::default() } else { notes.within_limit() },
            facts: self.books(contact).facts.of(None).filter(is_usable).cloned().collect(),
            summary: shown(&summary.text),
            next_summary: summary.next.as_deref().map(shown),
            withheld,
        }
    }
}
