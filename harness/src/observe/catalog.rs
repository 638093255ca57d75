//! The types that a cluster serves, by kubectl's names for them.

use anyhow::{Result, bail};
use futures::future::join_all;
use serde_json::Value as Json;
use tokio::sync::{Mutex, RwLock};

use super::Api;
use crate::expr::status::items;
use crate::model::did_you_mean;

#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// `v1`, or `apps/v1`.
    pub api_version: String,
    pub plural: String,
    pub kind: String,
    pub namespaced: bool,
    pub verbs: Vec<String>,
    /// The singular and the short names.
    aliases: Vec<String>,
}

impl Resource {
    /// A type of the core group that every version has.
    pub fn core(plural: &str, kind: &str, namespaced: bool) -> Self {
        let (plural, kind) = (plural.to_owned(), kind.to_owned());
        Self { api_version: "v1".into(), plural, kind, namespaced, verbs: Vec::new(), aliases: Vec::new() }
    }

    /// The path of its collection; without a namespace, across all of them.
    pub fn path(&self, namespace: Option<&str>) -> String {
        let namespace = namespace.filter(|_| self.namespaced).map(|name| format!("/namespaces/{name}"));
        format!("{}{}/{}", root(&self.api_version), namespace.unwrap_or_default(), self.plural)
    }

    /// Reads `deploy`, `Deployment`, `deployments.apps` and `deployments.v1.apps`.
    fn answers_to(&self, name: &str) -> bool {
        let (word, qualifier) = name.split_once('.').unwrap_or((name, ""));
        let (group, version) = self.api_version.split_once('/').unwrap_or(("", &self.api_version));
        let named = [&self.plural, &self.kind].into_iter().chain(&self.aliases);
        let in_group = |part: &str| format!("{group}.").starts_with(&format!("{part}."));
        let versioned = qualifier.strip_prefix(version).and_then(|rest| rest.strip_prefix('.'));
        named.into_iter().any(|own| own.eq_ignore_ascii_case(word))
            && (qualifier.is_empty() || in_group(qualifier) || versioned == Some(group))
    }
}

fn root(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

pub struct Catalog {
    api: Api,
    /// In the server's order of preference.
    known: RwLock<Vec<Resource>>,
    /// One case asks for all, and those whose types are known do not wait for it.
    asking: Mutex<()>,
}

impl Catalog {
    pub fn new(api: Api) -> Self {
        Self { api, known: RwLock::default(), asking: Mutex::default() }
    }

    /// Asks the server only as far as needed, and again for a name that it lacked: a case may install a CRD.
    pub async fn resolve(&self, name: &str) -> Result<Resource> {
        if let Some(resource) = self.known(name).await {
            return Ok(resource);
        }
        let _turn = self.asking.lock().await;
        if self.known.read().await.is_empty() {
            let core = self.served_by("v1").await?;
            *self.known.write().await = core;
        }
        if self.known(name).await.is_none() {
            let all = self.all().await?;
            *self.known.write().await = all;
        }
        if let Some(resource) = self.known(name).await {
            return Ok(resource);
        }
        let hint = did_you_mean(name, self.known.read().await.iter().map(|resource| &resource.plural));
        let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        bail!("the cluster serves no type `{name}`{hint}")
    }

    async fn known(&self, name: &str) -> Option<Resource> {
        self.known.read().await.iter().find(|resource| resource.answers_to(name)).cloned()
    }

    /// Every type in every version. As in kubectl, a group whose own server is down is left out.
    pub async fn all(&self) -> Result<Vec<Resource>> {
        let groups = self.api.get("/apis").await?;
        let mut versions: Vec<&str> = Vec::new();
        for group in items(&groups["groups"]) {
            for version in std::iter::once(&group["preferredVersion"]).chain(items(&group["versions"])) {
                versions.extend(version["groupVersion"].as_str().filter(|name| !versions.contains(name)));
            }
        }
        let mut all = self.served_by("v1").await?;
        let served = join_all(versions.into_iter().map(|version| self.served_by(version))).await;
        all.extend(served.into_iter().flatten().flatten());
        Ok(all)
    }

    async fn served_by(&self, api_version: &str) -> Result<Vec<Resource>> {
        let list = self.api.get(&root(api_version)).await?;
        Ok(items(&list["resources"]).iter().filter_map(|entry| resource(api_version, entry)).collect())
    }
}

fn resource(api_version: &str, entry: &Json) -> Option<Resource> {
    let words =
        |list: &[Json]| -> Vec<String> { list.iter().filter_map(Json::as_str).map(str::to_owned).collect() };
    Some(Resource {
        api_version: api_version.to_owned(),
        plural: entry["name"].as_str().filter(|name| !name.contains('/'))?.to_owned(),
        kind: entry["kind"].as_str()?.to_owned(),
        namespaced: entry["namespaced"] == true,
        verbs: words(items(&entry["verbs"])),
        aliases: words(&[items(&entry["shortNames"]), &[entry["singularName"].clone()]].concat()),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_type_answers_to_kubectls_names() {
        let entry = json!({"name": "storageclasses", "kind": "StorageClass", "shortNames": ["sc"]});
        let class = resource("storage.k8s.io/v1", &entry).unwrap();
        for name in [
            "sc",
            "storageclass",
            "StorageClasses",
            "sc.storage",
            "sc.storage.k8s.io",
            "sc.v1.storage.k8s.io",
        ] {
            assert!(class.answers_to(name), "{name}");
        }
        for name in ["storage", "sc.apps", "sc.stor", "sc.v2.storage.k8s.io"] {
            assert!(!class.answers_to(name), "{name}");
        }
        assert_eq!(class.path(Some("mine")), "/apis/storage.k8s.io/v1/storageclasses");
    }

    #[test]
    fn a_subresource_is_no_type() {
        assert_eq!(resource("v1", &json!({"name": "pods/log", "kind": "Pod"})), None);
    }
}
