//! `locks` and `alone` between processes that share a cluster.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use anyhow::Result;
use tokio::sync::Mutex;

use super::runner::Runner;
use super::tidy;
use crate::host::home;
use crate::host::lock::{Lock, Mode, Wait, signature};
use crate::spec::Needs;

const NOTES: &str = "running";

/// The right to run, until it is dropped.
pub struct Permit {
    _locks: Vec<Lock>,
    cluster: ClusterLock,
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
                return Ok(Self { _locks: locks, cluster });
            }
            // A process died in an `alone` case.
            drop(cluster);
            let _cluster = ClusterLock::enter(runner, id, Mode::Exclusive).await?;
            tidy::put_back(runner).await?;
        }
    }

    /// A test in Rust may hold one while it asks for another. So only the first of a process queues: a later one
    /// would wait behind an `alone` case that waits for the first.
    pub async fn for_visit(runner: &Runner, id: &str) -> Result<Self> {
        static HELD: Mutex<BTreeMap<PathBuf, Weak<Lock>>> = Mutex::const_new(BTreeMap::new());
        let mut by_cluster = HELD.lock().await;
        let held = by_cluster.entry(runner.cluster.state_dir().to_owned()).or_default();
        let permit = match held.upgrade() {
            Some(floor) => Self { _locks: Vec::new(), cluster: ClusterLock::sign(runner, id, floor)? },
            None => Self::take(runner, id, &Needs::default()).await?,
        };
        *held = Arc::downgrade(&permit.cluster.floor);
        Ok(permit)
    }
}

/// A case's presence on the cluster. Many can share its lock, so each signs a note of its own.
struct ClusterLock {
    note: PathBuf,
    floor: Arc<Lock>,
    _signed: Lock,
}

impl ClusterLock {
    /// Whoever waits holds the gate, so a stream of shared permits cannot starve an exclusive one.
    async fn enter(runner: &Runner, who: &str, mode: Mode) -> Result<Self> {
        let (dir, events) = (runner.cluster.state_dir(), &runner.control.events);
        let wait = Wait { who, what: "the first place in the queue for the cluster", events };
        let _gate = Lock::take(&dir.join("gate.lock"), &wait).await?;
        let what = if mode == Mode::Exclusive { "the cluster, to run alone" } else { "the cluster" };
        let wait = Wait { what, ..wait };
        let floor = Lock::take_as(&dir.join("floor.lock"), mode, &wait, || running(&dir.join(NOTES))).await?;
        Self::sign(runner, who, Arc::new(floor))
    }

    fn sign(runner: &Runner, who: &str, floor: Arc<Lock>) -> Result<Self> {
        let notes = runner.cluster.state_dir().join(NOTES);
        home::private_dir(&notes)?;
        let note = notes.join(home::random_hex(12));
        let signed = Lock::take_new(&note)?;
        signed.sign(who);
        Ok(Self { note, floor, _signed: signed })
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
