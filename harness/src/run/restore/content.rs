//! What is in a namespace or a CRD, and whether that is the case's.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use futures::future::try_join_all;
use serde_json::Value as Json;
use tokio::sync::OnceCell;

use super::history::History;
use super::objects::{self, Address, is_claim, owners, uid};
use super::volumes;
use crate::object::kinds::{Trait, has};
use crate::object::{terminating, word};
use crate::observe::{Api, Resource, Target};

fn is_child(object: &Json) -> bool {
    // One that was only adopted has a name of its own. A long name is cut.
    let is_named_after = |owner: &Json| {
        let start: String = format!("{}-", word(&owner["name"])).chars().take(50).collect();
        word(&object["metadata"]["name"]).starts_with(&start)
    };
    let is_parent = |owner: &Json| {
        owner["controller"] == true
            && ["v1", "apps/v1", "batch/v1", "batch/v1beta1"].contains(&word(&owner["apiVersion"]))
            && has(word(&owner["kind"]), Trait::Parent)
            && is_named_after(owner)
    };
    // `kubectl create job --from` names the CronJob as the controller.
    let is_by_hand = object["metadata"]["annotations"]["cronjob.kubernetes.io/instantiate"] == "manual";
    !is_by_hand && has(word(&object["kind"]), Trait::Child) && owners(object).iter().any(is_parent)
}

/// By the UID of an owner.
pub type Dependents = HashMap<String, Vec<Address>>;

pub struct Contents<'a> {
    pub api: &'a Api,
    /// Every type that is served.
    pub types: &'a [Resource],
    pub history: &'a History,
    /// The namespaces that are there, and are not being deleted.
    pub live: HashSet<String>,
    /// Who owns what in each of those, and in the whole cluster. Each is listed when it is first needed.
    pub ownership: HashMap<Option<String>, OnceCell<Dependents>>,
}

impl Contents<'_> {
    pub async fn first_foreign(&self, objects: &[(Address, Json)]) -> Result<Option<Address>> {
        for (address, object) in objects {
            if self.is_foreign(address, object).await? {
                return Ok(Some(address.clone()));
            }
        }
        Ok(None)
    }

    /// Whether someone else could lose by its going.
    pub async fn is_foreign(&self, address: &Address, object: &Json) -> Result<bool> {
        Ok(self.foreign_volume(object).await?.is_some()
            || (!self.is_as_good_as_gone(address, object) && !self.is_the_cases(object).await?))
    }

    /// Of a claim: one that is at stake with it, and that no case has made.
    pub async fn foreign_volume(&self, object: &Json) -> Result<Option<Address>> {
        if !is_claim(object) || !self.live.contains(word(&object["metadata"]["namespace"])) {
            return Ok(None);
        }
        let all = volumes::at_stake(self.api, std::slice::from_ref(object)).await?;
        let foreign = all.iter().find(|it| !self.history.is_of_any_case(it));
        Ok(foreign.map(volumes::address))
    }

    /// What would go with a namespace or a CRD.
    pub async fn of(&self, address: &Address) -> Result<Vec<(Address, Json)>> {
        if !address.is_namespace() && !address.is_definition() {
            return Ok(Vec::new());
        }
        let types =
            [true, false].into_iter().flat_map(|namespaced| objects::editable(self.types, namespaced));
        let holds = |it: &Resource| {
            (address.is_namespace() && it.namespaced && (it.is_custom() || it.kind != "Event"))
                || (address.is_definition() && format!("{}.{}", it.plural, it.group()) == address.name)
        };
        let lists = types.filter(holds).map(|resource| async move {
            let target = Target::all(resource, address.is_namespace().then_some(&address.name));
            let objects = target.list(self.api).await?.objects.into_iter();
            anyhow::Ok(objects.map(|it| (Address::of(&target.resource, &it), it)).collect::<Vec<_>>())
        });
        Ok(try_join_all(lists.collect::<Vec<_>>()).await?.concat())
    }

    pub fn is_as_good_as_gone(&self, address: &Address, object: &Json) -> bool {
        let is_going = |name: &String| self.history.namespaces.contains(name) || !self.live.contains(name);
        terminating(object) || address.namespace.as_ref().is_some_and(is_going)
    }

    /// Or is derived from what is.
    pub async fn is_the_cases(&self, object: &Json) -> Result<bool> {
        for owner in owners(object) {
            if self.foreign(owner, object).await?.is_some() {
                return Ok(false);
            }
        }
        // Anyone can name an owner, so that alone tells nothing.
        let is_made_for_owner =
            !owners(object).is_empty() && (is_child(object) || self.history.has_seen_created(uid(object)));
        let is_own =
            is_made_for_owner || self.history.has_made(uid(object)) || self.history.is_derived(object);
        Ok(is_own && self.history.reason_to_keep(object).is_none())
    }

    /// The object that a reference in `from` names, if it is there to stay, and is not the case's.
    pub async fn foreign(&self, reference: &Json, from: &Json) -> Result<Option<Address>> {
        let (mut reference, mut from) = (reference.clone(), from.clone());
        // No real chain of owners is longer, and one that is a circle must end.
        for _ in 0..8 {
            let is_its =
                |it: &&Resource| reference["apiVersion"] == *it.api_version && reference["kind"] == *it.kind;
            let Some(resource) = self.types.iter().find(is_its) else { return Ok(None) };
            let namespace = reference["namespace"].as_str().or(from["metadata"]["namespace"].as_str());
            let address = Address {
                namespace: namespace.filter(|_| resource.namespaced).map(str::to_owned),
                name: word(&reference["name"]).to_owned(),
                ..Address::of(resource, &Json::Null)
            };
            let found = self.api.get_if_there(&address.path()).await?;
            let Some(object) =
                found.filter(|it| reference["uid"] == uid(it) && !self.is_as_good_as_gone(&address, it))
            else {
                return Ok(None);
            };
            let is_own = self.history.has_made(uid(&object)) || self.history.is_derived(&object);
            match owners(&object).first() {
                _ if self.history.reason_to_keep(&object).is_some() => return Ok(Some(address)),
                Some(owner) => reference = owner.clone(),
                None => return Ok((!is_own).then_some(address)),
            }
            from = object;
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pod_that_was_adopted_is_no_child() {
        let owner = serde_json::json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "controller": true});
        let pod =
            |name| serde_json::json!({"kind": "Pod", "metadata": {"name": name, "ownerReferences": [owner]}});
        assert_eq!(["web-x7k2p", "mine"].map(|name| is_child(&pod(name))), [true, false]);
    }
}
