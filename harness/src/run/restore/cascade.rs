//! All that would go with an object: what it holds, what it owns, and so on from those.

use std::collections::HashSet;

use anyhow::Result;
use futures::future::try_join_all;
use itertools::Itertools;
use serde_json::Value as Json;

use super::content::{Contents, Dependents};
use super::objects::{self, Address, owners, uid};
use crate::object::{items, word};
use crate::observe::refusal;

/// The log leaves out those that controllers make.
const UNLOGGED_OWNERS: [&str; 2] = ["pods", "replicasets.apps"];

impl Contents<'_> {
    /// Why something else that would go with it must stay.
    pub async fn foreign_cascade(&self, address: &Address, object: &Json) -> Result<Option<String>> {
        let mut seen: HashSet<String> = [uid(object).to_owned()].into();
        let mut open = vec![(address.clone(), object.clone())];
        while let Some((place, owner)) = open.pop() {
            let held = self.of(&place).await?;
            if let Some(inner) = self.first_foreign(&held).await? {
                let holder =
                    if place == *address { "it".into() } else { format!("{place} would go with it, and") };
                return Ok(Some(format!("{holder} holds {inner}, which is not known to be the case's")));
            }
            // What is in a namespace can own only what is there too.
            if place.is_definition() {
                open.extend(held.into_iter().filter(|(_, it)| seen.insert(uid(it).to_owned())));
            }
            for dependent in self.dependents(&place, &owner).await? {
                let found = self.api.get_if_there(&dependent.path()).await?;
                let Some(found) = found.filter(|it| seen.insert(uid(it).to_owned())) else { continue };
                let is_going = self.is_as_good_as_gone(&dependent, &found);
                if self.is_foreign(&dependent, &found).await?
                    || (!is_going && self.is_adopted(&found, &owner))
                    || (!is_going && self.reason_of_its_own(&dependent, &found).await?.is_some())
                {
                    return Ok(Some(format!(
                        "{dependent} would go with it, and is not known to be the case's alone"
                    )));
                }
                open.push((dependent, found));
            }
        }
        Ok(None)
    }

    /// A workload takes on the pods, ReplicaSets and claims that fit it.
    fn is_adopted(&self, object: &Json, owner: &Json) -> bool {
        let [created, owner_created] = [object, owner].map(|it| word(&it["metadata"]["creationTimestamp"]));
        created < owner_created && !self.history.is_of_any_case(object)
    }

    async fn dependents(&self, address: &Address, object: &Json) -> Result<Vec<Address>> {
        // Otherwise its namespace is going.
        let Some(cell) = self.ownership.get(&address.namespace) else { return Ok(Vec::new()) };
        let all = cell.get_or_try_init(|| self.list_owned(address.namespace.as_deref())).await?;
        // The API server deletes the Endpoints of a Service, also those that were written by hand.
        let by_hand = (address.type_name() == "services" && object["spec"]["selector"].is_null())
            .then(|| Address { plural: "endpoints".to_owned(), ..address.clone() });
        Ok(all.get(uid(object)).into_iter().flatten().cloned().chain(by_hand).collect())
    }

    async fn list_owned(&self, namespace: Option<&str>) -> Result<Dependents> {
        let mut types = objects::editable(self.types, true);
        if namespace.is_none() {
            types.extend(objects::editable(self.types, false));
        }
        types.retain(|resource| {
            let name = Address::of(resource, &Json::Null).type_name();
            let may_be_owned = self.history.is_partial
                || self.history.owned_types.contains(&name)
                || UNLOGGED_OWNERS.contains(&name.as_str());
            may_be_owned && (resource.is_custom() || resource.kind != "Event")
        });
        let lists = types.into_iter().map(|resource| async move {
            let list = match self.api.list_metadata(&resource.path(namespace)).await {
                // Its CRD has just gone.
                Err(error) if refusal(&error) == Some(404) => Json::Null,
                list => list?,
            };
            let mut pairs: Vec<(String, Address)> = Vec::new();
            for item in items(&list["items"]) {
                let address = Address::of(&resource, item);
                pairs.extend(owners(item).iter().map(|it| (word(&it["uid"]).to_owned(), address.clone())));
            }
            anyhow::Ok(pairs)
        });
        Ok(try_join_all(lists.collect::<Vec<_>>()).await?.into_iter().flatten().into_group_map())
    }
}
