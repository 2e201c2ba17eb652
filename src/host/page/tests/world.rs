//! A messenger with awkward habits, and an engine that answers each burst by quoting it.

use crate::code::{Code, Reason};
use crate::host::page::desk::{Decided, Delivered};
use crate::host::page::seen::Seen;
use crate::host::page::{Act, ChatLine, ChatRow, Desk, Hands, Pane, Reader, Snapshot, UnreadMark};
use crate::port::AskId;
use crate::time::{Millis, Now};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

const TICK: Millis = 100;

#[derive(Default)]
pub struct Chat {
    pub name: String,
    pub lines: Vec<ChatLine>,
    pub unread: usize,
    pub is_group: bool,
}

struct Turn {
    id: AskId,
    contact: String,
    text: String,
    /// When its reply is ready. `None` once the reader has it.
    ready_at: Option<Millis>,
}

#[derive(Default)]
pub struct Engine {
    now: Cell<Millis>,
    pub model_takes: Cell<Millis>,
    pub is_down: Cell<bool>,
    pub objection: RefCell<Option<Reason>>,
    stored: RefCell<BTreeMap<String, String>>,
    turns: RefCell<Vec<Turn>>,
    last_id: Cell<AskId>,
    decided: RefCell<Vec<Decided>>,
    /// What a retry would answer.
    missed: RefCell<Vec<(String, String)>>,
    /// All else that it was told, as `what contact: text`.
    pub told: RefCell<Vec<String>>,
}

impl Engine {
    fn tell(&self, what: &str, contact: &str, text: &str) {
        self.told.borrow_mut().push(format!("{what} {contact}: {text}"));
    }

    fn end(&self, turn: Turn, code: Code) {
        self.decided.borrow_mut().push(Decided {
            contact: turn.contact,
            text: turn.text,
            reason: Some(code.because("")),
        });
    }

    fn end_unwritten(&self, contact: &str) {
        let is_unwritten = |turn: &mut Turn| turn.contact == contact && turn.ready_at.is_some();
        self.turns.borrow_mut().extract_if(.., is_unwritten).for_each(|turn| self.end(turn, Code::Superseded));
    }
}

impl Desk for Engine {
    fn load(&self, contact: &str) -> Seen {
        self.stored.borrow().get(contact).map(|text| serde_json::from_str(text).unwrap()).unwrap_or_default()
    }
    fn keep(&self, contact: &str, seen: &Seen) {
        self.stored.borrow_mut().insert(contact.into(), serde_json::to_string(seen).unwrap());
    }
    fn is_enabled(&self) -> bool {
        true
    }
    fn is_ignored(&self, _: &str) -> bool {
        false
    }
    fn objection(&self, _: &str) -> Option<Reason> {
        self.objection.borrow().clone()
    }
    fn has_heard(&self, _: &str, line: &str) -> bool {
        line.starts_with("passed")
    }
    fn answer(&self, contact: &str, text: &str, _: &str) {
        self.end_unwritten(contact);
        self.last_id.set(self.last_id.get() + 1);
        // A missed line waits until a reply has gone out, and that reply answers it too.
        let missed = self.missed.borrow();
        let mut earlier = String::new();
        for line in missed.iter().filter(|it| it.0 == contact).flat_map(|it| it.1.lines()) {
            if !earlier.lines().chain(text.lines()).any(|known| known == line) {
                earlier.extend([
                    line, "
",
                ]);
            }
        }
        let (text, ready_at) = ((earlier + text).trim().into(), Some(self.now.get() + self.model_takes.get()));
        self.turns.borrow_mut().push(Turn { id: self.last_id.get(), contact: contact.into(), text, ready_at });
    }
    fn retry(&self, contact: &str) {
        if self.missed.borrow().iter().any(|it| it.0 == contact) {
            self.answer(contact, "", "");
        } else {
            self.decided.borrow_mut().push(Decided { contact: contact.into(), text: String::new(), reason: None });
        }
    }
    fn take_decided(&self) -> Vec<Decided> {
        self.decided.take()
    }
    fn overhear(&self, contact: &str, text: &str) {
        self.tell("overheard", contact, text);
    }
    fn note_opened(&self, _: &str) {}
    fn note_earlier(&self, _: &str, _: &[ChatLine]) {}
    fn owner_wrote(&self, contact: &str, text: &str) {
        self.end_unwritten(contact);
        self.tell("owner", contact, text);
    }
    fn settle(&self, delivery: AskId, outcome: Delivered) {
        let turn = self.turns.borrow_mut().extract_if(.., |turn| turn.id == delivery).next().unwrap();
        self.missed.borrow_mut().retain(|it| it.0 != turn.contact || outcome != Delivered::Shown);
        if let Delivered::Failed(cause) = &outcome {
            self.tell("failed", &turn.contact, &cause.to_string());
        }
        self.end(turn, Code::Ok);
    }
    fn sent_late(&self, contact: &str, text: &str) {
        self.missed.borrow_mut().retain(|it| it.0 != contact);
        self.tell("late", contact, text);
    }
    fn report(&self, contact: &str, text: &str, _: Reason) {
        self.tell("inbox", contact, text);
    }
}

#[derive(Default)]
pub struct World {
    pub chats: Vec<Chat>,
    pub engine: Engine,
    pub reader: Reader,
    pub now: Millis,
    /// The chat that the title names and the box sends to.
    pub open: Option<usize>,
    /// The chat whose messages show, and when the open one's take their place.
    shown: (Option<usize>, Millis),
    pub lag: Millis,
    /// How many messages show, if not all.
    pub window: Option<usize>,
    pub rows_per_chat: usize,
    pub composer: String,
    pub hands: Hands,
    pub drops_sends: bool,
    pub is_bot_js_running: bool,
    /// Changes what the selectors find.
    pub distort: Option<fn(&mut Snapshot)>,
    pub acts: Vec<Act>,
}

impl World {
    pub fn with(names: &[&str]) -> Self {
        let chats = names.iter().map(|&name| Chat { name: name.into(), ..Chat::default() }).collect();
        Self { chats, rows_per_chat: 1, now: 100_000, ..Self::default() }
    }

    /// Lines that are there already. Those that start with `>` are the owner's.
    pub fn past(&mut self, chat: usize, lines: &[&str]) {
        self.chats[chat].lines.extend(lines.iter().map(|text| line(text)));
    }

    pub fn say(&mut self, chat: usize, text: &str) {
        self.past(chat, &[text]);
        self.chats[chat].unread += usize::from(self.open != Some(chat));
    }

    pub fn click(&mut self, chat: usize) {
        (self.open, self.shown.1, self.chats[chat].unread) = (Some(chat), self.now + self.lag, 0);
    }

    pub fn owner_types(&mut self, text: &str) {
        self.composer.push_str(text);
        self.hands.in_messenger = Some(self.now);
    }

    pub fn press_enter(&mut self) {
        let text = std::mem::take(&mut self.composer);
        if let Some(open) = self.open.filter(|_| !self.drops_sends) {
            self.chats[open].lines.push(ChatLine { is_outgoing: true, text });
        }
    }

    /// What the engine was working on is filed as missed.
    pub fn reload(&mut self) {
        self.engine
            .missed
            .borrow_mut()
            .extend(self.engine.turns.take().into_iter().map(|turn| (turn.contact, turn.text)));
        self.engine.decided.take();
        (self.reader, self.open, self.shown.0) = (Reader::default(), None, None);
        self.composer.clear();
    }

    pub fn replies(&self, chat: usize) -> Vec<&str> {
        self.chats[chat].lines.iter().filter_map(|line| line.text.strip_prefix("Re: ")).collect()
    }

    pub fn told(&self, what: &str) -> Vec<String> {
        self.engine.told.borrow().iter().filter_map(|it| Some(it.strip_prefix(what)?.trim_start().into())).collect()
    }

    /// Unread chats come first.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.chats.len()).collect();
        order.sort_by_key(|&chat| self.chats[chat].unread == 0);
        order.repeat(self.rows_per_chat)
    }

    pub fn snapshot(&self) -> Snapshot {
        let row = |chat: &Chat| ChatRow {
            name: chat.name.clone(),
            text: chat.lines.len() as u64,
            mark: (chat.unread > 0).then_some(UnreadMark { count: Some(chat.unread), row_text: 0 }),
            is_group: false,
        };
        let lines = self.shown.0.map_or(&[][..], |shown| &self.chats[shown].lines);
        let pane = self.open.map(|open| Pane {
            title: self.chats[open].name.clone(),
            is_group: self.chats[open].is_group,
            lines: lines[lines.len().saturating_sub(self.window.unwrap_or(usize::MAX))..].into(),
            drawing: self.shown.0.map_or(0, |shown| shown as u32 + 1),
            composer: Some(self.composer.clone()),
            ..Pane::default()
        });
        let mut page = Snapshot {
            rows: self.order().into_iter().map(|chat| row(&self.chats[chat])).collect(),
            panes: pane.into_iter().collect(),
            hands: self.hands,
            is_bot_js_running: self.is_bot_js_running,
            ..Snapshot::default()
        };
        self.distort.iter().for_each(|distort| distort(&mut page));
        page
    }

    pub fn tick(&mut self) {
        self.now += TICK;
        self.engine.now.set(self.now);
        if self.now >= self.shown.1 {
            self.shown.0 = self.open;
        }
        let is_ready = |turn: &Turn| turn.ready_at.is_some_and(|at| at <= self.now);
        for turn in self.engine.turns.borrow_mut().extract_if(.., |turn| self.engine.is_down.get() && is_ready(turn)) {
            self.engine.missed.borrow_mut().push((turn.contact.clone(), turn.text.clone()));
            self.engine.end(turn, Code::Unreachable);
        }
        for turn in self.engine.turns.borrow_mut().iter_mut().filter(|turn| is_ready(turn)) {
            turn.ready_at = None;
            self.reader.deliver(turn.id, turn.contact.clone(), format!("Re: {}", turn.text), true, self.now);
        }
        let now = Now { wall: self.now, steady: self.now, zone: 0 };
        let Some(act) = self.reader.step(&self.snapshot(), &self.engine, now) else { return };
        match &act {
            Act::Open { row } => self.click(self.order()[*row]),
            Act::Write { text, .. } => self.composer.clone_from(text),
            Act::Submit { .. } => self.press_enter(),
        }
        self.acts.push(act);
    }

    pub fn run(&mut self, seconds: Millis) {
        (0..seconds * 1000 / TICK).for_each(|_| self.tick());
    }

    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..1000 {
            self.tick();
            if is_done(self) {
                return;
            }
        }
        panic!("It never came about. Acts: {:?}", self.acts);
    }
}

pub fn line(text: &str) -> ChatLine {
    ChatLine { is_outgoing: text.starts_with('>'), text: text.trim_start_matches('>').into() }
}
