//! Reads a file for import: the brain's own export, a copy of the host's store, or a messenger's export.
//! It is taken whole or not at all.

#[cfg(all(test, not(target_arch = "wasm32")))]
mod chat_tests;
mod clock;
mod error;
mod lift;
mod messengers;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod thread;
mod whatsapp;
pub mod zip;

pub use super::date::DateOrder;
pub use super::row::RowError;
pub use error::{ChatError, ImportError};
pub use thread::numbered;

use super::Message;
use super::host::KEY;
use crate::json::{self, Lookup, Map, Value};
use crate::time::Millis;
use lift::{LiftedList, Lifter};
use thread::Thread;
use whatsapp::WhatsAppReader;

/// What an export has in its `format` and `version` fields.
pub const FORMAT: &str = "snappy-brain";
pub const VERSION: u32 = 1;

/// About a million messages.
pub const MOST_BYTES: usize = 200_000_000;
/// The bytes that are read in one step, a few milliseconds' worth.
const STEP: usize = 25_000;
/// How many times over a file may be wrapped in a string.
const MOST_WRAPPINGS: u8 = 3;

/// Turns the time that a clock on the owner's wall showed into an instant.
pub type ToUtc = fn(Millis) -> Millis;

/// What the owner says about a messenger's export.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Their own name in it.
    pub me: Option<String>,
    /// The name to file the chat under.
    pub contact: Option<String>,
    pub date_order: Option<DateOrder>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Import {
    /// Null unless the file is an export.
    pub settings: Value,
    /// An export's records that belong to no contact, or null.
    pub records: Value,
    pub contacts: Vec<ImportedContact>,
    /// A messenger wrote the file, so the lines in the owner's name are their own.
    pub is_from_messenger: bool,
}

#[derive(Debug, PartialEq)]
pub struct ImportedContact {
    pub id: String,
    pub messages: Vec<Message>,
    /// Null unless the file is an export.
    pub records: Value,
    /// The person's name and the messenger's id for them, where it has one and the owner chose no name.
    pub source: Option<(String, String)>,
}

/// Reads a file in one go, with local times as UTC. In a page, take a [`Importing`] step by step.
pub fn read_with(text: &str, choices: &Choices) -> Result<Import, ImportError> {
    let mut reading = Importing::new(choices.clone(), |local| local);
    reading.open(text.to_owned())?;
    while reading.step()?.is_some() {}
    reading.finish()
}

pub fn read(text: &str) -> Result<Import, ImportError> {
    read_with(text, &Choices::default())
}

enum OpenFile {
    Json { lifter: Box<Lifter>, wrappings: u8 },
    WhatsApp(Box<WhatsAppReader>),
}

/// A file, or the files of a zip one after another, read a few milliseconds at a time.
pub struct Importing {
    choices: Choices,
    to_utc: ToUtc,
    source: Option<OpenFile>,
    import: Import,
    threads: Vec<Thread>,
}

impl Importing {
    pub fn new(choices: Choices, to_utc: ToUtc) -> Self {
        Self { choices, to_utc, source: None, import: Import::default(), threads: Vec::new() }
    }

    pub fn open(&mut self, text: String) -> Result<(), ImportError> {
        let first = text.trim_start_matches('\u{feff}').trim_start().chars().next().ok_or(ImportError::Empty)?;
        self.source = Some(match (first, WhatsAppReader::recognise(&text)) {
            ('{' | '"', _) | ('[', None) => OpenFile::Json { lifter: Box::new(Lifter::new(text)), wrappings: 0 },
            (_, Some(has_brackets)) => {
                OpenFile::WhatsApp(Box::new(WhatsAppReader::new(text, has_brackets, self.choices.date_order)))
            }
            ('<', None) => return Err(ImportError::Html),
            _ => return Err(ImportError::UnknownText),
        });
        Ok(())
    }

    /// Reads on in the open file, and gives the share that is read. At its end it gives `None`.
    pub fn step(&mut self) -> Result<Option<f64>, ImportError> {
        match &mut self.source {
            Some(OpenFile::WhatsApp(reader)) => match reader.step(self.to_utc)? {
                Some(thread) => self.threads.push(thread),
                None => return Ok(Some(reader.progress())),
            },
            Some(OpenFile::Json { lifter, wrappings }) => {
                let Some(outline) = lifter.step(self.to_utc) else { return Ok(Some(lifter.progress())) };
                // The outline has the file's lines, but not its columns.
                let without_column =
                    |error: json::JsonError| error.to_string().split(" column ").next().unwrap_or_default().into();
                let file = json::parse(outline).map_err(|error| ImportError::BadJson(without_column(error)))?;
                match file.get(KEY).filter(|inner| !inner.at("messages").is_array()).unwrap_or(&file) {
                    Value::String(inner) if *wrappings < MOST_WRAPPINGS => {
                        (**lifter, *wrappings) = (Lifter::new(inner.clone()), *wrappings + 1);
                        return Ok(Some(0.0));
                    }
                    file => read_outline(file, lifter, &mut self.import, &mut self.threads)?,
                }
            }
            None => {}
        }
        self.source = None;
        Ok(None)
    }

    pub fn finish(mut self) -> Result<Import, ImportError> {
        if !self.threads.is_empty() {
            self.import.contacts.extend(thread::contacts(self.threads, &self.choices)?);
            self.import.is_from_messenger = true;
        }
        Ok(self.import)
    }
}

fn read_outline(
    file: &Value,
    lifter: &mut Lifter,
    import: &mut Import,
    threads: &mut Vec<Thread>,
) -> Result<(), ImportError> {
    let fields = file.as_object().ok_or(ImportError::UnknownJson)?;
    let chats = match file.at("messages") {
        Value::Array(_) => std::slice::from_ref(file),
        _ => file.at("chats").list("list"),
    };
    if file.at("format").is_string() {
        read_export(file, lifter, import)?;
    } else if let Some(mut snapchat) = lifter.snapchat.take() {
        check_snapchat_lists(fields, lifter)?;
        snapchat.iter_mut().for_each(Thread::put_oldest_first);
        threads.append(&mut snapchat);
    } else if !chats.is_empty() {
        for chat in chats {
            let mut thread = take(lifter, chat.text("name"), chat.at("messages"))?.thread;
            messengers::describe(chat, &mut thread);
            threads.push(thread);
        }
    } else {
        for (id, record) in fields {
            let messages = take(lifter, id, record.at("messages"))?.messages;
            import.contacts.push(ImportedContact { id: id.clone(), messages, records: Value::Null, source: None });
        }
    }
    Ok(())
}

fn read_export(file: &Value, lifter: &mut Lifter, import: &mut Import) -> Result<(), ImportError> {
    use ImportError::BadExport;
    if file.text("format") != FORMAT {
        return Err(ImportError::OtherFormat(file.text("format").into()));
    }
    match file.at("version").as_u64() {
        None | Some(0) => return Err(BadExport("it has no valid \"version\"")),
        Some(version) if version > VERSION.into() => return Err(ImportError::NewerExport(version)),
        Some(_) => {}
    }
    let object = |value: &Value| (value.is_object() || value.is_null()).then(|| value.clone());
    import.settings = object(file.at("settings")).ok_or(BadExport("\"settings\" is not an object"))?;
    import.records = object(file.at("records")).ok_or(BadExport("\"records\" is not an object"))?;
    for contact in file.at("contacts").as_array().ok_or(BadExport("\"contacts\" is not a list"))? {
        let id = contact.at("id").as_str().ok_or(BadExport("a contact has no \"id\""))?;
        let records = object(contact.at("records")).ok_or_else(|| bad_chat(id, ChatError::BadRecords))?;
        let messages = take(lifter, id, contact.at("messages"))?.messages;
        import.contacts.push(ImportedContact { id: id.into(), messages, records, source: None });
    }
    Ok(())
}

fn check_snapchat_lists(lists: &Map<String, Value>, lifter: &mut Lifter) -> Result<(), ImportError> {
    let mut filled = lists.iter().filter(|(_, list)| list.get(0).is_some());
    filled.try_for_each(|(name, list)| take(lifter, name, list).map(drop))
}

fn take(lifter: &mut Lifter, name: &str, stand_in: &Value) -> Result<LiftedList, ImportError> {
    lifter.take(stand_in).map_err(|cause| bad_chat(name, cause))
}

fn bad_chat(name: &str, cause: ChatError) -> ImportError {
    ImportError::BadChat { name: name.into(), cause }
}
