//! The messages that are on their way through the steps, and how far each has come.

use super::shared::Shared;
use crate::code::{Code, Reason};
use crate::contact::{IncomingMessage, MAX_MESSAGE};
use crate::memory::history;
use crate::port::{Host, HostLines, NEVER, Route};
use crate::text;
use crate::time::{Millis, Now};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Phase {
    Working,
    /// It is in the queue for the model.
    Queued,
    /// Its draft is in the inbox, under the turn's id.
    InReview,
    /// Its ending is known, and is being sent or stored.
    Committing,
    /// A host may still be typing its reply.
    Decided,
}

/// A message that was admitted. It never changes after that.
pub(super) struct Turn {
    pub id: u32,
    /// Its place in the queue.
    number: u64,
    pub incoming: IncomingMessage,
    pub host: &'static dyn Host,
    /// The new lines of the message, after those that it superseded.
    pub text: String,
    /// Its key, then theirs.
    pub keys: Vec<u64>,
    pub admitted: Now,
    /// It changes a message that was answered, so it is checked but not answered again.
    pub is_edit: bool,
    /// The text that it had before an edit, which came while the reply was being written.
    pub replaces: Option<String>,
    /// It goes to nobody and is not in the queue. This keeps idle work from the model meanwhile.
    pub trial: Option<Rc<()>>,
}

impl Turn {
    /// The first text has used up the message's key.
    pub fn mark_edited(&mut self) {
        self.is_edit = true;
        self.keys = vec![self.key() ^ (text::hash(&self.text) >> 11)];
    }

    pub fn contact(&self) -> &str {
        &self.incoming.sender
    }

    pub fn conversation(&self) -> Option<&str> {
        self.incoming.conversation_id.as_deref()
    }

    pub fn key(&self) -> u64 {
        self.keys.first().copied().unwrap_or_default()
    }

    /// When the host stops waiting.
    pub fn deadline(&self) -> Millis {
        self.host.time_limit().map_or(NEVER, |limit| self.admitted.steady + limit.span)
    }
}

/// What has happened to a turn since it was admitted.
struct Place {
    turn: Rc<Turn>,
    phase: Phase,
    stopped: Option<Reason>,
    /// The owner used the page, so a host that types no longer waits.
    is_withdrawn: bool,
    /// What the store has warned of meanwhile.
    warnings: Vec<String>,
}

impl Place {
    /// Its ending is still open.
    fn is_live(&self) -> bool {
        self.stopped.is_none() && self.phase < Phase::Committing
    }
}

pub struct Queue {
    shared: Rc<Shared>,
    /// Tells this page load from others.
    pub(super) page: u32,
    /// Work outside the queue that somebody waits for holds a clone.
    occupied: Rc<()>,
    /// By their turn's number, so oldest first.
    places: RefCell<BTreeMap<u64, Place>>,
}

impl Queue {
    pub fn new(shared: &Rc<Shared>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            page: shared.random(),
            occupied: Rc::default(),
            places: RefCell::default(),
        })
    }

    pub(super) fn new_turn(&self, incoming: IncomingMessage, host: &'static dyn Host) -> Turn {
        let (id, admitted) = (self.shared.random(), self.shared.port.now());
        let (text, keys) = (incoming.message_text.clone(), vec![incoming.key()]);
        let number = self.places.borrow().last_key_value().map_or(0, |(last, _)| last + 1);
        Turn { id, number, incoming, host, text, keys, admitted, is_edit: false, replaces: None, trial: None }
    }

    /// A turn that goes to nobody, and takes no place.
    pub(super) fn new_trial(&self, incoming: IncomingMessage, host: &'static dyn Host) -> Turn {
        Turn { trial: Some(self.occupy()), ..self.new_turn(incoming, host) }
    }

    /// The turn takes over from one of the same chat that still waits for its reply.
    pub(super) fn add(&self, mut turn: Turn) -> Rc<Turn> {
        let (contact, conversation) = (turn.incoming.sender.clone(), turn.incoming.conversation_id.clone());
        let is_same_chat = |it: &Turn| it.contact() == contact && it.incoming.conversation_id == conversation;
        if let Some(earlier) = self.find(|it| !turn.is_edit && !it.is_edit && is_same_chat(it)) {
            let mut unrepeated = history::without_lines(&earlier.text, &turn.text);
            if earlier.key() == turn.key() {
                turn.replaces =
                    Some(earlier.incoming.message_text.clone()).filter(|old| *old != turn.incoming.message_text);
                unrepeated = history::without_lines(&unrepeated, &earlier.incoming.message_text);
            }
            if !unrepeated.is_empty() && unrepeated.len() + turn.text.len() < MAX_MESSAGE {
                turn.text = format!("{unrepeated}\n{}", turn.text);
            }
            turn.keys.extend(earlier.keys.iter().take(100));
            let superseded = Code::Superseded.because("A newer message came. One reply answers both.");
            self.stop(&|it| it.id == earlier.id, &superseded);
        }
        let turn = Rc::new(turn);
        let place = Place {
            turn: turn.clone(),
            phase: Phase::Working,
            stopped: None,
            is_withdrawn: false,
            warnings: Vec::new(),
        };
        self.places.borrow_mut().insert(turn.number, place);
        turn
    }

    pub(super) fn remove(&self, turn: &Turn) {
        self.places.borrow_mut().remove(&turn.number);
    }

    /// The first of the turns whose ending is still open that `is_wanted`.
    pub(super) fn find(&self, is_wanted: impl Fn(&Turn) -> bool) -> Option<Rc<Turn>> {
        self.places.borrow().values().find(|it| it.is_live() && is_wanted(&it.turn)).map(|it| it.turn.clone())
    }

    /// The turns whose ending is still open, oldest first.
    pub(super) fn live(&self) -> Vec<Rc<Turn>> {
        self.places.borrow().values().filter(|it| it.is_live()).map(|it| it.turn.clone()).collect()
    }

    pub(super) fn phase(&self, turn: &Turn) -> Phase {
        self.at(turn, |place| place.phase).unwrap_or(Phase::Decided)
    }

    pub(super) fn is_decided(&self, turn: &Turn) -> bool {
        self.phase(turn) == Phase::Decided
    }

    pub(super) fn enter(&self, turn: &Turn, phase: Phase) {
        self.at(turn, |place| place.phase = phase);
    }

    /// Why [`Self::stop`] ended the turn, if it did.
    pub(super) fn stopped(&self, turn: &Turn) -> Option<Reason> {
        self.at(turn, |place| place.stopped.clone())?
    }

    pub(super) fn is_withdrawn(&self, turn: &Turn) -> bool {
        self.at(turn, |place| place.is_withdrawn) == Some(true)
    }

    pub(super) fn is_host_waiting(&self, turn: &Turn) -> bool {
        turn.host.lines() != HostLines::Missed && !self.is_withdrawn(turn)
    }

    /// Whether the host of the turn with this id waits for the owner's word on its draft.
    pub(super) fn awaits_approval(&self, id: u32) -> bool {
        self.find(|turn| turn.id == id)
            .is_some_and(|it| self.phase(&it) == Phase::InReview && self.is_host_waiting(&it))
    }

    /// A trial has no place, and the number of a turn that has left may be another's by now.
    fn at<T>(&self, turn: &Turn, visit: impl FnOnce(&mut Place) -> T) -> Option<T> {
        self.places.borrow_mut().get_mut(&turn.number).filter(|place| place.turn.id == turn.id).map(visit)
    }

    /// Whether the message is an edit of one whose reply is still being written.
    pub(super) fn has_earlier_text_of(&self, incoming: &IncomingMessage) -> bool {
        let differs = |turn: &Turn| match turn.key() == incoming.key() {
            true => turn.incoming.message_text != incoming.message_text,
            false => !history::without_lines(&incoming.message_text, &turn.text).is_empty(),
        };
        self.find(|turn| turn.keys.contains(&incoming.key()) && differs(turn)).is_some()
    }

    /// A local server runs one request at a time at full speed, so replies queue, oldest first. It gives the wait.
    pub(super) async fn wait_for_model(&self, turn: &Turn) -> Millis {
        self.enter(turn, Phase::Queued);
        let since = self.shared.after(0);
        let is_first = || {
            let places = self.places.borrow();
            let first = places.values().find(|it| it.is_live() && it.phase == Phase::Queued);
            first.is_none_or(|first| first.turn.id == turn.id).then_some(())
        };
        self.shared.port.wait(NEVER, is_first).await;
        self.shared.after(0) - since
    }

    /// Keeps idle work from the model until the result is dropped.
    pub(super) fn occupy(&self) -> Rc<()> {
        self.occupied.clone()
    }

    /// Ends the turns that `which` picks, with this reason, and gives them.
    pub(super) fn stop(&self, which: &dyn Fn(&Turn) -> bool, reason: &Reason) -> Vec<Rc<Turn>> {
        let stopped: Vec<_> = self.live().into_iter().filter(|turn| which(turn)).collect();
        for turn in &stopped {
            self.at(turn, |place| place.stopped = Some(reason.clone()));
        }
        stopped
    }

    /// No reply that is still in the making will be typed.
    pub(super) fn withdraw(&self) {
        for place in self.places.borrow_mut().values_mut().filter(|place| place.phase < Phase::Decided) {
            place.is_withdrawn |= matches!(place.turn.host.route(), Route::Typed(_));
        }
    }

    /// The reply that the host was last given for this contact will not be typed.
    pub(super) fn take_back(&self, contact: &str) {
        let mut places = self.places.borrow_mut();
        let last = places.values_mut().rfind(|it| it.phase == Phase::Decided && it.turn.contact() == contact);
        last.into_iter().for_each(|place| place.is_withdrawn = true);
    }

    /// Passes on the store's new warnings, also to the decisions in the making.
    pub(super) fn collect_warnings(&self) {
        for warning in self.shared.store.take_warnings() {
            self.places.borrow_mut().values_mut().for_each(|place| place.warnings.push(warning.clone()));
            self.shared.events.warn(warning);
        }
    }

    /// What the store has warned of since the turn was admitted.
    pub(super) fn warnings(&self, turn: &Turn) -> Vec<String> {
        self.collect_warnings();
        self.at(turn, |place| place.warnings.clone()).unwrap_or_default()
    }

    /// Whether a reply is being written, or waits to be.
    pub(super) fn has_reply_waiting(&self) -> bool {
        self.places.borrow().values().any(|place| place.phase == Phase::Queued)
    }

    /// Whether anybody waits for the model.
    pub(super) fn needs_model(&self) -> bool {
        self.has_reply_waiting() || Rc::strong_count(&self.occupied) > 1
    }
}
