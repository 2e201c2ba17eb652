//! What a check is.

use super::edit::Draft;
use super::flaw::Flaw;
use super::scene::Scene;
use crate::code::Reason;
use std::pin::Pin;

pub type LocalFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

pub enum Verdict {
    Keep,
    /// This is the text without the flaw, if it had it. Where no word is left, the draft is rejected.
    Repair(Flaw, String),
    /// This text goes out in its place, through no fault of the draft's.
    Amend(String),
    /// Worth another try, but better than silence.
    Doubt(Flaw),
    Reject(Flaw),
    /// The draft waits for the model, and is rejected on a yes.
    Ask(DraftQuestion),
}

impl Verdict {
    pub fn reject_if(is_flawed: bool, flaw: Flaw) -> Self {
        if is_flawed { Self::Reject(flaw) } else { Self::Keep }
    }
}

/// Where in the order of checks a profile's own ones run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Cuts of what the profile does not say.
    Content,
    /// Cuts for length, once all that repeats has gone.
    Length,
    /// Fixed lines that go with the reply.
    Additions,
    /// What is never sent. These also see a draft that an earlier check rejected, and they change nothing.
    Guards,
    /// Changes of spelling alone, since no guard sees them.
    Voice,
}

/// A check that needs nothing but the scene.
pub type Rule = fn(&Draft, &Scene) -> Verdict;

pub type Check<'a> = dyn Fn(&Draft, &Scene) -> Verdict + 'a;
pub type Checks<'a> = Vec<Box<Check<'a>>>;

pub fn unbound(rules: &[Rule]) -> Checks<'static> {
    rules.iter().map(|&rule| Box::new(rule) as Box<Check>).collect()
}

/// Checks that read a profile's state.
pub fn bind<'a, T>(state: &'a T, methods: &[fn(&T, &Draft, &Scene) -> Verdict]) -> Checks<'a> {
    methods
        .iter()
        .map(|&method| Box::new(move |draft: &Draft, scene: &Scene| method(state, draft, scene)) as _)
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QuestionKind {
    Agrees,
    Invents,
    ClaimsHuman,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DraftQuestion {
    pub kind: QuestionKind,
    /// The contact's unanswered lines, ending on the message.
    pub asked: String,
    /// For `Invents`, only the sentences that state something.
    pub draft: String,
    /// For `Invents`, what the owner supplied.
    pub supplied: String,
    /// For `Invents`: the draft is no invention if it answers a question that anyone could.
    pub may_be_general: bool,
}

/// A model that is trusted to answer questions about a draft.
pub trait Judge {
    fn ask<'a>(&'a mut self, question: &'a DraftQuestion) -> LocalFuture<'a, Result<bool, Reason>>;
}
