//! The first step: is this a new message, and ours to look at?

use crate::code::{Code, Reason};
use crate::contact::{Contact, IncomingMessage, Repeat, is_listed};
use crate::engine::queue::Turn;
use crate::engine::{Engine, Trace};
use crate::port::{Host, HostLines};
use crate::text;
use std::rc::Rc;

/// Refuses what is no message to anyone in particular.
pub(super) fn check_addressed(incoming: &IncomingMessage) -> Result<(), Reason> {
    if text::normalize(&incoming.message_text).trim().is_empty() {
        Err(Code::Empty.because("The message has no text."))
    } else if incoming.is_group == Some(true) {
        Err(Code::Group.because("It was written in a group, where the brain never answers."))
    } else {
        Ok(())
    }
}

impl Engine {
    pub(super) fn admit(&self, incoming: IncomingMessage, host: &'static dyn Host) -> Result<Rc<Turn>, Reason> {
        self.config.refresh();
        self.check_on()?;
        check_addressed(&incoming)?;
        self.check_listed(&incoming.sender)?;

        let mut contact = self.contacts.load(&incoming.sender);
        if host.lines().may_repeat() && !contact.chat().judged.is_empty() {
            // A reply in the host's history ends a burst.
            contact = self.contacts.sync(&incoming.sender);
        }
        let judged = &contact.chat().judged;
        let is_recent = self.limits.is_duplicate(incoming.key(), incoming.message_id.is_some());
        let mut turn = self.queue.new_turn(incoming, host);
        let duplicate = Code::Duplicate.because("This message is being dealt with, or already was.");
        match judged.repeat(&turn.incoming, is_recent) {
            Some(Repeat::Edited) => turn.mark_edited(),
            None if !is_recent || self.queue.has_earlier_text_of(&turn.incoming) => {}
            _ => return Err(duplicate),
        }
        if host.lines().may_repeat() {
            match judged.new_lines(&turn.text) {
                new if !new.is_empty() => turn.text = new,
                _ if host.lines() == HostLines::RepeatedBurst => return Err(duplicate),
                // From any other host, the same words are a new message.
                _ => {}
            }
        }
        Ok(self.queue.add(turn))
    }

    /// Logs the message, so that it stays in context whatever becomes of it. It also says whether the chat is a loop.
    pub(super) fn hear(&self, turn: &Turn, trace: &mut Trace) -> (Contact, bool) {
        let mut is_looping = false;
        let contact = self.contacts.sync_and(turn.contact(), |contact| {
            if turn.host.lines() != HostLines::Missed {
                self.contacts.note_conversation(&turn.incoming);
                is_looping = contact.hear(&turn.incoming, turn.replaces.as_deref());
            }
        });
        contact.damage().into_iter().for_each(|damage| trace.warn(damage));
        (contact, is_looping)
    }

    pub(in crate::engine) fn check_on(&self) -> Result<(), Reason> {
        if self.shared.is_destroyed() {
            Err(Code::Cancelled.because("The brain was destroyed."))
        } else if !self.shared.settings().enabled {
            Err(Code::Disabled.because("Automatic replies are turned off."))
        } else {
            Ok(())
        }
    }

    /// Fails where one of the owner's two lists leaves the contact out.
    pub fn check_listed(&self, contact: &str) -> Result<(), Reason> {
        let allowed = &self.shared.settings().allow_list;
        if self.shared.is_denied(contact) {
            Err(Code::Muted.because("This contact is on your list of people never to answer."))
        } else if !allowed.is_empty() && !is_listed(allowed, contact) {
            Err(Code::Muted.because("You have a list of the only people to answer, and this contact is not on it."))
        } else {
            Ok(())
        }
    }
}
