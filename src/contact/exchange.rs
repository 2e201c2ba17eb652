//! What the contact, the brain and the owner say in a chat.

use super::{Basis, Contact, IncomingMessage, Notice, Sent};
use crate::draft::Tracker;
use crate::knowledge::voice;
use crate::memory::archive::Origin;
use crate::memory::{Message, Speaker, codes, history};
use crate::rules::disclosure;
use crate::text::Language;
use crate::time::{DAY, Millis};

/// So many of a chat's replies are kept for the owner to see, and of those that are no longer news so many.
const MAX_SENT: usize = 60;
const OLD_SENT: usize = 10;
const NEWS_LASTS: Millis = 3 * DAY;

/// A reply of the brain's.
pub struct Said<'a> {
    pub text: &'a str,
    pub conversation: Option<&'a str>,
    pub basis: Basis,
    /// Unless it is a fixed line: the tracker after it, and where its prompt's history started.
    pub progress: Option<(Tracker, Option<u32>)>,
    /// It is known to have reached the contact.
    pub is_delivered: bool,
}

impl Contact {
    /// Logs their message, which may be an edit that `replaces` a text. It says whether the chat has become a loop.
    pub fn hear(&mut self, incoming: &IncomingMessage, replaces: Option<&str>) -> bool {
        let (conversation, now) = (incoming.conversation_id.as_deref(), self.moment.now);
        if let Some(old) = replaces {
            self.chat.log.release_heard(old, Millis::MAX);
        }
        let earlier = self.history(conversation);
        let text = codes::mask_after(earlier.last().map_or("", |last| &last.text), &incoming.message_text);
        let new = history::without_lines(&text, &history::joined(history::unanswered(&earlier)));
        if !new.is_empty() {
            self.chat.log.push(&Message::new(Speaker::Them, &new, now), conversation, self.moment.log_length);
            // The archive must be able to pair these with the host's copies, which come line by line.
            let (pieces, at) = match self.moment.host_records {
                true => (new.lines().filter(|line| !line.trim().is_empty()).collect(), now),
                false => (vec![new.as_str()], incoming.timestamp.unwrap_or(now)),
            };
            let messages = pieces.iter().map(|&piece| Message::new(Speaker::Them, piece, at)).collect();
            self.notices.push(Notice::Archive(messages, Origin::Live));
        }
        self.chat.loops.heard(&incoming.message_text, now)
    }

    /// The message is not to be judged again. Some hosts bring its lines again with each new one.
    pub fn note_judged(&mut self, incoming: &IncomingMessage, is_answered: bool, may_come_again: bool) {
        self.chat.judged.note_id(incoming, is_answered);
        if may_come_again {
            self.chat.judged.note_lines(&incoming.message_text);
        }
    }

    pub fn note_handed_over(&mut self) {
        let times = &mut self.chat.handed_over;
        times.drain(..times.len().saturating_sub(MAX_SENT - 1));
        times.push(self.moment.now);
    }

    /// Where the host records history, a reply that it has yet to deliver counts once it is there.
    pub fn say(&mut self, Said { text, conversation, basis, progress, is_delivered }: Said) {
        let reply = Message::new(Speaker::Me, text, self.moment.now);
        self.chat.loops.replied(text, reply.timestamp);
        let tracker = progress.map(|(tracker, anchor)| {
            (self.chat.conversation, self.chat.anchor) = (conversation.map(str::to_owned), anchor);
            tracker
        });
        if self.moment.host_records && !is_delivered {
            self.chat.log.await_reply(&reply);
            (self.chat.tracker_if_sent, self.chat.basis_if_sent) = (tracker, Some(basis));
        } else {
            self.chat.tracker = tracker.or(self.chat.tracker.take());
            self.log_reply(reply, basis, conversation);
        }
    }

    /// A draft has gone out after its turn had ended.
    pub fn note_draft_sent(&mut self, draft: &str, conversation: Option<&str>) {
        let basis = Basis::new(&history::joined(history::unanswered(&self.history(conversation))), &[]);
        self.log_reply(Message::new(Speaker::Me, draft, self.moment.now), basis, conversation);
    }

    /// The owner has written, which starts the quiet period and ends any hold. The text is empty if it is not known.
    pub fn note_owner_wrote(&mut self, text: &str, conversation: Option<&str>) {
        let last = self.recorded.last();
        let text = &*codes::mask_after(last.map_or("", |last| &last.text), text);
        if !text.trim().is_empty() && !last.is_some_and(|last| last.from == Speaker::Me && last.text == text) {
            let message = Message::new(Speaker::Me, text, self.moment.now);
            voice::remember(&mut self.chat.owner_lines, &message);
            self.log(message, conversation);
        }
        (self.chat.owner_wrote, self.chat.loops) = (Some(self.moment.now), Default::default());
    }

    /// Takes the owner's messages among these as examples of their voice, unless they are older than `since`.
    pub fn learn_voice(&mut self, messages: &[Message], since: Millis) {
        let mut messages = messages.to_vec();
        codes::mask_chat(&mut messages);
        for message in messages.iter().filter(|it| it.from == Speaker::Me && it.timestamp >= since) {
            voice::remember(&mut self.chat.owner_lines, message);
        }
    }

    /// Drops the working context of one conversation.
    pub fn clear_context(&mut self, conversation: Option<&str>) {
        let chat = &mut self.chat;
        if chat.conversation.as_deref() == conversation && chat.tracker.is_some() {
            (chat.tracker, chat.tracker_if_sent, chat.anchor) = (None, None, None);
        }
        chat.log.clear(conversation);
    }

    pub(super) fn note_sent(&mut self, reply: &Message, basis: Basis) {
        let says =
            |language| [disclosure::NOTE, disclosure::ANSWER].iter().any(|it| reply.text.contains(it.text(language)));
        self.standing.told |= Language::ALL.into_iter().any(says);
        let sent = &mut self.chat.sent;
        sent.push(Sent::new(reply, basis));
        let news = sent.iter().filter(|it| reply.timestamp - it.reply.timestamp < NEWS_LASTS).count();
        sent.drain(..sent.len().saturating_sub(news.clamp(OLD_SENT, MAX_SENT)));
    }

    fn log_reply(&mut self, reply: Message, basis: Basis, conversation: Option<&str>) {
        self.note_sent(&reply, basis);
        self.chat.judged.end_burst();
        self.log(reply, conversation);
    }

    fn log(&mut self, message: Message, conversation: Option<&str>) {
        self.chat.log.push(&message, conversation, self.moment.log_length);
        self.notices.push(Notice::Archive(vec![message], Origin::Live));
    }
}
