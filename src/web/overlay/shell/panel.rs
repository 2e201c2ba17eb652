//! The overlay's state, its place in the page, and when it is painted.

use super::focus::FocusGuard;
use super::tree;
use super::typing::ById;
use crate::web::js::{self, ask, tell};
use crate::web::page::ReaderLoop;
use crate::web::runtime::Runtime;
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{CssStyleSheet, Element, MutationObserver, ShadowRoot};

/// Changes within this many milliseconds are painted together.
const DELAY_OPEN: u32 = 40;
const DELAY_CLOSED: u32 = 200;
/// This long without a key is a pause in typing.
const PAUSE: u32 = 300;

pub const LAUNCHER: &str = "launcher";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    Inbox,
    Knowledge,
    #[default]
    Settings,
    Contacts,
    Activity,
    Data,
    Site,
    FirstRun,
}

/// What the panel calls in the views, which it does not know.
pub struct Wiring {
    pub paint: fn(&Rc<Panel>),
    /// A view is about to show. The flag says whether the panel was closed until now.
    pub on_open: fn(&Rc<Panel>, bool),
    /// The open panel has been painted after a change, and may have more to load.
    pub on_refresh: fn(&Rc<Panel>),
}

/// What every view shares. [`Panel::own`] has the rest.
#[derive(Default)]
pub struct PanelState {
    pub is_open: Cell<bool>,
    pub view: Cell<View>,
    pub typing: ById,
    /// How the last action in each scope went.
    pub notes: ById,
    pub errors: ById,
    /// The id of the button whose question is showing.
    pub confirming: RefCell<String>,
    /// The id of a control, while the paint that is under way follows a key in it and nothing else has changed.
    pub typed_in: RefCell<Option<String>>,
    /// How often the owner has asked a long list for more.
    pub more_pages: Cell<usize>,
}

pub struct Panel {
    pub runtime: Rc<Runtime>,
    pub reading: Rc<ReaderLoop>,
    /// The one element that the page sees.
    pub host: Element,
    pub root: ShadowRoot,
    pub frame: Element,
    pub state: PanelState,
    pub focus: FocusGuard,
    wiring: Wiring,
    own: RefCell<HashMap<TypeId, Rc<dyn Any>>>,
    pub is_painting: Cell<bool>,
    /// Nothing is painted until [`Self::thaw`].
    pub is_frozen: Cell<bool>,
    /// What had the focus before the panel opened.
    opener: Cell<JsValue>,
    timer: Cell<Option<JsValue>>,
    on_timer: JsValue,
    observer: MutationObserver,
}

impl Panel {
    pub fn mount(runtime: &Rc<Runtime>, reading: &Rc<ReaderLoop>, wiring: Wiring) -> Option<Rc<Self>> {
        let host = tree::create("snappy-brain-overlay")?;
        let root: ShadowRoot =
            js::invoke(&host, "attachShadow", &[&js::object(&[("mode", &"open".into())])]).ok()?.unchecked_into();
        // Unlike a style element, a constructed sheet is allowed under `style-src 'self'`.
        let sheet = CssStyleSheet::new().ok()?;
        ask(&sheet, "replaceSync", concat!(include_str!("style.css"), include_str!("layout.css")));
        tell(&js::get(&root, "adoptedStyleSheets"), "push", &[&sheet]);
        // A popover is in the top layer, out of reach of the page's transforms and stacking.
        let frame = tree::create("div.frame popover=manual lang=en")?;
        tell(&root, "append", &[&frame]);

        let notify = runtime.clone();
        let on_change = js::callback(move |_| notify.on_change.borrow().iter().for_each(|it| it()));
        let observer = MutationObserver::new(on_change.unchecked_ref()).ok()?;
        let panel = Rc::new_cyclic(|this: &std::rc::Weak<Self>| {
            let this = this.clone();
            Self {
                on_timer: js::callback(move |_| this.upgrade().iter().for_each(Self::refresh)),
                runtime: runtime.clone(),
                reading: reading.clone(),
                state: PanelState::default(),
                focus: FocusGuard::new(&host, &root),
                own: RefCell::default(),
                wiring,
                is_painting: Cell::default(),
                is_frozen: Cell::default(),
                opener: Cell::default(),
                timer: Cell::default(),
                host,
                root,
                frame,
                observer,
            }
        });
        let (changed, ended) = (panel.clone(), panel.clone());
        runtime.on_change.replace(Some(Rc::new(move || changed.refresh_soon())));
        panel.keep_typing_over_reloads();

        let on_abort = |action: &JsValue| tell(&runtime.lifetime, "addEventListener", &[&"abort".into(), action]);
        // No Rust runs after a trap, so the browser's own functions clear up.
        for (object, method) in [(&**panel.observer, "disconnect"), (panel.host.as_ref(), "remove")] {
            on_abort(&js::bound(object, method).ok()?.into());
        }
        on_abort(&js::callback(move |_| ended.cancel_timer()));
        Some(panel)
    }

    /// The state of one view or part, which nothing else needs to know.
    pub fn own<T: Default + 'static>(&self) -> Rc<T> {
        self.kept(TypeId::of::<T>(), || Rc::new(T::default())).downcast().unwrap_or_default()
    }

    fn kept(&self, kind: TypeId, new: fn() -> Rc<dyn Any>) -> Rc<dyn Any> {
        self.own.borrow_mut().entry(kind).or_insert_with(new).clone()
    }

    fn keep_typing_over_reloads(self: &Rc<Self>) {
        let key = format!("snappy-brain-typing:{}", self.runtime.account);
        self.state.typing.take_back(&key);
        let panel = self.clone();
        let listener = js::callback(move |event| match js::string(&event, "type").as_str() {
            "pagehide" => panel.state.typing.put_aside(&key),
            _ => panel.state.typing.take_back(&key),
        });
        js::listen(&js_sys::global(), "pagehide pageshow", &self.runtime.lifetime, &listener);
    }

    pub fn open(self: &Rc<Self>, view: View) {
        if view != View::Inbox {
            self.leave_view();
        }
        let was_closed = !self.state.is_open.replace(true);
        if was_closed {
            let mut focused = js::get(&js::document(), "activeElement");
            while let inner = js::get(&js::get(&focused, "shadowRoot"), "activeElement")
                && inner.is_object()
            {
                focused = inner;
            }
            self.opener.set(focused);
        }
        self.state.view.set(view);
        self.state.notes.clear("");
        self.state.more_pages.take();
        (self.wiring.on_open)(self, was_closed);
        self.refresh();
        tell(&ask(&self.root, "querySelector", "[aria-current=true],.view"), "focus", &[]);
    }

    pub fn show_setting(self: &Rc<Self>, key: &str) {
        self.open(View::Settings);
        let field = ask(&self.root, "querySelector", &format!("[data-key={key}]"));
        js::set(&ask(&field, "closest", "details"), "open", &true.into());
        tree::scroll_to(&field, "center");
        tell(&ask(&field, "querySelector", "input,select,textarea"), "focus", &[]);
    }

    pub fn close(self: &Rc<Self>) {
        if !self.state.is_open.get() {
            return;
        }
        // The focus moves first, so that a field which was being edited reports its change.
        if self.focused().is_object() {
            tell(&self.element(LAUNCHER), "focus", &[]);
            tell(&self.opener.take(), "focus", &[]);
        }
        self.leave_view();
        self.state.is_open.set(false);
        self.focus.release();
        self.state.confirming.take();
        self.paint();
    }

    /// What the inbox showed is no longer new.
    fn leave_view(&self) {
        if self.state.is_open.get() && self.state.view.get() == View::Inbox {
            self.runtime.with(|engine| engine.note_looked());
        }
    }

    pub fn element(&self, id: &str) -> JsValue {
        ask(&self.root, "getElementById", id)
    }

    pub fn focused(&self) -> JsValue {
        js::get(&self.root, "activeElement")
    }

    pub fn thaw(&self) {
        if self.is_frozen.take() {
            self.refresh_soon();
        }
    }

    pub fn refresh_soon(&self) {
        self.refresh_in(if self.state.is_open.get() { DELAY_OPEN } else { DELAY_CLOSED });
    }

    pub fn refresh_at_next_pause(&self) {
        self.cancel_timer();
        self.refresh_in(PAUSE);
    }

    fn refresh_in(&self, delay: u32) {
        let start = || js::invoke(&js_sys::global(), "setTimeout", &[&self.on_timer, &delay.into()]).ok();
        self.timer.set(self.timer.take().or_else(start));
    }

    fn cancel_timer(&self) {
        if let Some(timer) = self.timer.take() {
            tell(&js_sys::global(), "clearTimeout", &[&timer]);
        }
    }

    /// Paints, and again when what the view has to wait for has come.
    fn refresh(self: &Rc<Self>) {
        self.cancel_timer();
        self.runtime.with(|engine| engine.config.refresh());
        self.paint();
        if self.state.is_open.get() {
            (self.wiring.on_refresh)(self);
        }
    }

    pub fn paint(self: &Rc<Self>) {
        if self.runtime.lifetime.aborted() || self.is_frozen.get() || self.is_painting.replace(true) {
            return;
        }
        self.attach();
        let focused = self.focused();
        self.runtime.with(|_| (self.wiring.paint)(self));
        // When the focused control goes, the keyboard must stay in the panel.
        if focused.is_object() && !self.focused().is_object() {
            let successor = self.element(&js::string(&focused, "id"));
            let target = if successor.is_object() { successor } else { ask(&self.root, "querySelector", ".view") };
            tell(&target, "focus", &[]);
        }
        self.is_painting.set(false);
    }

    /// The element sits beside the body, so that it needs none and outlives a new one.
    fn attach(&self) {
        if js::get(&self.host, "isConnected").is_truthy() {
            return;
        }
        let document = js::document();
        let html = js::get(&document, "documentElement");
        tell(&html, "append", &[&self.host]);
        tell(&self.frame, "showPopover", &[]);
        for parent in [document.as_ref(), &html] {
            tell(&self.observer, "observe", &[parent, &js::object(&[("childList", &JsValue::TRUE)])]);
        }
    }
}
