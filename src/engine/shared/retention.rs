//! Deletes expired messages by a clock that does not believe sudden jumps. Until then they are only hidden.

use super::Shared;
use crate::port::{ArchiveAsk, Ask, NEVER};
use crate::store::{Kind, Record};
use crate::time::{DAY, HOUR, Millis};
use serde::{Deserialize, Serialize};

/// The calendar may move this much further than the page has run, as it does over a weekend.
const BELIEVED_JUMP: Millis = 3 * DAY;
/// A longer jump is believed once the page has run for so long since.
const DOUBT: Millis = 7 * DAY;
const ID: &str = "trusted";

#[derive(Default, Serialize, Deserialize)]
struct Clock {
    time: Millis,
    /// How long pages have run while the calendar was too far ahead of `time`.
    doubted: Millis,
}

impl Record for Clock {
    const KIND: Kind = Kind("clock");
}

impl Shared {
    pub(super) async fn keep_expiring(&self) {
        self.port.wait(NEVER, || self.store.progress.is_in_force().then_some(())).await;
        let times_of = |kind| self.store.ids(kind).filter_map(move |id| self.store.written_at(kind, &id));
        let last_visit = times_of(Kind::TAB).chain(times_of(Kind::SETTING)).max().unwrap_or(self.now());
        let (mut days, mut looked) = (0, self.after(0));
        loop {
            let is_due = || self.settings().retention_days != days || days > 0 && self.after(0) - looked >= HOUR;
            self.port.wait(NEVER, || is_due().then_some(())).await;
            days = self.settings().retention_days;
            let time = self.advance_clock(last_visit, self.after(0) - looked).min(self.now());
            looked = self.after(0);
            let before = if days == 0 { 0 } else { time - Millis::from(days) * DAY };
            self.expiry.set(before);
            self.port.tell(Ask::Archive(ArchiveAsk::Expire { before }));
            self.events.expire(self.hidden_before());
        }
    }

    /// Older messages are shown to nobody. It follows the calendar, right or wrong.
    pub(in crate::engine) fn hidden_before(&self) -> Millis {
        match self.settings().retention_days {
            0 => 0,
            days => self.now() - Millis::from(days) * DAY,
        }
    }

    /// Older messages may be deleted.
    pub(in crate::engine) fn expired_before(&self) -> Millis {
        self.expiry.get().min(self.hidden_before())
    }

    /// For an import, which may be all that there is to tell the time by later.
    pub(in crate::engine) fn note_time(&self) {
        self.advance_clock(self.now(), 0);
    }

    fn advance_clock(&self, first: Millis, ran: Millis) -> Millis {
        let stored: Clock = self.store.get(ID);
        let expected = if stored.time == 0 { first } else { stored.time }.saturating_add(ran);
        let clock = match self.now().saturating_sub(expected) <= BELIEVED_JUMP || stored.doubted >= DOUBT {
            true => Clock { time: self.now().max(stored.time), doubted: 0 },
            false => Clock { time: expected, doubted: stored.doubted + ran },
        };
        self.keep(ID, &clock);
        clock.time
    }
}
