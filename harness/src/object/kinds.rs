//! What is known of kinds without a cluster.

use itertools::Itertools;
use serde_json::Value as Json;

use self::Trait::{Child, ClusterWide, Observed, Parent, Ready, Replicas, Template, Workload};
use super::{listed, word};

/// In a rule, it stands for every kind that holds a pod template.
pub const WORKLOAD: &str = "Workload";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    ClusterWide,
    /// It is a pod, or one of Kubernetes' own kinds that run pods.
    Workload,
    /// The way to what has a pod's `metadata` and `spec`.
    Template(&'static [&'static str]),
    /// Its status counts replicas, which [`super::Replicas`] reads.
    Replicas,
    /// It has a Ready condition.
    Ready,
    /// The server gives a new one a status of zeros, and its controller adds `observedGeneration`.
    Observed,
    /// Kubernetes' own controllers make objects for it.
    Parent,
    /// They make it for a `Parent`.
    Child,
}

const TEMPLATE: Trait = Template(&["spec", "template"]);

/// The kinds that a watch names most often have their plural and their short names.
const KINDS: &[(&str, &str, &[Trait])] = &[
    ("Deployment", "deployments deploy", &[Workload, TEMPLATE, Replicas, Observed, Parent]),
    ("StatefulSet", "statefulsets sts", &[Workload, TEMPLATE, Replicas, Observed, Parent]),
    ("DaemonSet", "daemonsets ds", &[Workload, TEMPLATE, Replicas, Observed, Parent]),
    ("Job", "jobs", &[Workload, TEMPLATE, Parent, Child]),
    ("CronJob", "cronjobs cj", &[Workload, Template(&["spec", "jobTemplate", "spec", "template"]), Parent]),
    ("Pod", "pods po", &[Workload, Template(&[]), Ready, Child]),
    ("ReplicaSet", "replicasets rs", &[Workload, TEMPLATE, Replicas, Observed, Parent, Child]),
    ("ReplicationController", "replicationcontrollers rc", &[Workload, TEMPLATE, Replicas, Observed, Parent]),
    ("PodTemplate", "", &[Template(&["template"])]),
    ("Rollout.argoproj.io", "", &[TEMPLATE]),
    ("DeploymentConfig.apps.openshift.io", "", &[TEMPLATE]),
    ("ControllerRevision", "", &[Child]),
    ("Service", "services svc", &[Parent]),
    ("Endpoints", "ep", &[]),
    ("EndpointSlice", "", &[Child]),
    ("Ingress", "ingresses ing", &[]),
    ("ConfigMap", "configmaps cm", &[]),
    ("Secret", "secrets", &[]),
    ("ServiceAccount", "serviceaccounts sa", &[]),
    ("Event", "events ev", &[]),
    ("PersistentVolumeClaim", "persistentvolumeclaims pvc", &[]),
    ("PodDisruptionBudget", "poddisruptionbudgets pdb", &[Observed]),
    ("HorizontalPodAutoscaler", "horizontalpodautoscalers hpa", &[]),
    ("Node", "nodes no", &[ClusterWide, Ready]),
    ("ServiceCIDR", "", &[ClusterWide, Ready]),
    ("Namespace", "namespaces ns", &[ClusterWide]),
    ("PersistentVolume", "persistentvolumes pv", &[ClusterWide]),
    ("StorageClass", "storageclasses sc", &[ClusterWide]),
    ("CustomResourceDefinition", "customresourcedefinitions crd crds", &[ClusterWide]),
    ("APIService", "", &[ClusterWide]),
    ("CertificateSigningRequest", "", &[ClusterWide]),
    ("ClusterRole", "", &[ClusterWide]),
    ("ClusterRoleBinding", "", &[ClusterWide]),
    ("CSIDriver", "", &[ClusterWide]),
    ("CSINode", "", &[ClusterWide]),
    ("FlowSchema", "", &[ClusterWide]),
    ("IngressClass", "", &[ClusterWide]),
    ("MutatingWebhookConfiguration", "", &[ClusterWide]),
    ("PodSecurityPolicy", "", &[ClusterWide]),
    ("PriorityClass", "", &[ClusterWide]),
    ("PriorityLevelConfiguration", "", &[ClusterWide]),
    ("RuntimeClass", "", &[ClusterWide]),
    ("ValidatingAdmissionPolicy", "", &[ClusterWide]),
    ("ValidatingAdmissionPolicyBinding", "", &[ClusterWide]),
    ("ValidatingWebhookConfiguration", "", &[ClusterWide]),
    ("VolumeAttachment", "", &[ClusterWide]),
];

/// The groups with a dot in their name that are part of Kubernetes, without their `.k8s.io`.
const GROUPS: &str = "admissionregistration apiextensions apiregistration authentication authorization certificates \
    coordination discovery events flowcontrol.apiserver internal.apiserver networking node rbac.authorization resource \
    scheduling storage storagemigration";

/// Whether an `apiVersion` is Kubernetes' own. The group of a custom resource always has a dot.
pub fn is_built_in(api_version: &str) -> bool {
    let is_listed = |group: &str| listed(GROUPS, group);
    match api_version.split_once('/') {
        Some((group, _)) => !group.contains('.') || group.strip_suffix(".k8s.io").is_some_and(is_listed),
        None => !api_version.is_empty(),
    }
}

/// `Service` for Kubernetes' own, and `Service.serving.knative.dev` for another's.
pub fn of(object: &Json) -> String {
    let (version, kind) = (word(&object["apiVersion"]), word(&object["kind"]));
    match version.split_once('/') {
        Some((group, _)) if !is_built_in(version) => format!("{kind}.{group}"),
        _ => kind.to_owned(),
    }
}

/// The kind that a word of `kubectl get` stands for on every cluster.
pub fn named(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase();
    let word = [".apps", ".batch"].iter().find_map(|group| word.strip_suffix(group)).unwrap_or(&word);
    let mut known = KINDS.iter().filter(|(_, names, _)| !names.is_empty());
    known.find(|(kind, names, _)| kind.eq_ignore_ascii_case(word) || listed(names, word)).map(|it| it.0)
}

pub fn all() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|(kind, ..)| *kind)
}

/// As kubectl takes them, each before those that are made for it.
pub fn workloads() -> Vec<String> {
    let own = all().filter(|kind| has(kind, Workload));
    own.sorted_by_key(|kind| (has(kind, Child), !has(kind, Parent))).map(str::to_lowercase).collect()
}

fn traits(kind: &str) -> &'static [Trait] {
    KINDS.iter().find(|(own, ..)| *own == kind).map_or(&[], |(.., traits)| traits)
}

pub fn has(kind: &str, wanted: Trait) -> bool {
    traits(kind).contains(&wanted)
}

pub fn template_path(kind: &str) -> Option<&'static [&'static str]> {
    traits(kind).iter().find_map(|it| if let Template(path) = it { Some(*path) } else { None })
}

/// None for a partial manifest, such as a patch, that has no containers.
pub fn template<'a>(kind: &str, object: &'a Json) -> Option<&'a Json> {
    let template = template_path(kind)?.iter().fold(object, |json, key| &json[key]);
    template["spec"]["containers"].is_array().then_some(template)
}

pub fn template_mut<'a>(kind: &str, object: &'a mut Json) -> Option<&'a mut Json> {
    template(kind, object)?;
    template_path(kind)?.iter().try_fold(object, |json, key| json.get_mut(key))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_kind_is_listed_once_and_its_counters_can_be_read() {
        assert!(all().all_unique());
        assert_eq!(workloads()[3..], ["cronjob", "replicationcontroller", "job", "replicaset", "pod"]);
        for kind in all() {
            assert_eq!(
                has(kind, Replicas),
                crate::object::Replicas::of(&json!({"kind": kind})).is_some(),
                "{kind}"
            );
            assert!(
                !has(kind, Workload) || named(kind) == Some(kind) && template_path(kind).is_some(),
                "{kind}"
            );
        }
    }
}
