//! Keeps track of what states a deleted, corrected or locked fact, so that it stays out of prompts.

use super::Facts;
use crate::contact::{Chat, Summary};
use crate::facts::book::{Fact, FactBook};
use crate::facts::vault::VaultState;
use crate::facts::withheld::{Marks, Withheld};
use crate::memory::host::HostHistory;
use crate::memory::{Message, codes};
use crate::port::{ArchiveAsk, Ask};
use crate::store::{Author, Kind, Record, StoreError};
use crate::time::{Millis, SECOND};

/// How long the archive is waited for, and how many of its messages are read, to find where a secret was said.
const SEARCH_PATIENCE: Millis = 5 * SECOND;
const SEARCH_LIMIT: usize = 20;

impl Record for Marks {
    const KIND: Kind = Kind("withheld");
}

impl Facts {
    /// What must stay out of the contact's prompts now.
    pub fn withheld(&self, contact: &str) -> Withheld {
        let (summary, cutoff) = (self.shared.store.get::<Summary>(contact), self.shared.hidden_before());
        Withheld::new(self.shared.store.get(contact), &self.books(contact).facts)
            .with_expiry(cutoff, summary.is_expired(cutoff))
    }

    /// What no record may hold in plain: the same, as if the passphrase had not been given.
    pub(super) fn unfit_to_store(&self, contact: &str) -> Withheld {
        Withheld::new(self.shared.store.get(contact), &self.shared.store.get(contact))
    }

    /// Only what was deleted or corrected.
    pub(in crate::engine) fn deleted(&self, contact: &str) -> Withheld {
        Withheld::new(self.shared.store.get(contact), &FactBook::default())
    }

    /// The end of the chat, from the host's history and the brain's log.
    pub(in crate::engine) fn recent_messages(&self, contact: &str) -> Vec<Message> {
        let chat: Chat = self.shared.store.get(contact);
        let mut messages = match self.shared.surroundings.history(contact) {
            HostHistory::Found(messages) => messages,
            _ => Vec::new(),
        };
        messages.extend(chat.log.messages(None, true).chain(chat.log.messages(None, false)).cloned());
        messages.extend(chat.sent.into_iter().map(|sent| sent.reply));
        codes::mask_chat(&mut messages);
        messages
    }

    /// A reply may tell a secret that the chat did not hold before.
    pub(in crate::engine) fn note_recent_mentions(&self, contact: &str) {
        if self.vault_state() == VaultState::Unlocked {
            let book = self.books(contact).facts;
            let secrets = book.0.iter().filter(|fact| fact.sensitive && !fact.is_locked());
            secrets.for_each(|fact| self.note_mentions(contact, fact, Vec::new()));
        }
    }

    /// Marks where the chat states an encrypted fact, so that those lines can be told once it is locked.
    pub(super) async fn find_mentions(&self, contact: &str, fact: &Fact) {
        let query = [&fact.value, " ", &fact.superseded.join(" ")].concat();
        let ask = Ask::Archive(ArchiveAsk::Search { contact: contact.into(), query, limit: SEARCH_LIMIT });
        self.note_mentions(contact, fact, Vec::new());
        let archived = self.shared.port.ask(ask).messages(self.shared.after(SEARCH_PATIENCE)).await;
        self.note_mentions(contact, fact, archived.unwrap_or_default());
    }

    fn note_mentions(&self, contact: &str, fact: &Fact, mut messages: Vec<Message>) {
        if self.stored(contact).facts.get(fact.case_id, &fact.key).is_none() {
            return;
        }
        messages.extend(self.recent_messages(contact));
        let summary: Summary = self.shared.store.get(contact);
        let mut texts: Vec<_> = messages.iter().map(|message| message.text.as_str()).collect();
        texts.extend([&summary.text].into_iter().chain(&summary.next).map(String::as_str));
        let _kept_in_memory_at_worst =
            self.change_marks(contact, Author::Brain, &|marks| marks.note_mentions(fact, &texts));
    }

    pub(super) fn mark_changes(
        &self,
        contact: &str,
        before: &FactBook,
        after: &FactBook,
        author: Author,
    ) -> Result<(), StoreError> {
        let has_passphrase = self.vault_state() != VaultState::NoPassphrase;
        self.change_marks(contact, author, &|marks| marks.follow(before, after, has_passphrase, self.shared.now()))
    }

    /// The model's summary loses what the new marks cover. The owner's own is only filtered in prompts.
    fn change_marks(&self, contact: &str, author: Author, change: &dyn Fn(&mut Marks)) -> Result<(), StoreError> {
        let before: Marks = self.shared.store.get(contact);
        let mut marks = before.clone();
        change(&mut marks);
        if marks == before {
            return Ok(());
        }
        self.shared.store.save(contact, &marks, author, self.shared.now())?;
        let (summary, withheld) = (self.shared.store.get::<Summary>(contact), self.unfit_to_store(contact));
        let (text, next) = (withheld.summary(&summary.text), summary.next.as_deref().map(|it| withheld.summary(it)));
        if !summary.by_owner && (text != summary.text || next != summary.next) {
            self.shared.keep(contact, &Summary { text, next, ..summary });
        }
        Ok(())
    }
}
