//! Whether others have come to need an object that a case has made. These are reasons to keep it, so they may guess.

use anyhow::Result;
use serde_json::Value as Json;

use super::content::Contents;
use super::objects::{Address, claims_in, is_claim, owners, uid};
use crate::object::word;
use crate::observe::{Resource, Target};

impl Contents<'_> {
    /// Why it is no longer the case's alone.
    pub async fn reason_to_keep(&self, address: &Address, object: &Json) -> Result<Option<String>> {
        if let Some(reason) = self.history.reason_to_keep(object) {
            return Ok(Some(reason.to_owned()));
        }
        // An operator makes things for whoever asks it, and the volume of a claim holds the claim's data.
        for owner in owners(object).iter().chain(object.pointer("/spec/claimRef")) {
            if let Some(other) = self.foreign(owner, object).await? {
                return Ok(Some(format!("it serves {other}, which is not known to be the case's")));
            }
        }
        if let Some(other) = self.adopted(address, object).await? {
            return Ok(Some(format!(
                "it has become the owner of {other}, which is older and would go with it"
            )));
        } else if let Some(pod) = self.foreign_user(address, object).await? {
            return Ok(Some(format!("it is used by {pod}, which is not known to be the case's")));
        }
        let inner: Option<Address> = self.foreign_content(address).await?;
        Ok(inner.map(|inner| format!("it holds {inner}, which is not known to be the case's")))
    }

    /// A workload takes on the pods, ReplicaSets and claims that fit it.
    async fn adopted(&self, address: &Address, object: &Json) -> Result<Option<Address>> {
        let resource: Resource = match address.type_name().as_str() {
            "statefulsets.apps" => Resource::core("persistentvolumeclaims", "PersistentVolumeClaim", true),
            "deployments.apps" => Resource::built_in("apps/v1", "replicasets", "ReplicaSet", true),
            "replicasets.apps" | "daemonsets.apps" | "replicationcontrollers" => {
                Resource::core("pods", "Pod", true)
            }
            _ => return Ok(None),
        };
        let created = |it: &Json| word(&it["metadata"]["creationTimestamp"]).to_owned();
        let is_adopted = |it: &&Json| {
            owners(it).iter().any(|owner| owner["uid"] == uid(object))
                && !self.made.contains(uid(it))
                && !self.history.derived.contains_key(uid(it))
                && (created(it) < created(object) || self.history.reason_to_keep(it).is_some())
        };
        let target: Target = Target::all(resource, address.namespace.as_deref());
        Ok(target
            .list(self.api)
            .await?
            .objects
            .iter()
            .find(is_adopted)
            .map(|it| Address::of(&target.resource, it)))
    }

    /// Of a claim.
    async fn foreign_user(&self, address: &Address, object: &Json) -> Result<Option<Address>> {
        if !is_claim(object) {
            return Ok(None);
        }
        let target: Target = Target::all(Resource::core("pods", "Pod", true), address.namespace.as_deref());
        for pod in target.list(self.api).await?.objects {
            if claims_in(&pod).contains(&address.name.as_str()) && !self.is_the_cases(&pod).await? {
                return Ok(Some(Address::of(&target.resource, &pod)));
            }
        }
        Ok(None)
    }
}
