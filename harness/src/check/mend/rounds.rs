//! Edits in memory, and judges again, until nothing changes. A round changes each object once at most.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::choice::Choice;
use super::consent;
use super::disclose::Public;
use super::draft::Draft;
use super::files::{Changed, Files};
use super::outsiders::Outsiders;
use super::plan::{Plan, plans};
use super::readers::Readers;
use super::scene::{Key, Scene};
use super::trial::Trial;
use crate::check::environment::Position;
use crate::check::pipeline::Checked;
use crate::check::request::Request;
use crate::check::{Judge, without_nulls};
use crate::model::{Problem, Safety};

pub const ROUNDS: usize = 100;

#[derive(Default)]
pub struct Mended {
    pub files: Vec<Changed>,
    pub failures: Vec<Problem>,
    /// In words, what is left of the findings that are mended in only some of their environments.
    pub by_hand: Vec<String>,
    /// The last of the rounds still changed something.
    pub is_cut_short: bool,
}

/// Makes the safe edits and, if `Unsafe` is `allowed`, the others.
pub async fn mend(checked: &Checked, request: &Request, outsiders: &Outsiders, allowed: Safety) -> Mended {
    if checked.found.iter().all(|it| it.patch.is_empty()) {
        return Mended::default();
    }
    let scene = Scene::of(checked, request, outsiders);
    let rules = scene.rules.iter().filter(|it| !it.patch.is_empty()).cloned().collect_vec();
    let (judge, mut now) = (Judge { rules: &rules, gathers: false }, scene.environments.to_vec());
    let mut found = judge.judge(&now, scene.past).found;
    let (choice, at_first) =
        (Choice::new(&checked.found, &found, request.notes), found.iter().counts_by(Key::of));
    let (mut readers, mut files) = (Readers::new(scene.environments), Files::new(scene.environments));
    let trial = Trial::new(&scene, true);
    // Until an object changes, there is no use in trying these steps on it again.
    let mut tried: HashMap<Position, HashSet<String>> = HashMap::new();
    // One rule's edit may undo another's.
    let mut earlier: HashMap<Position, Vec<Json>> = HashMap::new();
    let (mut file_of, mut is_cut_short): (HashMap<Position, usize>, bool) = (HashMap::new(), true);
    // What the report has no edit for gets none by way of another of its environments.
    let folded = checked.found.iter().filter(|it| !it.also.is_empty() && !it.patch.is_empty()).collect_vec();
    let firsts = plans(&scene, &mut readers, &now, &folded).await;
    let placeless =
        folded.iter().zip(firsts).filter(|(_, it)| it.as_ref().is_none_or(|it| it.places.is_none()));
    let barred: HashSet<Key> = placeless.flat_map(|(it, _)| Key::all_of(it)).collect();
    for _ in 0..ROUNDS {
        let mut taken: HashSet<Position> = HashSet::new();
        let mut chosen: Vec<Plan> = Vec::new();
        let open = choice.among(&found);
        let mut all = plans(&scene, &mut readers, &now, &open).await;
        consent::require(&mut all, &open, &now);
        for mut plan in all.into_iter().flatten().filter(|it| !barred.contains(&it.key)) {
            let (own, json) = &plan.mended[0];
            if (allowed == Safety::Unsafe || plan.safety == Safety::Safe)
                && !plan.positions().any(|it| taken.contains(&it))
                && tried.entry(*own).or_default().insert(format!("{:?}", (&plan.key, &plan.steps)))
                && !earlier.get(own).is_some_and(|it| it.contains(&**json))
                && Draft::of(&plan, own.of(&now), &mut files).is_some()
            {
                taken.extend(plan.positions());
                plan.safety = allowed;
                chosen.push(plan);
            }
        }
        if chosen.is_empty() {
            is_cut_short = false;
            break;
        }
        let verdicts = trial.verdicts(&now, &chosen.iter().collect_vec());
        for (plan, _) in chosen.iter().zip(verdicts).filter(|(_, it)| *it == Some(allowed)) {
            // The text may have changed since, by another edit of this round.
            let Some(draft) = Draft::of(plan, plan.key.position.of(&now), &mut files) else {
                continue;
            };
            for (at, json) in &plan.mended {
                let own = &mut now[at.environment].manifests[at.manifest].json;
                earlier.entry(*at).or_default().push(without_nulls(own));
                *own = Arc::clone(json);
                file_of.insert(*at, draft.stages[0].0.file);
                tried.remove(at);
            }
            draft.keep(&mut files);
        }
        found = judge.judge(&now, scene.past).found;
    }

    let (at_last, mut ended) = (found.iter().counts_by(Key::of), HashMap::<usize, usize>::new());
    let fewer = |key: &Key| {
        let [first, last] = [&at_first, &at_last].map(|it| it.get(key).map_or(0, |it| *it));
        first.saturating_sub(last)
    };
    let mut by_hand: Vec<String> = Vec::new();
    for reported in checked.found.iter().into_group_map_by(|it| Key::of(it)).into_values() {
        let keys = reported.iter().flat_map(|it| Key::all_of(it)).counts();
        let Some(file) = keys.keys().filter_map(|it| file_of.get(&it.position)).min() else { continue };
        let left = keys.iter().map(|(key, count)| count.saturating_sub(fewer(key))).max().unwrap_or_default();
        *ended.entry(*file).or_default() += reported.len() - left.min(reported.len());
        if left > 0 && keys.len() > 1 && keys.keys().any(|it| fewer(it) > 0) {
            let rest = found.iter().filter(|it| keys.contains_key(&Key::of(it))).collect_vec();
            for (it, plan) in rest.iter().zip(plans(&scene, &mut readers, &now, &rest).await) {
                let Some(plan) = plan else { continue };
                let line = Public::of(it).by_hand(&reported[0].finding, &plan, scene.hidden);
                by_hand.push(scene.hidden.hide(&format!("{line}, in {}", now[it.position.environment].name)));
            }
        }
    }
    by_hand.sort();
    let (files, unfit): (Vec<Changed>, Vec<String>) = files.changed(&ended).into_iter().partition_result();
    Mended { files, failures: unfit.into_iter().map(Problem::new).collect(), by_hand, is_cut_short }
}
