//! Listens ahead of the page: for the owner's real keys and clicks, and for bot.js's synthetic ones, which it can stop.

use super::reading::ReaderLoop;
use super::{act, dom, is_bot_js_running};
use crate::host::page::{Hands, Reader};
use crate::time::{Millis, SECOND};
use crate::web::clock::now;
use crate::web::js;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

const EVENTS: &str =
    "keydown keypress keyup beforeinput compositionupdate wheel pointermove pointerdown mousedown mouseup click";
const OVERLAY: &str = "snappy-brain-overlay";
/// bot.js presses Enter and then clicks Send within this long.
const ONE_SEND: Millis = SECOND;
/// Once stopped, it still finishes the reply that it has begun.
const LAST_REPLY: Millis = 40 * SECOND;

struct Guard {
    reading: Rc<ReaderLoop>,
    /// The owner's last event. While it is being dispatched, a synthetic one is the page acting for them.
    real: RefCell<Option<Event>>,
    stopped_at: Cell<Option<Millis>>,
}

/// Call it before the overlay listens, which keeps its events from all that come later.
pub fn guard(reading: &Rc<ReaderLoop>) {
    let guard = Guard { reading: reading.clone(), real: RefCell::default(), stopped_at: Cell::default() };
    let listener = js::callback(move |event| hear(&guard, event.unchecked_ref()));
    js::listen(&js_sys::global(), EVENTS, &reading.runtime.lifetime, &listener);
}

fn hear(guard: &Guard, event: &Event) {
    let (reading, kind) = (&guard.reading, event.type_());
    if reading.is_acting.get() {
        return;
    }
    let target = js::get(event, "target").dyn_into::<Element>().ok();
    if kind == "pointermove" {
        if event.is_trusted() && target.is_some_and(|it| it.local_name() != OVERLAY) {
            reading.hands.set(Hands { pointer_moved: Some(now().steady), ..reading.hands.get() });
        }
        return;
    }
    let is_key = !kind.starts_with("mouse") && !matches!(kind.as_str(), "wheel" | "pointerdown" | "click");
    // The page may have taken the focus from a field of the overlay, which then takes the key back.
    let is_for_overlay = target.as_ref().is_some_and(|it| it.local_name() == OVERLAY)
        || is_key && event.is_trusted() && !dom::all(&js::document(), &format!("{OVERLAY}[data-typing]")).is_empty();
    if event.is_trusted() {
        let (hands, now) = (reading.hands.get(), Some(now().steady));
        reading.hands.set(match is_for_overlay {
            true => Hands { in_overlay: if is_key { now } else { hands.in_overlay }, ..hands },
            false => Hands { in_messenger: now, ..hands },
        });
        guard.real.replace(Some(event.clone()));
    } else if !is_for_overlay && must_stop(guard, event, target.as_ref(), is_key) {
        event.prevent_default();
        event.stop_immediate_propagation();
    }
}

fn must_stop(guard: &Guard, event: &Event, target: Option<&Element>, is_key: bool) -> bool {
    let reading = &guard.reading;
    let is_recent = |time: &Cell<Option<Millis>>, span| time.get().is_some_and(|at| now().steady - at < span);
    let is_for_owner = guard.real.borrow().as_ref().is_some_and(|real| real.event_phase() != Event::NONE);
    let Some(site) = reading.site().filter(|_| is_bot_js_running() || is_recent(&reading.bot_js_seen_at, LAST_REPLY))
    else {
        return false;
    };
    let is_on = |selector: &str| !is_key && target.is_some_and(|it| dom::is_within(it, selector));
    if is_for_owner || is_key && js::get(event, "key") != "Enter" || is_on(&site.composer) {
        return false;
    } else if !is_bot_js_running() && is_on(&site.chats) {
        return true;
    } else if is_on(&site.chats) {
        // The click takes the row's mark away.
        reading.step();
        return reading.look().is_some_and(|sight| !Reader::lets_bot_js_switch(&sight.snapshot, now()));
    }
    let has_text = |composer: &Element| !dom::typed_in(composer).trim().is_empty();
    let Some(composer) = dom::visible(&js::document(), &site.composer).into_iter().find(has_text) else {
        return is_recent(&guard.stopped_at, ONE_SEND);
    };
    if is_bot_js_running() && may_send(reading, &composer) {
        return false;
    }
    guard.stopped_at.set(Some(now().steady));
    // Left in the box, the line would go out with the owner's next Enter.
    reading.is_acting.set(true);
    act::write(&composer, "");
    reading.is_acting.set(false);
    true
}

fn may_send(reading: &Rc<ReaderLoop>, composer: &Element) -> bool {
    let runtime = &reading.runtime;
    reading.step();
    let Some(sight) = reading.look() else { return false };
    runtime.with(|_| reading.reader.borrow().overhear_unread(&sight.snapshot, &reading.desk));
    let pane = sight.panes.iter().position(|controls| controls.composer.as_ref() == Some(composer));
    let lets = |pane| reading.reader.borrow_mut().lets_bot_js_send(pane, &sight.snapshot, &reading.desk);
    runtime.with(|_| pane.is_some_and(lets))
}
