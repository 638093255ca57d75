//! Renders what each object of Flux's or Argo CD's asks for, and then what the objects in that ask for.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::holder::RELEASE;
use super::progress::Progress;
use super::repository::Repositories;
use crate::check::input::settings::Reading;
use crate::check::input::{Input, Origin, Rendered, shown, side_by_side};
use crate::model::Gap;
use crate::object;

/// An object may deploy a changed copy of itself.
const MOST_ROUNDS: usize = 32;

pub async fn follow(reading: &Reading, input: &mut Input) {
    let (mut progress, mut repositories): (Progress, Repositories) = Default::default();
    // The index of each `Rendered` that a job has made, with the job's number.
    let mut made: Vec<(usize, usize)> = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let open = progress.open(input);
        if open.is_empty() {
            break;
        }
        for holder in open {
            repositories.learn(holder.manifest).await;
        }
        let planned = progress.plan(input, reading, &repositories);
        let reads = side_by_side(planned.iter().map(|(_, it)| it.read(reading))).await;
        for ((number, _), read) in planned.iter().zip(reads) {
            made.extend(
                read.rendered.first().filter(|it| it.is_deployed).map(|_| (input.rendered.len(), *number)),
            );
            input.append(read);
        }
    }
    let why = "too many others lead to it, as when one deploys a changed copy of itself";
    let left = progress.open(input).into_iter().map(|it| it.manifest);
    let left = left.map(|it| Gap::Unrendered.of(object::name(&it.json), &it.file, why)).collect_vec();
    input.not_judged.extend(left);
    for (at, number) in made {
        let own = &mut input.rendered[at];
        (own.homes, own.releases) = std::mem::take(&mut progress.copies[number]).into_iter().unzip();
        own.releases.retain(|it| object::kinds::of(&it.json) == RELEASE);
    }
    drop_repeats(input);
    tell_apart(&mut input.rendered);
}

/// Two clusters may each have one of a name. A chart's `crds/` follows it, and keeps to its name.
fn tell_apart(all: &mut [Rendered]) {
    let counts = all.iter().filter(|it| it.is_deployed).counts_by(|it| it.name.clone());
    let (mut taken, mut last): (HashMap<String, usize>, String) = Default::default();
    for own in all.iter_mut().filter(|it| counts.get(&it.name).is_some_and(|count| *count > 1)) {
        if own.is_deployed {
            let name = format!("{} of {}", own.name, shown(&own.root));
            let number = *taken.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
            last = if number == 1 { name } else { format!("{name} ({number})") };
        }
        own.name.clone_from(&last);
    }
}

/// A kustomization that is deployed just as it is written is one environment, and not two.
fn drop_repeats(input: &mut Input) {
    let content = |it: &Rendered| {
        it.manifests.iter().map(|it| (it.file.clone(), Arc::clone(&it.json), it.identity())).collect_vec()
    };
    let is_built = |it: &Rendered| it.manifests.iter().all(|it| it.from == Origin::Kustomize);
    let deployed = input.rendered.iter().enumerate().filter(|(_, it)| it.is_deployed && is_built(it));
    let deployed: HashMap<_, usize> = deployed.map(|(at, it)| (content(it), at)).collect();
    for at in (0..input.rendered.len()).filter(|_| !deployed.is_empty()) {
        let own = &input.rendered[at];
        if let Some(&other) = deployed.get(&content(own)).filter(|_| !own.is_deployed && own.homes.len() == 1)
        {
            let Rendered { homes, .. } = std::mem::take(&mut input.rendered[at]);
            input.rendered[other].homes.extend(homes);
        }
    }
    input.rendered.retain(|it| !it.manifests.is_empty());
}
