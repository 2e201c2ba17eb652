//! Reads an open chat: which lines are new, who wrote them, and who is to hear of them.

use super::visit::{Namesakes, Visit};
use super::{Glance, PageChat, Reader};
use crate::code::Code;
use crate::host::page::desk::{Delivered, TWO_CHATS, unanswered};
use crate::host::page::seen::{Print, Prints, continuation, first_new, is_shown_as, letters};
use crate::host::page::snapshot::{ChatLine, Pane, joined, start_of_last_run};
use crate::host::page::view::PaneView;

const CUT_OFF: &str = "They may have written more before this than the page showed. Scroll up in the chat to read it.";
/// A chat that shows fewer lines, and none that were read, is one whose messages vanish.
const SMALLEST_WINDOW: usize = 6;
/// A contact may say "ok" back, but hardly a line of this many bytes.
const LONGEST_ECHO: usize = 15;

/// How the lines that a chat shows stand to those that were read before.
struct Overlap {
    /// Where the lines start that were never read.
    unknown: usize,
    /// Where those start that have come since the owner could have seen the chat. The others are old.
    new: usize,
    /// The two have nothing in common.
    is_unfamiliar: bool,
}

impl Reader {
    pub(super) fn read(&mut self, pane: &Pane, at: Glance) {
        let name = pane.title.as_str();
        let visit = self.visit.as_ref().filter(|visit| visit.is_to(name));
        let is_leaving = self.visit.is_some() && visit.is_none();
        let is_awaiting = self.awaits_reply_in(name);
        let (Some(view), Some(chat)) = (self.views.get_mut(name), self.chats.get_mut(name)) else { return };
        let known = chat.seen.lines.as_ref().map(|Prints(known)| known.as_slice());
        // A window among several that has no box is a part of the page that only looks like a chat.
        let is_part = at.page.panes.len() > 1 && pane.composer.is_none();
        // The mark may be a namesake's, and reading this chat must not count as opening that one.
        let row_count = at.page.rows_named(name).count();
        let awaits_visit = chat.seen.is_marked && !chat.rows.is_one(row_count) && !at.page.is_bot_js_running;
        // A title that no row has, and that was never read, may be that of a group's member or of no chat at all.
        let is_stranger = row_count == 0 && known.is_none();
        if is_stranger {
            return;
        }
        if visit.map_or(awaits_visit, Visit::is_in_doubt) || is_part || !view.is_settled(known, at.now) {
            return;
        }
        let has_sign = pane.is_group || row_count == 1 && at.page.rows_named(name).any(|(_, row)| row.is_group);
        let has_lost_sign = !has_sign && row_count == 1 && first_new(&chat.seen.as_group.0, &view.prints).is_some();
        if has_sign || has_lost_sign {
            if row_count > 1 && chat.rows.is_unsure(row_count) && !at.page.is_bot_js_running && chat.seen.is_marked {
                return;
            }
            (chat.is_group, view.read) = (!pane.lines.is_empty(), Some(view.prints.clone()));
            (chat.visit_at, chat.seen.is_marked) = (None, false);
            if chat.is_group {
                chat.seen.as_group.0.clone_from(&view.prints);
            }
            if has_lost_sign {
                self.note_failed("group");
            }
            return;
        }
        view.missing = outdated_field(pane, &view.prints, known.unwrap_or_default());
        if view.missing.is_some() || view.is_read() && chat.visit_at.is_none() && !chat.seen.is_marked {
            return;
        }

        let reading = compare(chat, view, pane);
        if reading.is_unfamiliar && (is_leaving || pane.is_scrolled_up && !chat.seen.is_marked) {
            return;
        }
        if reading.is_unfamiliar && matches!(chat.rows, Namesakes::OneChat(_)) && !chat.is_opened_by_reader {
            chat.rows = Namesakes::Unknown;
        }
        let new = pane.lines.get(reading.new..).unwrap_or_default();
        if new.iter().any(|line| !line.is_outgoing) && chat.rows.is_unsure(row_count) && !at.page.is_bot_js_running {
            chat.visit_at.get_or_insert(at.now);
            return;
        }
        if is_awaiting && !new.is_empty() && !new.iter().any(|line| chat.is_submitted(line)) {
            return;
        }

        let is_blank = chat.seen.is_marked && pane.lines.iter().all(|line| line.is_outgoing);
        let has_moved_on = reading.is_unfamiliar && new.len() >= SMALLEST_WINDOW;
        let is_cut_off = reading.new == 0 && (has_moved_on || chat.seen.unread > Some(new.len()));
        let is_first_look = chat.seen.lines.is_none();
        // These lines came while the chat was closed, and in all that time no row showed a mark.
        let lacked_mark = chat.closed_at.take().is_some_and(|closed| self.marked_at < closed)
            && !chat.seen.is_open
            && view.first_sight.as_ref().is_some_and(|first| first.len() > reading.new)
            && !reading.is_unfamiliar
            && new.iter().all(|line| !line.is_outgoing);
        let is_marked = std::mem::take(&mut chat.seen.is_marked);
        chat.seen.add(view.prints.get(reading.unknown..).unwrap_or_default());
        (chat.seen.unread, chat.seen.is_open, chat.visit_at, chat.unreported_since) = (None, true, None, None);
        (chat.is_followed, chat.is_group, view.read) = (true, false, Some(view.prints.clone()));
        view.was_emptied &= pane.lines.is_empty();
        chat.lines.clone_from(&pane.lines);

        if is_marked {
            at.desk.note_opened(name);
        }
        let old = pane.lines.get(..reading.new).unwrap_or_default();
        if is_first_look && !new.is_empty() && !old.is_empty() && !chat.rows.is_several(row_count) {
            at.desk.note_earlier(name, old);
        }
        // A mark's number may have been behind, so the lines just before are at least screened.
        let just_before = old.get(start_of_last_run(old)..).unwrap_or_default();
        if is_first_look && is_marked && !just_before.is_empty() {
            at.desk.overhear(name, &joined(just_before));
        }
        if is_blank && (is_first_look || new.is_empty()) {
            at.desk.report(name, "", unanswered("This chat was marked unread, and no message could be read in it."));
            self.note_failed("incoming");
        }
        if let Some(first) = new.first().filter(|first| is_marked && is_cut_off && !first.is_outgoing) {
            at.desk.report(name, &first.text, Code::Unknown.because(CUT_OFF));
        }
        if lacked_mark {
            self.note_failed("unread");
        }
        self.take_in(name, new, at);
    }

    fn take_in(&mut self, name: &str, new: &[ChatLine], at: Glance) {
        let mut theirs: Vec<&ChatLine> = Vec::new();
        for line in new {
            let Some(chat) = self.chats.get_mut(name) else { return };
            chat.active_at = Some(at.now);
            if !line.is_outgoing {
                theirs.push(line);
            } else if chat.is_submitted(line) {
                (chat.seen.submitted, chat.submitted) = (None, None);
                if !self.confirm(name, at) && !at.page.is_bot_js_running {
                    at.desk.sent_late(name, &line.text);
                }
            } else {
                chat.turns.end_burst();
                (chat.seen.owed_since, chat.seen.unpassed) = (None, Prints::default());
                if !theirs.is_empty() {
                    at.desk.overhear(name, &joined(theirs.drain(..)));
                }
                self.end_waiting_replies(name, &Delivered::Superseded, at);
                at.desk.owner_wrote(name, &line.text);
            }
        }
        let Some(chat) = self.chats.get_mut(name).filter(|_| !theirs.is_empty()) else { return };
        let text = joined(theirs.iter().copied());
        if at.page.is_bot_js_running {
            chat.seen.unpassed.0.extend(theirs.into_iter().map(Print::of));
            at.desk.overhear(name, &text);
        } else if chat.rows.is_several(at.page.rows_named(name).count()) {
            at.desk.overhear(name, &text);
            at.desk.report(name, &text, unanswered(TWO_CHATS));
        } else {
            self.end_waiting_replies(name, &Delivered::Superseded, at);
            self.start_turn(name, &text, at);
        }
    }
}

impl PageChat {
    fn is_submitted(&self, line: &ChatLine) -> bool {
        let is_like = self.submitted.as_ref().is_some_and(|reply| is_shown_as(reply, &line.text));
        line.is_outgoing && (is_like || self.seen.submitted == Some(letters(&line.text)))
    }
}

fn compare(chat: &PageChat, view: &PaneView, pane: &Pane) -> Overlap {
    let (seen, end) = (&chat.seen, pane.lines.len());
    let last_run = start_of_last_run(&pane.lines);
    // Lines of both sides that appear at once are a history that has loaded, not a conversation.
    let is_history = |from: usize| {
        let lines = || pane.lines.iter().skip(from).filter(|line| !chat.is_submitted(line));
        lines().any(|line| line.is_outgoing) && lines().count() > 1
    };
    let since_opening = match view.first_sight.as_deref() {
        Some([]) => Some(0),
        first_sight => first_sight.and_then(|first| continuation(first, &view.prints)),
    };
    let since_opening = since_opening.filter(|&from| !is_history(from)).unwrap_or(end);
    let counted = seen.unread.map_or(0, |count| since_opening.saturating_sub(count));
    let marked = if seen.is_marked { last_run.max(counted) } else { end };
    // Without a mark, lines that came while no page was reading have been seen on another device.
    let is_watched = seen.is_marked || seen.is_open || chat.is_followed || seen.submitted.is_some();

    let Some(Prints(known)) = &seen.lines else {
        return Overlap { unknown: 0, new: marked.min(since_opening), is_unfamiliar: false };
    };
    match first_new(known, &view.prints) {
        _ if end == 0 => Overlap { unknown: 0, new: 0, is_unfamiliar: false },
        _ if view.was_emptied && !is_history(0) && !known.ends_with(&view.prints) => {
            Overlap { unknown: 0, new: 0, is_unfamiliar: false }
        }
        // The page may have dropped what was read, and the contact said the same again.
        Some(from) if from == end && seen.is_marked && end == 1 && known.last().is_some_and(|it| it.is_outgoing()) => {
            Overlap { unknown: last_run, new: last_run, is_unfamiliar: false }
        }
        Some(from) => Overlap {
            unknown: from,
            new: if is_watched { from } else { from.max(since_opening) },
            is_unfamiliar: false,
        },
        None if known.is_empty() && !is_history(0) => Overlap { unknown: 0, new: 0, is_unfamiliar: false },
        None if known.is_empty() => Overlap { unknown: 0, new: marked, is_unfamiliar: false },
        None => {
            let ours = pane.lines.iter().rposition(|line| chat.is_submitted(line));
            let is_live = seen.is_marked || seen.is_open;
            let new = if is_history(0) { last_run } else { 0 };
            Overlap { unknown: 0, new: ours.unwrap_or(if is_live { new } else { since_opening }), is_unfamiliar: true }
        }
    }
}

/// A selector that no longer finds what it found in this chat before.
fn outdated_field(pane: &Pane, shown: &[Print], known: &[Print]) -> Option<&'static str> {
    if pane.lacks_text {
        return Some("text");
    }
    let is_outgoing = shown.first()?.is_outgoing();
    if shown.iter().any(|print| print.is_outgoing() != is_outgoing) {
        return None;
    }
    let has_changed_sides = |(line, print): (&ChatLine, &Print)| {
        line.text.len() > LONGEST_ECHO && known.contains(&print.on_other_side()) && !known.contains(print)
    };
    // Two lines that are now neighbours had the other side's between them.
    let has_closed_up = |pair: &[Print]| {
        let this_side: Vec<_> = known.iter().copied().filter(|print| print.is_outgoing() == is_outgoing).collect();
        this_side.windows(2).any(|old| old == pair) && !known.windows(2).any(|old| old == pair)
    };
    let is_outdated = pane.lines.iter().zip(shown).any(has_changed_sides)
        || shown.windows(2).filter(|pair| pair.first() != pair.last()).any(has_closed_up);
    is_outdated.then_some(if is_outgoing { "incoming" } else { "outgoing" })
}
