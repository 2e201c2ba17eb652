//! Serves every chat in the page, one small step at a time.
//!
//! Each step starts from a fresh snapshot and ends in at most one act, so nothing is done on the strength of what the
//! page showed earlier.

mod bot_js;
mod read;
mod send;
mod turns;
mod visit;

use super::desk::Desk;
use super::seen::Seen;
use super::snapshot::{ChatLine, Snapshot, UnreadMark};
use super::view::{PaneView, Views};
use crate::time::{Millis, Now, SECOND};
use send::Delivery;
use std::collections::BTreeMap;
use visit::{Namesakes, Visit};

/// A page that is being redrawn lacks things for a moment.
const REDRAW: Millis = 2 * SECOND;

/// What to do in the page. The numbers are places in the snapshot.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Open {
        row: usize,
    },
    /// Replaces what the box holds.
    Write {
        pane: usize,
        text: String,
    },
    Submit {
        pane: usize,
    },
}

/// What one step works with.
#[derive(Clone, Copy)]
struct Glance<'a> {
    page: &'a Snapshot,
    desk: &'a dyn Desk,
    /// On the steady clock.
    now: Millis,
    date: Millis,
}

#[derive(Default)]
struct PageChat {
    seen: Seen,
    /// `seen` as it is stored.
    stored: Seen,
    /// Its row's mark, and since when it has been the same.
    mark: Option<(UnreadMark, Millis)>,
    /// When it is to be opened.
    visit_at: Option<Millis>,
    /// Since when it has been unread without the inbox saying so.
    unreported_since: Option<Millis>,
    rows: Namesakes,
    is_group: bool,
    /// It has been read since the page loaded.
    is_followed: bool,
    /// The reader opened it, so the owner has not seen what it holds.
    is_opened_by_reader: bool,
    /// When its last new line was read.
    active_at: Option<Millis>,
    /// What it showed then.
    lines: Vec<ChatLine>,
    /// When it was closed, with all its lines read.
    closed_at: Option<Millis>,
    /// The reply that `seen.submitted` stands for.
    submitted: Option<String>,
    turns: turns::Turns,
}

#[derive(Default)]
pub struct Reader {
    views: Views,
    chats: BTreeMap<String, PageChat>,
    /// Oldest first.
    outbox: Vec<Delivery>,
    visit: Option<Visit>,
    /// When any row last had a mark, or the page could not be read well enough to tell.
    marked_at: Millis,
    /// Fields that failed when they were used. Each stays until it matches again.
    failed: Vec<&'static str>,
    /// Each field that is missing, and since when.
    missing: Vec<(&'static str, Millis)>,
    /// The contact and the text of the last reply that bot.js was given.
    given_to_bot_js: Option<(String, String)>,
}

impl Reader {
    pub fn step(&mut self, page: &Snapshot, desk: &dyn Desk, now: Now) -> Option<Act> {
        let at = Glance { page, desk, now: now.steady, date: now.wall };
        let names = page.rows.iter().map(|row| &row.name).chain(page.panes.iter().map(|pane| &pane.title));
        names.filter(|name| !name.is_empty()).for_each(|name| self.load(name, at));

        self.follow_turns(at);
        self.follow_marks(at);
        for view in self.views.follow(page, at.now) {
            self.note_closed(&view, at);
        }
        page.panes.iter().for_each(|pane| self.read(pane, at));
        self.follow_missing(at);
        self.report_unopened(at);
        self.report_unpassed(at);
        let act = self.send(at).or_else(|| self.visit(at));
        self.store(desk);
        act
    }

    /// A step that only looks, for a tab that is not, or not yet, the one that reads.
    pub fn watch(&mut self, page: &Snapshot, now: Now) {
        self.views.follow(page, now.steady);
    }

    /// Whether something is under way, so that the next step should come soon.
    pub fn is_busy(&self) -> bool {
        self.visit.is_some() || self.outbox.iter().any(Delivery::is_under_way)
    }

    /// The fields of the site that should match and do not.
    pub fn missing(&self, now: Millis) -> Vec<&'static str> {
        self.missing.iter().filter(|(_, since)| now - since >= REDRAW).map(|(field, _)| *field).collect()
    }

    /// The site has other selectors now.
    pub fn forget_faults(&mut self) {
        self.failed.clear();
        self.missing.clear();
    }

    fn load(&mut self, name: &str, at: Glance) {
        if !self.chats.contains_key(name) {
            let seen = at.desk.load(name);
            let visit_at = (seen.is_marked || seen.is_open || seen.submitted.is_some()).then_some(at.now);
            let unreported_since = seen.is_marked.then_some(at.now);
            let turns = turns::Turns::after_load(at.now);
            self.chats.insert(
                name.into(),
                PageChat { stored: seen.clone(), seen, visit_at, unreported_since, turns, ..PageChat::default() },
            );
        }
    }

    fn store(&mut self, desk: &dyn Desk) {
        for (name, chat) in self.chats.iter_mut().filter(|(_, chat)| chat.seen != chat.stored) {
            desk.keep(name, &chat.seen);
            chat.stored.clone_from(&chat.seen);
        }
    }

    fn note_failed(&mut self, field: &'static str) {
        if !self.failed.contains(&field) {
            self.failed.push(field);
        }
    }

    fn follow_missing(&mut self, Glance { page, now, .. }: Glance) {
        let lines = || page.panes.iter().flat_map(|pane| &pane.lines);
        self.failed.retain(|field| match *field {
            "incoming" => lines().all(|line| line.is_outgoing),
            "outgoing" => lines().all(|line| !line.is_outgoing),
            "send" => page.panes.iter().all(|pane| pane.lacks_send),
            "unread" => page.rows.iter().all(|row| row.mark.is_none()),
            "group" => page.panes.iter().all(|pane| !pane.is_group) && page.rows.iter().all(|row| !row.is_group),
            _ => true,
        });
        let lacks_composer =
            page.panes.iter().all(|pane| pane.composer.is_none()) && page.panes.iter().any(|pane| !pane.is_group);
        let absent = [
            ("chats", page.rows.is_empty()),
            ("name", !page.rows.is_empty() && page.rows.iter().all(|row| row.name.is_empty())),
            ("title", page.has_untitled_chat),
            ("composer", lacks_composer),
        ];
        let absent = absent.into_iter().filter_map(|(field, is_absent)| is_absent.then_some(field));
        let in_views = self.views.iter().filter_map(|view: &PaneView| view.missing);
        let fields: Vec<_> = absent.chain(in_views).chain(self.failed.iter().copied()).collect();
        self.missing.retain(|(field, _)| fields.contains(field));
        for field in fields {
            if self.missing.iter().all(|(known, _)| *known != field) {
                self.missing.push((field, now));
            }
        }
    }
}
