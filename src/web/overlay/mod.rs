//! The settings overlay.

use super::runtime::Runtime;
use std::rc::Rc;

pub struct Overlay;

impl Overlay {
    /// Adds the button to the page.
    pub fn mount(_runtime: &Rc<Runtime>) -> Self {
        Self
    }

    pub fn show(&self) {}

    pub fn hide(&self) {}
}
