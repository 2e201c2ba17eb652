//! Runs the reader: a snapshot, a step and its act, several times a second.

use super::sight::Sight;
use super::{act, dom, is_bot_js_running};
use crate::host::page::{Act, EngineDesk, Hands, Reader, Site, SiteError, SiteStatus, Snapshot};
use crate::port::AskId;
use crate::time::Millis;
use crate::web::clock::now;
use crate::web::js;
use crate::web::runtime::Runtime;
use js_sys::Promise;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

const TAUGHT: &str = "taught";
/// Milliseconds between two steps.
const WHILE_BUSY: i32 = 50;
const WHILE_IDLE: i32 = 200;

pub struct ReaderLoop {
    pub(super) runtime: Rc<Runtime>,
    /// The option `site`. One that the owner taught takes its place.
    option: Option<Site>,
    site: RefCell<Option<Rc<Site>>>,
    /// Whether there is a site, for the engine's host.
    has_site: Rc<Cell<bool>>,
    pub(super) reader: RefCell<Reader>,
    pub(super) desk: EngineDesk,
    pub(super) bot_js_seen_at: Cell<Option<Millis>>,
    pub(super) hands: Cell<Hands>,
    last_sight: RefCell<Rc<Sight>>,
    /// What had the focus before a reply was typed.
    focused: Cell<Option<web_sys::Element>>,
    is_running: Cell<bool>,
    /// Of the tabs of one account, one reads.
    is_leading: Cell<bool>,
    /// The events that are being dispatched are the reader's own.
    pub(super) is_acting: Cell<bool>,
    missing: RefCell<Vec<&'static str>>,
}

impl ReaderLoop {
    pub fn new(runtime: &Rc<Runtime>, option: Option<Site>, has_site: Rc<Cell<bool>>) -> Rc<Self> {
        Rc::new(Self {
            runtime: runtime.clone(),
            desk: EngineDesk::new(&runtime.engine),
            option,
            has_site,
            site: RefCell::default(),
            reader: RefCell::default(),
            bot_js_seen_at: Cell::default(),
            hands: Cell::default(),
            last_sight: RefCell::default(),
            focused: Cell::default(),
            is_running: Cell::default(),
            is_leading: Cell::default(),
            is_acting: Cell::default(),
            missing: RefCell::default(),
        })
    }

    pub fn read_site(value: &crate::json::Value) -> Result<Site, SiteError> {
        Site::read(value, &dom::is_selector)
    }

    pub fn site(&self) -> Option<Rc<Site>> {
        self.site.borrow().clone()
    }

    #[cfg(feature = "overlay")]
    pub fn is_taught(&self) -> bool {
        self.site().is_some_and(|site| self.option.as_ref() != Some(&site))
    }

    pub fn status(&self) -> Option<SiteStatus> {
        self.site().map(|_| SiteStatus { missing: self.missing.borrow().clone() })
    }

    /// Whether texts to send are the reader's to type.
    pub fn types(&self) -> bool {
        self.has_site.get() && !is_bot_js_running()
    }

    /// False if another tab reads the site.
    pub fn deliver(&self, id: AskId, contact: String, text: String, is_automatic: bool) -> bool {
        if self.is_leading.get() {
            self.reader.borrow_mut().deliver(id, contact, text, is_automatic, now().steady);
        }
        self.is_leading.get()
    }

    pub fn cancel(&self, id: AskId) {
        self.reader.borrow_mut().cancel(id);
    }

    pub(super) fn look(&self) -> Option<Rc<Sight>> {
        let mut sight = Sight::take(&*self.site()?, &self.last_sight.borrow());
        let page_text = || js::document().document_element().and_then(|root| root.text_content()).unwrap_or_default();
        sight.snapshot.has_awaited_reply =
            self.reader.borrow().awaited_reply().is_some_and(|it| page_text().contains(it));
        (sight.snapshot.hands, sight.snapshot.is_bot_js_running) = (self.hands.get(), is_bot_js_running());
        let sight = Rc::new(sight);
        self.last_sight.replace(sight.clone());
        Some(sight)
    }

    fn carry_out(&self, act: &Act, sight: &Sight) {
        let focused = self.focused.take().or_else(|| js::document().active_element());
        self.is_acting.set(true);
        act::carry_out(act, sight);
        self.is_acting.set(false);
        match act {
            // An editor may need the focus until its text is sent.
            Act::Write { text, .. } if !text.is_empty() => self.focused.set(focused),
            _ => js::tell(&focused.into(), "focus", &[&js::object(&[("preventScroll", &JsValue::TRUE)])]),
        }
    }

    /// Begins to read the page, if there is a site.
    pub fn start(self: &Rc<Self>) {
        if !js::global("document").is_object() {
            return;
        }
        self.follow_site();
        // After a trap this comes before the stored site has been read.
        let this = self.clone();
        self.when_ready(move || this.follow_site());
    }

    /// Stores the site that the owner taught. `Site::default()` forgets it.
    #[cfg(feature = "overlay")]
    pub fn keep_site(self: &Rc<Self>, site: Site) {
        self.runtime.with(|engine| engine.shared.update(TAUGHT, |stored: &mut Site| *stored = site));
        self.follow_site();
    }

    fn when_ready(self: &Rc<Self>, action: impl FnOnce() + 'static) {
        let ready = self.runtime.promise(Box::pin(async { Ok(JsValue::NULL) }));
        spawn_local(async { js::settled(Ok(ready.into())).await.map_or((), |_| action()) });
    }

    fn follow_site(self: &Rc<Self>) {
        let taught = Some(self.runtime.engine.load::<Site>(TAUGHT)).filter(|site| *site != Site::default());
        self.site.replace(taught.or_else(|| self.option.clone()).map(Rc::new));
        self.has_site.set(self.site().is_some());
        self.reader.borrow_mut().forget_faults();
        if self.has_site.get() && !self.is_running.replace(true) {
            // What is in the open chat at this moment is old, and all that comes later is new.
            self.look().into_iter().for_each(|sight| self.reader.borrow_mut().watch(&sight.snapshot, now()));
            let this = self.clone();
            self.when_ready(move || {
                this.ask_to_lead();
                spawn_local(async move { this.keep_reading().await });
            });
        }
    }

    fn ask_to_lead(self: &Rc<Self>) {
        let (this, lifetime) = (self.clone(), self.runtime.lifetime.clone());
        let lead = move || {
            let leader = this.clone();
            this.runtime.spawn(async move {
                leader.runtime.engine.shared.catch_up().await;
                leader.is_leading.set(true);
            });
        };
        let locks = js::get(&js::global("navigator"), "locks");
        if !locks.is_object() {
            return lead();
        }
        let ended = Promise::new(&mut |end, _| drop(lifetime.add_event_listener_with_callback("abort", &end)));
        let granted = Closure::once_into_js(move || {
            lead();
            ended
        });
        let name = format!("snappy_brain:reader:{}", self.runtime.account);
        let request = js::invoke(&locks, "request", &[&name.into(), &js::object(&[("signal", &lifetime)]), &granted]);
        spawn_local(async { js::settled(request).await.map_or((), drop) });
    }

    async fn keep_reading(self: Rc<Self>) {
        while !self.runtime.lifetime.aborted() {
            // What was typed is checked and sent at once, before anything can come between.
            if !matches!(self.step(), Some(Act::Write { .. })) {
                js::sleep(if self.reader.borrow().is_busy() { WHILE_BUSY } else { WHILE_IDLE }).await;
            }
            // In a hidden tab a timer that was set by a timer fires once a minute, and any other once a second.
            js::pause().await;
        }
    }

    pub(super) fn step(self: &Rc<Self>) -> Option<Act> {
        let before = self.last_sight.borrow().clone();
        let sight = self.look().filter(|_| !self.runtime.engine.shared.is_destroyed())?;
        if !self.is_leading.get() && !sight.snapshot.is_bot_js_running {
            self.reader.borrow_mut().watch(&sight.snapshot, now());
            return None;
        }
        if sight.snapshot.is_bot_js_running {
            self.bot_js_seen_at.set(Some(now().steady));
        }
        self.runtime.with(|engine| {
            let act = self.reader.borrow_mut().step(&sight.snapshot, &self.desk, engine.shared.port.now());
            // Before the engine runs, since its listeners are the page's code, and could change what was seen.
            act.iter().for_each(|act| self.carry_out(act, &sight));
            let missing = self.reader.borrow().missing(now().steady);
            let shown =
                |sight: &Sight| sight.snapshot.panes.first().map(|it| (it.title.clone(), it.lines.last().cloned()));
            if self.missing.replace(missing.clone()) != missing || shown(&before) != shown(&sight) {
                engine.note_changed();
            }
            act
        })
    }

    /// Whether a reply that bot.js asks for would go to this contact alone. Without a site that cannot be known.
    pub fn may_answer_bot_js(&self, contact: &str) -> bool {
        let is_open = |page: &Snapshot| page.is_bot_js_running && Reader::is_open_alone(contact, page);
        self.look().is_none_or(|sight| is_open(&sight.snapshot))
    }

    pub fn note_given_to_bot_js(&self, contact: &str, reply: &str) {
        self.reader.borrow_mut().note_given_to_bot_js(contact, reply);
    }
}
