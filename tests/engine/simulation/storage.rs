//! Two accounts with two tabs each, while storage is full, cleared, slow, stalled or failing and tabs are killed.

use super::{CONTACTS, EPISODE};
use crate::world::*;
use snappy_brain::json::from_value;
use snappy_brain::store::StoreError;

/// Each is a word in all the text of its account. Tab `n` belongs to account `n % 2`.
const ACCOUNTS: [&str; 2] = ["qhome", "qwork"];
/// Longer than a stalled request and the pause before the next.
const RECOVERY: Millis = 45 * SECOND;

/// What the brain has acknowledged about one contact.
#[derive(Default)]
struct Acknowledged {
    notes: Option<String>,
    facts: Vec<String>,
    is_muted: bool,
    has_crisis: bool,
}

struct Undecided {
    ticket: Ticket,
    tab: usize,
    contact: usize,
    was_muted: bool,
}

struct Unstored {
    ticket: Ticket<bool>,
    tab: usize,
    contact: usize,
    fact: String,
}

pub struct Simulation {
    world: World,
    dice: Dice,
    contacts: [[Acknowledged; CONTACTS.len()]; 2],
    settings: [Option<usize>; 2],
    undecided: Vec<Undecided>,
    unstored: Vec<Unstored>,
    is_local_faulty: bool,
    messages: usize,
    /// The codes of the decisions, and the name of each fault and check.
    seen: Vec<String>,
}

fn markers(text: &str) -> Vec<&'static str> {
    ACCOUNTS.into_iter().chain(CONTACTS).filter(|marker| text.contains(marker)).collect()
}

impl Simulation {
    pub fn new(seed: u64) -> Self {
        let mut world = World::with(json!({"maxContextMessages": 4, "variationEnabled": false}));
        let mut dice = Dice(!seed);
        world.server.model = Box::new(move |request| {
            let found = markers(&request.text());
            assert_eq!(found.len(), 2, "one prompt has words of {found:?}");
            Response::says(&format!("{} {}", dice.words(3), found.join(" "))).after(dice.roll(300) as Millis)
        });
        for account in ["work", "", "work"] {
            world.account = account;
            world.open_tab();
        }
        let (contacts, settings, undecided, unstored, is_local_faulty, messages, seen) = Default::default();
        Self { world, dice: Dice(seed), contacts, settings, undecided, unstored, is_local_faulty, messages, seen }
    }

    pub fn run(mut self) -> Vec<String> {
        while self.messages < EPISODE {
            self.step();
            self.collect();
        }
        self.audit();
        assert_lacks(&self.world.stored(), "journal:");
        self.seen
    }

    fn step(&mut self) {
        self.world.tab = self.dice.roll(4);
        let contact = self.dice.roll(CONTACTS.len());
        match self.dice.roll(200) {
            0..130 => self.deliver(contact),
            130..150 if !self.is_hopeless() => self.write(contact),
            150..162 => self.store_fact(contact),
            162..172 => self.kill(),
            172..180 => self.change_faults(),
            180..184 if self.is_local_faulty && !self.is_hopeless() => {
                self.world.page.disk().items.clear();
                self.seen.push("cleared".into());
            }
            184..190 if !self.is_hopeless() => self.set_paused(contact),
            190 if !self.is_hopeless() => self.forget(contact),
            191 => self.audit(),
            _ => {}
        }
        // Short waits leave writes half done for the next step.
        let longest = [5, 30, 3000][self.dice.roll(3)];
        self.world.wait(1 + self.dice.roll(longest) as Millis);
    }

    /// With both stores down, no synchronous call can keep its word.
    fn is_hopeless(&self) -> bool {
        self.is_local_faulty && self.world.page.disk().database.fault.is_some()
    }

    fn acknowledged(&mut self, contact: usize) -> &mut Acknowledged {
        &mut self.contacts[self.world.tab % 2][contact]
    }

    fn text(&mut self, contact: usize) -> String {
        format!("{} {} {}", self.dice.words(3), ACCOUNTS[self.world.tab % 2], CONTACTS[contact])
    }

    fn deliver(&mut self, contact: usize) {
        let text = self.text(contact);
        let text = match self.dice.roll(60) {
            0 => format!("stop messaging me. {text}"),
            1 => format!("I want to kill myself. {text}"),
            _ => text,
        };
        self.messages += 1;
        let (was_muted, ticket) = (self.acknowledged(contact).is_muted, self.world.send(CONTACTS[contact], &text));
        self.undecided.push(Undecided { ticket, tab: self.world.tab, contact, was_muted });
    }

    fn write(&mut self, contact: usize) {
        let (text, brain, tokens) = (self.text(contact), self.world.brain(), 50 + self.dice.roll(400));
        if self.dice.roll(3) == 0 {
            if brain.config.update(&json!({"maxTokens": tokens})).is_ok() {
                self.settings[self.world.tab % 2] = Some(tokens);
            }
        } else if brain.facts.set_user_memory(CONTACTS[contact], &json!({"notes": text})).is_ok() {
            self.acknowledged(contact).notes = Some(text);
        }
        if self.dice.roll(5) == 0 {
            self.kill();
        }
    }

    fn store_fact(&mut self, contact: usize) {
        let (key, value) = (format!("key{}x{}", self.messages, self.dice.roll(1000)), self.text(contact));
        let new = from_value(&json!({"key": key, "value": value})).unwrap();
        let ticket = self.world.start(async move |brain| brain.facts.store(CONTACTS[contact], new).await.is_ok());
        self.unstored.push(Unstored { ticket, tab: self.world.tab, contact, fact: format!("{key}={value}") });
    }

    /// The owner takes longer over two clicks than one tab takes to hear of another.
    fn set_paused(&mut self, contact: usize) {
        let (is_muted, account) = (self.dice.roll(5) == 0, self.world.tab % 2);
        self.world.wait(SECOND);
        self.collect();
        self.undecided.retain(|it| (it.tab % 2, it.contact) != (account, contact));
        self.world.brain().contacts.set_paused(CONTACTS[contact], is_muted);
        self.world.wait(SECOND);
        self.acknowledged(contact).is_muted = is_muted;
    }

    fn forget(&mut self, contact: usize) {
        let account = self.world.tab % 2;
        self.world.wait(RECOVERY);
        self.collect();
        let notes = self.acknowledged(contact).notes.clone();
        if let (Ok(()), Some(notes)) = (self.world.forget(CONTACTS[contact]), notes) {
            assert_lacks(&self.world.page.disk().dump(), &notes);
        }
        let is_muted = self.acknowledged(contact).is_muted;
        self.contacts[account][contact] = Acknowledged { is_muted, ..Acknowledged::default() };
    }

    fn kill(&mut self) {
        let tab = self.world.tab;
        self.collect();
        self.undecided.retain(|it| it.tab != tab);
        self.unstored.retain(|it| it.tab != tab);
        self.world.kill();
        self.seen.push("killed".into());
    }

    /// What only one store holds has time to reach the other before that one fails in its turn.
    fn change_faults(&mut self) {
        self.recover();
        let faults = [StoreError::Stalled, StoreError::Full, StoreError::Failed("disk error".into())];
        let mut disk = self.world.page.disk();
        disk.database.lag = [0, 1, 10][self.dice.roll(3)];
        disk.database.fault = faults.get(self.dice.roll(8)).cloned();
        self.is_local_faulty = self.dice.roll(3) == 0;
        if self.is_local_faulty && self.dice.roll(2) == 0 {
            disk.leave_room(self.dice.roll(600));
            self.seen.push("filled".into());
        }
        self.seen.extend(disk.database.fault.as_ref().map(|fault| format!("{fault:?}")));
    }

    fn recover(&mut self) {
        self.collect();
        self.world.page.disk().database.fault = None;
        self.world.page.disk().quota = None;
        self.world.wait(RECOVERY);
        self.collect();
        self.is_local_faulty = false;
    }

    fn collect(&mut self) {
        let settled: Vec<_> = self.undecided.extract_if(.., |it| !it.ticket.is_pending()).collect();
        for Undecided { ticket, tab, contact, was_muted } in settled {
            let decision = ticket.take().unwrap();
            if let Some(reply) = &decision.reply {
                assert!(!was_muted, "a muted contact was answered");
                assert_eq!(markers(reply), [ACCOUNTS[tab % 2], CONTACTS[contact]]);
            }
            let is_acknowledged = !(self.is_local_faulty && decision.detail.to_lowercase().contains("storage"));
            let known = &mut self.contacts[tab % 2][contact];
            known.is_muted |= is_acknowledged && decision.code == Code::OptOut;
            known.has_crisis |= is_acknowledged && decision.code == Code::Crisis;
            self.seen.push(format!("{:?}", decision.code));
        }
        for Unstored { ticket, tab, contact, fact } in self.unstored.extract_if(.., |it| !it.ticket.is_pending()) {
            self.contacts[tab % 2][contact].facts.extend(ticket.take().unwrap().then_some(fact));
        }
        self.world.server.requests.clear();
        self.world.events.clear();
        self.world.logs.clear();
    }

    /// Every tab is killed, and what is loaded next must have all that was acknowledged.
    fn audit(&mut self) {
        for tab in 0..4 {
            self.world.tab = tab;
            self.kill();
        }
        self.recover();
        for (account, marker) in ACCOUNTS.into_iter().enumerate() {
            self.world.tab = account;
            let brain = self.world.brain();
            let tokens = brain.config.refresh().max_tokens as usize;
            assert!(self.settings[account].is_none_or(|set| set == tokens), "a setting was lost");
            let (inbox, listed) = (brain.inbox.items(), self.world.call(async |brain| brain.contacts.list().await));
            for (name, known) in CONTACTS.into_iter().zip(&self.contacts[account]) {
                let (notes, facts) = (self.world.notes(name), self.world.facts(name));
                assert!(known.notes.as_ref().is_none_or(|it| *it == notes), "notes were lost");
                assert!(known.facts.iter().all(|fact| facts.contains(fact)), "a fact was lost");
                let is_muted = listed.iter().all(|it| it.user_id != name || it.muted.is_some());
                assert!(is_muted || !known.is_muted, "a mute was lost");
                let has_crisis = inbox.iter().any(|item| item.user_id == name && item.code == Code::Crisis);
                assert!(has_crisis || !known.has_crisis, "a crisis was lost");
                let found = markers(&(notes + &facts.concat()));
                assert!(found.is_empty() || found == [marker, name], "{name} has words of {found:?}");
            }
        }
        self.seen.push("audited".into());
    }
}
