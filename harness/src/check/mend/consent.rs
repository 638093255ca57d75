//! An edit of a shared place is safe only if all who read the place ask for that very edit.

use std::collections::HashSet;

use itertools::Itertools;

use super::change;
use super::choice::Choice;
use super::plan::Plan;
use super::scene::{Key, Scene};
use super::step::applied;
use crate::check::environment::Environment;
use crate::check::{Found, Judge, without_nulls};
use crate::model::Safety;

/// Makes the others unsafe, and takes away those against which one asks for another edit. `chosen` are the findings to
/// mend, each in every environment that has it.
pub fn require(plans: &mut [Option<Plan>], chosen: &[&Found], now: &[Environment]) {
    let by_key = chosen.iter().into_group_map_by(|it| Key::of(it));
    for plan in plans.iter_mut().flatten().filter(|it| needs_it(it)) {
        for (position, json) in &plan.mended[1..] {
            let (object, key) = (position.of(now), Key { position: *position, ..plan.key.clone() });
            let own = by_key.get(&key).map_or(&[][..], Vec::as_slice);
            let wanted = |it: &Found| applied(&without_nulls(&object.json), &change::steps(it, object));
            if !own.iter().any(|it| wanted(it).as_ref() == Some(json)) {
                plan.safety = Safety::Unsafe;
                plan.places.take_if(|_| own.iter().any(|it| it.path == plan.about && !it.patch.is_empty()));
            }
        }
    }
}

/// Likewise for `reported` findings, each of which has only the patch of its first environment.
pub fn require_of_reported(plans: &mut [Option<Plan>], reported: &[Found], scene: &Scene) {
    let ids: HashSet<&str> =
        plans.iter().flatten().filter(|it| needs_it(it)).map(|it| &*it.key.rule).collect();
    let rules = scene.rules.iter().filter(|it| ids.contains(&*it.id())).cloned().collect_vec();
    if !rules.is_empty() {
        let all = Judge { rules: &rules, gathers: false }.judge(scene.environments, scene.past).found;
        require(plans, &Choice::new(reported, &all, scene.request.notes).among(&all), scene.environments);
    }
}

fn needs_it(plan: &Plan) -> bool {
    plan.mended.len() > 1
}
