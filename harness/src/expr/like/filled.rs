//! What a manifest leaves blank, and the cluster fills in.

use serde_json::{Value as Json, json};

use super::{Part, Path};
use crate::object::{items, listed, word};

/// What the server writes for a field that is `null` or `""`.
const DEFAULTS: &str = "protocol=TCP type=ClusterIP type=Opaque type=RollingUpdate sessionAffinity=None \
    externalTrafficPolicy=Cluster internalTrafficPolicy=Cluster ipFamilyPolicy=SingleStack dnsPolicy=ClusterFirst \
    restartPolicy=Always schedulerName=default-scheduler serviceAccountName=default \
    terminationMessagePolicy=File terminationGracePeriodSeconds=30 scheme=HTTP \
    timeoutSeconds=1 periodSeconds=10 successThreshold=1 failureThreshold=3 replicas=1 revisionHistoryLimit=10 \
    progressDeadlineSeconds=600 \
    podManagementPolicy=OrderedReady concurrencyPolicy=Allow backoffLimit=6 volumeMode=Filesystem defaultMode=420";
/// More of them, in a Deployment's `strategy`, and in the `updateStrategy` of the other workloads.
const OF_STRATEGY: &str = "maxSurge=25% maxUnavailable=25%";
const OF_UPDATE_STRATEGY: &str = "maxSurge=0 maxUnavailable=1 partition=0";
/// For these, the server takes zero as a blank.
const NEVER_ZERO: &str =
    "targetPort nodePort healthCheckNodePort timeoutSeconds periodSeconds successThreshold failureThreshold";
/// The labels and annotations that kubectl, Helm and Kubernetes add. One that ends in `/` is a prefix.
const NOTES: &str = "kubectl.kubernetes.io/last-applied-configuration deployment.kubernetes.io/ \
    deprecated.daemonset.template.generation meta.helm.sh/ app.kubernetes.io/managed-by kubernetes.io/metadata.name \
    pv.kubernetes.io/ volume.kubernetes.io/ volume.beta.kubernetes.io/storage-provisioner batch.kubernetes.io/ \
    controller-uid job-name";

/// The server has a default for these too, which depends on more than their name.
const VARYING: &str = "parallelism completions completionMode terminationMessagePath podReplacementPolicy \
    successfulJobsHistoryLimit failedJobsHistoryLimit preemptionPolicy enableServiceLinks suspend reclaimPolicy \
    volumeBindingMode matchPolicy policyTypes minReplicas";
/// In a `spec`, these come only from a manifest.
const AUTHORED: &str = "template jobTemplate containers image command args env envFrom ports port name selector \
    accessModes schedule rules livenessProbe readinessProbe startupProbe scaleTargetRef";
/// These make an object with no file.
const GENERATORS: &str = "kubectl-run kubectl-expose kubectl-autoscale";

/// Whether one of Kubernetes' own objects may have been made of this very example. If not, a blank in it is a claim.
pub(super) fn may_be_made_of(object: &Json, example: &Json) -> bool {
    let metadata = &object["metadata"];
    let is_controlled = items(&metadata["ownerReferences"]).iter().any(|it| it["controller"] == true);
    let applied = word(&metadata["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]);
    let applied: Json = serde_json::from_str(applied).unwrap_or_default();
    let has_own_selector = listed("Job ReplicationController", word(&object["kind"]));
    let is_authored = |key: &str, value: &Json| {
        listed(AUTHORED, key) && !is_unset(value) && !(has_own_selector && key == "selector")
    };
    let is_another =
        items(&metadata["managedFields"]).iter().any(|it| listed(GENERATORS, word(&it["manager"])))
            || (is_controlled && example["metadata"]["ownerReferences"].is_null())
            || has_more(&object["spec"], &example["spec"], &is_authored)
            || (applied.is_object()
                && has_more(&example["spec"], &applied["spec"], &|_, it| is_blank(it) || *it == 0));
    !is_another
}

/// Whether `one` has, at any depth, a field that `counts` and that `other` lacks.
fn has_more(one: &Json, other: &Json, counts: &dyn Fn(&str, &Json) -> bool) -> bool {
    match one {
        Json::Object(fields) => fields.iter().any(|(key, value)| {
            let is_users = listed("labels annotations matchLabels nodeSelector", key);
            (other.get(key).is_none() && counts(key, value))
                || (!is_users && has_more(value, &other[key], counts))
        }),
        Json::Array(own) => own.iter().zip(items(other)).any(|(one, other)| has_more(one, other, counts)),
        _ => false,
    }
}

/// Whether it has the head of a file that can be applied.
pub(super) fn is_manifest(example: &Json) -> bool {
    example["apiVersion"].is_string()
        && ["name", "generateName"].iter().any(|key| example["metadata"][key].is_string())
}

/// Whether it is a manifest that leaves something to the server, which may put a default in its place.
pub fn has_blanks(example: &Json) -> bool {
    fn under(value: &Json) -> bool {
        match value {
            Json::Object(fields) => fields.is_empty() || fields.values().any(under),
            Json::Array(items) => items.is_empty() || items.iter().any(under),
            _ => is_unset(value),
        }
    }
    is_manifest(example) && under(example)
}

/// Null, zero or empty. A `false` that has become `true` is no default.
fn is_unset(value: &Json) -> bool {
    is_blank(value) || *value == 0 || *value == json!({})
}

fn is_blank(value: &Json) -> bool {
    value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// Whether its `status` is the one that a generator prints for every object of this kind.
pub(super) fn has_generated_status(manifest: &Json, kind: &str) -> bool {
    let zeros = |keys: &str| -> Json { keys.split(' ').map(|key| (key, 0)).collect() };
    let generated: Vec<Json> = match kind {
        "PodDisruptionBudget" => vec![zeros("currentHealthy desiredHealthy disruptionsAllowed expectedPods")],
        "HorizontalPodAutoscaler" => {
            vec![zeros("currentReplicas desiredReplicas"), json!({"currentMetrics": null, "desiredReplicas": 0})]
        }
        "DaemonSet" => vec![zeros("currentNumberScheduled desiredNumberScheduled numberMisscheduled numberReady")],
        "StatefulSet" => vec![zeros("availableReplicas replicas")],
        "CustomResourceDefinition" => [json!([]), Json::Null]
            .map(|none| json!({"acceptedNames": {"kind": "", "plural": ""}, "conditions": none, "storedVersions": none}))
            .into(),
        _ => Vec::new(),
    };
    let (spec, status) = (&manifest["spec"], &manifest["status"]);
    // Every StatefulSet that can be applied has a template, and a claim that one is scaled down has none.
    let is_complete = spec.is_object() && (kind != "StatefulSet" || spec["template"].is_object());
    *status == json!({}) || (is_complete && generated.contains(status))
}

impl Path {
    fn is_in_status(&self) -> bool {
        self.keys().next() == Some("status")
    }

    /// Whether the server wrote `found` for `wanted`, when it made `stored` of the example. Labels, annotations and
    /// the parts of a pod are what webhooks add, and a blank there may be the claim that none did.
    pub(super) fn was_filled_in(&self, found: &Json, wanted: &Json, stored: &Json) -> bool {
        let inner = |value, part: &Part| match part {
            Part::Key(key) => Json::get(value, key),
            Part::Index(index) => Json::get(value, index),
        };
        let may_be_added = self.keys().any(|key| key == "metadata")
            || (stored["kind"] == "Pod"
                && (found.is_object() || found.is_array())
                && !self.is_field("requests"));
        is_unset(wanted)
            && !may_be_added
            && !found.is_null()
            && !self.is_in_status()
            && self.0.iter().try_fold(stored, inner) == Some(found)
    }

    /// No table has all that the server, a webhook or a controller may write for a blank.
    pub(super) fn may_be_filled_in(&self, found: &Json, wanted: &Json, example: &Json) -> bool {
        is_blank(wanted)
            && !found.is_null()
            && !self.is_in_status()
            && (is_manifest(example) || self.is_field(VARYING))
    }

    /// Whether `found`, in `block`, is what the cluster makes of `wanted`, which is here in `example`.
    pub(super) fn is_filled_in(
        &self,
        found: &Json,
        wanted: &Json,
        block: &Json,
        example: &Json,
        kind: &str,
    ) -> bool {
        let is_blank = is_blank(wanted) || (*wanted == 0 && self.is_field(NEVER_ZERO));
        let key = self.keys().next_back().filter(|key| self.is_field(key)).unwrap_or_default();
        match (key, found) {
            _ if found.is_null() || self.is_in_status() => false,
            ("targetPort", _) => is_blank && *found == block["port"],
            ("nodePort" | "healthCheckNodePort", _) => {
                is_blank && listed("NodePort LoadBalancer", word(&example["spec"]["type"]))
            }
            _ if !is_blank => false,
            ("clusterIP", _) => *found != "None",
            ("clusterIPs", _) => found[0] != "None",
            ("ipFamilies", _) => true,
            ("nodeName", _) => kind == "Pod",
            ("volumeName", _) => kind == "PersistentVolumeClaim",
            ("labels" | "annotations", Json::Object(notes)) => {
                let is =
                    |key: &str, note: &str| key == note || (note.ends_with('/') && key.starts_with(note));
                notes.keys().all(|key| NOTES.split(' ').any(|note| is(key, note)))
            }
            ("imagePullPolicy", _) => *found == pull_policy(word(&block["image"])),
            // These have another default here, or none.
            ("restartPolicy", _) if self.has(1, "containers initContainers") => false,
            ("timeoutSeconds", _) if self.has(1, "webhooks") => *found == 10,
            ("terminationGracePeriodSeconds", _) if self.has(1, "livenessProbe startupProbe") => false,
            ("strategy" | "updateStrategy" | "rollingUpdate", _) | (_, Json::String(_) | Json::Number(_)) => {
                let is_deployment = self.keys().any(|key| key == "strategy");
                is_default(key, found, if is_deployment { OF_STRATEGY } else { OF_UPDATE_STRATEGY })
            }
            (_, Json::Array(items)) => !items.is_empty() && items.iter().all(is_added),
            _ => false,
        }
    }
}

fn is_default(key: &str, value: &Json, more: &str) -> bool {
    let setting = match value {
        Json::Object(fields) => return fields.iter().all(|(key, it)| is_default(key, it, more)),
        Json::String(text) => format!("{key}={text}"),
        _ => format!("{key}={value}"),
    };
    listed(DEFAULTS, &setting) || listed(more, &setting)
}

/// An image with neither a tag nor a digest means `latest`.
fn pull_policy(image: &str) -> &'static str {
    let name = image.split('@').next().unwrap_or(image);
    let tag = name.rsplit_once(':').map(|(_, tag)| tag).filter(|tag| !tag.contains('/'));
    if tag.map_or(name == image, |tag| tag == "latest") { "Always" } else { "IfNotPresent" }
}

/// Whether it is an item that admission gives every pod, or every claim.
fn is_added(item: &Json) -> bool {
    word(&item["name"]).starts_with("kube-api-access-")
        || (word(&item["key"]).starts_with("node.kubernetes.io/") && item["tolerationSeconds"] == 300)
        || *item == "kubernetes.io/pvc-protection"
}
