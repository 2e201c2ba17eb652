//! One listener for every control. It takes events at the window, on their way down, and stops them there: that is the
//! only place ahead of the page's capturing document listeners.

use super::action;
use super::focus::is_text_field;
use super::panel::{LAUNCHER, Panel, View};
use crate::web::js::{self, ask, tell};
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
struct Pointer {
    /// Where it was, while it holds the launcher.
    from: Cell<Option<(i32, i32)>>,
    has_moved: Cell<bool>,
    last_clicked: Cell<JsValue>,
}

pub fn listen(panel: &Rc<Panel>) {
    let owned = panel.clone();
    let listener = js::callback(move |event| on_event(&owned, &event));
    let until = &panel.runtime.lifetime;
    js::listen(&js_sys::global(), KEPT_FROM_PAGE, until, &listener);
    // Some events, such as `change`, never leave the shadow root.
    js::listen(&panel.root, KEPT_FROM_PAGE, until, &listener);
    js::listen(&panel.root, "pointermove", until, &listener);
}

fn on_event(panel: &Rc<Panel>, event: &JsValue) {
    let (host, root): (&JsValue, &JsValue) = (&panel.host, &panel.root);
    let kind = js::string(event, "type");
    if matches!(kind.as_str(), "mouseup" | "keydown") {
        panel.thaw();
    }
    let is_ours = js::get(event, "target") == *host || js::get(event, "currentTarget") == *root;
    let target = match is_ours {
        true => Some(js::get(&js::invoke(event, "composedPath", &[]).unwrap_or_default(), "0")),
        false => panel.focus.intercept(&kind, event),
    };
    let Some(target) = target else { return };
    tell(event, "stopImmediatePropagation", &[]);
    panel.focus.follow(&kind, event, &target, panel.state.is_open.get());
    // Removing a focused field makes the browser report a change.
    if panel.is_painting.get() {
        return;
    }
    match kind.as_str() {
        "keydown" if js::get(event, "isComposing").is_falsy() => on_key(panel, event, &target),
        "beforeinput" | "paste" if !is_ours => insert_text(event),
        // The browser also reports this when the page takes the focus in mid-word. `on_leave` can tell.
        "change" if is_text_field(&target) && js::get(event, "isTrusted").is_truthy() => {}
        "input" => on_input(panel, &target),
        "change" => {
            panel.state.typing.set_from(&target);
            action::run(panel, &target, true);
        }
        "focusout" => on_leave(panel, event, &target),
        _ => on_pointer(panel, &kind, event, &target),
    }
}

fn on_input(panel: &Rc<Panel>, control: &JsValue) {
    let state = &panel.state;
    // Once a field is marked unsaved, further keys change little. A filter and the line to remember follow each one.
    let can_wait = state.view.get() != View::Inbox
        && matches!(js::string(control, "type").as_str(), "text" | "textarea")
        && state.typing.get(&js::string(control, "id")).is_some();
    state.typing.set_from(control);
    state.typed_in.replace(Some(js::string(control, "id")));
    panel.is_frozen.set(can_wait);
    action::run(panel, control, false);
    state.typed_in.take();
    if panel.is_frozen.take() {
        panel.refresh_at_next_pause();
    }
}

/// Text that comes without a key, as from dictation, is already bound for the page. It is typed here instead.
fn insert_text(event: &JsValue) {
    tell(event, "preventDefault", &[]);
    let pasted = ask(&js::get(event, "clipboardData"), "getData", "text/plain");
    let text = if pasted.is_string() { pasted } else { js::get(event, "data") };
    if text.is_string() {
        tell(&js::document(), "execCommand", &[&"insertText".into(), &JsValue::FALSE, &text]);
    }
}

/// What was typed takes effect when the owner leaves the field.
fn on_leave(panel: &Rc<Panel>, event: &JsValue, field: &JsValue) {
    let next = js::get(event, "relatedTarget");
    let stays_inside = js::invoke(&panel.root, "contains", &[&next]).is_ok_and(|inside| inside.is_truthy());
    let is_taken = next.is_object() && !stays_inside && panel.focus.is_holding();
    if is_taken || panel.state.typing.get(&js::string(field, "id")).is_none() {
        return;
    }
    // The focus is on its way to a control that a paint may replace.
    let must_wait = stays_inside && !panel.is_frozen.replace(true);
    action::run(panel, field, true);
    if must_wait {
        panel.thaw();
    }
}

fn on_pointer(panel: &Rc<Panel>, kind: &str, event: &JsValue, target: &JsValue) {
    let button = ask(target, "closest", "button,a");
    let is_launcher = js::string(&button, "id") == LAUNCHER;
    let pointer = panel.own::<Pointer>();
    let position = || (number(event, "clientX"), number(event, "clientY"));
    match kind {
        // Leaving a field may move what is below it, and a click needs its button to stay until it is released.
        "mousedown" if number(event, "button") == 0 => {
            panel.is_frozen.set(ask(target, "closest", "button,a,summary,label,[type=checkbox]").is_object());
        }
        // A click from the keyboard has no count, and cannot be the end of a drag.
        "click" if is_launcher && pointer.has_moved.take() && number(event, "detail") > 0 => {}
        "click" => {
            // The second half of a double click lands on whatever has slid under the pointer.
            let has_slid = pointer.last_clicked.replace(target.clone()) != *target;
            let is_echo = number(event, "detail") > 1 && (button.is_object() || has_slid);
            if is_echo || button.is_object() {
                tell(event, "preventDefault", &[]);
            }
            if !is_echo {
                panel.thaw();
                action::run(panel, &button, true);
            }
        }
        "pointerdown" => {
            pointer.has_moved.set(false);
            pointer.from.set(is_launcher.then(position));
            if is_launcher {
                tell(&button, "setPointerCapture", &[&js::get(event, "pointerId")]);
            }
        }
        "pointermove" if number(event, "buttons") == 1 => {
            let Some((from_x, from_y)) = pointer.from.get() else { return };
            let (x, y) = position();
            if pointer.has_moved.get() || (x - from_x).abs() + (y - from_y).abs() > SLIP {
                pointer.has_moved.set(true);
                pointer.from.set(Some((x, y)));
                move_launcher(panel, x - from_x, y - from_y);
            }
        }
        "pointerup" => pointer.from.set(None),
        _ => {}
    }
}

fn on_key(panel: &Rc<Panel>, event: &JsValue, target: &JsValue) {
    let is_launcher = js::string(target, "id") == LAUNCHER;
    let is_line = is_text_field(target) && js::string(target, "type") != "textarea";
    let has_modifier = js::get(event, "ctrlKey").is_truthy() || js::get(event, "metaKey").is_truthy();
    match js::string(event, "key").as_str() {
        "Escape" => panel.close(),
        "Enter" if js::get(event, "repeat").is_truthy() && js::string(target, "type") != "textarea" => {}
        "Enter" if is_line || has_modifier => match ask(&js::get(target, "form"), "querySelector", "button.primary") {
            submit if submit.is_object() => tell(&submit, "click", &[]),
            _ if panel.state.typing.get(&js::string(target, "id")).is_some() => action::run(panel, target, true),
            _ => {}
        },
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
    js::number(object, property) as i32
}
