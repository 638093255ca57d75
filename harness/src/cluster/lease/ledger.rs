//! The record of what kubelore has created, shared by all its processes.
//!
//! An entry is a folder. Whoever uses the entry holds a shared lock on its `lease` file, so an entry that can be
//! locked exclusively has no living user. Entries are added, claimed and changed only under the ledger's own lock.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::cluster::engine::{Engine, Image};
use crate::host::lock::{Lock, Mode, Wait};
use crate::host::process::Exec;
use crate::host::{home, output};
use crate::model::{ClusterSettings, ProviderName};

/// How long a shared cluster waits for its next user.
pub const LINGER: Duration = Duration::from_secs(20);

/// How long a new cluster lives. One that is joined lives by the longer of its own and the request's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lifetime {
    /// Private to this process, and deleted by `release`.
    #[default]
    Run,
    /// Open to other processes, and deleted soon after the last has left.
    Shared,
    /// Open to other processes, until `kubelore cluster down`.
    Warm,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub provider: ProviderName,
    pub lifetime: Lifetime,
    /// The version that was asked for; once the cluster is ready, the server's.
    pub version: String,
    pub workers: u8,
    #[serde(default)]
    pub settings: ClusterSettings,
    /// Absent as long as nothing exists outside the entry's folder.
    pub engine: Option<Engine>,
    pub ready: Option<Ready>,
    /// Nobody may join it, and its last user deletes it.
    pub discarded: bool,
    /// Nobody may join it, since it is upgraded or broken. It may hold the work of a person, so it stays as long as it was meant to.
    #[serde(default)]
    pub retired: bool,
    pub last_used: Option<SystemTime>,
}

/// What is known of a cluster once it works.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ready {
    pub image: Image,
    pub registry_port: u16,
    /// Why its nodes cannot have block volumes.
    pub no_disk: Option<String>,
    /// Whether its audit log can be read. A cluster of an earlier release does not say, and has no disks for its claims.
    pub has_audit: Option<bool>,
}

impl Record {
    /// Whether it is to be deleted if it has no user.
    pub fn is_spent(&self) -> bool {
        let idle = self.last_used.and_then(|time| time.elapsed().ok()).unwrap_or(Duration::MAX);
        self.discarded
            || self.ready.is_none()
            || match self.lifetime {
                Lifetime::Run => true,
                Lifetime::Shared => idle >= LINGER,
                Lifetime::Warm => false,
            }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The name of its network, and the start of the names of its containers.
    pub name: String,
    pub dir: PathBuf,
}

impl Entry {
    pub fn at(dir: PathBuf) -> Self {
        Self { name: home::file_name(&dir), dir }
    }

    pub fn read(&self) -> Result<Record> {
        let path = self.dir.join("record.json");
        let read = || match fs::read(&path) {
            // Its process died between making the folder and writing the record, so it made nothing else.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Record::default()),
            bytes => anyhow::Ok(serde_json::from_slice(&bytes?)?),
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Changes the record, under the ledger's lock.
    pub async fn update(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        Ledger::of(self).await?.update(self, change)
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.dir.join("kubeconfig")
    }

    /// A container of this entry, such as that of the node `worker2`.
    pub fn container(&self, part: &str) -> String {
        format!("{}-{part}", self.name)
    }

    /// The start of a command that runs a container to take something out of an image.
    pub fn reader(&self, engine: &Engine) -> Exec {
        engine.command(["run", "--rm", "--name", &self.container(&format!("read-{}", home::random_hex(6)))])
    }

    /// Whether a container has one of the names that kubelore gives for this entry.
    pub fn owns(&self, container: &str) -> bool {
        let Some(part) = container.strip_prefix(&self.container("")) else { return false };
        let is_worker =
            part.strip_prefix("worker").is_some_and(|number| number.chars().all(|c| c.is_ascii_digit()));
        is_worker
            || ["control-plane", "registry", "build", "busybox"].contains(&part)
            || has_digits(part, "read-", 6)
    }

    /// The folder of the process groups that are at work for it.
    pub fn groups(&self) -> PathBuf {
        self.dir.join("groups")
    }

    /// `engine`, with its commands noted, so that a teardown can wait for those that were abandoned.
    pub fn noting(&self, engine: &Engine) -> Engine {
        Engine { groups: Some(self.groups()), ..engine.clone() }
    }
}

fn has_digits(name: &str, start: &str, digits: usize) -> bool {
    name.strip_prefix(start)
        .is_some_and(|rest| rest.len() == digits && rest.chars().all(|c| c.is_ascii_hexdigit()))
}

/// The ledger, locked. Hold it for moments only.
pub struct Ledger {
    dir: PathBuf,
    _lock: Lock,
}

impl Ledger {
    pub async fn open() -> Result<Self> {
        Self::open_at(&home::state()?.join("clusters")).await
    }

    pub async fn of(entry: &Entry) -> Result<Self> {
        Self::open_at(entry.dir.parent().context("an entry lies in the ledger's folder")?).await
    }

    pub async fn open_at(dir: &Path) -> Result<Self> {
        home::private_dir(dir)?;
        let wait = Wait { who: "kubelore", what: "the list of clusters", events: &output::asides() };
        Ok(Self { dir: dir.to_owned(), _lock: Lock::take(&dir.with_extension("lock"), &wait).await? })
    }

    pub fn entries(&self) -> Vec<Entry> {
        // KUBELORE_HOME may be a folder that holds other things too.
        let is_ours = |entry: &Entry| {
            has_digits(&entry.name, "kubelore-", 8) || has_digits(&entry.name, "existing-", 12)
        };
        let folders = home::children(&self.dir).into_iter().filter(|path| path.is_dir());
        folders.map(Entry::at).filter(is_ours).collect()
    }

    /// Adds an entry with a new name, and the lease of its first user.
    pub fn add(&self, record: Record) -> Result<(Entry, Lock)> {
        let (entry, lease) = self.enter(&format!("kubelore-{}", home::random_hex(8)))?;
        self.update(&entry, |blank| *blank = record)?;
        Ok((entry, lease.context("the new entry is in use")?))
    }

    /// Joins the entry of this name, made if need be. There is no lease while it is being deleted.
    pub fn enter(&self, name: &str) -> Result<(Entry, Option<Lock>)> {
        let entry = Entry::at(self.dir.join(name));
        home::private_dir(&entry.groups())?;
        let lease = self.lease(&entry, Mode::Shared)?;
        Ok((entry, lease))
    }

    pub fn lease(&self, entry: &Entry, mode: Mode) -> Result<Option<Lock>> {
        Lock::try_take(&entry.dir.join("lease"), mode)
    }

    pub fn is_in_use(&self, entry: &Entry) -> Result<bool> {
        Ok(self.lease(entry, Mode::Exclusive)?.is_none())
    }

    pub fn update(&self, entry: &Entry, change: impl FnOnce(&mut Record)) -> Result<()> {
        let mut record = entry.read()?;
        change(&mut record);
        home::write_private(&entry.dir.join("record.json"), serde_json::to_vec_pretty(&record)?)
    }

    /// The sole right to delete an entry, if it is spent and has no user.
    pub fn claim(&self, entry: &Entry) -> Result<Option<Lock>> {
        if !entry.dir.exists() || !entry.read()?.is_spent() {
            return Ok(None);
        }
        self.lease(entry, Mode::Exclusive)
    }

    pub fn remove(&self, entry: &Entry) -> Result<()> {
        fs::remove_dir_all(&entry.dir).with_context(|| format!("cannot remove {}", entry.dir.display()))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::cluster::engine::ImageOrigin;

    pub fn ready(lifetime: Lifetime) -> Record {
        let image = Image { name: "node".into(), id: "0".into(), origin: ImageOrigin::Packages };
        Record {
            lifetime,
            version: "1.34.3".into(),
            workers: 3,
            ready: Some(Ready { image, registry_port: 1, no_disk: None, has_audit: Some(true) }),
            last_used: Some(SystemTime::now()),
            ..Record::default()
        }
    }

    /// Whether an entry can be claimed once its user is gone. Before that it never can.
    async fn is_claimed(record: Record) -> bool {
        let home = tempfile::tempdir().unwrap();
        let ledger = Ledger::open_at(&home.path().join("clusters")).await.unwrap();
        let (entry, lease) = ledger.add(record).unwrap();
        assert!(ledger.claim(&entry).unwrap().is_none());
        drop(lease);
        let claim = ledger.claim(&entry).unwrap();
        assert_eq!(ledger.lease(&entry, Mode::Shared).unwrap().is_none(), claim.is_some());
        claim.is_some()
    }

    #[tokio::test]
    async fn only_what_kubelore_named_is_its_own() {
        let home = tempfile::tempdir().unwrap();
        let ledger = Ledger::open_at(&home.path().join("clusters")).await.unwrap();
        fs::create_dir(home.path().join("clusters/kubelore-notes")).unwrap();
        let (entry, _) = ledger.add(Record::default()).unwrap();
        assert_eq!(ledger.entries().into_iter().map(|it| it.name).collect::<Vec<_>>(), [entry.name.as_str()]);
        let owns = |part| entry.owns(&entry.container(part));
        assert_eq!(["worker", "worker12", "registry", "read-0a1b2c"].map(owns), [true; 4]);
        assert_eq!(["debug", "worker-backup", "read-me"].map(owns), [false; 3]);
    }

    #[tokio::test]
    async fn only_what_is_spent_and_unused_is_claimed() {
        assert!(is_claimed(ready(Lifetime::Run)).await);
        assert!(!is_claimed(ready(Lifetime::Warm)).await);
        assert!(is_claimed(Record { ready: None, ..ready(Lifetime::Warm) }).await);
        assert!(is_claimed(Record { discarded: true, ..ready(Lifetime::Warm) }).await);
        assert!(!is_claimed(ready(Lifetime::Shared)).await);
        let long_ago = Some(SystemTime::now() - LINGER);
        assert!(is_claimed(Record { last_used: long_ago, ..ready(Lifetime::Shared) }).await);
    }
}
