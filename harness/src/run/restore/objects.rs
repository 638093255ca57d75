//! Where an object is, and how much of it people set.

use std::collections::HashSet;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::model::shell::shell_line;
use crate::object::{items, name, word};
use crate::observe::Resource;
use crate::run::runner::Runner;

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

/// Every type that is served, in every version.
pub async fn types(runner: &Runner) -> Result<Vec<Resource>> {
    Ok(runner.catalog.all(&runner.catalog.fingerprint().await?).await?.to_vec())
}

/// Each type that can be edited, in its preferred version.
pub fn editable(all: &[Resource], namespaced: bool) -> Vec<Resource> {
    let mut seen = HashSet::new();
    let fits = |resource: &&Resource| {
        resource.namespaced == namespaced
            && ["list", "delete"].iter().all(|verb| resource.verbs.iter().any(|own| own == verb))
            && (resource.is_custom() || !DERIVED.contains(&&*resource.plural))
            && seen.insert((resource.group().to_owned(), resource.plural.clone()))
    };
    all.iter().filter(fits).cloned().collect()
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

/// The values of a key, such as `claimName`, in a pod or in a template of pods at any depth.
pub fn named_by<'a>(json: &'a Json, key: &str) -> Vec<&'a str> {
    let inner = items(json).iter().chain(json.as_object().into_iter().flat_map(|map| map.values()));
    inner.flat_map(|it| named_by(it, key)).chain(json[key].as_str()).collect()
}

/// An essence without what a controller adds to an object that it looks after.
pub fn unattended(essence: &Json) -> Json {
    let mut own: Json = essence.clone();
    for (map, key) in
        [("/metadata", "finalizers"), ("/spec", "volumeName"), ("/spec", "claimRef"), ("", "secrets")]
    {
        own.pointer_mut(map).and_then(Json::as_object_mut).and_then(|map| map.shift_remove(key));
    }
    let notes = essence["metadata"]["annotations"].as_object().into_iter().flatten();
    let notes = notes.filter(|(key, _)| !key.contains(".kubernetes.io/") || key.starts_with("kubectl."));
    own["metadata"]["annotations"] = notes.map(|(key, it)| (key, it.clone())).collect();
    own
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
        assert_eq!(
            essence(&node("node.kubernetes.io/unreachable", 1)),
            essence(&node("node.kubernetes.io/not-ready", 2))
        );
        for key in ["dedicated", "node.kubernetes.io/out-of-service"] {
            assert_ne!(essence(&node(key, 1)), essence(&node("node.kubernetes.io/not-ready", 1)));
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
