//! The methods that run the checks on their own.

use super::Core;
use super::arguments::*;
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// What the checks make of a message: 'ok', or the code that `decide` would give. Writes no reply and stores nothing.
    #[wasm_bindgen(js_name = checkMessage, unchecked_return_type = "Promise<CheckResult>")]
    pub fn check_message(&self, message: JsMessage) -> Promise {
        let message = message.read();
        self.ask(async move |engine| Ok(engine.check_message(&message).await))
    }

    /// The same for a draft in answer to it, whoever wrote the draft.
    #[wasm_bindgen(js_name = checkDraft, unchecked_return_type = "Promise<CheckResult>")]
    pub fn check_draft(&self, message: JsMessage, draft: JsText) -> Promise {
        let message = message.read();
        self.ask(async move |engine| Ok(engine.check_draft(&message, &string(&draft, "draft")?).await))
    }

    /// Tries the model on built-in cases. The result is kept per server and model. Rejects if the server fails.
    #[wasm_bindgen(js_name = checkModel, unchecked_return_type = "Promise<ModelReport>")]
    pub fn check_model(&self) -> Promise {
        self.ask(async |engine| {
            engine.config.refresh();
            Ok(engine.checker.test().await.map_err(|reason| reason.detail)?)
        })
    }
}
