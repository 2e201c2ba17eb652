//! How long to leave a failing server alone.

use crate::time::{MINUTE, Millis};

pub const MAX_DELAY: Millis = MINUTE;
/// From this many failures in a row, requests pause: one probe goes out each [`MAX_DELAY`].
pub const GIVE_UP_AFTER: u32 = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    pub failures: u32,
    /// The steady time before which no request goes out.
    pub until: Millis,
}

impl Backoff {
    /// `asked` is how long the server said to wait, which replaces our own guess.
    pub fn fail(&mut self, now: Millis, base: Millis, asked: Option<Millis>) {
        self.failures = self.failures.saturating_add(1);
        let doubled = if self.is_paused() { MAX_DELAY } else { (base << self.failures).min(MAX_DELAY) };
        self.until = now + asked.map_or(doubled, |asked| if self.is_paused() { asked.max(doubled) } else { asked });
    }

    pub fn is_paused(self) -> bool {
        self.failures >= GIVE_UP_AFTER
    }
}
