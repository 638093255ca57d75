//! The objects of others that name a case's own Namespace as their owner. Kubernetes would delete those with it.

use anyhow::Result;
use http::Method;
use indexmap::IndexMap;
use regex::bytes::Regex;
use serde_json::Value as Json;

use super::history::History;
use super::objects::{Address, Key, owners, uid};
use super::write::{self, Effect, Write};
use crate::cluster::{Audit, Cluster, USER_AGENT};
use crate::model::EventSink;

/// How much of the log's end is read first, in the hope that the namespace was created there.
const FIRST_LOOK: u64 = 256 << 10;

/// Takes that owner off them, before the namespace is deleted.
pub async fn release_dependents(cluster: &Cluster, namespace: &str, events: &EventSink) -> Result<()> {
    let Some(audit) = &cluster.audit else { return Ok(()) };
    let Some(owner) = cluster.api.get_if_there(&format!("/api/v1/namespaces/{namespace}")).await? else {
        return Ok(());
    };
    let (since, addresses) = dependents(audit, namespace, uid(&owner)).await?;
    if addresses.is_empty() {
        return Ok(());
    }
    let history = History::read(audit, &[namespace.to_owned()].into(), since).await?;
    for address in addresses.values() {
        let Some(mut object) = cluster.api.get_if_there(&address.path()).await? else { continue };
        let others: Vec<Json> =
            owners(&object).iter().filter(|it| it["uid"] != uid(&owner)).cloned().collect();
        if others.len() < owners(&object).len() && history.reason_to_keep(&object).is_some() {
            object["metadata"]["ownerReferences"] = others.into();
            cluster.api.write(Method::PUT, &address.path(), &object).await?;
            events.notice(format!(
                "{address} stays, and no longer has the namespace {namespace} as an owner: someone else has written to it"
            ));
        }
    }
    Ok(())
}

/// A place in the log before the namespace's creation, and what has had it as an owner outside it.
async fn dependents(audit: &Audit, namespace: &str, owner: &str) -> Result<(u64, IndexMap<Key, Address>)> {
    let mention = Regex::new(&regex::escape(owner))?;
    let (end, mut length) = (audit.end().await?, FIRST_LOOK);
    loop {
        let (since, mut writes): (u64, Vec<Write>) = (end.saturating_sub(length), Vec::new());
        let take = |line: &[u8]| {
            if mention.is_match(line) {
                writes.extend(write::of_line(line));
            }
        };
        audit.read(since, take).await?;
        if since == 0 || writes.iter().any(|it| it.effect == Effect::Created && uid(&it.answer) == owner) {
            writes.retain(|it| it.address.home() != Some(namespace) && it.program != USER_AGENT);
            writes.retain(|it| owners(&it.answer).iter().any(|it| it["uid"] == owner));
            return Ok((since, writes.into_iter().map(|it| (it.address.key(), it.address)).collect()));
        }
        length *= 4;
    }
}
