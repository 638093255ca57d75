//! Undoes the changes of a case, and nobody else's.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::join_all;
use http::Method;
use itertools::Itertools;
use serde_json::{Value as Json, json};
use tokio::sync::OnceCell;
use tokio::time::timeout;

use super::access::Access;
use super::change::{Change, Version};
use super::content::Contents;
use super::history::History;
use super::objects::{Address, CLAIMS, VOLUMES, is_claim, uid, unattended};
use super::plan::{Plan, plan};
use super::wishes;
use crate::host::retry;
use crate::object::{name, terminating, word};
use crate::observe::refusal;
use crate::run::namespace;
use crate::run::programs::WRITE_RACES;

/// For a controller to let go of the objects of a CRD that is being deleted.
const FINALIZING: Duration = Duration::from_secs(5);
/// For a deleted object to go.
const GOING: Duration = Duration::from_mins(1);

/// What is not as it was.
pub struct Left {
    pub address: Address,
    pub notice: String,
    /// It was not spared on purpose.
    pub is_failure: bool,
}

impl Left {
    /// Fails with those that are failures.
    pub fn check(all: &[Self]) -> Result<()> {
        let failures = all.iter().filter(|it| it.is_failure).map(|it| &it.notice).join("\n");
        ensure!(failures.is_empty(), failures);
        Ok(())
    }
}

/// Each is over before the next begins.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Those would refuse later writes, or keep a namespace from going, once their own pods are gone.
    DeleteGuards,
    /// An object that the case has given one of its own as an owner would go with that.
    Revert,
    /// While whatever finalizes them is still there.
    DeleteCustom,
    DeleteRest,
    Recreate,
}

fn stage_of_deletion(address: &Address) -> Stage {
    match address {
        _ if address.is_guard() => Stage::DeleteGuards,
        _ if address.resource().is_custom() || address.is_definition() => Stage::DeleteCustom,
        _ => Stage::DeleteRest,
    }
}

/// Of those addresses that are `wanted`. An error means that the server could not be asked.
pub async fn undo(
    access: Access<'_>,
    history: &History,
    wanted: impl Fn(&Address) -> bool,
) -> Result<Vec<Left>> {
    let mut all: Vec<&[Change]> = history.changes.values().map(Vec::as_slice).collect();
    all.retain(|changes| wanted(&changes[0].address));
    if all.is_empty() {
        return Ok(Vec::new());
    }
    let (api, types) = (access.api, access.types().await?);
    let namespaces = namespace::all().list(api).await?.objects;
    let live = namespaces.iter().filter(|it| !terminating(it)).map(name).collect();
    let mut contents = Contents { api, types: &types, history, live, ownership: HashMap::new() };
    all.retain(|changes| changes[0].address.namespace.as_ref().is_none_or(|it| contents.live.contains(it)));
    let mut left = Vec::new();
    for stage in [Stage::DeleteGuards, Stage::Revert, Stage::DeleteCustom, Stage::DeleteRest, Stage::Recreate]
    {
        // The stage before has changed it, and may have taken long.
        let scopes = contents.live.iter().cloned().map(Some).chain([None]);
        contents.ownership = scopes.map(|scope| (scope, OnceCell::new())).collect();
        let steps = all.iter().map(|changes| contents.step(stage, changes));
        let done = join_all(steps.collect::<Vec<_>>()).await;
        let mut open = Vec::new();
        for (changes, done) in all.into_iter().zip(done) {
            match done {
                Ok(None) => open.push(changes),
                Ok(Some(stays)) => left.push(stays),
                Err(error) if refusal(&error).is_none() => return Err(error),
                Err(error) => left.push(failure(&changes[0].address, &format!("{error:#}"))),
            }
        }
        all = open;
    }
    Ok(left)
}

fn kept(address: &Address, notice: String) -> Left {
    Left { address: address.clone(), notice, is_failure: false }
}

pub fn spared(address: &Address, why: &str) -> Left {
    kept(
        address,
        format!("a case brought {address}, but it stays: {why}\nto remove it: kubectl delete {address}"),
    )
}

/// A claim's volume has been released, and would never be bound to the new one.
fn anew(essence: Json) -> Json {
    if is_claim(&essence) { unattended(&essence) } else { essence }
}

/// A Job, or a pod like one.
fn runs_once(object: &Json) -> bool {
    (object["kind"] == "Job" && object["apiVersion"] == "batch/v1")
        || (object["kind"] == "Pod"
            && ["Never", "OnFailure"].contains(&word(&object["spec"]["restartPolicy"])))
}

fn failure(address: &Address, why: &str) -> Left {
    Left { is_failure: true, ..kept(address, format!("cannot undo what a case did to {address}: {why}")) }
}

impl Contents<'_> {
    /// Does this stage's part of the plan for one address.
    async fn step(&self, stage: Stage, changes: &[Change]) -> Result<Option<Left>> {
        let (api, address) = (self.api, &changes[changes.len() - 1].address);
        let has_part = |change: &Change| match (&change.before, &change.after) {
            (None, _) => stage == stage_of_deletion(address),
            (Some(_), Some(_)) => stage == Stage::Revert,
            (Some(_), None) => stage == Stage::Recreate,
        };
        if !changes.iter().any(has_part) {
            return Ok(None);
        }
        let mut races = 0;
        loop {
            let now = api.get_if_there(&address.path()).await?;
            let (wanted, granted) = self.without_wishes(address, changes, now.as_ref());
            let granted = granted.filter(|_| stage == Stage::Revert);
            let written = match (stage, plan(&wanted, now.as_ref()), now) {
                (Stage::Revert, Plan { replace: Some(object), .. }, Some(now)) => {
                    if let Some(why) = self.reason_not_to_revert(address, &now, &object).await? {
                        let notice = format!("a case changed {address}, and that stays so: {why}");
                        return Ok(Some(kept(address, notice)));
                    }
                    let versions = changes.iter().flat_map(|it| it.before.iter().chain(&it.after));
                    if !versions.map(|it| &it.essence["apiVersion"]).all_equal() {
                        return Ok(Some(failure(address, "it was written in several versions of its API")));
                    }
                    api.write(Method::PUT, &address.path(), &object).await
                }
                (Stage::Recreate, Plan { create: Some(old), .. }, now) => {
                    // It came of a case that is over, and nobody would remove it again.
                    let History { derived, makers, .. } = self.history;
                    if derived.contains_key(&old.uid)
                        || makers.get(&old.uid).is_some_and(|it| !self.live.contains(it))
                    {
                        return Ok(None);
                    } else if runs_once(&old.essence) {
                        let notice = format!(
                            "a case deleted {address}, and that stays so: it would do its work again"
                        );
                        return Ok(Some(kept(address, notice)));
                    } else if let Some(going) = now
                        && timeout(GOING, self.await_gone(address, &going)).await.ok().transpose()?.is_none()
                    {
                        return Ok(Some(failure(address, "it is still being deleted")));
                    }
                    let api_version = word(&old.essence["apiVersion"]).to_owned();
                    let collection = Address { api_version, ..address.clone() }.collection();
                    api.create(&collection, &anew(old.essence)).await
                }
                (Stage::Revert | Stage::Recreate, ..) => return Ok(granted),
                (_, Plan { delete: true, .. }, Some(object)) => return self.delete(address, &object).await,
                _ => return Ok(None),
            };
            races += 1;
            if races == WRITE_RACES || !written.as_ref().is_err_and(|error| refusal(error) == Some(409)) {
                let is_emptied = stage == Stage::Recreate
                    && (address.is_namespace() || address.is_definition() || address.plural == CLAIMS);
                let notice = format!("a case deleted {address}; it is there again, but not what it held");
                return written.map(|_| if is_emptied { Some(kept(address, notice)) } else { granted });
            }
        }
    }

    /// The changes less what someone else has asked for too, and a notice if there is any of that.
    fn without_wishes(
        &self,
        address: &Address,
        changes: &[Change],
        now: Option<&Json>,
    ) -> (Vec<Change>, Option<Left>) {
        let (history, mut wanted) = (self.history, changes.to_vec());
        let Some(now) = now.filter(|it| !history.has_made(uid(it))) else { return (wanted, None) };
        let is_granted = match changes.last().and_then(|it| it.after.as_ref()) {
            Some(last) if history.is_partial => {
                wishes::grant(&mut wanted, &Version::from(now), &wishes::of_object(now, &last.essence))
            }
            _ => history.granted.contains(uid(now)),
        };
        let notice = format!(
            "a case changed {address}, and some of that stays so: someone else may have asked for the same since"
        );
        (wanted, is_granted.then_some(kept(address, notice)))
    }

    async fn delete(&self, address: &Address, object: &Json) -> Result<Option<Left>> {
        let api = self.api;
        // Without a log the whole cluster would have to be searched for its dependents. Kubernetes makes none for it.
        let orphans = self.history.is_partial
            && address.home().is_none()
            && stage_of_deletion(address) == Stage::DeleteRest;
        let reason = match self.reason_of_its_own(address, object).await {
            Ok(None) if !orphans => self.foreign_cascade(address, object).await,
            reason => reason,
        };
        let reason = match reason {
            _ if terminating(object) && !address.is_definition() => None,
            Err(error) if refusal(&error).is_some() => {
                Some(format!("what would go with it cannot be seen: {error:#}"))
            }
            reason => reason?,
        };
        if let Some(reason) = reason {
            return Ok(Some(spared(address, &reason)));
        }
        // A Job's pods would stay by default.
        let policy = if orphans { "Orphan" } else { "Background" };
        let options = json!({"preconditions": {"uid": uid(object)}, "propagationPolicy": policy});
        api.delete_with(&address.path(), &options).await?;
        let taker = word(&object["spec"]["claimRef"]["namespace"]);
        if address.plural == VOLUMES && self.history.namespaces.contains(taker) && self.live.contains(taker) {
            // It goes after its claim, and that with the case's namespace.
            return Ok(None);
        } else if address.is_namespace() {
            namespace::hurry_pods(api, &address.name).await.ok();
        } else if address.is_definition()
            && timeout(FINALIZING, self.await_gone(address, object)).await.is_err()
        {
            self.drop_finalizers(address).await?;
        }
        let gone = timeout(GOING, self.await_gone(address, object)).await.ok().transpose()?;
        Ok(gone.is_none().then(|| failure(address, "it is deleted, and does not go away")))
    }

    async fn await_gone(&self, address: &Address, object: &Json) -> Result<()> {
        let is_gone = || async {
            let now = self.api.get_if_there(&address.path()).await?;
            Ok(now.is_none_or(|it| uid(&it) != uid(object)).then_some(()))
        };
        retry::poll(Duration::from_millis(100), is_gone).await
    }

    /// Of the objects of a CRD that the case made. With its controller gone, they would keep it for ever.
    async fn drop_finalizers(&self, definition: &Address) -> Result<()> {
        for (address, mut object) in self.of(definition).await?.into_iter().filter(|(_, it)| terminating(it))
        {
            object["metadata"]["finalizers"] = Json::Null;
            match self.api.write(Method::PUT, &address.path(), &object).await {
                Err(error) if !matches!(refusal(&error), Some(404 | 409)) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}
