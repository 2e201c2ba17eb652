//! Joins the host's history with what only the brain has seen, so that nothing is missing and nothing appears twice.
//!
//! The host records an exchange only after it has sent the reply, and some hosts record nothing. The brain's log holds
//! the difference: a message stays there until it shows up in the host's store.

use super::{Message, Speaker, codes};
use crate::text;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

/// How much of a long message the log keeps. The archive has all of it.
const KEPT_LENGTH: usize = 4000;
const MAX_LOG_BYTES: usize = 40_000;
const MAX_AWAITED: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    entries: Vec<Logged>,
    /// Replies that were handed to a host that records history, and have not appeared there.
    awaited: Vec<Message>,
    /// The timestamp and hash of the host's last message when we last looked.
    mark: Option<(Millis, u32)>,
}

/// A message, and its conversation unless that is the contact's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Logged(Message, Option<String>);

/// What changed in the host's history since the last look.
#[derive(Debug, Default, PartialEq)]
pub struct News {
    /// The messages from this index on are new.
    pub fresh: usize,
    /// There was no earlier look to compare with.
    pub first_look: bool,
    /// Our replies that the host has now sent.
    pub sent: Vec<Message>,
    /// The indexes of new messages in the owner's name that the brain knew nothing of.
    pub unknown: Vec<usize>,
}

impl Log {
    /// Notes what is new in the host's history, and lets go of what the host now holds.
    pub fn catch_up(&mut self, host: &[Message]) -> News {
        let seen = host.iter().rposition(|message| Some(mark_of(message)) == self.mark);
        let mut news = News { fresh: seen.map_or(0, |at| at + 1), first_look: seen.is_none(), ..News::default() };
        for (at, message) in host.iter().enumerate().skip(news.fresh) {
            let previous = at.checked_sub(1).and_then(|at| host.get(at)).map_or("", |previous| &previous.text);
            let message =
                &Message { text: codes::mask_after(&codes::mask(previous), &message.text).into(), ..*message };
            // On a first look, an old "hi" of the host's must not be taken for the one that we heard just now.
            let since = if news.first_look { message.timestamp } else { Millis::MAX };
            let is_reply = |ours: &Message| ours.timestamp <= since && is_same_reply(&ours.text, &message.text);
            if message.from == Speaker::Them {
                self.release_heard(&message.text, since);
            } else if let Some(ours) = self.awaited.iter().rposition(is_reply) {
                self.awaited.remove(ours);
                news.sent.push(message.clone());
            } else if let Some(ours) = self.entries.iter().rposition(|it| it.0.from == Speaker::Me && is_reply(&it.0)) {
                self.entries.remove(ours);
            } else {
                news.unknown.push(at);
            }
        }
        self.mark = host.last().map(mark_of);
        news
    }

    /// The host records a burst line by line, so its copy may be only a part of what we heard.
    pub fn release_heard(&mut self, recorded: &str, since: Millis) {
        let mut unclaimed = recorded.to_owned();
        for Logged(heard, _) in self.entries.iter_mut().rev() {
            if heard.from == Speaker::Them && heard.timestamp <= since {
                let rest = without_lines(&heard.text, &unclaimed);
                unclaimed = without_lines(&unclaimed, &heard.text);
                heard.text = rest;
            }
        }
        self.entries.retain(|Logged(message, _)| !message.text.is_empty());
    }

    /// The whole conversation, oldest first.
    pub fn merge(&self, host: &[Message], conversation: Option<&str>) -> Vec<Message> {
        let mut ours = self.messages(conversation, true).peekable();
        let mut merged = Vec::new();
        for message in host {
            while let Some(earlier) = ours.next_if(|ours| ours.timestamp < message.timestamp) {
                merged.push(earlier.clone());
            }
            merged.push(message.clone());
        }
        merged.extend(ours.cloned());
        merged.retain(|message| !message.text.trim().is_empty());
        merged
    }

    /// The logged messages of this conversation, or with `inside` false those of the contact's other ones.
    pub fn messages<'a>(&'a self, conversation: Option<&'a str>, inside: bool) -> impl Iterator<Item = &'a Message> {
        self.entries.iter().filter(move |entry| (entry.1.as_deref() == conversation) == inside).map(|entry| &entry.0)
    }

    /// `keep` is how many messages the log may hold.
    pub fn push(&mut self, message: &Message, conversation: Option<&str>, keep: usize) {
        let text = kept(&message.text);
        self.entries.push(Logged(Message { text, ..*message }, conversation.map(str::to_owned)));
        let mut bytes = 0;
        let fits = self.entries.iter().rev().take(keep).take_while(|entry| {
            bytes += entry.0.text.len();
            bytes <= MAX_LOG_BYTES
        });
        self.entries.drain(..self.entries.len() - fits.count());
    }

    pub fn await_reply(&mut self, reply: &Message) {
        self.awaited.retain(|earlier| earlier.text != reply.text);
        self.awaited.drain(..self.awaited.len().saturating_sub(MAX_AWAITED - 1));
        self.awaited.push(Message { text: kept(&reply.text), ..*reply });
    }

    pub fn is_awaiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// The reply that the host was last given, and has not recorded yet.
    pub fn last_awaited(&self) -> Option<&Message> {
        self.awaited.last()
    }

    pub fn awaits(&self, reply: &str) -> bool {
        self.awaited.iter().any(|awaited| is_same_reply(&awaited.text, reply))
    }

    /// The host's last message at the last look, as [`mark_of`] gives it.
    pub fn mark(&self) -> Option<(Millis, u32)> {
        self.mark
    }

    /// When the host's last message was written, at the last look.
    pub fn host_time(&self) -> Option<Millis> {
        self.mark.map(|(timestamp, _)| timestamp)
    }

    /// Masks the codes, and drops the messages from before `cutoff`.
    pub fn tidy(&mut self, cutoff: Millis) {
        self.entries.retain(|entry| entry.0.timestamp >= cutoff);
        self.awaited.retain(|reply| reply.timestamp >= cutoff);
        codes::mask_chat(self.entries.iter_mut().map(|entry| &mut entry.0).chain(&mut self.awaited));
    }

    pub fn clear(&mut self, conversation: Option<&str>) {
        self.entries.retain(|entry| entry.1.as_deref() != conversation);
    }
}

pub fn mark_of(message: &Message) -> (Millis, u32) {
    (message.timestamp, line_key(&message.text) as u32)
}

/// The contact's messages at the end of the history, which nobody has answered.
pub fn unanswered(history: &[Message]) -> &[Message] {
    let start = history.iter().rposition(|message| message.from == Speaker::Me).map_or(0, |at| at + 1);
    history.get(start..).unwrap_or_default()
}

pub fn joined(messages: &[Message]) -> String {
    messages.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n")
}

/// The history up to the incoming text, which may already stand at its end.
pub fn before(mut history: Vec<Message>, incoming: &str) -> Vec<Message> {
    let answered = history.len() - unanswered(&history).len();
    for message in history.iter_mut().skip(answered) {
        message.text = without_lines(&message.text, incoming);
    }
    history.retain(|message| !message.text.is_empty());
    history
}

/// The text without the lines that `other` has too. It is unchanged, to the byte, where they share none.
pub fn without_lines(text: &str, other: &str) -> String {
    let mut keys: Vec<u64> = other.lines().filter(|line| !line.trim().is_empty()).map(line_key).collect();
    keys.sort_unstable();
    let is_new = |line: &&str| keys.binary_search(&line_key(line)).is_err();
    if text.lines().all(|line| is_new(&line)) {
        return text.to_owned();
    }
    text.lines().filter(is_new).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn line_key(line: &str) -> u64 {
    text::hash(text::clip(line.trim(), KEPT_LENGTH))
}

/// Whole lines up to the kept length, so that each can still be matched with the host's copy.
fn kept(text: &str) -> String {
    let mut kept = String::new();
    for line in codes::mask(text).split_inclusive('\n') {
        if kept.len() < KEPT_LENGTH {
            kept.push_str(text::clip(line, KEPT_LENGTH));
        }
    }
    kept
}

/// A host may change the spacing of a reply, or cut it to a limit of its own.
fn is_same_reply(ours: &str, recorded: &str) -> bool {
    let (ours, recorded) = (text::one_line(ours), text::one_line(&codes::mask(recorded)));
    let cut = recorded.trim_end_matches(['.', '…']);
    ours == recorded || (ours.len().min(cut.len()) >= 20 && (ours.starts_with(cut) || cut.starts_with(&ours)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Speaker::{Me, Them};

    fn texts(messages: &[Message]) -> Vec<&str> {
        messages.iter().map(|message| message.text.as_str()).collect()
    }

    #[test]
    fn a_burst_that_the_host_records_line_by_line_appears_once() {
        let mut log = Log::default();
        let mut host = vec![Message::new(Them, "hi", 1), Message::new(Me, "hey", 2)];
        log.push(&Message::new(Them, "lost one", 5), None, 50);
        log.push(&Message::new(Them, "hi\nyou there?", 10), None, 50);
        log.await_reply(&Message::new(Me, "I am", 11));
        assert_eq!(log.catch_up(&host).sent, []);
        assert_eq!(texts(&log.merge(&host, None)), ["hi", "hey", "lost one", "hi\nyou there?"]);

        host.extend([Message::new(Them, "hi", 12), Message::new(Them, "you there?", 12), Message::new(Me, "I am", 12)]);
        let news = log.catch_up(&host);
        assert_eq!((texts(&news.sent), news.unknown.len(), news.fresh), (vec!["I am"], 0, 2));
        assert_eq!(texts(&log.merge(&host, None)), ["hi", "hey", "lost one", "hi", "you there?", "I am"]);
    }

    #[test]
    fn a_message_too_long_to_keep_whole_is_still_recognised() {
        let long = format!("a\n{}\nend", "x".repeat(9000));
        let mut log = Log::default();
        log.push(&Message::new(Them, &long, 1), None, 50);
        assert_eq!(before(log.merge(&[], None), &long), []);
        let host: Vec<_> = long.lines().map(|line| Message::new(Them, line, 2)).collect();
        log.catch_up(&host);
        assert_eq!(log.merge(&host, None), host);
    }

    #[test]
    fn a_message_in_the_owners_name_that_we_never_wrote_is_reported_once() {
        let mut log = Log::default();
        let host = [Message::new(Them, "hi", 1), Message::new(Me, "typed by hand", 2)];
        log.catch_up(&host[..1]);
        assert_eq!(log.catch_up(&host).unknown, [1]);
        assert!(log.catch_up(&host).unknown.is_empty());
    }
}
