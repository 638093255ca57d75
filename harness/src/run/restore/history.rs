//! What some identities have done outside their namespaces, from everyone's writes in order.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::objects::{
    Address, DEFINITIONS, Key, claims_in, essence, has_controller, is_claim, owners, uid, unattended,
};
use super::write::{self, Effect, Write};
use crate::cluster::{Audit, IDENTITIES};
use crate::object::{name, terminating, word};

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
    /// Kubernetes itself, or an operator as it looks after its own objects.
    Controller,
    /// A person, or a program with an account of its own.
    Bystander,
}

#[derive(Default)]
pub struct History {
    /// Of the identities, which have the same names.
    pub namespaces: BTreeSet<String>,
    /// Oldest first.
    pub changes: IndexMap<Key, Vec<Change>>,
    /// Only kubelore's own requests are known, and nobody else's.
    pub is_partial: bool,
    /// Why an object is not the identities' to delete, by its UID.
    kept: HashMap<String, &'static str>,
    /// Those that someone else's pods were to use, with their namespaces.
    used_claims: HashSet<(String, String)>,
    /// The namespaces in which the identities may work for someone else's custom object.
    served: HashSet<String>,
    /// The namespace of the other case that created an object, by the object's UID.
    pub makers: HashMap<String, String>,
    /// What controllers have created since the identities began, most of it for those, by UID.
    pub derived: HashMap<String, Address>,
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

    /// What the writes of others say against deleting an object.
    pub fn reason_to_keep(&self, object: &Json) -> Option<&'static str> {
        let place = (word(&object["metadata"]["namespace"]).to_owned(), name(object));
        let last = || {
            self.changes
                .values()
                .flatten()
                .filter_map(|it| it.after.as_ref())
                .rfind(|it| it.uid == uid(object))
        };
        if is_claim(object) && self.used_claims.contains(&place) {
            Some("someone else's pod has used it")
        } else if self.is_partial
            && last().is_some_and(|it| unattended(&it.essence) != unattended(&essence(object)))
        {
            Some("it has been changed since, and it is not known by whom")
        } else {
            self.kept.get(uid(object)).copied()
        }
    }

    pub fn follow(&mut self, write: Write) {
        if write.address.home().is_some_and(|home| self.namespaces.contains(home)) {
            self.has_begun = true;
            return;
        }
        let key: Key = write.address.key();
        let writer: Writer = self.writer(&write, self.latest.get(&key).and_then(Option::as_ref));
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
            (Writer::Bystander, _, Some(after)) => self.note_bystander(&address, after),
            (Writer::Own, _, Some(after)) => self.note_service(&address, effect, after),
            (Writer::Controller, _, Some(after)) if effect == Effect::Created && self.has_begun => {
                self.derived.insert(after.uid.clone(), address.clone());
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

    /// Also a write that changes nothing: whoever applies an object takes it for theirs.
    fn note_bystander(&mut self, address: &Address, after: &Version) {
        self.kept.insert(after.uid.clone(), "someone else has written to it");
        for owner in owners(&after.essence) {
            self.kept
                .insert(word(&owner["uid"]).to_owned(), "someone else has made it the owner of an object");
        }
        let Some(namespace) = &address.namespace else { return };
        self.used_claims
            .extend(claims_in(&after.essence).into_iter().map(|it| (namespace.clone(), it.to_owned())));
        if self.changes.contains_key(&(DEFINITIONS.to_owned(), None, address.type_name())) {
            self.served.insert(namespace.clone());
        }
    }

    /// An operator may leave the owner off a claim or a Secret, just so that its data outlasts that.
    fn note_service(&mut self, address: &Address, effect: Effect, after: &Version) {
        let (Some(namespace), object) = (&address.namespace, &after.essence) else { return };
        if effect != Effect::Created {
            if address.resource().is_custom() && !self.made().any(|made| made.uid == after.uid) {
                self.served.insert(namespace.clone());
            }
        } else if self.served.contains(namespace)
            && owners(object).is_empty()
            && (is_claim(object) || object["kind"] == "Secret")
        {
            self.kept.insert(after.uid.clone(), "an operator may have made it for someone else's object");
        }
    }

    fn writer(&self, write: &Write, before: Option<&Version>) -> Writer {
        const KUBERNETES: [&str; 5] = [
            "system:node:",
            "system:kube-",
            "system:apiserver",
            "system:k3s-",
            "system:serviceaccount:kube-system:",
        ];
        let Write { user, answer, effect, .. } = write;
        let account: Option<&str> = user.strip_prefix("system:serviceaccount:");
        let home: &str = match account.and_then(|it| it.split_once(':')).unwrap_or_default() {
            (IDENTITIES, name) => name,
            (namespace, _) => namespace,
        };
        // The script that provides disks has the cluster's own kubeconfig.
        let is_provisioned: bool = *effect == Effect::Created
            && answer["metadata"]["annotations"]["pv.kubernetes.io/provisioned-by"].is_string();
        // A webhook gets its certificate from an operator, and must not stay for that.
        let is_routine = || {
            has_controller(answer)
                || write.address.is_guard()
                || before.is_some_and(|it| {
                    it.essence != essence(answer) && unattended(&it.essence) == unattended(&essence(answer))
                })
                || write.is_of_status
        };
        if self.namespaces.contains(home) || account.is_some_and(|it| self.accounts.contains(it)) {
            Writer::Own
        } else if home.starts_with("kubelore-") {
            Writer::OtherCase(home.to_owned())
        } else if is_provisioned
            || KUBERNETES.iter().any(|it| user.starts_with(it))
            || (account.is_some() && is_routine())
        {
            Writer::Controller
        } else if write.is_kubelores {
            Writer::Kubelore
        } else {
            Writer::Bystander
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
