//! Carries out the archive's operations, one at a time, and keeps the last few chats in memory.
//!
//! An operation first reads the contact's head and catches up with it, and a write goes through only if the head is
//! still the one that was read. Only a search skips that, for as long as no other tab is heard writing.

use super::database::pause;
use super::shelf::{Change, Setback, Shelf};
use crate::memory::Message;
use crate::memory::archive::format::{Head, Unreadable, head_owner, keep_since};
use crate::memory::archive::{Chat, Origin, Tally, step_length};
use crate::text::quoted;
use crate::time::{DAY, HOUR, LATEST, Millis};

const CHATS_IN_MEMORY: usize = 6;
const DAMAGED: Setback = Setback::Unreadable(Unreadable::Damaged);

pub enum Operation {
    Add(Vec<Message>, Origin),
    Import(Vec<Message>),
    Search(String, usize),
    Relevant(String, Vec<String>),
    Messages,
    Contacts,
    Forget,
    Retain(u32),
    Expire,
    Close,
}

/// Each operation fills in the part that it has.
#[derive(Default)]
pub struct Answer {
    pub messages: Vec<Message>,
    pub contacts: Vec<String>,
    pub added: usize,
}

#[derive(Default)]
struct Loaded {
    contact: String,
    chat: Chat,
    /// What `chat` has caught up with.
    head: Option<Head>,
    /// Lines that are in `chat` but failed to be stored. They go with the next write.
    unsaved: String,
    /// How many rumours had been heard when `head` was read.
    rumours: Option<u32>,
}

pub struct Keeper {
    shelf: Shelf,
    /// The most recently used is last.
    loaded: Vec<Loaded>,
    retention: Millis,
    swept: Millis,
    /// A failure that goes on is reported once.
    last_warning: String,
}

impl Keeper {
    pub fn new(shelf: Shelf) -> Self {
        Self { shelf, loaded: Vec::new(), retention: 0, swept: 0, last_warning: String::new() }
    }

    /// Deletes every contact's expired messages, if that has not been done within the hour.
    pub async fn sweep(&mut self) {
        if self.retention == 0 || (now() - self.swept).abs() < HOUR {
            return;
        }
        self.swept = now();
        for contact in self.run("", &Operation::Contacts).await.unwrap_or_default().contacts {
            self.run(&contact, &Operation::Expire).await.ok();
        }
    }

    pub async fn run(&mut self, contact: &str, operation: &Operation) -> Result<Answer, String> {
        loop {
            match self.attempt(contact, operation).await {
                Ok(answer) => return Ok(answer),
                Err(Setback::Changed) => {}
                Err(Setback::Refused(reason)) => {
                    return Err(self.warn(format!("The archive could not be read or written: {reason}.")));
                }
                Err(Setback::Unreadable(why)) => {
                    let fault = if why == Unreadable::Newer { "is from a newer Snappy Brain" } else { "is damaged" };
                    let sentence = self.warn(format!(
                        "The archive of {} {fault}. It was left as it is, and nothing is added to it until you \
                         update the brain or forget the contact.",
                        quoted(contact, 60)
                    ));
                    if self.is_set_aside(contact) {
                        return Err(sentence);
                    }
                    self.shelf.set_aside.push(contact.to_owned());
                }
            }
        }
    }

    async fn attempt(&mut self, contact: &str, operation: &Operation) -> Result<Answer, Setback> {
        let mut answer = Answer::default();
        match operation {
            Operation::Contacts => {
                let keys = self.shelf.keys().await?;
                answer.contacts = keys.iter().filter_map(|key| head_owner(key)).map(str::to_owned).collect();
            }
            Operation::Forget => {
                self.take(contact);
                self.shelf.erase(contact).await?;
            }
            Operation::Retain(days) => {
                let retention = Millis::from(*days) * DAY;
                if retention != self.retention {
                    (self.retention, self.swept) = (retention, 0);
                }
            }
            Operation::Expire => self.expire(contact).await?,
            Operation::Close => {
                self.loaded.clear();
                self.shelf.close();
            }
            _ => return self.in_chat(contact, operation).await,
        }
        Ok(answer)
    }

    /// The chat is out of `loaded` meanwhile, so that a setback drops whatever was half done.
    async fn in_chat(&mut self, contact: &str, operation: &Operation) -> Result<Answer, Setback> {
        let is_search = matches!(operation, Operation::Search(..) | Operation::Relevant(..));
        let rumours = self.shelf.rumour.count();
        let is_current = |held: &Loaded| held.contact == contact && held.rumours.is_some() && held.rumours == rumours;
        let mut loaded = match is_search && self.loaded.iter().any(is_current) {
            true => self.take(contact).unwrap_or_default(),
            false => Loaded { rumours, ..self.catch_up(contact).await? },
        };
        let mut answer = Answer::default();
        let mut refusal = None;
        if is_search {
            while !loaded.chat.index_some() {
                pause().await;
            }
        }
        match operation {
            Operation::Add(messages, origin) => match self.store(&mut loaded, messages, *origin).await {
                Err(Setback::Refused(reason)) => refusal = Some(Setback::Refused(reason)),
                stored => answer.added = stored?,
            },
            Operation::Import(_) if self.is_set_aside(contact) => {
                return Err(Setback::Refused(format!("the archive of {} is unreadable", quoted(contact, 60))));
            }
            Operation::Import(messages) => answer.added = self.store(&mut loaded, messages, Origin::Copy).await?,
            Operation::Search(query, limit) => answer.messages = loaded.chat.search(contact, query, *limit),
            Operation::Relevant(text, exclude) => answer.messages = loaded.chat.relevant(contact, text, exclude),
            _ => answer.messages = loaded.chat.messages(),
        }
        let cutoff = self.cutoff();
        answer.messages.retain(|message| message.timestamp >= cutoff);
        if self.loaded.len() == CHATS_IN_MEMORY {
            self.loaded.remove(0);
        }
        self.loaded.push(loaded);
        refusal.map_or(Ok(answer), Err)
    }

    async fn catch_up(&mut self, contact: &str) -> Result<Loaded, Setback> {
        let head = self.shelf.head(contact).await?;
        let epoch = |head: &Option<Head>| head.as_ref().map(|head| head.epoch);
        let usable = |held: &Loaded| held.head == head || epoch(&held.head) == epoch(&head) && held.unsaved.is_empty();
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
    async fn page(&mut self, contact: &str, head: &Head, number: i64) -> Result<String, Setback> {
        if number == head.pages {
            return Ok(head.tail.clone());
        }
        // Reading from memory would never give the page a turn.
        if number % 8 == 7 {
            pause().await;
        }
        match self.shelf.get(contact, &head.page_key(contact, number)).await? {
            Some(lines) if lines.ends_with('\n') => Ok(lines),
            _ if self.shelf.head(contact).await?.is_some_and(|now| now.epoch == head.epoch) => Err(DAMAGED),
            _ => Err(Setback::Changed),
        }
    }

    async fn store(&mut self, loaded: &mut Loaded, mut rest: &[Message], origin: Origin) -> Result<usize, Setback> {
        let (mut offered, mut added) = (Tally::default(), 0);
        let cutoff = self.cutoff();
        while let Some((step, later)) = rest.split_at_checked(step_length(&mut rest.iter()).max(1)) {
            let dated =
                |message: &Message| Message { timestamp: message.timestamp.clamp(0, LATEST), ..message.clone() };
            let kept: Vec<_> = step.iter().map(dated).filter(|message| message.timestamp >= cutoff).collect();
            added += loaded.chat.offer(&kept, origin, &mut offered, &mut loaded.unsaved);
            rest = later;
            if !rest.is_empty() {
                pause().await;
            }
        }
        if !loaded.unsaved.is_empty() {
            let base = loaded.head.clone().unwrap_or_else(new_head);
            let change = Change { expected: loaded.head.as_ref(), base, lines: &loaded.unsaved };
            loaded.head = self.shelf.write(&loaded.contact, change).await?;
            loaded.unsaved = String::new();
        }
        Ok(added)
    }

    async fn expire(&mut self, contact: &str) -> Result<(), Setback> {
        let cutoff = self.cutoff();
        let Some(head) = self.shelf.head(contact).await?.filter(|head| head.oldest < cutoff) else { return Ok(()) };
        self.take(contact);
        let mut kept = String::new();
        for number in 0..=head.pages {
            keep_since(&self.page(contact, &head, number).await?, cutoff, &mut kept).ok_or(DAMAGED)?;
        }
        self.shelf.write(contact, Change { expected: Some(&head), base: new_head(), lines: &kept }).await.map(drop)
    }

    fn take(&mut self, contact: &str) -> Option<Loaded> {
        let at = self.loaded.iter().position(|loaded| loaded.contact == contact)?;
        Some(self.loaded.remove(at))
    }

    fn is_set_aside(&self, contact: &str) -> bool {
        self.shelf.set_aside.iter().any(|other| other == contact)
    }

    fn cutoff(&self) -> Millis {
        if self.retention == 0 { 0 } else { now() - self.retention }
    }

    fn warn(&mut self, sentence: String) -> String {
        if sentence != self.last_warning {
            self.last_warning.clone_from(&sentence);
            (self.shelf.warn)(sentence.clone());
        }
        sentence
    }
}

/// The clock is mixed in, since a page may have replaced `Math.random`.
fn new_head() -> Head {
    Head::new((now() + (js_sys::Math::random() * 1e12) as i64).rem_euclid(LATEST))
}

fn now() -> Millis {
    js_sys::Date::now() as Millis
}
