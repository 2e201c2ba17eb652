//! Catches a contact up with the history that the host keeps.

use super::{Basis, Chat, Contact, Notice, Sent, Standing};
use crate::knowledge::voice;
use crate::memory::archive::Origin;
use crate::memory::{Message, Speaker, codes};
use crate::time::Millis;

/// What the host's store shows of a contact.
pub struct HostChat {
    pub messages: Vec<Message>,
    /// Their standing, in the light of that.
    pub standing: Standing,
    /// The chat that the brain knew is no longer there.
    pub was_deleted: bool,
    /// Whether it has what the owner types. If not, it still has the replies of the host's own rules.
    pub has_owner: bool,
    /// When the page loaded the brain.
    pub page_started: Millis,
}

impl Contact {
    /// Works in the replies that the host has sent since the last look, and what the owner wrote.
    pub fn catch_up(&mut self, HostChat { mut messages, standing, was_deleted, has_owner, page_started }: HostChat) {
        if was_deleted {
            let sent = self.chat.sent.iter().map(|it| Sent::new(&it.reply, Basis::default())).collect();
            self.chat = Chat { sent, ..Chat::default() };
        }
        // With the chat's record evicted, our own earlier replies cannot be told from the owner's.
        let lost_track = self.standing.in_host && !was_deleted && self.chat.log.host_time().is_none();
        self.standing = standing;

        let news = self.chat.log.catch_up(&messages);
        // Stored marks are hashes of the host's own text, so its codes are masked only now.
        codes::mask_chat(&mut messages);
        for reply in &news.sent {
            self.chat.tracker = self.chat.tracker_if_sent.take().or(self.chat.tracker.take());
            let basis = self.chat.basis_if_sent.take().unwrap_or_default();
            self.note_sent(reply, basis);
            self.clear(|item| item.is_missed() && item.draft.as_ref() == Some(&reply.text));
        }
        if !news.sent.is_empty() || !news.unknown.is_empty() {
            self.chat.judged.end_burst();
        }
        for &at in news.unknown.iter().filter(|_| has_owner && !lost_track) {
            let is_of_this_visit = |message: &&Message| !news.first_look || message.timestamp > page_started;
            let Some(message) = messages.get(at).filter(is_of_this_visit) else { continue };
            let previous = at.checked_sub(1).and_then(|at| messages.get(at));
            if !(std::mem::take(&mut self.chat.canned_line_due) && previous.is_some_and(|it| it.from == Speaker::Them))
            {
                (self.chat.owner_wrote, self.chat.loops) = (Some(message.timestamp), Default::default());
                voice::remember(&mut self.chat.owner_lines, message);
                // It may still have been a canned line of the host's, which is no answer to a crisis.
                let answered = message.timestamp.min(self.moment.now);
                self.clear(|item| item.timestamp <= answered && !item.is_grave());
            }
        }
        self.chat.owner_wrote = self.chat.owner_wrote.map(|at| at.min(self.moment.now));
        (self.recorded, self.fresh) = (messages, news.fresh);
    }

    /// The host's history could not be read, for this cause.
    pub fn note_damage(&mut self, damage: String) {
        self.damage = Some(damage);
    }

    /// Gives the archive the host's new messages, or all of them. It keeps each message once.
    pub fn offer_history(&mut self, is_whole: bool) {
        let offered = self.recorded.get(if is_whole { 0 } else { self.fresh }..).unwrap_or_default();
        if !offered.is_empty() {
            self.notices.push(Notice::Archive(offered.to_vec(), Origin::Copy));
        }
    }

    /// Takes the reply that the host has yet to type as sent, for a look at the next prompt.
    pub fn assume_typed(&mut self, conversation: Option<&str>) {
        let latest = self.history(conversation).last().map_or(0, |it| it.timestamp);
        if let Some(reply) = self.chat.log.last_awaited().filter(|it| it.timestamp >= latest).cloned() {
            self.chat.log.push(&reply, conversation, usize::MAX);
        }
    }

    /// Given no reply, a host that cannot be kept silent sends a line of its own and records it.
    pub fn expect_canned_line(&mut self, is_due: bool) {
        self.chat.canned_line_due = is_due && self.has_been_heard();
    }

    /// Starts the history with what the chat held before the brain first saw it.
    pub fn start_with(&mut self, messages: &[Message]) {
        let mut messages = messages.to_vec();
        codes::mask_chat(&mut messages);
        messages.iter().for_each(|message| self.chat.log.push(message, None, messages.len()));
    }
}
