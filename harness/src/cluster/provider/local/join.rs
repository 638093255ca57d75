//! Joins a cluster that another process has made.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{Access, Distribution, kubectl, recorded};
use crate::cluster::addon::Freezer;
use crate::cluster::api::Api;
use crate::cluster::lease::{Entry, Lifetime};
use crate::cluster::nodes::CONTROL_PLANE;
use crate::cluster::ready;
use crate::host::retry;
use crate::model::EventSink;

/// Connects to a running cluster and undoes what killed runs did to it. One that has stopped is discarded instead.
///
/// The usual way through calls no engine, which would take longer than a short case does.
pub async fn cluster<D: Distribution>(
    entry: &Entry,
    lifetime: Lifetime,
    events: &EventSink,
) -> Result<Option<Access>> {
    let (record, nodes, ready) = recorded::<D>(entry)?;
    let api = Api::connect(&entry.kubeconfig()).await?;
    if !matches!(tokio::time::timeout(Duration::from_secs(5), api.version()).await, Ok(Ok(_))) {
        if !nodes.engine.alive().await?.contains(&entry.container(CONTROL_PLANE)) {
            return replace(entry, events).await;
        }
        events.progress(format!("waiting for the API server of {}", entry.name));
        retry::until_ok(Duration::from_mins(1), || api.version()).await.with_context(|| {
            format!("{0} does not answer; `kubelore cluster down {0}` deletes it", entry.name)
        })?;
    }
    let undo = async {
        if Freezer::new(nodes.clone()).thaw_abandoned(events).await? {
            ready::await_cluster(&api, nodes.workers).await?;
        }
        anyhow::Ok(())
    };
    if let Err(error) = undo.await {
        let is_whole = nodes.stopped().await?.is_empty();
        return if is_whole { Err(error) } else { replace(entry, events).await };
    }
    if lifetime > record.lifetime {
        entry.update(|record| record.lifetime = lifetime).await?;
    }
    Ok(Some((api, kubectl::<D>(&nodes, &ready.image).await?)))
}

async fn replace(entry: &Entry, events: &EventSink) -> Result<Option<Access>> {
    events.notice(format!("{} has stopped, and is replaced", entry.name));
    entry.update(|record| record.discarded = true).await.map(|()| None)
}
