//! Carries out what the engine asks for.

use super::archive::Archive;
use super::crypto::{self, CipherKey};
use super::fetch::Transport;
use super::js;
use super::locks::Locks;
use super::page::ReaderLoop;
use super::page_storage::PageStorage;
use super::runtime::Runtime;
use crate::json::{self, Value};
use crate::port::{Ask, AskError, AskId, CryptoAsk, Effect, PortAnswer};
use std::cell::RefCell;
use std::collections::HashMap;
use std::pin::Pin;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortController, AbortSignal};

type AskJob = Pin<Box<dyn Future<Output = PortAnswer>>>;

#[derive(Debug, thiserror::Error)]
enum Unavailable {
    #[error("Nothing in this page can send it now.")]
    Sending,
    #[error("Another tab reads this site, and only it can send.")]
    Reader,
    #[error("The sensitive facts are locked.")]
    Key,
}

pub struct Effects {
    runtime: Rc<Runtime>,
    reading: Rc<ReaderLoop>,
    pub archive: Archive,
    storage: PageStorage,
    /// The handlers of the host's tools, by name.
    pub handlers: RefCell<HashMap<String, JsValue>>,
    pub paper_search: RefCell<JsValue>,
    /// The option `send`.
    send: JsValue,
    pub transport: Transport,
    locks: Locks,
    key: RefCell<Option<Rc<CipherKey>>>,
    running: RefCell<HashMap<AskId, AbortLink>>,
}

/// Aborts one job on demand, or when the brain's lifetime ends. After a trap no Rust runs, so that link is JavaScript.
struct AbortLink {
    abort: js_sys::Function,
    lifetime: AbortSignal,
}

impl Drop for AbortLink {
    fn drop(&mut self) {
        let _cannot_fail = self.lifetime.remove_event_listener_with_callback("abort", &self.abort);
    }
}

impl Effects {
    pub fn new(
        runtime: &Rc<Runtime>,
        reading: &Rc<ReaderLoop>,
        archive: Archive,
        storage: PageStorage,
        locks: Locks,
        transport: Transport,
        send: JsValue,
    ) -> Rc<Self> {
        let (handlers, paper_search, key, running) = Default::default();
        let (runtime, reading) = (runtime.clone(), reading.clone());
        let this = Rc::new(Self {
            runtime,
            reading,
            archive,
            storage,
            handlers,
            paper_search,
            send,
            transport,
            locks,
            key,
            running,
        });
        let effects = this.clone();
        this.runtime.on_effect.get_or_init(|| Box::new(move |effect| effects.carry_out(effect)));
        this
    }

    fn carry_out(self: &Rc<Self>, effect: Effect) {
        match effect {
            Effect::Ask(id, ask) => {
                if let Some(job) = self.start(id, ask) {
                    let this = self.clone();
                    spawn_local(async move {
                        let answer = job.await;
                        this.unlink(id);
                        this.runtime.answer(id, answer);
                    });
                }
            }
            Effect::Drop(id) => {
                self.reading.cancel(id);
                let _already_ended = self.unlink(id).map(|link| link.abort.call0(&JsValue::NULL));
            }
        }
    }

    fn abort_signal(&self, id: AskId) -> Option<AbortSignal> {
        let controller = AbortController::new().ok()?;
        let abort = js::bound(&controller, "abort").ok()?;
        self.runtime.lifetime.add_event_listener_with_callback("abort", &abort).ok()?;
        self.running.borrow_mut().insert(id, AbortLink { abort, lifetime: self.runtime.lifetime.clone() });
        Some(controller.signal())
    }

    fn unlink(&self, id: AskId) -> Option<AbortLink> {
        self.running.borrow_mut().remove(&id)
    }

    /// The job, unless it is done already and nobody waits to hear so.
    fn start(self: &Rc<Self>, id: AskId, ask: Ask) -> Option<AskJob> {
        let this = self.clone();
        Some(match ask {
            Ask::Http(request) => {
                let signal = self.abort_signal(id)?;
                Box::pin(
                    async move { this.transport.send(&request, &signal, &|part| this.runtime.answer(id, part)).await },
                )
            }
            Ask::Lock(name) => {
                let signal = self.abort_signal(id)?;
                Box::pin(async move {
                    let answering = this.runtime.clone();
                    let tell = move |held: bool| answering.answer(id, PortAnswer::Value(Ok(held.into())));
                    this.locks.hold(&name, &signal, Box::new(tell)).await;
                    PortAnswer::Value(Ok(Value::Null))
                })
            }
            Ask::Tool { name, arguments, user_id } => {
                let handler = self.handlers.borrow().get(&name)?.clone();
                call_host(&handler, &arguments, user_id, &self.abort_signal(id)?)
            }
            Ask::Papers { query, user_id } => {
                let search = self.paper_search.borrow().clone();
                call_host(&search, &query.into(), user_id, &self.abort_signal(id)?)
            }
            Ask::Send { user_id, text } if self.reading.types() => self.type_in_page(id, user_id, text, false)?,
            Ask::Reply { user_id, text } if self.reading.types() => self.type_in_page(id, user_id, text, true)?,
            Ask::Send { .. } | Ask::Reply { .. } if !self.send.is_function() => {
                value(async { Err(failed(Unavailable::Sending)) })
            }
            Ask::Send { user_id, text } | Ask::Reply { user_id, text } => {
                let returned = js::call(&self.send, &JsValue::NULL, &[&user_id.into(), &text.into()]);
                value(async { js::settled(returned).await.map(|_| Value::Null).map_err(threw) })
            }
            Ask::Database(request) => {
                let records = self.storage.records.clone()?;
                Box::pin(async move { PortAnswer::Stored(records.carry_out(request).await) })
            }
            Ask::Flush => {
                let storage = self.storage.clone();
                Box::pin(async move { PortAnswer::Stored(storage.flush().await.map(|()| Value::Null)) })
            }
            Ask::Pause => value(async {
                js::pause().await;
                Ok(Value::Null)
            }),
            Ask::Archive(ask) => Box::pin(self.archive.ask(ask)),
            Ask::Crypto(CryptoAsk::DropKey) => return self.key.take().and(None),
            Ask::Crypto(CryptoAsk::Encrypt(plaintext)) => {
                let key = self.key.borrow().clone();
                value(async move {
                    let key = key.ok_or(Unavailable::Key).map_err(failed)?;
                    Ok(key.encrypt(&plaintext).await.map_err(failed)?.into())
                })
            }
            Ask::Crypto(CryptoAsk::Seal { key_pair, plaintext }) => {
                value(async move { Ok(crypto::seal(&key_pair, &plaintext).await.map_err(failed)?.into()) })
            }
            Ask::Crypto(CryptoAsk::Unlock { passphrase, header, ciphertexts }) => value(async move {
                let opened = crypto::unlock(&passphrase, header, ciphertexts).await.map_err(failed)?;
                this.key.replace(Some(opened.key.into()));
                Ok(json::object([("header", json::to_value(&opened.header)), ("known", json::to_value(&opened.known))]))
            }),
        })
    }

    /// The reader answers the ask itself, so there is a job only to say that it cannot take it.
    fn type_in_page(&self, id: AskId, contact: String, text: String, is_automatic: bool) -> Option<AskJob> {
        let is_taken = self.reading.deliver(id, contact, text, is_automatic);
        (!is_taken).then(|| value(async { Err(failed(Unavailable::Reader)) }))
    }
}

fn value(work: impl Future<Output = Result<Value, AskError>> + 'static) -> AskJob {
    Box::pin(async { PortAnswer::Value(work.await) })
}

fn failed(cause: impl ToString) -> AskError {
    AskError::Failed(cause.to_string())
}

fn threw(thrown: JsValue) -> AskError {
    AskError::Failed(js::describe(&thrown))
}

/// Calls a handler of the host's, which may be sync or async, and may throw.
fn call_host(handler: &JsValue, input: &Value, user_id: String, signal: &AbortSignal) -> AskJob {
    let context = js::object(&[("userId", &user_id.into()), ("signal", signal)]);
    let returned = js::call(handler, &JsValue::NULL, &[&js::parsed(input), &context]);
    value(async { js::read(&js::settled(returned).await.map_err(threw)?).map_err(failed) })
}
