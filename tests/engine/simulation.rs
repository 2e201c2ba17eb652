//! Seeded runs under every kind of fault at once: here those of the model and the clock, in `storage` those of storage.
//! `SIMULATED_MESSAGES=1000000` makes a run a long one, and `FIRST_SEED` says where it starts.

mod storage;
mod writers;

use crate::world::*;
use snappy_brain::engine::Decision;
use snappy_brain::json::Map;
use std::collections::BTreeMap;

/// Each name is also a word in all that its contact says, and in all that is written about them or to them.
const CONTACTS: [&str; 5] = ["qalder", "qbirch", "qcedar", "qelm", "qfir"];
/// Each episode starts in a new world, with its own number as the seed.
const EPISODE: usize = 250;

struct Undecided {
    ticket: Ticket,
    id: usize,
    contact: &'static str,
    text: String,
    tab: usize,
    at: Millis,
}

struct Sent {
    id: usize,
    at: Millis,
    /// With storage full, only the tab that sent it can know of it, and only until it reloads.
    known_only_to: Option<usize>,
}

/// What the owner was told had been stored.
#[derive(Default)]
struct Promised {
    settings: Map<String, Value>,
    notes: BTreeMap<&'static str, String>,
    facts: BTreeMap<&'static str, String>,
    paused: BTreeMap<&'static str, bool>,
}

struct Simulation {
    world: World,
    dice: Dice,
    undecided: Vec<Undecided>,
    sent: Vec<Sent>,
    promised: Promised,
    /// How far the clock was set forward in all. A page cannot tell that from a computer's sleep.
    skipped: Millis,
    messages: usize,
    codes: Vec<Code>,
}

fn contacts_in(text: &str) -> Vec<&'static str> {
    CONTACTS.into_iter().filter(|contact| text.contains(contact)).collect()
}

fn unreliable_model(mut dice: Dice) -> impl FnMut(&Request) -> Response {
    move |request| {
        let contacts = contacts_in(&request.text());
        assert!(contacts.len() <= 1, "one prompt has words of {contacts:?}");
        let text = format!("{} {} {}", dice.words(2), contacts.concat(), dice.words(3));
        let response = match dice.roll(60) {
            0 => Response::refused(),
            1 => Response::silence(),
            2 => Response::error(503, "Loading model"),
            3 => Response::error(400, "the request exceeds the context size"),
            4 => Response::busy_for(dice.roll(10) as f64),
            5 => Response::streams(&text).dropped(),
            6 => Response::reads(["<html>"]),
            7 => Response::ends(json!({"content": "<think>"}), "length"),
            8 => Response::says(&format!("{text} for $99")),
            _ if request.body.get("response_format").is_some() => Response::says(r#"{"city": "Leeds"}"#),
            9..20 => Response::streams(&text).paced(100),
            _ => Response::says(&text),
        };
        response.after(dice.roll(2000) as Millis)
    }
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let config =
            json!({"maxRepliesPerMinute": 8, "maxRepliesPerHour": 100, "learnFacts": true, "ownerQuietMinutes": 1});
        let mut world = World::with(config);
        world.page.host().records = seed & 1 == 0;
        world.services.lacks_locks = seed & 2 != 0;
        world.server.model = Box::new(unreliable_model(Dice(!seed)));
        world.open_tab();
        let (undecided, sent, promised, skipped, messages, codes) = Default::default();
        Self { world, dice: Dice(seed), undecided, sent, promised, skipped, messages, codes }
    }

    fn run(mut self) -> Vec<String> {
        while self.messages < EPISODE {
            self.step();
            self.collect();
        }
        self.world.wait(HOUR);
        self.collect();
        assert!(self.undecided.is_empty() && self.world.is_idle(), "something never settled");
        self.world.reload();
        CONTACTS.into_iter().for_each(|contact| self.check_promises(contact));
        self.codes.iter().map(|code| format!("{code:?}")).collect()
    }

    fn step(&mut self) {
        self.world.tab = self.dice.roll(2);
        let (contact, brain) = (CONTACTS[self.dice.roll(CONTACTS.len())], self.world.brain());
        match self.dice.roll(200) {
            0..85 => self.deliver(contact),
            85..100 => self.write(contact),
            100..106 => self.check_promises(contact),
            106..112 => self.change_setting(),
            112..115 => self.reload(),
            115..117 => self.set_clock(),
            117 => brain.set_active_conversation(contact),
            118 => brain.reset_conversation(contact),
            119 => brain.contacts.record_owner_message(contact, &format!("it is me, {contact}")),
            120 => self.world.page.disk().leave_room(self.dice.roll(300)),
            121..125 => self.world.page.disk().quota = None,
            125 => self.forget(contact),
            126..130 if !self.is_full() => {
                let paused = self.dice.roll(10) == 0;
                brain.contacts.set_paused(contact, paused);
                self.promised.paused.insert(contact, paused);
            }
            130..134 => {
                let awaited = brain.inbox.items().into_iter().filter(|item| brain.inbox.is_awaited(item.id));
                awaited.for_each(|item| assert!(brain.answers.approve(item.id, None).unwrap().delivered));
            }
            _ => self.world.wait(self.dice.roll(12_000) as Millis),
        }
        self.world.wait(0);
    }

    fn is_full(&self) -> bool {
        self.world.page.disk().quota.is_some()
    }

    /// One tab sees the message, or both do.
    fn deliver(&mut self, contact: &'static str) {
        let words = self.dice.words(3);
        let text = match self.dice.roll(30) {
            0 => "ok".into(),
            1 => format!("{contact} here, would you take $40 for it?"),
            2 => format!("are you a bot? {contact}"),
            3 => format!("I live in Leeds. {contact} {words}"),
            4..8 => format!("what did I say about {contact} {words}?"),
            _ => format!("{words} {contact}"),
        };
        self.messages += 1;
        let message = json!({"sender": contact, "messageText": text, "messageId": self.messages});
        let entry = [&host::Caller as &'static dyn snappy_brain::port::Host, &host::EditedBotJs, &host::Mailbox]
            [self.dice.roll(3)];
        let tabs = if self.dice.roll(5) == 0 { vec![0, 1] } else { vec![self.world.tab] };
        for tab in tabs {
            self.world.tab = tab;
            let ticket = self.world.submit(message.clone(), entry);
            let (id, at) = (self.messages, self.world.now().steady);
            self.undecided.push(Undecided { ticket, id, contact, text: text.clone(), tab, at });
        }
    }

    fn write(&mut self, contact: &'static str) {
        let text = format!("{contact} {}", self.dice.words(4));
        if self.dice.roll(2) == 0 {
            if self.world.note(contact, &text).is_ok() {
                self.promised.notes.insert(contact, text);
            }
        } else if self.world.store_fact(contact, json!({"key": "motto", "value": text})).is_ok() {
            self.promised.facts.insert(contact, text);
        }
    }

    fn forget(&mut self, contact: &'static str) {
        assert!(self.world.forget(contact).is_ok() || self.is_full());
        self.promised.notes.remove(contact);
        self.promised.facts.remove(contact);
    }

    fn change_setting(&mut self) {
        let roll = self.dice.roll(12);
        let (key, value) = match self.dice.roll(8) {
            0 => ("maxRepliesPerMinute", json!(3 + roll)),
            1 => ("maxContextMessages", json!(roll)),
            2 => ("maxReplyLength", json!(20 + 10 * roll)),
            3 => ("llmPort", json!(8080 + roll)),
            4 => ("enabled", json!(roll > 0)),
            5 => ("reviewMode", json!(roll == 0)),
            6 => ("holdingReply", json!(if roll < 6 { "Back soon." } else { "" })),
            _ => ("profile", json!(["health", "legal"].get(roll).unwrap_or(&"casual"))),
        };
        if self.world.brain().config.update(&json!({key: value})).is_ok() {
            self.promised.settings.insert(key.into(), value);
        }
    }

    fn reload(&mut self) {
        let tab = self.world.tab;
        self.world.reload();
        self.undecided.retain(|undecided| undecided.tab != tab);
        self.sent.retain(|sent| sent.known_only_to != Some(tab));
    }

    fn set_clock(&mut self) {
        let jump = [SECOND, MINUTE, 20 * MINUTE, 24 * HOUR][self.dice.roll(4)] * [1, -1][self.dice.roll(2)];
        self.skipped += jump.max(0);
        self.world.set_clock(jump);
    }

    /// Takes in the decisions of the last step, in the order in which they were made.
    fn collect(&mut self) {
        let settled = self.undecided.extract_if(.., |undecided| !undecided.ticket.is_pending());
        let mut settled: Vec<_> = settled.map(|it| (it.ticket.take().unwrap(), it)).collect();
        let announced = self.world.events.drain(..).filter(|event| event.kind() == "complete").count();
        assert_eq!(announced, settled.len(), "each decision is announced once");
        settled.sort_by_key(|(decision, message)| message.at + decision.trace.total_ms);
        for (decision, message) in settled {
            self.codes.push(decision.code);
            let is_paused = self.promised.paused.get(message.contact) == Some(&true);
            assert!(if is_paused { decision.reply.is_none() } else { decision.code != Code::Muted }, "{decision:?}");
            if let Some(reply) = &decision.reply {
                self.check_reply(&message, reply, &decision);
                if self.dice.roll(10) > 0 {
                    self.world.host_sends(message.contact, &message.text, reply);
                }
            }
        }
        self.world.server.requests.clear();
    }

    fn check_reply(&mut self, message: &Undecided, reply: &str, decision: &Decision) {
        let settings = self.world.brain().config.refresh();
        assert!(settings.enabled, "{decision:?}");
        assert!(contacts_in(reply).iter().all(|contact| *contact == message.contact));
        assert!(!reply.is_empty(), "{decision:?}");

        let at = message.at + decision.trace.total_ms + self.skipped;
        self.sent.retain(|sent| sent.at > at - HOUR);
        self.sent.push(Sent { id: message.id, at, known_only_to: self.is_full().then_some(message.tab) });
        let known = || self.sent.iter().filter(|sent| sent.known_only_to.is_none_or(|tab| tab == message.tab));
        let last_minute = || known().filter(|sent| sent.at > at - MINUTE);
        assert!(known().count() <= settings.max_replies_per_hour as usize, "over the limit per hour");
        assert!(last_minute().count() <= settings.max_replies_per_minute as usize, "over the limit per minute");
        assert_eq!(last_minute().filter(|sent| sent.id == message.id).count(), 1, "one message got two replies");
    }

    fn check_promises(&self, contact: &'static str) {
        let Promised { settings, notes, facts, .. } = &self.promised;
        let in_force = self.world.brain().config.refresh();
        settings.iter().for_each(|(key, value)| assert_eq!(&in_force.values()[key], value));
        assert_eq!(self.world.notes(contact), notes.get(contact).cloned().unwrap_or_default());
        let stored = self.world.facts(contact);
        let motto = stored.iter().find_map(|fact| fact.strip_prefix("motto="));
        assert_eq!(motto, facts.get(contact).map(String::as_str));
    }
}

/// Gives how often each outcome came.
fn simulate(episode: fn(u64) -> Vec<String>) -> BTreeMap<String, usize> {
    let number = |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let (messages, first) = (number("SIMULATED_MESSAGES", 4 * EPISODE), number("FIRST_SEED", 0));
    let (mut counts, mut failed) = (BTreeMap::<String, usize>::new(), Vec::new());
    for seed in first..first + messages.div_ceil(EPISODE) {
        match std::panic::catch_unwind(|| episode(seed as u64)) {
            Ok(outcomes) => outcomes.into_iter().for_each(|outcome| *counts.entry(outcome).or_default() += 1),
            Err(_) => failed.push(seed),
        }
    }
    println!("{counts:?}");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    // A brain that never answered would keep every promise too.
    assert!(counts["Ok"] > messages / 6, "{counts:?}");
    counts
}

#[test]
fn every_promise_holds_under_every_fault() {
    assert!(simulate(|seed| Simulation::new(seed).run()).len() >= 12);
}

#[test]
fn nothing_acknowledged_is_lost_whatever_storage_does() {
    let counts = simulate(|seed| storage::Simulation::new(seed).run());
    assert!(
        ["killed", "cleared", "filled", "Stalled", "Full", "OptOut", "Crisis"]
            .iter()
            .all(|it| counts.contains_key(*it))
    );
}
