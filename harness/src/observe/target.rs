//! What to list or watch.

use anyhow::Result;
use serde_json::Value as Json;

use super::limits::{self, LIMITS};
use super::{Api, Resource, refusal};
use crate::object::word;

/// Of a LIST, so that one which is too large is refused early.
const PAGE: &str = "2000";

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub resource: Resource,
    /// None means all.
    pub namespace: Option<String>,
    /// With a name, the target is one object or null instead of a list.
    pub name: Option<String>,
    pub labels: Option<String>,
    pub fields: Option<String>,
}

/// The answer to a LIST, which is never served from a lagging cache.
#[derive(Debug, Default)]
pub struct Listing {
    /// The type as it is served now. A custom one that has gone has no objects.
    pub resource: Option<Resource>,
    pub objects: Vec<Json>,
    pub version: String,
}

impl Target {
    pub fn all(resource: Resource, namespace: Option<&str>) -> Self {
        Self { resource, namespace: namespace.map(str::to_owned), name: None, labels: None, fields: None }
    }

    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    pub(super) fn url(&self, resource: &Resource, more: &[(&str, &str)]) -> String {
        let name = self.name.as_ref().map(|name| format!("metadata.name={name}"));
        let fields: Vec<String> = name.into_iter().chain(self.fields.clone()).collect();
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(self.labels.iter().map(|labels| ("labelSelector", labels)))
            .extend_pairs((!fields.is_empty()).then(|| ("fieldSelector", fields.join(","))))
            .extend_pairs(more)
            .finish();
        format!("{}?{query}", resource.path(self.namespace.as_deref()))
    }

    pub async fn list(&self, api: &Api) -> Result<Listing> {
        let is_gone = |listed: &Result<Listing>| {
            self.resource.is_custom() && listed.as_ref().is_err_and(|error| refusal(error) == Some(404))
        };
        let mut listed = self.list_as(api, self.resource.clone(), None).await;
        if is_gone(&listed)
            && let Some(resource) = self.resource.discover_again(api).await?
        {
            listed = self.list_as(api, resource, None).await;
        }
        // Discovery may still name a type that has just gone.
        if is_gone(&listed) { Ok(Listing::default()) } else { listed }
    }

    /// With `past`, as it was at exactly that version.
    pub(super) async fn list_as(&self, api: &Api, resource: Resource, past: Option<&str>) -> Result<Listing> {
        let (mut objects, mut bytes, mut next) = (Vec::new(), 0, String::new());
        loop {
            let from = match past.filter(|_| next.is_empty()) {
                Some(past) => {
                    vec![("limit", PAGE), ("resourceVersion", past), ("resourceVersionMatch", "Exact")]
                }
                None => vec![("limit", PAGE), ("continue", &next)],
            };
            let mut page = api.get(&self.url(&resource, &from)).await?;
            for mut object in page["items"].as_array_mut().map(std::mem::take).unwrap_or_default() {
                // The server leaves these out of a list's items, though a watch sends them.
                object["apiVersion"] = resource.api_version.as_str().into();
                object["kind"] = resource.kind.as_str().into();
                bytes += limits::size(&object);
                objects.push(object);
            }
            LIMITS.check_objects(objects.len(), bytes)?;
            word(&page["metadata"]["continue"]).clone_into(&mut next);
            if next.is_empty() {
                return Ok(Listing { resource: Some(resource), objects, version: version(&page).to_owned() });
            }
        }
    }
}

/// Kubernetes' own versions are numbers that grow. Those of an aggregated server need not be.
pub fn number(version: &str) -> Option<u128> {
    version.parse().ok()
}

pub(super) fn version(object: &Json) -> &str {
    word(&object["metadata"]["resourceVersion"])
}
