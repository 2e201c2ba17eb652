//! Why a file is not imported.

use super::{DateOrder, FORMAT, MOST_BYTES};
use crate::memory::host::KEY;
use crate::memory::row::RowError;
use crate::text::quoted;
use thiserror::Error;

/// The first three are questions, which [`Choices`](super::Choices) answers.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum ImportError {
    #[error("Say which speaker you are, with the option me: {}.", names(.0))]
    WhoIsOwner(Vec<String>),
    #[error("This is a group chat of {}. Name it, or one member, with the option contact.", names(.0))]
    Group(Vec<String>),
    #[error("The dates are ambiguous, such as {}. Set the option dateOrder to {}.", name(.example), either(.orders))]
    AmbiguousDates { example: String, orders: Vec<DateOrder> },
    /// The owner is the only speaker, and the file has no title.
    #[error("Only you speak in this chat. Name it with the option contact.")]
    UnnamedChat,
    #[error("The file has several chats, and none with {}.", name(.0))]
    NoSuchChat(String),
    #[error("The file has no text messages between you and one other person.")]
    NoMessages,
    #[error("The date on line {line}, {}, does not exist or does not fit the others.", name(.header))]
    BadDate { line: usize, header: String },
    /// With a header whose word for the part of the day is not known.
    #[error("The time in {} cannot be read. Set the phone to a 24-hour clock, and export again.", name(.0))]
    UnknownClock(String),
    #[error("The file is not valid JSON: {0}.")]
    BadJson(String),
    #[error("{} cannot be read: {cause}.", chat_of(.name))]
    BadChat { name: String, cause: ChatError },
    #[error("The export cannot be read: {0}.")]
    BadExport(&'static str),
    #[error("The file's format is {}, not \"{FORMAT}\".", name(.0))]
    OtherFormat(String),
    #[error("The export has version {0}. Update Snappy Brain to import it.")]
    NewerExport(u64),
    #[error("The file is neither a Snappy Brain export, a copy of {KEY}, nor a messenger's export.")]
    UnknownJson,
    #[error("The file is not valid JSON, and has no line of a WhatsApp chat.")]
    UnknownText,
    #[error("The file is a web page. Export the chat again, with JSON as the format.")]
    Html,
    #[error("The file is empty.")]
    Empty,
    #[error("The file is over the limit of {} MB of text.", MOST_BYTES / 1_000_000)]
    TooLarge,
    #[error("The zip file is over 2 GB. Unpack it, and import the chat.")]
    ZipTooLarge,
    #[error("The file must be a string or bytes.")]
    NotAFile,
    #[error("The file is not UTF-8 or UTF-16 text. Save it as UTF-8.")]
    NotText,
    #[error(
        "The file is UTF-16, but was read as another encoding, which lost some of its characters. \
                Import its bytes, or save it as UTF-8."
    )]
    MisreadUtf16,
    #[error("The zip file is damaged or cut off. Save it again, or unpack it.")]
    DamagedZip,
    #[error("The zip file has a password. Unpack it, and import the chat.")]
    EncryptedZip,
    #[error("The zip file holds no chat as .txt or .json. Export it as JSON.")]
    NoChatInZip,
}

fn name(name: &str) -> String {
    quoted(name, 60)
}

fn names(names: &[String]) -> String {
    names.iter().take(12).map(|it| name(it)).collect::<Vec<_>>().join(", ")
}

fn chat_of(contact: &str) -> String {
    if contact.is_empty() { "The chat".into() } else { format!("Contact {}", name(contact)) }
}

fn either(orders: &[DateOrder]) -> String {
    orders.iter().map(|it| format!("'{}' for {}", it.code(), it.label())).collect::<Vec<_>>().join(", or ")
}

/// What is wrong with one chat of a file.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum ChatError {
    #[error("\"records\" is not an object")]
    BadRecords,
    #[error("\"messages\" is not a list")]
    NoList,
    #[error("in message {0}, {1}")]
    BadRow(usize, RowError),
}
