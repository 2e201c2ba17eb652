//! The methods on what is remembered: notes, the archive, and the owner's copy of it all.

use super::{Core, user};
use crate::web::js;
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
    pub fn get_user_memory(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> JsValue {
        js::write(&self.runtime.with(|engine| engine.contacts.user_memory(&user(id).ok()?)))
    }

    /// Throws, changing nothing, when it cannot be stored.
    #[wasm_bindgen(js_name = setUserMemory)]
    pub fn set_user_memory(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "{ notes?: string; facts?: string[] }")] memory: &JsValue,
    ) -> Result<(), JsValue> {
        js::check_length(&js::get(memory, "notes"), "notes")?;
        self.attempt(&|engine| {
            Ok(engine.contacts.set_user_memory(&user(id)?, &js::pick(memory, &["notes", "facts"]))?)
        })
    }

    /// The summary of older messages, or an empty string.
    #[wasm_bindgen(js_name = getSummary)]
    pub fn get_summary(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<String, JsValue> {
        self.attempt(&|engine| Ok(engine.contacts.summary(&user(id)?)))
    }

    /// The owner's summary is never refreshed. An empty one hands the job back to the model.
    #[wasm_bindgen(js_name = setSummary)]
    pub fn set_summary(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
    ) -> Result<(), JsValue> {
        let text = js::required_text(text, "text")?;
        self.attempt(&|engine| Ok(engine.contacts.set_summary(&user(id)?, &text)?))
    }

    /// The `limit` stored messages most relevant to `query`, best first, text unchanged.
    #[wasm_bindgen(unchecked_return_type = "Promise<Message[]>")]
    pub fn recall(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] query: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] limit: &JsValue,
    ) -> Promise {
        let (id, query) = (user(id), js::text(query).ok_or("query must be a string."));
        let limit = limit.as_f64().map_or(10, |limit| limit as usize);
        self.run(|engine| Box::pin(async move { Ok(js::write(&engine.contacts.recall(&id?, &query?, limit).await)) }))
    }

    /// Removes all that the brain holds on a contact. It does not come back from the host's copy.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn forget(&self, #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue) -> Promise {
        let id = user(id);
        self.run(|engine| Box::pin(async move { Ok(engine.contacts.forget(&id?).await.map(|()| JsValue::UNDEFINED)?) }))
    }

    /// Lets what is known of a contact whom the host deleted into prompts again.
    #[wasm_bindgen(js_name = restoreContact)]
    pub fn restore_contact(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<(), JsValue> {
        self.attempt(&|engine| Ok(engine.contacts.restore(&user(id)?)?))
    }

    /// Deletes what the brain archived and learned about a contact. What the owner wrote stays.
    #[wasm_bindgen(js_name = purgeContact, unchecked_return_type = "Promise<void>")]
    pub fn purge_contact(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Promise {
        let id = user(id);
        self.run(|engine| Box::pin(async move { Ok(engine.contacts.purge(&id?).await.map(|()| JsValue::UNDEFINED)?) }))
    }

    /// JSON. It holds no key or passphrase.
    #[wasm_bindgen(js_name = exportData, unchecked_return_type = "Promise<string>")]
    pub fn export_data(&self) -> Promise {
        self.run(|engine| {
            Box::pin(async move {
                let mut file = JsString::from("");
                engine.transfer.export_to(&mut |piece| file = file.concat(&piece.into())).await?;
                Ok(file.into())
            })
        })
    }
}
