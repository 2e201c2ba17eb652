//! What a draft may rest on, and what it must not give away.

use super::context::Context;
use crate::draft::ground::{self, Support};
use crate::draft::private::{Private, Secrecy};
use crate::facts::book::FactSource;
use crate::memory::{Message, Speaker, history};
use crate::settings::own_prompt;
use crate::time::{DAY, Millis};
use crate::tools::CallRecord;

/// What the owner wrote longer ago than this may no longer be true.
const CURRENT: Millis = 7 * DAY;

/// The owner supplies their knowledge, what they wrote in this chat themselves, and what their tools return.
pub(super) fn support(context: &Context, calls: &[CallRecord]) -> Support {
    let found = calls.iter().filter_map(|call| Some(ground::supplied_by_tool(&call.arguments, call.result.as_ref()?)));
    let texts = context.own_words.iter().cloned().chain(found).collect();
    Support { extract: context.extract.clone(), texts, is_trade: context.is_trade, now: context.now }
}

/// The whole messages of which the owner's lines are the starts, unless they are old, imported or of another conversation.
pub(super) fn own_words(lines: &[Message], history: &[Message], now: Millis) -> Vec<String> {
    let whole = |line: &Message| {
        let is_it = |sent: &&Message| {
            let is_same = sent.text.trim() == line.text
                || (sent.timestamp == line.timestamp && sent.text.trim().starts_with(&line.text));
            sent.from == Speaker::Me && is_same
        };
        history.iter().rfind(is_it).map(|sent| sent.text.clone())
    };
    lines.iter().filter(|line| now - line.timestamp < CURRENT).filter_map(whole).collect()
}

/// The texts in the prompt that are not for the contact.
pub(super) fn private(context: &Context) -> Vec<Private> {
    // A patient's or a client's notes are what the advice is fitted to.
    let advises = context.profile.manner().advises;
    let (of_notes, of_facts) =
        if advises { (Secrecy::Background, Secrecy::Background) } else { (Secrecy::Note, Secrecy::Secret) };
    let notes =
        [&context.known.notes.notes].into_iter().chain(&context.known.notes.facts).map(|text| (text.clone(), of_notes));
    let facts = context.known.facts.iter().filter_map(|fact| match (fact.sensitive, fact.source) {
        (true, _) => Some((fact.value.clone(), of_facts)),
        (false, FactSource::Owner) => Some((fact.value.clone(), Secrecy::Background)),
        (false, _) => None,
    });
    let own = own_prompt(&context.settings.system_prompt).to_owned();
    let prompts = [(own, Secrecy::Instruction), (context.system_prompt(), Secrecy::Ours)];
    notes.chain(facts).chain(prompts).map(|(text, secrecy)| Private { text, secrecy }).collect()
}

/// What the contact knows already, or may be told.
pub(super) fn told(context: &Context, support: &Support) -> String {
    let quotes = context.known.facts.iter().filter_map(|fact| fact.quote.clone());
    let mut told =
        vec![context.message.clone(), history::joined(context.split().1), history::joined(&context.recalled)];
    told.extend(
        quotes.chain(support.texts.iter().cloned()).chain(support.extract.statements().iter().map(|it| it.line())),
    );
    told.join("\n")
}
