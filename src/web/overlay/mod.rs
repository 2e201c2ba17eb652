//! The owner's panel: a button in the page, and its views over the engine.
//!
//! A view is a function that describes itself to a [`shell::Ui`]. Any change paints it again, and the elements that are
//! still wanted stay. Views use the [`shell`] and the [`parts`], and only [`frame`] knows the views.

mod frame;
mod parts;
mod shell;
mod views;

pub use frame::Overlay;
