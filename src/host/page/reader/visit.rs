//! Chooses the chat to open next, opens it, and finds out whether rows with one name are one chat.

use super::{Act, Glance, PageChat, Reader};
use crate::host::page::desk::{Delivered, SendError, TWO_CHATS, unanswered};
use crate::host::page::seen::{Print, Prints, first_new};
use crate::host::page::snapshot::{joined, start_of_last_run};
use crate::host::page::view::PaneView;
use crate::time::{MINUTE, Millis, SECOND};

/// How long after the owner's last click or key the open chat stays theirs. They may be reading it, and about to type.
pub const OWNERS_TURN: Millis = 8 * SECOND;
/// How long after any key of theirs the focus is left alone.
pub const HANDS_OFF: Millis = 2 * SECOND;
/// The number on a mark is still going up while a burst comes in.
const BURST: Millis = 400;
/// Some pages keep the mark of a chat that was opened in a hidden tab, so new lines may hide behind it.
const STUCK_MARK: Millis = 30 * SECOND;
/// A line that arrives as its chat closes gets no mark. So a chat that was this lively gets a second look.
const LIVELY: Millis = 3 * SECOND;
const SECOND_LOOK: Millis = 5 * SECOND;
const CLICK_AGAIN: Millis = 3 * SECOND;
const OPENING: Millis = 15 * SECOND;
/// How long a row has to show other messages than its namesake's.
const COMPARING: Millis = 2500;
/// An unread chat goes to the inbox once it has waited this long, for bot.js or for the reader.
const UNOPENED_BY_BOT_JS: Millis = 15 * SECOND;
const UNOPENED: Millis = 2 * MINUTE;

/// What is known of the rows that share a name.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Namesakes {
    #[default]
    Unknown,
    /// So many rows all open one chat.
    OneChat(usize),
    SeveralChats,
}

impl Namesakes {
    pub fn is_unsure(self, count: usize) -> bool {
        match self {
            Self::Unknown => count > 1,
            Self::OneChat(compared) => count > compared,
            Self::SeveralChats => false,
        }
    }

    pub fn is_one(self, count: usize) -> bool {
        !self.is_unsure(count) && !self.is_several(count)
    }

    pub fn is_several(self, count: usize) -> bool {
        self == Self::SeveralChats && count > 1
    }
}

pub struct Visit {
    name: String,
    since: Millis,
    clicked_at: Millis,
    /// How many rows of the name were marked at that click.
    marks: usize,
    /// The page has not shown that the click did anything, so what it shows may be a namesake's chat.
    unchanged: Option<Vec<Print>>,
    comparison: Option<Comparison>,
}

/// Each row of a name is opened in turn.
struct Comparison {
    /// What the first one showed, and the contact's last lines there.
    prints: Vec<Print>,
    last_run: String,
    clicked: usize,
}

impl Visit {
    pub fn is_to(&self, name: &str) -> bool {
        self.name == name
    }

    /// Whether what shows under its name may be a namesake's chat.
    pub fn is_in_doubt(&self) -> bool {
        self.comparison.is_some() || self.unchanged.is_some()
    }
}

impl Reader {
    pub(super) fn follow_marks(&mut self, at: Glance) {
        if at.page.rows.iter().any(|row| row.mark.is_some()) || at.page.rows.is_empty() || at.page.has_untitled_chat {
            self.marked_at = at.now;
        }
        for (name, chat) in &mut self.chats {
            let Some(mark) = at.page.mark_of(name) else {
                chat.mark = None;
                continue;
            };
            let row_count = at.page.rows_named(name).count();
            let is_group = row_count == 1 && chat.is_group || at.page.rows_named(name).all(|(_, row)| row.is_group);
            let is_changed = chat.mark.is_none_or(|(old, _)| old != mark);
            let is_stuck = chat.visit_at.is_none() && chat.mark.is_some_and(|(_, since)| at.now - since > STUCK_MARK);
            if !(is_changed || is_stuck) || is_group || !at.desk.is_enabled() || at.desk.is_ignored(name) {
                continue;
            }
            chat.mark = Some((mark, at.now));
            // An open chat is read as it is, whatever its row says.
            if !chat.rows.is_one(row_count) || at.page.pane(name).is_none() {
                chat.visit_at = Some(at.now + BURST);
            }
            if is_changed && (chat.visit_at.is_some() || self.views.get(name).is_none_or(|view| view.read.is_none())) {
                if !chat.seen.is_marked || chat.seen.unread != mark.count {
                    chat.unreported_since.get_or_insert(at.now);
                }
                (chat.seen.is_marked, chat.seen.unread) = (true, mark.count);
            }
        }
    }

    pub(super) fn note_closed(&mut self, view: &PaneView, at: Glance) {
        let Some(chat) = self.chats.get_mut(&view.title) else { return };
        let is_lively = self.visit.is_some() && chat.active_at.is_some_and(|active| at.now - active < LIVELY);
        if chat.seen.is_marked || chat.seen.is_open && (is_lively || !view.is_read()) {
            chat.visit_at.get_or_insert(at.now + SECOND_LOOK);
        }
        chat.seen.is_open &= chat.visit_at.is_some();
        chat.closed_at = view.is_read().then_some(at.now);
    }

    pub(super) fn report_unopened(&mut self, at: Glance) {
        let (patience, detail) = match self.missing(at.now).first() {
            _ if at.page.is_bot_js_running => {
                (UNOPENED_BY_BOT_JS, "This chat is unread, and bot.js has not opened it.")
            }
            Some(_) => (OPENING, "This chat is unread, and the brain cannot read it, since the page has changed."),
            None => (UNOPENED, "This chat is unread. The brain opens none while the message box has unsent text."),
        };
        let is_held_up = patience != UNOPENED || at.page.has_unsent_text();
        for (name, chat) in self.chats.iter_mut().filter(|(_, chat)| chat.seen.is_marked) {
            if is_held_up && chat.unreported_since.take_if(|since| at.now - *since > patience).is_some() {
                at.desk.report(name, "", unanswered(detail));
            }
        }
    }

    pub(super) fn visit(&mut self, at: Glance) -> Option<Act> {
        let hands = at.page.hands;
        let is_owners = hands.were_in_messenger_since(at.now - OWNERS_TURN) || at.page.has_unsent_text();
        if is_owners || at.page.is_bot_js_running {
            for pane in at.page.panes.iter().filter(|_| hands.were_in_messenger_since(at.now - HANDS_OFF)) {
                self.chats.get_mut(&pane.title).into_iter().for_each(|chat| chat.is_opened_by_reader = false);
            }
            self.visit = None;
            return None;
        }
        let is_reaching = hands.pointer_moved.is_some_and(|moved| at.now - moved < HANDS_OFF);
        if is_reaching || hands.were_anywhere_since(at.now - HANDS_OFF) || self.is_sending_here(at) {
            return None;
        }
        match self.visit.take() {
            Some(visit) => self.go_on(visit, at),
            None => self.start_visit(&self.next_chat(at)?, at),
        }
    }

    /// A reply that is ready comes first, then the chat that has waited longest.
    fn next_chat(&self, at: Glance) -> Option<String> {
        let is_listed = |name: &&String| at.page.rows_named(name).next().is_some();
        // What is on the screen is read before it goes, unless it is never going to settle.
        if self.views.iter().any(|view| view.missing.is_none() && view.is_changing(at.now)) {
            return None;
        }
        let is_due = |chat: &PageChat| at.desk.is_enabled() && chat.visit_at.is_some_and(|time| time <= at.now);
        let due = self.chats.iter().filter(|(name, chat)| is_due(chat) && is_listed(name));
        let longest = due.min_by_key(|(_, chat)| (!chat.seen.is_marked, chat.visit_at)).map(|(name, _)| name);
        self.recipients().find(is_listed).or(longest).cloned()
    }

    fn start_visit(&mut self, name: &str, at: Glance) -> Option<Act> {
        let marks = marks_of(name, at);
        let unchanged = self.views.get(name).filter(|_| marks > 0).map(|view| view.prints.clone());
        let since = at.now;
        self.visit = Some(Visit { name: name.into(), since, clicked_at: since, marks, unchanged, comparison: None });
        self.chats.get_mut(name)?.is_opened_by_reader = true;
        open(name, at)
    }

    fn go_on(&mut self, mut visit: Visit, at: Glance) -> Option<Act> {
        let name = visit.name.clone();
        let (view, row_count) = (self.views.get(&name), at.page.rows_named(&name).count());
        let chat = self.chats.get_mut(&name)?;
        let waited = at.now - visit.clicked_at;
        visit.unchanged.take_if(|old| waited >= COMPARING || view.is_some_and(|view| view.prints != *old));
        let known = chat.seen.lines.as_ref().map(|Prints(known)| known.as_slice());
        let settled = view.filter(|view| visit.unchanged.is_none() && view.is_settled(known, at.now));

        let mut act = None;
        match settled {
            Some(view) if chat.rows.is_unsure(row_count) => {
                let comparison = visit.comparison.take();
                (visit.comparison, act) = compare(&visit, comparison, chat, view, at);
                if act.is_some() {
                    (visit.since, visit.clicked_at, visit.marks) = (at.now, at.now, marks_of(&name, at));
                }
            }
            Some(view) if view.is_read() || view.missing.is_some() => {
                if view.missing.is_some() {
                    self.give_up(&name, SendError::Unreadable, at);
                }
                self.failed.retain(|field| *field != "title");
                return None;
            }
            _ if at.now - visit.since > OPENING => {
                if view.is_none() {
                    self.note_failed("title");
                }
                self.give_up(&name, SendError::NotOpened, at);
                return None;
            }
            _ if view.is_none() && waited > CLICK_AGAIN => (visit.clicked_at, act) = (at.now, open(&name, at)),
            _ => {}
        }
        self.visit = Some(visit);
        act
    }

    fn give_up(&mut self, name: &str, cause: SendError, at: Glance) {
        self.end_all_waiting(name, &Delivered::Failed(cause.clone()), at);
        let Some(chat) = self.chats.get_mut(name) else { return };
        chat.visit_at = None;
        if chat.seen.is_marked && chat.unreported_since.take().is_some() {
            at.desk.report(name, "", unanswered(format!("It has unread messages. {cause}")));
        }
    }
}

fn marks_of(name: &str, at: Glance) -> usize {
    at.page.rows_named(name).filter(|(_, row)| row.mark.is_some()).count()
}

fn open(name: &str, at: Glance) -> Option<Act> {
    let (row, _) = at.page.rows_named(name).min_by_key(|(_, row)| (row.is_group, row.mark.is_none()))?;
    Some(Act::Open { row })
}

/// Takes the comparison of a name's rows one step on. It ends with the verdict in `chat.rows`.
fn compare(
    visit: &Visit,
    so_far: Option<Comparison>,
    chat: &mut PageChat,
    view: &PaneView,
    at: Glance,
) -> (Option<Comparison>, Option<Act>) {
    let name = visit.name.as_str();
    let (row_count, marks) = (at.page.rows_named(name).count(), marks_of(name, at));
    let mut comparison = match so_far {
        // One click has cleared every row's mark.
        None if visit.marks == row_count && marks == 0 => {
            chat.rows = Namesakes::OneChat(row_count);
            return (None, None);
        }
        None => {
            let pane = at.page.pane(name).map(|(_, pane)| pane).filter(|pane| !pane.is_group);
            let lines = pane.map_or(&[][..], |pane| &pane.lines);
            let last_run = joined(lines.iter().skip(start_of_last_run(lines)));
            Comparison { prints: view.prints.clone(), last_run, clicked: 0 }
        }
        Some(comparison) if at.now - visit.clicked_at < COMPARING => return (Some(comparison), None),
        Some(Comparison { prints, last_run, .. })
            if marks < visit.marks || prints != view.prints && first_new(&prints, &view.prints).is_none() =>
        {
            if !last_run.is_empty() {
                at.desk.overhear(name, &last_run);
                at.desk.report(name, &last_run, unanswered(TWO_CHATS));
            }
            // The chat that is open now has news only if its own row was marked.
            (chat.rows, chat.seen.lines) = (Namesakes::SeveralChats, None);
            (chat.seen.is_marked, chat.mark) = (marks < visit.marks, None);
            return (None, None);
        }
        Some(comparison) => comparison,
    };
    let Some((row, _)) = at.page.rows_named(name).nth(comparison.clicked) else {
        chat.rows = Namesakes::OneChat(row_count);
        return (None, None);
    };
    comparison.clicked += 1;
    (Some(comparison), Some(Act::Open { row }))
}
