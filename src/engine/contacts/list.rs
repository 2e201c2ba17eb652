//! Lists the contacts, their messages and the replies that they got.

use super::{Contacts, MAX_RECENT, PAUSED};
use crate::contact::{CONTACT_KINDS, Chat, Mute, Sent};
use crate::engine::DataError;
use crate::engine::shared::Tidy;
use crate::json::Value;
use crate::memory::Message;
use crate::memory::recall::terms::fold;
use crate::port::{ArchiveAsk, Ask, AskError, NEVER};
use crate::store::Record;
use crate::time::Millis;
use serde::Serialize;
use std::collections::BTreeMap;

/// So many contacts are looked at before the page gets a turn.
const AT_ONCE: usize = 250;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SentReply {
    pub user_id: String,
    pub text: String,
    pub timestamp: Millis,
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

impl Contacts {
    /// Everyone that the host or the brain knows, by name.
    pub async fn list(&self) -> Vec<ListedContact> {
        self.find("", usize::MAX).await
    }

    /// The first contacts whose name has this text, whatever its case and accents.
    pub async fn find(&self, part: &str, limit: usize) -> Vec<ListedContact> {
        let archived = self.archived_names().await.unwrap_or_default();
        let (part, mut contacts) = (fold(part), Vec::new());
        let names = self.names(archived).await;
        let nobody = self.shared.history_of_nobody();
        let matching = names.into_iter().filter(|(name, _)| fold(name).contains(&part));
        for (user_id, in_host) in matching.take(limit) {
            let mut standing = self.shared.standing(&user_id);
            let wiped_at = self.shared.look_for_wipe(&nobody, standing).wiped_at;
            let may_be_wiped =
                wiped_at != standing.last_wipe && self.shared.knew_by(&user_id, standing, wiped_at.unwrap_or(0));
            if may_be_wiped || standing.in_host != in_host && (standing.in_host || standing.shelved.is_some()) {
                standing = self.sync(&user_id).standing();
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

    pub(in crate::engine) async fn archived_names(&self) -> Result<Value, AskError> {
        self.shared.port.ask(Ask::Archive(ArchiveAsk::Contacts)).value(NEVER).await
    }

    /// Each name in order, and whether the host has it.
    async fn names(&self, archived: Value) -> Vec<(String, bool)> {
        let mut known = BTreeMap::new();
        let archived = archived.as_array().into_iter().flatten().filter_map(|name| Some(name.as_str()?.into()));
        let stored = CONTACT_KINDS.into_iter().chain([PAUSED]).flat_map(|kind| self.shared.store.ids(kind));
        self.shared.in_steps(archived.chain(stored), |name| _ = known.insert(name, false)).await;
        self.shared.pause().await;
        known.extend(self.shared.surroundings.contacts().into_iter().map(|name| (name, true)));
        known.into_iter().collect()
    }

    pub async fn recall(&self, contact: &str, query: &str, limit: usize) -> Vec<Message> {
        self.sync(contact);
        let ask = ArchiveAsk::Search { contact: contact.into(), query: query.into(), limit };
        self.unexpired(ask).await.unwrap_or_default()
    }

    /// The whole chat, oldest first.
    pub async fn messages(&self, contact: &str) -> Result<Vec<Message>, DataError> {
        self.sync(contact);
        Ok(self.archived(contact).await?)
    }

    pub(in crate::engine) async fn archived(&self, contact: &str) -> Result<Vec<Message>, AskError> {
        self.unexpired(ArchiveAsk::Messages { contact: contact.into() }).await
    }

    async fn unexpired(&self, ask: ArchiveAsk) -> Result<Vec<Message>, AskError> {
        let mut messages = self.shared.port.ask(Ask::Archive(ask)).messages(NEVER).await?;
        messages.retain(|message| message.timestamp >= self.shared.hidden_before());
        Ok(messages)
    }

    /// The chats that changed last, as the owner may see them.
    pub(in crate::engine) fn recent(&self) -> impl Iterator<Item = (String, Chat)> {
        self.shared.store.latest(Chat::KIND, MAX_RECENT).into_iter().map(|contact| {
            let chat: Chat = self.shared.store.get(&contact);
            let mut chat = if chat.log.is_awaiting() { self.sync(&contact).chat().clone() } else { chat };
            chat.tidy(self.shared.hidden_before());
            (contact, chat)
        })
    }

    /// The latest replies, newest first.
    pub fn sent(&self) -> Vec<SentReply> {
        let mut replies = Vec::new();
        for (user_id, chat) in self.recent() {
            for Sent { reply: Message { text, timestamp, .. }, .. } in chat.sent {
                replies.push(SentReply { user_id: user_id.clone(), text, timestamp });
            }
        }
        replies.reverse();
        replies.sort_by_key(|reply| std::cmp::Reverse(reply.timestamp));
        replies
    }
}
