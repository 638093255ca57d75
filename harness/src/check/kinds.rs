//! What is known of kinds without a cluster.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::expr::openapi::is_built_in;
use crate::object::word;
use crate::spec::Rule;

/// Stands for every kind that holds a pod template.
pub const WORKLOAD: &str = "Workload";

const TEMPLATE: &[&str] = &["spec", "template"];

/// With the way to the template, which has a pod's `metadata` and `spec`.
const WORKLOADS: [(&str, &[&str]); 11] = [
    ("Deployment", TEMPLATE),
    ("StatefulSet", TEMPLATE),
    ("DaemonSet", TEMPLATE),
    ("Job", TEMPLATE),
    ("CronJob", &["spec", "jobTemplate", "spec", "template"]),
    ("Pod", &[]),
    ("ReplicaSet", TEMPLATE),
    ("ReplicationController", TEMPLATE),
    ("PodTemplate", &["template"]),
    ("Rollout.argoproj.io", TEMPLATE),
    ("DeploymentConfig.apps.openshift.io", TEMPLATE),
];

const CLUSTER_WIDE: &str = "APIService CertificateSigningRequest ClusterRole ClusterRoleBinding CSIDriver CSINode \
    CustomResourceDefinition FlowSchema IngressClass MutatingWebhookConfiguration Namespace Node PersistentVolume \
    PodSecurityPolicy PriorityClass PriorityLevelConfiguration RuntimeClass StorageClass ValidatingAdmissionPolicy \
    ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttachment";

/// `Service` for Kubernetes' own, and `Service.serving.knative.dev` for another's.
pub fn of(object: &Json) -> String {
    let (version, kind) = (word(&object["apiVersion"]), word(&object["kind"]));
    match version.split_once('/') {
        Some((group, _)) if !is_built_in(version) => format!("{kind}.{group}"),
        _ => kind.to_owned(),
    }
}

pub fn template_path(kind: &str) -> Option<&'static [&'static str]> {
    WORKLOADS.iter().find(|(name, _)| *name == kind).map(|(_, path)| *path)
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

pub fn is_cluster_wide(kind: &str) -> bool {
    CLUSTER_WIDE.split(' ').any(|name| name == kind)
}

/// Those that the rules may ask for.
pub fn read_by(rules: &[Arc<Rule>]) -> Vec<&str> {
    let related = ["Service", "PodDisruptionBudget", "HorizontalPodAutoscaler", "Namespace"];
    let named = rules.iter().flat_map(|rule| rule.kinds.iter().chain(&rule.looks_up)).map(String::as_str);
    let all = WORKLOADS.iter().map(|(kind, _)| *kind).chain(related).chain(named);
    all.filter(|kind| *kind != WORKLOAD).unique().collect()
}
