//! Judges objects as plans would leave them.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::cast::{Cast, Tally};
use super::fields::Fields;
use super::near::Near;
use super::plan::Plan;
use super::scene::{Key, Scene};
use crate::check::environment::{Environment, Past, Position};
use crate::model::{Safety, Severity};
use crate::spec::Rule;

pub struct Trial<'a> {
    scene: &'a Scene<'a>,
    near: Vec<OnceCell<Near<'a>>>,
    /// What is to be safe is judged in its whole environments, by every rule. Otherwise only the
    /// objects near it are, by the rules that may read what it changes.
    is_thorough: bool,
}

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
        let is_whole = self.is_thorough && claim == Safety::Safe;
        let cast = Cast::of(now, circles.iter().flatten(), is_whole);
        let mended: HashMap<Position, &Arc<Json>> =
            plans.iter().flat_map(|it| &it.mended).map(|(at, json)| (*at, json)).collect();
        let own: HashSet<&str> = plans.iter().map(|it| it.key.rule.as_str()).collect();
        let fields = Fields::of(plans.iter().flat_map(|it| &it.steps));
        let rules = |keeps: &dyn Fn(&Rule) -> bool| {
            self.scene.rules.iter().filter(|it| keeps(it)).cloned().collect_vec()
        };
        let asked = rules(&|it| {
            is_whole || own.contains(&*it.id()) || (claim == Safety::Safe && fields.may_bear_on(it))
        });
        let Past { environments: earlier, of } = self.scene.past;
        let past = |at: Position| of.get(&at).map(|it| it.of(earlier).clone());
        let after = cast.tally(&mended, &past, &asked);

        // Most leave nothing to be found near them, and then it does not matter what was there.
        let struck: HashSet<Position> = after.keys().map(|it| it.position).collect();
        let open = plans.iter().zip(&circles).filter(|(plan, circle)| {
            is_whole || plan.mended.len() > 1 || circle.iter().any(|it| struck.contains(it))
        });
        let fired: HashSet<&str> =
            after.keys().map(|it| it.rule.as_str()).chain(own.iter().copied()).collect();
        let before = Cast::of(now, open.flat_map(|(_, it)| it), is_whole);
        let before = before.tally(&HashMap::new(), &past, &rules(&|it| fired.contains(&*it.id())));
        let count = |tally: &Tally, key: &Key| tally.get(key).map_or(0, Vec::len);
        let ends = |key: &Key| count(&after, key) < count(&before, key);

        let mut blamed: HashSet<usize> = HashSet::new();
        if claim == Safety::Safe {
            let is_raised = |(key, all): &(&Key, &Vec<Severity>)| {
                before.get(key).is_none_or(|old| all.len() > old.len() || all.iter().max() > old.iter().max())
            };
            blamed =
                suspects(&circles, after.iter().filter(is_raised).map(|(key, _)| key.position).collect());
            // What its own change does to a deployed object is no fault of another's.
            let deployed = |at: Position| Some(at.of(self.scene.environments).clone());
            let changed = if is_whole { cast } else { Cast::of(now, mended.keys(), false) };
            let on_deployed = changed.tally(&mended, &deployed, &rules(&Rule::is_about_a_change));
            let (own, others): (HashSet<Position>, HashSet<Position>) =
                on_deployed.into_keys().map(|it| it.position).partition(|it| mended.contains_key(it));
            blamed.extend(suspects(&circles, others));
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
