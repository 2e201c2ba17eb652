//! What `js/` calls on behalf of the host script: installing, the mailbox, and the host's module build.

use super::Core;
use super::arguments::*;
use crate::host;
use crate::port::Host;
use crate::web::{js, page};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// Joins the page: its log, the overlay's button, and `relay` for requests that its policy blocks.
    #[wasm_bindgen(js_name = __attach)]
    pub fn attach(&self, #[wasm_bindgen(unchecked_param_type = "Options['fetch']")] relay: JsValue) {
        self.runtime.attached.set(true);
        self.effects.transport.fall_back_on(relay);
        page::guard(&self.reading);
        self.reading.start();
        #[cfg(feature = "overlay")]
        self.overlay();
        let engine = self.runtime.engine.clone();
        let check = Box::pin(async move { engine.connection.check().await });
        self.runtime.with(|engine| engine.shared.spawn_while_alive(check));
    }

    /// Replaces the host's layer of the settings, which is never saved.
    #[wasm_bindgen(js_name = __takeHostConfig)]
    pub fn take_host_config(&self, config: JsObject) {
        self.runtime.with(|engine| engine.config.take_request_config(&js::read_config(&config), host::PLACEHOLDERS));
    }

    #[wasm_bindgen(js_name = __answerMailbox, unchecked_return_type = "Promise<string | null>")]
    pub fn answer_mailbox(&self, request: JsObject) -> Promise {
        self.answer_request(&request, &host::Mailbox)
    }

    #[wasm_bindgen(js_name = __answerBotJs, unchecked_return_type = "Promise<string | null>")]
    pub fn answer_bot_js(&self, request: JsObject) -> Promise {
        if !self.reading.may_answer_bot_js(&js::string(&request, "username")) {
            return Promise::resolve(&JsValue::NULL);
        }
        self.answer_request(&request, &host::BotJs)
    }

    /// bot.js is about to type this, and may send it even into a chat that is held.
    #[wasm_bindgen(js_name = __noteGiven)]
    pub fn note_given(&self, contact: &str, reply: &str) {
        self.reading.note_given_to_bot_js(contact, reply);
    }

    /// bot.js no longer waits, so the replies in the making go to the inbox.
    #[wasm_bindgen(js_name = __withdraw)]
    pub fn withdraw(&self) {
        self.runtime.with(|engine| engine.withdraw());
    }

    /// bot.js never got the last reply to this contact, so it goes to the inbox.
    #[wasm_bindgen(js_name = __takeBack)]
    pub fn take_back(&self, contact: &str) {
        self.runtime.with(|engine| engine.take_back(contact));
    }

    #[wasm_bindgen(js_name = __decideByRules, unchecked_return_type = "Promise<string | null>")]
    pub fn decide_by_rules(&self, message: JsMessage) -> Promise {
        self.reply(&message, &host::RulesOnly)
    }
}

impl Core {
    fn answer_request(&self, request: &JsValue, host: &'static dyn Host) -> Promise {
        self.take_host_config(js::get(request, "config").unchecked_into());
        // The other messages are the history, which the brain reads for itself.
        let last = js::invoke(&js::get(request, "messages"), "at", &[&(-1).into()]).unwrap_or_default();
        let text = [js::get(&last, "content"), js::get(&last, "text")].into_iter().find(JsValue::is_string);
        self.reply(&JsMessage::of(&js::get(request, "username"), &text.unwrap_or(last)), host)
    }
}
