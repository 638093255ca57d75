//! Deletes a case's own namespace, and nothing of others with it.

use anyhow::Result;
use futures::future::try_join_all;
use serde_json::Value as Json;

use super::dependents::release_dependents;
use super::volumes::{Rescue, Unsafe};
use crate::cluster::Cluster;
use crate::model::EventSink;
use crate::object::name;
use crate::observe::Target;
use crate::run::namespace::{LABEL, all, await_no_pods, hurry_pods};

/// Starts the deletion, and cuts the pods' grace periods short, so that they stop using the machine.
///
/// The volumes of others that its claims have taken stay, and are named.
pub async fn delete_namespace(cluster: &Cluster, namespace: &str, events: &EventSink) -> Result<()> {
    let rescue = Rescue::begin(cluster, namespace, events).await?;
    if let Err(error) = release_dependents(cluster, namespace, events).await {
        events.notice(format!("cannot keep what has the namespace {namespace} as its owner: {error:#}"));
    }
    cluster.api.delete(&format!("/api/v1/namespaces/{namespace}")).await?;
    // A courtesy: without the permission, the namespace controller gets to them.
    hurry_pods(&cluster.api, namespace).await.ok();
    rescue.finish().await
}

/// Deletes the namespaces of a run that is over, and waits for their pods, which may hold host ports.
///
/// A label can be copied, so each must also be among those that the run `noted`, a line each.
pub async fn sweep_namespaces(cluster: &Cluster, run: &str, noted: &str, events: &EventSink) -> Result<()> {
    let api = &cluster.api;
    let listing = Target { labels: Some(format!("{LABEL}={run}")), ..all() }.list(api).await?;
    let (own, others) = split(&listing.objects, noted);
    if !own.is_empty() {
        events.progress("removing the namespaces of an earlier run");
    }
    for other in others {
        events.notice(format!(
            "the namespace {other} stays: it has an earlier run's label, but that run did not create it"
        ));
    }
    let removals = own.into_iter().map(|namespace| async move {
        let emptied = match delete_namespace(cluster, &namespace, events).await {
            Ok(()) => await_no_pods(api, &namespace, true).await,
            Err(error) if error.is::<Unsafe>() => Err(error),
            Err(error) => return Err(error),
        };
        if let Err(error) = emptied {
            events.notice(format!("{error:#}"));
        }
        anyhow::Ok(())
    });
    try_join_all(removals).await.map(drop)
}

/// The names of those that are noted, and of the others.
fn split(labelled: &[Json], noted: &str) -> (Vec<String>, Vec<String>) {
    labelled.iter().map(name).partition(|name| noted.lines().any(|line| line == name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_a_namespace_is_not_the_runs() {
        let names = ["kubelore-a-0123ab", "kubelore-a-0123ab-copy"];
        let labelled = names.map(|name| serde_json::json!({"metadata": {"name": name}}));
        assert_eq!(split(&labelled, "kubelore-a-0123ab\n").0, names[..1]);
        assert_eq!(split(&labelled, "").1, names);
    }
}
