//! For a cluster that does not say who wrote what: which cluster-scoped objects there were, to name the new ones.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use futures::future::join_all;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::access::Access;
use super::objects::{self, Address, Key};
use crate::object::{items, terminating};
use crate::observe::Resource;
use crate::run::namespace;

/// It serves only to name things. Nothing is ever deleted by it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Census {
    /// The paths of the types that were listed.
    collections: BTreeSet<String>,
    /// By their paths. Only the keys count.
    objects: BTreeMap<String, Json>,
}

fn key(address: &Address) -> String {
    format!("{}/{}", address.collection(), address.name)
}

/// What comes and goes by itself: nodes, the namespaces of cases, provisioned volumes and the APIService of a CRD.
fn is_passing(address: &Address, object: &Json) -> bool {
    let Json::Object(metadata) = &object["metadata"] else { return true };
    let has = |map: &str, key: &str| metadata.get(map).is_some_and(|it| it[key].is_string());
    terminating(object)
        || address.type_name() == "nodes"
        || has("labels", namespace::LABEL)
        || has("labels", "kube-aggregator.kubernetes.io/automanaged")
        || has("annotations", "pv.kubernetes.io/provisioned-by")
}

/// Each type that the user may list, with its objects.
async fn list(access: Access<'_>) -> Result<Vec<(Resource, Vec<Address>)>> {
    let lists = objects::editable(&access.types().await?, false).into_iter().map(|resource| async move {
        let list = access.api.list_metadata(&resource.path(None)).await.ok()?;
        let all = items(&list["items"]).iter().map(|it| (Address::of(&resource, it), it));
        let lasting =
            all.filter(|(address, it)| !is_passing(address, it)).map(|(address, _)| address).collect();
        Some((resource, lasting))
    });
    Ok(join_all(lists.collect::<Vec<_>>()).await.into_iter().flatten().collect())
}

impl Census {
    pub async fn take(access: Access<'_>) -> Result<Self> {
        let (types, objects): (Vec<Resource>, Vec<Vec<Address>>) = list(access).await?.into_iter().unzip();
        Ok(Self {
            collections: types.iter().map(|it| it.path(None)).collect(),
            objects: objects.iter().flatten().map(|it| (key(it), Json::Null)).collect(),
        })
    }

    /// A notice of what has appeared since.
    pub async fn news(&self, access: Access<'_>) -> Result<Option<String>> {
        if self.collections.is_empty() {
            return Ok(None);
        }
        let now = list(access).await?.into_iter().flat_map(|(_, objects)| objects);
        let named: Vec<Key> = access.named.lock().iter().map(Address::key).collect();
        Ok(self.news_among(now.filter(|it| !named.contains(&it.key()))))
    }

    pub fn news_among(&self, now: impl Iterator<Item = Address>) -> Option<String> {
        let new = now
            .filter(|it| self.collections.contains(&it.collection()) && !self.objects.contains_key(&key(it)));
        let commands = new.map(|it| format!("\n  kubectl delete {it}")).join("");
        (!commands.is_empty()).then(|| {
            format!("these are new since a run began, and stay, since it is not known who made them; remove those that its cases made:{commands}")
        })
    }
}
