//! Where an object is, and how much of it people set.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::model::shell::shell_line;
use crate::object::{items, name, word};
use crate::observe::Resource;

/// Types that Kubernetes keeps for itself, in step with pods, volumes, Services and nodes.
const DERIVED: [&str; 6] = [
    "componentstatuses",
    "volumeattachments",
    "ipaddresses",
    "certificatesigningrequests",
    "csinodes",
    "resourceslices",
];
pub const CLAIMS: &str = "persistentvolumeclaims";
pub const VOLUMES: &str = "persistentvolumes";
pub const DEFINITIONS: &str = "customresourcedefinitions.apiextensions.k8s.io";
/// The annotations that Kubernetes' controllers add to an object.
const BOOKKEEPING: [&str; 14] = [
    "autoscaling.alpha.kubernetes.io/conditions",
    "autoscaling.alpha.kubernetes.io/current-metrics",
    "batch.kubernetes.io/job-tracking",
    "deployment.kubernetes.io/desired-replicas",
    "deployment.kubernetes.io/max-replicas",
    "deployment.kubernetes.io/revision",
    "endpoints.kubernetes.io/last-change-trigger-time",
    "pv.kubernetes.io/bind-completed",
    "pv.kubernetes.io/bound-by-controller",
    "pv.kubernetes.io/migrated-to",
    "volume.beta.kubernetes.io/storage-provisioner",
    "volume.kubernetes.io/selected-node",
    "volume.kubernetes.io/storage-provisioner",
    "volume.kubernetes.io/storage-resizer",
];
const NOT_IN_A_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b':');

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub api_version: String,
    pub plural: String,
    pub namespace: Option<String>,
    pub name: String,
}

/// An address without its version.
pub type Key = (String, Option<String>, String);

impl Address {
    pub fn of(resource: &Resource, object: &Json) -> Self {
        Self {
            api_version: resource.api_version.clone(),
            plural: resource.plural.clone(),
            namespace: object["metadata"]["namespace"].as_str().map(str::to_owned),
            name: name(object),
        }
    }

    /// As in `deployments.apps`.
    pub fn type_name(&self) -> String {
        match self.api_version.split_once('/') {
            Some((group, _)) => format!("{}.{group}", self.plural),
            None => self.plural.clone(),
        }
    }

    pub fn key(&self) -> Key {
        (self.type_name(), self.namespace.clone(), self.name.clone())
    }

    pub fn is_namespace(&self) -> bool {
        self.type_name() == "namespaces"
    }

    pub fn is_definition(&self) -> bool {
        self.type_name() == DEFINITIONS
    }

    /// Whether it has the API server ask another, which may be gone.
    pub fn is_guard(&self) -> bool {
        ["admissionregistration.k8s.io", "apiregistration.k8s.io"].contains(&self.resource().group())
    }

    /// The namespace that it is, or is in.
    pub fn home(&self) -> Option<&str> {
        self.namespace.as_deref().or_else(|| self.is_namespace().then_some(&self.name))
    }

    pub fn resource(&self) -> Resource {
        Resource::built_in(&self.api_version, &self.plural, "", self.namespace.is_some())
    }

    pub fn collection(&self) -> String {
        let namespace =
            self.namespace.as_ref().map(|name| utf8_percent_encode(name, NOT_IN_A_NAME).to_string());
        self.resource().path(namespace.as_deref())
    }

    pub fn path(&self) -> String {
        format!("{}/{}", self.collection(), utf8_percent_encode(&self.name, NOT_IN_A_NAME))
    }
}

/// As it is given to kubectl: `deployments.apps/web -n shop`.
impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let namespace = self.namespace.iter().flat_map(|name| ["-n".to_owned(), name.clone()]);
        let words = [format!("{}/{}", self.type_name(), self.name)].into_iter().chain(namespace);
        formatter.write_str(&shell_line(&words.collect::<Vec<String>>()))
    }
}

/// Each type that can be edited, in its preferred version.
pub fn editable(all: &[Resource], namespaced: bool) -> Vec<Resource> {
    let fits = |resource: &&Resource| {
        resource.namespaced == namespaced
            && ["list", "delete"].iter().all(|verb| resource.verbs.iter().any(|own| own == verb))
            && (resource.is_custom() || !DERIVED.contains(&&*resource.plural))
    };
    all.iter().filter(fits).unique_by(|it| (it.group(), &it.plural)).cloned().collect()
}

pub fn uid(object: &Json) -> &str {
    word(&object["metadata"]["uid"])
}

pub fn owners(object: &Json) -> &[Json] {
    items(&object["metadata"]["ownerReferences"])
}

pub fn has_controller(object: &Json) -> bool {
    owners(object).iter().any(|owner| owner["controller"] == true)
}

pub fn is_claim(object: &Json) -> bool {
    object["kind"] == "PersistentVolumeClaim"
}

/// Whether a StatefulSet gives this name to a claim of one of its pods.
pub fn is_claim_of(set: &Json, claim: &str) -> bool {
    let stem = claim.rsplit_once('-').filter(|(_, index)| index.parse::<u32>().is_ok()).unwrap_or_default().0;
    items(&set["spec"]["volumeClaimTemplates"]).iter().any(|it| stem == format!("{}-{}", name(it), name(set)))
}

/// A provisioner names a volume after the claim's UID, which it may cut short.
pub fn is_provisioned_for(volume: &str, claim_uid: &str) -> bool {
    claim_uid.get(..8).is_some_and(|start| volume.contains(start))
}

/// The values of a key, such as `claimName`, in a pod or in a template of pods at any depth.
pub fn named_by<'a>(json: &'a Json, key: &str) -> Vec<&'a str> {
    let inner = items(json).iter().chain(json.as_object().into_iter().flat_map(|map| map.values()));
    inner.flat_map(|it| named_by(it, key)).chain(json[key].as_str()).collect()
}

pub fn remove(object: &mut Json, map: &str, key: &str) {
    object.pointer_mut(map).and_then(Json::as_object_mut).and_then(|map| map.shift_remove(key));
}

/// Whether a Secret has the name that Kubernetes gave to an account's token before 1.24.
pub fn is_token_of(account: &str, secret: &str) -> bool {
    secret.strip_prefix(&format!("{account}-token-")).is_some_and(|random| random.len() == 5)
}

/// An essence without what Kubernetes' controllers add to an object of its kind.
pub fn unattended(essence: &Json) -> Json {
    let mut own = essence.clone();
    remove(&mut own, "/metadata", "finalizers");
    match word(&essence["kind"]) {
        "PersistentVolumeClaim" => remove(&mut own, "/spec", "volumeName"),
        // Without a UID it is a reservation, which people make.
        "PersistentVolume" if essence["spec"]["claimRef"]["uid"].is_string() => {
            remove(&mut own, "/spec", "claimRef");
        }
        "ServiceAccount" => {
            let all = items(&essence["secrets"]).iter();
            own["secrets"] =
                all.filter(|it| !is_token_of(&name(essence), word(&it["name"]))).cloned().collect();
        }
        _ => {}
    }
    let notes = essence["metadata"]["annotations"].as_object().into_iter().flatten();
    let notes = notes.filter(|(key, _)| !BOOKKEEPING.contains(&key.as_str()));
    own["metadata"]["annotations"] = notes.map(|(key, it)| (key, it.clone())).collect();
    own
}

/// Whether it differs from the essence that it `had` in more than Kubernetes' controllers write.
pub fn is_edited(object: &Json, had: &Json) -> bool {
    let (mut before, after) = (unattended(had), unattended(&essence(object)));
    if object["kind"] == "PersistentVolume" && object["spec"]["claimRef"]["uid"].is_string() {
        remove(&mut before, "/spec", "claimRef");
    }
    before != after
}

/// Whether the account or the ConfigMap that each namespace gets has nothing that Kubernetes did not give it.
pub fn is_as_issued(object: &Json) -> bool {
    let mut rest = unattended(&essence(object));
    for (map, key) in [
        ("", "apiVersion"),
        ("", "kind"),
        ("/metadata", "name"),
        ("/metadata", "namespace"),
        ("/metadata/annotations", "kubernetes.io/description"),
        ("/data", "ca.crt"),
    ] {
        remove(&mut rest, map, key);
    }
    is_hollow(&rest)
}

fn is_hollow(json: &Json) -> bool {
    match json {
        Json::Object(map) => map.values().all(is_hollow),
        Json::Array(list) => list.is_empty(),
        other => other.is_null(),
    }
}

/// Without what the API server and the controllers write.
pub fn essence(object: &Json) -> Json {
    const SET: [&str; 6] = ["name", "namespace", "labels", "annotations", "ownerReferences", "finalizers"];
    let Json::Object(mut fields) = object.clone() else { return Json::Null };
    fields.remove("status");
    // A controller gathers these from other roles.
    if fields.contains_key("aggregationRule") {
        fields.remove("rules");
    }
    let (mut essence, spec) = (Json::Object(fields), &object["spec"]);
    let metadata = SET.iter().filter_map(|key| Some((*key, object["metadata"].get(key)?.clone())));
    essence["metadata"] = metadata.collect();
    match word(&object["kind"]) {
        "Node" => {
            // Under this prefix, all taints but one follow from the node's state.
            let own = |taint: &&Json| {
                word(&taint["key"])
                    .strip_prefix("node.kubernetes.io/")
                    .is_none_or(|rest| rest == "out-of-service")
            };
            let taints: Vec<&Json> = items(&spec["taints"]).iter().filter(own).collect();
            essence["spec"] = json!({"taints": taints, "unschedulable": spec["unschedulable"] == true});
        }
        "Pod" => drop(essence["spec"].as_object_mut().and_then(|spec| spec.shift_remove("nodeName"))),
        _ => {}
    }
    essence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_controllers_write_is_no_difference() {
        let node = |key, version| json!({"kind": "Node", "metadata": {"resourceVersion": version}, "spec": {"taints": [{"key": key}]}, "status": version});
        let not_ready = |version| essence(&node("node.kubernetes.io/not-ready", version));
        assert_eq!(essence(&node("node.kubernetes.io/unreachable", 1)), not_ready(2));
        for key in ["dedicated", "node.kubernetes.io/out-of-service"] {
            assert_ne!(essence(&node(key, 1)), not_ready(1));
        }
    }

    #[test]
    fn any_name_stays_one_word_of_a_path_and_of_a_command() {
        let roles = Resource::built_in("rbac.authorization.k8s.io/v1", "roles", "Role", true);
        let address = Address::of(&roles, &json!({"metadata": {"name": "a:b ?$c", "namespace": "shop"}}));
        assert_eq!(address.path(), "/apis/rbac.authorization.k8s.io/v1/namespaces/shop/roles/a:b%20%3F%24c");
        assert_eq!(address.to_string(), "'roles.rbac.authorization.k8s.io/a:b ?$c' -n shop");
    }
}
