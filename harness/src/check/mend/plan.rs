//! What mends a finding: its steps, their places, and every object that changes with them.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::readers::{Readers, as_written, asked, is_same};
use super::scene::{Key, Scene};
use super::step::{Action, Step, applied, at, item_names, pointer};
use super::{change, variables};
use crate::check::Found;
use crate::check::defaults::without_nulls;
use crate::check::environment::{Environment, Position};
use crate::check::input::{Literals, Origin};
use crate::check::trace::{Written, is_broad};
use crate::expr::like::Part;
use crate::host::parallel;
use crate::model::{Safety, Severity};

pub struct Plan {
    pub key: Key,
    /// The path of the value that the finding is about.
    pub about: Vec<Part>,
    pub steps: Vec<Step>,
    /// The steps have a value from a Secret or a variable, which belongs in no file and in no report.
    pub is_borrowed: bool,
    /// Those of each step. None unless all are in files that can be edited.
    pub places: Option<Vec<Vec<Written>>>,
    /// Its own comes first.
    pub mended: Vec<(Position, Arc<Json>)>,
    /// As far as can be told without a trial.
    pub safety: Safety,
}

/// One for each finding, whose objects are those of `now`. None if its patch changes nothing.
pub async fn plans(
    scene: &Scene<'_>,
    readers: &mut Readers<'_>,
    now: &[Environment],
    found: &[&Found],
) -> Vec<Option<Plan>> {
    let mut plans = parallel::map(found, |it| Plan::of(it, now, scene.hidden));
    let of_twins = plans.iter().flatten().flat_map(|plan| {
        let paths = plan.steps.iter().flat_map(asked).collect_vec();
        let twins = readers.twins(plan.key.position).iter().copied();
        let filled = twins.clone().filter(|it| variables::may_have_some(it.of(now)));
        twins.cartesian_product(paths).chain(filled.map(|it| (it, &plan.about[..])))
    });
    let of_twins = of_twins.collect_vec();
    readers.ask(of_twins).await;
    for plan in plans.iter_mut().flatten() {
        let own = plan.key.position;
        plan.is_borrowed |= readers.twins(own).iter().any(|it| plan.rests_on_a_variable(*it, readers, now));
        if !plan.is_borrowed {
            plan.places = plan.steps.iter().map(|it| readers.places(own, it)).collect();
        }
        if plan.safety == Safety::Safe && plan.steps.iter().any(|it| readers.is_looked_up(own, it)) {
            plan.safety = Safety::Unsafe;
        }
    }

    // One patch may be for many objects.
    let in_patches = plans.iter().flatten().filter(|it| it.safety == Safety::Safe).flat_map(|plan| {
        let is_in_a_patch = |places: &[Written]| !readers.is_own_file(plan.key.position, &places[0]);
        plan.placed().filter(|(_, places)| is_in_a_patch(places)).flat_map(|(it, _)| asked(it)).collect_vec()
    });
    let in_patches = in_patches.unique_by(|it| pointer(it)).collect_vec();
    if !in_patches.is_empty() {
        readers.ask(readers.built().into_iter().cartesian_product(in_patches).collect()).await;
    }
    plans.iter_mut().flatten().for_each(|it| it.reach_others(scene, readers, now));
    join_alike(&mut plans, readers);
    plans
}

/// An overlay may have the same item at another index. Its plan is then the very same edit, and each mends both.
fn join_alike(plans: &mut [Option<Plan>], readers: &Readers) {
    let edit = |plan: &Plan| {
        let step = |(step, places): (&Step, &[Written])| {
            format!("{:?}", (&places[0].file, places[0].line, as_written(step, places)))
        };
        plan.placed().map(step).collect_vec()
    };
    let twins = |plan: &Plan| readers.twins(plan.key.position);
    let shared = plans.iter_mut().flatten().filter(|it| it.places.is_some() && twins(it).len() > 1);
    for mut alike in
        shared.into_group_map_by(|it| (twins(it)[0], it.key.rule.clone(), edit(it))).into_values()
    {
        let all = alike.iter().map(|it| it.mended[0].clone()).collect_vec();
        for plan in &mut alike {
            plan.mended = plan.mended.iter().chain(&all).unique_by(|(at, _)| *at).cloned().collect();
        }
    }
}

impl Plan {
    fn of(found: &Found, now: &[Environment], hidden: &Literals) -> Option<Self> {
        let (rule, own) = (&found.rule, found.position.of(now));
        let steps =
            (!found.patch.is_empty()).then(|| change::steps(found, own)).filter(|it| !it.is_empty())?;
        let is_open =
            |it: &Step| hidden.places(&format!("{} {}", pointer(&it.path), json!(it.value()))).is_empty();
        let is_borrowed = !steps.iter().all(is_open);
        let mended = applied(&without_nulls(&own.json), &steps)?;
        // The rule itself doubts what the author meant.
        let is_doubted = rule.note_when.is_some() && found.finding.severity == Severity::Note;
        // What else a chart makes of a value is not known.
        let safety = if is_doubted || own.from == Origin::Helm { Safety::Unsafe } else { rule.safety };
        let mended = vec![(found.position, Arc::new(mended))];
        Some(Self {
            key: Key::of(found),
            about: found.path.clone(),
            steps,
            is_borrowed,
            places: None,
            mended,
            safety,
        })
    }

    /// In this one of the objects that are made from its text.
    fn rests_on_a_variable(&self, twin: Position, readers: &Readers, now: &[Environment]) -> bool {
        let object = twin.of(now);
        if !variables::may_have_some(object) {
            return false;
        }
        let (own, about) = (without_nulls(&object.json), &self.about);
        // The variable may be in a patch. No file has the value as it is then.
        let is_unwritten =
            at(&own, about).is_some() && !is_broad(about) && readers.place(twin, about).is_none();
        let written = object.text.as_ref().map(|it| without_nulls(&it.json));
        is_unwritten || written.is_some_and(|it| variables::bear_on(about, &self.steps, &it, &own))
    }

    pub fn placed(&self) -> impl Iterator<Item = (&Step, &[Written])> {
        self.steps.iter().zip(self.places.iter().flatten().map(Vec::as_slice))
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.mended.iter().map(|(at, _)| *at)
    }

    /// Adds the others that read its places. It is unsafe if what they would get is not certain.
    fn reach_others(&mut self, scene: &Scene, readers: &Readers, now: &[Environment]) {
        let own = self.key.position;
        // What a patch no longer sets is the base's again.
        let uncovers = |step: &Step, place| step.action == Action::Remove && !readers.is_own_file(own, place);
        let mut is_certain = self.safety == Safety::Safe
            && self.placed().all(|(step, places)| {
                !uncovers(step, &places[0]) && scene.knows_all_readers(&places[0].file)
            });
        let elsewhere = self.placed().map(|(_, it)| &it[0]).filter(|it| !readers.is_own_file(own, it));
        let others = readers.twins(own).iter().chain(elsewhere.flat_map(|it| readers.of_place(it)));
        let mut mended = Vec::new();
        for other in others.copied().filter(|it| *it != own).unique() {
            let [ours, theirs] = [own, other].map(|it| without_nulls(&it.of(now).json));
            let mut shared: Vec<&Step> = Vec::new();
            for (step, places) in self.placed() {
                match readers.places(other, step) {
                    Some(its) if its.iter().zip(places).all(|(a, b)| is_same(a, b)) => shared.push(step),
                    // A patch may be merged into the new map or list.
                    Some(_) if is_merged(step) => is_certain = false,
                    // It has a value of its own, unless it only has this one at another index.
                    Some(_) => is_certain &= item_names(&ours, &step.path) == item_names(&theirs, &step.path),
                    None => is_certain = false,
                }
            }
            match applied(&theirs, shared.iter().copied()) {
                _ if shared.is_empty() => {}
                Some(json) => mended.push((other, Arc::new(json))),
                None => is_certain = false,
            }
        }
        self.mended.extend(mended);
        self.safety = if is_certain { Safety::Safe } else { Safety::Unsafe };
    }
}

fn is_merged(step: &Step) -> bool {
    matches!(step.path.last(), Some(Part::Key(_)))
        && step.value().is_some_and(|it| it.is_object() || it.is_array())
}
