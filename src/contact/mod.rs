//! One contact: their standing, their history with what was sent, and their inbox items.
//!
//! [`Contact`] has the changes that a chat makes to these. The engine's `Contacts` loads one, calls such a method, and
//! stores what changed.

mod exchange;
mod host;
mod inbox;
mod incoming;
mod judged;
mod records;
mod sent;
mod standing;
mod waiting;

pub use exchange::Said;
pub use host::HostChat;
pub use inbox::MAX_ITEM_TEXT;
pub use incoming::{IncomingMessage, MAX_MESSAGE, MessageError};
pub use judged::{Judged, Repeat};
pub use records::{CONTACT_KINDS, Chat, MAX_NOTES, Notes, SourceChat, Summary};
pub use sent::{Basis, Sent};
pub use standing::{Mute, Spellings, Standing, bare_name, is_listed};
pub use waiting::{InboxItem, Waiting};

use crate::memory::archive::Origin;
use crate::memory::{Message, history};
use crate::time::Millis;

/// One contact at one moment.
#[derive(Default)]
pub struct Contact {
    moment: Moment,
    standing: Standing,
    chat: Chat,
    waiting: Waiting,
    /// What the host's own store has of the chat, once it has been caught up with.
    recorded: Vec<Message>,
    /// From this index on, that is new.
    fresh: usize,
    /// Why it could not be read.
    damage: Option<String>,
    notices: Vec<Notice>,
}

/// When a contact is looked at, and under which settings.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub now: Millis,
    /// Older messages have expired.
    pub cutoff: Millis,
    /// How many messages the log keeps.
    pub log_length: usize,
    /// The host writes each exchange to a history of its own.
    pub host_records: bool,
}

/// What others must hear of once a change is stored.
pub enum Notice {
    Archive(Vec<Message>, Origin),
    Filed(InboxItem),
}

impl Contact {
    pub fn new(moment: Moment, standing: Standing, chat: Chat, waiting: Waiting) -> Self {
        Self { moment, standing, chat, waiting, ..Self::default() }
    }

    /// The same contact with a later mute and inbox, and no second look at the host's history.
    pub fn with_latest(self, Standing { muted, muted_as, .. }: Standing, waiting: Waiting) -> Self {
        Self { standing: Standing { muted, muted_as, ..self.standing }, waiting, ..self }
    }

    pub fn standing(&self) -> Standing {
        self.standing
    }

    pub fn chat(&self) -> &Chat {
        &self.chat
    }

    pub fn waiting(&self) -> &Waiting {
        &self.waiting
    }

    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub fn history(&self, conversation: Option<&str>) -> Vec<Message> {
        let mut history = self.chat.log.merge(&self.recorded, conversation);
        history.retain(|message| message.timestamp >= self.moment.cutoff);
        history
    }

    /// The history up to these lines of theirs.
    pub fn history_before(&self, text: &str, conversation: Option<&str>) -> Vec<Message> {
        history::before(self.history(conversation), text)
    }

    /// False once the contact has been forgotten.
    pub fn has_been_heard(&self) -> bool {
        self.chat.log != Default::default()
    }

    /// Lets what was learned before the host deleted them into prompts again.
    pub fn unshelve(&mut self) {
        self.standing.unshelve();
    }

    /// All else is being deleted. Only the mute and these times stay, and the archive is shelved until it is gone too.
    pub fn erase(&mut self, forgotten: Option<Millis>, last_wipe: Option<Millis>) {
        let (muted, forgotten) = (self.standing.muted, forgotten.or(self.standing.forgotten));
        self.standing = Standing { muted, forgotten, shelved: Some(self.moment.now), last_wipe, ..Standing::default() };
    }

    /// Only a contact who `is_stranger` here is shelved as the imported file has them.
    pub fn import_standing(&mut self, theirs: Standing, is_stranger: bool) {
        let ours = &mut self.standing;
        ours.imported |= theirs.imported;
        if is_stranger {
            (ours.shelved, ours.wiped, ours.last_wipe) = (theirs.shelved, theirs.wiped, theirs.last_wipe);
        }
    }

    /// Adds what an imported file has. Where both have replies or examples of the owner's voice, ours stay.
    pub fn import(&mut self, items: Vec<InboxItem>, sent: Vec<Sent>, owner_lines: Vec<Message>) {
        for item in items {
            if self.waiting.item(item.id).is_none() {
                self.waiting.items.push(item);
            }
        }
        if self.chat.sent.is_empty() {
            self.chat.sent = sent;
        }
        if self.chat.owner_lines.is_empty() {
            self.chat.owner_lines = owner_lines;
        }
    }
}
