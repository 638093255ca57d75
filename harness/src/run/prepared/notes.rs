//! The folder through which a `before-all` and the runs that use it, in any process, know of each other.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::cluster::Cluster;
use crate::host::home;
use crate::host::lock::{Lock, Mode, Wait};
use crate::model::EventSink;
use crate::plan::Planned;
use crate::run::fault::Fault;

/// Between two looks at them.
pub const PAUSE: Duration = Duration::from_millis(50);
const FOLDER: &str = "before-all";
/// Those that may hold secrets, or what programs have printed.
const PRIVATE: [File; 5] = [File::Order, File::Given, File::Logs, File::Broken, File::Learned];

/// What a `before-all` has come to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Given {
    pub namespace: String,
    pub names: IndexMap<String, Json>,
    pub secrets: BTreeSet<String>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum File {
    /// What the steps were, and for which run.
    Fingerprint,
    /// For a helper process.
    Order,
    /// A `Given`, once the steps have ended.
    Given,
    /// The `Log`s of its programs.
    Logs,
    /// A `Fault`, once one of them has ended.
    Broken,
    /// A folder, through which its users tell each other what is secret.
    Learned,
    /// Somebody waits to run other steps in its place.
    Wanted,
    /// What went wrong at the end, until somebody has reported it.
    Trouble,
    /// What is to be undone.
    Changes,
    /// Those of its cases, a line each.
    Namespaces,
    /// Locked by whoever runs the steps, until all is over.
    Keeper,
    /// Each run that uses it holds a shared lock. The keeper takes it alone to end.
    Users,
    /// Locked for the moment of a decision about the other two.
    Gate,
    /// Locked by a run from before its first case until its end.
    Reserved,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Notes(pub PathBuf);

impl Notes {
    /// The folder of all those of a cluster.
    pub fn root(cluster: &Cluster) -> Result<PathBuf> {
        cluster.lasting_dir(FOLDER)
    }

    pub fn of(cluster: &Cluster, preparation: &Planned) -> Result<Self> {
        let key = home::short_hash(preparation.case.path().as_os_str().as_encoded_bytes());
        Ok(Self(Self::root(cluster)?.join(key)))
    }

    pub fn path(&self, file: File) -> PathBuf {
        self.0.join(file.to_string())
    }

    pub fn read<T: DeserializeOwned>(&self, file: File) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.path(file)).ok()?).ok()
    }

    pub fn write(&self, file: File, value: &impl Serialize) -> Result<()> {
        home::write_private(&self.path(file), serde_json::to_vec(value)?)
    }

    /// Tells its users that it never got to its steps.
    pub fn fail(&self, fault: Fault) -> Result<()> {
        self.write(File::Given, &Given { fault: Some(fault), ..Given::default() })
    }

    pub fn take<T: DeserializeOwned>(&self, file: File) -> Option<T> {
        self.read(file).filter(|_| std::fs::remove_file(self.path(file)).is_ok())
    }

    /// For a new start.
    pub fn clear(&self) {
        self.remove(PRIVATE.into_iter().chain([File::Wanted, File::Namespaces]));
    }

    fn remove(&self, files: impl IntoIterator<Item = File>) {
        for path in files.into_iter().map(|file| self.path(file)) {
            std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path)).ok();
        }
    }

    /// By the namespace of the `before-all`, so that a new start has a new one.
    pub fn learned(&self, namespace: &str) -> PathBuf {
        self.path(File::Learned).join(namespace)
    }

    /// Removes what is private, unless a run still has a use for it.
    fn forget(&self) -> Option<()> {
        // The keeper writes them under other names first, and may have been killed at it.
        let is_draft = |path: &PathBuf| home::file_name(path).starts_with(".tmp");
        let drafts: Vec<PathBuf> = home::children(&self.0).into_iter().filter(is_draft).collect();
        if drafts.is_empty() && !PRIVATE.iter().any(|file| self.path(*file).exists()) {
            return None;
        }
        let take = |file: File| Lock::try_take(&self.path(file), Mode::Exclusive).ok().flatten();
        let _gate = take(File::Gate).filter(|_| !self.has_keeper())?;
        let _sole = take(File::Users)?;
        drafts.iter().for_each(|path| _ = std::fs::remove_file(path));
        self.remove(PRIVATE);
        Some(())
    }

    pub async fn lock(&self, file: File, events: &EventSink) -> Result<Lock> {
        Lock::take(&self.path(file), &Wait { who: "kubelore", what: "a `before-all`", events }).await
    }

    pub fn has_keeper(&self) -> bool {
        matches!(Lock::try_take(&self.path(File::Keeper), Mode::Shared), Ok(None))
    }
}

/// Removes the logs and the secrets of each `before-all` that is over, on any cluster, also those of killed runs.
pub fn forget_ended() {
    let Ok(state) = home::state() else { return };
    let of_own = home::children(&state.join("clusters")).into_iter().map(|cluster| cluster.join(FOLDER));
    for root in of_own.chain(home::children(&state.join(FOLDER))) {
        home::children(&root).into_iter().for_each(|dir| _ = Notes(dir).forget());
    }
}
