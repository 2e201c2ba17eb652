//! Desktop notifications of new inbox items.

use crate::json;
use crate::text;
use crate::web::js::{self, tell};
use crate::web::overlay::shell::{Action, Handled, Panel, Ui, View, caption, settled};
use std::rc::Rc;
use wasm_bindgen::JsValue;

const MOST_TEXT: usize = 200;

/// Only the tab that files an item hears of it, so several tabs show one notification.
pub fn listen(panel: &Rc<Panel>) {
    let owned = panel.clone();
    let listener = js::callback(move |event| show(&owned, &event));
    panel.runtime.listeners.borrow_mut().push(("handoff".into(), listener));
}

fn is_allowed() -> bool {
    js::string(&js::global("Notification"), "permission") == "granted"
}

fn show(panel: &Rc<Panel>, event: &JsValue) {
    let (settings, item) = (panel.runtime.engine.shared.settings(), js::get(event, "item"));
    if settings.notifications == "off" || !is_allowed() {
        return;
    }
    let title = format!("{} is waiting for you", js::string(&item, "userId"));
    let reason = json::from_value(&js::string(&item, "code").into()).map_or("", caption);
    // Even the reason says much about a private message.
    let body = match settings.notifications.as_str() {
        "text" => format!("{reason}: {}", text::clip(&js::string(&item, "message"), MOST_TEXT)),
        _ => "Open the Snappy Brain inbox.".into(),
    };
    let options = js::object(&[("body", &body.into()), ("tag", &title.as_str().into()), ("renotify", &JsValue::TRUE)]);
    let shown = js::construct("Notification", &[&title.into(), &options]);
    let panel = panel.clone();
    let open_inbox = js::callback(move |_| {
        tell(&js_sys::global(), "focus", &[]);
        panel.open(View::Inbox);
    });
    js::set(&shown.unwrap_or_default(), "onclick", &open_inbox);
}

/// The setting alone does nothing until the browser agrees.
pub fn paint_permission(ui: &mut Ui) {
    if ui.engine.shared.settings().notifications != "off" && !is_allowed() {
        ui.group("div.row.warning", |ui| {
            ui.text("span", "The browser has not allowed them yet.");
            ui.button("Allow", ask_permission);
        });
    }
}

pub fn ask_permission(action: &Rc<Action>) -> Handled {
    let answer = settled(js::invoke(&js::global("Notification"), "requestPermission", &[]));
    action.in_browser(async |_| {
        let _the_permission_tells = answer.await;
        Ok(is_allowed()
            .then(String::new)
            .ok_or("Notifications are blocked for this site. Allow them in the browser.")?)
    })
}
