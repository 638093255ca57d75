//! Objects that are applied together, indexed so that no rule has to search them.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::defaults;
use super::environment::Environment;
use super::input::Manifest;
use crate::expr::{Object, Value};
use crate::host::parallel;
use crate::model::ObjectName;
pub use crate::object::Identity;
use crate::object::selector::Selector;
use crate::object::{as_text, entries, kinds, word};

/// Of `selected` and of `selectedBy`. It keeps the time of a check in step with the number of objects.
pub const MOST_RELATED: usize = 50;

pub struct Entry {
    pub manifest: Manifest,
    pub identity: Identity,
    /// With its defaults.
    pub object: Object,
}

impl Entry {
    fn describe(manifest: &Manifest) -> (Identity, Object) {
        let identity = manifest.identity();
        let namespace = manifest.namespace.as_deref().filter(|_| !identity.namespace.is_empty());
        let object = Object::new(Arc::new(defaults::filled(&identity.kind, &manifest.json, namespace)));
        (identity, object)
    }

    pub fn value(&self) -> Value {
        Some(&self.object).into()
    }

    pub fn is_workload(&self) -> bool {
        kinds::template(&self.identity.kind, self.object.json()).is_some()
    }

    pub fn name(&self) -> ObjectName {
        let json = &self.manifest.json;
        ObjectName {
            kind: word(&json["kind"]).to_owned(),
            namespace: json["metadata"]["namespace"].as_str().filter(|it| !it.is_empty()).map(str::to_owned),
            name: self.identity.name.clone(),
        }
    }

    fn pod_labels(&self) -> &Json {
        &self.object.json()["pod"]["metadata"]["labels"]
    }
}

pub struct Group {
    pub entries: Vec<Entry>,
    /// Of two with one name the later counts, as it would for kubectl.
    by_identity: HashMap<Identity, usize>,
    /// For each entry, the workloads that it selects or scales.
    pub selected: Vec<Vec<usize>>,
    /// For each workload, the entries that select or scale it.
    pub selected_by: Vec<Vec<usize>>,
}

impl Group {
    /// Its entries start with the environment's own, in their order.
    pub fn new(environment: &Environment) -> Self {
        let manifests = [environment.manifests.clone(), environment.seen.clone()].concat();
        let described = parallel::map(&manifests, Entry::describe);
        let entry = |(manifest, (identity, object))| Entry { manifest, identity, object };
        let entries: Vec<Entry> = manifests.into_iter().zip(described).map(entry).collect();
        let own = environment.manifests.len();
        let by_identity =
            (own..entries.len()).chain(0..own).map(|at| (entries[at].identity.clone(), at)).collect();
        let none: Vec<Vec<usize>> = vec![Vec::new(); entries.len()];
        let mut group = Self { entries, by_identity, selected: none.clone(), selected_by: none };
        for (pickers, picked) in group.picks() {
            for (own, others, lists) in
                [(&pickers, &picked, &mut group.selected), (&picked, &pickers, &mut group.selected_by)]
            {
                for &at in own {
                    let room = MOST_RELATED - lists[at].len();
                    lists[at].extend(others.iter().take(room));
                }
            }
        }
        group
    }

    pub fn find(&self, identity: &Identity) -> Option<&Entry> {
        self.by_identity.get(identity).map(|&at| &self.entries[at])
    }

    /// Without those that a later one replaces.
    pub fn current(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(at, entry)| self.by_identity[&entry.identity] == *at)
    }

    /// The entries that share a selector or a target, with the workloads that it picks.
    fn picks(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut labelled: HashMap<(&str, String, String), Vec<usize>> = HashMap::new();
        let mut workloads: HashMap<&str, Vec<usize>> = HashMap::new();
        for (at, entry) in self.current().filter(|(_, entry)| entry.is_workload()) {
            let namespace = &entry.identity.namespace;
            workloads.entry(namespace).or_default().push(at);
            for (key, value) in entries(entry.pod_labels()) {
                labelled.entry((namespace, key.clone(), as_text(value))).or_default().push(at);
            }
        }
        let selectors = self.entries.iter().enumerate().filter_map(|(at, entry)| {
            let selector = Selector::of(&entry.identity.kind, entry.object.json())?;
            Some(((entry.identity.namespace.as_str(), selector), at))
        });
        let by_labels = selectors.into_group_map().into_iter().map(|((namespace, selector), pickers)| {
            let having = |(key, values): (&str, &[String])| -> Vec<&Vec<usize>> {
                values
                    .iter()
                    .filter_map(|value| labelled.get(&(namespace, key.to_owned(), value.clone())))
                    .collect()
            };
            let fewest =
                selector.needed().map(having).min_by_key(|it| it.iter().map(|it| it.len()).sum::<usize>());
            let candidates = fewest.unwrap_or_else(|| workloads.get(namespace).into_iter().collect());
            let candidates = candidates.into_iter().flatten().copied();
            let matching = candidates.filter(|&at| selector.matches(self.entries[at].pod_labels()));
            (pickers, matching.sorted().collect())
        });
        let by_name = self.entries.iter().enumerate().filter_map(|(at, entry)| {
            let target = entry.object.json()["spec"].get("scaleTargetRef")?;
            let mut kind = kinds::of(target);
            // KEDA's default.
            kind += if kind.is_empty() { "Deployment" } else { "" };
            let name = word(&target["name"]).to_owned();
            let scaled = *self.by_identity.get(&Identity { kind, name, ..entry.identity.clone() })?;
            self.entries[scaled].is_workload().then(|| (vec![at], vec![scaled]))
        });
        by_name.chain(by_labels).sorted().collect()
    }
}
