//! Judges objects as plans would leave them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::near::Near;
use super::plan::Plan;
use super::scene::{Key, Scene};
use crate::check::Judge;
use crate::check::environment::{Environment, Past, Position};
use crate::check::input::Manifest;
use crate::model::{Safety, Severity};
use crate::spec::Rule;

pub struct Trial<'a> {
    scene: &'a Scene<'a>,
    near: Vec<OnceCell<Near<'a>>>,
    /// What is to be safe is judged in its whole environments, and not only with the objects near it.
    is_thorough: bool,
}

/// For each environment, the indexes of some of its objects.
type Cast = BTreeMap<usize, BTreeSet<usize>>;
type Tally = HashMap<Key, Vec<Severity>>;

impl<'a> Trial<'a> {
    pub fn new(scene: &'a Scene<'a>, is_thorough: bool) -> Self {
        Self { scene, near: scene.environments.iter().map(|_| OnceCell::new()).collect(), is_thorough }
    }

    /// What each plan turns out to be, or None if it does not end its finding. No two may change one object.
    pub fn verdicts(&self, now: &[Environment], plans: &[&Plan]) -> Vec<Option<Safety>> {
        let mut verdicts = vec![None; plans.len()];
        for claim in [Safety::Safe, Safety::Unsafe] {
            let (indexes, alike): (Vec<usize>, Vec<&Plan>) =
                plans.iter().copied().enumerate().filter(|(_, it)| it.safety == claim).unzip();
            if !alike.is_empty() {
                indexes
                    .into_iter()
                    .zip(self.of_alike(now, &alike, claim))
                    .for_each(|(at, it)| verdicts[at] = it);
            }
        }
        verdicts
    }

    fn of_alike(&self, now: &[Environment], plans: &[&Plan], claim: Safety) -> Vec<Option<Safety>> {
        let circles = plans.iter().map(|it| self.circle(now, it)).collect_vec();
        let mut cast = Cast::new();
        circles
            .iter()
            .flatten()
            .for_each(|it| _ = cast.entry(it.environment).or_default().insert(it.manifest));
        for (at, members) in cast.iter_mut().filter(|_| self.is_thorough && claim == Safety::Safe) {
            members.extend(0..now[*at].manifests.len() + now[*at].seen.len());
        }
        let mended: HashMap<Position, &Arc<Json>> =
            plans.iter().flat_map(|it| &it.mended).map(|(at, json)| (*at, json)).collect();
        let rules = match claim {
            Safety::Safe => self.scene.rules.to_vec(),
            Safety::Unsafe => plans.iter().map(|it| Arc::clone(&it.rule)).unique_by(Arc::as_ptr).collect(),
        };
        let Past { environments: earlier, of } = self.scene.past;
        let past = |at: Position| of.get(&at).map(|it| it.of(earlier).clone());
        let [before, after] = [&HashMap::new(), &mended].map(|it| tally(now, &cast, it, &past, &rules));
        let count = |tally: &Tally, key: &Key| tally.get(key).map_or(0, Vec::len);
        let ends = |key: &Key| count(&after, key) < count(&before, key);

        let mut blamed: HashSet<usize> = HashSet::new();
        if claim == Safety::Safe {
            let is_raised = |(key, all): &(&Key, &Vec<Severity>)| {
                before.get(key).is_none_or(|old| all.len() > old.len() || all.iter().max() > old.iter().max())
            };
            let raised = after.iter().filter(is_raised).map(|(key, _)| key.position);
            let of_changes = rules.into_iter().filter(|it| it.is_about_a_change()).collect_vec();
            let deployed = |at: Position| Some(at.of(self.scene.environments).clone());
            let on_deployed =
                tally(now, &cast, &mended, &deployed, &of_changes).into_keys().map(|it| it.position);
            let (own, others): (Vec<Position>, Vec<Position>) =
                on_deployed.partition(|it| mended.contains_key(it));
            let own: HashSet<Position> = own.into_iter().collect();
            blamed = suspects(&circles, raised.chain(others).collect());
            blamed.extend(plans.iter().positions(|plan| plan.positions().any(|it| own.contains(&it))));
        }
        let verdict = |(index, plan): (usize, &&Plan)| {
            let is_shared =
                plan.positions().skip(1).all(|position| ends(&Key { position, ..plan.key.clone() }));
            // Without the objects that are far from it, a finding may not show at all.
            let mends = ends(&plan.key) || count(&before, &plan.key) == 0;
            mends.then(|| if is_shared && !blamed.contains(&index) { claim } else { Safety::Unsafe })
        };
        plans.iter().enumerate().map(verdict).collect()
    }

    /// The objects that it changes, and those near them.
    fn circle(&self, now: &[Environment], plan: &Plan) -> Vec<Position> {
        let around = |(at, json): &(Position, Arc<Json>)| {
            let near =
                self.near[at.environment].get_or_init(|| Near::new(&self.scene.environments[at.environment]));
            let others = near.of(at.of(now), json).into_iter().map(|manifest| Position { manifest, ..*at });
            others.chain([*at]).collect_vec()
        };
        plan.mended.iter().flat_map(around).collect()
    }
}

/// The plans whose circles hold an object with a new finding. For an object in none, all plans of its environment.
fn suspects(circles: &[Vec<Position>], raised: HashSet<Position>) -> HashSet<usize> {
    let near: HashSet<&Position> = circles.iter().flatten().collect();
    let far: HashSet<usize> =
        raised.iter().filter(|it| !near.contains(it)).map(|it| it.environment).collect();
    let is_struck = |it: &Position| raised.contains(it) || far.contains(&it.environment);
    circles.iter().positions(|circle| circle.iter().any(is_struck)).collect()
}

/// What the rules find in the cast, some of which is `mended`. `past` gives what an object was.
fn tally(
    now: &[Environment],
    cast: &Cast,
    mended: &HashMap<Position, &Arc<Json>>,
    past: &dyn Fn(Position) -> Option<Manifest>,
    rules: &[Arc<Rule>],
) -> Tally {
    let (mut environments, mut earlier, mut origins) = (Vec::new(), Past::default(), Vec::new());
    for (index, (&environment, members)) in cast.iter().enumerate() {
        let whole = &now[environment];
        let [mut new, mut old] = [(); 2].map(|()| Environment::new(&whole.name, Vec::new(), whole.version));
        let (own, seen) = (members.range(..whole.manifests.len()), members.range(whole.manifests.len()..));
        let own = own.map(|&manifest| Position { environment, manifest }).collect_vec();
        for &at in &own {
            if let Some(before) = past(at) {
                let next = |it: &Environment| Position { environment: index, manifest: it.manifests.len() };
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
