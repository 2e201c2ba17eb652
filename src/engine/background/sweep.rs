//! Deletes from the records what may not be kept: expired messages, and the codes that an earlier release stored.

use crate::contact::{Chat, Summary, Waiting};
use crate::engine::facts::Facts;
use crate::engine::shared::Shared;
use crate::facts::book::FactBook;
use crate::facts::vault::VaultState;
use crate::port::{ArchiveAsk, Ask, AskError, NEVER};
use crate::profile::Casebook;
use crate::store::{Kind, Record, page_number};
use crate::time::Millis;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// So many contacts are swept between two rests. At full speed, a large store's sweep slows every reply, and leaves the
/// browser no idle time in which to collect its garbage.
const AT_ONCE: usize = 25;
const REST: Millis = 100;
/// A store with fewer contacts and messages is swept in no time, so every load does it and writes nothing.
const WORTH_A_NOTE: usize = 200;
const ID: &str = "codes";

/// Whether all that was stored before codes were masked has been read through.
#[derive(Default, Serialize, Deserialize)]
struct Swept(bool);

impl Record for Swept {
    const KIND: Kind = Kind("swept");
}

pub async fn keep_sweeping(shared: &Shared, facts: &Facts) {
    shared.port.wait(NEVER, || shared.store.progress.is_in_force().then_some(())).await;
    if !shared.store.get::<Swept>(ID).0 {
        // The brain is ready before the first sweep begins.
        shared.pause().await;
        let contacts = sweep_records(shared, facts).await;
        // If the archive could not be read, the next load tries again.
        if sweep_archive(shared).await.is_ok_and(|messages| contacts + messages >= WORTH_A_NOTE) {
            shared.keep(ID, &Swept(true));
        }
    }
    let mut swept_before = 0;
    loop {
        shared.port.wait(NEVER, || (shared.expiry.get() != swept_before).then_some(())).await;
        swept_before = shared.expiry.get();
        if swept_before > 0 {
            sweep_records(shared, facts).await;
        }
    }
}

/// Gives the number of contacts.
async fn sweep_records(shared: &Shared, facts: &Facts) -> usize {
    let kinds = [Chat::KIND, Summary::KIND, Waiting::KIND, FactBook::KIND, Casebook::KIND];
    let mut contacts = BTreeSet::new();
    let ids = kinds.into_iter().flat_map(|kind| shared.store.ids(kind));
    shared.in_steps(ids, |id| _ = contacts.insert((page_number(&id), id))).await;
    for (done, (_, contact)) in contacts.iter().enumerate() {
        rest_if_due(shared, done).await;
        shared.tidy_records(contact);
        if facts.vault_state() == VaultState::Unlocked {
            let _tried_again_at_the_next_unlock = facts.tidy_secrets(contact).await;
        }
    }
    contacts.len()
}

/// The archive rewrites a chat in which it comes upon a code, so reading each is enough. Gives the number of messages.
async fn sweep_archive(shared: &Shared) -> Result<usize, AskError> {
    let names = shared.port.ask(Ask::Archive(ArchiveAsk::Contacts)).value(NEVER).await?;
    let names = names.as_array().map_or(&[][..], Vec::as_slice);
    let mut count = 0;
    for (done, contact) in names.iter().filter_map(|name| name.as_str()).enumerate() {
        rest_if_due(shared, done).await;
        let read = shared.port.ask(Ask::Archive(ArchiveAsk::Messages { contact: contact.into() }));
        count += read.messages(NEVER).await.map_or(0, |messages| messages.len());
    }
    Ok(count)
}

async fn rest_if_due(shared: &Shared, done: usize) {
    if done > 0 && done.is_multiple_of(AT_ONCE) {
        shared.port.sleep_until(shared.after(REST)).await;
    }
}
