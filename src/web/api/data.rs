//! The methods on what is remembered: notes, facts, cases, the archive, and the owner's copy of it all.

use super::{Core, number, user};
use crate::json::{self, Lookup};
use crate::web::{import, js};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = getUserMemory, unchecked_return_type = "UserMemory | null")]
    pub fn get_user_memory(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> JsValue {
        js::write(&self.runtime.with(|engine| engine.user_memory(&user(id).ok()?)))
    }

    /// Throws, changing nothing, when it cannot be stored.
    #[wasm_bindgen(js_name = setUserMemory)]
    pub fn set_user_memory(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "{ notes?: string; facts?: string[] }")] memory: &JsValue,
    ) -> Result<(), JsValue> {
        self.attempt(&|engine| engine.set_user_memory(&user(id)?, &js::pick(memory, &["notes", "facts"])))
    }

    /// The summary of older messages, or an empty string.
    #[wasm_bindgen(js_name = getSummary)]
    pub fn get_summary(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<String, JsValue> {
        self.attempt(&|engine| Ok(engine.summary(&user(id)?)))
    }

    /// The owner's summary is never refreshed. An empty one hands the job back to the model.
    #[wasm_bindgen(js_name = setSummary)]
    pub fn set_summary(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
    ) -> Result<(), JsValue> {
        let text = js::required_text(text, "text")?;
        self.attempt(&|engine| engine.set_summary(&user(id)?, &text))
    }

    /// Adds a fact, or corrects the one under its key.
    #[wasm_bindgen(js_name = storeFact, unchecked_return_type = "Promise<Fact>")]
    pub fn store_fact(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "NewFact")] fact: &JsValue,
    ) -> Promise {
        let fact = js::read(fact).and_then(|fact| json::from_value(&fact));
        let (id, fact) = (user(id), fact.map_err(|cause| format!("The fact is not valid: {cause}.")));
        self.run(|engine| Box::pin(async move { Ok(js::write(&engine.store_fact(&id?, fact?).await?)) }))
    }

    /// The facts about the contact, or with `caseId` those of a case.
    #[wasm_bindgen(js_name = getFacts, unchecked_return_type = "Fact[]")]
    pub fn get_facts(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "{ caseId?: number; factType?: FactType }")] filter: &JsValue,
    ) -> Result<JsValue, JsValue> {
        self.attempt(&|engine| {
            let fact_type = json::from_value(js::pick(filter, &["factType"]).at("factType"));
            let fact_type = fact_type.map_err(|cause| format!("factType is not valid: {cause}."))?;
            Ok(js::write(&engine.facts(&user(id)?, number(&js::get(filter, "caseId"), "caseId")?, fact_type)))
        })
    }

    #[wasm_bindgen(js_name = getFactCount)]
    pub fn get_fact_count(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(js_name = caseId, unchecked_optional_param_type = "number")] case: &JsValue,
    ) -> Result<usize, JsValue> {
        self.attempt(&|engine| Ok(engine.facts(&user(id)?, number(case, "caseId")?, None).len()))
    }

    /// Whether there was such a fact.
    #[wasm_bindgen(js_name = deleteFact)]
    pub fn delete_fact(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] key: &JsValue,
        #[wasm_bindgen(js_name = caseId, unchecked_optional_param_type = "number")] case: &JsValue,
    ) -> Result<bool, JsValue> {
        let key = js::required_text(key, "key")?;
        self.attempt(&|engine| engine.delete_fact(&user(id)?, &key, number(case, "caseId")?))
    }

    #[wasm_bindgen(js_name = getCases, unchecked_return_type = "Case[]")]
    pub fn get_cases(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<JsValue, JsValue> {
        self.attempt(&|engine| Ok(js::write(&engine.cases(&user(id)?))))
    }

    /// Deletes a case with its evidence and facts, and says whether there was one.
    #[wasm_bindgen(js_name = deleteCase)]
    pub fn delete_case(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(js_name = caseId, unchecked_param_type = "number")] case: &JsValue,
    ) -> Result<bool, JsValue> {
        self.attempt(&|engine| engine.delete_case(&user(id)?, number(case, "caseId")?.unwrap_or_default()))
    }

    /// Opens the sensitive facts. Where there is no passphrase yet, this sets it and encrypts them.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn unlock(&self, #[wasm_bindgen(unchecked_param_type = "string")] passphrase: &JsValue) -> Promise {
        let passphrase = js::text(passphrase).ok_or("passphrase must be a string.");
        self.run(|engine| Box::pin(async move { engine.unlock(passphrase?).await.map(|()| JsValue::UNDEFINED) }))
    }

    pub fn lock(&self) {
        self.runtime.with(|engine| engine.lock());
    }

    /// Stores the sensitive facts in plain again. Throws while they are locked.
    #[wasm_bindgen(js_name = removePassphrase)]
    pub fn remove_passphrase(&self) -> Result<(), JsValue> {
        self.attempt(&|engine| engine.remove_passphrase())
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
        self.run(|engine| Box::pin(async move { Ok(js::write(&engine.recall(&id?, &query?, limit).await)) }))
    }

    /// Removes all that the brain holds on a contact. It does not come back from the host's copy.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn forget(&self, #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue) -> Promise {
        let id = user(id);
        self.run(|engine| Box::pin(async move { engine.forget(&id?).await.map(|()| JsValue::UNDEFINED) }))
    }

    /// Lets what is known of a contact whom the host deleted into prompts again.
    #[wasm_bindgen(js_name = restoreContact)]
    pub fn restore_contact(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<(), JsValue> {
        self.attempt(&|engine| engine.restore(&user(id)?))
    }

    /// Deletes what the brain archived and learned about a contact. What the owner wrote stays.
    #[wasm_bindgen(js_name = purgeContact, unchecked_return_type = "Promise<void>")]
    pub fn purge_contact(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Promise {
        let id = user(id);
        self.run(|engine| Box::pin(async move { engine.purge(&id?).await.map(|()| JsValue::UNDEFINED) }))
    }

    /// JSON. It holds no key or passphrase.
    #[wasm_bindgen(js_name = exportData, unchecked_return_type = "Promise<string>")]
    pub fn export_data(&self) -> Promise {
        self.run(|engine| Box::pin(async move { Ok(engine.export().await?.into()) }))
    }

    /// Takes an export or a `snappy_memories` file, as text or bytes. Rejects, changing nothing, on one it cannot read.
    #[wasm_bindgen(js_name = importData, unchecked_return_type = "Promise<ImportReport>")]
    pub fn import_data(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string | ArrayBuffer | Uint8Array")] file: &JsValue,
    ) -> Promise {
        let (core, file) = (Self { runtime: self.runtime.clone(), overlay: Default::default() }, file.clone());
        wasm_bindgen_futures::future_to_promise(async move {
            let read = import::read(&file).await;
            let imported = core.run(|engine| Box::pin(async move { Ok(js::write(&engine.import(read?).await?)) }));
            js::settled(Ok(imported.into())).await
        })
    }
}
