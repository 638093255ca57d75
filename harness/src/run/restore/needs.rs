//! Whether others have come to need an object that a case has made. These are reasons to keep it, so they may guess.

use anyhow::Result;
use serde_json::Value as Json;

use super::content::Contents;
use super::objects::{Address, CLAIMS, VOLUMES, has_controller, is_claim, named_by, owners, uid};
use crate::object::word;
use crate::observe::{Resource, Target};

impl Contents<'_> {
    /// Why it is no longer the case's alone.
    pub async fn reason_to_keep(&self, address: &Address, object: &Json) -> Result<Option<String>> {
        if let Some(reason) = self.history.reason_to_keep(object) {
            return Ok(Some(reason.to_owned()));
        } else if self.history.has_foreign_volume(object) {
            return Ok(Some("it is bound to a volume that was there before".to_owned()));
        }
        // An operator makes things for whoever asks it, and the volume of a claim holds the claim's data.
        for owner in owners(object).iter().chain(object.pointer("/spec/claimRef")) {
            if let Some(other) = self.foreign(owner, object).await? {
                return Ok(Some(format!("it serves {other}, which is not known to be the case's")));
            }
        }
        if let Some(other) =
            self.adopted(address, object).await?.or(self.unlogged_dependent(address, object).await?)
        {
            return Ok(Some(format!(
                "it is the owner of {other}, which is not the case's alone, and would go with it"
            )));
        } else if let Some(pod) = self.foreign_user(address, object).await? {
            return Ok(Some(format!("it is used by {pod}, which is not known to be the case's")));
        }
        let inner: Option<Address> = self.foreign_content(address).await?;
        Ok(inner.map(|inner| format!("it holds {inner}, which is not known to be the case's")))
    }

    /// Why data would be lost if an object that is `now` so became as it `was`.
    pub async fn reason_not_to_revert(
        &self,
        address: &Address,
        now: &Json,
        was: &Json,
    ) -> Result<Option<&'static str>> {
        let policy = |it: &Json| it["spec"]["persistentVolumeReclaimPolicy"].clone();
        let has_its_claim: bool =
            now["status"]["phase"] == "Bound" && now["spec"]["claimRef"] == was["spec"]["claimRef"];
        if address.plural == VOLUMES
            && !has_its_claim
            && (policy(was) == "Delete" || now["status"]["phase"] == "Bound")
        {
            return Ok(Some("it no longer has the claim that it had, and its data could be deleted"));
        }
        let replicas = |it: &Json| it["spec"]["replicas"].as_u64();
        if was["spec"]["persistentVolumeClaimRetentionPolicy"]["whenScaled"] == "Delete"
            && replicas(was) < replicas(now)
        {
            return Ok(Some("with fewer replicas it would delete their claims"));
        }
        let may_be_used: bool =
            self.history.is_partial || self.history.types_of_others.contains(&address.name);
        let may_prune: bool = address.is_definition() && may_be_used && now["spec"] != was["spec"];
        Ok((may_prune && self.foreign_content(address).await?.is_some())
            .then_some("the objects of others could lose fields"))
    }

    /// A workload takes on the pods, ReplicaSets and claims that fit it.
    async fn adopted(&self, address: &Address, object: &Json) -> Result<Option<Address>> {
        let resource: Resource = match address.type_name().as_str() {
            "statefulsets.apps" => Resource::core(CLAIMS, "PersistentVolumeClaim", true),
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
                && (self.history.reason_to_keep(it).is_some()
                    || (created(it) < created(object) && !self.history.derived.contains_key(uid(it))))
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

    /// Without a log, who has named it as an owner has to be looked up. What a controller has made for it may go.
    async fn unlogged_dependent(&self, address: &Address, object: &Json) -> Result<Option<Address>> {
        let Some(name) = address.namespace.clone().filter(|_| self.history.is_partial) else {
            return Ok(None);
        };
        let namespace =
            Address { api_version: "v1".into(), plural: "namespaces".into(), namespace: None, name };
        let depends = |it: &Json| {
            owners(it).iter().any(|owner| owner["uid"] == uid(object))
                && !has_controller(it)
                && !self.made.contains(uid(it))
        };
        Ok(self.of(&namespace).await?.into_iter().find(|(_, it)| depends(it)).map(|(dependent, _)| dependent))
    }

    /// Of a claim.
    async fn foreign_user(&self, address: &Address, object: &Json) -> Result<Option<Address>> {
        if !is_claim(object) {
            return Ok(None);
        }
        let target: Target = Target::all(Resource::core("pods", "Pod", true), address.namespace.as_deref());
        for pod in target.list(self.api).await?.objects {
            if named_by(&pod, "claimName").contains(&address.name.as_str())
                && !self.is_the_cases(&pod).await?
            {
                return Ok(Some(Address::of(&target.resource, &pod)));
            }
        }
        Ok(None)
    }
}
