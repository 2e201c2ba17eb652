//! Changing records, waiting for them to be stored, and the task that stores them.

use super::Shared;
use crate::json::Value;
use crate::port::{Ask, NEVER, PortAnswer};
use crate::store::{Author, Record, StorageStatus, StoreError, StoreRequest};
use crate::time::{Millis, SECOND};

/// The working state of a reply is in the journal, so its commit can wait until the reply is out of the way.
const GATHER: Millis = 50;
const FIRST_RETRY: Millis = SECOND / 2;
const LAST_RETRY: Millis = 8 * SECOND;
/// How long a decision waits for the database, when the journal has its changes already.
const DURABLE_PATIENCE: Millis = 2 * SECOND;
const CATCH_UP_PATIENCE: Millis = 5 * SECOND;
const FLUSH_PATIENCE: Millis = 15 * SECOND;
const ITEMS_AT_ONCE: usize = 250;

impl Shared {
    /// Saves something that the brain worked out. It takes effect even if it cannot be stored yet.
    pub(in crate::engine) fn keep<R: Record>(&self, id: &str, record: &R) {
        let _always_ok = self.store.save(id, record, Author::Brain, self.now());
    }

    /// Changes a record. What another tab changes in it meanwhile is kept too.
    pub fn update<R: Record, T>(&self, id: &str, change: impl FnOnce(&mut R) -> T) -> T {
        let mut record = self.store.get(id);
        let result = change(&mut record);
        self.keep(id, &record);
        result
    }

    /// Stores all that `writes` changes in one transaction.
    pub(in crate::engine) fn transact(&self, writes: impl FnOnce()) {
        let _always_ok = self.store.transact::<StoreError>(|| {
            writes();
            Ok(())
        });
    }

    /// Saves a change that the owner made, or says why it could not be.
    pub(in crate::engine) fn save<R: Record>(&self, id: &str, record: &R) -> Result<(), StoreError> {
        self.store.save(id, record, Author::Owner, self.now())?;
        self.events.changed();
        Ok(())
    }

    /// Waits until the settings, mutes and inbox as they are now would outlast the page.
    pub async fn durable(&self) -> Result<(), StoreError> {
        let stored = self.on_disk().await;
        if self.store.has_vital_at_risk() { stored } else { Ok(()) }
    }

    /// Waits a short while for all changes so far to be where a browser that is killed still has them.
    pub(in crate::engine) async fn on_disk(&self) -> Result<(), StoreError> {
        let deadline = if self.store.has_vital_at_risk() { NEVER } else { self.after(DURABLE_PATIENCE) };
        self.stored_by(deadline).await
    }

    /// Waits until all changes so far are stored, and what they replaced is gone. After a failure they are tried again.
    pub async fn stored(&self) -> Result<(), StoreError> {
        // With no storage at all, memory is the only place that there is.
        self.stored_by(NEVER).await.or_else(|error| if self.store.is_available() { Err(error) } else { Ok(()) })
    }

    async fn stored_by(&self, deadline: Millis) -> Result<(), StoreError> {
        let (store, last) = (&self.store, self.store.last_change());
        if !store.has_pending(last) {
            return Ok(());
        }
        let failures = store.progress.failures.get();
        store.progress.is_urgent.set(true);
        self.port.nudge();
        let is_over = || !store.has_pending(last) || store.progress.failures.get() != failures || self.is_destroyed();
        self.port.wait(deadline, || is_over().then_some(())).await;
        if store.has_pending(last) { Err(store.progress.error().unwrap_or(StoreError::Stalled)) } else { Ok(()) }
    }

    /// Waits until what is stored has been read and its settings are in force, or until that has failed.
    pub async fn opened(&self) {
        let progress = &self.store.progress;
        let is_over = || progress.is_in_force() || progress.failures.get() > 0 || self.is_destroyed();
        self.port.wait(NEVER, || is_over().then_some(())).await;
    }

    pub fn hear_other_tab(&self) {
        self.store.progress.hear_other_tab();
    }

    /// Waits for what other tabs have written.
    pub async fn catch_up(&self) {
        self.store.refresh();
        let (progress, heard) = (&self.store.progress, self.store.progress.heard.get());
        let is_over = || !progress.is_behind() || progress.followed.get() >= heard || progress.is_overdue.get();
        if self.port.wait(self.after(CATCH_UP_PATIENCE), || is_over().then_some(())).await.is_none() {
            progress.is_overdue.set(true);
        }
    }

    /// Lets the page run, in the middle of long work.
    pub async fn pause(&self) {
        self.port.ask(Ask::Pause).next(NEVER).await;
    }

    /// Visits every item, and lets the page run now and then.
    pub(in crate::engine) async fn in_steps<T>(&self, items: impl Iterator<Item = T>, mut visit: impl FnMut(T)) {
        for (done, item) in items.enumerate() {
            visit(item);
            if (done + 1).is_multiple_of(ITEMS_AT_ONCE) {
                self.pause().await;
            }
        }
    }

    pub fn storage_status(&self) -> StorageStatus {
        self.store.status()
    }

    /// Runs for as long as the brain does, and then until its last changes are stored.
    pub(super) async fn keep_storing(&self) {
        let (store, progress) = (&self.store, &self.store.progress);
        let mut retry = FIRST_RETRY;
        loop {
            let has_work = || progress.is_behind() || store.has_pending(u64::MAX) || store.has_moved();
            self.port.wait(NEVER, || (has_work() || self.is_destroyed()).then_some(())).await;
            let deadline = match progress.error() {
                Some(StoreError::Absent) if !progress.uses_database() => NEVER,
                Some(_) => self.after(retry),
                None if progress.is_behind() => 0,
                None => self.after(GATHER),
            };
            let heard = progress.heard.get();
            let is_due = || progress.is_urgent.take() || progress.heard.get() != heard || self.is_destroyed();
            self.port.wait(deadline, || is_due().then_some(())).await;
            if !progress.uses_database() {
                self.write_and_flush().await.map_or_else(|error| store.fail(error), |()| progress.succeed());
            } else if has_work() {
                self.exchange().await.map_or_else(|error| store.fail(error), |()| progress.succeed());
            }
            retry = if progress.error().is_some() { LAST_RETRY.min(retry * 2) } else { FIRST_RETRY };
            if self.is_destroyed() && (!has_work() || progress.error().is_some()) {
                self.port.tell(Ask::Database(StoreRequest::Close));
                return;
            }
        }
    }

    /// Without a database, writes what is left over, and waits for a storage that writes behind.
    async fn write_and_flush(&self) -> Result<(), StoreError> {
        let (written, last) = (self.store.retry_without_database(), self.store.last_change());
        if self.store.awaits_flush(last) {
            self.ask_storage(Ask::Flush, self.after(FLUSH_PATIENCE)).await?;
        }
        written.map(|()| self.store.progress.flushed.set(last))
    }

    /// Reads what is new, and commits all that waits.
    async fn exchange(&self) -> Result<(), StoreError> {
        let (store, last) = (&self.store, self.store.last_change());
        let mut is_outdated = false;
        loop {
            if is_outdated || store.progress.is_behind() || store.has_moved() {
                let was_loaded = store.progress.is_loaded();
                self.read(was_loaded.then(|| store.moved_pages())).await?;
                store.retire_moved();
                if !was_loaded {
                    self.finish_migration().await;
                }
            }
            let is_due = store.has_pending(last) || store.is_migrating();
            let Some(prepared) = is_due.then(|| store.prepare()).flatten() else { return Ok(()) };
            is_outdated = self.ask_database(StoreRequest::Write(prepared.commit.clone())).await? != true;
            if !is_outdated {
                store.committed(prepared);
            }
        }
    }

    async fn read(&self, mut pages: Option<Vec<String>>) -> Result<(), StoreError> {
        loop {
            let heard = self.store.progress.heard.get();
            let answer = self.ask_database(StoreRequest::Read(pages.clone())).await?;
            let Some(StoreRequest::Read(more)) = self.store.follow(pages.as_deref(), &answer)? else {
                self.store.progress.followed.set(heard);
                return Ok(());
            };
            pages = more;
        }
    }

    async fn ask_database(&self, request: StoreRequest) -> Result<Value, StoreError> {
        self.ask_storage(Ask::Database(request), NEVER).await
    }

    async fn ask_storage(&self, ask: Ask, deadline: Millis) -> Result<Value, StoreError> {
        match self.port.ask(ask).next(deadline).await {
            Some(PortAnswer::Stored(result)) => result,
            _ => Err(StoreError::Stalled),
        }
    }
}
