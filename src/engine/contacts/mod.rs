//! The one place where a [`Contact`] is loaded and saved.

mod list;
mod owner;

pub use list::{ListedContact, SentReply};

use super::background::Background;
use super::events::Event;
use super::facts::Facts;
use super::queue::Queue;
use super::shared::{Shared, Tidy};
use crate::contact::{Chat, Contact, HostChat, IncomingMessage, Moment, Notice, Standing, Waiting};
use crate::memory::Message;
use crate::memory::host::HostHistory;
use crate::port::{ArchiveAsk, Ask};
use crate::store::{Author, Kind, Record, StoreError};
use crate::text;
use std::cell::RefCell;
use std::rc::Rc;

/// Holds nothing. It keeps the name of a paused contact, whom nothing else may know.
const PAUSED: Kind = Kind("paused");
/// The log keeps this many messages beyond the prompt's, for the repetition checks and the next summary.
const LOG_SURPLUS: usize = 50;
/// How many chats this page keeps in mind, and looks through for sent replies.
const MAX_RECENT: usize = 500;

/// A contact's records, as they were loaded.
type Stored = (Standing, Chat, Waiting);

pub struct Contacts {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    facts: Rc<Facts>,
    background: Rc<Background>,
    /// Contacts whose whole host history has been offered to the archive.
    archived: RefCell<Vec<u64>>,
    /// The contact and id of each conversation that has had a message.
    conversations: RefCell<Vec<(String, String)>>,
}

impl Contacts {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, facts: &Rc<Facts>, background: &Rc<Background>) -> Rc<Self> {
        let (shared, queue, facts, background) = (shared.clone(), queue.clone(), facts.clone(), background.clone());
        Rc::new(Self {
            shared,
            queue,
            facts,
            background,
            archived: RefCell::default(),
            conversations: RefCell::default(),
        })
    }

    /// The contact as they are stored, without a look at the host's history.
    pub(super) fn load(&self, name: &str) -> Contact {
        self.contact(self.stored(name))
    }

    /// The contact, caught up with the host's history. Nothing is written.
    pub(super) fn read(&self, name: &str) -> Contact {
        self.caught_up(name, self.stored(name))
    }

    /// [`Self::read`], after which a search of the archive finds what the host has.
    pub(super) fn read_and_archive(&self, name: &str) -> Contact {
        let mut contact = self.read(name);
        self.offer_history(name, &mut contact);
        self.pass_on_notices(name, &mut contact);
        contact
    }

    /// Changes the contact as they are stored.
    pub(super) fn change<T>(&self, name: &str, change: impl FnOnce(&mut Contact) -> T) -> T {
        let stored = self.stored(name);
        let mut contact = self.contact(stored.clone());
        let result = change(&mut contact);
        let _kept_in_memory_at_worst = self.save(name, &stored, &mut contact, Author::Brain);
        result
    }

    /// The same for a change of the owner's, which fails if it cannot be stored.
    pub(super) fn try_change(&self, name: &str, change: impl FnOnce(&mut Contact)) -> Result<(), StoreError> {
        let stored = self.stored(name);
        let mut contact = self.contact(stored.clone());
        change(&mut contact);
        self.save(name, &stored, &mut contact, Author::Owner)
    }

    /// Catches up with the host's history, makes the change, and stores both.
    pub(super) fn sync_and(&self, name: &str, change: impl FnOnce(&mut Contact)) -> Contact {
        let stored = self.stored(name);
        let mut contact = self.caught_up(name, stored.clone());
        match contact.damage() {
            Some(damage) => self.shared.events.warn(damage.into()),
            None => self.shared.keep_standing(name, &contact.standing()),
        }
        self.offer_history(name, &mut contact);
        change(&mut contact);
        let _kept_in_memory_at_worst = self.save(name, &stored, &mut contact, Author::Brain);
        contact
    }

    pub(super) fn sync(&self, name: &str) -> Contact {
        self.sync_and(name, |_| ())
    }

    /// The contact's inbox items, which are quicker to read than all of the contact.
    pub(super) fn waiting(&self, name: &str) -> Waiting {
        self.shared.store.get(name)
    }

    /// Whether the contact is still known, and any reply that the host was given has yet to appear in its history.
    pub(super) fn is_unsent(&self, name: &str, reply: Option<&str>) -> bool {
        self.load(name).has_been_heard() && reply.is_none_or(|reply| self.sync(name).chat().log.awaits(reply))
    }

    /// The end of the chat, oldest first.
    pub fn last_messages(&self, name: &str, count: usize) -> Vec<Message> {
        let mut history = self.read(name).history(self.latest_conversation(name).as_deref());
        history.split_off(history.len().saturating_sub(count))
    }

    pub(super) fn note_conversation(&self, incoming: &IncomingMessage) {
        let pair = (incoming.sender.clone(), incoming.conversation().to_owned());
        self.conversations.borrow_mut().retain(|known| *known != pair);
        push_recent(&mut self.conversations.borrow_mut(), pair);
    }

    /// The conversation that the contact last wrote in, unless it is their own.
    pub(super) fn latest_conversation(&self, name: &str) -> Option<String> {
        let conversations = self.conversations.borrow();
        conversations.iter().rfind(|(it, _)| it == name).map(|(_, id)| id.clone()).filter(|id| id != name)
    }

    /// Forgets which conversations there were beside this one, and gives the contact and id of each.
    pub(super) fn take_conversations_but(&self, kept: &str) -> Vec<(String, String)> {
        self.conversations.borrow_mut().extract_if(.., |(_, id)| id != kept).collect()
    }

    fn stored(&self, name: &str) -> Stored {
        (self.shared.standing(name), self.shared.store.get(name), self.waiting(name))
    }

    fn contact(&self, (standing, chat, waiting): Stored) -> Contact {
        let moment = Moment {
            now: self.shared.now(),
            cutoff: self.shared.hidden_before(),
            log_length: self.shared.settings().max_context_messages as usize + LOG_SURPLUS,
            host_records: self.shared.surroundings.records_history(),
        };
        Contact::new(moment, standing, chat, waiting)
    }

    fn caught_up(&self, name: &str, (mut standing, mut chat, waiting): Stored) -> Contact {
        chat.tidy(self.shared.expired_before());
        let mut contact = self.contact((standing, chat, waiting));
        match self.shared.surroundings.history(name) {
            HostHistory::Damaged(damage) => contact.note_damage(damage),
            history => {
                let (messages, was_deleted) =
                    self.shared.follow_host(name, &mut standing, history, &contact.chat().log);
                let (has_owner, page_started) =
                    (self.shared.surroundings.records_owner(), self.shared.date_of(self.shared.started));
                contact.catch_up(HostChat { messages, standing, was_deleted, has_owner, page_started });
            }
        }
        contact
    }

    fn offer_history(&self, name: &str, contact: &mut Contact) {
        let is_first = contact.damage().is_none() && !self.archived.borrow().contains(&text::hash(name));
        if is_first {
            push_recent(&mut self.archived.borrow_mut(), text::hash(name));
        }
        contact.offer_history(is_first);
    }

    /// Only what has changed is written, so a record that could not be read stays where it is.
    fn save(&self, name: &str, old: &Stored, contact: &mut Contact, author: Author) -> Result<(), StoreError> {
        self.save_record(&Standing::id(name), &old.0, &contact.standing(), author)?;
        self.save_record(name, &old.1, contact.chat(), author)?;
        self.save_record(name, &old.2, contact.waiting(), author)?;
        if old.2 != *contact.waiting() || author == Author::Owner {
            self.shared.events.changed();
        }
        self.pass_on_notices(name, contact);
        Ok(())
    }

    fn save_record<R: Record + PartialEq>(&self, id: &str, old: &R, new: &R, author: Author) -> Result<(), StoreError> {
        if old == new { Ok(()) } else { self.shared.store.save(id, new, author, self.shared.now()) }
    }

    fn pass_on_notices(&self, name: &str, contact: &mut Contact) {
        for notice in contact.take_notices() {
            match notice {
                Notice::Filed(item) => self.shared.events.emit(Event::Handoff { user_id: name.into(), item }),
                Notice::Archive(messages, origin) => {
                    self.shared.port.tell(Ask::Archive(ArchiveAsk::Add { contact: name.into(), messages, origin }));
                }
            }
        }
    }
}

fn push_recent<T>(list: &mut Vec<T>, item: T) {
    list.drain(..list.len().saturating_sub(MAX_RECENT - 1));
    list.push(item);
}
