//! Notices that the host's history of a contact, or its whole store, is no longer the one that the brain knew.

use super::Shared;
use crate::contact::Standing;
use crate::contact::{CONTACT_KINDS, Notes};
use crate::facts::book::FactBook;
use crate::memory::Message;
use crate::memory::history::{Log, mark_of};
use crate::memory::host::HostHistory;
use crate::store::{Kind, Record};
use crate::time::Millis;
use serde::{Deserialize, Serialize};

/// The host keeps this many messages per contact.
const HOST_CAPACITY: usize = 100;
const ID: &str = "store";
/// A key in the page's storage. When it is gone, the page has cleared that storage.
const WITNESS: &str = "witness";

/// What is known of the host's store as a whole.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HostStore {
    /// When it was last found wiped.
    pub wiped_at: Option<Millis>,
    /// The owner has since said that the account is the same.
    pub restored: bool,
    /// Since then it has had contacts.
    filled: bool,
    witnessed: bool,
}

impl Record for HostStore {
    const KIND: Kind = Kind("host");
}

impl Shared {
    pub(in crate::engine) fn host_store(&self) -> HostStore {
        self.store.get(ID)
    }

    /// [`Self::host_store`], after writing down a wipe that shows now.
    pub(in crate::engine) fn look_for_wipe(&self, history: &HostHistory, standing: Standing) -> HostStore {
        let known = self.host_store();
        let was_filled = known.filled || standing.in_host && standing.last_wipe == known.wiped_at;
        let was_cleared = known.witnessed && self.store.page_storage().get(WITNESS) == Ok(None);
        if was_filled && self.is_gone(history) || was_cleared { self.note_wipe() } else { known }
    }

    fn is_gone(&self, history: &HostHistory) -> bool {
        match history {
            HostHistory::NoStore => true,
            // Deleting the only contact empties it too.
            HostHistory::Emptied => self.known_in_host().nth(1).is_some(),
            _ => false,
        }
    }

    /// What [`Self::look_for_wipe`] needs of the host's store, found once for a whole list of contacts.
    pub(in crate::engine) fn history_of_nobody(&self) -> HostHistory {
        if self.is_gone(&self.surroundings.history("")) { HostHistory::NoStore } else { HostHistory::Absent }
    }

    /// The standings of those whom the host had when they were last looked at.
    fn known_in_host(&self) -> impl Iterator<Item = (String, Standing)> {
        self.store.scan_mentioning("\"inHost\":true")
    }

    /// Whether the host has none of the contacts that it had beside this one: the next account has begun to fill it.
    fn has_lost_the_others(&self, contact: &str, standing: Standing) -> bool {
        let was_there = |it: Standing| it.in_host && it.last_wipe == self.host_store().wiped_at;
        if self
            .surroundings
            .contacts()
            .iter()
            .any(|name| name != contact && was_there(self.store.get(&Standing::id(name))))
        {
            return false;
        }
        let others = self.known_in_host().filter(|(id, other)| *id != Standing::id(contact) && was_there(*other));
        // One chat that is gone may only have been deleted.
        others.take(2).count() + usize::from(was_there(standing)) > 1
    }

    fn note_wipe(&self) -> HostStore {
        let after_the_last = self.host_store().wiped_at.map_or(0, |at| at.saturating_add(1));
        let wiped = HostStore { wiped_at: Some(after_the_last.max(self.now() - 1)), ..HostStore::default() };
        self.keep(ID, &wiped);
        self.events.changed();
        wiped
    }

    pub(in crate::engine) fn accept_wipe(&self) {
        self.keep(ID, &HostStore { restored: true, ..self.host_store() });
    }

    /// Stores what [`Self::follow_host`] made of the standing, and what it takes to notice the next wipe.
    pub(in crate::engine) fn keep_standing(&self, contact: &str, standing: &Standing) {
        if !self.store.progress.is_loaded() {
            return;
        }
        self.keep(&Standing::id(contact), standing);
        let known = self.host_store();
        let witnessed = known.witnessed
            || self.surroundings.records_history() && self.store.page_storage().set(WITNESS, "1").is_ok();
        self.keep(ID, &HostStore { filled: known.filled || standing.in_host, witnessed, ..known });
    }

    /// Gives the host's messages that were not forgotten, and says whether `log` belongs to a chat that the host no longer
    /// has. What the brain knew until then is shelved, and comes back if that chat does.
    pub(in crate::engine) fn follow_host(
        &self,
        contact: &str,
        standing: &mut Standing,
        history: HostHistory,
        log: &Log,
    ) -> (Vec<Message>, bool) {
        // With nothing to compare it to, any history would pass for the one that was known.
        if !self.store.progress.is_loaded() {
            return (Vec::new(), false);
        }
        let (now, mut store) = (self.now(), self.look_for_wipe(&history, *standing));
        let mut host = if let HostHistory::Found(messages) = history { messages } else { Vec::new() };
        if host.iter().all(|message| message.timestamp <= now) {
            // A time from a clock that was ahead would hide what is yet to be written.
            standing.forgotten = standing.forgotten.map(|until| until.min(now));
        }
        host.retain(|message| standing.forgotten.is_none_or(|until| message.timestamp > until));
        let has = |mark: Option<(Millis, u32)>| host.iter().rev().any(|message| Some(mark_of(message)) == mark);
        let is_same_chat = || has(log.mark()) || !log.clone().catch_up(&host).sent.is_empty();
        let may_be_replaced = match standing.in_host {
            true => log.mark().is_some() && !is_same_chat(),
            false => standing.shelved.is_none() && self.has_a_past(contact, *standing),
        };
        if store.filled && may_be_replaced && self.has_lost_the_others(contact, *standing) {
            store = self.note_wipe();
        }
        let wipe = store
            .wiped_at
            .filter(|&at| Some(at) != standing.last_wipe && self.knew_by(contact, *standing, at) && !is_same_chat());

        let oldest = host.iter().map(|message| message.timestamp).min();
        let (deleted, is_anothers) = match (oldest, log.mark()) {
            (None, _) => (standing.in_host.then_some(now - 1), false),
            (Some(oldest), Some((seen, _))) if oldest > seen => {
                ((host.len() < HOST_CAPACITY).then_some(oldest - 1), false)
            }
            // It goes back to before our last look, and lacks what we saw then.
            (Some(_), Some((_, words))) if host.iter().rev().all(|it| mark_of(it).1 != words) => (Some(now - 1), true),
            _ => (None, false),
        };
        let until = wipe.filter(|_| !is_anothers).or(deleted);
        if standing.shelved.is_some() && has(standing.proof) && log.mark().is_none() {
            standing.unshelve();
        } else if until.is_some() && !(wipe.is_some() && store.restored) {
            // Once two chats are hidden, the return of one must not bring back the other.
            standing.proof = log.mark().filter(|_| standing.shelved.is_none());
            standing.shelved = until.max(standing.shelved);
            standing.wiped |= wipe.is_some() || is_anothers;
        }
        (standing.in_host, standing.last_wipe) = (!host.is_empty(), store.wiped_at);
        (host, until.is_some())
    }

    /// Whether there is more to the contact than a chat that began in this page.
    fn has_a_past(&self, contact: &str, standing: Standing) -> bool {
        let is_stored = |kind: &Kind| self.store.written_at(*kind, contact).is_some();
        [Notes::KIND, FactBook::KIND].iter().any(is_stored)
            || self.knew_by(contact, standing, self.date_of(self.started) - 2)
    }

    /// Whether the brain had anything on the contact at this time.
    pub(in crate::engine) fn knew_by(&self, contact: &str, standing: Standing, time: Millis) -> bool {
        let is_older = |kind: &Kind| self.store.written_at(*kind, contact).is_some_and(|at| at <= time + 1);
        standing.in_host || standing.imported || CONTACT_KINDS.iter().any(is_older)
    }
}
