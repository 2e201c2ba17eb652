//! All that the engine can ask of the outside, and all that it can be told.

use crate::json::Value;
use crate::memory::{Message, archive::Origin};
use crate::store::{StoreError, StoreRequest};
use crate::time::Millis;
use serde::{Deserialize, Serialize};
use thiserror::Error;

#[derive(Debug)]
pub enum Ask {
    /// Answered by a head, bytes and an end, or at any point by a failure.
    Http(HttpRequest),
    /// Run a tool that the host registered. Answered by a value.
    Tool {
        name: String,
        arguments: Value,
        user_id: String,
    },
    /// Run the host's paper search. Answered by a value.
    Papers {
        query: String,
        user_id: String,
    },
    /// Have the host send this text to a contact. Answered by a value.
    Send {
        user_id: String,
        text: String,
    },
    /// The same for a reply that the brain wrote and nobody has approved.
    Reply {
        user_id: String,
        text: String,
    },
    /// Hold this name against other tabs until dropped. Answered by a value: whether it was free, or null
    /// where the page has no locks.
    Lock(String),
    /// Let the page run. Answered by a value.
    Pause,
    /// Answered by [`PortAnswer::Stored`].
    Database(StoreRequest),
    /// Answered like that, once a storage that writes behind has all that it was given on disk.
    Flush,
    Archive(ArchiveAsk),
    Crypto(CryptoAsk),
}

#[derive(Debug)]
pub enum ArchiveAsk {
    Add {
        contact: String,
        messages: Vec<Message>,
        origin: Origin,
    },
    /// Hide older messages.
    Retain {
        days: u32,
    },
    /// Delete older messages.
    Expire {
        before: Millis,
    },
    /// These three are answered by messages, or by a value that is an error.
    Search {
        contact: String,
        query: String,
        limit: usize,
    },
    Relevant {
        contact: String,
        message: String,
        exclude: Vec<String>,
    },
    Messages {
        contact: String,
    },
    /// These three are answered by a value: the names, how many messages were new, and null.
    Contacts,
    Import {
        contact: String,
        messages: Vec<Message>,
    },
    Forget {
        contact: String,
    },
}

#[derive(Debug)]
pub enum CryptoAsk {
    /// Derive the key and keep it. Answered by a value: the header, and the `[ciphertext, plaintext]` pairs it opens.
    Unlock {
        passphrase: String,
        header: Option<Header>,
        ciphertexts: Vec<String>,
    },
    /// Answered by a value: the ciphertext.
    Encrypt(String),
    /// The same without the passphrase, by the header's key pair.
    Seal {
        key_pair: String,
        plaintext: String,
    },
    DropKey,
}

/// What the cipher makes of a new passphrase. It is stored for as long as that is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    /// A ciphertext that only the right passphrase decrypts. It carries the salt for new ciphertexts.
    pub check: String,
    /// A public key, and its private key under the passphrase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_pair: Option<String>,
}

#[derive(Debug)]
pub struct HttpRequest {
    pub url: String,
    /// JSON to post. Without it the request is a GET.
    pub body: Option<String>,
    /// Empty for none.
    pub bearer: String,
    /// A URL on the same server that may be fetched to find out why this request failed.
    pub probe: Option<String>,
}

#[derive(Debug)]
pub enum PortAnswer {
    Head(Head),
    Bytes(Vec<u8>),
    End,
    Failed(NetFailure),
    Value(Result<Value, AskError>),
    Messages(Vec<Message>),
    Stored(Result<Value, StoreError>),
}

/// Why an ask gave no value.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum AskError {
    /// In the words of whoever was asked.
    #[error("{0}")]
    Failed(String),
    /// The chat moved on before a text was typed into it. The host passes the lines again.
    #[error("The chat moved on before the reply was typed.")]
    Superseded,
    #[error("It took too long.")]
    TimedOut,
}

impl From<String> for AskError {
    fn from(cause: String) -> Self {
        Self::Failed(cause)
    }
}

#[derive(Debug, Default)]
pub struct Head {
    pub status: u16,
    /// The seconds that a `Retry-After` header asks for.
    pub retry_after: Option<f64>,
    /// The origin that the server saw, where a relay made the request in its own name.
    pub origin: Option<String>,
}

/// Why a request got no response, as far as the browser lets on.
#[derive(Clone, Debug, PartialEq)]
pub enum NetFailure {
    /// With the transport's own words.
    Unreachable(String),
    Cors,
    BlockedByPage,
    PermissionDenied,
    Redirected,
    /// The relay is missing or refused, in its own words.
    Relay(String),
}
