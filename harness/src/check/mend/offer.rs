//! Tells each reported finding of its edit. It changes no file.

use std::collections::HashMap;

use itertools::Itertools;

use super::consent;
use super::disclose::Public;
use super::draft::Draft;
use super::files::Files;
use super::outsiders::Outsiders;
use super::plan::{Plan, plans};
use super::readers::Readers;
use super::scene::Scene;
use super::trial::Trial;
use crate::check::Found;
use crate::check::environment::Position;
use crate::check::pipeline::Checked;
use crate::check::request::Request;
use crate::host::parallel;

/// Of the edits of one object. Each takes a trial of its own.
const MOST_TRIED: usize = 20;

/// Returns, in words, the changes that cannot be made in a file.
pub async fn offer(checked: &mut Checked, request: &Request, outsiders: &Outsiders) -> Vec<String> {
    let scene = Scene::of(checked, request, outsiders);
    let (indexes, found): (Vec<usize>, Vec<&Found>) =
        checked.found.iter().enumerate().filter(|(_, it)| !it.patch.is_empty()).unzip();
    if found.is_empty() {
        return Vec::new();
    }
    let now = scene.environments;
    let mut plans = plans(&scene, &mut Readers::new(now), now, &found).await;
    consent::require_of_reported(&mut plans, &checked.found, &scene);
    let mut layers: Vec<Vec<(usize, &Found, &Plan)>> = Vec::new();
    let mut taken: HashMap<Position, usize> = HashMap::new();
    for ((index, found), plan) in indexes.into_iter().zip(found).zip(&plans) {
        let Some(plan) = plan else { continue };
        let layer = plan.positions().filter_map(|it| taken.get(&it).copied()).max().unwrap_or_default();
        if layer < MOST_TRIED {
            taken.extend(plan.positions().map(|it| (it, layer + 1)));
            layers.resize(layers.len().max(layer + 1), Vec::new());
            layers[layer].push((index, found, plan));
        }
    }
    let (trial, mut files, mut mending) = (Trial::new(&scene, false), Files::new(now), Vec::new());
    for layer in layers {
        let verdicts = trial.verdicts(now, &layer.iter().map(|it| it.2).collect_vec());
        for ((index, found, plan), safety) in layer.into_iter().zip(verdicts) {
            let Some(safety) = safety else { continue };
            mending.push((
                index,
                found,
                plan,
                safety,
                Draft::sites(plan, found.position.of(now), &mut files),
            ));
        }
    }
    drop(trial);
    let each = parallel::map(&mending, |(index, found, plan, safety, sites)| {
        let public = Public::of(found);
        match sites.as_ref().and_then(|it| Draft::at(it, plan, found.position.of(now), &files)) {
            Some(draft) => Ok((*index, public.edit(&draft, &plan.steps, &files, *safety))),
            None => Err((*index, public.by_hand(&found.finding, plan, scene.hidden))),
        }
    });
    let (edits, by_hand): (Vec<_>, Vec<_>) = each.into_iter().partition_result();
    edits.into_iter().for_each(|(index, edit)| checked.found[index].finding.edit = Some(edit));
    by_hand.into_iter().sorted().map(|(_, line)| line).collect()
}
