//! Keeps apart two people of one name, whichever files and in whatever order their chats come.

use crate::contact::SourceChat;
use crate::engine::Engine;
use crate::memory::import::{ImportedContact, numbered};
use crate::text;
use std::collections::HashMap;

impl Engine {
    /// Files each chat that has an id under the name that it had before, or else under one that no other chat has.
    pub(super) fn name_apart(&self, contacts: &mut [ImportedContact]) {
        let mut given = HashMap::new();
        for contact in contacts {
            let Some((name, chat)) = &contact.source else { continue };
            let source = SourceChat::of(chat);
            let holder = |name: &String| given.get(name).copied().unwrap_or_else(|| self.shared.store.get(name));
            let mut names = (1..).map(|number| numbered(name, number));
            contact.id = names.find(|name| [source, SourceChat::default()].contains(&holder(name))).unwrap_or_default();
            given.insert(contact.id.clone(), source);
        }
    }
}

impl SourceChat {
    pub(super) fn of(chat: &str) -> Self {
        Self(text::hash(chat) >> 11)
    }
}
