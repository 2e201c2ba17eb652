//! What a host that reads the chats itself needs beside a turn, since it hears more than it asks about.

use super::Engine;
use super::queue::Turn;
use super::turn::{check_owner_absent, waiting_for_owner};
use crate::code::{Code, Reason};
use crate::contact::{IncomingMessage, MAX_MESSAGE};
use crate::memory::{Message, codes};
use crate::port::Host;
use crate::store::Record;
use crate::text;

struct Bystander;

impl Host for Bystander {}

impl Engine {
    /// Acts on a crisis, an opt-out or a call for the owner in these lines. It says whether there was one.
    pub async fn overhear(&self, contact: &str, text: &str) -> bool {
        if self.check_listed(contact).is_err() {
            return false;
        }
        let turn = self.turn_for(contact, text);
        let findings = self.screen(&turn, &self.contacts.last_messages(contact, 2)).await;
        let mut notes = findings.reasons(&self.shared.settings());
        notes.retain(|note| note.code.is_grave() || note.code == Code::WantsPerson);
        self.commit_notes(&turn, &notes, None);
        !notes.is_empty()
    }

    /// A message that is too long to be answered still reaches the owner, and its start is screened.
    pub(super) async fn file_overlong(&self, contact: &str, text: &str) {
        self.config.refresh();
        let start = text::clip(text, MAX_MESSAGE);
        if self.check_on().and(self.check_listed(contact)).is_ok()
            && !self.overhear(contact, start).await
            && self.check_may_write(contact).is_ok()
        {
            self.report(contact, start, &Code::Unknown.because("This message is too long to be answered."));
        }
        let _tried_again_by_the_store = self.shared.on_disk().await;
    }

    /// Files an item that no turn stands behind.
    pub fn report(&self, contact: &str, text: &str, reason: &Reason) {
        self.commit_notes(&self.turn_for(contact, text), std::slice::from_ref(reason), None);
    }

    /// Why nothing automatic may go to the contact now. A hold comes last, since a few replies pass it.
    pub fn check_may_send(&self, contact: &str) -> Result<(), Reason> {
        self.check_on().and(self.check_listed(contact)).and(self.check_may_write(contact))?;
        let contact = self.contacts.load(contact);
        check_owner_absent(contact.chat(), &self.shared.settings(), self.shared.port.now())?;
        contact.hold().map_or(Ok(()), |_| Err(waiting_for_owner()))
    }

    /// Starts a chat's history with what it held before the brain first saw it.
    pub fn note_earlier(&self, contact: &str, messages: &[Message]) {
        if self.contacts.last_messages(contact, 1).is_empty() && self.check_listed(contact).is_ok() {
            self.contacts.change(contact, |contact| contact.start_with(messages));
        }
    }

    /// A record that the host keeps in the brain's store.
    pub fn load<R: Record>(&self, id: &str) -> R {
        self.shared.store.get(id)
    }

    /// Has the overlay painted again.
    pub fn note_changed(&self) {
        self.shared.events.changed();
    }

    fn turn_for(&self, contact: &str, text: &str) -> Turn {
        let message_text = codes::mask(text).into();
        self.queue.new_turn(IncomingMessage { sender: contact.into(), message_text, ..Default::default() }, &Bystander)
    }
}
