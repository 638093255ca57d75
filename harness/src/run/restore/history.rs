//! What some identities have done outside their namespaces, from everyone's writes in order.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use indexmap::IndexMap;
use serde_json::Value as Json;

use super::change::{Change, Version};
use super::objects::{
    Address, DEFINITIONS, Key, is_as_issued, is_claim, is_claim_of, is_edited, is_token_of, named_by, owners,
    uid,
};
use super::wishes;
use super::write::{self, Effect, Write};
use super::writer::{Writer, Writers};
use crate::cluster::Audit;
use crate::object::{name, terminating, word};

const FOR_ANOTHER: &str = "an operator may have made it for someone else's object";

#[derive(Default)]
pub struct History {
    /// Of the identities, which have the same names.
    pub namespaces: BTreeSet<String>,
    /// Oldest first.
    pub changes: IndexMap<Key, Vec<Change>>,
    /// Where in `changes` each object is, by its UID.
    places: HashMap<String, Key>,
    /// The UIDs of the objects in which someone else has asked for a value that the identities had set.
    pub granted: HashSet<String>,
    /// The types of which an object has had an owner.
    pub owned_types: HashSet<String>,
    /// Only kubelore's own requests are known, and nobody else's.
    pub is_partial: bool,
    /// Why an object is not the identities' to delete, by its UID.
    kept: HashMap<String, &'static str>,
    /// Those that someone else's pods were to use, with their namespaces.
    used_claims: HashSet<(String, String)>,
    /// StatefulSets name their claims only by a pattern. Each is here by its UID.
    sets_of_others: HashMap<String, Json>,
    /// The types of which someone else has written an object, as in `deployments.apps`.
    pub types_of_others: HashSet<String>,
    /// Someone else has made an object of a CRD that the identities have brought.
    may_serve: bool,
    /// The identities have written to someone else's custom object, as an operator does once it has made the rest.
    has_served: bool,
    /// The namespace of the other case that created an object, by the object's UID.
    pub makers: HashMap<String, String>,
    /// What controllers have created since the identities began, most of it for those, by UID.
    pub derived: HashMap<String, Address>,
    has_begun: bool,
    writers: Writers,
    latest: HashMap<Key, Option<Version>>,
    /// Own objects that another case has deleted, and that kubelore will create again.
    borrowed: HashSet<Key>,
    /// What was written before the part that was read matters, such as the earlier state of an object that they have changed.
    lacks_past: bool,
}

impl History {
    pub fn new(namespaces: &BTreeSet<String>) -> Self {
        Self { namespaces: namespaces.clone(), ..Self::default() }
    }

    /// `since` is a place in the log before the first write of any of them.
    pub async fn read(audit: &Audit, namespaces: &BTreeSet<String>, mut since: u64) -> Result<Self> {
        loop {
            let history = Self::since(audit, namespaces, since).await?;
            if !(history.lacks_past || history.writers.lacks_past) || std::mem::take(&mut since) == 0 {
                return Ok(history);
            }
        }
    }

    /// As `read`, but it does not look further back for what an object was before.
    pub async fn since(audit: &Audit, namespaces: &BTreeSet<String>, since: u64) -> Result<Self> {
        let mut history = Self::new(namespaces);
        audit.read(since, |line| write::of_line(line).into_iter().for_each(|it| history.follow(it))).await?;
        Ok(history)
    }

    pub fn add(&mut self, change: Change) {
        self.places.extend(change.after.iter().map(|it| (it.uid.clone(), change.address.key())));
        self.changes.entry(change.address.key()).or_default().push(change);
    }

    /// Each object that the identities have created.
    pub fn made(&self) -> impl Iterator<Item = &Version> {
        self.changes.values().flatten().filter_map(Change::made)
    }

    /// Those that have left the object with this UID in being, oldest first.
    fn changes_to(&self, uid: &str) -> impl DoubleEndedIterator<Item = &Change> {
        let all = self.places.get(uid).and_then(|key| self.changes.get(key)).into_iter().flatten();
        all.filter(move |change| change.after.as_ref().is_some_and(|it| it.uid == uid))
    }

    pub fn has_made(&self, uid: &str) -> bool {
        self.changes_to(uid).any(|it| it.made().is_some())
    }

    /// By the identities, by another case or by a controller.
    pub fn has_seen_created(&self, uid: &str) -> bool {
        self.has_made(uid) || self.makers.contains_key(uid) || self.derived.contains_key(uid)
    }

    /// Whether the identities or another case have made it, and nobody has taken it over.
    pub fn is_of_any_case(&self, object: &Json) -> bool {
        (self.has_made(uid(object)) || self.makers.contains_key(uid(object)))
            && self.reason_to_keep(object).is_none()
    }

    /// What the writes of others say against deleting an object.
    pub fn reason_to_keep(&self, object: &Json) -> Option<&'static str> {
        let place = (word(&object["metadata"]["namespace"]).to_owned(), name(object));
        let last = || self.changes_to(uid(object)).next_back().and_then(|it| it.after.as_ref());
        let is_of_set = |set: &Json| set["metadata"]["namespace"] == place.0 && is_claim_of(set, &place.1);
        if is_claim(object)
            && (self.used_claims.contains(&place) || self.sets_of_others.values().any(is_of_set))
        {
            Some("someone else's pod has used it")
        } else if self.is_partial && is_claim(object) && object["status"]["phase"] == "Bound" {
            Some("it is not known whose pods have written to it")
        } else if self.is_partial && last().is_some_and(|it| is_edited(object, &it.essence)) {
            Some("it has been changed since, and it is not known by whom")
        } else if self.has_served && holds_data(object) && self.has_made(uid(object)) {
            Some(FOR_ANOTHER)
        } else {
            self.kept.get(uid(object)).copied()
        }
    }

    /// What Kubernetes makes with no reference to its cause.
    pub fn is_derived(&self, object: &Json) -> bool {
        let (own, metadata) = (name(object), &object["metadata"]);
        let namespace = metadata["namespace"].as_str().map(str::to_owned);
        let made = |type_name: &str, name: &str| {
            let changes = self.changes.get(&(type_name.to_owned(), namespace.clone(), name.to_owned()));
            changes.into_iter().flatten().filter_map(Change::made).next_back()
        };
        // A log says who has written to it. Without one, only its content can.
        let is_untouched = || !self.is_partial || is_as_issued(object);
        match word(&object["kind"]) {
            _ if object["apiVersion"] != "v1" => false,
            "ServiceAccount" => own == "default" && is_untouched(),
            "ConfigMap" => own == "kube-root-ca.crt" && is_untouched(),
            "Secret" if object["type"] == "kubernetes.io/service-account-token" => {
                let account = word(&metadata["annotations"]["kubernetes.io/service-account.name"]);
                is_token_of(account, &own)
                    && (account == "default" || made("serviceaccounts", account).is_some())
            }
            // Those of a Service without a selector are written by hand.
            "Endpoints" => {
                made("services", &own).is_some_and(|it| it.essence["spec"]["selector"].is_object())
            }
            "PersistentVolumeClaim" if self.derived.contains_key(uid(object)) => {
                let all = self.made().map(|it| &it.essence);
                all.filter(|it| {
                    it["kind"] == "StatefulSet" && it["metadata"]["namespace"] == metadata["namespace"]
                })
                .any(|set| is_claim_of(set, &own))
            }
            _ => false,
        }
    }

    pub fn follow(&mut self, write: Write) {
        if write.address.home().is_some_and(|home| self.namespaces.contains(home)) {
            self.has_begun = true;
            return;
        }
        let key = write.address.key();
        let latest = self.latest.get(&key).and_then(|it| Some(&it.as_ref()?.essence));
        let mut writer = self.writers.of(&write, latest, &self.namespaces);
        if write.effect == Effect::Created {
            if self.borrowed.remove(&key) && matches!(writer, Writer::Kubelore) {
                writer = Writer::Own;
            }
            self.writers.note_creation(&write, &writer);
        }
        let Write { address, effect, answer, patch, is_of_status, .. } = write;
        if !owners(&answer).is_empty() {
            self.owned_types.insert(address.type_name());
        }
        let known = self.latest.remove(&key);
        let is_unknown = known.is_none() && effect != Effect::Created;
        let before = known.flatten().filter(|_| effect != Effect::Created);
        let is_gone = effect == Effect::Deleted || terminating(&answer);
        let after = if is_gone { None } else { version(&answer, before.as_ref(), effect) };
        if is_gone || after.is_some() {
            self.latest.insert(key.clone(), after.clone());
        }
        let is_own = matches!(writer, Writer::Own);
        if effect == Effect::Created && !is_own {
            // What the identities did under that name concerns objects that are gone.
            self.changes.shift_remove(&key);
        }
        match (writer, &before, &after) {
            (Writer::Bystander, _, Some(after)) => {
                self.note_bystander(&address, after);
                if !is_of_status {
                    self.note_wishes(&key, after, &patch);
                }
            }
            (Writer::Own, _, Some(after)) => self.note_service(&address, effect, after),
            (Writer::Controller, _, Some(after)) if effect == Effect::Created && self.has_begun => {
                self.derived.insert(after.uid.clone(), address.clone());
            }
            (Writer::OtherCase(namespace), _, Some(after)) if effect == Effect::Created => {
                self.makers.insert(after.uid.clone(), namespace);
            }
            (Writer::OtherCase(_), Some(before), None) if self.has_made(&before.uid) => {
                self.borrowed.insert(key);
            }
            _ => {}
        }
        // An older workload of someone else's may have waited for that claim.
        let brings_claim =
            effect == Effect::Created && (is_claim(&answer) || answer["kind"] == "StatefulSet");
        self.lacks_past |= is_own && (is_unknown || brings_claim);
        // The log leaves out some of what controllers make, such as their pods. That is theirs to put back.
        let follows_on = match (&before, &after) {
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
        let claims = named_by(&after.essence, "claimName").into_iter();
        self.used_claims.extend(claims.filter_map(|it| Some((address.namespace.clone()?, it.to_owned()))));
        if after.essence["kind"] == "StatefulSet" {
            self.sets_of_others.insert(after.uid.clone(), after.essence.clone());
        }
        // Their pods may now act as one of the accounts that the identities have brought.
        for account in named_by(&after.essence, "serviceAccountName").into_iter().chain(["default"]) {
            self.writers.disown(&format!("{}:{account}", address.namespace.as_deref().unwrap_or_default()));
        }
        self.types_of_others.insert(address.type_name());
        self.may_serve |= self.changes.contains_key(&(DEFINITIONS.to_owned(), None, address.type_name()))
            && !self.is_in_a_cases_namespace(address);
    }

    fn is_in_a_cases_namespace(&mut self, address: &Address) -> bool {
        address.namespace.as_ref().is_some_and(|it| self.writers.is_of_a_case(it))
    }

    fn note_wishes(&mut self, key: &Key, after: &Version, patch: &Json) {
        if !self.has_made(&after.uid)
            && let Some(changes) = self.changes.get_mut(key)
            && wishes::grant(changes, after, &wishes::of_request(patch))
        {
            self.granted.insert(after.uid.clone());
        }
    }

    fn note_service(&mut self, address: &Address, effect: Effect, after: &Version) {
        if effect != Effect::Created {
            self.has_served |= address.resource().is_custom()
                && !self.makers.contains_key(&after.uid)
                && !self.has_made(&after.uid)
                && !self.is_in_a_cases_namespace(address);
        } else if self.may_serve && holds_data(&after.essence) {
            self.kept.insert(after.uid.clone(), FOR_ANOTHER);
        }
    }
}

/// An operator may leave the owner off such an object, just so that the data outlasts that.
fn holds_data(object: &Json) -> bool {
    let is_secret = object["kind"] == "Secret" && object["type"] != "helm.sh/release.v1";
    owners(object).is_empty() && (is_secret || is_claim(object) || object["kind"] == "Namespace")
}

/// The object after a write. An answer that has only a part of it is laid over what was there.
fn version(answer: &Json, before: Option<&Version>, effect: Effect) -> Option<Version> {
    let (mut version, kind) = (Version::from(answer), word(&answer["kind"]));
    if effect == Effect::Changed && ["Scale", "PartialObjectMetadata"].contains(&kind) {
        let mut whole = before?.essence.clone();
        match kind {
            "Scale" => whole["spec"]["replicas"] = answer["spec"]["replicas"].as_u64().unwrap_or(0).into(),
            _ => whole["metadata"] = version.essence["metadata"].take(),
        }
        version.essence = whole;
    }
    (!version.uid.is_empty()).then_some(version)
}
