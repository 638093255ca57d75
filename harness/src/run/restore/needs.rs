//! Whether others have come to need an object that a case has made. These are reasons to keep it, so they may guess.

use anyhow::Result;
use serde_json::Value as Json;

use super::content::Contents;
use super::objects::{Address, VOLUMES, is_claim, named_by, owners};
use crate::observe::{Resource, Target};

impl Contents<'_> {
    /// Why it is no longer the case's alone, whatever would go with it.
    pub async fn reason_of_its_own(&self, address: &Address, object: &Json) -> Result<Option<String>> {
        if let Some(reason) = self.history.reason_to_keep(object) {
            return Ok(Some(reason.to_owned()));
        } else if let Some(volume) = self.foreign_volume(object).await? {
            return Ok(Some(format!("it has or may get {volume}, which is not known to be the case's")));
        }
        // An operator makes things for whoever asks it, and the volume of a claim holds the claim's data.
        for owner in owners(object).iter().chain(object.pointer("/spec/claimRef")) {
            if let Some(other) = self.foreign(owner, object).await? {
                return Ok(Some(format!("it serves {other}, which is not known to be the case's")));
            }
        }
        let pod: Option<Address> = self.foreign_user(address, object).await?;
        Ok(pod.map(|pod| format!("it is used by {pod}, which is not known to be the case's")))
    }

    /// Why data would be lost if an object that is `now` so became as it `was`.
    pub async fn reason_not_to_revert(
        &self,
        address: &Address,
        now: &Json,
        was: &Json,
    ) -> Result<Option<&'static str>> {
        let policy = |it: &Json| it["spec"]["persistentVolumeReclaimPolicy"].clone();
        let (claim, is_bound): (&Json, bool) = (&now["spec"]["claimRef"], now["status"]["phase"] == "Bound");
        if address.plural == VOLUMES && (policy(was) != "Retain" || is_bound) {
            let is_same: bool = is_bound && *claim == was["spec"]["claimRef"];
            // A claim of the case's own is about to go.
            if !is_same || (policy(was) != policy(now) && self.foreign(claim, now).await?.is_none()) {
                return Ok(Some("it no longer has the claim that it had, and its data could be deleted"));
            }
        }
        for owner in owners(was).iter().filter(|it| owners(now).iter().all(|own| own["uid"] != it["uid"])) {
            if self.foreign(owner, now).await?.is_none() {
                return Ok(Some("the owner that it had has gone, and it would follow"));
            }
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
        Ok((may_prune && self.first_foreign(&self.of(address).await?).await?.is_some())
            .then_some("the objects of others could lose fields"))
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
