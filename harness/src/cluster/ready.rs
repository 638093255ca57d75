//! When a cluster of kubelore's own can take cases.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::cluster::api::Api;
use crate::host::retry;
use crate::object::{holds, items, passing_taint, terminating};

/// Several times what a loaded two-core machine needs.
const STARTUP: Duration = Duration::from_mins(5);

/// Waits until the workers and the control plane take pods, and the cluster's own pods are ready.
pub async fn await_cluster(api: &Api, workers: u8) -> Result<()> {
    let check = || async {
        check_nodes(items(&api.get("/api/v1/nodes").await?["items"]), usize::from(workers) + 1)?;
        check_system_pods(items(&api.get("/api/v1/namespaces/kube-system/pods").await?["items"]))
    };
    retry::until_ok(STARTUP, check).await.context("the cluster is not ready")
}

/// A new kubelet may start the control plane's pods anew, some time after it has reported its node as Ready.
pub async fn await_static_pods(api: &Api, node: &str) -> Result<()> {
    let check = || async {
        let wanted = api.get(&format!("/api/v1/nodes/{node}/proxy/pods")).await?;
        let mirrors =
            api.get("/api/v1/namespaces/kube-system/pods?labelSelector=tier%3Dcontrol-plane").await?;
        check_mirrors(items(&wanted["items"]), items(&mirrors["items"]))
    };
    retry::until_ok(STARTUP, check).await.context("the control plane has not come back")
}

/// `wanted` is the kubelet's own list, in which a static pod has the id that its mirror notes.
fn check_mirrors(wanted: &[Value], mirrors: &[Value]) -> Result<()> {
    let own = wanted.iter().filter(|pod| pod["metadata"]["labels"]["tier"] == "control-plane");
    ensure!(own.clone().next().is_some(), "the kubelet has not read its manifests");
    for pod in own {
        let is_mirror = |it: &&Value| {
            it["metadata"]["annotations"]["kubernetes.io/config.mirror"] == pod["metadata"]["uid"]
        };
        let (name, mirror) = (&pod["metadata"]["name"], mirrors.iter().find(is_mirror));
        check_ready("pod", mirror.with_context(|| format!("pod {name} has not started"))?)?;
    }
    Ok(())
}

fn check_nodes(nodes: &[Value], count: usize) -> Result<()> {
    ensure!(nodes.len() >= count, "{} of {count} nodes have joined", nodes.len());
    for node in nodes {
        check_ready("node", node)?;
        if let Some(key) = passing_taint(node) {
            bail!("node {} has the taint {key}", node["metadata"]["name"]);
        }
    }
    Ok(())
}

fn check_system_pods(pods: &[Value]) -> Result<()> {
    let mut dns = false;
    for pod in pods.iter().filter(|pod| !terminating(pod)) {
        // The control plane's own pods report late, and that it answers is proof enough.
        if let Some(app) = pod["metadata"]["labels"]["k8s-app"].as_str() {
            check_ready("pod", pod)?;
            dns |= app == "kube-dns";
        }
    }
    ensure!(dns, "there is no DNS pod");
    Ok(())
}

pub fn check_ready(kind: &str, object: &Value) -> Result<()> {
    if holds(object, "Ready") {
        return Ok(());
    }
    let conditions = items(&object["status"]["conditions"]);
    let waiting =
        items(&object["status"]["containerStatuses"]).iter().map(|status| &status["state"]["waiting"]);
    let unmet = conditions.iter().filter(|c| c["type"] == "Ready" || c["type"] == "PodScheduled");
    let why =
        waiting.chain(unmet).find_map(|state| state["message"].as_str()).unwrap_or("it has no status yet");
    bail!("{kind} {} is not ready: {why}", object["metadata"]["name"])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn node(ready: &str, taint: &str) -> Value {
        json!({
            "metadata": {"name": "worker"},
            "spec": {"taints": [{"key": taint}]},
            "status": {"conditions": [{"type": "Ready", "status": ready, "message": "no network"}]},
        })
    }

    #[test]
    fn a_node_counts_once_it_takes_pods() {
        let problem = |node, count| check_nodes(&[node], count).err().map(|error| error.to_string());
        let role = "node-role.kubernetes.io/control-plane";
        assert_eq!(problem(node("True", role), 1), None);
        assert_eq!(problem(node("True", role), 2).unwrap(), "1 of 2 nodes have joined");
        assert_eq!(problem(node("False", role), 1).unwrap(), r#"node "worker" is not ready: no network"#);
        assert!(problem(node("True", "node.kubernetes.io/not-ready"), 1).unwrap().contains("has the taint"));
    }

    #[test]
    fn a_ready_mirror_of_the_old_kubelets_does_not_count() {
        let wanted =
            [json!({"metadata": {"name": "etcd", "uid": "new", "labels": {"tier": "control-plane"}}})];
        let check = |wanted: &[Value], id: &str, ready: &str| {
            let mut mirror = node(ready, "");
            mirror["metadata"]["annotations"] = json!({"kubernetes.io/config.mirror": id});
            check_mirrors(wanted, &[mirror]).is_ok()
        };
        assert!(check(&wanted, "new", "True"));
        assert!(
            !check(&wanted, "old", "True") && !check(&wanted, "new", "False") && !check(&[], "new", "True")
        );
    }

    #[test]
    fn no_pods_at_all_is_not_ready() {
        assert_eq!(check_system_pods(&[]).unwrap_err().to_string(), "there is no DNS pod");
    }
}
