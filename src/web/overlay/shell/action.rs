//! Runs the handler of a control, and shows how it went in the control's scope.

use super::panel::{Panel, View};
use super::tree::scroll_to;
use super::typing::value_of;
use crate::engine::Engine;
use crate::json::Value;
use crate::web::js::{self, ask};
use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use wasm_bindgen::JsValue;

/// The property under which a control holds its handler's number.
pub const HANDLER: &str = "handler";

/// Why something was not done, as a sentence for the owner.
pub struct ActionRefusal(pub String);

impl<Cause: ToString> From<Cause> for ActionRefusal {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

pub type Handled = Result<ActionProgress, ActionRefusal>;
pub type Handler = fn(&Rc<Action>) -> Handled;

/// A control holds its handler's place in this list.
#[derive(Default)]
pub struct Handlers(pub RefCell<Vec<Handler>>);

/// Work that ends in a note for the owner, which may be empty.
pub type ActionTask = Pin<Box<dyn Future<Output = Noted>>>;
pub type Noted = Result<String, ActionRefusal>;

pub enum ActionProgress {
    /// With such a note.
    Done(&'static str),
    InEngine(ActionTask),
    InBrowser(ActionTask),
}

pub const DONE: Handled = Ok(ActionProgress::Done(""));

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

pub fn run(panel: &Rc<Panel>, control: &JsValue, is_final: bool) {
    let action = Action::of(panel, control, "[data-key]", is_final);
    let place = js::get(control, HANDLER).as_f64();
    let Some(handler) = place.and_then(|at| panel.own::<Handlers>().0.borrow().get(at as usize).copied()) else {
        // What was said of the scope's last action no longer holds once the owner types in it.
        if control.is_object() && !is_final {
            action.report(Ok(String::new()));
        }
        return;
    };
    panel.state.confirming.take();
    action.carry_on(panel.runtime.with(|_| handler(&action)));
}

/// The note of a scope whose task has not ended.
pub const WORKING: &str = "Working…";

/// The outcome of a promise, in the overlay's terms.
pub async fn settled(promise: Result<JsValue, JsValue>) -> Result<JsValue, ActionRefusal> {
    js::settled(promise).await.map_err(|thrown| ActionRefusal(js::describe(&thrown)))
}

impl Action {
    fn of(panel: &Rc<Panel>, control: &JsValue, scope: &str, is_final: bool) -> Rc<Self> {
        let scope = ask(control, "closest", scope);
        Rc::new(Self {
            panel: panel.clone(),
            engine: panel.runtime.engine.clone(),
            control: control.clone(),
            scope: js::string(&scope, "id"),
            key: js::string(&js::get(&scope, "dataset"), "key"),
            is_final,
        })
    }

    /// Shows the outcome, or that there is work under way and then how it ended.
    pub fn carry_on(self: &Rc<Self>, handled: Handled) {
        let finish = |task: ActionTask| {
            let this = self.clone();
            this.report(Ok(WORKING.into()));
            async move { this.report(task.await) }
        };
        match handled {
            Ok(ActionProgress::Done(note)) => self.report(Ok(note.into())),
            Ok(ActionProgress::InEngine(task)) => self.panel.runtime.spawn(finish(task)),
            Ok(ActionProgress::InBrowser(task)) => wasm_bindgen_futures::spawn_local(finish(task)),
            Err(refusal) => self.report(Err(refusal)),
        }
    }

    pub fn own<T: Default + 'static>(&self) -> Rc<T> {
        self.panel.own()
    }

    pub fn open(&self, view: View) -> Handled {
        self.panel.open(view);
        DONE
    }

    /// The value of the scope's control of this name.
    pub fn value(&self, name: &str) -> String {
        value_of(&self.element(name))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.value(name) == "true"
    }

    /// The lines of that value that have something on them.
    pub fn lines(&self, name: &str) -> Value {
        self.value(name).split('\n').map(str::trim).filter(|line| !line.is_empty()).collect()
    }

    /// The scope's controls show the stored values again.
    pub fn drop_typing(&self) {
        self.panel.state.typing.clear(&self.scope);
    }

    /// The same action, with its outcome shown in the card around its scope.
    pub fn in_card(&self) -> Rc<Self> {
        Self::of(&self.panel, &self.control, ".card", true)
    }

    /// The id of the scope around this one.
    pub fn outer_scope(&self) -> &str {
        self.scope.rsplit_once('-').map_or("", |(outer, _)| outer)
    }

    pub fn saved(&self) -> Handled {
        self.drop_typing();
        Ok(ActionProgress::Done("Saved."))
    }

    /// Goes on with work that awaits the engine, and nothing else.
    pub fn later(self: &Rc<Self>, work: impl AsyncFnOnce(Rc<Self>) -> Noted + 'static) -> Handled {
        Ok(ActionProgress::InEngine(Box::pin(work(self.clone()))))
    }

    /// Goes on with work that awaits promises, and the engine only through [`Self::in_engine`].
    pub fn in_browser(self: &Rc<Self>, work: impl AsyncFnOnce(Rc<Self>) -> Noted + 'static) -> Handled {
        Ok(ActionProgress::InBrowser(Box::pin(work(self.clone()))))
    }

    pub async fn in_engine(self: &Rc<Self>, work: impl AsyncFnOnce(Rc<Self>) -> Noted + 'static) -> Noted {
        let task = Box::pin(work(self.clone()));
        let work = Box::pin(async move { task.await.map(JsValue::from).map_err(|ActionRefusal(cause)| cause.into()) });
        Ok(js::text(&settled(Ok(self.panel.runtime.promise(work).into())).await?).unwrap_or_default())
    }

    pub fn copy(&self, text: &str) -> ActionTask {
        let written = js::invoke(&js::get(&js::global("navigator"), "clipboard"), "writeText", &[&text.into()]);
        Box::pin(async move {
            settled(written)
                .await
                .or(Err("This page does not allow copying. Select the text and copy it yourself."))?;
            Ok("Copied.".into())
        })
    }

    fn element(&self, name: &str) -> JsValue {
        self.panel.element(&[&self.scope, name].concat())
    }

    fn report(&self, result: Noted) {
        let (note, error) = match &result {
            Ok(note) => (note.as_str(), ""),
            Err(ActionRefusal(cause)) => ("", cause.as_str()),
        };
        self.panel.state.notes.set(&self.scope, note);
        self.panel.state.errors.set(&self.scope, error);
        self.panel.paint();
        // The answer to a button may come out below the edge of the view.
        if js::string(&self.control, "type") == "button" && self.panel.focused() == self.control {
            for name in ["note", "error", "confirm"] {
                scroll_to(&self.element(name), "nearest");
            }
        }
    }
}
