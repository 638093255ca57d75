//! What Kubernetes has made for a case, and keeps on purpose when the case's own objects have gone.

use anyhow::Result;
use serde_json::Value as Json;

use super::history::History;
use super::objects::{CLAIMS, VOLUMES, is_provisioned_for, owners, uid};
use super::undo::{Left, spared};
use super::volumes;
use crate::object::{name, terminating, word};
use crate::observe::Api;

/// Ask once all else is undone.
pub async fn leftovers(api: &Api, history: &History) -> Result<Vec<Left>> {
    let mut left = Vec::new();
    let has_set = history.made().any(|it| it.essence["kind"] == "StatefulSet");
    for address in history.derived.values().filter(|it| has_set && it.plural == CLAIMS) {
        let claim = api.get_if_there(&address.path()).await?;
        if claim.is_some_and(|it| !terminating(&it) && owners(&it).is_empty() && history.is_derived(&it)) {
            left.push(spared(address, "Kubernetes made it for a StatefulSet, and keeps such a claim"));
        }
    }
    if !history.derived.values().any(|it| it.plural == VOLUMES) {
        return Ok(left);
    }
    for volume in volumes::all().list(api).await?.objects {
        let (claim, address) = (&volume["spec"]["claimRef"], history.derived.get(uid(&volume)));
        let is_named = |it: &Json| it["kind"] == "Namespace" && it["metadata"]["name"] == claim["namespace"];
        let was_own = history.made().any(|it| claim["uid"] == *it.uid || is_named(&it.essence));
        let is_released = history.namespaces.contains(word(&claim["namespace"]))
            || (was_own && api.get_if_there(&claim_path(claim)).await?.is_none());
        let is_its = is_provisioned_for(&name(&volume), word(&claim["uid"]));
        if is_released && is_its && volume["spec"][volumes::POLICY] == "Retain" {
            left.extend(address.map(|it| spared(it, "its claim has gone, and its policy is `Retain`")));
        }
    }
    Ok(left)
}

fn claim_path(reference: &Json) -> String {
    format!("/api/v1/namespaces/{}/{CLAIMS}/{}", word(&reference["namespace"]), word(&reference["name"]))
}
