//! From the settings to a runner on a cluster that is clear of what dead runs left.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::runner::Runner;
use super::{Control, Settings, tidy};
use crate::cluster::{self, Client, Cluster, DEFAULT_VERSION, Lifetime, Request};
use crate::model::VersionRequest;
use crate::plan::{Group, Selection};

/// Those of `--kubectl`, oldest first; or else `None`, for each cluster's own.
pub async fn clients(settings: &Settings, control: &Control) -> Result<Vec<Option<Client>>> {
    let mut clients = Vec::new();
    for choice in &settings.kubectl {
        clients.push(choice.get(&settings.cluster.images, &control.events, &control.cancel).await?);
    }
    let distinct = clients.into_iter().sorted_by_key(|it| it.version).unique_by(|it| it.version);
    Ok(distinct.map(Some).pad_using(1, |_| None).collect())
}

pub fn request(
    selection: &Selection,
    settings: &Settings,
    group: &Group,
    version: Option<VersionRequest>,
) -> Request {
    let lifetime = match settings {
        Settings { keep: true, .. } => Lifetime::Warm,
        Settings { shared: true, .. } if !group.upgrades => Lifetime::Shared,
        _ => Lifetime::Run,
    };
    let upgrades = selection.upgrades_of(group, version.unwrap_or(DEFAULT_VERSION));
    let (options, declared) = (settings.cluster.clone(), group.settings.clone());
    Request { options, version, lifetime, declared, upgrades, kubectl: None, name: None }
}

/// A runner on the cluster of a selection's first case, for work outside a run. Its cluster is the caller's to release.
pub async fn join(selection: &Selection, settings: Settings, control: Control) -> Result<Runner> {
    let client = clients(&settings, &control).await?.swap_remove(0);
    let group = settings.groups(selection).into_iter().next().unwrap_or_default();
    let kubectl = client.as_ref().map(|client| client.program.clone());
    let request = Request { kubectl, ..request(selection, &settings, &group, settings.version) };
    enter(&request, client, settings, control).await
}

/// As `join`, on the cluster of a request.
pub async fn enter(
    request: &Request,
    client: Option<Client>,
    settings: Settings,
    control: Control,
) -> Result<Runner> {
    let cluster = Arc::new(cluster::acquire(request, &control.events, &control.cancel).await?);
    match open(Arc::clone(&cluster), client, false, settings, control).await {
        Err(error) => cluster.release().await.and(Err(error)),
        opened => opened,
    }
}

/// As `enter`, on a cluster that the caller has. See [`Runner::begin`].
pub async fn open(
    cluster: Arc<Cluster>,
    client: Option<Client>,
    is_followed: bool,
    settings: Settings,
    control: Control,
) -> Result<Runner> {
    let (_opening, runner) = Runner::begin(cluster, client, is_followed, settings, control).await?;
    tidy::sweep(&runner).await?;
    tidy::sweep_preparations(&runner).await.map(|()| runner)
}
