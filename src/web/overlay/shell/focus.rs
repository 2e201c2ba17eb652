//! Keeps the owner's keys in the overlay when the page takes the focus from under their fingers, as bot.js does every
//! few seconds. The page keeps the focus until the next real key, which brings it back before the key has any effect.

use crate::web::js::{self, ask, tell};
use std::cell::{Cell, RefCell};
use wasm_bindgen::JsValue;

const TEXT_FIELD: &str = "textarea,input:not([type=checkbox],[type=range],[type=file])";
/// On the overlay's element, for other listeners that must tell the owner's keys apart.
const MARK: &str = "data-typing";

pub struct FocusGuard {
    host: JsValue,
    root: JsValue,
    /// The id of the control in which the owner is at work. Only the owner's own click or Tab ends that.
    control: RefCell<String>,
    is_tabbing: Cell<bool>,
    /// The page's element from which the focus was last taken back.
    rival: RefCell<JsValue>,
}

pub fn is_text_field(element: &JsValue) -> bool {
    ask(element, "matches", TEXT_FIELD).is_truthy()
}

impl FocusGuard {
    pub fn new(host: &JsValue, root: &JsValue) -> Self {
        let (control, is_tabbing, rival) = Default::default();
        Self { host: host.clone(), root: root.clone(), control, is_tabbing, rival }
    }

    pub fn is_holding(&self) -> bool {
        !self.control.borrow().is_empty()
    }

    pub fn release(&self) {
        self.hold(String::new());
    }

    fn hold(&self, id: String) {
        tell(&self.host, "toggleAttribute", &[&MARK.into(), &(!id.is_empty()).into()]);
        self.control.replace(id);
    }

    /// Follows an event of the overlay's own.
    pub fn follow(&self, kind: &str, event: &JsValue, target: &JsValue, is_open: bool) {
        match kind {
            "keydown" => {
                self.is_tabbing.set(js::string(event, "key") == "Tab");
                if self.is_tabbing.get() {
                    self.release();
                }
            }
            "focusin" => {
                let is_at_work = (self.is_tabbing.take() || is_text_field(target)) && is_open;
                self.hold(if is_at_work { js::string(target, "id") } else { String::new() });
            }
            _ => {}
        }
    }

    /// Looks at an event of the page's. If the owner meant it for the overlay, returns the control that now has it.
    pub fn intercept(&self, kind: &str, event: &JsValue) -> Option<JsValue> {
        let (target, is_real) = (js::get(event, "target"), js::get(event, "isTrusted").is_truthy());
        match kind {
            "pointerdown" if is_real => self.release(),
            "keydown" if !is_real && target == *self.rival.borrow() => give_back(&self.root, &target),
            "keydown" | "beforeinput" | "paste" if is_real && self.is_holding() => {
                let control = ask(&self.root, "getElementById", &self.control.borrow());
                // A letter means nothing to a button, so it was meant for the page.
                let is_letter = kind != "keydown" || js::string(event, "key").trim().chars().count() == 1;
                if control.is_object() && (is_text_field(&control) || !is_letter) {
                    self.rival.replace(target);
                    self.is_tabbing.set(!is_text_field(&control));
                    tell(&control, "focus", &[]);
                    return Some(control);
                }
            }
            _ => {}
        }
        None
    }
}

/// The page is typing a reply, and its next letter goes wherever the focus is.
fn give_back(root: &JsValue, composer: &JsValue) {
    if !js::get(root, "activeElement").is_object() {
        return;
    }
    tell(composer, "focus", &[]);
    if js::get(composer, "isContentEditable").is_truthy() {
        let selection = js::invoke(&js_sys::global(), "getSelection", &[]).unwrap_or_default();
        tell(&selection, "selectAllChildren", &[composer]);
        tell(&selection, "collapseToEnd", &[]);
    }
}
