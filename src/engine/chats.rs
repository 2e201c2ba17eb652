//! One contact's chat: catching up with the host, and writing down what is heard and said.

use super::decision::Entry;
use super::judged::Judged;
use super::owner::inbox::Inbox;
use super::queue::{Queue, Turn};
use super::records::{Chat, InboxItem, newest_first};
use super::shared::Shared;
use super::standing::Standing;
use crate::code::Code;
use crate::draft::Tracker;
use crate::json::Value;
use crate::knowledge::voice;
use crate::memory::archive::Origin;
use crate::memory::history::{self, News};
use crate::memory::host::HostHistory;
use crate::memory::store::Record;
use crate::memory::{Message, Speaker};
use crate::port::{ArchiveAsk, Ask};
use crate::rules::disclosure;
use crate::text::{self, Language};
use crate::time::Millis;
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;

const MAX_SENT: usize = 10;
const SENT_LENGTH: usize = 500;
/// The log keeps this many messages beyond the prompt's, for the repetition checks and the next summary.
const LOG_SURPLUS: usize = 50;
/// How many chats this page keeps in mind, and looks through for sent replies.
const MAX_RECENT: usize = 500;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "declarations", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SentReply {
    pub user_id: String,
    pub text: String,
    pub timestamp: Millis,
}

#[derive(Default)]
pub(super) struct OpenChat {
    pub chat: Chat,
    pub standing: Standing,
    pub host: Vec<Message>,
    /// Why the host's history could not be read.
    pub damage: Option<String>,
    news: News,
    /// The news holds a message of the owner's.
    owner_answered: bool,
}

impl OpenChat {
    pub fn history(&self, conversation: Option<&str>) -> Vec<Message> {
        self.chat.log.merge(&self.host, conversation)
    }
}

pub struct Chats {
    shared: Rc<Shared>,
    queue: Rc<Queue>,
    inbox: Rc<Inbox>,
    /// Contacts whose whole host history has been offered to the archive.
    archived: RefCell<Vec<u64>>,
    /// The contact and id of each conversation that has had a message.
    conversations: RefCell<Vec<(String, String)>>,
}

impl Chats {
    pub fn new(shared: &Rc<Shared>, queue: &Rc<Queue>, inbox: &Rc<Inbox>) -> Rc<Self> {
        Rc::new(Self {
            shared: shared.clone(),
            queue: queue.clone(),
            inbox: inbox.clone(),
            archived: RefCell::default(),
            conversations: RefCell::default(),
        })
    }

    /// The chat as it stands, with the host's news worked in. Nothing is written.
    pub(super) fn read(&self, contact: &str) -> OpenChat {
        let (mut chat, mut standing): (Chat, Standing) =
            (self.shared.store.load(contact), self.shared.standing(contact));
        let history = self.shared.host.history(contact);
        if let HostHistory::Damaged(damage) = history {
            return OpenChat { chat, standing, damage: Some(damage), ..OpenChat::default() };
        }
        let was_in_host = standing.in_host;
        let (host, deleted) = self.shared.follow_host(contact, &mut standing, history, &chat.log);
        if deleted {
            chat = Chat { sent: chat.sent, ..Chat::default() };
        }
        // With the chat's record evicted, our own earlier replies cannot be told from the owner's.
        let lost_track = was_in_host && !deleted && chat.log.host_time().is_none();

        let news = chat.log.catch_up(&host);
        for reply in &news.sent {
            chat.tracker = chat.tracker_if_sent.take().or(chat.tracker);
            note_sent(&mut chat, &mut standing, reply);
        }
        if !news.sent.is_empty() || !news.unknown.is_empty() {
            chat.judged.end_burst();
        }
        let mut owner_answered = false;
        // bot.js records the replies of its own rules, and never what the owner types.
        let unknown = news.unknown.iter().filter(|_| !self.shared.host.is_bot_js());
        for (at, message) in unknown.filter_map(|&at| Some((at, host.get(at)?))) {
            if lost_track || news.first_look && message.timestamp <= self.shared.date_of(self.shared.started) {
                continue;
            }
            let answers_them = at.checked_sub(1).and_then(|at| host.get(at)).is_some_and(|it| it.from == Speaker::Them);
            if !(std::mem::take(&mut chat.canned_line_due) && answers_them) {
                (chat.owner_wrote, chat.loops, owner_answered) = (Some(message.timestamp), Default::default(), true);
                voice::remember(&mut chat.owner_lines, message);
            }
        }
        chat.owner_wrote = chat.owner_wrote.map(|at| at.min(self.shared.now()));
        OpenChat { chat, standing, host, damage: None, news, owner_answered }
    }

    /// [`Self::read`], and what follows from the news. The caller saves `chat`.
    pub(super) fn open(&self, contact: &str) -> OpenChat {
        let open = self.read(contact);
        if let Some(damage) = &open.damage {
            self.shared.events.warn(damage.clone());
            return open;
        }
        self.shared.keep_standing(contact, &open.standing);
        if let Some(answered) = open.chat.owner_wrote.filter(|_| open.owner_answered) {
            // It may have been a canned line of the host's, which is no answer to a crisis.
            self.inbox.clear(contact, &|item| item.timestamp <= answered && !item.is_grave());
        }
        for late in &open.news.sent {
            self.inbox.clear(contact, &|item: &InboxItem| item.is_missed() && item.draft.as_ref() == Some(&late.text));
        }
        self.offer_history(contact, &open);
        open
    }

    /// Gives the archive what it may not have of the host's history. It keeps each message once.
    pub(super) fn offer_history(&self, contact: &str, open: &OpenChat) {
        let is_first = !self.archived.borrow().contains(&text::hash(contact));
        if is_first && open.damage.is_none() {
            push_recent(&mut self.archived.borrow_mut(), text::hash(contact));
        }
        let fresh = open.host.get(if is_first { 0 } else { open.news.fresh }..).unwrap_or_default();
        self.archive(contact, fresh.to_vec(), Origin::Copy);
    }

    /// Brings the stored chat and the archive up to date with the host.
    pub(super) fn sync(&self, contact: &str) -> OpenChat {
        let open = self.open(contact);
        if open.damage.is_none() {
            self.shared.keep(contact, &open.chat);
        }
        open
    }

    /// Opens the chat for a turn, and notes its message.
    pub(super) fn hear(&self, turn: &Turn) -> OpenChat {
        let mut open = self.open(turn.contact());
        if turn.entry != Entry::Retry {
            self.log_message(&mut open, turn);
            turn.is_looping.set(open.chat.loops.heard(&turn.incoming.message_text, self.shared.now()));
        }
        self.shared.keep(turn.contact(), &open.chat);
        open.damage.iter().for_each(|damage| turn.warn(damage));
        open
    }

    /// Logs the lines that are not there yet, so that they stay in context whatever becomes of the message.
    fn log_message(&self, open: &mut OpenChat, Turn { incoming, replaces, .. }: &Turn) {
        let (contact, conversation) = (&incoming.sender, incoming.conversation_id.as_deref());
        let pair = (contact.clone(), incoming.conversation().to_owned());
        self.conversations.borrow_mut().retain(|known| *known != pair);
        push_recent(&mut self.conversations.borrow_mut(), pair);
        if let Some(old) = replaces {
            open.chat.log.release_heard(old, Millis::MAX);
        }
        let known = history::joined(history::unanswered(&open.history(conversation)));
        let new = history::without_lines(&incoming.message_text, &known);
        if new.is_empty() {
            return;
        }
        open.chat.log.push(&Message::new(Speaker::Them, &new, self.shared.now()), conversation, self.log_length());
        // The archive must be able to pair these with the host's copies, which come line by line.
        let (pieces, at) = match self.shared.host.records_history() {
            true => (new.lines().filter(|line| !line.trim().is_empty()).collect(), self.shared.now()),
            false => (vec![new.as_str()], incoming.timestamp.unwrap_or(self.shared.now())),
        };
        self.archive(contact, pieces.iter().map(|&it| Message::new(Speaker::Them, it, at)).collect(), Origin::Live);
    }

    /// Writes down a reply that is about to be returned. Where the host records history, it counts once it is there.
    pub(super) fn said(&self, Turn { incoming, entry, .. }: &Turn, reply: &str, tracker: Option<Tracker>) {
        let contact = &incoming.sender;
        let reply = Message::new(Speaker::Me, reply, self.shared.now());
        let mut chat: Chat = self.shared.store.load(contact);
        chat.loops.replied(&reply.text, reply.timestamp);
        if tracker.is_some() {
            chat.conversation.clone_from(&incoming.conversation_id);
        }
        if self.shared.host.records_history() && *entry != Entry::Retry {
            chat.log.await_reply(&reply);
            chat.tracker_if_sent = tracker;
        } else {
            chat.tracker = tracker.or(chat.tracker);
            self.log_reply(contact, &mut chat, reply, incoming.conversation_id.as_deref());
        }
        self.shared.keep(contact, &chat);
    }

    /// Writes down a draft that went out through the host's `send`.
    pub(super) fn sent_directly(&self, contact: &str, reply: &str) {
        let (mut chat, reply) = (self.open(contact).chat, Message::new(Speaker::Me, reply, self.shared.now()));
        self.log_reply(contact, &mut chat, reply, self.latest_conversation(contact).as_deref());
        self.shared.keep(contact, &chat);
    }

    fn log_reply(&self, contact: &str, chat: &mut Chat, reply: Message, conversation: Option<&str>) {
        let mut standing = self.shared.standing(contact);
        let was_told = standing.told;
        note_sent(chat, &mut standing, &reply);
        if standing.told != was_told {
            self.shared.keep(&Standing::id(contact), &standing);
        }
        chat.judged.end_burst();
        chat.log.push(&reply, conversation, self.log_length());
        self.archive(contact, vec![reply], Origin::Live);
    }

    /// What has been judged. A reply in the host's history ends a burst, so for such a host that is read first.
    pub(super) fn judged(&self, contact: &str, entry: Entry) -> Judged {
        let judged = self.shared.store.load::<Chat>(contact).judged;
        if entry.repeats_lines() && !judged.is_empty() { self.sync(contact).chat.judged } else { judged }
    }

    pub(super) fn note_judged(&self, turn: &Turn, replied: bool) {
        let may_come_again = turn.entry.repeats_lines() && (!replied || self.shared.host.records_history());
        if !may_come_again && turn.incoming.message_id.is_none() {
            return;
        }
        self.change(turn.contact(), &|chat| {
            chat.judged.note_id(&turn.incoming, replied || turn.is_edit);
            if may_come_again {
                chat.judged.note_lines(&turn.incoming.message_text);
            }
        });
    }

    /// False once the contact has been forgotten.
    pub(super) fn has_heard(&self, contact: &str) -> bool {
        self.shared.store.load::<Chat>(contact).log != Default::default()
    }

    /// Whether a reply that the host was given has yet to appear in its history.
    pub(super) fn is_unsent(&self, contact: &str, reply: &str) -> bool {
        self.has_heard(contact) && self.sync(contact).chat.log.awaits(reply)
    }

    /// The end of the chat, oldest first.
    pub fn last_messages(&self, contact: &str, count: usize) -> Vec<Message> {
        let mut history = self.read(contact).history(self.latest_conversation(contact).as_deref());
        history.split_off(history.len().saturating_sub(count))
    }

    /// Takes the owner's messages among these as examples of their voice.
    pub fn learn_voice(&self, contact: &str, messages: &[Message]) {
        let owners = || messages.iter().filter(|message| message.from == Speaker::Me);
        self.change(contact, &|chat| owners().for_each(|message| voice::remember(&mut chat.owner_lines, message)));
    }

    /// Given no reply, a host that cannot be kept silent sends a line of its own and records it.
    pub(super) fn expect_canned_line(&self, contact: &str, is_due: bool) {
        let chat: Chat = self.shared.store.load(contact);
        let has_chat = chat.log != Default::default();
        if has_chat && chat.canned_line_due != is_due {
            self.shared.keep(contact, &Chat { canned_line_due: is_due, ..chat });
        }
    }

    pub(super) fn change(&self, contact: &str, change: &dyn Fn(&mut Chat)) {
        let mut chat = self.shared.store.load(contact);
        change(&mut chat);
        self.shared.keep(contact, &chat);
    }

    pub fn sent(&self) -> Vec<SentReply> {
        let mut replies = Vec::new();
        for user_id in self.shared.store.latest(Chat::KIND, MAX_RECENT) {
            let chat: Chat = self.shared.store.load(&user_id);
            for reply in if chat.log.is_awaiting() { self.sync(&user_id).chat.sent } else { chat.sent } {
                replies.push(SentReply { user_id: user_id.clone(), text: reply.text, timestamp: reply.timestamp });
            }
        }
        newest_first(replies, |reply| reply.timestamp)
    }

    /// The owner wrote to the contact, which answers all that waited.
    pub fn record_owner_message(&self, contact: &str, text: &str) {
        self.note_owner_message(contact, text);
        self.inbox.clear(contact, &|_| true);
    }

    pub(super) fn note_owner_message(&self, contact: &str, text: &str) {
        let OpenChat { mut chat, host, .. } = self.open(contact);
        let message = Message::new(Speaker::Me, text, self.shared.now());
        let recorded = host.last().is_some_and(|last| last.from == Speaker::Me && last.text == text);
        if !recorded && !text.trim().is_empty() {
            chat.log.push(&message, self.latest_conversation(contact).as_deref(), self.log_length());
            voice::remember(&mut chat.owner_lines, &message);
            self.archive(contact, vec![message], Origin::Live);
        }
        self.shared.keep(contact, &chat);
        self.note_owner_present(contact);
    }

    /// Starts the quiet period, and ends any hold.
    pub(super) fn note_owner_present(&self, contact: &str) {
        self.change(contact, &|chat| (chat.owner_wrote, chat.loops) = (Some(self.shared.now()), Default::default()));
        self.queue.stop(&|turn| turn.contact() == contact, &Code::OwnerActive.because("You wrote to them yourself."));
    }

    /// The owner has resumed replies to the contact, which ends any hold.
    pub(super) fn note_resumed(&self, contact: &str) {
        self.inbox.change(contact, &mut |waiting| waiting.resumed = true);
    }

    /// The conversation that the contact last wrote in, unless it is their own.
    fn latest_conversation(&self, contact: &str) -> Option<String> {
        self.conversations
            .borrow()
            .iter()
            .rfind(|(it, _)| it == contact)
            .map(|(_, id)| id.clone())
            .filter(|id| id != contact)
    }

    pub fn set_active_conversation(&self, active: &str) {
        let moved_on = Code::Cancelled.because("Another conversation became the active one.");
        self.queue.stop(&|turn| turn.incoming.conversation() != active, &moved_on);
        let (kept, left) = self.conversations.take().into_iter().partition(|(_, id)| id == active);
        self.conversations.replace(kept);
        left.iter().for_each(|(contact, id)| self.clear_context(contact, id));
    }

    pub fn reset_conversation(&self, id: &str) {
        let reset = Code::Cancelled.because("The conversation was reset.");
        self.queue.stop(&|turn| turn.incoming.conversation() == id, &reset);
        let contacts = self.shared.store.ids_with(Chat::KIND, &Value::from(id).to_string());
        contacts.iter().map(String::as_str).chain([id]).for_each(|contact| self.clear_context(contact, id));
    }

    fn clear_context(&self, contact: &str, id: &str) {
        let conversation = Some(id).filter(|id| *id != contact);
        let mut chat: Chat = self.shared.store.load(contact);
        let tracked = chat.conversation.as_deref() == conversation && chat.tracker.is_some();
        if tracked {
            (chat.tracker, chat.tracker_if_sent, chat.anchor) = (None, None, None);
        }
        if tracked || chat.log.messages(conversation, true).next().is_some() {
            chat.log.clear(conversation);
            self.shared.keep(contact, &chat);
        }
    }

    /// Leaves no trace of the contact in the page's memory either.
    pub(super) fn forget(&self, contact: &str) {
        self.conversations.borrow_mut().retain(|(it, _)| it != contact);
        self.shared.events.forget(contact);
    }

    fn log_length(&self) -> usize {
        self.shared.settings().max_context_messages as usize + LOG_SURPLUS
    }

    fn archive(&self, contact: &str, messages: Vec<Message>, origin: Origin) {
        if !messages.is_empty() {
            self.shared.port.tell(Ask::Archive(ArchiveAsk::Add { contact: contact.into(), messages, origin }));
        }
    }
}

fn note_sent(chat: &mut Chat, standing: &mut Standing, reply: &Message) {
    let says =
        |language| [disclosure::NOTE, disclosure::ANSWER].iter().any(|line| reply.text.contains(line.text(language)));
    standing.told |= Language::ALL.into_iter().any(says);
    chat.sent.drain(..chat.sent.len().saturating_sub(MAX_SENT - 1));
    chat.sent.push(Message { text: text::clip(&reply.text, SENT_LENGTH).into(), ..*reply });
}

fn push_recent<T>(list: &mut Vec<T>, item: T) {
    list.drain(..list.len().saturating_sub(MAX_RECENT - 1));
    list.push(item);
}
