//! The one loop: it runs the engine, carries out what that asks, and feeds the answers back.

use super::clock;
use super::js::{self, Thrown};
use crate::engine::{Driver, Engine, Output};
use crate::port::{AskId, Effect, NEVER, PortAnswer};
use crate::time::Millis;
use js_sys::{Array, Promise};
use std::cell::{Cell, OnceCell, RefCell};
use std::pin::Pin;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

/// bot.js shows this many lines of its log.
const HOST_LOG_LINES: u32 = 50;

pub type Promised = Pin<Box<dyn Future<Output = Result<JsValue, Thrown>>>>;

pub struct Runtime {
    pub engine: Rc<Engine>,
    /// The outcome of the start, once what is stored has been read.
    pub started: RefCell<Option<Result<(), Thrown>>>,
    /// Aborted when the brain is destroyed or traps. Every listener and element hangs on it.
    pub lifetime: AbortSignal,
    /// Carries out what the engine asks for. Until it is set, the asks wait.
    pub on_effect: OnceCell<Box<dyn Fn(Effect)>>,
    /// The option `account`, or an empty string.
    pub account: String,
    /// The host's event listeners, each with its type.
    pub listeners: RefCell<Vec<(String, JsValue)>>,
    /// Hears that something the overlay shows is out of date.
    pub on_change: RefCell<Option<Rc<dyn Fn()>>>,
    /// Whether log lines also go to the host's own log.
    pub attached: Cell<bool>,
    log: JsValue,
    driver: RefCell<Driver>,
    /// Something came in while the loop was running, from a listener or handler that it called.
    again: Cell<bool>,
    /// The steady time that the timer is set for, and its handle.
    timer: RefCell<Option<(Millis, JsValue)>>,
    on_timer: Closure<dyn Fn()>,
}

impl Runtime {
    pub fn new(engine: Rc<Engine>, account: String, lifetime: AbortSignal, log: JsValue) -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| {
            let woken = this.clone();
            Self {
                on_timer: Closure::new(move || woken.upgrade().map_or((), |it| it.with(|_| drop(it.timer.take())))),
                started: RefCell::default(),
                on_effect: OnceCell::new(),
                listeners: RefCell::default(),
                on_change: RefCell::default(),
                attached: Cell::default(),
                driver: RefCell::default(),
                again: Cell::default(),
                timer: RefCell::default(),
                engine,
                account,
                lifetime,
                log,
            }
        })
    }

    /// Waits for what is stored to be read. It fails on a fault in the option `config`.
    pub async fn ready(&self) -> Result<(), Thrown> {
        self.engine.shared.port.wait(NEVER, || self.started.borrow().clone()).await.unwrap_or(Ok(()))
    }

    /// Calls the engine, then runs whatever that set going.
    pub fn with<T>(self: &Rc<Self>, action: impl FnOnce(&Rc<Engine>) -> T) -> T {
        self.engine.shared.port.set_now(clock::now());
        let result = action(&self.engine);
        self.pump();
        result
    }

    /// Runs work that awaits the engine. It must await nothing else, since only this loop polls it.
    pub fn spawn(self: &Rc<Self>, work: impl Future<Output = ()> + 'static) {
        self.with(|engine| engine.shared.spawn(Box::pin(work)));
    }

    /// [`Self::spawn`], as a promise. The work starts once the brain is ready.
    pub fn promise(self: &Rc<Self>, work: Promised) -> Promise {
        let mut settlers = None;
        let promise = Promise::new(&mut |resolve, reject| settlers = Some((resolve, reject)));
        if let Some((resolve, reject)) = settlers {
            let this = self.clone();
            self.spawn(async move {
                let _told_at_creation = this.ready().await;
                let _settling_never_throws = match work.await {
                    Ok(value) => resolve.call1(&JsValue::NULL, &value),
                    Err(Thrown(error)) => reject.call1(&JsValue::NULL, &error),
                };
            });
        }
        promise
    }

    pub fn answer(self: &Rc<Self>, id: AskId, answer: PortAnswer) {
        self.with(|engine| engine.shared.port.answer(id, answer));
    }

    fn pump(self: &Rc<Self>) {
        self.again.set(true);
        let Ok(mut driver) = self.driver.try_borrow_mut() else { return };
        let (mut wake, mut changed) = (None, false);
        while self.again.take() {
            wake = driver.run(&self.engine);
            while let Some(carry_out) = self.on_effect.get()
                && let Some(effect) = self.engine.shared.port.take_effect()
            {
                carry_out(effect);
            }
            while let Some(output) = self.engine.take_output() {
                changed |= self.deliver(output);
            }
        }
        drop(driver);
        self.set_timer(wake);
        let on_change = self.on_change.borrow().clone();
        if let Some(on_change) = on_change.filter(|_| changed) {
            on_change();
        }
    }

    /// True when the overlay is out of date. A listener or logger that throws harms only itself.
    fn deliver(&self, output: Output) -> bool {
        match output {
            Output::Changed => return true,
            Output::Event(event) => {
                let listeners = self.listeners.borrow().clone();
                for (_, listener) in listeners.iter().filter(|(kind, _)| kind == event.kind()) {
                    if let Err(thrown) = js::call(listener, &JsValue::NULL, &[&js::write(&event)]) {
                        self.engine.shared.events.warn(format!(
                            "A {} listener threw: {}",
                            event.kind(),
                            js::describe(&thrown)
                        ));
                    }
                }
            }
            Output::Log(line) => {
                let line = JsValue::from(format!("[Brain] {line}"));
                let _no_logger = self.log.is_function().then(|| js::call(&self.log, &JsValue::NULL, &[&line]));
                if let Some(lines) = js::global("__SNAPPY_LOGS__").dyn_ref::<Array>().filter(|_| self.attached.get()) {
                    let _frozen = js::invoke(lines, "push", &[&line]).and_then(|_| {
                        js::invoke(lines, "splice", &[&0.into(), &lines.length().saturating_sub(HOST_LOG_LINES).into()])
                    });
                }
            }
        }
        false
    }

    fn set_timer(&self, wake: Option<Millis>) {
        if self.timer.borrow().as_ref().map(|(at, _)| *at) == wake {
            return;
        }
        let window = js_sys::global().into();
        if let Some((_, handle)) = self.timer.take() {
            let _already_fired = js::invoke(&window, "clearTimeout", &[&handle]);
        }
        if let Some(at) = wake {
            let delay = (at - clock::now().steady).clamp(0, i32::MAX.into()) as i32;
            let handle = js::invoke(&window, "setTimeout", &[self.on_timer.as_ref(), &delay.into()]);
            self.timer.replace(handle.ok().map(|handle| (at, handle)));
        }
    }
}
