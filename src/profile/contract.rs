//! What a profile gives the engine, and what the engine gives a profile.

use super::cases::{Casebook, Source};
use super::error::NoSuchTool;
use super::medicine;
use crate::code::Reason;
use crate::draft::{Checks, Flaw, LocalFuture, Manner, Rule, Scene, Stage, Tracker, guards, unbound, vary};
use crate::facts::book::FactBook;
use crate::json::Value;
use crate::llm::wire::Request;
use crate::memory::Message;
use crate::screen::{Audience, Concern};
use crate::settings::Settings;
use crate::time::Millis;
use crate::tools::{Call, Level, Tool};
use std::error::Error;
use std::rc::Rc;

/// Each profile and the engine have errors of their own, which the other side only passes on or shows.
pub type Fallible<'a, T> = LocalFuture<'a, Result<T, Box<dyn Error>>>;

/// The value that is prepared holds what was gathered for one reply, until `record`. The methods are in the order of use.
pub trait Profile {
    fn audience(&self) -> Audience {
        Audience::Anyone
    }

    /// The whole answer to a message that is a medical crisis. Without one, the owner is left to answer.
    fn urgent_line(&self, _message: &str) -> Option<&'static str> {
        None
    }

    /// Takes down what the rules find in the message, whether or not it will be answered.
    fn note_message<'a>(&'a mut self, _: &'a Heard, _: &'a dyn Services) -> Fallible<'a, ()> {
        Box::pin(async { Ok(()) })
    }

    /// What is done in place of asking the model, if anything. It stores nothing.
    fn referral(&self, heard: &Heard, _: &dyn Services) -> Option<Referral> {
        heard.concern.map(|concern| Referral::ToOwner(medicine::reason(concern)))
    }

    /// A request for the model to fill in a form from the message.
    fn form(&self, _: &Heard, _: &dyn Services) -> Option<Request> {
        None
    }

    /// Takes down the model's answer to [`Self::form`], which is empty if it gave none.
    fn note_form<'a>(&'a mut self, _: &'a Heard, _answer: &'a str, _: &'a dyn Services) -> Fallible<'a, ()> {
        Box::pin(async { Ok(()) })
    }

    fn manner(&self) -> Manner {
        Manner::default()
    }

    /// Gathers what the reply needs. It stores nothing.
    fn prepare<'a>(&'a mut self, _: &'a Conversation, _: &'a dyn Services) -> LocalFuture<'a, ()> {
        Box::pin(async {})
    }

    /// What goes before the owner's prompt, and in place of the default one.
    fn persona(&self) -> &'static str {
        ""
    }

    /// What ends the system message. It should seldom change, since the server's cache is lost when it does.
    fn background(&self) -> String {
        String::new()
    }

    /// What goes before the message, each with the name of its section. `window` is the history in the prompt.
    fn extras(&self, _: &Scene, _window: &[Message]) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// What goes after the message, given the flaws of style in this turn's rejected drafts.
    fn hint(&self, scene: &Scene, rejected: &[Flaw]) -> Option<String> {
        vary::explaining_hint(scene, rejected)
    }

    fn tools(&self, _message: &str, _: Level) -> Vec<Tool> {
        Vec::new()
    }

    /// Runs one of [`Self::tools`]. The model is shown the error.
    fn run<'a>(&'a mut self, _: &'a Call, _: &'a Conversation, _: &'a dyn Services) -> Fallible<'a, Value> {
        Box::pin(async { Err(NoSuchTool.into()) })
    }

    /// By default a draft claims no licence, advises on no medicine and states only what the owner supplied. A profile
    /// with checks of its own lists those of these guards that it keeps.
    fn checks(&self, stage: Stage) -> Checks<'_> {
        const GUARDS: &[Rule] = &[guards::claims_licence, medicine::no_advice, guards::unsupported];
        unbound(if stage == Stage::Guards { GUARDS } else { &[] })
    }

    /// What the reply rests on, for the `sources` event.
    fn sources(&self, _reply: &str) -> Vec<Source> {
        Vec::new()
    }

    /// Moves the profile's working state in the tracker on past a reply.
    fn record(&mut self, _message: &str, _reply: &str, _: &mut Tracker) {}
}

/// A message that the checks have read.
pub struct Heard<'a> {
    pub message: &'a str,
    /// Oldest first, without `message` and without what is withheld.
    pub history: &'a [Message],
    pub concern: Option<Concern>,
}

/// An answer that no model writes.
pub enum Referral {
    /// Only the owner answers.
    ToOwner(Reason),
    /// These words go out, and the owner is told why.
    Elsewhere(Reason, String),
    /// These words settle it.
    Answered(String),
    /// It can be answered once the owner has done what the reason says.
    Later(Reason),
}

pub struct Conversation<'a> {
    pub message: &'a str,
    /// Oldest first, without `message`.
    pub history: &'a [Message],
    /// The owner's notes and the facts about the contact, as lines.
    pub about: &'a [String],
    pub tracker: &'a Tracker,
}

/// All of it concerns the contact being answered. Nobody else's records are within reach.
pub trait Services {
    fn settings(&self) -> Rc<Settings>;
    fn now(&self) -> Millis;
    fn warn(&self, warning: String);
    /// Whether text that dates from then must stay out of prompts.
    fn withholds(&self, text: &str, timestamp: Millis) -> bool;
    /// Messages of this chat that are older than its history.
    fn search_archive<'a>(&'a self, query: &'a str) -> LocalFuture<'a, Vec<Message>>;
    /// The host's list, or what its search finds.
    fn papers<'a>(&'a self, query: &'a str) -> Fallible<'a, Rc<Value>>;
    /// The status and body. Status 0 stands for a request that got no response.
    fn get<'a>(&'a self, url: &'a str) -> LocalFuture<'a, (u16, String)>;
    fn books(&self) -> (Casebook, FactBook);
    fn save_books<'a>(&'a self, cases: &'a Casebook, facts: &'a FactBook) -> Fallible<'a, ()>;
}
