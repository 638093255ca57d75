//! `locks` and `alone` between processes that share a cluster.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::runner::Runner;
use super::tidy;
use crate::host::home;
use crate::host::lock::{Lock, Mode, Wait, signature};
use crate::spec::Needs;

/// The right to run, until it is dropped.
pub struct Permit {
    _locks: Vec<Lock>,
    _cluster: ClusterLock,
}

impl Permit {
    /// Locks are taken in one order, so that no two processes wait for each other.
    pub async fn take(runner: &Runner, id: &str, needs: &Needs) -> Result<Self> {
        let (mut locks, events) = (Vec::new(), &runner.control.events);
        for name in &needs.locks {
            let path = runner.cluster.state_dir().join(format!("lock-{}", home::short_hash(name)));
            let wait = Wait { who: id, what: &format!("the lock `{name}`"), events };
            locks.push(Lock::take(&path, &wait).await?);
        }
        let mode = if needs.alone { Mode::Exclusive } else { Mode::Shared };
        loop {
            let cluster = ClusterLock::enter(runner, id, mode).await?;
            if !tidy::is_owed(runner) {
                return Ok(Self { _locks: locks, _cluster: cluster });
            }
            // A process died in an `alone` case.
            drop(cluster);
            let _cluster = ClusterLock::enter(runner, id, Mode::Exclusive).await?;
            tidy::put_back(runner).await?;
        }
    }
}

/// A case's presence on the cluster. Many can share its lock, so each signs a note of its own.
struct ClusterLock {
    note: PathBuf,
    _locks: [Lock; 2],
}

impl ClusterLock {
    /// Whoever waits holds the gate, so a stream of shared permits cannot starve an exclusive one.
    async fn enter(runner: &Runner, who: &str, mode: Mode) -> Result<Self> {
        let (dir, events) = (runner.cluster.state_dir(), &runner.control.events);
        let notes = dir.join("running");
        home::private_dir(&notes)?;
        let wait = Wait { who, what: "the first place in the queue for the cluster", events };
        let _gate = Lock::take(&dir.join("gate.lock"), &wait).await?;
        let what = if mode == Mode::Exclusive { "the cluster, to run alone" } else { "the cluster" };
        let wait = Wait { what, ..wait };
        let cluster = Lock::take_as(&dir.join("floor.lock"), mode, &wait, || running(&notes)).await?;
        let note = notes.join(home::random_hex(12));
        let signed = Lock::take_new(&note)?;
        signed.sign(who);
        Ok(Self { note, _locks: [cluster, signed] })
    }
}

impl Drop for ClusterLock {
    fn drop(&mut self) {
        // One that stays is unlocked, and so counts for nothing.
        std::fs::remove_file(&self.note).ok();
    }
}

fn running(notes: &Path) -> Vec<String> {
    let is_live = |note: &PathBuf| matches!(Lock::try_take(note, Mode::Shared), Ok(None));
    home::children(notes).into_iter().filter(is_live).filter_map(|note| signature(&note)).collect()
}
