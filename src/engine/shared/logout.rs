//! Some logouts delete the page's IndexedDB, and with it the off switch and who has opted out.

use super::Shared;
use crate::contact::{Mute, Spellings, Standing};
use crate::json;
use crate::store::{Kind, Record};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In localStorage: a copy of each mute, with the id of its spellings, under the id of its standing.
const MUTES: &str = "muted";
type Mutes = BTreeMap<String, (Mute, String)>;

/// The database was found deleted, and the owner has not turned replies on since.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::engine) struct Deleted(pub bool);

impl Record for Deleted {
    const KIND: Kind = Kind("deleted");
}

impl Shared {
    fn copied_mutes(&self) -> Mutes {
        let text = self.store.page_storage().get(MUTES).ok().flatten().unwrap_or_default();
        json::parse(&text).and_then(|mutes| json::from_value(&mutes)).unwrap_or_default()
    }

    /// The copy of a mute on any of these spellings, where the database may have lost the mute itself.
    pub(super) fn lost_mute(&self, spellings: &str) -> Option<Mute> {
        let copies = self.store.has_lost_a_page().then(|| self.copied_mutes())?;
        copies.into_values().find_map(|(muted, other)| (other == spellings).then_some(muted))
    }

    pub(super) fn copy_mute(&self, id: &str, spellings: &str, muted: Option<Mute>) {
        if !self.store.progress.uses_database() {
            return;
        }
        let (mut mutes, storage) = (self.copied_mutes(), self.store.page_storage());
        mutes.retain(|_, (_, other)| muted.is_some() || other != spellings);
        mutes.extend(muted.map(|muted| (id.to_owned(), (muted, spellings.to_owned()))));
        let _replies_are_off_without_it = match mutes.is_empty() {
            true => storage.remove(MUTES),
            false => storage.set(MUTES, &json::to_value(&mutes).to_string()),
        };
    }

    /// Copies the mutes of a store that has no copy, as after an upgrade.
    pub(super) fn copy_all_mutes(&self) {
        if !self.copied_mutes().is_empty() {
            return;
        }
        for (group, Spellings(ids)) in self.store.scan() {
            for id in ids {
                let muted = self.store.get::<Standing>(&id).muted;
                muted.into_iter().for_each(|muted| self.copy_mute(&id, &group, Some(muted)));
            }
        }
    }

    pub(in crate::engine) fn restore_mutes(&self) {
        for (id, (muted, spellings)) in self.copied_mutes() {
            self.update(&id, |standing: &mut Standing| standing.muted = Some(muted));
            self.update(&spellings, |Spellings(ids)| ids.push(id));
        }
    }
}
