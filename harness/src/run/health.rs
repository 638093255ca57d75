//! Whether a cluster is fit to judge a case.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::Value as Json;

use crate::object::{items, name, passing_taint, ready};
use crate::observe::{Api, Feed, Resource, Target};

pub fn nodes() -> Target {
    Target::all(Resource::core("nodes", "Node", false), None)
}

/// The names of the nodes that take any pod, sorted.
pub async fn workers(api: &Api) -> Result<Vec<String>> {
    let all = nodes().list(api).await?.objects;
    Ok(all.iter().filter(|node| is_schedulable(node)).map(name).sorted().collect())
}

fn is_schedulable(node: &Json) -> bool {
    let repels = |taint: &Json| taint["effect"] != "PreferNoSchedule";
    ready(node) && node["spec"]["unschedulable"] != true && !items(&node["spec"]["taints"]).iter().any(repels)
}

fn is_back(node: &Json) -> bool {
    ready(node) && passing_taint(node).is_none()
}

pub async fn await_back(api: &Api, nodes: &Target) -> Result<()> {
    Feed::open(api, nodes).await?.until(|state| state.objects().all(is_back)).await
}

/// Checks the API server (`/readyz` would fail on a mere pause of the disk), and that these nodes are still Ready.
pub async fn check(api: &Api, expected: &[&String]) -> Result<()> {
    if let Err(error) = api.text("/livez").await {
        let text = error.to_string();
        // The answer lists every check, of which few have failed.
        let lines = text.split("\\n").flat_map(str::lines);
        let failed: Vec<&str> =
            lines.filter_map(|line| line.strip_prefix("[-]")?.split(' ').next()).collect();
        ensure!(failed.is_empty(), "the API server fails its checks {}", failed.join(", "));
        ensure!(matches!(crate::observe::refusal(&error), Some(403 | 404)), text);
    }
    if !expected.is_empty() {
        let listing = nodes().list(api).await?;
        for wanted in expected {
            let node = listing.objects.iter().find(|node| name(node) == **wanted);
            let node = node.with_context(|| format!("the node {wanted} is gone"))?;
            ensure!(ready(node), "the node {wanted} is not ready");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn node(status: &str, spec: Json) -> Json {
        json!({"spec": spec, "status": {"conditions": [{"type": "Ready", "status": status}]}})
    }

    #[test]
    fn a_worker_is_ready_uncordoned_and_untainted() {
        assert!(is_schedulable(&node("True", json!({"taints": [{"effect": "PreferNoSchedule"}]}))));
        assert!(!is_schedulable(&node("True", json!({"taints": [{"effect": "NoSchedule"}]}))));
        assert!(!is_schedulable(&node("True", json!({"unschedulable": true}))));
        assert!(!is_schedulable(&node("Unknown", json!({}))));
    }

    #[test]
    fn an_uncordoned_node_is_back_once_its_taint_has_gone() {
        let taints = json!([{"key": "node.kubernetes.io/unschedulable"}]);
        assert!(!is_back(&node("True", json!({"taints": taints}))));
        assert!(is_back(&node("True", json!({"taints": taints, "unschedulable": true}))));
    }
}
