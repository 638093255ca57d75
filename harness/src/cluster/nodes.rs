//! The containers that are a cluster's nodes.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::engine::Engine;
use super::lease::Entry;
use crate::host::process::Exec;

pub const CONTROL_PLANE: &str = "control-plane";
/// The container beside the nodes.
pub const REGISTRY: &str = "registry";

#[derive(Clone)]
pub struct Nodes {
    pub entry: Entry,
    pub engine: Engine,
    pub workers: u8,
    /// Prints the end of the log of a node's container.
    pub log: fn(&Engine, &str) -> Exec,
}

impl Nodes {
    /// As kind ends the names of its containers.
    pub fn names(&self) -> impl Iterator<Item = String> + use<> {
        let workers =
            (1..=self.workers).map(|n| if n == 1 { "worker".to_owned() } else { format!("worker{n}") });
        std::iter::once(CONTROL_PLANE.to_owned()).chain(workers)
    }

    pub fn check_worker(&self, node: &str) -> Result<()> {
        let workers: Vec<String> = self.names().skip(1).collect();
        ensure!(workers.contains(&node.into()), "`{node}` is not one of the workers: {}", workers.join(", "));
        Ok(())
    }

    /// The nodes, and the registry, whose containers have ended or are gone.
    pub async fn stopped(&self) -> Result<Vec<String>> {
        let alive = self.engine.alive().await?;
        let containers = self.names().chain([REGISTRY.to_owned()]).map(|part| self.entry.container(&part));
        Ok(containers.filter(|container| !alive.contains(container)).collect())
    }

    /// Writes `NODE.log` for each node.
    pub async fn save_logs(&self, dir: &Path) -> Result<()> {
        fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;
        for node in self.names() {
            let read = (self.log)(&self.engine, &self.entry.container(&node));
            // A node that is frozen or dead has no log to give, and why not is worth keeping too.
            let log = read.run().await.unwrap_or_else(|error| format!("{error:#}"));
            let path = dir.join(format!("{node}.log"));
            fs::write(&path, log + "\n").with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}
