//! What the views are written in. Whatever they show is set as text.

use super::action::{DONE, HANDLER, Handler, Handlers, WORKING};
use super::panel::{Panel, PanelState};
use super::tree::{self, Tree};
use super::wording;
use crate::engine::Engine;
use crate::json;
use crate::text;
use crate::time::Millis;
use crate::web::js;
use serde::Serialize;
use std::rc::Rc;
use wasm_bindgen::JsValue;

pub const INPUT: &str = "input autocomplete=off";
pub const PASSWORD: &str = "input type=password autocomplete=new-password";
pub const CHECKBOX: &str = "input type=checkbox role=switch";
pub const SEARCH: &str = "input type=search autocomplete=off";
pub const TEXTAREA: &str = "textarea";

pub struct Ui<'a> {
    pub panel: &'a Panel,
    pub engine: &'a Rc<Engine>,
    pub state: &'a PanelState,
    pub tree: Tree,
    /// Whether a control of the scope that is being painted differs from what is stored.
    pub is_unsaved: bool,
    /// The id of the scope that is being painted.
    scope: String,
    handlers: Rc<Handlers>,
}

/// The name of a code or a status, with spaces between its words.
pub fn words(name: &impl Serialize) -> String {
    json::to_value(name).as_str().unwrap_or_default().replace('_', " ")
}

/// With the date, unless it is today's.
fn written_time(when: Millis) -> String {
    let date = js_sys::Date::new(&(when as f64).into());
    let day = |date: &JsValue| js::invoke(date, "toDateString", &[]).unwrap_or_default();
    let date_style = if day(&date) == day(&js_sys::Date::new_0()) { JsValue::UNDEFINED } else { "short".into() };
    let style = js::object(&[("dateStyle", &date_style), ("timeStyle", &"short".into())]);
    js::text(&js::invoke(&date, "toLocaleString", &[&JsValue::UNDEFINED, &style]).unwrap_or_default())
        .unwrap_or_default()
}

impl<'a> Ui<'a> {
    /// Paints the whole overlay.
    pub fn paint(panel: &'a Panel, content: fn(&mut Ui)) {
        let (engine, state, handlers) = (&panel.runtime.engine, &panel.state, panel.own::<Handlers>());
        // After a key, parts that are not painted again still refer to their handlers.
        if state.typed_in.borrow().is_none() {
            handlers.0.borrow_mut().clear();
        }
        let tree = Tree::inside(&panel.frame);
        let mut ui = Self { panel, engine, state, tree, handlers, is_unsaved: false, scope: String::new() };
        content(&mut ui);
        ui.tree.leave();
    }

    pub fn own<T: Default + 'static>(&self) -> Rc<T> {
        self.panel.own()
    }

    pub fn text(&mut self, description: &str, text: &str) {
        self.tree.place(description, "");
        self.set_text(text);
    }

    /// Nothing, when there is no text.
    pub fn optional(&mut self, description: &str, text: &str) {
        if !text.is_empty() {
            self.text(description, text);
        }
    }

    pub fn hint(&mut self, text: &str) {
        self.optional("p.hint", text);
    }

    /// A sentence of the engine's. A setting that it names shows under its label, as a link.
    pub fn sentence(&mut self, description: &str, text: &str) {
        if !text.is_empty() {
            self.named_sentence(description, "", text);
        }
    }

    fn named_sentence(&mut self, description: &str, id: &str, mut text: &str) {
        self.open(description, id);
        while let Some((before, field, after)) = wording::split_at_setting(text) {
            self.text("span", before);
            self.text("a href=# draggable=false", &wording::quoted_label(field));
            self.attribute("data-setting", field.key);
            self.on_use(|action| {
                action.panel.show_setting(&js::string(&js::get(&action.control, "dataset"), "setting"));
                DONE
            });
            text = after;
        }
        self.text("span", text);
        self.tree.leave();
    }

    /// Of the element that was painted last.
    pub fn attribute(&self, name: &str, value: &str) {
        tree::set_attribute(&self.tree.current, name, value);
    }

    pub fn flag(&self, name: &str, is_on: bool) {
        self.attribute(name, if is_on { "true" } else { "false" });
    }

    pub fn group(&mut self, description: &str, content: impl FnOnce(&mut Self)) {
        self.open(description, "");
        content(self);
        self.tree.leave();
    }

    /// A part with controls of its own. Their handler is given its `key`, and its outcome shows at the end of the part.
    pub fn scope(&mut self, description: &str, key: &str, content: impl FnOnce(&mut Self)) {
        self.open_scope(description, key);
        content(self);
        self.close_scope();
    }

    /// A scope that is left as it is while the owner types elsewhere.
    pub fn separate_scope(&mut self, description: &str, key: &str, content: impl FnOnce(&mut Self)) {
        let id = self.id_for(key);
        if self.state.typed_in.borrow().as_ref().is_some_and(|control| !control.starts_with(&id)) {
            self.tree.place(description, &id);
        } else {
            self.scope(description, key, content);
        }
    }

    /// A part that is folded away under its title.
    pub fn fold(&mut self, title: &str, content: impl FnOnce(&mut Self)) {
        self.open_scope("details", title);
        self.text("summary", title);
        content(self);
        self.close_scope();
    }

    /// A line with who, what and when.
    pub fn byline(&mut self, who: &str, tag: &str, tone: &str, when: Millis) {
        self.group("span.row", |ui| {
            ui.text("b", who);
            ui.tag(tag, tone);
            ui.text("time", &written_time(when));
        });
    }

    /// The one line of a `details` that is closed.
    pub fn headline(&mut self, who: &str, (tag, tone): (&str, &str), words: &str, when: Millis, is_new: bool) {
        self.group("summary", |ui| {
            ui.text("b", who);
            ui.tag(tag, tone);
            let words = text::one_line(text::clip(words, 120));
            ui.text("span.words", &words);
            ui.attribute("title", &words);
            ui.text("span.new", if is_new { "New" } else { "" });
            ui.text("time", &written_time(when));
        });
    }

    /// Opens the `details` that was painted last. The owner may close it again.
    pub fn unfold_once(&self) {
        if js::get(&self.tree.current, "wasUnfolded").is_undefined() {
            ["open", "wasUnfolded"].iter().for_each(|name| self.tree.set(name, &JsValue::TRUE));
        }
    }

    /// A box to tick, with its words. Returns whether it is ticked.
    pub fn option(&mut self, label: &str, name: &str, stored: bool) -> bool {
        self.open("label.option", "");
        let is_ticked = self.control("input type=checkbox", name, &stored.to_string()) == "true";
        self.text("span", label);
        self.tree.leave();
        is_ticked
    }

    /// What the owner has typed in a control of the scope inside this one that has this key.
    pub fn typed(&self, key: &str, name: &str) -> Option<String> {
        self.state.typing.get(&(self.id_for(key) + name)).filter(|text| !text.trim().is_empty())
    }

    pub fn drop_typed(&self, key: &str) {
        self.state.typing.clear(&self.id_for(key));
    }

    /// Whether that scope's task has yet to end.
    pub fn is_working(&self, key: &str) -> bool {
        self.state.notes.get(&self.id_for(key)).is_some_and(|note| note == WORKING)
    }

    /// The style sheet colours it by its `tone`.
    pub fn tag(&mut self, text: &str, tone: &str) {
        self.text("span.tag", text);
        self.attribute("data-tone", tone);
    }

    pub fn button(&mut self, label: &str, handler: Handler) {
        self.styled_button("button type=button", label, handler);
    }

    pub fn primary_button(&mut self, label: &str, handler: Handler) {
        self.styled_button("button.primary type=button", label, handler);
        // A second press must not start the same work again.
        let is_working = self.state.notes.get(&self.scope).is_some_and(|note| note == WORKING);
        self.flag("aria-disabled", is_working);
        if is_working {
            self.tree.set(HANDLER, &JsValue::UNDEFINED);
        }
    }

    /// It says so when the scope has changes that it has yet to save.
    pub fn save_button(&mut self, label: &str, handler: Handler) {
        self.primary_button(label, handler);
        self.text("span.tag data-tone=handoff role=status", if self.is_unsaved { "Not saved yet" } else { "" });
    }

    /// How many items of a long list to paint.
    pub fn shown(&self, page: usize) -> usize {
        page * (self.state.more_pages.get() + 1)
    }

    pub fn more_button(&mut self, has_more: bool) {
        if has_more {
            self.styled_button("button.wide type=button", "Show more", |action| {
                action.panel.state.more_pages.update(|pages| pages + 1);
                DONE
            });
        }
    }

    pub fn styled_button(&mut self, description: &str, label: &str, handler: Handler) {
        self.tree.place(description, &self.id_for(label));
        self.set_text(label);
        self.on_use(handler);
    }

    /// A button for what cannot be undone. It asks first, and turns into Cancel, so that a second press does no harm.
    pub fn careful_button(&mut self, label: &str, question: &str, consent: &str, handler: Handler) {
        self.styled_button("button.danger type=button", label, |action| {
            action.panel.state.confirming.replace(js::string(&action.control, "id"));
            DONE
        });
        if *self.state.confirming.borrow() == self.id_for(label) {
            self.set_text("Cancel");
            self.on_use(|_| DONE);
            self.text("p.warning role=alert", question);
            self.named_text("button.danger.confirm type=button", "confirm", consent);
            self.on_use(handler);
        }
    }

    /// A labelled control.
    pub fn field(&mut self, label: &str, description: &str, name: &str, stored: &str) -> String {
        self.open("div.field", &self.id_for(name));
        self.label(label, name);
        let value = self.control(description, name, stored);
        self.tree.leave();
        value
    }

    pub fn label(&mut self, label: &str, name: &str) {
        self.text("label", label);
        self.attribute("for", &[&self.scope, name].concat());
    }

    /// It shows what the owner typed, or else the stored value. That is also what it returns.
    pub fn control(&mut self, description: &str, name: &str, stored: &str) -> String {
        let id = [&self.scope, name].concat();
        let value = self.state.typing.get(&id).unwrap_or_else(|| stored.into());
        if value == stored {
            // Typing that changes nothing must not hide a later change from elsewhere.
            self.state.typing.clear(&id);
        }
        self.is_unsaved |= value != stored;
        self.tree.place(description, &id);
        if description.starts_with("input type=checkbox") {
            self.tree.set("checked", &(value == "true").into());
        } else {
            self.tree.set("value", &value.as_str().into());
        }
        self.attribute("aria-describedby", &[&self.scope, "help ", &self.scope, "error"].concat());
        self.flag("aria-invalid", self.state.errors.get(&self.scope).is_some_and(|error| !error.is_empty()));
        value
    }

    /// The sentence that describes the scope's controls.
    pub fn help(&mut self, text: &str) {
        self.named_text("p.hint", "help", text);
    }

    pub fn select(&mut self, name: &str, options: &[&str], stored: &str) {
        let value = self.control("select", name, stored);
        self.tree.enter();
        for option in options {
            self.text("option", wording::option_label(option));
            self.attribute("value", option);
        }
        self.tree.leave();
        self.tree.set("value", &value.into());
    }

    /// Gives the control that was painted last its handler.
    pub fn on_use(&self, handler: Handler) {
        let mut handlers = self.handlers.0.borrow_mut();
        self.tree.set(HANDLER, &handlers.len().into());
        handlers.push(handler);
    }

    pub fn open(&mut self, description: &str, id: &str) {
        self.tree.place(description, id);
        self.tree.enter();
    }

    fn set_text(&self, text: &str) {
        self.tree.set("textContent", &text.into());
    }

    fn named_text(&mut self, description: &str, name: &str, text: &str) {
        self.tree.place(description, &[&self.scope, name].concat());
        self.set_text(text);
    }

    /// A key may be any text, and an id may have no spaces.
    fn id_for(&self, key: &str) -> String {
        format!("{}-{:x}_", self.scope, text::hash(key))
    }

    fn open_scope(&mut self, description: &str, key: &str) {
        self.is_unsaved = false;
        self.scope = self.id_for(key);
        self.tree.place(description, &self.scope);
        self.attribute("data-key", key);
        self.tree.enter();
    }

    fn close_scope(&mut self) {
        for (texts, description, name) in
            [(&self.state.notes, "p.note role=status", "note"), (&self.state.errors, "p.error role=alert", "error")]
        {
            if let Some(text) = texts.get(&self.scope).filter(|text| !text.is_empty()) {
                self.named_sentence(description, &[&self.scope, name].concat(), &text);
            }
        }
        self.tree.leave();
        while self.scope.pop().is_some_and(|last| last != '-') {}
    }
}
