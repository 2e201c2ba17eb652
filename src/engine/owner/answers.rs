//! The owner answers from the inbox: through a host that still waits, through its `send`, or by copying.

use super::inbox::{Inbox, InboxError};
use crate::code::Code;
use crate::contact::InboxItem;
use crate::engine::config::Configuration;
use crate::engine::contacts::Contacts;
use crate::engine::shared::Shared;
use crate::knowledge::edit;
use crate::port::{Ask, Pending};
use crate::text;
use crate::time::{MINUTE, Millis, SECOND};
use serde::Serialize;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// A lock can change hands before its last holder's writes have arrived.
const SETTLING: Millis = 100;
const LOCK_TRIES: usize = 30;
/// The name of the lock on the owner's knowledge, which no contact has.
const KNOWLEDGE: &str = "\0";
/// What an item says if the page closes in the middle of sending.
const ON_ITS_WAY: &str = "An answer was on its way. Look at the chat before you send it again.";

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct Approval {
    /// False when nothing could send it. The item then stays in the inbox, and the text is yours to copy.
    pub delivered: bool,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Writer {
    Owner,
    Brain,
}

/// The sole right to send to one contact, in all tabs, until it is dropped.
pub(in crate::engine) struct SendLock<'a> {
    _in_this_tab: Rc<str>,
    _in_others: Pending<'a>,
}

pub struct Answers {
    shared: Rc<Shared>,
    config: Rc<Configuration>,
    inbox: Rc<Inbox>,
    contacts: Rc<Contacts>,
    locked: RefCell<Vec<Weak<str>>>,
}

impl Answers {
    pub fn new(
        shared: &Rc<Shared>,
        config: &Rc<Configuration>,
        inbox: &Rc<Inbox>,
        contacts: &Rc<Contacts>,
    ) -> Rc<Self> {
        let (shared, config, inbox, contacts) = (shared.clone(), config.clone(), inbox.clone(), contacts.clone());
        Rc::new(Self { shared, config, inbox, contacts, locked: RefCell::default() })
    }

    pub fn can_send(&self) -> bool {
        self.shared.surroundings.can_send()
    }

    /// The owner's own answer. `remember` is a line to add to what the brain may state.
    pub async fn answer(&self, id: u32, text: String, remember: Option<&str>) -> Result<Approval, InboxError> {
        let InboxItem { user_id: contact, code, draft, .. } = self.inbox.find(id)?;
        let writer = if code == Code::Review && draft.as_ref() == Some(&text) { Writer::Brain } else { Writer::Owner };
        if text.trim().is_empty() {
            return Err(InboxError::NoText);
        }
        let seen = self.contacts.waiting(&contact).items;
        if let Some(line) = remember {
            self.remember(line).await?;
        }
        let Approval { delivered: is_awaited, text } = self.hand_to_host(id, Some(text))?;
        let delivered = if is_awaited && self.host_takes(&contact, id).await {
            if writer == Writer::Owner {
                self.settle(&contact, "", |item| seen.contains(item));
            }
            true
        } else if self.can_send() {
            self.deliver(&contact, id, &text, writer, &seen).await
        } else {
            self.contacts.change(&contact, |contact| contact.note_copied(id));
            false
        };
        Ok(Approval { delivered, text })
    }

    /// Sends a line of the owner's that answers no item.
    pub(super) async fn write_to(&self, contact: &str, text: &str) -> Result<(), InboxError> {
        let _lock = self.lock(contact).await.ok_or(InboxError::ContactBusy)?;
        self.send(contact, text).await?;
        self.settle(contact, text, |_| false);
        Ok(())
    }

    /// Approves an item's draft, or an edit of it. Where no host waits any more, `send` takes it.
    pub fn approve(self: &Rc<Self>, id: u32, edited: Option<String>) -> Result<Approval, InboxError> {
        let approval = self.hand_to_host(id, edited)?;
        if approval.delivered || !self.can_send() {
            return Ok(approval);
        }
        let (answers, contact, text) = (self.clone(), self.inbox.find(id)?.user_id, approval.text.clone());
        let seen = self.contacts.waiting(&contact).items;
        self.shared.spawn(Box::pin(async move {
            answers.deliver(&contact, id, &text, Writer::Brain, &seen).await;
        }));
        Ok(Approval { delivered: true, ..approval })
    }

    /// Gives an item its draft, or the owner's edit of it, for any host that waits for it.
    fn hand_to_host(&self, id: u32, edited: Option<String>) -> Result<Approval, InboxError> {
        let item = self.inbox.find(id)?;
        let text = edited.or(item.draft).filter(|text| !text.trim().is_empty()).ok_or(InboxError::NoText)?;
        let delivered = self.inbox.is_awaited(id);
        self.contacts.change(&item.user_id, |contact| contact.approve(id, &text, delivered));
        Ok(Approval { delivered, text })
    }

    /// Takes an item out of the inbox. If the owner copied an answer to it, that counts as sent.
    pub fn discard(&self, id: u32) -> Result<(), InboxError> {
        let InboxItem { user_id: contact, code, draft, timestamp, .. } = self.inbox.find(id)?;
        let draft = draft.unwrap_or_default();
        if self.contacts.waiting(&contact).copied != Some(id) {
            return self.inbox.discard(id);
        } else if code == Code::Review {
            // An approved draft is still the brain's reply, and answers nothing else that waits.
            self.contacts.note_draft_sent(&contact, &draft, |item| item.id == id);
        } else {
            self.settle(&contact, &draft, |item| item.id == id || item.timestamp <= timestamp && !item.is_grave());
        }
        Ok(())
    }

    /// The owner has dealt with the contact. An answer that they copied enters history.
    pub fn mark_done(&self, contact: &str) {
        let waiting = self.contacts.waiting(contact);
        match waiting.copied.and_then(|id| waiting.item(id)) {
            Some(copied) if copied.code == Code::Review => self.discard(copied.id).unwrap_or_default(),
            copied => self.settle(contact, copied.and_then(|it| it.draft.as_deref()).unwrap_or_default(), |_| true),
        }
    }

    /// The owner has written this from the inbox.
    fn settle(&self, name: &str, text: &str, is_answered: impl Fn(&InboxItem) -> bool) {
        self.contacts.note_owner_message(name, text, |contact| contact.settle(is_answered));
    }

    pub(super) async fn remember(&self, line: &str) -> Result<(), InboxError> {
        // The knowledge is one setting, so of two tabs that added to it at once only one would be heard.
        let mut lock = None;
        for _ in 0..LOCK_TRIES {
            lock = self.lock(KNOWLEDGE).await;
            if lock.is_some() {
                break;
            }
            self.shared.port.sleep_until(self.shared.after(SETTLING)).await;
        }
        let _held = lock.ok_or(InboxError::KnowledgeBusy)?;
        let (line, settings) = (text::one_line(line), self.config.refresh());
        if line.is_empty() || settings.owner_knowledge.lines().any(|known| known.trim() == line) {
            return Ok(());
        }
        let knowledge = edit::with_line(&settings.owner_knowledge, &line);
        self.config.set_knowledge(knowledge).map_err(InboxError::Knowledge)
    }

    /// Whether the turn that waited for this item has given it to its host.
    async fn host_takes(&self, contact: &str, id: u32) -> bool {
        let is_gone = || self.contacts.waiting(contact).item(id).is_none().then_some(());
        self.shared.port.wait(self.shared.after(3 * SECOND), is_gone).await.is_some()
    }

    /// `seen` is what waited when the answer was given.
    async fn deliver(&self, contact: &str, id: u32, text: &str, writer: Writer, seen: &[InboxItem]) -> bool {
        let Some(_lock) = self.lock(contact).await else { return false };
        if self.contacts.waiting(contact).item(id).is_none() {
            return false;
        }
        let explain = |detail: &str| self.contacts.change(contact, |contact| contact.explain(id, detail));
        explain(ON_ITS_WAY);
        let _sent_even_so = self.shared.durable().await;

        let sent = self.send(contact, text).await;
        // What came since has had no answer, and a draft is no answer to what waits for the owner.
        let is_answered = |it: &InboxItem| {
            let was_seen = seen.iter().any(|old| old.id == it.id && old.message == it.message);
            was_seen && (it.id == id || writer == Writer::Owner || it.awaits_a_reply())
        };
        match (&sent, writer) {
            (Err(failure), _) => explain(&failure.to_string()),
            (Ok(()), Writer::Owner) => self.settle(contact, text, is_answered),
            (Ok(()), Writer::Brain) => self.contacts.note_draft_sent(contact, text, is_answered),
        }
        let _tried_again_by_the_store = self.shared.stored().await;
        sent.is_ok()
    }

    pub(in crate::engine) async fn lock(&self, contact: &str) -> Option<SendLock<'_>> {
        self.locked.borrow_mut().retain(|name| name.strong_count() > 0);
        if self.locked.borrow().iter().any(|name| name.upgrade().as_deref() == Some(contact)) {
            return None;
        }
        let name = Rc::<str>::from(contact);
        self.locked.borrow_mut().push(Rc::downgrade(&name));
        let lock = self.shared.port.ask(Ask::Lock(format!("send:{:x}", text::hash(contact))));
        if lock.value(self.shared.after(SECOND)).await.is_ok_and(|is_free| is_free == false) {
            return None;
        }
        self.shared.port.sleep_until(self.shared.after(SETTLING)).await;
        self.shared.catch_up().await;
        Some(SendLock { _in_this_tab: name, _in_others: lock })
    }

    async fn send(&self, contact: &str, text: &str) -> Result<(), InboxError> {
        let call = self.shared.port.ask(Ask::Send { user_id: contact.into(), text: text.into() });
        call.value(self.shared.after(MINUTE)).await.map(drop).map_err(InboxError::NotSent)
    }
}
