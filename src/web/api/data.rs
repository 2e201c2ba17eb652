//! The methods on what is remembered: notes, the archive, and the owner's copy of it all.

use super::Core;
use super::arguments::*;
use crate::web::js::{self, Thrown};
use js_sys::{JsString, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// Resolves once what is stored has been read, or has failed to be. Rejects on a fault in the option `config`.
    #[wasm_bindgen(skip_typescript)]
    pub fn ready(&self) -> Promise {
        let runtime = self.runtime.clone();
        self.runtime.promise(Box::pin(async move { runtime.ready().await.map(|()| JsValue::UNDEFINED) }))
    }

    #[wasm_bindgen(js_name = getUserMemory, unchecked_return_type = "UserMemory | null")]
    pub fn get_user_memory(&self, userId: UserId) -> JsValue {
        js::write(&self.runtime.with(|engine| engine.facts.user_memory(&userId.read().ok()?)))
    }

    /// Throws, changing nothing, when it cannot be stored.
    #[wasm_bindgen(js_name = setUserMemory)]
    pub fn set_user_memory(
        &self,
        userId: UserId,
        #[wasm_bindgen(unchecked_param_type = "{ notes?: string; facts?: string[] }")] memory: &JsValue,
    ) -> Result<(), Thrown> {
        if js::get(memory, "notes").dyn_ref::<JsString>().is_some_and(|notes| notes.length() > js::MAX_COPIED) {
            return Err(ArgumentError::TooLong("notes").into());
        }
        self.runtime
            .with(|engine| Ok(engine.facts.set_user_memory(&userId.read()?, &js::pick(memory, &["notes", "facts"]))?))
    }

    /// The summary of older messages, or an empty string.
    #[wasm_bindgen(js_name = getSummary)]
    pub fn get_summary(&self, userId: UserId) -> Result<String, Thrown> {
        self.runtime.with(|engine| Ok(engine.facts.summary(&userId.read()?)))
    }

    /// The owner's summary is never refreshed. An empty one hands the job back to the model.
    #[wasm_bindgen(js_name = setSummary)]
    pub fn set_summary(&self, userId: UserId, text: JsText) -> Result<(), Thrown> {
        let text = string(&text, "text")?;
        self.runtime.with(|engine| Ok(engine.facts.set_summary(&userId.read()?, &text)?))
    }

    /// The `limit` stored messages most relevant to `query`, best first, text unchanged.
    #[wasm_bindgen(unchecked_return_type = "Promise<Message[]>")]
    pub fn recall(&self, userId: UserId, query: JsText, limit: JsNumber) -> Promise {
        let limit = limit.as_f64().map_or(10, |limit| limit as usize);
        self.ask(async move |engine| {
            Ok(engine.contacts.recall(&userId.read()?, &string(&query, "query")?, limit).await)
        })
    }

    /// Removes all that the brain holds on a contact. It does not come back from the host's copy.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn forget(&self, userId: UserId) -> Promise {
        self.order(async move |engine| Ok(engine.contacts.forget(&userId.read()?).await?))
    }

    /// Lets what is known of a contact whom the host deleted into prompts again.
    #[wasm_bindgen(js_name = restoreContact)]
    pub fn restore_contact(&self, userId: UserId) -> Result<(), Thrown> {
        self.runtime.with(|engine| Ok(engine.contacts.restore(&userId.read()?)?))
    }

    /// Deletes what the brain archived and learned about a contact. What the owner wrote stays.
    #[wasm_bindgen(js_name = purgeContact, unchecked_return_type = "Promise<void>")]
    pub fn purge_contact(&self, userId: UserId) -> Promise {
        self.order(async move |engine| Ok(engine.contacts.purge(&userId.read()?).await?))
    }

    /// JSON. It holds no key or passphrase.
    #[wasm_bindgen(js_name = exportData, unchecked_return_type = "Promise<string>")]
    pub fn export_data(&self) -> Promise {
        self.run(async |engine| {
            let mut file = JsString::from("");
            engine.export_to(&mut |piece| file = file.concat(&piece.into())).await?;
            Ok(file.into())
        })
    }
}
