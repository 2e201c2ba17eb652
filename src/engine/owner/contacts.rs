//! The owner's view of their contacts: notes, summary, pausing, searching and forgetting.

mod error;

pub use error::{DataError, RecordsError};

use crate::code::Code;
use crate::contact::{CONTACT_KINDS, MAX_NOTES, Notes, Summary};
use crate::contact::{Mute, Standing};
use crate::engine::background::Background;
use crate::engine::chats::Chats;
use crate::engine::queue::Queue;
use crate::engine::shared::Shared;
use crate::facts::book::{Fact, FactBook, FactSource};
use crate::json::{Lookup, Value};
use crate::memory::Message;
use crate::memory::host::HostHistory;
use crate::memory::recall::terms::fold;
use crate::port::{ArchiveAsk, Ask, NEVER};
use crate::prompt::MAX_SUMMARY_SHOWN;
use crate::store::{Author, Kind, Record};
use crate::text;
use crate::time::{DAY, Millis};
use serde::Serialize;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Holds nothing. It keeps the name of a paused contact, whom nothing else may know.
const PAUSED: Kind = Kind("paused");
/// So many contacts are looked at before the page gets a turn.
const AT_ONCE: usize = 250;
/// The owner is offered to restore everything for this long after a wipe.
const WIPE_IS_NEWS: Millis = 7 * DAY;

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
#[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(rename = "Contact"))]
#[serde(rename_all = "camelCase")]
pub struct ListedContact {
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

    /// Everyone that the host or the brain knows, by name.
    pub async fn list(&self) -> Vec<ListedContact> {
        self.find("", usize::MAX).await
    }

    /// The first contacts whose name has this text, whatever its case and accents.
    pub async fn find(&self, part: &str, limit: usize) -> Vec<ListedContact> {
        let archived = self.archived_names().await.unwrap_or_default();
        let (part, mut contacts) = (fold(part), Vec::new());
        let names = self.names(archived).await;
        let nobody = self.shared.page.history("");
        let matching = names.into_iter().filter(|(name, _)| fold(name).contains(&part));
        for (user_id, in_host) in matching.take(limit) {
            let mut standing = self.shared.standing(&user_id);
            let wiped_at = self.shared.look_for_wipe(&nobody, standing).wiped_at;
            let may_be_wiped =
                wiped_at != standing.last_wipe && self.shared.knew_by(&user_id, standing, wiped_at.unwrap_or(0));
            if may_be_wiped || standing.in_host != in_host && (standing.in_host || standing.shelved.is_some()) {
                standing = self.chats.sync(&user_id).standing;
                self.shared.pause().await;
            } else if contacts.len().is_multiple_of(AT_ONCE) {
                self.shared.pause().await;
            }
            contacts.push(ListedContact {
                muted: standing.mute(),
                deleted_by_host: standing.shelved.is_some(),
                user_id,
            });
        }
        contacts
    }

    pub(super) async fn archived_names(&self) -> Result<Value, DataError> {
        self.shared.port.ask(Ask::Archive(ArchiveAsk::Contacts)).value(NEVER).await.map_err(DataError::Archive)
    }

    /// Each name in order, and whether the host has it.
    async fn names(&self, archived: Value) -> Vec<(String, bool)> {
        let mut known = BTreeMap::new();
        let archived = archived.as_array().into_iter().flatten().filter_map(|name| Some(name.as_str()?.into()));
        let stored = CONTACT_KINDS.into_iter().chain([PAUSED]).flat_map(|kind| self.shared.store.ids(kind));
        self.shared.in_steps(archived.chain(stored), |name| _ = known.insert(name, false)).await;
        self.shared.pause().await;
        known.extend(self.shared.page.contacts().into_iter().map(|name| (name, true)));
        known.into_iter().collect()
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
    pub fn set_user_memory(&self, contact: &str, change: &Value) -> Result<(), DataError> {
        if !change.is_object() {
            return Err(DataError::WrongType("The memory", "an object with notes, facts or both"));
        }
        let mut stored = Notes { last_updated: self.shared.now(), ..self.shared.store.load(contact) };
        if !change.at("notes").is_null() {
            stored.notes = change.at("notes").as_str().ok_or(DataError::WrongType("notes", "a string"))?.into();
        }
        if !change.at("facts").is_null() {
            stored.facts = crate::json::from_value(change.at("facts"))
                .map_err(|_| DataError::WrongType("facts", "a list of strings"))?;
        }
        if stored.length() > MAX_NOTES {
            return Err(DataError::NotesTooLong);
        }
        Ok(self.shared.save(contact, &stored)?)
    }

    pub fn summary(&self, contact: &str) -> String {
        let stored: Summary = self.shared.visible(contact);
        stored.next.unwrap_or(stored.text)
    }

    /// The owner's summary is never refreshed. An empty one hands the job back to the model.
    pub fn set_summary(&self, contact: &str, summary: &str) -> Result<(), DataError> {
        let text = text::one_line(summary);
        if text::length(&text) > MAX_SUMMARY_SHOWN {
            return Err(DataError::SummaryTooLong);
        }
        let summary = Summary { by_owner: !text.is_empty(), text, next: None, ..self.shared.store.load(contact) };
        Ok(self.shared.save(contact, &summary)?)
    }

    /// Pausing works even when it cannot be stored yet. Resuming also lifts an opt-out.
    pub fn set_paused(&self, contact: &str, paused: bool) {
        self.mute(contact, paused.then_some(Mute::Paused));
        if !paused {
            self.chats.note_resumed(contact);
        }
        let is_muted = |contact: &str| paused && self.shared.standing(contact).mute().is_some();
        self.queue.stop(&|turn| is_muted(turn.contact()), &Code::Muted.because("You paused this contact."));
        self.shared.events.changed();
    }

    /// A mute that is there already stays as it is.
    pub(super) fn mute(&self, contact: &str, muted: Option<Mute>) {
        let Shared { store, .. } = &*self.shared;
        self.shared.set_mute(contact, muted.and(self.shared.standing(contact).muted).or(muted));
        let _always_ok = match (muted, store.written_at(PAUSED, contact)) {
            (Some(_), None) => store.write(PAUSED, contact, Value::Null, Author::Brain, self.shared.now()),
            (None, Some(_)) => store.remove(PAUSED, contact),
            _ => Ok(()),
        };
    }

    /// Lets the archive and learned facts of a contact whom the host deleted into prompts again.
    pub fn restore(&self, contact: &str) -> Result<(), DataError> {
        let mut standing = self.chats.sync(contact).standing;
        standing.unshelve();
        Ok(self.shared.save(&Standing::id(contact), &standing)?)
    }

    /// Whether the host's store was wiped lately, so that all from before is kept out of prompts.
    pub fn is_wiped(&self) -> bool {
        let store = self.shared.host_store();
        !store.restored && store.wiped_at.is_some_and(|at| self.shared.now() - at < WIPE_IS_NEWS)
    }

    /// The owner says that this is still the same account.
    pub async fn restore_all(&self) -> Result<(), DataError> {
        self.shared.accept_wipe();
        let restore = |(id, standing): (String, Standing)| {
            if standing.wiped {
                self.shared.update(&id, Standing::unshelve);
            }
        };
        self.shared.in_steps(self.shared.store.scan(), restore).await;
        self.shared.events.changed();
        Ok(self.shared.stored().await?)
    }

    /// Deletes what the brain learned about a contact whom the host deleted. What the owner wrote stays.
    pub async fn purge(&self, contact: &str) -> Result<(), DataError> {
        let mut spared = vec![Notes::KIND, FactBook::KIND, PAUSED];
        spared.extend(self.shared.store.load::<Summary>(contact).by_owner.then_some(Summary::KIND));
        let is_owners = |fact: &Fact| fact.source == FactSource::Owner && fact.case_id.is_none();
        self.shared.update(contact, |book: &mut FactBook| book.0.retain(is_owners));
        self.erase(contact, &spared, None).await
    }

    pub async fn recall(&self, contact: &str, query: &str, limit: usize) -> Vec<Message> {
        self.chats.sync(contact);
        let ask = ArchiveAsk::Search { contact: contact.into(), query: query.into(), limit };
        self.unexpired(ask).await.unwrap_or_default()
    }

    /// The whole chat, oldest first.
    pub async fn messages(&self, contact: &str) -> Result<Vec<Message>, DataError> {
        self.chats.sync(contact);
        self.archived(contact).await
    }

    pub(super) async fn archived(&self, contact: &str) -> Result<Vec<Message>, DataError> {
        self.unexpired(ArchiveAsk::Messages { contact: contact.into() }).await
    }

    async fn unexpired(&self, ask: ArchiveAsk) -> Result<Vec<Message>, DataError> {
        let mut messages = self.shared.port.ask(Ask::Archive(ask)).messages(NEVER).await?;
        messages.retain(|message| message.timestamp >= self.shared.hidden_before());
        Ok(messages)
    }

    /// Removes all that the brain holds on a contact. Only a time and any mute remain, under a hash of the name: the
    /// time keeps the host's copy from coming back, and an opt-out must still be honoured.
    pub async fn forget(&self, contact: &str) -> Result<(), DataError> {
        let latest = match self.shared.page.history(contact) {
            HostHistory::Found(messages) => messages.iter().map(|message| message.timestamp).max(),
            _ => None,
        };
        self.erase(contact, &[], Some(self.shared.now().max(latest.unwrap_or_default()))).await
    }

    async fn erase(&self, contact: &str, spare: &[Kind], forgotten: Option<Millis>) -> Result<(), DataError> {
        self.queue.stop(&|turn| turn.contact() == contact, &Code::Cancelled.because("The contact was forgotten."));
        self.background.drop_chores(contact);
        for kind in CONTACT_KINDS.into_iter().chain([PAUSED]).filter(|kind| !spare.contains(kind)) {
            self.shared.store.remove(kind, contact)?;
        }
        let old = self.shared.standing(contact);
        let (forgotten, last_wipe) = (forgotten.or(old.forgotten), self.shared.host_store().wiped_at);
        // Until the archive has deleted them, its messages stay out of prompts.
        let shelved = Some(self.shared.now());
        let standing = Standing { muted: old.muted, forgotten, shelved, last_wipe, ..Standing::default() };
        self.shared.keep(&Standing::id(contact), &standing);
        let erased =
            self.shared.port.ask(Ask::Archive(ArchiveAsk::Forget { contact: contact.into() })).value(NEVER).await;
        // By now the cancelled turns have ended, and noted their decisions.
        self.chats.forget(contact);
        self.shared.events.changed();
        erased?;
        self.shared.update(&Standing::id(contact), Standing::unshelve);
        Ok(self.shared.stored().await?)
    }
}
