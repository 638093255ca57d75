//! Some objects of some environments, to be judged without the others.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::scene::Key;
use crate::check::Judge;
use crate::check::environment::{Environment, Past, Position};
use crate::check::input::Manifest;
use crate::model::Severity;
use crate::spec::Rule;

pub type Tally = HashMap<Key, Vec<Severity>>;

pub struct Cast<'a> {
    now: &'a [Environment],
    /// By their environment. Those of `seen` count on from those of `manifests`.
    members: BTreeMap<usize, BTreeSet<usize>>,
}

impl<'a> Cast<'a> {
    /// If it `is_whole`, with all else in their environments.
    pub fn of<'b>(
        now: &'a [Environment],
        positions: impl Iterator<Item = &'b Position>,
        is_whole: bool,
    ) -> Self {
        let mut members: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
        positions.for_each(|it| _ = members.entry(it.environment).or_default().insert(it.manifest));
        for (at, members) in members.iter_mut().filter(|_| is_whole) {
            members.extend(0..now[*at].manifests.len() + now[*at].seen.len());
        }
        Self { now, members }
    }

    /// What the rules find once some are `mended`. `past` gives what an object was.
    pub fn tally(
        &self,
        mended: &HashMap<Position, &Arc<Json>>,
        past: &dyn Fn(Position) -> Option<Manifest>,
        rules: &[Arc<Rule>],
    ) -> Tally {
        let now = self.now;
        let (mut environments, mut earlier, mut origins) = (Vec::new(), Past::default(), Vec::new());
        for (index, (&environment, members)) in self.members.iter().enumerate() {
            let whole = &now[environment];
            let [mut new, mut old] =
                [(); 2].map(|()| Environment::new(&whole.name, Vec::new(), whole.version));
            let (own, seen) =
                (members.range(..whole.manifests.len()), members.range(whole.manifests.len()..));
            let own = own.map(|&manifest| Position { environment, manifest }).collect_vec();
            for &at in &own {
                if let Some(before) = past(at) {
                    let next =
                        |it: &Environment| Position { environment: index, manifest: it.manifests.len() };
                    earlier.of.insert(next(&new), next(&old));
                    old.manifests.push(before);
                }
                let json = Arc::clone(mended.get(&at).copied().unwrap_or(&at.of(now).json));
                new.manifests.push(Manifest { json, ..at.of(now).clone() });
            }
            new.seen = seen.map(|at| whole.seen[at - whole.manifests.len()].clone()).collect();
            new.is_inferred = whole.is_inferred;
            environments.push(new);
            earlier.environments.push(old);
            origins.push(own);
        }
        let found = Judge { rules, gathers: false }.judge(&environments, &earlier).found;
        let keyed = found.iter().map(|it| {
            (
                Key { position: origins[it.position.environment][it.position.manifest], ..Key::of(it) },
                it.finding.severity,
            )
        });
        keyed.into_group_map()
    }
}
