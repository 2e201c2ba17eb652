//! What waits for the owner.

use crate::code::Code;
use crate::contact::{InboxItem, Waiting};
use crate::engine::config::ConfigError;
use crate::engine::contacts::Contacts;
use crate::engine::queue::Queue;
use crate::engine::shared::Shared;
use crate::engine::unfinished::Unfinished;
use crate::port::AskError;
use crate::store::Record;
use crate::time::Millis;
use std::cell::Cell;
use std::cmp::Reverse;
use std::rc::Rc;
use thiserror::Error;

const NOT_REMEMBERED: &str = "Nothing was sent, as the answer cannot be remembered.";

#[derive(Debug, PartialEq, Error)]
pub enum InboxError {
    #[error("The inbox has no item {0}. It may have been answered already.")]
    NoItem(u32),
    #[error("There is no text to send.")]
    NoText,
    #[error("Another answer is on its way to them.")]
    ContactBusy,
    #[error("The answer could not be sent. {0}")]
    NotSent(AskError),
    /// Why the knowledge's reader would not take the line.
    #[error("{NOT_REMEMBERED} {0}")]
    Objection(String),
    #[error("{NOT_REMEMBERED} That line has changed meanwhile.")]
    LineChanged,
    #[error("{NOT_REMEMBERED} Another tab is adding to it. Try again.")]
    KnowledgeBusy,
    #[error("{NOT_REMEMBERED} {0}")]
    Knowledge(ConfigError),
}

/// All that one contact waits for.
pub struct Card {
    pub contact: String,
    /// Oldest first.
    pub items: Vec<InboxItem>,
    pub since: Millis,
    pub is_crisis: bool,
    /// The item to answer.
    pub lead: u32,
    pub draft: Option<String>,
    /// A host, in any tab, waits for the lead's approval.
    pub is_awaited: bool,
    /// The owner has copied an answer, and has yet to mark it done.
    pub is_copied: bool,
}

pub struct Inbox {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    contacts: Rc<Contacts>,
    /// The store's version, and how many contacts waited then. The overlay asks at each paint.
    counted: Cell<(Option<u64>, usize)>,
}

impl Inbox {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, contacts: &Rc<Contacts>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            queue: queue.clone(),
            contacts: contacts.clone(),
            counted: Cell::default(),
        })
    }

    /// Newest first.
    pub fn items(&self) -> Vec<InboxItem> {
        let mut items: Vec<_> = self.all().flat_map(|waiting| waiting.items).collect();
        items.reverse();
        items.sort_by_key(|item| Reverse(item.timestamp));
        items
    }

    /// The gravest first, then the longest wait.
    pub fn cards(&self) -> Vec<Card> {
        let mut cards: Vec<_> = self.all().filter_map(|waiting| self.card(waiting)).collect();
        cards.sort_by_key(|card| (card.items.iter().map(InboxItem::rank).min(), card.since));
        cards
    }

    /// How many contacts wait.
    pub fn count(&self) -> usize {
        let version = self.shared.store.version(Waiting::KIND);
        if version.is_none() || version != self.counted.get().0 {
            self.counted.set((version, self.shared.store.ids(Waiting::KIND).count()));
        }
        self.counted.get().1
    }

    /// The contacts whom another try might answer, longest wait first.
    pub fn missed(&self) -> Vec<String> {
        let cards = self.cards().into_iter().filter(|card| card.items.iter().any(InboxItem::is_worth_a_retry));
        cards.map(|card| card.contact).collect()
    }

    /// Whether a host, in any tab, still waits for the approval of this item.
    pub fn is_awaited(&self, id: u32) -> bool {
        let elsewhere = || self.shared.store.get::<Unfinished>(&id.to_string()).is_awaited_elsewhere(self.queue.page);
        self.queue.awaits_approval(id) || elsewhere()
    }

    /// Takes an item out of the inbox. A reply that waits for it is not sent.
    pub fn discard(&self, id: u32) -> Result<(), InboxError> {
        self.contacts.change(&self.find(id)?.user_id, |contact| contact.clear(|item| item.id == id));
        Ok(())
    }

    /// Discards all of a contact's items, and gives them for [`Self::restore`].
    pub fn dismiss(&self, name: &str) -> Vec<InboxItem> {
        self.contacts.change(name, |contact| contact.clear(|_| true))
    }

    pub fn restore(&self, items: Vec<InboxItem>) {
        for item in items.into_iter().rev() {
            self.contacts.change(&item.user_id.clone(), |contact| contact.restore(item));
        }
    }

    fn all(&self) -> impl Iterator<Item = Waiting> {
        self.shared.store.ids(Waiting::KIND).map(|contact| self.contacts.waiting(&contact))
    }

    fn card(&self, Waiting { items, copied, .. }: Waiting) -> Option<Card> {
        let awaited = items.iter().find(|item| item.code == Code::Review && self.is_awaited(item.id));
        let copied = items.iter().find(|item| Some(item.id) == copied);
        let lead = awaited.or(copied).or(items.last())?;
        Some(Card {
            contact: lead.user_id.clone(),
            since: items.iter().map(|item| item.timestamp).min()?,
            is_crisis: items.iter().any(|item| item.code == Code::Crisis),
            lead: lead.id,
            draft: lead.draft.clone(),
            is_awaited: awaited.is_some(),
            is_copied: copied.is_some(),
            items,
        })
    }

    pub(in crate::engine) fn find(&self, id: u32) -> Result<InboxItem, InboxError> {
        self.all().flat_map(|waiting| waiting.items).find(|item| item.id == id).ok_or(InboxError::NoItem(id))
    }
}
