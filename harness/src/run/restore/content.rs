//! What else would be lost with an object that a case has made.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use futures::future::try_join_all;
use serde_json::Value as Json;

use super::history::History;
use super::objects::{self, Address, uid};
use crate::object::{items, name, terminating, word};
use crate::observe::{Api, Resource, Target};

pub struct Contents<'a> {
    pub api: &'a Api,
    /// Every type that is served.
    pub types: &'a [Resource],
    pub history: &'a History,
    /// The UIDs of what the case has made.
    pub made: HashSet<&'a str>,
    /// The namespaces that are there, and are not being deleted.
    pub live: HashSet<String>,
}

impl Contents<'_> {
    /// Why an object that the case has made is no longer its alone.
    pub async fn reason_to_keep(&self, address: &Address, object: &Json) -> Result<Option<String>> {
        if self.history.touched.contains(uid(object)) {
            return Ok(Some("someone else has changed it".to_owned()));
        } else if self.history.owners.contains(uid(object)) {
            return Ok(Some("someone else has made it the owner of an object".to_owned()));
        }
        // An operator makes things for whoever asks it, and the volume of a claim holds the claim's data.
        let is_for_an_owner: bool = self.is_made_for_its_owner(object);
        let owners = items(&object["metadata"]["ownerReferences"]).iter().filter(|_| is_for_an_owner);
        for owner in owners.chain(object.pointer("/spec/claimRef")) {
            if let Some(other) = self.foreign(owner, object).await? {
                return Ok(Some(format!("it serves {other}, which is not known to be the case's")));
            }
        }
        let content: Vec<(Address, Json)> = self.of(address).await?;
        let by_uid: HashMap<&str, &Json> = content.iter().map(|(_, it)| (uid(it), it)).collect();
        for (inner, object) in &content {
            if !self.is_as_good_as_gone(inner, object) && !self.is_the_cases(object, &by_uid).await? {
                return Ok(Some(format!("it holds {inner}, which is not known to be the case's")));
            }
        }
        Ok(None)
    }

    fn is_made_for_its_owner(&self, object: &Json) -> bool {
        items(&object["metadata"]["ownerReferences"]).iter().any(|owner| owner["controller"] == true)
    }

    /// What would go with a namespace or a CRD.
    pub async fn of(&self, address: &Address) -> Result<Vec<(Address, Json)>> {
        let types =
            [true, false].into_iter().flat_map(|namespaced| objects::editable(self.types, namespaced));
        let holds = |it: &Resource| {
            (address.is_namespace() && it.namespaced && (it.is_custom() || it.kind != "Event"))
                || (address.is_definition() && format!("{}.{}", it.plural, it.group()) == address.name)
        };
        let lists = types.filter(holds).map(|resource| async move {
            let target: Target = Target::all(resource, address.is_namespace().then_some(&address.name));
            let objects = target.list(self.api).await?.objects.into_iter();
            anyhow::Ok(objects.map(|it| (Address::of(&target.resource, &it), it)).collect::<Vec<_>>())
        });
        Ok(try_join_all(lists.collect::<Vec<_>>()).await?.concat())
    }

    fn is_as_good_as_gone(&self, address: &Address, object: &Json) -> bool {
        let is_going = |name: &String| self.history.namespaces.contains(name) || !self.live.contains(name);
        terminating(object) || address.namespace.as_ref().is_some_and(is_going)
    }

    /// Or is derived from what is. An owner that is among `others` gets its own turn.
    async fn is_the_cases(&self, object: &Json, others: &HashMap<&str, &Json>) -> Result<bool> {
        if self.history.touched.contains(uid(object)) {
            return Ok(false);
        }
        let owners: &[Json] = items(&object["metadata"]["ownerReferences"]);
        let is_made: bool = self.made.contains(uid(object));
        if is_made && !self.is_made_for_its_owner(object) {
            return Ok(true);
        }
        for owner in owners.iter().filter(|owner| !others.contains_key(word(&owner["uid"]))) {
            if self.foreign(owner, object).await?.is_some() {
                return Ok(false);
            }
        }
        Ok(!owners.is_empty() || self.is_derived(object))
    }

    /// The object that a reference in `from` names, if it is there to stay, and is not the case's.
    async fn foreign(&self, reference: &Json, from: &Json) -> Result<Option<Address>> {
        let (mut reference, mut from): (Json, Json) = (reference.clone(), from.clone());
        // No real chain of owners is longer, and one that is a circle must end.
        for _ in 0..8 {
            let is_its =
                |it: &&Resource| reference["apiVersion"] == *it.api_version && reference["kind"] == *it.kind;
            let Some(resource) = self.types.iter().find(is_its) else { return Ok(None) };
            let namespace: Option<&str> =
                reference["namespace"].as_str().or(from["metadata"]["namespace"].as_str());
            let address = Address {
                namespace: namespace.filter(|_| resource.namespaced).map(str::to_owned),
                name: word(&reference["name"]).to_owned(),
                ..Address::of(resource, &Json::Null)
            };
            let found: Option<Json> = self.api.get_if_there(&address.path()).await?;
            let Some(object) =
                found.filter(|it| reference["uid"] == uid(it) && !self.is_as_good_as_gone(&address, it))
            else {
                return Ok(None);
            };
            let is_own: bool = self.made.contains(uid(&object)) || self.is_derived(&object);
            match object.pointer("/metadata/ownerReferences/0") {
                _ if self.history.touched.contains(uid(&object)) => return Ok(Some(address)),
                Some(owner) if !is_own || self.is_made_for_its_owner(&object) => reference = owner.clone(),
                _ => return Ok((!is_own).then_some(address)),
            }
            from = object;
        }
        Ok(None)
    }

    /// What Kubernetes makes with no reference to its cause.
    fn is_derived(&self, object: &Json) -> bool {
        let (own, metadata): (String, &Json) = (name(object), &object["metadata"]);
        let made = |kind: &'static str| {
            let all = self.history.made().map(|it| &it.essence);
            all.filter(move |it| it["kind"] == kind && it["metadata"]["namespace"] == metadata["namespace"])
        };
        match word(&object["kind"]) {
            _ if object["apiVersion"] != "v1" => false,
            "ServiceAccount" => own == "default",
            "ConfigMap" => own == "kube-root-ca.crt",
            // Before 1.24.
            "Secret" if object["type"] == "kubernetes.io/service-account-token" => {
                let account: &str = word(&metadata["annotations"]["kubernetes.io/service-account.name"]);
                account == "default" || made("ServiceAccount").any(|it| name(it) == account)
            }
            "Endpoints" => made("Service").any(|it| name(it) == own),
            "PersistentVolumeClaim" => made("StatefulSet").any(|set| {
                let stem = own
                    .rsplit_once('-')
                    .filter(|(_, index)| index.parse::<u32>().is_ok())
                    .unwrap_or_default()
                    .0;
                items(&set["spec"]["volumeClaimTemplates"])
                    .iter()
                    .any(|it| stem == format!("{}-{}", name(it), name(set)))
            }),
            _ => false,
        }
    }
}
