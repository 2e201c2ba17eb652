//! Adds a file's contents to what the brain holds. Where both have a value, this browser's stays.

use super::{CHAT_FIELDS, portable};
use crate::contact::{Chat, Mute, SourceChat, Standing, Waiting};
use crate::engine::facts::ImportedFacts;
use crate::engine::shared::Tidy;
use crate::engine::{DataError, Engine, RecordsError};
use crate::json::{self, Lookup, Value};
use crate::memory::import::{Import, ImportedContact};
use crate::port::{ArchiveAsk, Ask, NEVER};
use crate::store::{Author, Kind, Record, page_number};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The records of so many contacts are stored together, or not at all.
const AT_ONCE: usize = 40;
/// The owner's way of writing is taken from so many of the last messages of a messenger's export.
const VOICE_SAMPLE: usize = 200;

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct ImportReport {
    /// How many contacts the file has.
    pub contacts: usize,
    /// How many of its messages were new.
    pub messages: u64,
    /// The settings that it changed, if any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "declarations", ts(as = "Option<Vec<String>>", optional))]
    pub settings: Vec<String>,
    /// The contacts that it paused or muted, if any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "declarations", ts(as = "Option<Vec<String>>", optional))]
    pub paused: Vec<String>,
    /// The contacts whose notes in the file were joined to the notes here, if any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "declarations", ts(as = "Option<Vec<String>>", optional))]
    pub notes: Vec<String>,
    /// It brought facts or cases that wait for a passphrase.
    #[serde(skip)]
    pub is_locked: bool,
}

impl Engine {
    pub async fn import(&self, mut file: Import) -> Result<ImportReport, DataError> {
        self.shared.store.check_readable(Kind::SETTING, "")?;
        let mut settings = portable(file.settings.as_object().cloned().unwrap_or_default());
        let saved = self.config.saved();
        settings.retain(|key, _| !saved.contains_key(key));
        let mut report = ImportReport { contacts: file.contacts.len(), ..ImportReport::default() };
        report.settings = settings.keys().cloned().collect();
        let settings = Value::Object(settings);
        let patch = self.config.check(&settings)?;

        self.name_apart(&mut file.contacts);
        let mut contacts = file.contacts;
        for some in contacts.chunks(AT_ONCE) {
            some.iter().try_for_each(|it| check_shapes(&it.records).map_err(|cause| refusal(&it.id, cause)))?;
            self.shared.pause().await;
        }
        contacts.sort_by_cached_key(|contact| page_number(&contact.id));
        while !contacts.is_empty() {
            let some = contacts.split_off(contacts.len().saturating_sub(AT_ONCE));
            self.import_some(some, file.is_from_messenger, &mut report).await?;
        }
        self.merge_unnamed_mutes(file.records.at("muted"));
        if !report.settings.is_empty() {
            self.config.store(&patch)?;
        }
        self.shared.note_time();
        self.shared.events.changed();
        self.shared.stored().await?;
        Ok(report)
    }

    async fn import_some(
        &self,
        contacts: Vec<ImportedContact>,
        is_owners_voice: bool,
        report: &mut ImportReport,
    ) -> Result<(), DataError> {
        let (mut to_encrypt, mut current) = (Vec::new(), "");
        let merged = self.shared.store.transact::<RecordsError>(|| {
            for contact in &contacts {
                current = &contact.id;
                self.merge_contact(contact, &mut report.paused)?;
                let (is_joined, secrets) = self.facts.import(current, facts(&contact.records)?)?;
                report.notes.extend(is_joined.then(|| contact.id.clone()));
                to_encrypt.push(secrets);
            }
            Ok(())
        });
        merged.map_err(|cause| refusal(current, cause))?;
        self.shared.stored().await?;
        for (ImportedContact { id, messages, .. }, secrets) in contacts.into_iter().zip(to_encrypt) {
            self.facts.encrypt(secrets, Author::Owner).await.map_err(|cause| refusal(&id, cause))?;
            report.is_locked |= self.facts.lock_for_imported(&id);
            if is_owners_voice {
                let sample = messages.rchunks(VOICE_SAMPLE).next().unwrap_or_default();
                self.contacts.change(&id, |contact| contact.learn_voice(sample, self.shared.expired_before()));
            }
            if !messages.is_empty() {
                let added = self.shared.port.ask(Ask::Archive(ArchiveAsk::Import { contact: id, messages }));
                report.messages += added.value(NEVER).await?.as_u64().unwrap_or_default();
            }
        }
        self.shared.pause().await;
        Ok(())
    }

    fn merge_contact(&self, contact: &ImportedContact, paused: &mut Vec<String>) -> Result<(), RecordsError> {
        let ImportedContact { id, records, messages, source } = contact;
        let (standing, (mut chat, mut waiting)) = (self.shared.standing(id), chat_and_inbox(records)?);
        let theirs = Standing {
            last_wipe: self.shared.host_store().wiped_at,
            shelved: records.at("shelved").as_i64(),
            wiped: *records.at("wiped") == true,
            imported: !messages.is_empty(),
            ..Standing::default()
        };
        chat.tidy(self.shared.expired_before());
        waiting.tidy(self.shared.expired_before());
        waiting.items.iter_mut().for_each(|item| item.user_id.clone_from(id));
        self.contacts.try_change(id, |ours| {
            ours.import_standing(theirs, !self.shared.knew_by(id, standing, self.shared.now()));
            ours.import(waiting.items, chat.sent, chat.owner_lines);
        })?;
        if let Some((_, chat)) = source {
            self.shared.save(id, &SourceChat::of(chat))?;
        }
        if let Some(muted) = field::<Mute>(records, "muted")?.filter(|_| standing.muted.is_none()) {
            self.contacts.mute(id, Some(muted));
            paused.push(id.clone());
        }
        Ok(())
    }

    /// Those of forgotten contacts, which go by a hash of the name.
    fn merge_unnamed_mutes(&self, mutes: &Value) {
        for (id, muted) in mutes.as_object().into_iter().flatten() {
            self.shared
                .update(id, |standing: &mut Standing| standing.muted = standing.muted.or(json::from_value(muted).ok()));
        }
    }
}

/// Nothing is stored until every contact has passed.
fn check_shapes(records: &Value) -> Result<(), RecordsError> {
    facts(records).and(field::<Mute>(records, "muted")).and(chat_and_inbox(records)).map(drop)
}

fn facts(records: &Value) -> Result<ImportedFacts, RecordsError> {
    let (notes, summary, marks) = (part(records)?, part(records)?, part(records)?);
    Ok(ImportedFacts { notes, summary, marks, cases: part(records)?, facts: part(records)? })
}

fn chat_and_inbox(records: &Value) -> Result<(Chat, Waiting), RecordsError> {
    let items = field(records, Kind::INBOX.0)?.unwrap_or_default();
    let [sent, owner_lines] = CHAT_FIELDS;
    let (sent, owner_lines) =
        (field(records, sent)?.unwrap_or_default(), field(records, owner_lines)?.unwrap_or_default());
    Ok((Chat { sent, owner_lines, ..Chat::default() }, Waiting { items, ..Waiting::default() }))
}

fn refusal(contact: &str, cause: impl Into<RecordsError>) -> DataError {
    DataError::Records { contact: contact.into(), cause: cause.into() }
}

fn part<R: Record>(records: &Value) -> Result<Option<R>, RecordsError> {
    field(records, R::KIND.0)
}

fn field<T: DeserializeOwned>(records: &Value, name: &'static str) -> Result<Option<T>, RecordsError> {
    let data = records.get(name).filter(|data| !data.is_null());
    data.map(|data| json::from_value(data).map_err(|cause| RecordsError::BadRecord(name, cause))).transpose()
}
