//! The objects of one environment, by number. One is filled in when a rule reads it, and kept only for a while:
//! in that form it takes many times the memory of its manifest.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value as Json;

use super::defaults;
use super::environment::Environment;
use super::input::Manifest;
use crate::expr::Object;
use crate::model::ObjectName;
use crate::object::{Identity, kinds, word};

/// A thread keeps the objects of two turns. A turn ends between two subjects, once it has read so many.
const TURN: usize = 8;

pub struct Entry {
    /// As in its manifest.
    pub json: Arc<Json>,
    pub identity: Identity,
    pub is_workload: bool,
    pub home: Arc<str>,
    /// The entry that counts for its identity.
    pub current: usize,
    namespace: Option<Arc<str>>,
}

impl Entry {
    fn new(manifest: &Manifest) -> Self {
        let (json, identity) = (Arc::clone(&manifest.json), manifest.identity());
        let is_workload = kinds::template(&identity.kind, &json).is_some();
        let namespace = manifest.namespace.clone().filter(|_| !identity.namespace.is_empty());
        Self { json, identity, is_workload, home: Arc::clone(&manifest.home), current: 0, namespace }
    }

    pub fn name(&self) -> ObjectName {
        let namespace = self.json["metadata"]["namespace"].as_str().filter(|it| !it.is_empty());
        ObjectName {
            kind: word(&self.json["kind"]).to_owned(),
            namespace: namespace.map(str::to_owned),
            name: self.identity.name.clone(),
        }
    }

    /// Null unless it is a workload.
    pub fn pod(&self) -> &Json {
        kinds::template(&self.identity.kind, &self.json).unwrap_or(&Json::Null)
    }
}

pub struct Entries {
    /// The environment's own in their order, and then those that it only sees.
    pub all: Vec<Entry>,
    by_identity: HashMap<Identity, usize>,
    /// No other has the same.
    number: usize,
}

type Turn = HashMap<(usize, usize), Object>;

thread_local! {
    /// This turn and the last.
    static KEPT: RefCell<[Turn; 2]> = RefCell::default();
}

impl Entries {
    pub fn new(Environment { manifests, seen, .. }: &Environment) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let mut all: Vec<Entry> = manifests.iter().chain(seen).map(Entry::new).collect();
        let mut by_identity: HashMap<Identity, usize> = HashMap::with_capacity(all.len());
        // Of two with one name the later counts, as it would for kubectl.
        for at in (0..manifests.len()).rev().chain((manifests.len()..all.len()).rev()) {
            all[at].current = *by_identity.entry(all[at].identity.clone()).or_insert(at);
        }
        Self { all, by_identity, number: MADE.fetch_add(1, Ordering::Relaxed) }
    }

    pub fn find(&self, identity: &Identity) -> Option<usize> {
        self.by_identity.get(identity).copied()
    }

    /// One for each identity.
    pub fn current(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.all.iter().enumerate().filter(|(at, entry)| entry.current == *at)
    }

    /// With its defaults.
    pub fn object(&self, at: usize) -> Object {
        let (key, Entry { json, identity, namespace, .. }) = ((self.number, at), &self.all[at]);
        let make = || Object::new(Arc::new(defaults::filled(&identity.kind, json, namespace.as_deref())));
        KEPT.with_borrow_mut(|[now, last]| {
            now.entry(key).or_insert_with(|| last.remove(&key).unwrap_or_else(make)).clone()
        })
    }
}

/// For between two subjects. What a rule reads for every subject is thus made once, however much that is.
pub fn forget_the_unused() {
    KEPT.with_borrow_mut(|[now, last]| {
        if now.len() >= TURN {
            std::mem::swap(now, last);
            now.clear();
        }
    });
}
