//! Who uses what kubelore has created, and when that is deleted.

mod ledger;
mod teardown;
pub mod warm;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

#[cfg(test)]
pub use self::ledger::tests::ready;
pub use self::ledger::{Entry, LINGER, Ledger, Lifetime, Ready, Record};
pub use self::teardown::sweep;
use crate::host::lock::{Lock, Mode};
use crate::model::INTERRUPTED;

/// The use of an entry of the ledger, which keeps it from being deleted.
pub struct Lease {
    pub entry: Entry,
    lock: Mutex<Option<Lock>>,
    discarded: AtomicBool,
}

/// Does `work`, or drops it when `cancel` fires.
pub async fn unless<T>(cancel: &CancellationToken, work: impl Future<Output = Result<T>>) -> Result<T> {
    cancel.run_until_cancelled(Box::pin(work)).await.context(INTERRUPTED)?
}

impl Lease {
    pub fn new(entry: Entry, lock: Lock) -> Self {
        Self { entry, lock: Mutex::new(Some(lock)), discarded: false.into() }
    }

    /// Does `work`. If that fails or is cancelled, the lease has ended by the time this returns.
    pub async fn or_end<T>(
        &self,
        cancel: &CancellationToken,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let error = match unless(cancel, work).await {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        self.end().await.map_err(|also| anyhow!("{error:#}\nand then: {also:#}")).and(Err(error))
    }

    /// Keeps a shared cluster from being deleted for as long as this process lives.
    pub async fn hold_until_exit(&self) -> Result<()> {
        static HELD: Mutex<BTreeMap<String, Option<Lock>>> = Mutex::new(BTreeMap::new());
        let ledger = Ledger::of(&self.entry).await?;
        if self.entry.read()?.lifetime == Lifetime::Shared {
            HELD.lock().insert(self.entry.name.clone(), ledger.lease(&self.entry, Mode::Shared)?);
        }
        Ok(())
    }

    /// Even if it is warm, it is deleted when its last user has left.
    pub fn discard(&self) {
        self.discarded.store(true, Ordering::Relaxed);
    }

    pub fn is_discarded(&self) -> bool {
        self.discarded.load(Ordering::Relaxed)
    }

    /// Keeps further runs off it, without deleting what a person may have put in it. Says whether it will stay.
    pub async fn retire(&self) -> Result<bool> {
        self.entry.update(|record| record.retired = true).await?;
        Ok(self.entry.read()?.lifetime == Lifetime::Warm)
    }

    /// Deletes the entry, unless it is meant to stay.
    pub async fn end(&self) -> Result<()> {
        let Some(lock) = self.lock.lock().take() else { return Ok(()) };
        let marked = if self.is_discarded() {
            self.entry.update(|record| record.discarded = true).await
        } else {
            Ok(())
        };
        teardown::leave(&self.entry, lock).await.and(marked)
    }
}
