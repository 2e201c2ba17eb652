//! Writes all that the brain holds as one JSON text, a contact at a time.

use super::{CHAT_FIELDS, portable};
use crate::contact::Standing;
use crate::contact::{Chat, Notes, Summary, Waiting};
use crate::engine::DataError;
use crate::engine::Engine;
use crate::facts::book::FactBook;
use crate::facts::withheld::Marks;
use crate::json::{self, Map, Value};
use crate::memory::host::HostHistory;
use crate::memory::{Message, codes, import};
use crate::profile::Casebook;
use crate::store::{Kind, Record};
use serde::Serialize;

impl Engine {
    pub async fn export(&self) -> Result<String, DataError> {
        let mut file = String::new();
        self.export_to(&mut |piece| file.push_str(piece)).await.map(|()| file)
    }

    /// Hands the text over in pieces, so that it need never be in this module's memory whole.
    pub async fn export_to(&self, write: &mut dyn FnMut(&str)) -> Result<(), DataError> {
        // A file that lacked what could not be read would pass for a backup.
        self.shared.store.check_readable(Kind::SETTING, "")?;
        self.contacts.archived_names().await?;
        let start = json::object([
            ("format", import::FORMAT.into()),
            ("version", import::VERSION.into()),
            ("exportedAt", self.shared.now().into()),
            ("settings", portable(self.config.saved()).into()),
        ]);
        write(start.to_string().strip_suffix('}').unwrap_or_default());
        write(",\"contacts\":[");
        let mut separator = "";
        let mut unnamed = Map::new();
        let note_mute = |(id, standing): (String, Standing)| {
            unnamed.extend(standing.muted.map(|muted| (id, json::to_value(&muted))));
        };
        self.shared.in_steps(self.shared.store.scan(), note_mute).await;
        let in_host: Map<String, Value> =
            self.shared.surroundings.contacts().into_iter().map(|name| (name, Value::Null)).collect();
        for contact in self.contacts.list().await {
            let id = contact.user_id;
            unnamed.remove(&Standing::id(&id));
            let (messages, records) = (self.messages_of(&id, in_host.contains_key(&id)).await?, self.records_of(&id));
            if !messages.is_empty() || !records.is_empty() {
                let messages = json::to_value(&messages);
                write(std::mem::replace(&mut separator, ","));
                write(
                    &json::object([("id", id.into()), ("messages", messages), ("records", records.into())]).to_string(),
                );
            }
            self.shared.pause().await;
        }
        write("]");
        if !unnamed.is_empty() {
            write(&format!(",\"records\":{}", json::object([("muted", unnamed.into())])));
        }
        write("}");
        Ok(())
    }

    /// A contact whom only the host knows is left that way.
    async fn messages_of(&self, contact: &str, is_in_host: bool) -> Result<Vec<Message>, DataError> {
        let archived = self.contacts.archived(contact).await?;
        if !is_in_host {
            return Ok(archived);
        }
        let must_filter =
            self.shared.standing(contact).forgotten.is_some() || self.shared.settings().retention_days > 0;
        match self.shared.surroundings.history(contact) {
            HostHistory::Found(mut messages) if archived.is_empty() && !must_filter => {
                codes::mask_chat(&mut messages);
                Ok(messages)
            }
            _ => self.contacts.messages(contact).await,
        }
    }

    /// The records without codes and expired messages.
    fn records_of(&self, contact: &str) -> Map<String, Value> {
        let (shared, [sent, owner_lines]) = (&self.shared, CHAT_FIELDS);
        let chat: Chat = shared.visible(contact);
        let parts = [
            part(Notes::KIND.0, shared.store.get::<Notes>(contact)),
            part(FactBook::KIND.0, shared.visible::<FactBook>(contact)),
            part(Casebook::KIND.0, shared.visible::<Casebook>(contact)),
            part(Summary::KIND.0, shared.visible::<Summary>(contact)),
            part(Marks::KIND.0, shared.store.get::<Marks>(contact)),
            part(Waiting::KIND.0, shared.visible::<Waiting>(contact).items),
            part(sent, chat.sent),
            part(owner_lines, chat.owner_lines),
        ];
        let mut records: Map<_, _> = parts.into_iter().flatten().collect();
        let standing = self.shared.standing(contact);
        records.extend(standing.muted.map(|muted| ("muted".into(), json::to_value(&muted))));
        records.extend(standing.shelved.map(|until| ("shelved".into(), until.into())));
        records.extend(standing.wiped.then(|| ("wiped".into(), true.into())));
        records
    }
}

/// `None` if it is empty.
fn part<T: Default + PartialEq + Serialize>(name: &str, data: T) -> Option<(String, Value)> {
    (data != T::default()).then(|| (name.into(), json::to_value(&data)))
}
