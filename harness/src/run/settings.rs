//! How to run: the user's flags, and the front end's grip on the run.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::cluster::{self, ClientChoice, DEFAULT_VERSION, Options};
use crate::host::parallel::CORES;
use crate::model::{EventSink, PodSecurity, Problem, VersionRequest};
use crate::plan::{Group, Planned, Selection};

/// A case spends most of its time waiting for the cluster.
const JOBS_PER_CORE: usize = 4;
const MOST_JOBS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub jobs: Option<NonZeroUsize>,
    pub repeat: Option<NonZeroU32>,
    pub vars: Vec<(String, String)>,
    pub keep: bool,
    pub shared: bool,
    pub ignore_versions: bool,
    pub artifacts: Option<PathBuf>,
    pub objects: bool,
    pub kubectl: Vec<ClientChoice>,
    pub pod_security: Option<PodSecurity>,
    pub allow_cluster_wide: bool,
    pub cluster: Options,
    /// Each front end has its own `--k8s`.
    pub version: Option<VersionRequest>,
    /// Each case has a process of its own, as under nextest.
    pub is_one_of_many: bool,
    /// This process will come back for its cluster, so a shared one stays for as long as it lives.
    pub comes_back: bool,
    /// It is for a student, who is not told what other runs have left.
    pub is_practice: bool,
}

impl Settings {
    pub(super) fn jobs(&self) -> usize {
        self.jobs.map_or_else(|| (*CORES * JOBS_PER_CORE).min(MOST_JOBS), NonZeroUsize::get)
    }

    pub fn repeat(&self) -> u32 {
        self.repeat.map_or(1, NonZeroU32::get)
    }

    pub(super) fn groups(&self, selection: &Selection) -> Vec<Group> {
        selection.groups(&self.cluster.gates(), self.repeat())
    }

    /// Why a case is skipped on this version, if that is known.
    pub fn outside(&self, planned: &Planned, version: Option<VersionRequest>) -> Option<String> {
        planned.outside(version.filter(|_| !self.ignore_versions)?)
    }

    /// The version that the cases will meet, as far as it is known without a cluster.
    pub async fn expected_version(&self) -> Option<VersionRequest> {
        let options = &self.cluster;
        if self.version.is_some() || !options.makes_clusters() || options.node_image.is_some() {
            return self.version;
        }
        Some(cluster::warm_version(options).await.unwrap_or(DEFAULT_VERSION))
    }

    /// Refuses an upgrade that Kubernetes forbids from the version of this run.
    pub async fn check_hops(&self, selection: &Selection) -> Result<(), Vec<Problem>> {
        let upgrading: Vec<&Planned> =
            selection.cases.iter().map(AsRef::as_ref).filter(|it| it.case.upgrades()).collect();
        if upgrading.is_empty() || !self.cluster.can_upgrade() {
            return Ok(());
        }
        let version = self.expected_version().await.unwrap_or(DEFAULT_VERSION);
        let running = upgrading.into_iter().filter(|planned| self.outside(planned, Some(version)).is_none());
        let problems: Vec<Problem> =
            running.filter_map(|planned| planned.case.hops(version.minor).err()).dedup().collect();
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// For every command but `matrix`.
    pub fn check_single(&self) -> Result<()> {
        ensure!(self.kubectl.len() < 2, "--kubectl names several; only `kubelore matrix` compares them");
        self.check()
    }

    /// Finds what would go wrong later, before any cluster starts.
    pub fn check(&self) -> Result<()> {
        self.cluster.check()?;
        if let Some(dir) = &self.artifacts {
            let usable = std::fs::create_dir_all(dir).and_then(|()| tempfile::tempfile_in(dir));
            usable.map_err(|error| anyhow!("--artifacts: cannot write in {}: {error}", dir.display()))?;
        }
        Ok(())
    }
}

#[derive(Clone)]
pub struct Control {
    pub events: EventSink,
    pub cancel: CancellationToken,
    /// With this, each case waits for a permit after its last step, with its namespace intact.
    pub hold: Option<Arc<Semaphore>>,
}

impl Control {
    pub fn new(events: EventSink, cancel: &CancellationToken) -> Self {
        Self { events: super::Secrets::of_process().screen(events), cancel: cancel.clone(), hold: None }
    }

    /// Does `work`, but for no longer than `grace` once the run is cancelled.
    pub async fn finish_within<T>(&self, grace: Duration, work: impl Future<Output = T>) -> Option<T> {
        let over = async {
            self.cancel.cancelled().await;
            tokio::time::sleep(grace).await;
        };
        tokio::select! {
            biased;
            done = work => Some(done),
            () = over => None,
        }
    }
}
