//! Carries out the archive's operations, one at a time, and keeps the last few chats in memory.
//!
//! An operation first reads the contact's head and catches up with it, and a write goes through only if the head is
//! still the one that was read. Only a search skips that, for as long as no other tab is heard writing.

use super::entries::{ArchiveError, Entries, EntryChange};
use crate::json::Value;
use crate::memory::Message;
use crate::memory::archive::format::{ArchiveHead, head_owner, rewrite};
use crate::memory::archive::{ArchivedChat, Occurrences, Origin, step_length};
use crate::port::{ArchiveAsk, AskError, PortAnswer};
use crate::store::{StoreError, Unreadable};
use crate::text::quoted;
use crate::time::{DAY, LATEST, Millis};
use crate::web::js::pause;
use thiserror::Error;

const CHATS_IN_MEMORY: usize = 6;
const DAMAGED: ArchiveError = ArchiveError::Unreadable(Unreadable::Damaged);

/// Why the archive gave an operation up.
#[derive(Debug, Error)]
pub enum ArchiveFailure {
    #[error("The archive is closed.")]
    Closed,
    #[error("The archive could not be read or written. {0}")]
    Storage(StoreError),
    #[error(
        "The archive of {} {why}. It was left as it is, and nothing is added to it until you update the brain or \
         forget the contact.",
        quoted(contact, 60)
    )]
    Unreadable { contact: String, why: Unreadable },
}

impl From<ArchiveFailure> for PortAnswer {
    fn from(failure: ArchiveFailure) -> Self {
        Self::Value(Err(AskError::Failed(failure.to_string())))
    }
}

#[derive(Default)]
struct Loaded {
    contact: String,
    chat: ArchivedChat,
    /// What `chat` has caught up with.
    head: Option<ArchiveHead>,
    /// How many writes of other tabs had been heard when `head` was read.
    heard: Option<u32>,
}

pub struct Worker {
    entries: Entries,
    /// The most recently used is last.
    loaded: Vec<Loaded>,
    retention: Millis,
    expired_before: Millis,
    /// The contacts that the running sweep has yet to visit.
    unswept: Vec<String>,
    /// What failed to be added, oldest first.
    backlog: Vec<(String, Vec<Message>, Origin)>,
    /// A failure that goes on is reported once.
    last_warning: String,
}

impl Worker {
    pub fn new(entries: Entries) -> Self {
        let (loaded, retention, expired_before, unswept, backlog, last_warning) = Default::default();
        Self { entries, loaded, retention, expired_before, unswept, backlog, last_warning }
    }

    /// Deletes one more contact's expired messages, if a sweep is running.
    pub async fn sweep_one(&mut self) -> bool {
        let Some(contact) = self.unswept.pop() else { return false };
        if self.run(&contact, async |worker| worker.expire(&contact).await).await.is_err()
            && !self.is_set_aside(&contact)
        {
            self.unswept.clear();
        }
        true
    }

    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    pub async fn answer(&mut self, ask: ArchiveAsk) -> Result<PortAnswer, ArchiveFailure> {
        let value = |value: Value| Ok(PortAnswer::Value(Ok(value)));
        match ask {
            ArchiveAsk::Add { contact, messages, origin } => {
                let is_blocked = self.has_backlog();
                self.backlog.push((contact, messages, origin));
                if !is_blocked {
                    self.work_off_backlog().await?;
                }
            }
            ArchiveAsk::Import { contact, messages } => {
                self.work_off_backlog().await?;
                let import = async |worker: &mut Self| match worker.is_set_aside(&contact) {
                    true => Err(DAMAGED),
                    false => worker.add(&contact, &messages, Origin::Copy).await,
                };
                return value(self.run(&contact, import).await?.into());
            }
            ArchiveAsk::Search { contact, query, limit } => {
                return Ok(self.search(&contact, &|chat| chat.search(&contact, &query, limit)).await);
            }
            ArchiveAsk::Relevant { contact, message, exclude } => {
                return Ok(self.search(&contact, &|chat| chat.relevant(&contact, &message, &exclude)).await);
            }
            ArchiveAsk::Messages { contact } => return self.messages(&contact).await.map(PortAnswer::Messages),
            ArchiveAsk::Contacts => return value(self.contacts().await?.into()),
            ArchiveAsk::Forget { contact } => {
                self.backlog.retain(|(other, ..)| *other != contact);
                self.take(&contact);
                self.run(&contact, async |worker| Ok(worker.entries.erase(&contact).await?)).await?;
            }
            ArchiveAsk::Retain { days } => self.retention = Millis::from(days) * DAY,
            ArchiveAsk::Expire { before } => {
                self.expired_before = before;
                self.unswept = if before > 0 { self.contacts().await? } else { Vec::new() };
            }
        }
        value(Value::Null)
    }

    pub async fn work_off_backlog(&mut self) -> Result<(), ArchiveFailure> {
        while let Some((contact, messages, origin)) = self.backlog.first().cloned() {
            self.run(&contact, async |worker| worker.add(&contact, &messages, origin).await).await?;
            self.backlog.remove(0);
        }
        Ok(())
    }

    pub async fn close(&mut self) {
        let _warned_of = self.work_off_backlog().await;
        self.loaded.clear();
        self.unswept.clear();
        self.entries.connection.close();
    }

    /// Starts the attempt again after another tab has written, and once more in memory if the chat is unreadable.
    async fn run<T>(
        &mut self,
        contact: &str,
        attempt: impl AsyncFn(&mut Self) -> Result<T, ArchiveError>,
    ) -> Result<T, ArchiveFailure> {
        loop {
            match attempt(self).await {
                Ok(answer) => return Ok(answer),
                Err(ArchiveError::Changed) => {}
                Err(ArchiveError::Storage(error)) => {
                    self.entries.connection.close();
                    return Err(self.warn(ArchiveFailure::Storage(error)));
                }
                Err(ArchiveError::Unreadable(why)) => {
                    let failure = self.warn(ArchiveFailure::Unreadable { contact: contact.into(), why });
                    if self.is_set_aside(contact) {
                        return Err(failure);
                    }
                    self.entries.set_aside.push(contact.to_owned());
                }
            }
        }
    }

    async fn contacts(&mut self) -> Result<Vec<String>, ArchiveFailure> {
        let keys = self.run("", async |worker| Ok(worker.entries.keys().await?)).await?;
        Ok(keys.iter().filter_map(|key| head_owner(key)).map(str::to_owned).collect())
    }

    async fn messages(&mut self, contact: &str) -> Result<Vec<Message>, ArchiveFailure> {
        // A full disk is when the owner needs an export most.
        let _told_from_the_backlog = self.work_off_backlog().await;
        let loaded = self.run(contact, async |worker| worker.open(contact).await).await?;
        let mut messages = self.visible(loaded.chat.messages());
        self.put_back(loaded);
        let waiting = self.backlog.iter().filter(|(other, ..)| other == contact);
        messages.extend(waiting.flat_map(|(_, messages, _)| messages.clone()));
        Ok(messages)
    }

    /// An archive that fails finds nothing.
    async fn search(&mut self, contact: &str, find: &dyn Fn(&ArchivedChat) -> Vec<Message>) -> PortAnswer {
        let heard = self.entries.writes_heard();
        let is_current = |held: &Loaded| held.contact == contact && held.heard.is_some() && held.heard == heard;
        let loaded = match self.loaded.iter().any(is_current) {
            true => self.take(contact),
            false => self.run(contact, async |worker| worker.open(contact).await).await.ok(),
        };
        let Some(mut loaded) = loaded else { return PortAnswer::Messages(Vec::new()) };
        while !loaded.chat.index_some() {
            pause().await;
        }
        let found = self.visible(find(&loaded.chat));
        self.put_back(loaded);
        PortAnswer::Messages(found)
    }

    /// Gives how many of the messages were new.
    async fn add(&mut self, contact: &str, messages: &[Message], origin: Origin) -> Result<usize, ArchiveError> {
        let mut loaded = self.open(contact).await?;
        let added = self.store(&mut loaded, messages, origin).await?;
        self.put_back(loaded);
        Ok(added)
    }

    /// The chat as it is stored now. It is out of `loaded` until it is put back, so a failure drops what was half done.
    async fn open(&mut self, contact: &str) -> Result<Loaded, ArchiveError> {
        let heard = self.entries.writes_heard();
        let mut loaded = Loaded { heard, ..self.catch_up(contact).await? };
        if std::mem::take(&mut loaded.chat.is_stored_with_codes)
            && let Some(head) = &loaded.head
            // On a full disk the chat can still be read, and is masked in memory.
            && self.rewrite(contact, head).await.is_ok()
        {
            loaded = self.catch_up(contact).await?;
        }
        Ok(loaded)
    }

    fn put_back(&mut self, loaded: Loaded) {
        if self.loaded.len() == CHATS_IN_MEMORY {
            self.loaded.remove(0);
        }
        self.loaded.push(loaded);
    }

    fn visible(&self, mut messages: Vec<Message>) -> Vec<Message> {
        let cutoff = if self.retention == 0 { 0 } else { now() - self.retention };
        messages.retain(|message| message.timestamp >= cutoff);
        messages
    }

    async fn catch_up(&mut self, contact: &str) -> Result<Loaded, ArchiveError> {
        let head = self.entries.head(contact).await?;
        let epoch = |head: &Option<ArchiveHead>| head.as_ref().map(|head| head.epoch);
        let usable = |held: &Loaded| epoch(&held.head) == epoch(&head);
        let mut loaded = self.take(contact).filter(usable).unwrap_or_default();
        contact.clone_into(&mut loaded.contact);
        if let Some(head) = &head {
            // The tail that was read last time is the start of the next page, or of the new tail.
            let (first, mut seen) = loaded.head.as_ref().map_or((0, 0), |held| (held.pages, held.tail.len()));
            for number in first..=head.pages {
                let lines = self.page(contact, head, number).await?;
                lines.get(std::mem::take(&mut seen)..).and_then(|new| loaded.chat.read(new)).ok_or(DAMAGED)?;
            }
        }
        loaded.head = head;
        Ok(loaded)
    }

    /// The tail counts as the last page.
    async fn page(&mut self, contact: &str, head: &ArchiveHead, number: i64) -> Result<String, ArchiveError> {
        if number == head.pages {
            return Ok(head.tail.clone());
        }
        // Reading from memory would never give the page a turn.
        if number % 8 == 7 {
            pause().await;
        }
        match self.entries.get(contact, &head.page_key(contact, number)).await? {
            Some(lines) if lines.ends_with('\n') => Ok(lines),
            _ if self.entries.head(contact).await?.is_some_and(|now| now.epoch == head.epoch) => Err(DAMAGED),
            _ => Err(ArchiveError::Changed),
        }
    }

    async fn store(
        &mut self,
        loaded: &mut Loaded,
        mut rest: &[Message],
        origin: Origin,
    ) -> Result<usize, ArchiveError> {
        let (mut offered, mut added, mut lines) = (Occurrences::default(), 0, String::new());
        let cutoff = self.expired_before;
        while let Some((step, later)) = rest.split_at_checked(step_length(&mut rest.iter()).max(1)) {
            let dated =
                |message: &Message| Message { timestamp: message.timestamp.clamp(0, LATEST), ..message.clone() };
            let kept: Vec<_> = step.iter().map(dated).filter(|message| message.timestamp >= cutoff).collect();
            added += loaded.chat.offer(&kept, origin, &mut offered, &mut lines);
            rest = later;
            if !rest.is_empty() {
                pause().await;
            }
        }
        if !lines.is_empty() {
            let base = loaded.head.clone().unwrap_or_else(new_head);
            let change = EntryChange { expected: loaded.head.as_ref(), base, lines: &lines };
            loaded.head = self.entries.write(&loaded.contact, change).await?;
        }
        Ok(added)
    }

    async fn expire(&mut self, contact: &str) -> Result<(), ArchiveError> {
        let cutoff = self.expired_before;
        let Some(head) = self.entries.head(contact).await?.filter(|head| head.oldest < cutoff) else { return Ok(()) };
        self.rewrite(contact, &head).await
    }

    /// Stores the chat anew, without expired messages and codes.
    async fn rewrite(&mut self, contact: &str, head: &ArchiveHead) -> Result<(), ArchiveError> {
        self.take(contact);
        let (cutoff, mut kept) = (self.expired_before, String::new());
        for number in 0..=head.pages {
            rewrite(&self.page(contact, head, number).await?, cutoff, &mut kept).ok_or(DAMAGED)?;
        }
        self.entries
            .write(contact, EntryChange { expected: Some(head), base: new_head(), lines: &kept })
            .await
            .map(drop)
    }

    fn take(&mut self, contact: &str) -> Option<Loaded> {
        let at = self.loaded.iter().position(|loaded| loaded.contact == contact)?;
        Some(self.loaded.remove(at))
    }

    fn is_set_aside(&self, contact: &str) -> bool {
        self.entries.set_aside.iter().any(|other| other == contact)
    }

    fn warn(&mut self, failure: ArchiveFailure) -> ArchiveFailure {
        let sentence = failure.to_string();
        if sentence != self.last_warning {
            self.last_warning.clone_from(&sentence);
            (self.entries.warn)(sentence);
        }
        failure
    }
}

/// The clock is mixed in, since a page may have replaced `Math.random`.
fn new_head() -> ArchiveHead {
    ArchiveHead::new((now() + (js_sys::Math::random() * 1e12) as i64).rem_euclid(LATEST))
}

fn now() -> Millis {
    js_sys::Date::now() as Millis
}
