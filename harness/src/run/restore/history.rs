//! What some identities have done outside their namespaces, from everyone's writes in order.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::objects::{Address, Key, essence, uid};
use super::write::{self, Effect, Write};
use crate::cluster::{Audit, IDENTITIES};
use crate::object::{items, terminating, word};

/// An object at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub uid: String,
    pub essence: Json,
}

impl From<&Json> for Version {
    fn from(object: &Json) -> Self {
        Self { uid: uid(object).to_owned(), essence: essence(object) }
    }
}

/// One write of the case's own. An object that is being deleted counts as gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub address: Address,
    pub before: Option<Version>,
    pub after: Option<Version>,
}

impl Change {
    /// The object that it brought into being.
    pub fn made(&self) -> Option<&Version> {
        self.after.as_ref().filter(|_| self.before.is_none())
    }
}

enum Writer {
    Own,
    /// By its namespace.
    OtherCase(String),
    /// As it puts things back.
    Kubelore,
    Controller,
    Person,
}

#[derive(Default)]
pub struct History {
    /// Of the identities, which have the same names.
    pub namespaces: BTreeSet<String>,
    /// Oldest first.
    pub changes: IndexMap<Key, Vec<Change>>,
    /// The UIDs of the objects that a person has created or changed.
    pub touched: HashSet<String>,
    /// The UIDs of those objects' owners, which would take them along.
    pub owners: HashSet<String>,
    /// The namespace of the other case that created an object, by the object's UID.
    pub makers: HashMap<String, String>,
    /// The UIDs of the objects that controllers have created since the identities began, most of them for those.
    pub derived: HashSet<String>,
    has_begun: bool,
    /// Those that the identities have created, as `NAMESPACE:NAME`.
    accounts: HashSet<String>,
    latest: HashMap<Key, Option<Version>>,
    /// Own objects that another case has deleted, and that kubelore will create again.
    borrowed: HashSet<Key>,
    /// The identities have changed an object whose earlier state is not in what was read.
    lacks_past: bool,
}

impl History {
    pub fn new(namespaces: &BTreeSet<String>) -> Self {
        Self { namespaces: namespaces.clone(), ..Self::default() }
    }

    /// `since` is a place in the log before the first write of any of them.
    pub async fn read(audit: &Audit, namespaces: &BTreeSet<String>, mut since: u64) -> Result<Self> {
        loop {
            let mut history: Self = Self::new(namespaces);
            audit
                .read(since, |line| write::of_line(line).into_iter().for_each(|it| history.follow(it)))
                .await?;
            if !history.lacks_past || std::mem::take(&mut since) == 0 {
                return Ok(history);
            }
        }
    }

    pub fn add(&mut self, change: Change) {
        self.changes.entry(change.address.key()).or_default().push(change);
    }

    /// Each object that the identities have created.
    pub fn made(&self) -> impl Iterator<Item = &Version> {
        self.changes.values().flatten().filter_map(Change::made)
    }

    pub fn follow(&mut self, write: Write) {
        if write.address.home().is_some_and(|home| self.namespaces.contains(home)) {
            self.has_begun = true;
            return;
        }
        let (writer, key) = (self.writer(&write), write.address.key());
        let Write { address, effect, answer, .. } = write;
        let known: Option<Option<Version>> = self.latest.remove(&key);
        let is_unknown: bool = known.is_none() && effect != Effect::Created;
        let before: Option<Version> = known.flatten().filter(|_| effect != Effect::Created);
        let is_gone: bool = effect == Effect::Deleted || terminating(&answer);
        let after: Option<Version> = if is_gone { None } else { version(&answer, before.as_ref(), effect) };
        if is_gone || after.is_some() {
            self.latest.insert(key.clone(), after.clone());
        }
        let mut is_own: bool = matches!(writer, Writer::Own);
        if effect == Effect::Created {
            is_own |= self.borrowed.remove(&key) && matches!(writer, Writer::Kubelore);
            self.note_account(&address, is_own);
            if !is_own {
                // What the identities did under that name concerns objects that are gone.
                self.changes.shift_remove(&key);
            }
        }
        match (writer, &before, &after) {
            (Writer::Person, _, Some(after)) if before.as_ref() != Some(after) => {
                self.touched.insert(after.uid.clone());
                let owners: &[Json] = items(&after.essence["metadata"]["ownerReferences"]);
                self.owners.extend(owners.iter().map(|owner| word(&owner["uid"]).to_owned()));
            }
            (Writer::Controller, _, Some(after)) if effect == Effect::Created && self.has_begun => {
                self.derived.insert(after.uid.clone());
            }
            (Writer::OtherCase(namespace), _, Some(after)) if effect == Effect::Created => {
                self.makers.insert(after.uid.clone(), namespace);
            }
            (Writer::OtherCase(_), Some(before), None) if self.made().any(|made| made.uid == before.uid) => {
                self.borrowed.insert(key);
            }
            _ => {}
        }
        self.lacks_past |= is_own && is_unknown;
        // The log leaves out some of what controllers make, such as their pods. That is theirs to put back.
        let follows_on: bool = match (&before, &after) {
            (Some(before), Some(after)) => before.uid == after.uid && before != after,
            (None, _) => effect == Effect::Created && after.is_some(),
            (Some(_), None) => true,
        };
        if is_own && follows_on {
            self.add(Change { address, before, after });
        }
    }

    fn writer(&self, write: &Write) -> Writer {
        const KUBERNETES: [&str; 4] = ["system:node:", "system:kube-", "system:apiserver", "system:k3s-"];
        let Some(account) = write.user.strip_prefix("system:serviceaccount:") else {
            // The script that provides disks has the cluster's own kubeconfig.
            let is_provisioned: bool = write.effect == Effect::Created
                && write.answer["metadata"]["annotations"]["pv.kubernetes.io/provisioned-by"].is_string();
            return match is_provisioned || KUBERNETES.iter().any(|start| write.user.starts_with(start)) {
                true => Writer::Controller,
                false if write.is_kubelores => Writer::Kubelore,
                false => Writer::Person,
            };
        };
        let (namespace, name) = account.split_once(':').unwrap_or_default();
        match if namespace == IDENTITIES { name } else { namespace } {
            home if self.namespaces.contains(home) || self.accounts.contains(account) => Writer::Own,
            home if home.starts_with("kubelore-") => Writer::OtherCase(home.to_owned()),
            _ => Writer::Controller,
        }
    }

    /// For an object that has just been created. A namespace brings its default account.
    fn note_account(&mut self, address: &Address, is_own: bool) {
        let account: String = match (address.type_name().as_str(), &address.namespace) {
            ("namespaces", _) => format!("{}:default", address.name),
            ("serviceaccounts", Some(namespace)) if address.name != "default" => {
                format!("{namespace}:{}", address.name)
            }
            _ => return,
        };
        if is_own {
            self.accounts.insert(account);
        } else {
            self.accounts.remove(&account);
        }
    }
}

/// The object after a write. An answer that has only a part of it is laid over what was there.
fn version(answer: &Json, before: Option<&Version>, effect: Effect) -> Option<Version> {
    let (mut version, kind) = (Version::from(answer), word(&answer["kind"]));
    if effect == Effect::Changed && ["Scale", "PartialObjectMetadata"].contains(&kind) {
        let mut whole: Json = before?.essence.clone();
        match kind {
            "Scale" => whole["spec"]["replicas"] = answer["spec"]["replicas"].as_u64().unwrap_or(0).into(),
            _ => whole["metadata"] = version.essence["metadata"].take(),
        }
        version.essence = whole;
    }
    (!version.uid.is_empty()).then_some(version)
}
