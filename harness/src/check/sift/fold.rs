//! A finding that several environments share is said once.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::check::Found;
use crate::check::environment::Environment;

/// In the order of their files. Each names its environments.
pub fn fold(mut all: Vec<Found>, environments: &[Environment]) -> Vec<Found> {
    fn line(it: &Found) -> (&str, Option<usize>) {
        (&it.finding.file, it.finding.line)
    }
    all.sort_by(|a, b| (line(a), a.position).cmp(&(line(b), b.position)));
    let sizes = all.chunk_by(|a, b| line(a) == line(b)).map(<[Found]>::len).collect_vec();
    let mut all = all.into_iter();
    let of_lines = sizes.into_iter().map(|size| all.by_ref().take(size).collect_vec());
    let subject = |Found { finding: it, path, .. }: &Found| {
        // A patch may have moved an item of a list.
        let field = path.last().filter(|it| matches!(it, crate::expr::like::Part::Key(_))).cloned();
        let object = (it.object_file.clone(), it.object.kind.clone(), it.container.clone());
        (it.id(), it.severity, object, it.reason.clone(), field)
    };
    // An overlay may give the object another name, and the message with it. A template may make several objects.
    let sets = of_lines.flat_map(|all| in_sets(all, subject)).flat_map(|set| {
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
    sets.filter_map(one).collect()
}

fn in_sets<K: std::hash::Hash + Eq>(all: Vec<Found>, key: impl Fn(&Found) -> K) -> Vec<Vec<Found>> {
    let mut sets: IndexMap<K, Vec<Found>> = IndexMap::new();
    all.into_iter().for_each(|it| sets.entry(key(&it)).or_default().push(it));
    sets.into_values().collect()
}
