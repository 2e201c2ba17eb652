//! Reads a file for import: the brain's own export, or a copy of the host's store. It is taken whole or not at all.

mod encoding;
mod lift;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use encoding::decode;

use super::Message;
use super::host::KEY;
use crate::json::{self, Lookup, Value};
use crate::text::quoted;
use lift::Lifter;

/// What an export has in its `format` and `version` fields.
pub const FORMAT: &str = "snappy-brain";
pub const VERSION: u32 = 1;

/// About a million messages.
pub const MOST_BYTES: usize = 200_000_000;
/// How many times over a file may be wrapped in a string.
const MOST_WRAPPINGS: u8 = 3;

#[derive(Debug, Default, PartialEq)]
pub struct Import {
    /// Null unless the file is an export.
    pub settings: Value,
    pub contacts: Vec<ImportedContact>,
}

#[derive(Debug, PartialEq)]
pub struct ImportedContact {
    pub id: String,
    pub messages: Vec<Message>,
    /// Null unless the file is an export.
    pub records: Value,
}

/// Reads a file in one go. In a page, take a [`Reading`] step by step.
pub fn read(text: &str) -> Result<Import, String> {
    let mut reading = Reading::new(text.to_owned())?;
    loop {
        if let Some(import) = reading.step()? {
            return Ok(import);
        }
    }
}

/// A file that is being read, a few milliseconds at a time.
pub struct Reading {
    lifter: Lifter,
    wrappings: u8,
}

impl Reading {
    pub fn new(text: String) -> Result<Self, String> {
        check_size(text.len())?;
        Ok(Self { lifter: Lifter::new(encoding::recover(text)?), wrappings: 0 })
    }

    /// Reads on, and gives the result once there is one.
    pub fn step(&mut self) -> Result<Option<Import>, String> {
        let Some(outline) = self.lifter.step() else { return Ok(None) };
        if outline.trim_start_matches('\u{feff}').trim().is_empty() {
            return Err("The file is empty.".into());
        }
        let file = json::parse(outline).map_err(|error| {
            // The outline has the file's lines, but not its columns.
            format!("The file is not valid JSON: {}.", error.split(" column ").next().unwrap_or_default())
        })?;
        let wrapped = file.get(KEY).filter(|inner| !inner.at("messages").is_array());
        match wrapped.unwrap_or(&file) {
            Value::String(inner) if self.wrappings < MOST_WRAPPINGS => {
                *self = Self { lifter: Lifter::new(inner.clone()), wrappings: self.wrappings + 1 };
                Ok(None)
            }
            export if export.at("format").is_string() => self.export(export).map(Some),
            Value::Object(store) => {
                let contacts = store.iter().map(|(id, record)| self.contact(id, record, Value::Null));
                Ok(Some(Import { settings: Value::Null, contacts: contacts.collect::<Result<_, _>>()? }))
            }
            _ => Err(format!("The file is neither a Snappy Brain export nor a copy of {KEY}.")),
        }
    }

    fn export(&mut self, file: &Value) -> Result<Import, String> {
        if file.text("format") != FORMAT {
            return Err(format!("The file's format is {}, not \"{FORMAT}\".", quoted(file.text("format"), 40)));
        }
        match file.at("version").as_u64() {
            Some(version) if version == u64::from(VERSION) => {}
            Some(version @ 1..) => {
                return Err(format!("The export has version {version}. Update Snappy Brain to import it."));
            }
            _ => return Err("The export has no valid \"version\".".into()),
        }
        let object = |value: &Value| (value.is_object() || value.is_null()).then(|| value.clone());
        let settings = object(file.at("settings")).ok_or("The export's \"settings\" is not an object.")?;
        let mut contacts = Vec::new();
        for contact in file.at("contacts").as_array().ok_or("The export's \"contacts\" is not a list.")? {
            let id = contact.at("id").as_str();
            let id = id.ok_or_else(|| format!("Contact {} of the export has no \"id\".", contacts.len() + 1))?;
            let records = object(contact.at("records")).ok_or_else(|| fault(id, "\"records\" is not an object"))?;
            contacts.push(self.contact(id, contact, records)?);
        }
        Ok(Import { settings, contacts })
    }

    fn contact(&mut self, id: &str, record: &Value, records: Value) -> Result<ImportedContact, String> {
        let messages = self.lifter.take(record.at("messages")).map_err(|cause| fault(id, &cause))?;
        Ok(ImportedContact { id: id.to_owned(), messages, records })
    }
}

fn fault(contact: &str, cause: &str) -> String {
    format!("Contact {} cannot be read: {cause}.", quoted(contact, 60))
}

fn check_size(bytes: usize) -> Result<(), String> {
    if bytes > MOST_BYTES {
        return Err(format!("The file is larger than the limit of {} MB.", MOST_BYTES / 1_000_000));
    }
    Ok(())
}
