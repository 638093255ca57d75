//! The k3s provider: a server and agents as containers.

mod containers;
mod plan;
#[cfg(feature = "k3s")]
pub mod starter;

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use self::plan::{API_PORT, Plan};
use super::local::{Blueprint, Distribution, complaint};
use crate::cluster::api::Api;
use crate::cluster::engine::{Engine, Image};
use crate::cluster::image::{Images, versions};
use crate::cluster::nodes::{CONTROL_PLANE, Nodes};
use crate::cluster::ready;
use crate::host::process::{Exec, excerpt};
use crate::host::proxy::Proxy;
use crate::host::{home, retry};
use crate::model::VersionRequest;

const KUBECONFIG: &str = "/etc/rancher/k3s/k3s.yaml";

pub struct K3s;

impl Distribution for K3s {
    const KUBECTL: &str = "/bin/kubectl";
    const NO_UPGRADE: Option<&str> = Some("kubelore upgrades with kubeadm, which k3s does not use");

    fn log(engine: &Engine, container: &str) -> Exec {
        engine.log(container)
    }

    fn prepare(_: &Engine) -> Result<()> {
        ensure!(cfg!(feature = "k3s"), "k3s needs kubelore's Cargo feature `k3s`, which this build lacks");
        Ok(())
    }

    async fn node_image(images: &Images<'_>, wanted: VersionRequest) -> Result<Image> {
        let name = images.options.on_hub(&format!("rancher/k3s:{}", versions::k3s_tag(wanted)?));
        let hint = "k3s has skipped some patches, and has released others only as k3s2 or later; --node-image takes any tag";
        let image = images.named(&name).await;
        image.map_err(|error| if wanted.patch.is_some() { anyhow!("{error:#}\n{hint}") } else { error })
    }

    /// Returns once every node is ready, or as soon as one has exited.
    async fn start(nodes @ Nodes { entry, engine, .. }: &Nodes, blueprint: &Blueprint) -> Result<()> {
        let (names, subnets) = (nodes.names().collect(), engine.subnets(&entry.name).await?);
        let plan =
            Plan { blueprint, entry, names, token: home::random_hex(32), proxy: Proxy::of_host(), subnets }
                .containers();
        let port = match containers::start(engine, entry, plan).await {
            Ok(port) => port,
            // Of a container that exits at once, testcontainers says only that it has no port, or an unknown state.
            Err(error) => return check_alive(nodes).await.and(Err(error)),
        };
        let guard = retry::poll(Duration::from_secs(2), || async { check_alive(nodes).await.map(|()| None) });
        tokio::select! {
            ready = await_nodes(nodes, port) => ready,
            exited = guard => exited,
        }
    }

    /// Every component runs in the one process.
    async fn complaint(Nodes { entry, engine, .. }: &Nodes) -> Option<(String, String)> {
        let server = entry.container(CONTROL_PLANE);
        let has_exited = engine.list(&["--filter=status=exited"]).await.ok()?.contains(&server);
        let log = engine.log(&server).run().await.ok()?;
        let words =
            complaint::unknown_field(&log).or_else(|| complaint::last_words(&log).filter(|_| has_exited));
        Some(("k3s".to_owned(), words?))
    }
}

async fn await_nodes(Nodes { entry, engine, workers, .. }: &Nodes, port: u16) -> Result<()> {
    let server = entry.container(CONTROL_PLANE);
    let read = || async {
        let text = engine.command(["exec", &server, "cat", KUBECONFIG]).run().await?;
        ensure!(text.contains("client-key-data"), "{KUBECONFIG} is incomplete");
        Ok(text)
    };
    let kubeconfig =
        retry::until_ok(Duration::from_mins(5), read).await.context("the k3s server did not start")?;
    let local = |port| format!("https://127.0.0.1:{port}");
    home::write_private(&entry.kubeconfig(), kubeconfig.replace(&local(API_PORT), &local(port)))?;
    ready::await_cluster(&Api::connect(&entry.kubeconfig()).await?, *workers).await
}

/// Fails with the last words of the first node that has exited.
async fn check_alive(nodes @ Nodes { entry, engine, .. }: &Nodes) -> Result<()> {
    let alive = engine.alive().await?;
    for node in nodes.names().filter(|node| !alive.contains(&entry.container(node))) {
        // One that was never made, or never started, has no log.
        if engine.list(&[]).await?.contains(&entry.container(&node)) {
            let log = engine.log(&entry.container(&node)).run().await?;
            ensure!(log.is_empty(), "k3s has exited on the node {node}:{}", excerpt(&log));
        }
    }
    Ok(())
}
