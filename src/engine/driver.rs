//! Runs the engine's tasks. They wait only on the port, so polling them all after each input needs no wakers.

use super::Engine;
use super::shared::Task;
use crate::time::Millis;
use std::task::{Context, Waker};

/// Owns the tasks, which own the engine. Dropping it stops them where they stand, as closing the page does.
#[derive(Default)]
pub struct Driver {
    tasks: Vec<Task>,
}

impl Driver {
    /// Runs every task until all are waiting, and gives the steady time at which to run again if nothing comes in.
    pub fn run(&mut self, engine: &Engine) -> Option<Millis> {
        let mut context = Context::from_waker(Waker::noop());
        loop {
            let mut spawned = engine.shared.spawned.take();
            let any_new = !spawned.is_empty();
            self.tasks.append(&mut spawned);
            self.tasks.retain_mut(|task| task.as_mut().poll(&mut context).is_pending());
            if engine.shared.store.progress.has_news.take() {
                engine.config.refresh();
                engine.shared.events.changed();
                engine.shared.port.nudge();
            }
            // A task that moved may have done what an earlier one waits for.
            let (moved, wake) = engine.shared.port.take_progress();
            if !moved && !any_new {
                return wake;
            }
        }
    }
}
