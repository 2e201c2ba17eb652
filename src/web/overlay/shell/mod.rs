//! The panel, and what its views are written in. It knows no view.

mod action;
mod events;
mod focus;
mod panel;
pub mod tree;
mod typing;
mod ui;
mod wording;

pub use action::{Action, ActionProgress, ActionRefusal, DONE, Handled, Noted, settled};
pub use events::listen;
pub use panel::{LAUNCHER, Panel, View, Wiring};
pub use typing::{ById, value_of};
pub use ui::{CHECKBOX, INPUT, PASSWORD, SEARCH, TEXTAREA, Ui, words};
pub use wording::{caption, count, option_label, quoted_label};
