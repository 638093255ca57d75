//! Puts the cluster back as it was before an `alone` case.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use http::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::stage::Stage;
use super::{health, namespace};
use crate::cluster::home;
use crate::expr::status::{items, name, terminating};
use crate::observe::{Feed, Target};

const PATIENCE: Duration = Duration::from_secs(90);
/// Types that Kubernetes keeps for itself, in step with pods, volumes, Services and nodes.
const DERIVED: [&str; 6] = [
    "componentstatuses",
    "volumeattachments",
    "ipaddresses",
    "certificatesigningrequests",
    "csinodes",
    "resourceslices",
];

#[derive(Default, Serialize, Deserialize)]
struct Snapshot {
    /// The paths of the types that were listed. Of any other type nothing is known, so nothing is deleted.
    collections: BTreeSet<String>,
    /// What people set of each cluster-scoped object, by its path.
    objects: BTreeMap<String, Json>,
}

impl Snapshot {
    fn covers(&self, path: &str) -> bool {
        self.collections.contains(collection(path))
    }
}

fn collection(path: &str) -> &str {
    path.rsplit_once('/').unwrap_or_default().0
}

/// On disk, so that the next case can do what a killed process could not.
fn file(stage: &Stage) -> PathBuf {
    stage.cluster.state_dir().join("before-alone.json")
}

pub fn is_owed(stage: &Stage) -> bool {
    file(stage).exists()
}

pub async fn remember(stage: &Stage) -> Result<()> {
    let (snapshot, _) = look(stage).await.context("cannot note the cluster's state")?;
    home::write_private(&file(stage), serde_json::to_vec(&snapshot)?)
}

pub async fn put_back(stage: &Stage) -> Result<()> {
    if !is_owed(stage) {
        return Ok(());
    }
    let before: Snapshot = serde_json::from_slice(&std::fs::read(file(stage))?)?;
    let restored = tokio::time::timeout(PATIENCE, restore(stage, &before)).await;
    restored
        .ok()
        .context("it took more than 90s")
        .flatten()
        .context("cannot put it back after an `alone` case")?;
    Ok(std::fs::remove_file(file(stage))?)
}

async fn restore(stage: &Stage, before: &Snapshot) -> Result<()> {
    let api = &stage.api;
    stage.cluster.thaw_all().await?;
    stage.cluster.thaw_abandoned(&stage.control.events).await?;
    // Until then the node controller writes taints of its own.
    health::await_back(api, &health::nodes()).await?;
    let (now, live) = look(stage).await?;
    let added = live.iter().filter(|(path, _)| before.covers(path) && !before.objects.contains_key(*path));
    try_join_all(added.map(|(path, (target, _))| async move {
        api.delete(path).await?;
        Feed::open(api, target).await?.until(|state| state.objects().next().is_none()).await
    }))
    .await?;
    for (path, old) in before.objects.iter().filter(|(path, old)| now.objects.get(*path) != Some(old)) {
        let written = match live.get(path) {
            Some((_, object)) if old["kind"] == "Node" => {
                api.write(Method::PATCH, path, &node_patch(old, object)).await
            }
            Some((_, object)) => {
                let mut old = old.clone();
                old["metadata"]["resourceVersion"] = object["metadata"]["resourceVersion"].clone();
                api.write(Method::PUT, path, &old).await
            }
            None => api.write(Method::POST, collection(path), old).await,
        };
        written.with_context(|| path.clone())?;
    }
    let (after, _) = look(stage).await?;
    let mut paths = before.objects.keys().chain(after.objects.keys()).filter(|path| before.covers(path));
    let differing = paths.find(|path| before.objects.get(*path) != after.objects.get(*path));
    ensure!(differing.is_none(), "{} still differs", differing.map_or("", String::as_str));
    health::await_back(api, &health::nodes()).await
}

async fn look(stage: &Stage) -> Result<(Snapshot, BTreeMap<String, (Target, Json)>)> {
    let mut resources = stage.catalog.all().await?;
    let mut seen = std::collections::HashSet::new();
    resources.retain(|resource| {
        let group = resource.api_version.split_once('/').map(|(group, _)| group.to_owned());
        let editable = ["watch", "delete"].iter().all(|verb| resource.verbs.iter().any(|own| own == verb));
        !resource.namespaced
            && editable
            && !DERIVED.contains(&&*resource.plural)
            && seen.insert((group, resource.plural.clone()))
    });
    let lists = resources.into_iter().map(|resource| async move {
        let target = Target::all(resource, None);
        anyhow::Ok((target.list(&stage.api).await?.objects, target))
    });
    let (mut snapshot, mut live) = (Snapshot::default(), BTreeMap::new());
    for (objects, target) in try_join_all(lists).await? {
        snapshot.collections.insert(target.resource.path(None));
        for object in objects.into_iter().filter(|object| !is_passing(object)) {
            let name = name(&object);
            let path = format!("{}/{name}", target.resource.path(None));
            snapshot.objects.insert(path.clone(), essence(&object));
            live.insert(path, (target.clone().named(&name), object));
        }
    }
    Ok((snapshot, live))
}

/// Namespaces and volumes of cases, which go by themselves.
fn is_passing(object: &Json) -> bool {
    let labels = &object["metadata"]["labels"];
    let own_disk =
        object["kind"] == "PersistentVolume" && labels["app.kubernetes.io/managed-by"] == "kubelore";
    let claimant = object["spec"]["claimRef"]["namespace"].as_str().unwrap_or_default();
    let reclaimed =
        claimant.starts_with("kubelore-") && object["spec"]["persistentVolumeReclaimPolicy"] == "Delete";
    terminating(object) || own_disk || reclaimed || labels[namespace::LABEL].is_string()
}

fn essence(object: &Json) -> Json {
    let Json::Object(mut fields) = object.clone() else { return Json::Null };
    let (metadata, spec) = (&object["metadata"], &object["spec"]);
    fields.remove("status");
    // A controller gathers these from other roles.
    if fields.contains_key("aggregationRule") {
        fields.remove("rules");
    }
    let mut essence = Json::Object(fields);
    essence["metadata"] = json!({"name": metadata["name"], "labels": metadata["labels"], "annotations": metadata["annotations"]});
    if object["kind"] == "Node" {
        // Under this prefix, all taints but one follow from the node's state.
        let own = |taint: &&Json| {
            let key = taint["key"].as_str().unwrap_or_default();
            key.strip_prefix("node.kubernetes.io/").is_none_or(|rest| rest == "out-of-service")
        };
        let taints: Vec<&Json> = items(&spec["taints"]).iter().filter(own).collect();
        essence["spec"] = json!({"taints": taints, "unschedulable": spec["unschedulable"] == true});
    }
    essence
}

/// A kubelet writes its node all the time, so a PUT would lose the race.
fn node_patch(old: &Json, now: &Json) -> Json {
    let mut patch = json!({"metadata": {}, "spec": old["spec"]});
    for map in ["labels", "annotations"] {
        let keys = [now, old]
            .into_iter()
            .filter_map(|node| node["metadata"][map].as_object())
            .flat_map(|map| map.keys());
        patch["metadata"][map] = keys.map(|key| (key.clone(), old["metadata"][map][key].clone())).collect();
    }
    patch
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nodes_patch_undoes_labels_taints_and_the_cordon() {
        let old = essence(&json!({"kind": "Node", "metadata": {"labels": {"a": "1", "b": "1"}}, "spec": {}}));
        let now = json!({"metadata": {"labels": {"a": "2", "c": "1"}}});
        let labels = json!({"a": "1", "b": "1", "c": null});
        let spec = json!({"taints": [], "unschedulable": false});
        assert_eq!(
            node_patch(&old, &now),
            json!({"metadata": {"labels": labels, "annotations": {}}, "spec": spec})
        );
    }

    #[test]
    fn what_controllers_write_is_no_difference() {
        let node = |key, version| json!({"kind": "Node", "metadata": {"resourceVersion": version}, "spec": {"taints": [{"key": key}]}, "status": version});
        assert_eq!(
            essence(&node("node.kubernetes.io/unreachable", 1)),
            essence(&node("node.kubernetes.io/not-ready", 2))
        );
        for key in ["dedicated", "node.kubernetes.io/out-of-service"] {
            assert_ne!(essence(&node(key, 1)), essence(&node("node.kubernetes.io/not-ready", 1)));
        }
    }
}
