//! One listener for every control. It takes events at the window, on their way down, and stops them there: that is the
//! only place ahead of the page's capturing document listeners.

use super::action::{self, value_of};
use super::frame::LAUNCHER;
use super::panel::{Panel, callback};
use super::tree::{ask, read, tell};
use crate::web::js;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsValue;

const KEPT_FROM_PAGE: &str = "keydown keypress keyup beforeinput textInput input change compositionstart \
    compositionupdate compositionend paste copy cut focus blur focusin focusout click dblclick mousedown mouseup \
    pointerdown pointerup";

/// In pixels: how far an arrow key moves the button, and how far a press may slip and still be a click.
const STEP: i32 = 24;
const SLIP: i32 = 4;

#[derive(Default)]
pub struct Drag {
    /// Where the pointer was, while it holds the button.
    from: Cell<Option<(i32, i32)>>,
    has_moved: Cell<bool>,
}

pub fn listen(panel: &Rc<Panel>) {
    let owned = panel.clone();
    let listener = callback(Box::new(move |event| on_event(&owned, &event)));
    for kind in KEPT_FROM_PAGE.split(' ') {
        panel.listen(&js_sys::global(), kind, &listener);
        // Some events, such as `change`, never leave the shadow root.
        panel.listen(&panel.root, kind, &listener);
    }
    panel.listen(&panel.root, "pointermove", &listener);
}

fn on_event(panel: &Rc<Panel>, event: &JsValue) {
    let (host, root): (&JsValue, &JsValue) = (&panel.host, &panel.root);
    if js::get(event, "target") != *host && js::get(event, "currentTarget") != *root {
        return;
    }
    tell(event, "stopImmediatePropagation", &[]);
    // Removing a focused field makes the browser report a change.
    if panel.is_painting.get() {
        return;
    }
    let target = js::get(&js::invoke(event, "composedPath", &[]).unwrap_or_default(), "0");
    let button = ask(&target, "closest", "button");
    let is_launcher = read(&button, "id") == LAUNCHER;
    let drag = &panel.state.drag;
    let pointer = || (number(event, "clientX"), number(event, "clientY"));
    match read(event, "type").as_str() {
        "keydown" if js::get(event, "isComposing").is_falsy() => on_key(panel, event, &target, is_launcher),
        kind @ ("input" | "change") => {
            panel.state.drafts.set(&read(&target, "id"), &value_of(&target));
            action::run(panel, &target, kind == "change");
        }
        // The browser reports no change for a refused value, which another setting may since have allowed.
        "focusout" if panel.state.drafts.get(&read(&target, "id")).is_some() => action::run(panel, &target, true),
        // A click from the keyboard has no count, and cannot be the end of a drag.
        "click" if is_launcher && drag.has_moved.take() && number(event, "detail") > 0 => {}
        "click" => action::run(panel, &button, true),
        "pointerdown" => {
            drag.has_moved.set(false);
            drag.from.set(is_launcher.then(pointer));
            if is_launcher {
                tell(&button, "setPointerCapture", &[&js::get(event, "pointerId")]);
            }
        }
        "pointermove" if number(event, "buttons") == 1 => {
            let Some((from_x, from_y)) = drag.from.get() else { return };
            let (x, y) = pointer();
            if drag.has_moved.get() || (x - from_x).abs() + (y - from_y).abs() > SLIP {
                drag.has_moved.set(true);
                drag.from.set(Some((x, y)));
                move_launcher(panel, x - from_x, y - from_y);
            }
        }
        "pointerup" => drag.from.set(None),
        _ => {}
    }
}

fn on_key(panel: &Rc<Panel>, event: &JsValue, target: &JsValue, is_launcher: bool) {
    match read(event, "key").as_str() {
        "Escape" => panel.close(),
        "Enter" if ask(target, "matches", "form>.field>input").is_truthy() => {
            tell(&ask(&js::get(target, "form"), "querySelector", "button"), "click", &[]);
        }
        "ArrowLeft" if is_launcher => move_launcher(panel, -STEP, 0),
        "ArrowRight" if is_launcher => move_launcher(panel, STEP, 0),
        "ArrowUp" if is_launcher => move_launcher(panel, 0, -STEP),
        "ArrowDown" if is_launcher => move_launcher(panel, 0, STEP),
        _ => return,
    }
    tell(event, "preventDefault", &[]);
}

/// The position counts from the bottom right corner. The style sheet keeps it inside the window.
fn move_launcher(panel: &Panel, right: i32, down: i32) {
    let bounds = js::invoke(&panel.element(LAUNCHER), "getBoundingClientRect", &[]).unwrap_or_default();
    for (property, extent, edge, by) in
        [("--x", "clientWidth", "right", right), ("--y", "clientHeight", "bottom", down)]
    {
        let offset = number(&panel.frame, extent) - number(&bounds, edge) - by;
        tell(&js::get(&panel.frame, "style"), "setProperty", &[&property.into(), &offset.into()]);
    }
}

fn number(object: &JsValue, property: &str) -> i32 {
    js::get(object, property).as_f64().unwrap_or_default() as i32
}
