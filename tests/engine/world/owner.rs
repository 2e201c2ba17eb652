//! What the owner does, each as one call that waits for its result.

use super::{Value, World, json, message};
use snappy_brain::engine::ImportReport;
use snappy_brain::json::from_value;
use snappy_brain::memory::import;

impl World {
    #[track_caller]
    pub fn set(&mut self, change: Value) {
        self.brain().config.update(&change).unwrap();
        self.run();
    }

    pub fn note(&mut self, contact: &str, notes: &str) -> Result<(), String> {
        self.brain().facts.set_user_memory(contact, &json!({"notes": notes})).map_err(|error| error.to_string())?;
        self.run();
        Ok(())
    }

    pub fn notes(&self, contact: &str) -> String {
        self.brain().facts.user_memory(contact).map(|memory| memory.notes).unwrap_or_default()
    }

    pub fn store_fact(&mut self, contact: &str, fact: Value) -> Result<(), String> {
        let (contact, fact) = (contact.to_owned(), from_value(&fact).unwrap());
        self.call(async move |brain| brain.facts.store(&contact, fact).await.map(drop))
            .map_err(|error| error.to_string())
    }

    /// The facts about the contact, each as `key=value`.
    pub fn facts(&self, contact: &str) -> Vec<String> {
        self.brain().facts.list(contact, None, None).iter().map(|fact| format!("{}={}", fact.key, fact.value)).collect()
    }

    pub fn unlock(&mut self, passphrase: &'static str) -> Result<(), String> {
        self.call(async move |brain| brain.facts.unlock(passphrase.into()).await).map_err(|error| error.to_string())
    }

    /// All the text of the prompt that this message would get.
    pub fn preview(&mut self, contact: &str, text: &str) -> String {
        let message = message(contact, text);
        let messages = self.call(async move |brain| brain.preview(&message).await).unwrap();
        messages.iter().map(|message| message.content.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn recall(&mut self, contact: &'static str, query: &'static str) -> Vec<String> {
        let found = self.call(async move |brain| brain.contacts.recall(contact, query, 10).await);
        found.into_iter().map(|message| message.text).collect()
    }

    pub fn forget(&mut self, contact: &'static str) -> Result<(), String> {
        self.call(async move |brain| brain.contacts.forget(contact).await).map_err(|error| error.to_string())
    }

    pub fn export(&mut self) -> String {
        self.call(async |brain| brain.export().await.unwrap())
    }

    pub fn import(&mut self, file: &str) -> Result<ImportReport, String> {
        let file = import::read(file).map_err(|error| error.to_string())?;
        self.call(async |brain| brain.import(file).await).map_err(|error| error.to_string())
    }

    pub fn warnings(&self) -> String {
        self.brain().status().warnings.join("\n")
    }
}
