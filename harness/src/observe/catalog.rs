//! The types that a cluster serves, by kubectl's names for them.

use std::sync::Arc;

use anyhow::Result;
use futures::future::join_all;
use indexmap::IndexSet;
use serde_json::Value as Json;
use tokio::sync::{Mutex, RwLock};

use super::Api;
use crate::expr::openapi;
use crate::model::did_you_mean;
use crate::object::items;

#[derive(Clone, Debug, Default)]
pub struct Resource {
    /// `v1`, or `apps/v1`.
    pub api_version: String,
    pub plural: String,
    pub kind: String,
    pub namespaced: bool,
    pub verbs: Vec<String>,
    /// The singular and the short names.
    aliases: Vec<String>,
    /// The name that led to it.
    asked_as: String,
}

impl Resource {
    /// A type of the core group that every version has.
    pub fn core(plural: &str, kind: &str, namespaced: bool) -> Self {
        Self::built_in("v1", plural, kind, namespaced)
    }

    pub fn built_in(api_version: &str, plural: &str, kind: &str, namespaced: bool) -> Self {
        let [api_version, plural, kind] = [api_version, plural, kind].map(str::to_owned);
        Self { api_version, plural, kind, namespaced, ..Self::default() }
    }

    /// Whether it can come, go or change while the cluster runs.
    pub fn is_custom(&self) -> bool {
        !openapi::is_built_in(&self.api_version)
    }

    pub fn group(&self) -> &str {
        self.api_version.split_once('/').unwrap_or_default().0
    }

    /// What the name that led to it means in its group now.
    pub(super) async fn discover_again(&self, api: &Api) -> Result<Option<Self>> {
        let name = if self.asked_as.is_empty() { &self.plural } else { &self.asked_as };
        let Some(group) = api.get_if_there(&format!("/apis/{}", self.group())).await? else {
            return Ok(None);
        };
        for version in versions(&group) {
            let Some(list) = api.get_if_there(&root(version)).await? else { continue };
            if let found @ Some(_) = find(&resources(version, &list), name) {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The path of its collection; without a namespace, across all of them.
    pub fn path(&self, namespace: Option<&str>) -> String {
        let namespace = namespace.filter(|_| self.namespaced).map(|name| format!("/namespaces/{name}"));
        format!("{}{}/{}", root(&self.api_version), namespace.unwrap_or_default(), self.plural)
    }

    /// Reads `deploy`, `Deployment`, `deployments.apps` and `deployments.v1.apps`.
    pub fn answers_to(&self, name: &str) -> bool {
        let (word, qualifier) = name.split_once('.').unwrap_or((name, ""));
        let (group, version) = self.api_version.split_once('/').unwrap_or(("", &self.api_version));
        let named = [&self.plural, &self.kind].into_iter().chain(&self.aliases);
        let in_group = |part: &str| format!("{group}.").starts_with(&format!("{part}."));
        let versioned = qualifier.strip_prefix(version).and_then(|rest| rest.strip_prefix('.'));
        named.into_iter().any(|own| own.eq_ignore_ascii_case(word))
            && (qualifier.is_empty() || in_group(qualifier) || versioned == Some(group))
    }
}

/// Two are the same if the same requests reach them.
impl PartialEq for Resource {
    fn eq(&self, other: &Self) -> bool {
        self.path(Some("")) == other.path(Some(""))
    }
}

fn find(among: &[Resource], name: &str) -> Option<Resource> {
    let found = among.iter().find(|resource| resource.answers_to(name))?;
    Some(Resource { asked_as: name.to_owned(), ..found.clone() })
}

/// Those of a group, the preferred one first.
fn versions(group: &Json) -> IndexSet<&str> {
    let all = std::iter::once(&group["preferredVersion"]).chain(items(&group["versions"]));
    all.filter_map(|version| version["groupVersion"].as_str()).collect()
}

pub(super) fn root(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

pub struct Catalog {
    api: Api,
    /// In the server's order of preference.
    known: RwLock<Vec<Resource>>,
    /// One case asks for all, and those whose types are known do not wait for it.
    asking: Mutex<()>,
    /// With its fingerprint.
    latest: Mutex<(String, Arc<[Resource]>)>,
}

impl Catalog {
    pub fn new(api: Api) -> Self {
        Self { api, known: RwLock::default(), asking: Mutex::default(), latest: Mutex::default() }
    }

    /// Asks the server only as far as needed, and always about a custom type: a case may change its CRD.
    pub async fn resolve(&self, name: &str) -> Result<Resource> {
        if let Some(resource) = self.known(name).await? {
            return Ok(resource);
        }
        let _turn = self.asking.lock().await;
        if self.known.read().await.is_empty() {
            let core = self.served_by("v1").await?;
            *self.known.write().await = core;
        }
        if let Some(resource) = self.known(name).await? {
            return Ok(resource);
        }
        let all = self.discover(|_| true).await?;
        let found = find(&all, name).ok_or_else(|| {
            let (word, kinds) = (name.split('.').next().unwrap_or(name), all.iter().map(|it| &it.kind));
            let by_kind = || did_you_mean(word, kinds).filter(|_| find(&all, word).is_none());
            let hint = did_you_mean(name, all.iter().map(|resource| &resource.plural)).or_else(by_kind);
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            NotServed(format!("the cluster serves no type `{name}`{hint}"))
        });
        *self.known.write().await = all;
        Ok(found?)
    }

    async fn known(&self, name: &str) -> Result<Option<Resource>> {
        let found = find(&self.known.read().await, name);
        match found {
            Some(custom) if custom.is_custom() => custom.discover_again(&self.api).await,
            found => Ok(found),
        }
    }

    /// For a server that has been upgraded.
    pub async fn forget(&self) {
        self.known.write().await.clear();
        *self.latest.lock().await = Default::default();
    }

    /// Every type in every version, as of the time of this `fingerprint`.
    pub async fn all(&self, fingerprint: &str) -> Result<Arc<[Resource]>> {
        let mut latest = self.latest.lock().await;
        if latest.0 != fingerprint {
            *latest = (fingerprint.to_owned(), self.discover(|_| true).await?.into());
        }
        Ok(Arc::clone(&latest.1))
    }

    /// A text that changes whenever a type comes, goes or moves to another version.
    pub async fn fingerprint(&self) -> Result<String> {
        // From 1.27 one answer has it all.
        let aggregated = |version: &str| {
            format!("application/json;g=apidiscovery.k8s.io;v={version};as=APIGroupDiscoveryList")
        };
        let types = format!("{},{},application/json", aggregated("v2"), aggregated("v2beta1"));
        let answer = self.api.text_as("/apis", &types).await?;
        if answer.contains("APIGroupDiscoveryList") {
            return Ok(answer);
        }
        Ok(format!("{:?}", self.discover(|version| !openapi::is_built_in(version)).await?))
    }

    /// As in kubectl, a group whose own server is down is left out.
    async fn discover(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Resource>> {
        let groups = self.api.get("/apis").await?;
        let versions = ["v1"].into_iter().chain(items(&groups["groups"]).iter().flat_map(versions));
        let versions: Vec<&str> = versions.filter(|version| wanted(version)).collect();
        let served = join_all(versions.iter().map(|version| self.served_by(version))).await;
        let vital = versions
            .into_iter()
            .zip(served)
            .filter(|(version, served)| served.is_ok() || openapi::is_built_in(version));
        Ok(vital.map(|(_, served)| served).collect::<Result<Vec<_>>>()?.concat())
    }

    async fn served_by(&self, api_version: &str) -> Result<Vec<Resource>> {
        Ok(resources(api_version, &self.api.get(&root(api_version)).await?))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotServed(String);

fn resources(api_version: &str, list: &Json) -> Vec<Resource> {
    items(&list["resources"]).iter().filter_map(|entry| resource(api_version, entry)).collect()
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
        asked_as: String::new(),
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
        let qualified = ["sc.storage", "sc.storage.k8s.io", "sc.v1.storage.k8s.io"];
        for name in ["sc", "storageclass", "StorageClasses"].into_iter().chain(qualified) {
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
