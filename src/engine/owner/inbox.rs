//! What waits for the owner.

use crate::code::{Code, Reason};
use crate::contact::{InboxItem, Waiting};
use crate::engine::config::ConfigError;
use crate::engine::events::Event;
use crate::engine::queue::{Phase, Queue, Turn};
use crate::engine::shared::Shared;
use crate::engine::unfinished::Unfinished;
use crate::memory::history;
use crate::port::{AskError, HostLines};
use crate::store::Record;
use crate::text;
use crate::time::{Millis, SECOND};
use serde::Serialize;
use std::cell::Cell;
use std::cmp::Reverse;
use std::rc::Rc;
use thiserror::Error;

/// Once a contact has this many items, a new one is joined to the last of its kind.
const MAX_ITEMS: usize = 6;
const MAX_TEXT: usize = 2000;
const NOT_REMEMBERED: &str = "Nothing was sent, as the answer cannot be remembered.";

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Approval {
    /// False when nothing could send it. The item then stays in the inbox, and the text is yours to copy.
    pub delivered: bool,
    pub text: String,
}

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

impl From<InboxError> for String {
    fn from(error: InboxError) -> Self {
        error.to_string()
    }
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
    /// The store's version, and how many contacts waited then. The overlay asks at each paint.
    counted: Cell<(Option<u64>, usize)>,
}

impl Inbox {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>) -> Rc<Self> {
        Rc::new(Self { shared: shared.clone(), queue: queue.clone(), counted: Cell::default() })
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
        match self.queue.turns.borrow().iter().find(|turn| turn.id == id) {
            Some(turn) => turn.is_live() && turn.stage.get() == Phase::InReview && turn.is_host_waiting(),
            None => self.shared.store.load::<Unfinished>(&id.to_string()).is_awaited_elsewhere(self.queue.page),
        }
    }

    /// Hands an item's draft, or the owner's edit of it, to the host that waits for it.
    pub fn approve(&self, id: u32, edited: Option<String>) -> Result<Approval, InboxError> {
        let item = self.find(id)?;
        let text = edited.or(item.draft).filter(|text| !text.trim().is_empty()).ok_or(InboxError::NoText)?;
        let delivered = self.is_awaited(id);
        self.change(&item.user_id, &mut |waiting| {
            waiting.item(id).into_iter().for_each(|item| item.draft = Some(text.clone()));
            waiting.approved = delivered.then_some(id).or(waiting.approved);
        });
        Ok(Approval { delivered, text })
    }

    /// Takes an item out of the inbox. A reply that waits for it is not sent.
    pub fn discard(&self, id: u32) -> Result<(), InboxError> {
        self.clear(&self.find(id)?.user_id, &|item| item.id == id);
        Ok(())
    }

    /// Discards all of a contact's items, and gives them for [`Self::restore`].
    pub fn dismiss(&self, contact: &str) -> Vec<InboxItem> {
        let items = self.of(contact).items;
        self.clear(contact, &|_| true);
        items
    }

    pub fn restore(&self, items: Vec<InboxItem>) {
        for item in items.into_iter().rev() {
            self.change(&item.user_id, &mut |waiting| {
                if waiting.item(item.id).is_none() {
                    waiting.items.insert(0, item.clone());
                }
            });
        }
    }

    fn all(&self) -> impl Iterator<Item = Waiting> {
        self.shared.store.ids(Waiting::KIND).map(|contact| self.of(&contact))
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

    pub(in crate::engine) fn of(&self, contact: &str) -> Waiting {
        self.shared.store.load(contact)
    }

    pub(in crate::engine) fn find(&self, id: u32) -> Result<InboxItem, InboxError> {
        self.all().flat_map(|waiting| waiting.items).find(|item| item.id == id).ok_or(InboxError::NoItem(id))
    }

    /// The items that the turn has filed.
    pub(in crate::engine) fn of_turn(&self, turn: &Turn) -> Vec<InboxItem> {
        let mut items = self.of(turn.contact()).items;
        // A retry has the same lines as the turn that missed them.
        let is_from_before = |item: &InboxItem| item.is_worth_a_retry() && turn.host.lines() == HostLines::Missed;
        items.retain(|item| item.id == item_id(turn, item.code) && !is_from_before(item));
        items
    }

    /// The turn's message as an item.
    pub(in crate::engine) fn item_for(&self, turn: &Turn, reason: &Reason, draft: Option<&str>) -> InboxItem {
        let longest_draft = MAX_TEXT.max(self.shared.settings().max_reply_length as usize);
        InboxItem {
            id: item_id(turn, reason.code),
            user_id: turn.contact().into(),
            code: reason.code,
            detail: reason.detail.clone(),
            message: text::clip(&turn.text, MAX_TEXT).into(),
            draft: draft.map(|draft| text::clip(draft, longest_draft).into()),
            timestamp: self.shared.now(),
        }
    }

    pub(in crate::engine) fn file(&self, turn: &Turn, reason: &Reason, draft: Option<&str>) {
        self.add(self.item_for(turn, reason, draft));
    }

    /// Files the item and tells the host. It takes the place of those of its kind whose lines it repeats.
    pub(in crate::engine) fn add(&self, mut item: InboxItem) {
        let user_id = item.user_id.clone();
        self.change(&user_id, &mut |Waiting { items, resumed, .. }| {
            *resumed &= !item.holds_chat();
            let is_full = items.len() >= MAX_ITEMS;
            let is_kin = |old: &InboxItem| old.code == item.code || old.is_missed() && item.is_missed();
            let mut replaced: Vec<_> =
                items.extract_if(.., |old| is_kin(old) && old.is_within(&item.message)).collect();
            if let Some(at) = items.iter().rposition(is_kin).filter(|_| is_full && replaced.is_empty()) {
                let old = items.remove(at);
                item.message = joined(&old.message, &item.message);
                replaced.push(old);
            }
            let first_missed = replaced.iter().map(|old| old.timestamp).min().filter(|_| item.is_missed());
            item.timestamp = first_missed.unwrap_or(item.timestamp);
            items.push(item.clone());
        });
        self.shared.events.emit(Event::Handoff { user_id, item });
    }

    /// Adds the turn's message to an item that holds the chat.
    pub(in crate::engine) fn join(&self, turn: &Turn, id: u32) {
        self.change(turn.contact(), &mut |waiting| {
            waiting.item(id).into_iter().for_each(|item| item.message = joined(&item.message, &turn.text));
        });
    }

    /// Files the draft, and waits for the owner's word on it, which may come from any tab.
    pub(in crate::engine) async fn await_approval(&self, turn: &Turn, draft: &str) -> Result<String, Reason> {
        turn.stage.set(Phase::InReview);
        self.file(turn, &Code::Review.because("This reply needs your approval."), Some(draft));
        let late = || Code::Review.because("The reply was not approved in time. It waits in the inbox.");
        let deadline = self.shared.after(self.shared.settings().review_timeout_ms).min(turn.deadline());
        let decided = || {
            let mut waiting = self.of(turn.contact());
            let is_approved = waiting.approved == Some(turn.id);
            match waiting.item(turn.id) {
                None => Some(Err(Code::Discarded.because("You discarded the reply."))),
                Some(item) if is_approved => item.draft.take().map(Ok),
                Some(_) => (!turn.is_host_waiting()).then(|| Err(late())),
            }
        };
        while self.shared.after(0) < deadline {
            // A host's own `storage` gives no sign of another tab's writes, so it is read again each second.
            if let Some(result) = self.shared.port.wait(self.shared.after(SECOND).min(deadline), decided).await {
                return result;
            }
        }
        Err(late())
    }

    /// These items no longer wait.
    pub(in crate::engine) fn clear(&self, contact: &str, is_over: &dyn Fn(&InboxItem) -> bool) {
        if self.of(contact).items.iter().any(is_over) {
            self.change(contact, &mut |waiting| waiting.items.retain(|item| !is_over(item)));
        }
    }

    pub(in crate::engine) fn change(&self, contact: &str, change: &mut dyn FnMut(&mut Waiting)) {
        self.shared.update(contact, |waiting: &mut Waiting| {
            change(waiting);
            if waiting.items.is_empty() {
                *waiting = Waiting::default();
            }
        });
        self.shared.events.changed();
    }
}

/// Two tabs give the same message the same id, unless each has a draft in review.
fn item_id(turn: &Turn, code: Code) -> u32 {
    let shared = || text::hash(&[turn.contact(), &turn.text, &(code as u8).to_string()].join("\0")) >> 33;
    if code == Code::Review { turn.id } else { shared() as u32 }
}

/// The old lines and then the new ones. Where that is too long, the first and the last words are kept.
fn joined(old: &str, new: &str) -> String {
    let new = history::without_lines(new, old);
    let new = text::clip(&new, MAX_TEXT / 2);
    format!("{}\n{new}", text::clip(old, MAX_TEXT - text::length(new))).trim_end().into()
}
