//! The methods on facts, cases and the passphrase.

use super::{Core, number, user};
use crate::json::{self, Lookup};
use crate::web::js;
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// Adds a fact, or corrects the one under its key.
    #[wasm_bindgen(js_name = storeFact, unchecked_return_type = "Promise<Fact>")]
    pub fn store_fact(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "NewFact")] fact: &JsValue,
    ) -> Promise {
        let fact = js::read(fact).and_then(|fact| json::from_value(&fact).map_err(|cause| cause.to_string()));
        let (id, fact) = (user(id), fact.map_err(|cause| format!("The fact is not valid: {cause}.")));
        self.run(|engine| Box::pin(async move { Ok(js::write(&engine.facts.store(&id?, fact?).await?)) }))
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
            Ok(js::write(&engine.facts.list(&user(id)?, number(&js::get(filter, "caseId"), "caseId")?, fact_type)))
        })
    }

    #[wasm_bindgen(js_name = getFactCount)]
    pub fn get_fact_count(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(js_name = caseId, unchecked_optional_param_type = "number")] case: &JsValue,
    ) -> Result<usize, JsValue> {
        self.attempt(&|engine| Ok(engine.facts.list(&user(id)?, number(case, "caseId")?, None).len()))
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
        self.attempt(&|engine| Ok(engine.facts.delete(&user(id)?, &key, number(case, "caseId")?)?))
    }

    #[wasm_bindgen(js_name = getCases, unchecked_return_type = "Case[]")]
    pub fn get_cases(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<JsValue, JsValue> {
        self.attempt(&|engine| Ok(js::write(&engine.facts.cases(&user(id)?))))
    }

    /// Deletes a case with its evidence and facts, and says whether there was one.
    #[wasm_bindgen(js_name = deleteCase)]
    pub fn delete_case(
        &self,
        #[wasm_bindgen(js_name = userId, unchecked_param_type = "string")] id: &JsValue,
        #[wasm_bindgen(js_name = caseId, unchecked_param_type = "number")] case: &JsValue,
    ) -> Result<bool, JsValue> {
        self.attempt(&|engine| Ok(engine.facts.delete_case(&user(id)?, number(case, "caseId")?.unwrap_or_default())?))
    }

    /// Opens the sensitive facts and cases. The first call sets the passphrase, which needs 8 characters.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn unlock(&self, #[wasm_bindgen(unchecked_param_type = "string")] passphrase: &JsValue) -> Promise {
        let passphrase = js::text(passphrase).ok_or("passphrase must be a string.");
        self.run(|engine| {
            Box::pin(async move { Ok(engine.facts.unlock(passphrase?).await.map(|()| JsValue::UNDEFINED)?) })
        })
    }

    pub fn lock(&self) {
        self.runtime.with(|engine| engine.facts.lock());
    }

    /// Stores the sensitive facts in plain again. Throws while they are locked.
    #[wasm_bindgen(js_name = removePassphrase)]
    pub fn remove_passphrase(&self) -> Result<(), JsValue> {
        self.attempt(&|engine| Ok(engine.facts.remove_passphrase()?))
    }

    /// Removes a forgotten passphrase. The facts that are locked are deleted for good: it gives their number.
    #[wasm_bindgen(js_name = resetPassphrase)]
    pub fn reset_passphrase(&self) -> Result<usize, JsValue> {
        self.attempt(&|engine| Ok(engine.facts.reset_passphrase()?))
    }
}
