//! A finding that several environments share is said once.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::check::Found;
use crate::check::environment::Environment;

/// In the order of their files. Each names its environments.
pub fn fold(mut all: Vec<Found>, environments: &[Environment]) -> Vec<Found> {
    all.sort_by_key(|it| it.position);
    let place = |Found { finding: it, path, .. }: &Found| {
        let files = (it.file.clone(), it.line, it.object_file.clone());
        // A patch may have moved an item of a list.
        let field = path.last().filter(|it| matches!(it, crate::expr::like::Part::Key(_))).cloned();
        (it.id(), it.severity, files, it.object.kind.clone(), it.container.clone(), it.reason.clone(), field)
    };
    // An overlay may give the object another name, and the message with it. A template may make several objects.
    let sets = in_sets(all, place).into_iter().flat_map(|set| {
        match set.iter().map(|it| it.position.environment).all_unique() {
            true => vec![set],
            false => in_sets(set, |it| (it.finding.object.clone(), it.finding.message.clone())),
        }
    });
    let inferred = environments.iter().filter(|it| it.is_inferred && environments.len() > 1);
    let copies = inferred.flat_map(|it| &it.manifests).counts_by(|it| Arc::as_ptr(&it.json));
    let one = |set: Vec<Found>| {
        let names =
            set.iter().map(|it| environments[it.position.environment].name.clone()).unique().collect_vec();
        let objects = set.iter().map(|it| it.finding.object.clone()).unique().skip(1).collect();
        let also = set.iter().map(|it| it.position).dedup().skip(1).collect();
        let mut first = Found { also, ..set.into_iter().next()? };
        first.finding.is_of_its_file =
            copies.get(&Arc::as_ptr(&first.position.of(environments).json)) == Some(&names.len());
        first.finding.environment = names.first().cloned();
        (first.finding.environments, first.finding.other_names) = (names, objects);
        Some(first)
    };
    sets.filter_map(one)
        .sorted_by(|a, b| (&a.finding.file, a.finding.line).cmp(&(&b.finding.file, b.finding.line)))
        .collect()
}

fn in_sets<K: std::hash::Hash + Eq>(all: Vec<Found>, key: impl Fn(&Found) -> K) -> Vec<Vec<Found>> {
    let mut sets: IndexMap<K, Vec<Found>> = IndexMap::new();
    // Most sets stay at one, and a finding is large.
    all.into_iter().for_each(|it| sets.entry(key(&it)).or_insert_with(|| Vec::with_capacity(1)).push(it));
    sets.into_values().collect()
}
