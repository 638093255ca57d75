//! Protects someone else's volume as soon as a case's claim takes it, since any command may then delete that claim.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value as Json;
use tokio_util::task::AbortOnDropHandle;

use super::access::Access;
use super::history::History;
use super::note::Note;
use super::objects::{is_claim_of, is_provisioned_for, owners, uid};
use super::volumes::{self, POLICY, is_free, is_of_a_case, is_of_disk_step};
use crate::cluster::Audit;
use crate::model::EventSink;
use crate::object::{name, terminating, word};
use crate::observe::{Api, Feed, Update};

pub struct Guard {
    api: Api,
    audit: Option<Audit>,
    events: EventSink,
    note: Arc<Note>,
    namespace: String,
    /// The place in the log at which the case began.
    since: u64,
    /// The UIDs of the volumes that are known to be the case's.
    own: HashSet<String>,
    /// And of those that are known not to be.
    foreign: HashSet<String>,
    /// And of the claims that are not the case's.
    other_claims: HashSet<String>,
}

impl Guard {
    /// It works until it is dropped. None where volumes cannot be watched; the namespace's deletion still asks.
    pub async fn start(
        access: Access<'_>,
        note: Arc<Note>,
        namespace: &str,
    ) -> Option<AbortOnDropHandle<()>> {
        let mut feed = Feed::open(access.api, &volumes::all()).await.ok()?;
        let since: u64 = match &access.cluster.audit {
            Some(audit) => audit.end().await.unwrap_or(0),
            None => 0,
        };
        let taken = feed.state().objects().filter(|it| !is_free(it));
        let mut guard = Self {
            api: access.api.clone(),
            audit: access.cluster.audit.as_ref().map(|it| Audit(it.0.clone())),
            events: access.events.clone(),
            note,
            namespace: namespace.to_owned(),
            since,
            own: HashSet::new(),
            foreign: HashSet::new(),
            other_claims: taken.map(|it| word(&it["spec"]["claimRef"]["uid"]).to_owned()).collect(),
        };
        // Reading the whole log takes time, which there may not be between a binding and a deletion.
        let spare: Vec<&Json> = feed.state().objects().filter(|it| is_spare(it)).collect();
        if let Some(audit) = guard.audit.as_ref().filter(|_| !spare.is_empty()) {
            let history = History::read(audit, &guard.identities(), 0).await.unwrap_or_default();
            guard.foreign =
                spare.iter().filter(|it| !history.is_of_any_case(it)).map(|it| uid(it).into()).collect();
        }
        Some(AbortOnDropHandle::new(tokio::spawn(async move {
            while let Ok(Some(Update { object, .. })) = feed.advance().await {
                if let Err(error) = guard.look_at(&object).await {
                    guard.events.notice(format!("cannot keep the volume {}: {error:#}", name(&object)));
                }
            }
        })))
    }

    async fn look_at(&mut self, volume: &Json) -> Result<()> {
        let claim = &volume["spec"]["claimRef"];
        let (claim_uid, is_inside) = (word(&claim["uid"]), claim["namespace"] == *self.namespace);
        let is_for_it = is_provisioned_for(&name(volume), claim_uid);
        if (is_for_it && is_inside) || is_of_disk_step(volume, &self.namespace) {
            self.own.insert(uid(volume).to_owned());
        }
        if is_spare(volume)
            && !self.foreign.contains(uid(volume))
            && self.history().await?.reason_to_keep(volume).is_some()
        {
            self.foreign.insert(uid(volume).to_owned());
        }
        if is_for_it
            || is_free(volume)
            || terminating(volume)
            || volume["spec"][POLICY] == "Retain"
            || self.own.contains(uid(volume))
            || self.other_claims.contains(claim_uid)
        {
            return Ok(());
        } else if !is_inside && !has_brought(&self.history().await?, claim) {
            self.other_claims.insert(claim_uid.to_owned());
            return Ok(());
        } else if !self.foreign.contains(uid(volume)) && self.is_made(volume).await? {
            self.own.insert(uid(volume).to_owned());
            return Ok(());
        }
        // The watch may be behind, and so show a volume that has been kept already.
        let now = self.api.get_if_there(&volumes::address(volume).path()).await?;
        match now.filter(|it| it["spec"][POLICY] != "Retain" && it["spec"]["claimRef"]["uid"] == claim_uid) {
            Some(now) => volumes::keep(&self.api, &self.events, &now).await,
            None => Ok(()),
        }
    }

    fn identities(&self) -> BTreeSet<String> {
        [self.namespace.clone()].into()
    }

    /// Only since the case began, which is quick and has all that it made.
    async fn history(&self) -> Result<History> {
        match &self.audit {
            Some(audit) => History::since(audit, &self.identities(), self.since).await,
            None => self.note.history(None, &self.identities()).await,
        }
    }

    async fn is_made(&self, volume: &Json) -> Result<bool> {
        Ok(match &self.audit {
            Some(audit) => is_of_a_case(Some(audit), &self.namespace, volume).await,
            None => self.history().await?.has_made(uid(volume)),
        })
    }
}

/// Whether a claim could take it and destroy it. Those of `disk` steps have an owner.
fn is_spare(volume: &Json) -> bool {
    is_free(volume) && volume["spec"][POLICY] != "Retain" && owners(volume).is_empty()
}

/// Whether the case has made the claim that a reference names, or something with which that may go.
fn has_brought(history: &History, claim: &Json) -> bool {
    history.made().any(|made| {
        let (kind, metadata) = (word(&made.essence["kind"]), &made.essence["metadata"]);
        match kind {
            "Namespace" => metadata["name"] == claim["namespace"],
            "StatefulSet" => {
                metadata["namespace"] == claim["namespace"]
                    && is_claim_of(&made.essence, word(&claim["name"]))
            }
            _ => claim["uid"] == *made.uid,
        }
    })
}
