//! An object's state in a few words.

use itertools::Itertools;
use serde_json::Value as Json;

use crate::model::{Change, Health};
use crate::object::{Replicas, condition, holds, items, name, ready, rolled_out, running, terminating, word};

type Summary = (Health, String, Option<String>);

/// All of a change but its time and its watch.
pub fn summarise(object: &Json, gone: bool) -> Change {
    let kind = word(&object["kind"]);
    let (health, state, detail) = match kind {
        _ if gone => plain(Health::Gone, "gone"),
        _ if terminating(object) => leaving(object),
        "Pod" => pod(object),
        "Node" => node(object),
        "Event" => event(object),
        "Job" => job(object),
        "PodDisruptionBudget" => budget(object),
        _ => Replicas::of(object).map_or_else(|| other(object), |replicas| workload(object, &replicas)),
    };
    let node = text(&object["spec"]["nodeName"]).filter(|_| kind == "Pod");
    Change { kind: kind.to_owned(), object: name(object), node, health, state, detail, ..Change::default() }
}

fn text(value: &Json) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn plain(health: Health, state: &str) -> Summary {
    (health, state.to_owned(), None)
}

fn listed(label: &str, words: &[String]) -> Option<String> {
    (!words.is_empty()).then(|| format!("{label} {}", words.join(", ")))
}

fn leaving(object: &Json) -> Summary {
    let finalizers: Vec<String> = items(&object["metadata"]["finalizers"]).iter().filter_map(text).collect();
    let detail =
        running(object).then(|| "still running".to_owned()).or_else(|| listed("held by", &finalizers));
    (Health::Leaving, "Terminating".into(), detail)
}

pub fn statuses(pod: &Json) -> impl Iterator<Item = &Json> {
    ["initContainerStatuses", "containerStatuses"].into_iter().flat_map(|list| items(&pod["status"][list]))
}

fn pod(pod: &Json) -> Summary {
    let status = &pod["status"];
    let scheduled = condition(pod, "PodScheduled");
    let waiting =
        statuses(pod).map(|container| &container["state"]["waiting"]).find(|state| state.is_object());
    let restarts: i64 = statuses(pod).filter_map(|container| container["restartCount"].as_i64()).sum();
    let restarts = (restarts > 0).then(|| format!("restarts: {restarts}"));
    match (word(&status["phase"]), waiting) {
        ("Succeeded", _) => plain(Health::Good, "Completed"),
        ("Failed", _) => (Health::Bad, "Failed".into(), text(&status["message"])),
        _ if scheduled["status"] == "False" => (Health::Bad, "Pending".into(), text(&scheduled["message"])),
        (_, Some(waiting)) => {
            let reason = text(&waiting["reason"]).unwrap_or_else(|| "Waiting".into());
            let starting = ["ContainerCreating", "PodInitializing"].contains(&reason.as_str());
            (if starting { Health::Waiting } else { Health::Bad }, reason, text(&waiting["message"]))
        }
        _ if ready(pod) => (Health::Good, "Ready".into(), restarts.or_else(|| host_ports(&pod["spec"]))),
        ("Running", _) => (Health::Waiting, "Running, not ready".into(), restarts),
        _ => plain(Health::Waiting, "Pending"),
    }
}

fn host_ports(spec: &Json) -> Option<String> {
    let ports = items(&spec["containers"]).iter().flat_map(|container| items(&container["ports"]));
    let ports: Vec<String> = ports.filter_map(|port| Some(port["hostPort"].as_i64()?.to_string())).collect();
    listed("host ports", &ports)
}

fn node(node: &Json) -> Summary {
    let taints = items(&node["spec"]["taints"]).iter().filter_map(|taint| text(&taint["key"]));
    let taints: Vec<String> = taints.sorted().dedup().collect();
    let (health, state) = if ready(node) { (Health::Good, "Ready") } else { (Health::Bad, "NotReady") };
    (health, state.into(), listed("tainted", &taints))
}

fn event(event: &Json) -> Summary {
    let health = if event["type"] == "Warning" { Health::Bad } else { Health::Neutral };
    (health, word(&event["reason"]).to_owned(), text(&event["message"]).or_else(|| text(&event["note"])))
}

fn job(job: &Json) -> Summary {
    if holds(job, "Complete") {
        plain(Health::Good, "Complete")
    } else if holds(job, "Failed") {
        (Health::Bad, "Failed".into(), text(&condition(job, "Failed")["message"]))
    } else {
        (Health::Waiting, format!("{} active", job["status"]["active"].as_i64().unwrap_or(0)), None)
    }
}

fn budget(budget: &Json) -> Summary {
    let [allowed, healthy, expected] = ["disruptionsAllowed", "currentHealthy", "expectedPods"]
        .map(|field| budget["status"][field].as_i64().unwrap_or(0));
    (Health::Neutral, format!("allows {allowed}"), Some(format!("{healthy} of {expected} pods healthy")))
}

fn workload(object: &Json, Replicas { wanted, total, ready, updated, .. }: &Replicas) -> Summary {
    let health = if rolled_out(object) == Some(true) { Health::Good } else { Health::Waiting };
    let detail = (total > updated).then(|| format!("{updated} new, {} old", total - updated));
    let detail = detail.or_else(|| host_ports(&object["spec"]["template"]["spec"]));
    (health, format!("{ready}/{wanted} ready"), detail)
}

fn other(object: &Json) -> Summary {
    let readiness = condition(object, "Ready");
    match word(&object["status"]["phase"]) {
        _ if ready(object) => plain(Health::Good, "Ready"),
        _ if readiness.is_object() => (Health::Waiting, "not ready".into(), text(&readiness["message"])),
        "" => plain(Health::Neutral, "exists"),
        phase @ ("Bound" | "Active" | "Available") => plain(Health::Good, phase),
        phase @ ("Lost" | "Failed") => plain(Health::Bad, phase),
        phase => plain(Health::Waiting, phase),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn told(object: &Json) -> String {
        let Change { health, state, detail, .. } = summarise(object, false);
        format!("{health:?} {state} {}", detail.unwrap_or_default()).trim().to_owned()
    }

    #[test]
    fn a_pod_says_why_it_waits() {
        let pod = |status| json!({"kind": "Pod", "status": status});
        let unschedulable = json!([{"type": "PodScheduled", "status": "False", "message": "0/3 nodes"}]);
        assert_eq!(
            told(&pod(json!({"phase": "Pending", "conditions": unschedulable}))),
            "Bad Pending 0/3 nodes"
        );
        let waiting =
            |reason| pod(json!({"containerStatuses": [{"state": {"waiting": {"reason": reason}}}]}));
        assert_eq!(told(&waiting("ContainerCreating")), "Waiting ContainerCreating");
        assert_eq!(told(&waiting("ErrImagePull")), "Bad ErrImagePull");
    }

    #[test]
    fn a_terminating_pod_says_that_it_still_runs() {
        let status = json!({"containerStatuses": [{"state": {"running": {}}}]});
        let pod = json!({"kind": "Pod", "metadata": {"deletionTimestamp": "now"}, "status": status});
        assert_eq!(told(&pod), "Leaving Terminating still running");
    }

    #[test]
    fn a_secret_says_nothing_of_its_data() {
        assert_eq!(told(&json!({"kind": "Secret", "data": {"key": "dmFsdWU="}})), "Neutral exists");
    }
}
