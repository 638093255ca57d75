//! What is kept of exercises between commands. One that is under way has a folder, which goes when its cluster does.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::State;
use crate::cluster;
use crate::host::home;
use crate::model::ProviderName;

pub(super) const FOLDER: &str = "exercises";
const FILE: &str = "note.json";

/// It is written before the namespace is created, and removed after that is deleted.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub name: String,
    /// A built-in scenario's name, or a file's whole path.
    pub target: String,
    /// The student is not to learn its name until it is solved.
    pub is_hidden: bool,
    /// How many hints have been shown.
    pub hints: usize,
    /// All of `steps` have run.
    pub is_built: bool,
    pub state: State,
    /// In RFC 3339.
    pub(super) started: String,
    pub(super) cluster: String,
    pub(super) provider: ProviderName,
    #[serde(skip)]
    pub(super) dir: PathBuf,
}

impl Note {
    pub fn new(name: &str, target: String, is_hidden: bool) -> Self {
        Self { name: name.to_owned(), target, is_hidden, ..Self::default() }
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.dir.join("kubeconfig")
    }

    /// A folder with the cluster's kubectl.
    pub fn bin(&self) -> PathBuf {
        self.dir.join("bin")
    }

    pub fn save(&self) -> Result<()> {
        home::private_dir(&self.dir)?;
        home::write_private(&self.dir.join(FILE), serde_json::to_vec(self)?)
    }

    pub fn mark_done(&self) -> Result<()> {
        home::private_dir(&done_dir()?)?;
        home::write_private(&done_dir()?.join(home::short_hash(&self.target)), &self.target)
    }

    fn read(dir: PathBuf) -> Option<Self> {
        let note = serde_json::from_slice(&std::fs::read(dir.join(FILE)).ok()?).ok()?;
        Some(Self { dir, ..note })
    }
}

/// On every cluster, the latest last.
pub async fn under_way() -> Result<Vec<Note>> {
    let clusters = cluster::list().await?;
    let dirs = clusters.iter().filter(|it| !it.record.discarded).filter_map(|it| it.kubeconfig.parent());
    let notes = dirs.flat_map(|dir| home::children(&dir.join(FOLDER))).filter_map(Note::read);
    Ok(notes.sorted_by(|a, b| a.started.cmp(&b.started)).collect())
}

/// The targets of those that have passed a check.
pub fn done() -> Result<BTreeSet<String>> {
    Ok(home::children(&done_dir()?).iter().filter_map(|it| std::fs::read_to_string(it).ok()).collect())
}

fn done_dir() -> Result<PathBuf> {
    Ok(home::state()?.join("exercises-done"))
}
