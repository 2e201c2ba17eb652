//! The methods that run the checks on their own.

use super::{Core, MESSAGE_KEYS};
use crate::web::js;
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// What the checks make of a message: 'ok', or the code that `decide` would give. Writes no reply and stores nothing.
    #[wasm_bindgen(js_name = checkMessage, unchecked_return_type = "Promise<CheckResult>")]
    pub fn check_message(
        &self,
        #[wasm_bindgen(unchecked_param_type = "IncomingMessage")] message: &JsValue,
    ) -> Promise {
        let message = js::pick(message, &MESSAGE_KEYS);
        self.run(|engine| Box::pin(async move { Ok(js::write(&engine.check_message(&message).await)) }))
    }

    /// The same for a draft in answer to it, whoever wrote the draft.
    #[wasm_bindgen(js_name = checkDraft, unchecked_return_type = "Promise<CheckResult>")]
    pub fn check_draft(
        &self,
        #[wasm_bindgen(unchecked_param_type = "IncomingMessage")] message: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] draft: &JsValue,
    ) -> Promise {
        let (message, draft) = (js::pick(message, &MESSAGE_KEYS), js::text(draft));
        self.run(|engine| {
            Box::pin(async move {
                let draft = draft.ok_or("draft must be a string.")?;
                Ok(js::write(&engine.check_draft(&message, &draft).await))
            })
        })
    }

    /// Tries the model on built-in cases. The result is kept per server and model. Rejects if the server fails.
    #[wasm_bindgen(js_name = checkModel, unchecked_return_type = "Promise<ModelReport>")]
    pub fn check_model(&self) -> Promise {
        self.run(|engine| {
            Box::pin(async move {
                engine.config.refresh();
                Ok(js::write(&engine.checker.test().await.map_err(|reason| reason.detail)?))
            })
        })
    }
}
