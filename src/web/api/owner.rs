//! The methods by which the owner steers conversations: the inbox, pausing, and writing themselves.

use super::Core;
use super::arguments::*;
use crate::web::js::{self, Thrown};
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;

/// So many cross into JavaScript before the page gets a turn.
const CONTACTS_AT_ONCE: usize = 2000;

#[wasm_bindgen]
impl Core {
    /// Cancels pending replies of other conversations and clears their working context.
    #[wasm_bindgen(js_name = setActiveConversation)]
    pub fn set_active_conversation(&self, conversationId: JsText) -> Result<(), Thrown> {
        let id = string(&conversationId, "conversationId")?;
        self.runtime.with(|engine| engine.set_active_conversation(&id));
        Ok(())
    }

    /// Cancels the conversation's pending reply and clears its working context.
    #[wasm_bindgen(js_name = resetConversation)]
    pub fn reset_conversation(&self, conversationId: JsText) -> Result<(), Thrown> {
        let id = string(&conversationId, "conversationId")?;
        self.runtime.with(|engine| engine.reset_conversation(&id));
        Ok(())
    }

    /// The owner wrote to this contact themselves.
    #[wasm_bindgen(js_name = recordOwnerMessage)]
    pub fn record_owner_message(&self, userId: UserId, text: JsText) -> Result<(), Thrown> {
        let text = string(&text, "text")?;
        let name = userId.read()?;
        self.runtime.with(|engine| engine.contacts.record_owner_message(&name, &text));
        Ok(())
    }

    /// Everyone that the host or the brain knows.
    #[wasm_bindgen(js_name = getContacts, unchecked_return_type = "Promise<Contact[]>")]
    pub fn get_contacts(&self) -> Promise {
        self.run(async move |engine| {
            let all = Array::new();
            for some in engine.contacts.list().await.chunks(CONTACTS_AT_ONCE) {
                some.iter().for_each(|contact| _ = all.push(&js::write(contact)));
                engine.shared.pause().await;
            }
            Ok(all.into())
        })
    }

    /// Pauses replies to a contact, or resumes them, which also lifts an opt-out.
    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&self, userId: UserId, paused: JsFlag) -> Result<(), Thrown> {
        let name = userId.read()?;
        self.runtime.with(|engine| engine.contacts.set_paused(&name, paused.is_truthy()));
        Ok(())
    }

    /// `ownerKnowledge` as it was read.
    #[wasm_bindgen(js_name = getKnowledge, unchecked_return_type = "KnowledgeReport")]
    pub fn get_knowledge(&self) -> JsValue {
        js::write(&self.runtime.with(|engine| {
            engine.config.refresh();
            engine.knowledge().knowledge().report()
        }))
    }

    /// Newest first.
    #[wasm_bindgen(js_name = getInbox, unchecked_return_type = "InboxItem[]")]
    pub fn get_inbox(&self) -> JsValue {
        js::write(&self.runtime.with(|engine| engine.inbox.items()))
    }

    /// The latest replies that went out in the owner's name, newest first.
    #[wasm_bindgen(js_name = getSent, unchecked_return_type = "SentReply[]")]
    pub fn get_sent(&self) -> JsValue {
        js::write(&self.runtime.with(|engine| engine.contacts.sent()))
    }

    /// Approves an inbox item's draft, or this text in its place.
    #[wasm_bindgen(unchecked_return_type = "Approval")]
    pub fn approve(&self, itemId: JsNumber, text: Option<JsText>) -> Result<JsValue, Thrown> {
        self.runtime.with(|engine| Ok(js::write(&engine.answers.approve(item(&itemId)?, js::text(&text.into()))?)))
    }

    /// The owner's answer to an inbox item. `remember` adds it to what the brain may state.
    /// `warning` says why other contacts will not be told it, as when it contradicts the listing.
    #[wasm_bindgen(unchecked_return_type = "Promise<Approval & { warning?: string }>")]
    pub fn answer(
        &self,
        itemId: JsNumber,
        text: JsText,
        #[wasm_bindgen(unchecked_optional_param_type = "{ remember?: boolean }")] options: &JsValue,
    ) -> Promise {
        let remember = js::get(options, "remember") == true;
        self.run(async move |engine| {
            let (text, id) = (string(&text, "text")?, item(&itemId)?);
            let line = match remember {
                true => Some((engine.read_knowledge().await, engine.line_to_remember(id, &text))),
                false => None,
            };
            let approval = engine.answers.answer(id, text, line.as_ref().map(|(_, line)| line.as_str())).await?;
            let approval = js::write(&approval);
            if let Some(cause) = line.and_then(|(known, line)| known.objection_to(&line)) {
                let warning = ["Other contacts will not be told the remembered answer. ", &cause].concat();
                js::set(&approval, "warning", &warning.as_str().into());
                engine.shared.events.warn(warning);
            }
            Ok(approval)
        })
    }

    /// Takes an item out of the inbox. A reply that waits for it is not sent, and an answer to copy counts as sent.
    pub fn discard(&self, itemId: JsNumber) -> Result<(), Thrown> {
        self.runtime.with(|engine| Ok(engine.answers.discard(item(&itemId)?)?))
    }
}

fn item(id: &JsNumber) -> Result<u32, ArgumentError> {
    whole(id, "itemId").map(Option::unwrap_or_default)
}
