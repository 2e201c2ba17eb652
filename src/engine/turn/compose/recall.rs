//! Picks the old messages that a prompt is reminded of.

use super::context::Context;
use crate::engine::shared::Shared;
use crate::memory::Message;
use crate::port::{ArchiveAsk, Ask};
use crate::time::{Millis, SECOND};

/// A reply does not wait longer than this for the archive, which may still be loading a long chat.
const RECALL_PATIENCE: Millis = 3 * SECOND;

/// `exclude` starts as the working context of the contact's other conversations, which must not cross over.
pub(super) async fn recall(
    shared: &Shared,
    contact: &str,
    context: &Context,
    mut exclude: Vec<String>,
) -> Vec<Message> {
    if !context.settings.recall_enabled || !context.settings.context_history_enabled {
        return Vec::new();
    }
    exclude.extend(context.split().1.iter().map(|message| message.text.clone()));
    exclude.push(context.message.clone());
    let lines: Vec<String> = exclude.iter().flat_map(|text| text.lines().take(50)).map(str::to_owned).collect();
    exclude.extend(lines);
    let ask = ArchiveAsk::Relevant { contact: contact.into(), message: context.message.clone(), exclude };
    let mut recalled =
        shared.port.ask(Ask::Archive(ask)).messages(shared.after(RECALL_PATIENCE)).await.unwrap_or_default();
    // What a fact quotes whole is in the prompt already.
    let is_covered =
        |old: &Message| context.known.facts.iter().any(|fact| fact.quote.as_deref() == Some(old.text.trim()));
    recalled.retain(|old| !context.standing.hides(old.timestamp) && !is_covered(old));
    recalled
}
