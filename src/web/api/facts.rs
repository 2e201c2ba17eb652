//! The methods on facts, cases and the passphrase.

use super::Core;
use super::arguments::*;
use crate::json::{self, Lookup};
use crate::web::js::{self, Thrown};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// Adds a fact, or corrects the one under its key.
    #[wasm_bindgen(js_name = storeFact, unchecked_return_type = "Promise<Fact>")]
    pub fn store_fact(
        &self,
        userId: UserId,
        #[wasm_bindgen(unchecked_param_type = "NewFact")] fact: &JsValue,
    ) -> Promise {
        let fact = js::read(fact).and_then(|fact| Ok(json::from_value(&fact)?)).map_err(ArgumentError::BadFact);
        self.ask(async move |engine| Ok(engine.facts.store(&userId.read()?, fact?).await?))
    }

    /// The facts about the contact, or with `caseId` those of a case.
    #[wasm_bindgen(js_name = getFacts, unchecked_return_type = "Fact[]")]
    pub fn get_facts(
        &self,
        userId: UserId,
        #[wasm_bindgen(unchecked_optional_param_type = "{ caseId?: number; factType?: FactType }")] filter: &JsValue,
    ) -> Result<JsValue, Thrown> {
        self.runtime.with(|engine| {
            let fact_type = json::from_value(js::pick(filter, &["factType"]).at("factType"));
            let fact_type = fact_type.map_err(ArgumentError::BadFactType)?;
            Ok(js::write(&engine.facts.list(&userId.read()?, whole(&js::get(filter, "caseId"), "caseId")?, fact_type)))
        })
    }

    #[wasm_bindgen(js_name = getFactCount)]
    pub fn get_fact_count(&self, userId: UserId, caseId: Option<JsNumber>) -> Result<usize, Thrown> {
        self.runtime.with(|engine| Ok(engine.facts.list(&userId.read()?, case(caseId)?, None).len()))
    }

    /// Whether there was such a fact.
    #[wasm_bindgen(js_name = deleteFact)]
    pub fn delete_fact(&self, userId: UserId, key: JsText, caseId: Option<JsNumber>) -> Result<bool, Thrown> {
        let key = string(&key, "key")?;
        self.runtime.with(|engine| Ok(engine.facts.delete(&userId.read()?, &key, case(caseId)?)?))
    }

    #[wasm_bindgen(js_name = getCases, unchecked_return_type = "Case[]")]
    pub fn get_cases(&self, userId: UserId) -> Result<JsValue, Thrown> {
        self.runtime.with(|engine| Ok(js::write(&engine.facts.cases(&userId.read()?))))
    }

    /// Deletes a case with its evidence and facts, and says whether there was one.
    #[wasm_bindgen(js_name = deleteCase)]
    pub fn delete_case(&self, userId: UserId, caseId: JsNumber) -> Result<bool, Thrown> {
        self.runtime.with(|engine| {
            Ok(engine.facts.delete_case(&userId.read()?, whole(&caseId, "caseId")?.unwrap_or_default())?)
        })
    }

    /// Opens the sensitive facts and cases. The first call sets the passphrase, which needs 8 characters.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn unlock(&self, passphrase: JsText) -> Promise {
        self.order(async move |engine| Ok(engine.facts.unlock(string(&passphrase, "passphrase")?).await?))
    }

    pub fn lock(&self) {
        self.runtime.with(|engine| engine.facts.lock());
    }

    /// Stores the sensitive facts in plain again. Throws while they are locked.
    #[wasm_bindgen(js_name = removePassphrase)]
    pub fn remove_passphrase(&self) -> Result<(), Thrown> {
        self.runtime.with(|engine| Ok(engine.facts.remove_passphrase()?))
    }

    /// Removes a forgotten passphrase. The facts that are locked are deleted for good: it gives their number.
    #[wasm_bindgen(js_name = resetPassphrase)]
    pub fn reset_passphrase(&self) -> Result<usize, Thrown> {
        self.runtime.with(|engine| Ok(engine.facts.reset_passphrase()?))
    }
}

fn case(id: Option<JsNumber>) -> Result<Option<u32>, ArgumentError> {
    whole(&id.into(), "caseId")
}
