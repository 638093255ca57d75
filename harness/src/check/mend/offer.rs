//! Tells each reported finding of its edit. It changes no file.

use std::collections::HashMap;

use itertools::Itertools;

use super::disclose::Public;
use super::draft::Draft;
use super::files::Files;
use super::plan::{Plan, plans};
use super::readers::Readers;
use super::scene::Scene;
use super::trial::Trial;
use crate::check::Found;
use crate::check::environment::Position;
use crate::check::pipeline::Checked;
use crate::check::request::Request;
use crate::model::Edit;

/// Of the edits of one object. Each takes a trial of its own.
const MOST_TRIED: usize = 20;

/// Returns, in words, the changes that cannot be made in a file.
pub async fn offer(checked: &mut Checked, request: &Request) -> Vec<String> {
    let scene = Scene::of(checked, request);
    let (indexes, found): (Vec<usize>, Vec<&Found>) =
        checked.found.iter().enumerate().filter(|(_, it)| !it.patch.is_empty()).unzip();
    if found.is_empty() {
        return Vec::new();
    }
    let now = scene.environments;
    let plans = plans(&scene, &mut Readers::new(now), now, &found).await;
    let (mut files, mut by_hand, mut edits) = (Files::default(), Vec::new(), Vec::<(usize, Edit)>::new());
    let (mut layers, mut taken): (Vec<Vec<(usize, &Found, &Plan)>>, HashMap<Position, usize>) =
        Default::default();
    for ((index, found), plan) in indexes.into_iter().zip(found).zip(&plans) {
        let Some(plan) = plan else { continue };
        let layer = plan.positions().filter_map(|it| taken.get(&it).copied()).max().unwrap_or_default();
        if layer < MOST_TRIED {
            taken.extend(plan.positions().map(|it| (it, layer + 1)));
            layers.resize(layers.len().max(layer + 1), Vec::new());
            layers[layer].push((index, found, plan));
        }
    }
    let trial = Trial::new(&scene, false);
    for layer in layers {
        let verdicts = trial.verdicts(now, &layer.iter().map(|it| it.2).collect_vec());
        for ((index, found, plan), safety) in layer.into_iter().zip(verdicts) {
            let Some(safety) = safety else { continue };
            let public = Public::of(found);
            match Draft::of(plan, found.position.of(now), &mut files) {
                Some(draft) => edits.push((index, public.edit(&draft, &plan.steps, &files, safety))),
                None => by_hand.push((index, plan.steps.iter().map(|it| public.describe(it)).join("; "))),
            }
        }
    }
    drop(trial);
    edits.into_iter().for_each(|(index, edit)| checked.found[index].finding.edit = Some(edit));
    let line = |(index, change): (usize, String)| {
        let it = &checked.found[index].finding;
        format!("{}: {} [{}]: {change}", it.place(), it.object, it.id())
    };
    by_hand.into_iter().sorted().map(line).collect()
}
