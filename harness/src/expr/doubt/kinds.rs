//! What is known of Kubernetes' own kinds beyond their schemas.

use super::Why;
use super::text::Text;
use crate::model::DoubtKind;
pub use crate::object::kinds::named;
use crate::object::kinds::{Trait, has};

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
        None => !has(kind, Trait::Ready) && !is_workload(kind),
        Some(wanted) => wanted == "Ready" && !has(kind, Trait::Ready),
    };
    let (what, help) = match is_never_ready {
        true => ("Ready condition".to_owned(), instead.to_owned()),
        false => (format!("condition `{}`", wanted?), condition_types(kind)?.excludes(wanted?)?),
    };
    Some(Why::new(DoubtKind::Function, format!("a {kind} has no {what}, so this is never true"), help))
}

pub fn is_workload(kind: &str) -> bool {
    has(kind, Trait::Replicas)
}

pub fn keys_counted() -> Why {
    let help = "to ask whether it exists, write `o != null`";
    Why::new(DoubtKind::Function, "`size` of one object counts its keys", help)
}

pub fn keys_visited() -> Why {
    let help = "read the object itself; for a list, watch `TYPE` or `TYPE -l SELECTOR`";
    Why::new(DoubtKind::Function, "this goes over the keys of one object, not over objects", help)
}
