//! The volumes of others that a case's claims have taken. Kubernetes would delete those with the claims.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result};
use http::Method;
use serde_json::{Value as Json, json};
use tokio::time::{Instant, sleep};

use super::history::History;
use super::objects::{Address, CLAIMS, VOLUMES, is_claim, is_provisioned_for, owners, uid};
use crate::cluster::{Audit, Cluster};
use crate::model::EventSink;
use crate::object::{name, terminating, word};
use crate::observe::{Api, Resource, Target, refusal};
use crate::run::programs::WRITE_RACES;

pub const POLICY: &str = "persistentVolumeReclaimPolicy";
/// The namespace controller gets to the claims after five seconds.
const BINDING: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(100);

/// A namespace must not be deleted.
#[derive(Debug, thiserror::Error)]
#[error(
    "the namespace {0} stays: a claim in it has a volume that may be someone else's, and could go with it\n\
     to remove it: kubectl delete namespace {0}\nthe volume cannot be given the policy `Retain`"
)]
pub struct Unsafe(String);

pub fn all() -> Target {
    Target::all(Resource::core(VOLUMES, "PersistentVolume", false), None)
}

pub fn address(volume: &Json) -> Address {
    Address::of(&all().resource, volume)
}

fn is_unbound(claim: &Json) -> bool {
    claim["status"]["phase"] != "Bound"
}

pub fn is_free(volume: &Json) -> bool {
    word(&volume["spec"]["claimRef"]["uid"]).is_empty()
}

/// Whether the claim has it and it was made for another, or may get it at any moment and would then destroy it.
fn is_at_stake(volume: &Json, claim: &Json) -> bool {
    let (spec, wanted) = (&volume["spec"], word(&claim["spec"]["volumeName"]));
    let may_fit = match (&spec["claimRef"], wanted) {
        (Json::Null, "") => word(&spec["storageClassName"]) == word(&claim["spec"]["storageClassName"]),
        (reserved, "") => ["namespace", "name"].iter().all(|key| reserved[key] == claim["metadata"][key]),
        _ => wanted == name(volume),
    };
    let may_get = is_unbound(claim) && is_free(volume) && may_fit && spec[POLICY] != "Retain";
    (spec["claimRef"]["uid"] == uid(claim) || may_get)
        && !is_provisioned_for(&name(volume), uid(claim))
        && !terminating(volume)
}

/// The volumes, whoever made them, that are at stake if these claims go.
pub async fn at_stake(api: &Api, claims: &[Json]) -> Result<Vec<Json>> {
    let is_open = |claim: &&Json| !is_provisioned_for(word(&claim["spec"]["volumeName"]), uid(claim));
    let open: Vec<&Json> = claims.iter().filter(is_open).collect();
    if open.is_empty() {
        return Ok(Vec::new());
    }
    let mut volumes = match all().list(api).await {
        Err(error) if refusal(&error) == Some(403) && open.iter().all(|it| is_unbound(it)) => Vec::new(),
        listed => listed?.objects,
    };
    volumes.retain(|volume| open.iter().any(|claim| is_at_stake(volume, claim)));
    Ok(volumes)
}

fn claims_of(namespace: &str) -> Target {
    Target::all(Resource::core(CLAIMS, "PersistentVolumeClaim", true), Some(namespace))
}

/// For a user who may create claims but not list them, as much of them as their volumes tell.
async fn claims_in(api: &Api, namespace: &str) -> Result<Vec<Json>> {
    match claims_of(namespace).list(api).await {
        Err(error) if refusal(&error) == Some(403) => {}
        listed => return Ok(listed?.objects),
    }
    let right = json!({"verb": "create", "resource": CLAIMS, "namespace": namespace});
    let path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    let review = json!({"spec": {"resourceAttributes": right}});
    let may_create = api.create(path, &review).await?["status"]["allowed"] == true;
    let volumes = match all().list(api).await {
        // This user has nothing to do with storage.
        Err(error) if refusal(&error) == Some(403) && !may_create => Vec::new(),
        listed => listed?.objects,
    };
    let taken = volumes.iter().filter(|it| !is_free(it) && it["spec"]["claimRef"]["namespace"] == namespace);
    let claim = |it: &Json| json!({"metadata": it["spec"]["claimRef"], "spec": {"volumeName": name(it)}, "status": {"phase": "Bound"}});
    Ok(taken.map(claim).collect())
}

/// Keeps the volumes of others through the deletion of a case's own namespace.
pub struct Rescue<'a> {
    cluster: &'a Cluster,
    namespace: &'a str,
    events: &'a EventSink,
    /// The UIDs of the volumes that need nothing more.
    settled: HashSet<String>,
}

impl<'a> Rescue<'a> {
    /// Before a step of the case deletes these objects, which may be claims that it is not known to have made.
    pub async fn from_step(
        cluster: &'a Cluster,
        namespace: &'a str,
        events: &'a EventSink,
        objects: &[Json],
    ) -> Result<()> {
        let mut claims: Vec<Json> = objects.iter().filter(|it| is_claim(it)).cloned().collect();
        for object in objects {
            if object["kind"] == "Namespace" {
                claims.extend(claims_in(&cluster.api, &name(object)).await?);
            } else if let (Some(home), "StatefulSet") =
                (object["metadata"]["namespace"].as_str(), word(&object["kind"]))
            {
                let is_its = |claim: &Json| owners(claim).iter().any(|it| it["uid"] == uid(object));
                claims.extend(claims_in(&cluster.api, home).await?.into_iter().filter(is_its));
            }
        }
        let mut rescue = Self { cluster, namespace, events, settled: HashSet::new() };
        rescue.retain(&claims).await.map(drop).context("cannot keep a claim's volume")
    }

    /// Before the deletion. Fails with [`Unsafe`] if the server does not let it be done.
    pub async fn begin(cluster: &'a Cluster, namespace: &'a str, events: &'a EventSink) -> Result<Self> {
        let mut rescue = Self { cluster, namespace, events, settled: HashSet::new() };
        let retained = async { rescue.retain(&claims_in(&cluster.api, namespace).await?).await }.await;
        match retained {
            Err(error) if refusal(&error).is_some() => Err(error.context(Unsafe(namespace.to_owned()))),
            retained => retained.map(|_| rescue),
        }
    }

    /// After it, when the namespace takes no new claim. Those that it has can still be bound.
    pub async fn finish(mut self) -> Result<()> {
        let deadline = Instant::now() + BINDING;
        loop {
            let claims = claims_in(&self.cluster.api, self.namespace).await?;
            let may_bind = self.retain(&claims).await.context("cannot keep a claim's volume")?;
            if may_bind && Instant::now() < deadline {
                sleep(PAUSE).await;
                continue;
            }
            // Otherwise they could take a volume that becomes free in the next seconds.
            for claim in claims.iter().filter(|it| is_unbound(it)) {
                let version = &claim["metadata"]["resourceVersion"];
                let path = Address::of(&claims_of(self.namespace).resource, claim).path();
                let options = json!({"preconditions": {"resourceVersion": version}});
                self.cluster.api.delete_with(&path, &options).await.ok();
            }
            return Ok(());
        }
    }

    /// Says whether one of the claims may yet take a volume of someone else's.
    async fn retain(&mut self, claims: &[Json]) -> Result<bool> {
        let mut may_bind = false;
        for volume in at_stake(&self.cluster.api, claims).await? {
            if self.settled.contains(uid(&volume)) || is_of_disk_step(&volume, self.namespace) {
                continue;
            } else if is_free(&volume) {
                may_bind = true;
                continue;
            } else if !is_of_a_case(self.cluster.audit.as_ref(), self.namespace, &volume).await {
                keep(&self.cluster.api, self.events, &volume).await?;
            }
            self.settled.insert(uid(&volume).to_owned());
        }
        Ok(may_bind)
    }
}

pub fn is_of_disk_step(volume: &Json, namespace: &str) -> bool {
    owners(volume).iter().any(|it| it["kind"] == "Namespace" && it["name"] == namespace)
}

/// Of the case that has this namespace, or of any other.
pub async fn is_of_a_case(audit: Option<&Audit>, namespace: &str, volume: &Json) -> bool {
    let Some(audit) = audit else { return false };
    let namespaces = [namespace.to_owned()].into();
    History::read(audit, &namespaces, 0).await.is_ok_and(|history| history.is_of_any_case(volume))
}

/// Gives it the policy `Retain`, and says so.
pub async fn keep(api: &Api, events: &EventSink, volume: &Json) -> Result<()> {
    let address = address(volume);
    for race in 1.. {
        let mut now = api.get(&address.path()).await?;
        if now["spec"][POLICY] == "Retain" {
            break;
        }
        now["spec"][POLICY] = "Retain".into();
        match api.write(Method::PUT, &address.path(), &now).await {
            Err(error) if refusal(&error) == Some(409) && race < WRITE_RACES => {}
            written => drop(written?),
        }
    }
    let policy = match word(&volume["spec"][POLICY]) {
        "Retain" => String::new(),
        old => format!(", with the policy `Retain` in place of `{old}`"),
    };
    events.notice(format!(
            "a case's claim took {address}, which is not known to be the case's, and so stays{policy}\n\
             to free it once the claim has gone: kubectl patch {address} -p '{{\"spec\":{{\"claimRef\":null}}}}'"
        ));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_volume_is_at_stake_if_the_claim_has_it_or_may_get_it_and_it_was_made_for_another() {
        let claim = json!({"metadata": {"uid": "0123abcd-1", "namespace": "a", "name": "data"}, "spec": {"storageClassName": "fast"}});
        let is = |name: &str, class: &str, policy: &str, taker: Json| {
            let spec = json!({"storageClassName": class, POLICY: policy, "claimRef": taker});
            is_at_stake(&json!({"metadata": {"name": name}, "spec": spec}), &claim)
        };
        assert!(is("pvc-99999999-1", "fast", "Delete", json!({"uid": "0123abcd-1"})));
        assert!(is("spare", "fast", "Recycle", Json::Null));
        assert!(is("spare", "slow", "Delete", json!({"namespace": "a", "name": "data"})));
        assert!(!is("disk-0123abcd", "fast", "Delete", json!({"uid": "0123abcd-1"})));
        assert!(!is("spare", "fast", "Delete", json!({"uid": "another"})));
        assert!(!is("spare", "slow", "Delete", Json::Null) && !is("spare", "fast", "Retain", Json::Null));
    }
}
