//! The exported class. `js/supervisor.ts` forwards its methods, and the declarations are generated from them.
//!
//! A method whose name starts with `__` is for `js/` alone.
//!
//! Arguments arrive as `JsValue`, since wasm-bindgen would take any value for a declared type on trust.

mod checks;
mod data;
mod facts;
mod host;
mod import;
mod owner;

use super::js;
#[cfg(feature = "overlay")]
use super::overlay::Overlay;
use super::runtime::{Runtime, Work};
use crate::engine::{Engine, Event, USUAL_PORTS, ValidationResult};
use crate::host::{Caller, EditedBotJs};
use crate::json::{self, Value};
use crate::llm::Status;
use crate::port::Host;
use crate::settings;
use js_sys::Promise;
#[cfg(feature = "overlay")]
use std::cell::OnceCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

const MESSAGE_KEYS: [&str; 6] = ["sender", "messageText", "messageId", "timestamp", "conversationId", "isGroup"];

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface Options {
  /** Flat, or shaped like the host's config.json (`{ai: {...}, maxRepliesPerMinute, ...}`). Other keys are ignored. */
  config?: Partial<Config> | object;
  /** Carries every request, for pages whose policy forbids a direct one. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Replaces localStorage for the brain's own keys. */
  storage?: Pick<Storage, 'getItem' | 'setItem' | 'removeItem' | 'key' | 'length'>;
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

#[wasm_bindgen]
pub struct Core {
    runtime: Rc<Runtime>,
    #[cfg(feature = "overlay")]
    overlay: OnceCell<Overlay>,
}

#[wasm_bindgen]
impl Core {
    pub fn create(
        #[wasm_bindgen(unchecked_param_type = "Options | undefined")] options: &JsValue,
        lifetime: AbortSignal,
    ) -> Result<Core, JsValue> {
        let runtime = Runtime::new(options, lifetime).map_err(|cause| js::error(&cause))?;
        Ok(Self::new(runtime))
    }

    /// Never rejects.
    #[wasm_bindgen(unchecked_return_type = "Promise<Decision>")]
    pub fn decide(&self, #[wasm_bindgen(unchecked_param_type = "IncomingMessage")] message: &JsValue) -> Promise {
        let (engine, message) = (self.runtime.engine.clone(), js::pick(message, &MESSAGE_KEYS));
        self.runtime.promise(Box::pin(async move { Ok(js::write(&engine.take_turn(&message, &Caller).await)) }))
    }

    /// `decide(message).reply`.
    #[wasm_bindgen(js_name = decideReply, unchecked_return_type = "Promise<string | null>")]
    pub fn decide_reply(&self, #[wasm_bindgen(unchecked_param_type = "IncomingMessage")] message: &JsValue) -> Promise {
        self.reply(js::pick(message, &MESSAGE_KEYS), &Caller)
    }

    /// bot.js's own signature. Leaves the random skip to bot.js, which does it itself.
    #[wasm_bindgen(js_name = findReply, unchecked_return_type = "Promise<string | null>")]
    pub fn find_reply(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] username: &JsValue,
    ) -> Promise {
        self.reply(message(username, text), &EditedBotJs)
    }

    /// The messages that `decide` would send now. Changes nothing.
    #[wasm_bindgen(js_name = previewContext, unchecked_return_type = "Promise<ChatMessage[]>")]
    pub fn preview_context(
        &self,
        #[wasm_bindgen(unchecked_param_type = "IncomingMessage")] message: &JsValue,
    ) -> Promise {
        let message = js::pick(message, &MESSAGE_KEYS);
        self.run(|engine| Box::pin(async move { Ok(js::write(&engine.preview(&message).await?)) }))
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
    pub fn validate_settings(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Partial<Config>")] patch: &JsValue,
    ) -> JsValue {
        let result = self.runtime.with(|engine| engine.config.validate(&js::read_config(patch)).map(drop));
        js::write(&ValidationResult::from(result))
    }

    /// All or nothing; saved; used by the next request.
    #[wasm_bindgen(js_name = updateConfig, unchecked_return_type = "ValidationResult")]
    pub fn update_config(&self, #[wasm_bindgen(unchecked_param_type = "Partial<Config>")] patch: &JsValue) -> JsValue {
        js::write(&ValidationResult::from(self.runtime.with(|engine| engine.config.update(&js::read_config(patch)))))
    }

    /// Turning it off also cancels pending replies.
    #[wasm_bindgen(js_name = setEnabled)]
    pub fn set_enabled(&self, #[wasm_bindgen(unchecked_param_type = "boolean")] enabled: &JsValue) {
        self.runtime.with(|engine| engine.config.set_enabled(enabled.is_truthy()));
    }

    #[wasm_bindgen(js_name = isEnabled)]
    pub fn is_enabled(&self) -> bool {
        self.runtime.with(|engine| engine.config.refresh().enabled)
    }

    /// Has the model write one token. Never rejects.
    #[wasm_bindgen(js_name = testConnection, unchecked_return_type = "Promise<ConnectionResult>")]
    pub fn test_connection(&self) -> Promise {
        self.run(|engine| Box::pin(async move { Ok(js::write(&engine.test_connection().await)) }))
    }

    /// Whether the last request or check succeeded.
    #[wasm_bindgen(js_name = isConnected)]
    pub fn is_connected(&self) -> bool {
        self.runtime.with(|engine| engine.status().status == Status::Connected)
    }

    #[wasm_bindgen(js_name = getStatus, unchecked_return_type = "StatusReport & { site: SiteStatus | null }")]
    pub fn get_status(&self) -> JsValue {
        let status = js::write(&self.runtime.with(|engine| engine.status()));
        js::set(&status, "site", &js::write(&self.runtime.reading.status()));
        status
    }

    /// Looks for model servers on these ports of this machine, or on the usual ones. Changes no setting.
    #[wasm_bindgen(js_name = findServers, unchecked_return_type = "Promise<FoundServer[]>")]
    pub fn find_servers(&self, #[wasm_bindgen(unchecked_optional_param_type = "number[]")] ports: &JsValue) -> Promise {
        let ports = js::read(ports).ok().and_then(|ports| json::from_value::<Option<Vec<u16>>>(&ports).ok());
        self.run(|engine| {
            Box::pin(async move {
                let ports = ports.ok_or("ports must be a list of port numbers.")?;
                Ok(js::write(&engine.connection.find_servers(ports.as_deref().unwrap_or(&USUAL_PORTS)).await))
            })
        })
    }

    /// A tool replaces an earlier one of the same name. Throws on an invalid name or schema.
    #[wasm_bindgen(js_name = registerTool)]
    pub fn register_tool(&self, #[wasm_bindgen(unchecked_param_type = "Tool")] tool: &JsValue) -> Result<(), JsValue> {
        let handler = js::bound(tool, "handler").map(JsValue::from);
        let handler = handler.map_err(|_| js::error("A tool needs a handler function."))?;
        self.attempt(&|engine| {
            Ok(engine.toolbox.register(&js::pick(tool, &["name", "description", "parameters"]))?)
        })?;
        let name = js::required_text(&js::get(tool, "name"), "name")?;
        let mut handlers = self.runtime.effects.handlers.borrow_mut();
        handlers.retain(|(known, _)| *known != name);
        handlers.push((name, handler));
        Ok(())
    }

    /// The papers that the health profile may cite.
    #[wasm_bindgen(js_name = setPapers)]
    pub fn set_papers(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Paper[] | PaperSearch")] papers: &JsValue,
    ) -> Result<(), JsValue> {
        let list = (!papers.is_function()).then(|| js::read(papers)).transpose();
        self.attempt(&|engine| Ok(engine.toolbox.set_papers(list.clone()?.as_ref())?))?;
        self.runtime.effects.paper_search.replace(papers.clone());
        Ok(())
    }

    #[wasm_bindgen(skip_typescript)]
    pub fn on(&self, kind: &JsValue, listener: &JsValue) -> Result<(), JsValue> {
        let known = kind.as_string().filter(|kind| Event::TYPES.contains(&kind.as_str()) && listener.is_function());
        let wrong = || js::error(&format!("on takes a function, and one of: {}.", Event::TYPES.join(", ")));
        let entry = (known.ok_or_else(wrong)?, listener.clone());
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
    pub fn show_settings(&self) -> Result<(), JsValue> {
        if cfg!(not(feature = "overlay")) {
            return Err(js::error("This build has no overlay. Use the full script, snappy-brain.js."));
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
        if let Some(overlay) = self.overlay.get() {
            overlay.hide();
        }
    }

    /// Settles pending decisions and removes every timer, listener and element.
    pub fn destroy(&self) {
        self.runtime.on_change.take();
        self.runtime.with(|engine| engine.destroy());
        self.runtime.archive.close();
    }
}

impl Core {
    fn new(runtime: Rc<Runtime>) -> Self {
        Self {
            runtime,
            #[cfg(feature = "overlay")]
            overlay: OnceCell::new(),
        }
    }

    #[cfg(feature = "overlay")]
    fn overlay(&self) -> Option<&Overlay> {
        (!self.runtime.engine.shared.is_destroyed()).then(|| self.overlay.get_or_init(|| Overlay::mount(&self.runtime)))
    }

    fn reply(&self, message: Value, host: &'static dyn Host) -> Promise {
        let engine = self.runtime.engine.clone();
        self.runtime.promise(Box::pin(async move { Ok(js::write(&engine.take_turn(&message, host).await.reply)) }))
    }

    /// A promise of the work, which rejects once the brain is destroyed.
    fn run(&self, work: impl FnOnce(Rc<Engine>) -> Work) -> Promise {
        self.run_boxed(work(self.runtime.engine.clone()))
    }

    fn run_boxed(&self, work: Work) -> Promise {
        let engine = self.runtime.engine.clone();
        self.runtime.promise(Box::pin(async move {
            engine.shared.while_alive(work).await.unwrap_or_else(|| Err("The brain was destroyed.".into()))
        }))
    }

    /// A call that throws its error.
    fn attempt<T>(&self, action: &dyn Fn(&Engine) -> Result<T, String>) -> Result<T, JsValue> {
        self.runtime.with(|engine| action(engine)).map_err(|cause| js::error(&cause))
    }
}

fn message(sender: &JsValue, text: &JsValue) -> Value {
    js::pick(&js::object(&[("sender", sender), ("messageText", text)]), &MESSAGE_KEYS)
}

/// The name of a contact, as an argument.
fn user(id: &JsValue) -> Result<String, String> {
    js::text(id).filter(|id| !id.is_empty()).ok_or_else(|| "userId must be a contact's name.".into())
}

/// An optional whole number, as an argument.
fn number(value: &JsValue, name: &str) -> Result<Option<u32>, String> {
    json::from_value(&js::read(value)?).map_err(|_| format!("{name} must be a whole number."))
}
