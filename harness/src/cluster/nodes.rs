//! The containers that are a cluster's nodes.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;

use super::engine::Engine;
use super::exec::Exec;
use super::ledger::Entry;
use super::registry;
use crate::model::Provider;

pub const CONTROL_PLANE: &str = "control-plane";

/// The names of the nodes, as kind ends the names of its containers.
pub fn names(workers: u8) -> impl Iterator<Item = String> {
    let workers = (1..=workers).map(|n| if n == 1 { "worker".to_owned() } else { format!("worker{n}") });
    std::iter::once(CONTROL_PLANE.to_owned()).chain(workers)
}

pub fn check_worker(node: &str, workers: u8) -> Result<()> {
    let workers: Vec<_> = names(workers).skip(1).collect();
    ensure!(
        workers.iter().any(|name| name == node),
        "`{node}` is not one of the workers: {}",
        workers.join(", ")
    );
    Ok(())
}

/// Waits until each node reaches the DNS Service, which takes its kube-proxy and its routes to other nodes' pods.
pub async fn await_dns(entry: &Entry, engine: &Engine, workers: u8) -> Result<()> {
    let script = "until timeout 1 bash -c ': </dev/tcp/10.96.0.10/53'; do \
                  [ $((tries += 1)) -lt 600 ] || exit 1; sleep 0.1; done";
    let probes = names(workers).map(|node| async move {
        let probe = engine.command(["exec", &entry.container(&node), "bash", "-c", script]);
        probe.run().await.with_context(|| format!("the node {node} cannot reach the cluster's DNS"))
    });
    try_join_all(probes).await.map(drop)
}

/// The nodes, and the registry, whose containers have ended or are gone.
pub async fn stopped(entry: &Entry, engine: &Engine, workers: u8) -> Result<Vec<String>> {
    let alive = engine.alive().await?;
    let parts = names(workers).chain([registry::CONTAINER.to_owned()]);
    Ok(parts.map(|part| entry.container(&part)).filter(|container| !alive.contains(container)).collect())
}

/// Prints the end of a container's stdout and stderr, as one stream.
pub fn container_log(engine: &Engine, container: &str) -> Exec {
    // Podman's own `--tail` can drop the first line, which may be the only one.
    engine.caller("sh").args(["-c", &format!("{} logs {container} 2>&1 | tail -n 5000", engine.kind)])
}

pub async fn save_logs(
    entry: &Entry,
    engine: &Engine,
    provider: Provider,
    workers: u8,
    dir: &Path,
) -> Result<()> {
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;
    for node in names(workers) {
        let container = entry.container(&node);
        let read = if provider == Provider::K3s {
            container_log(engine, &container)
        } else {
            engine.command(["exec", &container, "journalctl", "--no-pager", "--lines=5000"])
        };
        // A node that is frozen or dead has no log to give, and why not is worth keeping too.
        let log = read.run().await.unwrap_or_else(|error| format!("{error:#}"));
        let path = dir.join(format!("{node}.log"));
        fs::write(&path, log + "\n").with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
