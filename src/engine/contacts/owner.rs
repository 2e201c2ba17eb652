//! What the owner does to a contact: write to them, pause, restore, purge and forget.

use super::{Contacts, PAUSED};
use crate::code::Code;
use crate::contact::{CONTACT_KINDS, Contact, InboxItem, Mute, Standing};
use crate::engine::DataError;
use crate::json::Value;
use crate::memory::host::HostHistory;
use crate::port::{ArchiveAsk, Ask, NEVER};
use crate::store::{Author, Kind};
use crate::time::{DAY, Millis};

/// The owner is offered to restore everything for this long after a wipe.
const WIPE_IS_NEWS: Millis = 7 * DAY;

impl Contacts {
    /// The owner wrote in the chat, which answers all that waited.
    pub fn record_owner_message(&self, name: &str, text: &str) {
        self.note_owner_message(name, text, |contact| drop(contact.clear(|_| true)));
    }

    /// `settle` takes out of the inbox what the message answers.
    pub(in crate::engine) fn note_owner_message(&self, name: &str, text: &str, settle: impl FnOnce(&mut Contact)) {
        self.sync_and(name, |contact| {
            contact.note_owner_wrote(text, self.latest_conversation(name).as_deref());
            settle(contact);
        });
        self.queue.stop(&|turn| turn.contact() == name, &Code::OwnerActive.because("You wrote to them yourself."));
    }

    /// A draft from the inbox has gone out. The items that it answers leave.
    pub(in crate::engine) fn note_draft_sent(&self, name: &str, draft: &str, answers: impl Fn(&InboxItem) -> bool) {
        self.sync_and(name, |contact| {
            contact.note_draft_sent(draft, self.latest_conversation(name).as_deref());
            contact.clear(answers);
        });
    }

    /// Pausing works even when it cannot be stored yet. Resuming also lifts an opt-out.
    pub fn set_paused(&self, contact: &str, paused: bool) {
        self.mute(contact, paused.then_some(Mute::Paused));
        if !paused {
            self.change(contact, Contact::resume);
        }
        let is_muted = |contact: &str| paused && self.shared.standing(contact).mute().is_some();
        self.queue.stop(&|turn| is_muted(turn.contact()), &Code::Muted.because("You paused this contact."));
        self.shared.events.changed();
    }

    /// A mute that is there already stays as it is.
    pub(in crate::engine) fn mute(&self, contact: &str, muted: Option<Mute>) {
        let store = &self.shared.store;
        self.shared.set_mute(contact, muted.and(self.shared.standing(contact).muted).or(muted));
        let _always_ok = match (muted, store.written_at(PAUSED, contact)) {
            (Some(_), None) => store.write(PAUSED, contact, Value::Null, Author::Brain, self.shared.now()),
            (None, Some(_)) => store.remove(PAUSED, contact),
            _ => Ok(()),
        };
    }

    /// Lets the archive and learned facts of a contact whom the host deleted into prompts again.
    pub fn restore(&self, contact: &str) -> Result<(), DataError> {
        self.sync(contact);
        Ok(self.try_change(contact, Contact::unshelve)?)
    }

    /// Whether the host's store was wiped lately, so that all from before is kept out of prompts.
    pub fn is_wiped(&self) -> bool {
        let store = self.shared.host_store();
        !store.restored && store.wiped_at.is_some_and(|at| self.shared.now() - at < WIPE_IS_NEWS)
    }

    /// The owner says that this is still the same account.
    pub async fn restore_all(&self) -> Result<(), DataError> {
        self.shared.accept_wipe();
        let restore = |(id, standing): (String, Standing)| {
            if standing.wiped {
                self.shared.update(&id, Standing::unshelve);
            }
        };
        self.shared.in_steps(self.shared.store.scan(), restore).await;
        self.shared.events.changed();
        Ok(self.shared.stored().await?)
    }

    /// Deletes what the brain learned about a contact whom the host deleted. What the owner wrote stays.
    pub async fn purge(&self, contact: &str) -> Result<(), DataError> {
        self.erase(contact, &[self.facts.keep_only_owners(contact), vec![PAUSED]].concat(), None).await
    }

    /// Removes all that the brain holds on a contact. Only a time and any mute remain, under a hash of the name: the
    /// time keeps the host's copy from coming back, and an opt-out must still be honoured.
    pub async fn forget(&self, contact: &str) -> Result<(), DataError> {
        let latest = match self.shared.surroundings.history(contact) {
            HostHistory::Found(messages) => messages.iter().map(|message| message.timestamp).max(),
            _ => None,
        };
        self.erase(contact, &[], Some(self.shared.now().max(latest.unwrap_or_default()))).await
    }

    async fn erase(&self, contact: &str, spare: &[Kind], forgotten: Option<Millis>) -> Result<(), DataError> {
        self.queue.stop(&|turn| turn.contact() == contact, &Code::Cancelled.because("The contact was forgotten."));
        self.background.drop_chores(contact);
        for kind in CONTACT_KINDS.into_iter().chain([PAUSED]).filter(|kind| !spare.contains(kind)) {
            self.shared.store.remove(kind, contact)?;
        }
        self.change(contact, |it| it.erase(forgotten, self.shared.host_store().wiped_at));
        let erased =
            self.shared.port.ask(Ask::Archive(ArchiveAsk::Forget { contact: contact.into() })).value(NEVER).await;
        // By now the cancelled turns have ended, and noted their decisions.
        self.conversations.borrow_mut().retain(|(it, _)| it != contact);
        self.shared.events.forget(contact);
        self.shared.events.changed();
        erased?;
        self.change(contact, Contact::unshelve);
        Ok(self.shared.stored().await?)
    }
}
