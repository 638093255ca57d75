//! What is known of Kubernetes' JSON: conditions, counters, and what `ready` and its kin mean. Null is none of them.

mod identity;
pub mod kinds;
pub mod pod;
pub mod policy;
pub mod selector;

use serde_json::Value;

pub use self::identity::Identity;

/// Empty unless it is text.
pub fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Text as it is, and anything else as JSON: YAML may have read a label, say, as a number or a boolean.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn name(object: &Value) -> String {
    word(&object["metadata"]["name"]).to_owned()
}

pub fn terminating(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

/// The entry of `status.conditions` with this type, or null.
pub fn condition<'a>(object: &'a Value, kind: &str) -> &'a Value {
    items(&object["status"]["conditions"]).iter().find(|entry| entry["type"] == kind).unwrap_or(&Value::Null)
}

pub fn holds(object: &Value, kind: &str) -> bool {
    condition(object, kind)["status"] == "True"
}

pub fn ready(object: &Value) -> bool {
    // Workloads have no Ready condition. Without this, `!ready(deployment)` could never be false.
    let ready = match Replicas::of(object) {
        Some(replicas) => observed(object) && replicas.ready >= replicas.wanted,
        None => holds(object, "Ready"),
    };
    ready && !terminating(object)
}

/// A container of the pod runs, even if the pod is being deleted.
pub fn running(pod: &Value) -> bool {
    items(&pod["status"]["containerStatuses"]).iter().any(|status| status["state"]["running"].is_object())
}

/// A taint that a controller has yet to lift from a node that is new, was lost, or is no longer cordoned.
pub fn passing_taint(node: &Value) -> Option<&str> {
    let mut keys = items(&node["spec"]["taints"]).iter().filter_map(|taint| taint["key"].as_str());
    keys.find(|key| match key.strip_prefix("node.kubernetes.io/") {
        Some("not-ready" | "unreachable") => true,
        Some("unschedulable") => node["spec"]["unschedulable"] != true,
        _ => key.starts_with("node.cloudprovider."),
    })
}

/// Whether every replica is new and available and no old one is counted; `None` for a kind without rollouts.
pub fn rolled_out(object: &Value) -> Option<bool> {
    if object.is_null() {
        return Some(false);
    }
    let Replicas { wanted, total, updated, available, .. } = Replicas::of(object)?;
    Some(observed(object) && [total, updated, available] == [wanted; 3])
}

fn observed(object: &Value) -> bool {
    object["status"]["observedGeneration"].as_i64() >= object["metadata"]["generation"].as_i64().or(Some(0))
}

/// Whether what the status says of this condition dates from before the last change to the spec.
pub fn is_stale(object: &Value, kind: &str) -> bool {
    let seen = [condition(object, kind), &object["status"]]
        .into_iter()
        .find_map(|it| it["observedGeneration"].as_i64());
    // A deletion raises the generation too, and nobody owes a status for that.
    seen.zip(object["metadata"]["generation"].as_i64()).is_some_and(|(seen, now)| seen < now)
        && !terminating(object)
}

/// A workload's counters, whatever its kind calls them.
pub struct Replicas {
    pub wanted: i64,
    pub total: i64,
    pub ready: i64,
    pub updated: i64,
    pub available: i64,
}

impl Replicas {
    pub fn of(object: &Value) -> Option<Self> {
        let count = |name: &str| object["status"][name].as_i64().unwrap_or(0);
        let wanted = object["spec"]["replicas"].as_i64().unwrap_or(1);
        let (total, ready) = (count("replicas"), count("readyReplicas"));
        let (updated, available) = (count("updatedReplicas"), count("availableReplicas"));
        match object["kind"].as_str()? {
            "Deployment" => Some(Self { wanted, total, ready, updated, available }),
            // Servers before 1.22 do not count a StatefulSet's available replicas.
            "StatefulSet" => Some(Self { wanted, total, ready, updated, available: ready }),
            "ReplicaSet" | "ReplicationController" => {
                Some(Self { wanted, total, ready, updated: total, available })
            }
            "DaemonSet" => Some(Self {
                wanted: count("desiredNumberScheduled"),
                total: count("currentNumberScheduled"),
                ready: count("numberReady"),
                updated: count("updatedNumberScheduled"),
                available: count("numberAvailable"),
            }),
            _ => None,
        }
    }
}

/// The items of a JSON list; none if it is absent.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The entries of a JSON map; none if it is absent.
pub fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

/// The items of a list, or the values of a map.
pub fn children(json: &Value) -> impl Iterator<Item = &Value> {
    items(json).iter().chain(entries(json).map(|(_, it)| it))
}

/// Whether a list of words with spaces between them has this one.
pub fn listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| entry == name)
}
