//! What all tabs together have sent and are working on, for the rate limits and against double replies.
//!
//! Each tab writes only a record of its own and reads the others', so no tab can overwrite another's count.

mod claim;

use super::queue::{Queue, Turn};
use super::shared::Shared;
use crate::code::{Code, Reason};
use crate::store::{Kind, Record};
use crate::time::{HOUR, MINUTE, Millis, Now};
use claim::TabClaim;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Past this many, close entries are counted together at the later time, so high limits cost no more to check.
const MAX_ENTRIES: usize = 64;
const MAX_PENDING: usize = 1000;

/// Each list pairs a time with a number, oldest first.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tab {
    /// How many replies went out.
    sent: Vec<(Millis, u64)>,
    /// The keys of messages that were admitted and are undecided.
    working: Vec<(Millis, u64)>,
    /// The keys of messages that got a reply.
    answered: Vec<(Millis, u64)>,
}

impl Record for Tab {
    const KIND: Kind = Kind::TAB;
}

impl Tab {
    fn expire(&mut self, now: Millis) {
        for (list, span) in [(&mut self.sent, HOUR), (&mut self.working, MINUTE), (&mut self.answered, MINUTE)] {
            list.retain(|&(at, _)| at > now - span);
            // After the clock is set back, these would otherwise count until it had caught up.
            list.iter_mut().for_each(|(at, _)| *at = now.min(*at));
        }
    }

    fn count_sent(&mut self, now: Millis) {
        self.sent.push((now, 1));
        let gap = |&at: &usize| Some(self.sent.get(at + 1)?.0 - self.sent.get(at)?.0);
        if self.sent.len() > MAX_ENTRIES
            && let Some(closest) = (0..MAX_ENTRIES).min_by_key(gap)
        {
            let (_, count) = self.sent.remove(closest);
            self.sent.iter_mut().skip(closest).take(1).for_each(|later| later.1 += count);
        }
    }
}

/// What the tabs have used, at one moment.
struct Usage {
    now: Now,
    /// When this page loaded.
    started: Millis,
    own: Tab,
    /// The other tabs' entries together.
    others: Tab,
}

impl Usage {
    /// Without an id the same words may be a new message, so they count only if answered since this page loaded.
    fn answered_elsewhere(&self, key: u64, has_id: bool) -> bool {
        self.others.answered.iter().any(|&(at, it)| it == key && (has_id || at > self.started))
    }

    /// The keys of what other tabs took in hand before this turn.
    fn before(&self, turn: &Turn) -> impl Iterator<Item = u64> {
        let ours = (self.now.date_of(turn.admitted), turn.key());
        self.others.working.iter().filter(move |&&other| other < ours).map(|&(_, key)| key)
    }
}

pub struct Limits {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    id: String,
    own: RefCell<Own>,
}

/// This tab's part.
#[derive(Default)]
struct Own {
    tab: Tab,
    /// The ids of the turns that hold a place within the limits.
    reserved: HashSet<u32>,
    /// How each turn fared that asked for its message's lock.
    claims: HashMap<u32, TabClaim>,
}

impl Limits {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, id: String) -> Rc<Self> {
        Rc::new(Self { shared: shared.clone(), queue: queue.clone(), id, own: RefCell::default() })
    }

    fn usage(&self) -> Usage {
        let (now, started) = (self.shared.now(), self.shared.date_of(self.shared.started));
        let mut others = Tab::default();
        for id in self.shared.store.ids(Tab::KIND).filter(|id| *id != self.id) {
            let mut tab: Tab = self.shared.store.get(&id);
            let is_ahead =
                [&tab.sent, &tab.working, &tab.answered].into_iter().flatten().any(|&(at, _)| at > now + MINUTE);
            let was_read = tab != Tab::default();
            tab.expire(now);
            if was_read && tab == Tab::default() {
                let _tried_again_next_time = self.shared.store.remove(Tab::KIND, &id);
            } else if is_ahead {
                self.shared.keep(&id, &tab);
            }
            others.sent.append(&mut tab.sent);
            // What was in hand before this page loaded may be a closed page's. Of two tabs that took a message in the
            // same millisecond, the one with the lower id counts as first.
            let lead = Millis::from(id < self.id);
            others
                .working
                .extend(tab.working.iter().filter(|(at, _)| *at > started).map(|&(at, key)| (at - lead, key)));
            others.answered.append(&mut tab.answered);
        }
        self.own.borrow_mut().tab.expire(now);
        Usage { now: self.shared.port.now(), started, own: self.own.borrow().tab.clone(), others }
    }

    /// Whether this message is being answered, or was in the last minute.
    pub(super) fn is_duplicate(&self, key: u64, has_id: bool) -> bool {
        let usage = self.usage();
        let among = |list: &[(Millis, u64)]| list.iter().any(|&(_, it)| it == key);
        let in_flight = || self.queue.find(|turn| turn.keys.contains(&key)).is_some();
        among(&usage.others.working)
            || usage.answered_elsewhere(key, has_id)
            || has_id && (among(&usage.own.answered) || in_flight())
    }

    /// Whether one more reply fits, beside those that are in the making in any tab.
    pub(super) fn check_room(&self) -> Result<(), Reason> {
        if self.queue.live().len() > MAX_PENDING {
            return Err(Code::RateLimited.because("A thousand messages are waiting already."));
        }
        let usage = self.usage();
        self.check_limits(&usage, self.working().len() + usage.others.working.len())
    }

    /// Holds a place for the turn's reply. Nothing may be awaited since [`Self::check_room`].
    pub(super) fn reserve(&self, turn: &Turn) {
        self.own.borrow_mut().reserved.insert(turn.id);
        self.publish();
    }

    /// The turn has ended.
    pub(super) fn release(&self, turn: &Turn, has_replied: bool) {
        let was_reserved = self.own.borrow_mut().reserved.remove(&turn.id);
        if was_reserved || has_replied {
            self.publish();
        }
    }

    /// The time and key of each turn that holds a place.
    fn working(&self) -> Vec<(Millis, u64)> {
        let reserved = self.queue.live().into_iter().filter(|turn| self.own.borrow().reserved.contains(&turn.id));
        reserved.map(|turn| (self.shared.date_of(turn.admitted), turn.key())).collect()
    }

    /// Whether another tab has answered the turn's message, or took it first on a page with no locks.
    fn is_taken_elsewhere(&self, usage: &Usage, turn: &Turn) -> bool {
        let is_first =
            self.claim_of(turn) == Some(TabClaim::Unlocked) && usage.before(turn).any(|key| key == turn.key());
        is_first || usage.answered_elsewhere(turn.key(), turn.incoming.message_id.is_some())
    }

    /// Counts the turn's reply as sent. Two tabs may each have reserved before seeing the other: the earlier one wins.
    /// No limit holds back a reply that `is_urgent`.
    pub(super) fn spend(&self, turn: &Turn, is_urgent: bool) -> Result<(), Reason> {
        let usage = self.usage();
        if self.is_taken_elsewhere(&usage, turn) {
            return Err(Code::Duplicate.because("Another tab answered this message."));
        } else if !is_urgent {
            self.check_limits(&usage, usage.before(turn).filter(|&key| key != turn.key()).count())?;
        }
        let own = &mut self.own.borrow_mut().tab;
        own.count_sent(self.shared.now());
        own.answered.extend(turn.keys.iter().map(|&key| (self.shared.now(), key)));
        Ok(())
    }

    /// The turn's reply was counted, and did not go out.
    pub(super) fn refund(&self, turn: &Turn) {
        let own = &mut self.own.borrow_mut().tab;
        own.sent.iter_mut().rfind(|(_, count)| *count > 0).into_iter().for_each(|(_, count)| *count -= 1);
        own.answered.retain(|(_, key)| !turn.keys.contains(key));
    }

    fn check_limits(&self, usage: &Usage, reserved: usize) -> Result<(), Reason> {
        let settings = self.shared.settings();
        let limits =
            [(MINUTE, settings.max_replies_per_minute, "minute"), (HOUR, settings.max_replies_per_hour, "hour")];
        for (span, limit, name) in limits {
            let recent =
                usage.own.sent.iter().chain(&usage.others.sent).filter(|&&(at, _)| at > self.shared.now() - span);
            if recent.fold(reserved as u64, |sum, &(_, count)| sum.saturating_add(count)) >= limit.into() {
                return Err(Code::RateLimited.because(format!(
                    "Your limit of {limit} replies per {name} is reached. You can raise it in Settings."
                )));
            }
        }
        Ok(())
    }

    fn publish(&self) {
        let mut tab = Tab { working: self.working(), ..self.own.borrow().tab.clone() };
        tab.answered.drain(..tab.answered.len().saturating_sub(MAX_ENTRIES));
        tab.working.truncate(MAX_ENTRIES);
        if tab == Tab::default() {
            let _expires_by_itself = self.shared.store.remove(Tab::KIND, &self.id);
        } else {
            self.shared.keep(&self.id, &tab);
        }
    }
}
