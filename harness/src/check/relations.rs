//! Which objects select or scale which workloads. The pairs are never listed, since there may be billions.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use roaring::{MultiOps, RoaringBitmap};
use serde_json::Value as Json;

use super::defaults::without_nulls;
use super::entries::{Entries, Entry};
use crate::object::selector::{Selector, Term};
use crate::object::{self, as_text, kinds, word};

/// Of entries, by their numbers.
pub type Set = RoaringBitmap;

/// Something that a workload has, and by which another object can pick it.
#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Namespace(String),
    /// Its kind, and its name.
    Named(String, String),
    Key(String),
    /// As `key=value`.
    Label(String),
}

/// A workload must have one of the marks, or else none of them.
struct Demand {
    is_wanted: bool,
    marks: Vec<Mark>,
}

#[derive(Default)]
struct Index(HashMap<Mark, Set>);

impl Index {
    fn add(&mut self, marks: Vec<Mark>, at: usize) {
        marks.into_iter().for_each(|mark| _ = self.0.entry(mark).or_default().insert(at as u32));
    }

    fn sets(&self, marks: &[Mark]) -> impl Iterator<Item = &Set> {
        marks.iter().filter_map(|it| self.0.get(it))
    }

    fn with_any(&self, marks: &[Mark]) -> Set {
        self.sets(marks).fold(Set::new(), |all, more| all | more)
    }

    fn with_none(&self, marks: &[Mark], among: Set) -> Set {
        self.sets(marks).fold(among, |rest, marked| rest - marked)
    }

    /// What a picker wants, and what it refuses. The rarest comes first, so that all later sets are small.
    fn demands(&self, picker: &Entry) -> (Vec<Vec<Mark>>, Vec<Mark>) {
        let (wanted, refused): (Vec<Demand>, Vec<Demand>) =
            demands(picker).into_iter().partition(|it| it.is_wanted);
        let wanted = wanted.into_iter().map(|it| it.marks);
        let wanted = wanted.sorted_by_cached_key(|marks| self.sets(marks).map(Set::len).sum::<u64>());
        (wanted.collect(), refused.into_iter().flat_map(|it| it.marks).collect())
    }
}

#[derive(Default)]
pub struct Relations {
    workloads: Index,
    /// For a picker's first demand, its second and so on: the pickers that have so many, and the marks that meet it.
    wanting: Vec<(Set, Index)>,
    refusing: Index,
    /// The workloads in each file and folder, if those count.
    scopes: HashMap<Box<Path>, Set>,
}

impl Relations {
    pub fn new(entries: &Entries, has_scopes: bool) -> Self {
        let mut relations = Self::default();
        entries.current().for_each(|(at, entry)| relations.workloads.add(marks(entry), at));
        for (at, entry) in entries.current() {
            let (wanted, refused) = relations.workloads.demands(entry);
            relations.refusing.add(refused, at);
            relations.wanting.resize_with(wanted.len().max(relations.wanting.len()), Default::default);
            for (marks, (pickers, index)) in wanted.into_iter().zip(&mut relations.wanting) {
                pickers.insert(at as u32);
                index.add(marks, at);
            }
        }
        for entry in entries.all.iter().filter(|it| has_scopes && it.is_workload) {
            for scope in Path::new(&*entry.home).ancestors() {
                relations.scopes.entry(scope.into()).or_default().insert(entry.current as u32);
            }
        }
        relations
    }

    pub fn selected(&self, picker: &Entry) -> Set {
        let (wanted, refused) = self.workloads.demands(picker);
        let Some((first, rest)) = wanted.split_first() else { return Set::new() };
        let mut all = self.workloads.with_any(first);
        for marks in rest {
            all -= self.workloads.with_none(marks, all.clone());
        }
        self.workloads.with_none(&refused, all)
    }

    pub fn selected_by(&self, workload: &Entry) -> Set {
        let marks = marks(workload);
        let Some(((_, first), rest)) = self.wanting.split_first() else { return Set::new() };
        let mut all = first.with_any(&marks);
        for (pickers, index) in rest {
            all -= index.with_none(&marks, all.clone()) & pickers;
        }
        self.refusing.with_none(&marks, all)
    }

    /// The workloads whose pods have this `key=value`. An empty namespace stands for all.
    pub fn labelled(&self, label: &str, namespace: &str) -> Set {
        let marks = [
            Some(Mark::Label(label.into())),
            (!namespace.is_empty()).then(|| Mark::Namespace(namespace.into())),
        ];
        let sets: Option<Vec<&Set>> = marks.iter().flatten().map(|it| self.workloads.0.get(it)).collect();
        sets.unwrap_or_default().intersection()
    }

    /// The folders around a selector, and its file, in which it picks fewer workloads than in the one above. The widest
    /// comes first. One that has no workload of the namespace is left out: the Service's pods are just not there.
    pub fn narrower<'a>(&self, picker: &'a Entry) -> Vec<&'a Path> {
        if self.scopes.is_empty() || Selector::of(&picker.identity.kind, &picker.json).is_none() {
            return Vec::new();
        }
        let namespace = self.workloads.0.get(&Mark::Namespace(picker.identity.namespace.clone()));
        let selected = self.selected(picker);
        let mut above = selected.len();
        let mut scopes: Vec<&Path> = Path::new(&*picker.home).ancestors().collect();
        scopes.reverse();
        // Each is within the last, so its set is another just if it is smaller.
        scopes.retain(|scope| {
            self.scopes.get(*scope).is_some_and(|within| {
                let own = selected.intersection_len(within);
                own < std::mem::replace(&mut above, own)
                    && namespace.is_some_and(|it| !it.is_disjoint(within))
            })
        });
        scopes
    }

    pub fn within(&self, scope: Option<&Path>, workloads: Set) -> Set {
        match scope.and_then(|it| self.scopes.get(it)) {
            Some(within) => workloads & within,
            None => workloads,
        }
    }
}

fn label(key: &str, value: &str) -> Mark {
    Mark::Label(format!("{key}={value}"))
}

/// None unless it is a workload.
fn marks(entry: &Entry) -> Vec<Mark> {
    if !entry.is_workload {
        return Vec::new();
    }
    let own = entry.identity.clone();
    let labels = object::entries(&entry.pod()["metadata"]["labels"]).filter(|(_, it)| !it.is_null());
    let labels = labels.flat_map(|(key, value)| [Mark::Key(key.clone()), label(key, &as_text(value))]);
    labels.chain([Mark::Namespace(own.namespace), Mark::Named(own.kind, own.name)]).collect()
}

/// None unless it has a selector or a target.
fn demands(Entry { json, identity, .. }: &Entry) -> Vec<Demand> {
    let one = |mark: Mark| Demand { is_wanted: true, marks: vec![mark] };
    let namespace = || one(Mark::Namespace(identity.namespace.clone()));
    if let Some(target) = json["spec"].get("scaleTargetRef") {
        let (kind, name) = scale_target(target);
        return vec![namespace(), one(Mark::Named(kind, name))];
    }
    let whole = Selector::of(&identity.kind, json).map(|_| without_nulls(json)).unwrap_or_default();
    let Some(selector) = Selector::of(&identity.kind, &whole) else { return Vec::new() };
    let demand = |Term { is_wanted, key, values }| {
        let each = |values: &[String]| values.iter().map(|value| label(key, value)).collect();
        Demand { is_wanted, marks: values.map_or_else(|| vec![Mark::Key(key.into())], each) }
    };
    [namespace()].into_iter().chain(selector.terms().map(demand)).collect()
}

/// Its kind and its name.
pub fn scale_target(reference: &Json) -> (String, String) {
    let kind = kinds::of(reference);
    // KEDA's default.
    (
        if word(&reference["kind"]).is_empty() { "Deployment".into() } else { kind },
        word(&reference["name"]).to_owned(),
    )
}
