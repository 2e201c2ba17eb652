//! Types a reply, checks that all is still as it was, submits it once, and waits for it to show.

use super::visit::HANDS_OFF;
use super::{Act, Glance, Reader};
use crate::code::Code;
use crate::host::page::desk::{Delivered, SendError};
use crate::host::page::seen::letters;
use crate::host::page::snapshot::Pane;
use crate::port::AskId;
use crate::time::{MINUTE, Millis, SECOND};

/// A contact who has just written may be in the middle of a burst.
const BURST: Millis = 600;
/// How long an editor may take to show what was typed, and its send button.
const EDITOR: Millis = 3 * SECOND;
const SHOWING: Millis = 15 * SECOND;
const UNLISTED: Millis = 10 * SECOND;
const WAITING: Millis = 5 * MINUTE;

pub struct Delivery {
    /// `None` once nobody waits for it, while the box has yet to be emptied.
    id: Option<AskId>,
    contact: String,
    text: String,
    /// It is not the owner's own answer.
    is_automatic: bool,
    stage: SendStage,
    /// When it reached that stage.
    since: Millis,
}

#[derive(Clone, Copy, PartialEq)]
enum SendStage {
    Waiting,
    Typed,
    Submitted,
}

/// What becomes of a delivery in this step.
enum SendStep {
    Wait,
    Go(SendStage, Option<Act>),
    Fail(SendError, Option<Act>),
}

impl Delivery {
    pub fn is_under_way(&self) -> bool {
        self.stage != SendStage::Waiting
    }
}

impl Reader {
    /// Takes a text to send. [`super::Desk::settle`] hears how it ends.
    pub fn deliver(&mut self, id: AskId, contact: String, text: String, is_automatic: bool, now: Millis) {
        self.outbox.push(Delivery { id: Some(id), contact, text, is_automatic, stage: SendStage::Waiting, since: now });
    }

    /// Nobody waits for this delivery any more.
    pub fn cancel(&mut self, id: AskId) {
        self.outbox.retain(|it| it.id != Some(id) || it.stage == SendStage::Typed);
        self.outbox.iter_mut().filter(|it| it.id == Some(id)).for_each(|it| it.id = None);
    }

    /// The reply that should appear in the open chat.
    pub fn awaited_reply(&self) -> Option<&str> {
        self.outbox.iter().find(|it| it.stage == SendStage::Submitted).map(|it| it.text.as_str())
    }

    pub(super) fn awaits_reply_in(&self, name: &str) -> bool {
        self.outbox.iter().any(|it| it.contact == name && it.stage == SendStage::Submitted)
    }

    /// Whose chats have to be opened for a delivery.
    pub(super) fn recipients(&self) -> impl Iterator<Item = &String> {
        self.outbox.iter().map(|it| &it.contact)
    }

    /// Whether a delivery has the chat that it needs, so that no other may be opened.
    pub(super) fn is_sending_here(&self, at: Glance) -> bool {
        let is_sure = |name: &str| {
            self.chats.get(name).is_some_and(|chat| !chat.rows.is_unsure(at.page.rows_named(name).count()))
        };
        let is_here = |name: &str| self.views.get(name).is_some_and(|view| view.read.is_some()) && is_sure(name);
        self.outbox.iter().any(|it| it.stage == SendStage::Typed || is_here(&it.contact) && self.visit.is_none())
    }

    /// The reply to this contact has shown. False if its delivery was given up before.
    pub(super) fn confirm(&mut self, name: &str, at: Glance) -> bool {
        self.end(&|it| it.contact == name && it.stage == SendStage::Submitted, &Delivered::Shown, at)
    }

    pub(super) fn end_waiting_replies(&mut self, name: &str, outcome: &Delivered, at: Glance) {
        self.end(&|it| it.contact == name && it.is_automatic && it.stage != SendStage::Submitted, outcome, at);
    }

    pub(super) fn end_all_waiting(&mut self, name: &str, outcome: &Delivered, at: Glance) {
        self.end(&|it| it.contact == name && it.stage == SendStage::Waiting, outcome, at);
    }

    fn end(&mut self, which: &dyn Fn(&Delivery) -> bool, outcome: &Delivered, at: Glance) -> bool {
        let ids: Vec<_> = self.outbox.iter().filter(|it| which(it)).filter_map(|it| it.id).collect();
        for &id in &ids {
            at.desk.settle(id, outcome.clone());
            self.cancel(id);
        }
        !ids.is_empty()
    }

    pub(super) fn send(&mut self, at: Glance) -> Option<Act> {
        for place in 0..self.outbox.len() {
            let delivery = self.outbox.get(place)?;
            let next = match delivery.stage {
                SendStage::Waiting => self.type_in(delivery, at),
                SendStage::Typed => self.submit(delivery, at),
                SendStage::Submitted => self.await_showing(delivery, at),
            };
            match next {
                SendStep::Wait => {}
                SendStep::Go(stage, act) => {
                    self.advance(place, stage, at);
                    return act;
                }
                SendStep::Fail(cause, act) => {
                    let failed = self.outbox.remove(place);
                    self.learn_from(&failed, at);
                    failed.id.into_iter().for_each(|id| at.desk.settle(id, Delivered::Failed(cause.clone())));
                    return act;
                }
            }
        }
        None
    }

    fn advance(&mut self, place: usize, stage: SendStage, at: Glance) {
        let Some(delivery) = self.outbox.get_mut(place) else { return };
        (delivery.stage, delivery.since) = (stage, at.now);
        if let Some(chat) = self.chats.get_mut(&delivery.contact).filter(|_| stage == SendStage::Submitted) {
            // From here on it may have gone out, so after a reload it is looked for and never written again.
            (chat.seen.submitted, chat.submitted) = (Some(letters(&delivery.text)), Some(delivery.text.clone()));
            if delivery.is_automatic {
                chat.seen.owed_since = None;
                chat.turns.end_burst();
            }
        }
    }

    fn learn_from(&mut self, failed: &Delivery, at: Glance) {
        let Some((_, pane)) = at.page.pane(&failed.contact) else { return };
        match failed.stage {
            SendStage::Typed if pane.lacks_send && pane.holds(&failed.text) => self.note_failed("send"),
            SendStage::Submitted if at.page.has_awaited_reply && !pane.has_unsent_text() => {
                self.note_failed("outgoing")
            }
            _ => {}
        }
    }

    fn type_in(&self, delivery: &Delivery, at: Glance) -> SendStep {
        let (name, waited) = (delivery.contact.as_str(), at.now - delivery.since);
        if let Some(cause) = self.obstacle(delivery, at) {
            return SendStep::Fail(cause, None);
        } else if waited > WAITING {
            return SendStep::Fail(SendError::InUse, None);
        } else if waited > UNLISTED && at.page.pane(name).is_none() && at.page.rows_named(name).next().is_none() {
            return SendStep::Fail(SendError::Unlisted, None);
        }
        let is_in_burst = self.chats.get(name).and_then(|chat| chat.active_at).is_some_and(|it| at.now - it < BURST);
        let is_free = !at.page.hands.were_anywhere_since(at.now - HANDS_OFF)
            && !self.outbox.iter().any(Delivery::is_under_way)
            && at.page.panes.iter().all(|pane| !pane.has_unsent_text() || pane.holds(&delivery.text));
        match self.pane_for(name, at) {
            Some((pane, _)) if is_free && !is_in_burst => {
                SendStep::Go(SendStage::Typed, Some(Act::Write { pane, text: delivery.text.clone() }))
            }
            _ => SendStep::Wait,
        }
    }

    fn submit(&self, delivery: &Delivery, at: Glance) -> SendStep {
        let Delivery { contact, text, since, .. } = delivery;
        let take_out = || {
            let (pane, held) = at.page.panes.iter().enumerate().find_map(|(place, pane)| {
                let held = if pane.holds(text) { text } else { pane.composer.as_ref()? };
                held.contains(text).then_some((place, held))
            })?;
            Some(Act::Write { pane, text: held.replacen(text, "", 1) })
        };
        if let Some(cause) = self.obstacle(delivery, at).or(delivery.id.is_none().then_some(SendError::Unwanted)) {
            return SendStep::Fail(cause, take_out());
        }
        let Some((place, pane)) = self.pane_for(contact, at).filter(|_| !at.page.hands.were_anywhere_since(*since))
        else {
            return SendStep::Go(SendStage::Waiting, take_out());
        };
        let empty = Some(Act::Write { pane: place, text: String::new() });
        match (pane.holds(text), pane.lacks_send) {
            (true, false) => SendStep::Go(SendStage::Submitted, Some(Act::Submit { pane: place })),
            _ if at.now - since < EDITOR => SendStep::Wait,
            (true, true) => SendStep::Fail(SendError::NoButton, empty),
            (false, _) => SendStep::Fail(SendError::NotTyped, empty),
        }
    }

    fn await_showing(&self, delivery: &Delivery, at: Glance) -> SendStep {
        if at.now - delivery.since < SHOWING {
            return SendStep::Wait;
        }
        match at.page.pane(&delivery.contact).filter(|(_, pane)| pane.holds(&delivery.text)) {
            Some((pane, _)) => {
                let empty = Act::Write { pane, text: String::new() };
                SendStep::Fail(SendError::NotSubmitted, Some(empty))
            }
            None => SendStep::Fail(SendError::NotShown, None),
        }
    }

    /// The contact's chat, if it is open, read to its end, and known to be the only one of its name.
    fn pane_for<'a>(&self, name: &str, at: Glance<'a>) -> Option<(usize, &'a Pane)> {
        let is_sure = !self.chats.get(name)?.rows.is_unsure(at.page.rows_named(name).count());
        let is_ready = is_sure && self.views.get(name)?.is_read() && self.visit.is_none();
        let is_ready = is_ready && self.missing.iter().all(|(field, _)| !stops_sending(field));
        at.page.pane(name).filter(|(_, pane)| is_ready && pane.composer.is_some())
    }

    /// Why this cannot be sent, however long it waits.
    fn obstacle(&self, Delivery { contact, text, is_automatic, .. }: &Delivery, at: Glance) -> Option<SendError> {
        let row_count = at.page.rows_named(contact).count();
        let chat = self.chats.get(contact);
        let is_read = self.views.get(contact).is_some_and(|view| view.is_read());
        let is_group = at.page.pane(contact).is_some_and(|(_, pane)| is_read && pane.is_group)
            || row_count > 0 && at.page.rows_named(contact).all(|(_, row)| row.is_group);
        let missing: Vec<_> = self.missing(at.now).into_iter().filter(|field| stops_sending(field)).collect();
        let is_elsewhere = at.page.pane(contact).is_none() && row_count > 0;
        if at.page.is_bot_js_running {
            Some(SendError::BotJsRuns)
        } else if is_group {
            Some(SendError::Group)
        } else if chat.is_some_and(|chat| chat.rows.is_several(row_count)) {
            Some(SendError::TwoChats)
        } else if !missing.is_empty() && !is_elsewhere {
            Some(SendError::Missing(missing))
        } else if *is_automatic && text.trim_start().starts_with('/') {
            Some(SendError::Command)
        } else {
            // The engine lets a few replies into a chat that is held, such as the holding reply itself.
            let objection = is_automatic.then(|| at.desk.objection(contact)).flatten();
            objection.filter(|reason| reason.code != Code::WaitingForOwner).map(SendError::Objection)
        }
    }
}

/// A chat that fails to open says nothing of the others, and a lost mark hides chats but misleads in none.
fn stops_sending(missing: &str) -> bool {
    !matches!(missing, "title" | "unread")
}
