//! Makes a cluster out of containers.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::{Access, Blueprint, Distribution, kubectl};
use crate::cluster::addon::{Audit, disk, registry, upgrade};
use crate::cluster::api::Api;
use crate::cluster::engine::Engine;
use crate::cluster::image::Images;
use crate::cluster::image::versions::DEFAULT_VERSION;
use crate::cluster::lease::{Entry, Ready};
use crate::cluster::nodes::Nodes;
use crate::cluster::options::{Request, Unserved};
use crate::cluster::ready;
use crate::host::retry;
use crate::model::{ClusterSettings, EventSink};

/// Returns once the cluster is usable. What it leaves when it fails is the caller's to tear down.
pub async fn cluster<D: Distribution>(
    entry: &Entry,
    request: &Request,
    events: &EventSink,
) -> Result<Access> {
    let Request { options, version, .. } = request;
    let (provider, workers) = (options.provider(), request.workers());
    let engine = Engine::find_noting(options.images.engine, Some(entry.groups())).await?;
    if let Some(obstacle) = engine.facts.obstacle() {
        bail!(obstacle);
    }
    let is_too_old = engine.facts.rootless && version.is_some_and(|version| version.minor < 22);
    ensure!(!is_too_old, "a kubelet runs on a rootless engine only from Kubernetes 1.22");
    D::prepare(&engine)?;
    entry.update(|record| record.engine = Some(engine.clone())).await?;
    let nodes = &Nodes { entry: entry.clone(), engine: entry.noting(&engine), workers, log: D::log };

    let images = Images { entry, engine: &nodes.engine, options: &options.images, events };
    let image = &match &options.node_image {
        Some(name) => images.named(name).await?,
        None => D::node_image(&images, version.unwrap_or(DEFAULT_VERSION)).await?,
    };

    if let Some(versions) = &request.upgrades {
        upgrade::pack(&images, image.origin, versions).await?;
    }
    let blueprint = &Blueprint {
        image: image.clone(),
        settings: request.settings(),
        upgrades: request.upgrades.is_some(),
        facts: engine.facts.clone(),
        mirror: options.images.mirror.clone(),
    };

    events.progress(format!("starting {provider} with {} nodes from {}", workers + 1, image.name));
    nodes.engine.create_network(&entry.name).await?;
    let boot = async {
        D::start(nodes, blueprint).await?;
        events.progress("waiting for the nodes and DNS");
        let api = Api::connect(&entry.kubeconfig()).await?;
        let (no_disk, ()) = tokio::try_join!(disk::set_up(nodes, &api, image.origin), async {
            ready::await_cluster(&api, workers).await?;
            D::settle(nodes).await
        })?;
        Ok((api.version().await?, no_disk, Audit(api.clone()).set_up().await?, api))
    };
    let boot = unless_refused::<D, _>(nodes, &blueprint.settings, boot);
    let beside =
        async { anyhow::Ok((registry::start(&images, image).await?, kubectl::<D>(nodes, image).await?)) };
    let ((server, no_disk, has_audit, api), (registry_port, kubectl)) = tokio::try_join!(boot, beside)?;
    if let Some(wanted) = version {
        ensure!(wanted.accepts(server), "{} has Kubernetes {server}, not {wanted}", image.name);
    }

    let ready = Ready { image: image.clone(), registry_port, no_disk, has_audit: Some(has_audit) };
    entry.update(|record| (record.version, record.ready) = (server.to_string(), Some(ready))).await?;
    Ok((api, kubectl))
}

/// A component that refuses its settings is restarted for ever, and the start would wait minutes for it.
async fn unless_refused<D: Distribution, T>(
    nodes: &Nodes,
    settings: &ClusterSettings,
    boot: impl Future<Output = Result<T>>,
) -> Result<T> {
    if settings.is_empty() {
        return boot.await;
    }
    let complaint = || async {
        let Some((component, words)) = D::complaint(nodes).await else { return Ok(None) };
        Err(Unserved::Refused(format!("{component} does not start with {settings}:\n{words}")).into())
    };
    let booted = tokio::select! {
        booted = boot => booted,
        refused = retry::poll(Duration::from_secs(1), complaint) => return refused,
    };
    complaint().await.and(booted)
}
