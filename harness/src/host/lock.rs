//! File locks, which the system frees when their process dies.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::model::EventSink;

/// A shorter wait is not worth a word.
const QUIET: Duration = Duration::from_secs(2);

static HELD: AtomicUsize = AtomicUsize::new(0);

/// Whether this process may have something to clean up, all of which it does under a lock, or a file to write.
pub fn is_any_held() -> bool {
    HELD.load(Ordering::Relaxed) > 0
}

/// While there is one, the process has work to finish, even after a signal.
#[derive(Debug)]
pub struct Unfinished(());

impl Default for Unfinished {
    fn default() -> Self {
        HELD.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        HELD.fetch_sub(1, Ordering::Relaxed);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Shared,
    Exclusive,
}

#[derive(Debug)]
pub struct Lock {
    file: File,
    _work: Unfinished,
}

impl Lock {
    /// Takes the lock if nobody is in the way, creating the file if need be.
    pub fn try_take(path: &Path, mode: Mode) -> Result<Option<Self>> {
        let take = || -> io::Result<_> {
            let file = File::options().create(true).append(true).open(path)?;
            match if mode == Mode::Shared { file.try_lock_shared() } else { file.try_lock() } {
                Ok(()) => Ok(Some(Self { file, _work: Unfinished::default() })),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(error)) => Err(error),
            }
        };
        take().with_context(|| format!("cannot lock {}", path.display()))
    }

    /// Takes the lock on a file that this process has just named, so that nobody else can have it.
    pub fn take_new(path: &Path) -> Result<Self> {
        Self::try_take(path, Mode::Exclusive)?.with_context(|| format!("{} is in use", path.display()))
    }

    /// Waits for the lock, and signs it for whoever waits next.
    pub async fn take(path: &Path, wait: &Wait<'_>) -> Result<Self> {
        let lock = Self::take_as(path, Mode::Exclusive, wait, || Vec::from_iter(signature(path))).await?;
        lock.sign(wait.who);
        Ok(lock)
    }

    /// It polls, since a thread blocked in `flock` could not be cancelled.
    pub async fn take_as(
        path: &Path,
        mode: Mode,
        wait: &Wait<'_>,
        holders: impl Fn() -> Vec<String>,
    ) -> Result<Self> {
        let mut quiet_until = Some(Instant::now() + QUIET);
        loop {
            if let Some(lock) = Self::try_take(path, mode)? {
                return Ok(lock);
            }
            if quiet_until.take_if(|end| *end <= Instant::now()).is_some() {
                let holders = Some(holders().join("; ")).filter(|all| !all.is_empty());
                let holders =
                    holders.unwrap_or_else(|| format!("the process that has locked {}", path.display()));
                wait.events.notice(format!("{} waits for {}, held by {holders}", wait.who, wait.what));
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// A courtesy, which a full disk must not turn into a fault.
    pub fn sign(&self, who: &str) {
        self.file.set_len(0).and_then(|()| write!(&self.file, "process {} ({who})", std::process::id())).ok();
    }

    pub fn append(&self, line: &str) -> io::Result<()> {
        (&self.file).write_all(format!("{line}\n").as_bytes())
    }
}

/// What to say if a lock is long in coming.
pub struct Wait<'a> {
    pub who: &'a str,
    pub what: &'a str,
    pub events: &'a EventSink,
}

/// Who signed it last.
pub fn signature(path: &Path) -> Option<String> {
    std::fs::read_to_string(path).ok().filter(|text| !text.is_empty())
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is starting still shares the descriptor.
        // If this fails, closing frees the lock a moment later.
        self.file.unlock().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_long_wait_says_what_it_is_for_and_who_is_in_the_way() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let first = Wait { who: "a::first", what: "", events: &EventSink::new(|event| panic!("{event:?}")) };
        let held = std::sync::Mutex::new(Some(Lock::take(file.path(), &first).await.unwrap()));
        let events = &EventSink::new(move |event| {
            let crate::model::Event::Notice(text) = event else { panic!("{event:?}") };
            let holder = format!("process {} (a::first)", std::process::id());
            assert_eq!(text, format!("a::second waits for the lock `port`, held by {holder}"));
            held.lock().unwrap().take();
        });
        Lock::take(file.path(), &Wait { who: "a::second", what: "the lock `port`", events }).await.unwrap();
    }
}
