//! What is known of Kubernetes' own kinds beyond their schemas.

use super::Why;
use super::text::Text;
use crate::expr::scan::listed;
use crate::model::DoubtKind;

const WORKLOADS: &str = "Deployment StatefulSet DaemonSet ReplicaSet ReplicationController";
const WITH_READY: &str = "Pod Node ServiceCIDR";

/// The kinds that a watch names most often, each with its plural and its short name.
const NAMES: [(&str, &str); 22] = [
    ("Pod", "pods po"),
    ("Node", "nodes no"),
    ("Deployment", "deployments deploy"),
    ("StatefulSet", "statefulsets sts"),
    ("DaemonSet", "daemonsets ds"),
    ("ReplicaSet", "replicasets rs"),
    ("Job", "jobs"),
    ("CronJob", "cronjobs cj"),
    ("Service", "services svc"),
    ("Endpoints", "ep"),
    ("ConfigMap", "configmaps cm"),
    ("Secret", "secrets"),
    ("Namespace", "namespaces ns"),
    ("ServiceAccount", "serviceaccounts sa"),
    ("Event", "events ev"),
    ("PersistentVolume", "persistentvolumes pv"),
    ("PersistentVolumeClaim", "persistentvolumeclaims pvc"),
    ("Ingress", "ingresses ing"),
    ("StorageClass", "storageclasses sc"),
    ("PodDisruptionBudget", "poddisruptionbudgets pdb"),
    ("HorizontalPodAutoscaler", "horizontalpodautoscalers hpa"),
    ("CustomResourceDefinition", "customresourcedefinitions crd crds"),
];

/// The types of a kind's conditions, and whether it has no others. Anybody may add one to a pod or a node.
const CONDITIONS: [(&str, &str, bool); 7] = [
    ("Deployment", "Available Progressing ReplicaFailure", true),
    ("Job", "Complete Failed FailureTarget SuccessCriteriaMet Suspended", true),
    (
        "Pod",
        "Ready ContainersReady Initialized PodScheduled PodReadyToStartContainers DisruptionTarget",
        false,
    ),
    ("Node", "Ready MemoryPressure DiskPressure PIDPressure NetworkUnavailable", false),
    ("CustomResourceDefinition", "Established NamesAccepted Terminating", false),
    ("PodDisruptionBudget", "DisruptionAllowed", false),
    ("HorizontalPodAutoscaler", "AbleToScale ScalingActive ScalingLimited", false),
];

/// The kind that a word of `kubectl get` stands for on every cluster.
pub fn named(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase();
    let word = [".apps", ".batch"].iter().find_map(|group| word.strip_suffix(group)).unwrap_or(&word);
    NAMES
        .iter()
        .find(|(kind, names)| kind.eq_ignore_ascii_case(word) || listed(names, word))
        .map(|(kind, _)| *kind)
}

pub fn condition_types(kind: &str) -> Option<Text> {
    let (_, types, closed) = CONDITIONS.iter().find(|(own, ..)| *own == kind)?;
    Some(Text::listed(types, *closed))
}

/// Why a kind of Kubernetes' own never has the condition `wanted`; without one, why it is never `ready`.
pub fn lacks(kind: &str, wanted: Option<&str>) -> Option<Why> {
    let instead = match kind {
        "Job" => "write `condition(job, 'Complete')`",
        "PersistentVolumeClaim" | "PersistentVolume" => "write `claim.status.phase == 'Bound'`",
        "CustomResourceDefinition" => "write `condition(crd, 'Established')`",
        _ if is_workload(kind) => "write `ready(o)` or `rolledOut(o)`",
        _ => "read a field of it, or write `o != null`",
    };
    let is_never_ready = match wanted {
        None => !listed(WITH_READY, kind) && !is_workload(kind),
        Some(wanted) => wanted == "Ready" && !listed(WITH_READY, kind),
    };
    let (what, help) = match is_never_ready {
        true => ("Ready condition".to_owned(), instead.to_owned()),
        false => (format!("condition `{}`", wanted?), condition_types(kind)?.excludes(wanted?)?),
    };
    Some(Why::new(DoubtKind::Function, format!("a {kind} has no {what}, so this is never true"), help))
}

pub fn is_workload(kind: &str) -> bool {
    listed(WORKLOADS, kind)
}

pub fn keys_counted() -> Why {
    let help = "to ask whether it exists, write `o != null`";
    Why::new(DoubtKind::Function, "`size` of one object counts its keys", help)
}

pub fn keys_visited() -> Why {
    let help = "read the object itself; for a list, watch `TYPE` or `TYPE -l SELECTOR`";
    Why::new(DoubtKind::Function, "this goes over the keys of one object, not over objects", help)
}
