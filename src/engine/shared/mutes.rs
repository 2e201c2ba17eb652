//! Mutes and the deny list, which cover every spelling of a name. Nothing else is ever shared between spellings.

use super::Shared;
use crate::contact::Chat;
use crate::contact::{Mute, Spellings, Standing, bare_name};
use crate::store::{Record, StoreError};

impl Shared {
    pub(in crate::engine) fn standing(&self, contact: &str) -> Standing {
        let id = Standing::id(contact);
        let mut standing: Standing = self.store.get(&id);
        if self.store.is_unreadable(Standing::KIND, &id) {
            standing.muted = Some(Mute::Paused);
        } else if standing.muted.is_none() {
            let group = self.spellings_id(contact);
            let Spellings(others) = self.store.get(&group);
            let muted_as = others.iter().find_map(|other| self.store.get::<Standing>(other).muted);
            standing.muted_as = muted_as.or_else(|| self.lost_mute(&group));
        }
        standing
    }

    /// Fails while it cannot be known whether the contact has opted out.
    pub fn check_readable(&self, contact: &str) -> Result<(), StoreError> {
        let readable = self.store.check_readable(Standing::KIND, &Standing::id(contact));
        readable.map_err(|cause| StoreError::OptOutsUnknown(cause.into()))
    }

    /// Lifting a mute lifts it from every spelling.
    pub fn set_mute(&self, contact: &str, muted: Option<Mute>) {
        self.store.refresh();
        let (id, group) = (Standing::id(contact), self.spellings_id(contact));
        let Spellings(mut ids) = self.store.get(&group);
        ids.retain(|other| *other != id);
        ids.push(id.clone());
        for changed in ids.iter().filter(|other| muted.is_none() || **other == id) {
            self.keep(changed, &Standing { muted, ..self.store.get(changed) });
        }
        self.copy_mute(&id, &group, muted);
        ids.retain(|_| muted.is_some());
        self.keep(&group, &Spellings(ids));
    }

    pub fn is_denied(&self, contact: &str) -> bool {
        let name = bare_name(contact);
        self.settings().deny_list.iter().any(|denied| bare_name(denied) == name)
    }

    /// Format 1 filed a mute under one spelling, and kept the contact's words in a chat's tracker.
    pub(super) async fn finish_migration(&self) {
        for (count, contact) in self.store.take_migrated().iter().enumerate() {
            if let Some(muted) = self.store.get::<Standing>(&Standing::id(contact)).muted {
                self.set_mute(contact, Some(muted));
            }
            self.update(contact, |_: &mut Chat| ());
            if count % 50 == 49 {
                self.pause().await;
            }
        }
        self.copy_all_mutes();
    }

    fn spellings_id(&self, contact: &str) -> String {
        Standing::id(&bare_name(contact))
    }
}
