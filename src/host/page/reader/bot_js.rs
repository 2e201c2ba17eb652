//! Beside bot.js the reader never clicks or types. It hears what bot.js drops, and decides which of its sends go through.

use super::visit::OWNERS_TURN;
use super::{Glance, Reader};
use crate::code::Code;
use crate::host::page::desk::{Desk, unanswered};
use crate::host::page::seen::{Print, Prints, first_new, letters};
use crate::host::page::snapshot::{Snapshot, joined, start_of_last_run};
use crate::screen;
use crate::time::{Millis, Now, SECOND};

/// bot.js looks at the open chat every five seconds.
const PASSING_ON: Millis = 15 * SECOND;

impl Reader {
    /// Whether a reply that bot.js asks for would be typed into this contact's own chat.
    pub fn is_open_alone(contact: &str, page: &Snapshot) -> bool {
        // A name that no row has may be that of a group's member.
        let is_person = page.rows_named(contact).map(|(_, row)| row.is_group).max() == Some(false);
        is_person && page.pane(contact).is_some_and(|(_, pane)| !pane.is_group)
    }

    pub fn note_given_to_bot_js(&mut self, contact: &str, reply: &str) {
        self.given_to_bot_js = Some((contact.into(), reply.into()));
    }

    /// bot.js is about to send, so lines that are not yet read are screened at once.
    pub fn overhear_unread(&self, page: &Snapshot, desk: &dyn Desk) {
        for pane in page.panes.iter().filter(|pane| !pane.is_group) {
            let Some(view) = self.views.get(&pane.title).filter(|it| !it.is_read() && !it.is_lookalike()) else {
                continue;
            };
            let known = self.chats.get(&pane.title).and_then(|chat| chat.seen.lines.as_ref());
            let new = known.and_then(|Prints(known)| first_new(known, &view.prints));
            let text = joined(pane.lines.iter().skip(start_of_last_run(&pane.lines).max(new.unwrap_or(0))));
            if !text.is_empty() {
                desk.overhear(&pane.title, &text);
            }
        }
    }

    /// Whether bot.js may send what is in the box of this pane.
    pub fn lets_bot_js_send(&mut self, pane: usize, page: &Snapshot, desk: &dyn Desk) -> bool {
        let Some(pane) = page.panes.get(pane).filter(|pane| Self::is_open_alone(&pane.title, page)) else {
            return false;
        };
        let name = &pane.title;
        let given_for =
            self.given_to_bot_js.as_ref().filter(|(_, reply)| pane.holds(reply)).map(|(contact, _)| contact);
        let objection = desk.objection(name);
        let is_allowed = match given_for {
            Some(contact) => contact == name && objection.is_none_or(|it| it.code == Code::WaitingForOwner),
            None => objection.is_none() && self.views.get(name).is_some_and(|view| !view.is_lookalike()),
        };
        let (Some(chat), Some(text)) = (self.chats.get_mut(name), &pane.composer) else { return false };
        if is_allowed {
            (chat.seen.submitted, chat.submitted) = (Some(letters(text)), Some(text.clone()));
            self.store(desk);
        }
        is_allowed
    }

    /// Whether bot.js may open another chat. The rest of the owner's line would go to somebody else.
    pub fn lets_bot_js_switch(page: &Snapshot, now: Now) -> bool {
        !page.hands.were_in_messenger_since(now.steady - OWNERS_TURN)
    }

    /// Files the lines that bot.js never asked about.
    pub(super) fn report_unpassed(&mut self, at: Glance) {
        for (name, chat) in self.chats.iter_mut().filter(|(_, chat)| !chat.seen.unpassed.0.is_empty()) {
            if at.now - *chat.active_at.get_or_insert(at.now) < PASSING_ON {
                continue;
            }
            let Prints(unpassed) = std::mem::take(&mut chat.seen.unpassed);
            let lines = chat.lines.iter().filter(|line| unpassed.contains(&Print::of(line)));
            let text = joined(lines.filter(|line| !at.desk.has_heard(name, &line.text)));
            let is_news = !text.is_empty() && !screen::only_acknowledges(&text);
            if (is_news || chat.lines.is_empty()) && at.desk.is_enabled() && !at.desk.is_ignored(name) {
                at.desk.report(name, &text, unanswered("bot.js did not pass this on, so the brain never answered it."));
            }
        }
    }
}
