//! A cluster in use, as its provider hands it over.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::addon::{Audit, Disks, Freezer, Registry, Upgrader};
use super::api::Api;
use super::client::Client;
use super::lease::Lease;
use super::nodes::Nodes;
use crate::host::home;
use crate::model::{ClusterInfo, Version};

/// For many cases at once. End its use with [`Cluster::release`].
pub struct Cluster {
    pub lease: Lease,
    pub info: ClusterInfo,
    pub version: Version,
    pub api: Api,
    /// A private file whose current context is this cluster.
    pub kubeconfig: PathBuf,
    /// That of its version, or else the user's.
    pub kubectl: Client,
    /// Whether others will find what this run leaves in it.
    pub outlives_run: bool,
    /// Absent if the cluster is the user's.
    pub nodes: Option<Nodes>,
    /// Absent if it cannot be known who wrote what.
    pub audit: Option<Audit>,
    /// To have its cluster-wide state changed.
    pub alone: Ability<()>,
    pub freezer: Ability<Freezer>,
    pub disks: Ability<Disks>,
    pub registry: Ability<Registry>,
    /// To run the images that kubelore makes of this machine's busybox.
    pub own_images: Ability<()>,
    pub upgrader: Ability<Upgrader>,
}

/// Something that a cluster can do, or why a case that needs it is skipped.
pub struct Ability<T>(pub Result<T, String>);

impl<T> Ability<T> {
    pub fn get(&self) -> Result<&T> {
        self.0.as_ref().map_err(|why| anyhow!("this cluster cannot run the step: {why}"))
    }

    pub fn lack(&self) -> Option<String> {
        self.0.as_ref().err().cloned()
    }
}

impl Cluster {
    /// Its name in `kubelore cluster list`.
    pub fn name(&self) -> &str {
        &self.lease.entry.name
    }

    /// A folder that all users of this cluster share, and that goes when it does.
    pub fn state_dir(&self) -> &Path {
        &self.lease.entry.dir
    }

    /// A folder for notes of what is in the cluster. That of an existing cluster outlasts its last user, as the cluster does.
    pub fn lasting_dir(&self, name: &str) -> Result<PathBuf> {
        let dir = if self.is_users() {
            home::state()?.join(name).join(self.name())
        } else {
            self.state_dir().join(name)
        };
        home::private_dir(&dir).map(|()| dir)
    }

    pub fn is_users(&self) -> bool {
        self.nodes.is_none()
    }

    /// Why no case can be judged here any more, if the engine knows: it sees a dead node before Kubernetes does.
    pub async fn breakdown(&self) -> Option<String> {
        // An engine that is busy or broken says nothing about the cluster.
        let stopped =
            tokio::time::timeout(Duration::from_secs(10), self.nodes.as_ref()?.stopped()).await.ok()?.ok()?;
        (!stopped.is_empty())
            .then(|| format!("a container of the cluster has stopped: {}", stopped.join(", ")))
    }

    /// Ends the lease, and deletes the cluster unless it is meant to stay.
    pub async fn release(&self) -> Result<()> {
        if let Ok(freezer) = self.freezer.get()
            && self.outlives_run
            && !self.lease.is_discarded()
            && freezer.thaw_all().await.is_err()
        {
            self.lease.discard();
        }
        self.lease.end().await?;
        let Ok(registry) = self.registry.get() else { return Ok(()) };
        registry.clean_up().await
    }
}
