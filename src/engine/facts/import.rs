//! Adds what an imported file knows about a contact. Where both have a value, this browser's stays.

use super::secrets::Secret;
use super::{Books, Facts};
use crate::contact::{Notes, Summary};
use crate::engine::RecordsError;
use crate::engine::shared::Tidy;
use crate::facts::book::{Fact, FactBook, MAX_FACTS};
use crate::facts::vault::VaultState;
use crate::facts::withheld::Marks;
use crate::profile::{Case, Casebook};
use crate::store::{Author, StoreError};
use std::collections::HashMap;

pub(in crate::engine) struct ImportedFacts {
    pub notes: Option<Notes>,
    pub summary: Option<Summary>,
    pub marks: Option<Marks>,
    pub cases: Option<Casebook>,
    pub facts: Option<FactBook>,
}

impl Facts {
    /// Says whether the notes were joined to notes that were here, and gives what is left for [`Self::encrypt`].
    pub(in crate::engine) fn import(
        &self,
        contact: &str,
        theirs: ImportedFacts,
    ) -> Result<(bool, Vec<Secret>), RecordsError> {
        let is_joined = theirs.notes.map_or(Ok(false), |notes| self.merge_notes(contact, notes))?;
        if let Some(mut summary) = theirs.summary.filter(|_| self.summary(contact).is_empty()) {
            summary.tidy(self.shared.expired_before());
            self.shared.save(contact, &summary)?;
        }
        let our_marks: Marks = self.shared.store.get(contact);
        if let Some(marks) = theirs.marks {
            self.shared.update(contact, |ours: &mut Marks| ours.merge(marks));
        }
        if theirs.cases.is_none() && theirs.facts.is_none() {
            return Ok((is_joined, Vec::new()));
        }
        let mut ours = self.books(contact);
        let new_ids = merge_cases(&mut ours.cases, theirs.cases.unwrap_or_default());
        for mut fact in theirs.facts.unwrap_or_default().0 {
            fact.case_id = fact.case_id.map(|old| new_ids.get(&old).copied().unwrap_or(old));
            if ours.facts.get(fact.case_id, &fact.key).is_none() && !our_marks.has_deleted(&fact) {
                ours.facts.0.push(fact);
            }
        }
        if ours.facts.0.len() > MAX_FACTS {
            return Err(RecordsError::TooManyFacts);
        }
        let secrets = self.write(contact, ours, Author::Owner)?;
        if secrets.is_empty() || self.can_encrypt() {
            Ok((is_joined, secrets))
        } else {
            Err(RecordsError::SensitiveCase)
        }
    }

    /// Says whether the contact has something locked. Only the next unlock can open what came encrypted.
    pub(in crate::engine) fn lock_for_imported(&self, contact: &str) -> bool {
        let Books { cases, facts } = self.books(contact);
        let has_locked = facts.0.iter().any(Fact::is_locked) || cases.cases.iter().any(Case::is_locked);
        if has_locked && self.vault_state() == VaultState::Unlocked {
            self.lock();
        }
        has_locked
    }

    fn merge_notes(&self, contact: &str, theirs: Notes) -> Result<bool, StoreError> {
        let mut ours: Notes = self.shared.store.get(contact);
        let (before, known) = (ours.length(), ours.facts.clone());
        if !ours.notes.contains(&theirs.notes) {
            ours.notes = if ours.notes.is_empty() { theirs.notes } else { format!("{}\n{}", ours.notes, theirs.notes) };
        }
        ours.facts.extend(theirs.facts.into_iter().filter(|fact| !known.contains(fact)));
        let is_joined = ours.last_updated > 0 && ours.length() > before;
        self.shared.save(contact, &Notes { last_updated: ours.last_updated.max(theirs.last_updated), ..ours })?;
        Ok(is_joined)
    }
}

/// Gives each case's id here by its id in the file, since another case may have had that.
fn merge_cases(ours: &mut Casebook, theirs: Casebook) -> HashMap<u32, u32> {
    let mut new_ids = HashMap::new();
    if *ours == Casebook::default() {
        *ours = theirs;
        return new_ids;
    }
    for case in theirs.cases {
        let is_same = |known: &&Case| {
            let is_unreadable = (known.is_locked() || case.is_locked()) && known.case_type == case.case_type;
            known.created_at == case.created_at && (known.id == case.id || known.title == case.title || is_unreadable)
        };
        let known = ours.cases.iter().find(is_same).map(|known| known.id);
        new_ids.entry(case.id).or_insert(known.unwrap_or(ours.last_id.saturating_add(1)));
        if known.is_none() {
            ours.last_id = ours.last_id.saturating_add(1);
            ours.cases.push(Case { id: ours.last_id, ..case });
        }
    }
    new_ids
}
