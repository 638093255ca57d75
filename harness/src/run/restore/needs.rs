//! Whether others have come to need an object that a case has made. These are reasons to keep it, so they may guess.

use anyhow::Result;
use serde_json::Value as Json;

use super::content::Contents;
use super::objects::{Address, CLAIMS, VOLUMES, is_claim, named_by, owners};
use super::volumes::POLICY;
use crate::object::word;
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
        let user = self.foreign_user(address, object).await?;
        Ok(user.map(|user| format!("it is used by {user}, which is not known to be the case's")))
    }

    /// Why data would be lost if an object that is `now` so became as it `was`.
    pub async fn reason_not_to_revert(
        &self,
        address: &Address,
        now: &Json,
        was: &Json,
    ) -> Result<Option<&'static str>> {
        let policy = |it: &Json| it["spec"][POLICY].clone();
        let (claim, is_bound) = (&now["spec"]["claimRef"], now["status"]["phase"] == "Bound");
        if address.plural == VOLUMES && (policy(was) != "Retain" || is_bound) {
            let is_same = is_bound && *claim == was["spec"]["claimRef"];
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
        let is_lowered = |key: &str| was["spec"][key].as_u64() < now["spec"][key].as_u64();
        let target = &was["spec"]["scaleTargetRef"];
        let scaled = match target["kind"].as_str() {
            Some("StatefulSet") if is_lowered("minReplicas") || is_lowered("maxReplicas") => {
                let (api_version, plural) = ("apps/v1".to_owned(), "statefulsets".to_owned());
                let name = word(&target["name"]).to_owned();
                let set = Address { api_version, plural, name, ..address.clone() };
                self.api.get_if_there(&set.path()).await?
            }
            _ => is_lowered("replicas").then(|| was.clone()),
        };
        if scaled
            .is_some_and(|set| set["spec"]["persistentVolumeClaimRetentionPolicy"]["whenScaled"] == "Delete")
        {
            return Ok(Some("with fewer replicas the StatefulSet would delete their claims"));
        }
        let has_jobs = self.history.is_partial || self.history.types_of_others.contains("jobs.batch");
        if has_jobs && (is_lowered("successfulJobsHistoryLimit") || is_lowered("failedJobsHistoryLimit")) {
            return Ok(Some("with a shorter history it could delete someone else's Job"));
        }
        let may_be_used = self.history.is_partial || self.history.types_of_others.contains(&address.name);
        let may_prune = address.is_definition() && may_be_used && now["spec"] != was["spec"];
        Ok((may_prune && self.first_foreign(&self.of(address).await?).await?.is_some())
            .then_some("the objects of others could lose fields"))
    }

    /// A pod that uses a claim, or a Secret with a ServiceAccount's token, which Kubernetes deletes with the account.
    async fn foreign_user(&self, address: &Address, object: &Json) -> Result<Option<Address>> {
        let (resource, key) = match &*address.type_name() {
            CLAIMS => (Resource::core("pods", "Pod", true), "claimName"),
            "serviceaccounts" => {
                (Resource::core("secrets", "Secret", true), "kubernetes.io/service-account.name")
            }
            _ => return Ok(None),
        };
        let fields = (!is_claim(object)).then(|| "type=kubernetes.io/service-account-token".to_owned());
        let target = Target { fields, ..Target::all(resource, address.namespace.as_deref()) };
        for user in target.list(self.api).await?.objects {
            if named_by(&user, key).contains(&address.name.as_str()) && !self.is_the_cases(&user).await? {
                return Ok(Some(Address::of(&target.resource, &user)));
            }
        }
        Ok(None)
    }
}
