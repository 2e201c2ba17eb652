//! Clicks and types. A text goes in whole, with no keys and no delays.

use super::dom;
use super::sight::Sight;
use crate::host::page::Act;
use crate::web::js;
use wasm_bindgen::JsValue;
use web_sys::Element;

pub fn carry_out(act: &Act, sight: &Sight) {
    let composer = |pane: &usize| sight.panes.get(*pane)?.composer.as_ref();
    match act {
        Act::Open { row } => sight.rows.get(*row).into_iter().for_each(click),
        Act::Write { pane, text } => composer(pane).into_iter().for_each(|composer| write(composer, text)),
        Act::Submit { pane } => match sight.panes.get(*pane).and_then(|controls| controls.send.as_ref()) {
            Some(button) => click(button),
            None => composer(pane).into_iter().for_each(press_enter),
        },
    }
}

/// False if the page has cancelled the event.
fn dispatch(target: &Element, class: &str, kind: &str, fields: &[(&str, &JsValue)]) -> bool {
    let options = js::object(fields);
    ["bubbles", "cancelable", "composed"].iter().for_each(|flag| js::set(&options, flag, &JsValue::TRUE));
    let event = js::construct(class, &[&kind.into(), &options]).unwrap_or_default();
    js::invoke(target, "dispatchEvent", &[&event]).is_ok_and(|goes_on| goes_on.is_truthy())
}

fn click(target: &Element) {
    for kind in ["pointerdown", "mousedown", "pointerup", "mouseup", "click"] {
        let class = if kind.starts_with("pointer") { "PointerEvent" } else { "MouseEvent" };
        dispatch(target, class, kind, &[("detail", &1.into())]);
    }
}

/// Replaces what the box holds, through the browser's own editing, which every editor follows.
pub fn write(composer: &Element, text: &str) {
    js::tell(composer, "focus", &[&js::object(&[("preventScroll", &JsValue::TRUE)])]);
    // The text goes wherever the focus is.
    if !dom::matches(composer, ":focus-within") && js::document().active_element().as_ref() != Some(composer) {
        return;
    }
    let _all_is_replaced = js::invoke(composer, "select", &[]).or_else(|_| {
        js::invoke(&js::invoke(&js_sys::global(), "getSelection", &[])?, "selectAllChildren", &[composer])
    });
    let text = if dom::matches(composer, "input") { text.replace('\n', " ") } else { text.into() };
    let command = if text.is_empty() { "delete" } else { "insertText" };
    js::tell(&js::document(), "execCommand", &[&command.into(), &JsValue::FALSE, &text.into()]);
}

fn press_enter(composer: &Element) {
    let (name, number) = ("Enter".into(), 13.into());
    let key = [("key", &name), ("code", &name), ("keyCode", &number), ("which", &number), ("charCode", &number)];
    let press = |kind| dispatch(composer, "KeyboardEvent", kind, &key);
    let has_text = || !dom::typed_in(composer).trim().is_empty();
    // A browser goes on to the next only while the page has not taken the key.
    if press("keydown") && has_text() && press("keypress") && has_text() && dom::matches(composer, "input") {
        js::tell(&js::get(composer, "form"), "requestSubmit", &[]);
    }
    press("keyup");
}
