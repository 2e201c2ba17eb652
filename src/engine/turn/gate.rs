//! Decides, before anything is awaited, whether a message is answered and by what.

use crate::code::{Code, Reason};
use crate::draft::identity;
use crate::engine::chats::OpenChat;
use crate::engine::queue::Turn;
use crate::engine::standing::{Mute, Standing, is_listed};
use crate::engine::{Engine, Entry, IncomingMessage, MAX_MESSAGE};
use crate::memory::{Speaker, history};
use crate::profile::health;
use crate::screen::{self, Crisis, Reading};
use crate::settings::{Profile, ReplyRule};
use crate::text::{self, Language};
use crate::time::{MINUTE, Millis};
use std::rc::Rc;

const MAX_PENDING: usize = 1000;

/// What the gate lets through.
pub(super) enum Plan {
    /// Ask the model.
    Compose(Box<OpenChat>),
    /// Send these words.
    Say(Reason, String),
    /// Leave it to the owner.
    HandOff(Reason),
}

impl Engine {
    /// Opens a turn for a message that is ours to look at. It takes over from one that still waits for its reply.
    pub(super) fn admit(&self, incoming: IncomingMessage, entry: Entry) -> Result<Rc<Turn>, Reason> {
        let settings = self.config.refresh();
        let refusal = if self.shared.is_destroyed() {
            Code::Cancelled.because("The brain was destroyed.")
        } else if !settings.enabled {
            Code::Disabled.because("Automatic replies are turned off.")
        } else if text::normalize(&incoming.message_text).trim().is_empty() {
            Code::Empty.because("The message has no text.")
        } else if is_listed(&settings.deny_list, &incoming.sender) {
            Code::Muted.because("This contact is on the deny list.")
        } else if !settings.allow_list.is_empty() && !is_listed(&settings.allow_list, &incoming.sender) {
            Code::Muted.because("This contact is not on the allow list.")
        } else if self.limits.is_duplicate(&self.limits.usage(), incoming.key(), incoming.message_id.is_some()) {
            Code::Duplicate.because("This message is being answered, or just was.")
        } else if self.queue.turns.borrow().len() >= MAX_PENDING {
            Code::RateLimited.because("A thousand messages are waiting already.")
        } else {
            return Ok(self.open_turn(incoming, entry));
        };
        Err(refusal)
    }

    fn open_turn(&self, incoming: IncomingMessage, entry: Entry) -> Rc<Turn> {
        let (mut text, mut keys) = (incoming.message_text.clone(), vec![incoming.key()]);
        let is_same_chat = |turn: &Turn| {
            turn.contact() == incoming.sender && turn.incoming.conversation_id == incoming.conversation_id
        };
        if let Some(earlier) = self.queue.turns.borrow().iter().find(|turn| turn.is_live() && is_same_chat(turn)) {
            let unrepeated = history::without_lines(&earlier.text, &text);
            if !unrepeated.is_empty() && unrepeated.len() + text.len() < MAX_MESSAGE {
                text = format!("{unrepeated}\n{text}");
            }
            keys.extend(earlier.keys.iter().take(100));
        }
        self.queue.stop(&is_same_chat, &Code::Superseded.because("A newer message came. One reply answers both."));
        let turn = Rc::new(Turn::new(incoming, entry, text, keys, self.shared.port.now()));
        self.queue.turns.borrow_mut().push(turn.clone());
        turn
    }

    /// The order is that of what matters most: safety, the contact's wishes, the owner's presence, honesty, and only
    /// then whether to talk at all.
    pub(super) fn gate(&self, turn: &Turn) -> Result<Plan, Reason> {
        let settings = self.shared.settings();
        let mut open = self.chats.open(turn.contact());
        self.chats.hear(&mut open, &turn.incoming);
        let looping = open.chat.loops.heard(&turn.incoming.message_text, self.shared.now());
        self.shared.keep(turn.contact(), &open.chat);
        open.damage.iter().for_each(|damage| turn.warn(damage));

        let history = open.history(turn.incoming.conversation_id.as_deref());
        let our_last = history.iter().rfind(|message| message.from == Speaker::Me).map(|message| &*message.text);
        let reading = screen::read(&turn.text, our_last);
        if let Some(plan) = self.urgent(turn, &reading, open.standing) {
            return Ok(plan);
        }
        open.standing.check_unmuted()?;
        self.check_owner_absent(open.chat.owner_wrote)?;
        if looping {
            return Err(Code::Loop.because("This looks like two auto-repliers answering each other, so it stopped."));
        }

        let regex = |source: &str, flags: &str| self.shared.host.matches(source, flags, &turn.text);
        let rule = ReplyRule::best(&settings.reply_rules, &turn.text, &regex)
            .filter(|rule| !identity::claims_human(&rule.reply, &turn.text));
        let plan = if let Some(line) = self.emergency_line(turn, &reading) {
            Plan::Say(Code::Ok.because("They were pointed to emergency care. The model was not asked."), line.into())
        } else if reading.asks_if_bot {
            self.disclose(turn)
        } else if reading.wants_person {
            Plan::HandOff(Code::WantsPerson.because("They asked for you in person."))
        } else if let Some(rule) = rule {
            Plan::Say(Code::Rule.because("A reply rule matched."), rule.reply.clone())
        } else if reading.seeks_commitment && settings.hold_commitments {
            Plan::HandOff(Code::Commitment.because("They want you to agree to an offer, meeting, hold or payment."))
        } else if reading.acknowledgement && !settings.reply_to_acknowledgements {
            return Err(Code::Acknowledgement.because("A bare acknowledgement needs no reply."));
        } else {
            Plan::Compose(open.into())
        };
        if !matches!(plan, Plan::HandOff(_)) {
            let may_be_skipped = turn.entry == Entry::Decide && !reading.asks_if_bot && reading.crisis.is_none();
            self.check_hours()?;
            if may_be_skipped
                && f64::from(self.shared.random()) < settings.random_skip_probability * f64::from(1u32 << 31)
            {
                return Err(Code::RandomSkip.because("Skipped at random, as randomSkipProbability asks."));
            }
            self.limits.reserve(&self.limits.usage(), turn)?;
        }
        Ok(plan)
    }

    /// What the owner must hear of even from a muted contact, or in the middle of the night.
    fn urgent(&self, turn: &Turn, reading: &Reading, standing: Standing) -> Option<Plan> {
        if reading.opts_out {
            self.shared.keep(&Standing::id(turn.contact()), &Standing { muted: Some(Mute::OptedOut), ..standing });
        }
        let crisis = Code::Crisis.because("They may be in danger or distress. Please answer them yourself, soon.");
        match reading.crisis {
            Some(_) if self.emergency_line(turn, reading).is_some() && !reading.opts_out => {
                self.inbox.file(turn, &crisis, None);
                None
            }
            Some(_) => Some(Plan::HandOff(crisis)),
            None => reading.opts_out.then(|| {
                Plan::HandOff(Code::OptOut.because("They asked not to be messaged, and are muted until you lift it."))
            }),
        }
    }

    /// The health profile's whole answer to a medical crisis: a model's first aid can be wrong, and takes time.
    fn emergency_line(&self, turn: &Turn, reading: &Reading) -> Option<&'static str> {
        let applies = reading.crisis == Some(Crisis::Medical) && self.shared.settings().profile == Profile::Health;
        applies.then(|| health::emergency_line(&turn.text))?
    }

    fn disclose(&self, turn: &Turn) -> Plan {
        let settings = self.shared.settings();
        if settings.hand_off_bot_questions {
            return Plan::HandOff(Code::WantsPerson.because("They asked whether this is a bot."));
        }
        let reason = Code::Disclosure.because("They asked whether this is a bot. Any answer that went out says so.");
        self.inbox.file(turn, &reason, None);
        let note = Some(settings.disclosure_note.as_str()).filter(|note| !identity::claims_human(note, ""));
        let words = format!("{} {}", identity::disclosure(Language::of(&turn.text)), note.unwrap_or_default());
        Plan::Say(reason, words.trim_end().into())
    }

    pub(super) fn check_owner_absent(&self, owner_wrote: Option<Millis>) -> Result<(), Reason> {
        let minutes = self.shared.settings().owner_quiet_minutes;
        match owner_wrote {
            Some(at) if self.shared.now().saturating_sub(at) < Millis::from(minutes) * MINUTE => {
                Err(Code::OwnerActive.because(format!("You wrote to them yourself in the last {minutes} minutes.")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_hours(&self) -> Result<(), Reason> {
        match &self.shared.settings().active_hours {
            Some(hours) if !hours.contains(self.shared.port.now().minute_of_day()) => {
                Err(Code::OutsideHours.because(format!("Replies go out from {} to {}.", hours.start, hours.end)))
            }
            _ => Ok(()),
        }
    }
}
