//! The exported class. `js/supervisor.ts` forwards its methods, and the declarations are generated from them.
//!
//! A method whose name starts with `__` is for `js/` alone.

// The names of parameters go into the declarations as they are.
#![allow(non_snake_case)]

mod arguments;
mod checks;
mod data;
mod facts;
mod host;
mod import;
mod owner;

use super::effects::Effects;
use super::js::{self, Thrown};
#[cfg(feature = "overlay")]
use super::overlay::Overlay;
use super::page::ReaderLoop;
use super::runtime::{Promised, Runtime};
use super::start::Brain;
use crate::engine::{Engine, Event, USUAL_PORTS, ValidationResult};
use crate::host::{Caller, EditedBotJs};
use crate::json;
use crate::llm::Status;
use crate::port::Host;
use crate::settings;
use arguments::*;
use js_sys::Promise;
use serde::Serialize;
#[cfg(feature = "overlay")]
use std::cell::OnceCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface Options {
  /** Flat, or shaped like the host's config.json (`{ai: {...}, maxRepliesPerMinute, ...}`). Other keys are ignored. */
  config?: Partial<Config> | object;
  /** Carries every request, for pages whose policy forbids a direct one. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Replaces localStorage for the brain's own keys. If it writes behind, its `flush` resolves once all is on disk. */
  storage?: Pick<Storage, 'getItem' | 'setItem' | 'removeItem' | 'key' | 'length'> & { flush?(): Promise<void> };
  /** The host writes sent replies to `snappy_memories`. Default: whether `window.__SNAPPY_MEMORY__` exists. */
  hostRecordsHistory?: boolean;
  /** Keeps this account's settings and memory apart from others on the origin. */
  account?: string;
  /** Sends text to a contact at any time: the owner's answers, and approvals that come after the host stopped waiting. */
  send?: (userId: string, text: string) => void | Promise<void>;
  /** `install` then reads and types in the page itself, and needs no `send`. While bot.js runs, it only reads and guards. */
  site?: Site | 'snapchat';
  log?: (line: string) => void;
}
/** Whose message is being answered, and a signal that aborts at the time limit or when the reply is cancelled. */
export interface CallContext { userId: string; signal: AbortSignal }
export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema for an object. */
  parameters: object;
  handler(args: object, context: CallContext): unknown;
}
export interface Paper { id: string; title: string; authors?: string[] | string; year?: number | string; abstract?: string }
export type PaperSearch = (query: string, context: CallContext) => Paper[] | Promise<Paper[]>;
export type BrainListener<Type extends BrainEvent['type']> = (event: Extract<BrainEvent, { type: Type }>) => void;
export interface Brain {
  on<Type extends BrainEvent['type']>(type: Type, listener: BrainListener<Type>): void;
  off<Type extends BrainEvent['type']>(type: Type, listener: BrainListener<Type>): void;
}
"#;

#[derive(Debug, thiserror::Error)]
enum CoreError {
    #[error("The brain was destroyed.")]
    Destroyed,
    #[error("This build has no overlay. Use the full script, snappy-brain.js.")]
    NoOverlay,
}

#[wasm_bindgen]
pub struct Core {
    runtime: Rc<Runtime>,
    reading: Rc<ReaderLoop>,
    effects: Rc<Effects>,
    #[cfg(feature = "overlay")]
    overlay: OnceCell<Option<Overlay>>,
}

#[wasm_bindgen]
impl Core {
    pub fn create(
        #[wasm_bindgen(unchecked_param_type = "Options | undefined")] options: &JsValue,
        lifetime: AbortSignal,
    ) -> Result<Core, Thrown> {
        let Brain { runtime, reading, effects } = Brain::start(options, lifetime)?;
        Ok(Self {
            runtime,
            reading,
            effects,
            #[cfg(feature = "overlay")]
            overlay: OnceCell::new(),
        })
    }

    /// Never rejects.
    #[wasm_bindgen(unchecked_return_type = "Promise<Decision>")]
    pub fn decide(&self, message: JsMessage) -> Promise {
        let (engine, message) = (self.runtime.engine.clone(), message.read());
        self.runtime.promise(Box::pin(async move { Ok(js::write(&engine.take_turn(&message, &Caller).await)) }))
    }

    /// `decide(message).reply`.
    #[wasm_bindgen(js_name = decideReply, unchecked_return_type = "Promise<string | null>")]
    pub fn decide_reply(&self, message: JsMessage) -> Promise {
        self.reply(&message, &Caller)
    }

    /// bot.js's own signature. Leaves the random skip to bot.js, which does it itself.
    #[wasm_bindgen(js_name = findReply, unchecked_return_type = "Promise<string | null>")]
    pub fn find_reply(&self, text: JsText, username: JsText) -> Promise {
        self.reply(&JsMessage::of(&username, &text), &EditedBotJs)
    }

    /// The messages that `decide` would send now. Changes nothing.
    #[wasm_bindgen(js_name = previewContext, unchecked_return_type = "Promise<ChatMessage[]>")]
    pub fn preview_context(&self, message: JsMessage) -> Promise {
        let message = message.read();
        self.ask(async move |engine| Ok(engine.preview(&message).await?))
    }

    #[wasm_bindgen(js_name = getConfig, unchecked_return_type = "Config")]
    pub fn get_config(&self) -> JsValue {
        js::write_config(self.runtime.with(|engine| engine.config.refresh()).values())
    }

    #[wasm_bindgen(js_name = getDefaults, unchecked_return_type = "Config")]
    pub fn get_defaults(&self) -> JsValue {
        js::write_config(&settings::defaults())
    }

    #[wasm_bindgen(js_name = validateSettings, unchecked_return_type = "ValidationResult")]
    pub fn validate_settings(&self, patch: JsConfig) -> JsValue {
        let result = self.runtime.with(|engine| engine.config.validate(&js::read_config(&patch)).map(drop));
        js::write(&ValidationResult::from(result))
    }

    /// All or nothing; saved; used by the next request.
    #[wasm_bindgen(js_name = updateConfig, unchecked_return_type = "ValidationResult")]
    pub fn update_config(&self, patch: JsConfig) -> JsValue {
        js::write(&ValidationResult::from(self.runtime.with(|engine| engine.config.update(&js::read_config(&patch)))))
    }

    /// Turning it off also cancels pending replies.
    #[wasm_bindgen(js_name = setEnabled)]
    pub fn set_enabled(&self, enabled: JsFlag) {
        self.runtime.with(|engine| engine.config.set_enabled(enabled.is_truthy()));
    }

    #[wasm_bindgen(js_name = isEnabled)]
    pub fn is_enabled(&self) -> bool {
        self.runtime.with(|engine| engine.config.refresh().enabled)
    }

    /// Has the model write one token. Never rejects.
    #[wasm_bindgen(js_name = testConnection, unchecked_return_type = "Promise<ConnectionResult>")]
    pub fn test_connection(&self) -> Promise {
        self.ask(async |engine| Ok(engine.test_connection().await))
    }

    /// Whether the last request or check succeeded.
    #[wasm_bindgen(js_name = isConnected)]
    pub fn is_connected(&self) -> bool {
        self.runtime.with(|engine| engine.status().status == Status::Connected)
    }

    #[wasm_bindgen(js_name = getStatus, unchecked_return_type = "StatusReport & { site: SiteStatus | null }")]
    pub fn get_status(&self) -> JsValue {
        let status = js::write(&self.runtime.with(|engine| engine.status()));
        js::set(&status, "site", &js::write(&self.reading.status()));
        status
    }

    /// Looks for model servers on these ports of this machine, or on the usual ones. Changes no setting.
    #[wasm_bindgen(js_name = findServers, unchecked_return_type = "Promise<FoundServer[]>")]
    pub fn find_servers(&self, #[wasm_bindgen(unchecked_optional_param_type = "number[]")] ports: &JsValue) -> Promise {
        let ports = js::read(ports).ok().and_then(|ports| json::from_value::<Option<Vec<u16>>>(&ports).ok());
        self.ask(async move |engine| {
            let ports = ports.ok_or(ArgumentError::NotPorts)?;
            Ok(engine.connection.find_servers(ports.as_deref().unwrap_or(&USUAL_PORTS)).await)
        })
    }

    /// A tool replaces an earlier one of the same name. Throws on an invalid name or schema.
    #[wasm_bindgen(js_name = registerTool)]
    pub fn register_tool(&self, #[wasm_bindgen(unchecked_param_type = "Tool")] tool: &JsValue) -> Result<(), Thrown> {
        let handler = js::bound(tool, "handler").or(Err(ArgumentError::NoHandler))?;
        self.runtime.with(|engine| engine.toolbox.register(&js::pick(tool, &["name", "description", "parameters"])))?;
        self.effects.handlers.borrow_mut().insert(js::string(tool, "name"), handler.into());
        Ok(())
    }

    /// The papers that the health profile may cite.
    #[wasm_bindgen(js_name = setPapers)]
    pub fn set_papers(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Paper[] | PaperSearch")] papers: &JsValue,
    ) -> Result<(), Thrown> {
        let list = (!papers.is_function()).then(|| js::read(papers)).transpose()?;
        self.runtime.with(|engine| engine.toolbox.set_papers(list.as_ref()))?;
        self.effects.paper_search.replace(papers.clone());
        Ok(())
    }

    #[wasm_bindgen(skip_typescript)]
    pub fn on(&self, kind: &JsValue, listener: &JsValue) -> Result<(), Thrown> {
        let known = kind.as_string().filter(|kind| Event::TYPES.contains(&kind.as_str()) && listener.is_function());
        let entry = (known.ok_or(ArgumentError::NotListener(&Event::TYPES))?, listener.clone());
        self.off(kind, listener);
        self.runtime.listeners.borrow_mut().push(entry);
        Ok(())
    }

    #[wasm_bindgen(skip_typescript)]
    pub fn off(&self, kind: &JsValue, listener: &JsValue) {
        self.runtime.listeners.borrow_mut().retain(|(known, function)| kind != known || function != listener);
    }

    /// The overlay is a `<snappy-brain-overlay>` element with an open shadow root.
    #[wasm_bindgen(js_name = showSettings)]
    pub fn show_settings(&self) -> Result<(), Thrown> {
        if cfg!(not(feature = "overlay")) {
            return Err(CoreError::NoOverlay.into());
        }
        #[cfg(feature = "overlay")]
        if let Some(overlay) = self.overlay() {
            overlay.show();
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = hideSettings)]
    pub fn hide_settings(&self) {
        #[cfg(feature = "overlay")]
        if let Some(Some(overlay)) = self.overlay.get() {
            overlay.hide();
        }
    }

    /// Settles pending decisions and removes every timer, listener and element.
    pub fn destroy(&self) {
        self.runtime.on_change.take();
        self.runtime.with(|engine| engine.destroy());
        self.effects.archive.close();
    }
}

impl Core {
    #[cfg(feature = "overlay")]
    fn overlay(&self) -> Option<&Overlay> {
        if self.runtime.engine.shared.is_destroyed() {
            return None;
        }
        self.overlay.get_or_init(|| Overlay::mount(&self.runtime, &self.reading)).as_ref()
    }

    fn reply(&self, message: &JsMessage, host: &'static dyn Host) -> Promise {
        let (engine, message) = (self.runtime.engine.clone(), message.read());
        self.runtime.promise(Box::pin(async move { Ok(js::write(&engine.take_turn(&message, host).await.reply)) }))
    }

    fn run(&self, work: impl AsyncFnOnce(Rc<Engine>) -> Result<JsValue, Thrown> + 'static) -> Promise {
        while_alive(&self.runtime, Box::pin(work(self.runtime.engine.clone())))
    }

    /// [`Self::run`], for work that gives data.
    fn ask<T: Serialize>(&self, work: impl AsyncFnOnce(Rc<Engine>) -> Result<T, Thrown> + 'static) -> Promise {
        let work = work(self.runtime.engine.clone());
        while_alive(&self.runtime, Box::pin(async { Ok(js::write(&work.await?)) }))
    }

    /// [`Self::run`], for work that gives nothing.
    fn order(&self, work: impl AsyncFnOnce(Rc<Engine>) -> Result<(), Thrown> + 'static) -> Promise {
        let work = work(self.runtime.engine.clone());
        while_alive(&self.runtime, Box::pin(async { work.await.map(|()| JsValue::UNDEFINED) }))
    }
}

/// A promise of the work, which rejects once the brain is destroyed.
fn while_alive(runtime: &Rc<Runtime>, work: Promised) -> Promise {
    let engine = runtime.engine.clone();
    runtime.promise(Box::pin(async move { engine.shared.while_alive(work).await.ok_or(CoreError::Destroyed)? }))
}
