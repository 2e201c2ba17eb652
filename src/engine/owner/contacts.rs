//! The owner's view of their contacts: notes, summary, pausing, searching and forgetting.

use crate::code::Code;
use crate::engine::background::Background;
use crate::engine::chats::Chats;
use crate::engine::queue::Queue;
use crate::engine::records::{CONTACT_SHELVES, Notes, Summary};
use crate::engine::shared::Shared;
use crate::engine::standing::{Mute, Standing};
use crate::facts::book::{FactBook, FactSource};
use crate::json::{Lookup, Value};
use crate::memory::Message;
use crate::memory::host::HostHistory;
use crate::memory::store::{Record, Shelf};
use crate::port::{ArchiveAsk, Ask, NEVER};
use crate::prompt::MAX_SUMMARY_SHOWN;
use crate::text;
use crate::time::Millis;
use serde::Serialize;
use std::rc::Rc;

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct UserMemory {
    pub user_id: String,
    pub notes: String,
    /// What the owner wrote. `getFacts` has the learned ones.
    pub facts: Vec<String>,
    pub last_updated: Millis,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Contact {
    pub user_id: String,
    pub muted: Option<Mute>,
    /// The host deleted them, so their archive and learned facts stay out of prompts until restored or purged.
    pub deleted_by_host: bool,
}

pub struct Contacts {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    chats: Rc<Chats>,
    background: Rc<Background>,
}

impl Contacts {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, chats: &Rc<Chats>, background: &Rc<Background>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            queue: queue.clone(),
            chats: chats.clone(),
            background: background.clone(),
        })
    }

    /// Everyone that the host or the brain knows.
    pub async fn list(&self) -> Vec<Contact> {
        let archived = self.shared.port.ask(Ask::Archive(ArchiveAsk::Contacts)).value(NEVER).await.unwrap_or_default();
        let in_host = self.shared.host.contacts();
        let stored = CONTACT_SHELVES.into_iter().flat_map(|shelf| self.shared.store.ids(shelf));
        let archived = archived.as_array().into_iter().flatten().filter_map(|name| Some(name.as_str()?.to_owned()));
        let mut names: Vec<String> = Vec::new();
        for name in stored.chain(archived).chain(in_host.iter().cloned()) {
            if let Err(at) = names.binary_search(&name) {
                names.insert(at, name);
            }
        }
        let describe = |user_id: String| {
            let mut standing = self.shared.standing(&user_id);
            if standing.in_host && !in_host.contains(&user_id) {
                standing = self.chats.sync(&user_id).standing;
            }
            Contact { muted: standing.muted, deleted_by_host: standing.shelved.is_some(), user_id }
        };
        names.into_iter().map(describe).collect()
    }

    pub fn user_memory(&self, contact: &str) -> Option<UserMemory> {
        let stored = Some(self.shared.store.load::<Notes>(contact)).filter(|notes| *notes != Notes::default());
        stored.map(|Notes { notes, facts, last_updated }| UserMemory {
            user_id: contact.into(),
            notes,
            facts,
            last_updated,
        })
    }

    /// Sets the `notes` and `facts` that `change` has.
    pub fn set_user_memory(&self, contact: &str, change: &Value) -> Result<(), String> {
        if !change.is_object() {
            return Err("The memory must be an object with notes, facts or both.".into());
        }
        let mut stored = Notes { last_updated: self.shared.now(), ..self.shared.store.load(contact) };
        if !change.at("notes").is_null() {
            stored.notes = change.at("notes").as_str().ok_or("notes must be a string.")?.into();
        }
        if !change.at("facts").is_null() {
            stored.facts =
                crate::json::from_value(change.at("facts")).map_err(|_| "facts must be a list of strings.")?;
        }
        self.shared.save(contact, &stored)
    }

    pub fn summary(&self, contact: &str) -> String {
        let stored: Summary = self.shared.store.load(contact);
        stored.next.unwrap_or(stored.text)
    }

    /// The owner's summary is never refreshed. An empty one hands the job back to the model.
    pub fn set_summary(&self, contact: &str, summary: &str) -> Result<(), String> {
        let text = text::one_line(summary);
        if text::length(&text) > MAX_SUMMARY_SHOWN {
            return Err(format!("A summary has at most {MAX_SUMMARY_SHOWN} characters."));
        }
        self.shared
            .save(contact, &Summary { by_owner: !text.is_empty(), text, next: None, ..self.shared.store.load(contact) })
    }

    /// Pausing works even when it cannot be stored. Resuming also lifts an opt-out.
    pub fn set_paused(&self, contact: &str, paused: bool) {
        let standing = self.shared.standing(contact);
        let muted = standing.muted.or(Some(Mute::Paused)).filter(|_| paused);
        self.shared.keep(&Standing::id(contact), &Standing { muted, ..standing });
        self.queue.stop(&|turn| paused && turn.contact() == contact, &Code::Muted.because("You paused this contact."));
        self.shared.events.changed();
    }

    /// Lets the archive and learned facts of a contact whom the host deleted into prompts again.
    pub fn restore(&self, contact: &str) -> Result<(), String> {
        self.shared.save(&Standing::id(contact), &Standing { shelved: None, ..self.chats.sync(contact).standing })
    }

    /// Whether the host's store was wiped, so that all from before is kept out of prompts.
    pub fn is_wiped(&self) -> bool {
        !self.shared.store.ids_with(Standing::KIND, "\"wiped\":true").is_empty()
    }

    /// The owner says that this is still the same account.
    pub async fn restore_all(&self) -> Result<(), String> {
        self.list().await.iter().filter(|it| it.deleted_by_host).try_for_each(|it| self.restore(&it.user_id))
    }

    /// Deletes what the brain learned about a contact whom the host deleted. What the owner wrote stays.
    pub async fn purge(&self, contact: &str) -> Result<(), String> {
        let mut stored: FactBook = self.shared.store.load(contact);
        stored.0.retain(|fact| fact.source == FactSource::Owner && fact.case_id.is_none());
        let mut spared = vec![Notes::SHELF, FactBook::SHELF];
        spared.extend(self.shared.store.load::<Summary>(contact).by_owner.then_some(Summary::SHELF));
        self.erase(contact, &spared, None).await?;
        if stored.0.is_empty() {
            self.shared.store.remove(FactBook::SHELF, contact)
        } else {
            self.shared.save(contact, &stored)
        }
    }

    pub async fn recall(&self, contact: &str, query: &str, limit: usize) -> Vec<Message> {
        self.chats.sync(contact);
        let ask = ArchiveAsk::Search { contact: contact.into(), query: query.into(), limit };
        self.shared.port.ask(Ask::Archive(ask)).messages(NEVER).await.unwrap_or_default()
    }

    /// The whole chat, oldest first.
    pub async fn messages(&self, contact: &str) -> Result<Vec<Message>, String> {
        self.chats.sync(contact);
        self.shared.port.ask(Ask::Archive(ArchiveAsk::Messages { contact: contact.into() })).messages(NEVER).await
    }

    /// The first contacts whose name has this text, in any case.
    pub async fn find(&self, part: &str, limit: usize) -> Vec<Contact> {
        let part = text::normalize(part);
        self.list().await.into_iter().filter(|it| text::normalize(&it.user_id).contains(&part)).take(limit).collect()
    }

    /// Removes all that the brain holds on a contact. Only a time and any mute remain, under a hash of the name: the
    /// time keeps the host's copy from coming back, and an opt-out must still be honoured.
    pub async fn forget(&self, contact: &str) -> Result<(), String> {
        let latest = match self.shared.host.history(contact) {
            HostHistory::Found(messages) => messages.iter().map(|message| message.timestamp).max(),
            _ => None,
        };
        self.erase(contact, &[], Some(self.shared.now().max(latest.unwrap_or_default()))).await
    }

    async fn erase(&self, contact: &str, spare: &[Shelf], forgotten: Option<Millis>) -> Result<(), String> {
        self.queue.stop(&|turn| turn.contact() == contact, &Code::Cancelled.because("The contact was forgotten."));
        self.background.drop_chores(contact);
        for shelf in CONTACT_SHELVES.into_iter().filter(|shelf| !spare.contains(shelf)) {
            self.shared.store.remove(shelf, contact)?;
        }
        let old = self.shared.standing(contact);
        let standing = Standing { muted: old.muted, forgotten: forgotten.or(old.forgotten), ..Standing::default() };
        self.shared.keep(&Standing::id(contact), &standing);
        let erased =
            self.shared.port.ask(Ask::Archive(ArchiveAsk::Forget { contact: contact.into() })).value(NEVER).await;
        // By now the cancelled turns have ended, and noted their decisions.
        self.chats.forget(contact);
        self.shared.events.changed();
        if forgotten.is_some()
            && self.shared.store.is_available()
            && self.shared.store.is_unsaved(Standing::SHELF, &Standing::id(contact))
        {
            return Err("All is deleted, but storage is full, so the host's copy may return after a reload.".into());
        }
        erased.map(drop)
    }
}
