//! The real bot.js.

use super::Mailbox;
use crate::engine::Placeholders;
use crate::port::{Host, HostLines, Route, TimeLimit, Typing};
use crate::time::SECOND;

/// The model and the port that it sends until someone sets it up.
pub const PLACEHOLDERS: Placeholders = Placeholders { model: "llama", port: 8081 };

/// Unmodified, through its mailbox. `js/bot-js` keeps it silent where there is no reply.
pub struct BotJs;

impl Host for BotJs {
    /// It asks about the same lines after a reload, and while it types.
    fn lines(&self) -> HostLines {
        HostLines::RepeatedBurst
    }

    fn skips_at_random(&self) -> bool {
        true
    }

    fn time_limit(&self) -> Option<TimeLimit> {
        Mailbox.time_limit()
    }

    /// It takes about a second to start and to send, and by default at most 35 ms a character.
    fn route(&self) -> Route {
        let skipped = "This reply is not in bot.js's history. It skips some at random.";
        Route::Typed(Typing { start: 3 * SECOND, keystroke: 50, skipped })
    }
}

/// Edited to call `findReply`.
pub struct EditedBotJs;

impl Host for EditedBotJs {
    fn lines(&self) -> HostLines {
        HostLines::Burst
    }

    fn skips_at_random(&self) -> bool {
        true
    }
}
