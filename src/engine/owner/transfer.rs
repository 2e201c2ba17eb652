//! Export and import. An import only ever adds, so importing a file twice changes nothing.

use super::contacts::Contacts;
use super::vault::Facts;
use crate::engine::chats::Chats;
use crate::engine::config::Configuration;
use crate::engine::records::{Notes, Summary};
use crate::engine::shared::Shared;
use crate::engine::standing::{Mute, Standing};
use crate::facts::book::{Fact, FactBook, MAX_FACTS};
use crate::json::{self, Lookup, Map, Value};
use crate::memory::import::{self, Import, ImportedContact};
use crate::memory::store::{Author, Record};
use crate::port::{ArchiveAsk, Ask, NEVER};
use crate::profile::legal::{Case, Casebook};
use crate::settings::FIELDS;
use serde::Serialize;
use std::rc::Rc;

/// Settings that decide where chats go and how long they stay. A file never carries them, so opening one cannot send or
/// delete anything.
const LOCAL_ONLY: [&str; 8] = [
    "retentionDays",
    "llmApiKey",
    "llmEndpoint",
    "llmPort",
    "allowRemoteEndpoint",
    "legalSearchEnabled",
    "legislationUrl",
    "caseLawUrl",
];

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
pub struct ImportReport {
    /// How many contacts the file has.
    pub contacts: usize,
    /// How many of its messages were new.
    pub messages: u64,
}

pub struct Transfer {
    shared: Rc<Shared>,
    config: Rc<Configuration>,
    chats: Rc<Chats>,
    contacts: Rc<Contacts>,
    facts: Rc<Facts>,
}

impl Transfer {
    pub fn new(
        shared: &Rc<Shared>,
        config: &Rc<Configuration>,
        chats: &Rc<Chats>,
        contacts: &Rc<Contacts>,
        facts: &Rc<Facts>,
    ) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            config: config.clone(),
            chats: chats.clone(),
            contacts: contacts.clone(),
            facts: facts.clone(),
        })
    }

    pub async fn export(&self) -> Result<String, String> {
        let mut contacts = Vec::new();
        for contact in self.contacts.list().await {
            let id = contact.user_id;
            self.chats.sync(&id);
            let messages = self
                .shared
                .port
                .ask(Ask::Archive(ArchiveAsk::Messages { contact: id.clone() }))
                .messages(NEVER)
                .await?;
            let mut records = Map::new();
            for shelf in [Notes::SHELF, FactBook::SHELF, Casebook::SHELF, Summary::SHELF] {
                self.shared.store.read(shelf, &id, &mut |data| {
                    records.insert(shelf.0.into(), data.clone());
                    Ok(())
                });
            }
            records.extend(contact.muted.map(|muted| ("muted".into(), json::to_value(&muted))));
            if !messages.is_empty() || !records.is_empty() {
                let messages = json::to_value(&messages);
                contacts.push(json::object([("id", id.into()), ("messages", messages), ("records", records.into())]));
            }
        }
        let export = json::object([
            ("format", import::FORMAT.into()),
            ("version", import::VERSION.into()),
            ("exportedAt", self.shared.now().into()),
            ("settings", portable(self.config.saved()).into()),
            ("contacts", contacts.into()),
        ]);
        Ok(export.to_string())
    }

    pub async fn import(&self, file: Import) -> Result<ImportReport, String> {
        let mut settings = portable(file.settings.as_object().cloned().unwrap_or_default());
        let saved = self.config.saved();
        settings.retain(|key, _| !saved.contains_key(key));

        let mut to_encrypt = Vec::new();
        let merged = self.shared.store.all_or_nothing(&mut || {
            for contact in &file.contacts {
                let named = |cause| {
                    format!("The records of {} cannot be imported: {cause}", crate::text::quoted(&contact.id, 60))
                };
                to_encrypt.push(self.merge_records(contact).map_err(named)?);
            }
            if settings.is_empty() {
                Ok(())
            } else {
                self.config.update(&settings.clone().into()).map_err(|it| it.join(" "))
            }
        });
        merged?;

        let mut report = ImportReport { contacts: file.contacts.len(), messages: 0 };
        for (ImportedContact { id, messages, .. }, facts) in file.contacts.into_iter().zip(to_encrypt) {
            self.facts.encrypt(&id, facts, Author::Owner).await?;
            let ask = ArchiveAsk::Import { contact: id, messages };
            report.messages += self.shared.port.ask(Ask::Archive(ask)).value(NEVER).await?.as_u64().unwrap_or_default();
        }
        self.shared.events.changed();
        Ok(report)
    }

    /// Where both have a value, this browser's stays. It gives the facts that still need encrypting.
    fn merge_records(&self, ImportedContact { id, records, .. }: &ImportedContact) -> Result<Vec<Fact>, String> {
        if let Some(theirs) = part::<Notes>(records)? {
            let mut ours: Notes = self.shared.store.load(id);
            if !ours.notes.contains(&theirs.notes) {
                ours.notes =
                    if ours.notes.is_empty() { theirs.notes } else { format!("{}\n{}", ours.notes, theirs.notes) };
            }
            let known = ours.facts.clone();
            ours.facts.extend(theirs.facts.into_iter().filter(|fact| !known.contains(fact)));
            self.shared.save(id, &Notes { last_updated: ours.last_updated.max(theirs.last_updated), ..ours })?;
        }
        if let Some(theirs) = part::<Summary>(records)?.filter(|_| self.contacts.summary(id).is_empty()) {
            self.shared.save(id, &theirs)?;
        }
        if let Some(muted) = json::from_value::<Option<Mute>>(records.at("muted"))? {
            let standing = self.shared.standing(id);
            self.shared.save(&Standing::id(id), &Standing { muted: standing.muted.or(Some(muted)), ..standing })?;
        }
        let renumbered = self.merge_cases(id, part(records)?)?;
        let Some(FactBook(theirs)) = part(records)? else { return Ok(Vec::new()) };
        let mut ours = self.facts.book(id);
        for mut fact in theirs {
            fact.case_id = fact.case_id.map(|old| renumbered.iter().find(|it| it.0 == old).map_or(old, |it| it.1));
            if !ours.of(fact.case_id).any(|known| known.key == fact.key) {
                ours.0.push(fact);
            }
        }
        if ours.0.len() > MAX_FACTS {
            return Err(format!("a contact has at most {MAX_FACTS} facts."));
        }
        self.facts.save_plain(id, ours, Author::Owner)
    }

    /// Gives each case's id in the file with its id here, where another case may have had it.
    fn merge_cases(&self, contact: &str, theirs: Option<Casebook>) -> Result<Vec<(u32, u32)>, String> {
        let Some(theirs) = theirs else { return Ok(Vec::new()) };
        let mut ours: Casebook = self.shared.store.load(contact);
        if ours == Casebook::default() {
            return self.shared.save(contact, &theirs).map(|()| Vec::new());
        }
        let mut renumbered = Vec::new();
        for case in theirs.cases {
            let is_same = |known: &&Case| {
                known.created_at == case.created_at && (known.id == case.id || known.title == case.title)
            };
            let known = ours.cases.iter().find(is_same).map(|known| known.id);
            renumbered.push((case.id, known.unwrap_or(ours.last_id.saturating_add(1))));
            if known.is_none() {
                ours.last_id = ours.last_id.saturating_add(1);
                ours.cases.push(Case { id: ours.last_id, ..case });
            }
        }
        self.shared.save(contact, &ours).map(|()| renumbered)
    }
}

fn part<R: Record>(records: &Value) -> Result<Option<R>, String> {
    let data = records.get(R::SHELF.0);
    data.map(|data| json::from_value(data).map_err(|cause| format!("in {}, {cause}.", R::SHELF.0))).transpose()
}

fn portable(mut settings: Map<String, Value>) -> Map<String, Value> {
    settings.retain(|key, _| FIELDS.iter().any(|field| field.key == key) && !LOCAL_ONLY.contains(&key.as_str()));
    settings
}
