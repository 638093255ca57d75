//! Edits in memory, and judges again, until nothing changes. A round changes each object once at most.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::choice::Choice;
use super::draft::Draft;
use super::files::{Changed, Files};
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
    /// The last of the rounds still changed something.
    pub is_cut_short: bool,
}

/// Makes the safe edits and, if `Unsafe` is `allowed`, the others.
pub async fn mend(checked: &Checked, request: &Request, allowed: Safety) -> Mended {
    if checked.found.iter().all(|it| it.patch.is_empty()) {
        return Mended::default();
    }
    let scene = Scene::of(checked, request);
    let rules = scene.rules.iter().filter(|it| !it.patch.is_empty()).cloned().collect_vec();
    let (judge, mut now) = (Judge { rules: &rules, gathers: false }, scene.environments.to_vec());
    let mut found = judge.judge(&now, scene.past).found;
    let (choice, at_first) =
        (Choice::new(&checked.found, &found, request.notes), found.iter().counts_by(Key::of));
    let (mut readers, mut files) = (Readers::new(scene.environments), Files::default());
    let trial = Trial::new(&scene, true);
    // Until an object changes, there is no use in trying these steps on it again.
    let mut tried: HashMap<Position, HashSet<String>> = HashMap::new();
    // One rule's edit may undo another's.
    let mut earlier: HashMap<Position, Vec<Json>> = HashMap::new();
    let (mut file_of, mut is_cut_short): (HashMap<Position, usize>, bool) = (HashMap::new(), true);
    for _ in 0..ROUNDS {
        let mut taken: HashSet<Position> = HashSet::new();
        let mut chosen: Vec<Plan> = Vec::new();
        for mut plan in plans(&scene, &mut readers, &now, &choice.among(&found)).await.into_iter().flatten() {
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
    for (key, reported) in checked.found.iter().counts_by(Key::of) {
        let [first, last] = [&at_first, &at_last].map(|it| it.get(&key).map_or(0, |it| *it));
        if let Some(file) = file_of.get(&key.position) {
            *ended.entry(*file).or_default() += first.saturating_sub(last).min(reported);
        }
    }
    let (files, unfit): (Vec<Changed>, Vec<String>) = files.changed(&ended).into_iter().partition_result();
    let failure = |file| Problem::new(format!("{file} is not edited, since more of its list would change"));
    Mended { files, failures: unfit.into_iter().map(failure).collect(), is_cut_short }
}
