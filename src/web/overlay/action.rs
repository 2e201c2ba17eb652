//! Runs the handler of a control, and shows how it went in the control's scope.

use super::panel::Panel;
use super::tree::{ask, read, tell};
use crate::engine::Engine;
use crate::json::Value;
use crate::web::js;
use crate::web::runtime::Work;
use std::rc::Rc;
use wasm_bindgen::JsValue;

/// The property under which a control holds its handler's number.
pub const HANDLER: &str = "handler";

/// The error is a sentence for the owner.
pub type Outcome = Result<Progress, String>;
pub type Handler = fn(&Rc<Action>) -> Outcome;

pub enum Progress {
    /// With a note for the owner, which may be empty.
    Done(&'static str),
    /// Work that ends in such a note.
    Pending(Work),
}

pub const DONE: Outcome = Ok(Progress::Done(""));

/// The owner used a control.
pub struct Action {
    pub panel: Rc<Panel>,
    pub engine: Rc<Engine>,
    pub control: JsValue,
    /// The id and the key of the scope around the control.
    pub scope: String,
    pub key: String,
    /// False while they are still typing.
    pub is_final: bool,
}

/// What a control holds. For a checkbox that is `true` or `false`.
pub fn value_of(control: &JsValue) -> String {
    match read(control, "type").as_str() {
        "checkbox" => if js::get(control, "checked").is_truthy() { "true" } else { "false" }.into(),
        _ => read(control, "value"),
    }
}

pub fn run(panel: &Rc<Panel>, control: &JsValue, is_final: bool) {
    let place = js::get(control, HANDLER).as_f64();
    let Some(handler) = place.and_then(|at| panel.state.handlers.borrow().get(at as usize).copied()) else { return };
    let scope = ask(control, "closest", "[data-key]");
    let action = Rc::new(Action {
        panel: panel.clone(),
        engine: panel.runtime.engine.clone(),
        control: control.clone(),
        scope: read(&scope, "id"),
        key: read(&js::get(&scope, "dataset"), "key"),
        is_final,
    });
    panel.state.confirming.take();
    match panel.runtime.with(|_| handler(&action)) {
        Ok(Progress::Done(note)) => action.report(note, ""),
        Err(cause) => action.report("", &cause),
        Ok(Progress::Pending(work)) => {
            action.report("Working…", "");
            wasm_bindgen_futures::spawn_local(async move {
                match work.await {
                    Ok(note) => action.report(&js::text(&note).unwrap_or_default(), ""),
                    Err(cause) => action.report("", &cause),
                }
            });
        }
    }
}

/// The outcome of a promise, in the overlay's terms.
pub fn settled(promise: Result<JsValue, JsValue>) -> Work {
    Box::pin(async move { js::settled(promise).await.map_err(|thrown| js::describe(&thrown)) })
}

impl Action {
    /// The value of the scope's control of this name.
    pub fn value(&self, name: &str) -> String {
        value_of(&self.element(name))
    }

    /// The lines of that value that have something on them.
    pub fn lines(&self, name: &str) -> Value {
        self.value(name).split('\n').map(str::trim).filter(|line| !line.is_empty()).collect()
    }

    /// The scope's controls show the stored values again.
    pub fn drop_drafts(&self) {
        self.panel.state.drafts.clear(&self.scope);
    }

    /// The id of the scope around this one.
    pub fn outer_scope(&self) -> &str {
        self.scope.rsplit_once('-').map_or("", |(outer, _)| outer)
    }

    pub fn saved(&self) -> Outcome {
        self.drop_drafts();
        Ok(Progress::Done("Saved."))
    }

    /// Starts work that awaits the engine, and nothing else.
    pub fn in_engine(&self, work: Work) -> Work {
        settled(Ok(self.panel.runtime.promise(work).into()))
    }

    pub fn later(&self, work: Work) -> Outcome {
        Ok(Progress::Pending(self.in_engine(work)))
    }

    pub fn copy(&self, text: &str) -> Outcome {
        let written =
            settled(js::invoke(&js::get(&js::global("navigator"), "clipboard"), "writeText", &[&text.into()]));
        Ok(Progress::Pending(Box::pin(async move {
            written.await.map_err(|_| "This page does not allow copying. Select the text and copy it yourself.")?;
            Ok("Copied.".into())
        })))
    }

    fn element(&self, name: &str) -> JsValue {
        self.panel.element(&[&self.scope, name].concat())
    }

    fn report(&self, note: &str, error: &str) {
        self.panel.state.notes.set(&self.scope, note);
        self.panel.state.errors.set(&self.scope, error);
        self.panel.paint();
        // The answer to a button may come out below the edge of the view.
        if read(&self.control, "type") == "button" && js::get(&self.panel.root, "activeElement") == self.control {
            for name in ["note", "error", "confirm"] {
                tell(&self.element(name), "scrollIntoView", &[&js::object(&[("block", &"nearest".into())])]);
            }
        }
    }
}
