//! Asks a scenario's rules of the objects of its `near-misses`.

use itertools::Itertools;
use serde_json::Value as Json;

use super::input::{Manifest, documents};
use super::judge::Judge;
use crate::cluster::DEFAULT_VERSION;
use crate::model::Problem;
use crate::object::as_text;
use crate::spec::{Located, NearMiss, Scenario};

pub fn hold_to_near_misses(scenario: &Scenario) -> Vec<Problem> {
    scenario.near_misses.iter().filter_map(|it| hold(it, scenario).err()).collect()
}

fn hold(near_miss: &NearMiss, scenario: &Scenario) -> Result<(), Problem> {
    let NearMiss { title, objects, old, k8s, finds } = near_miss;
    let (new, old) = (read(objects)?, read(old)?);
    let version = k8s.unwrap_or(DEFAULT_VERSION);
    let judged = Judge { rules: &scenario.rules, gathers: false }.one(new, old, version);
    let found = judged.whole().map_err(|error| title.place.problem(error))?;
    let found = found.iter().map(|it| &it.finding);
    let found =
        found.map(|it| format!("{} {} {}", it.rule, it.severity, it.object.name)).sorted().collect_vec();
    if found.iter().eq(finds.value.iter().sorted()) {
        return Ok(());
    }
    let message = format!("for `{}` the rules find [{}]", title.value, found.join(", "));
    Err(finds.place.problem(message).help("`finds` lists every finding, as `RULE SEVERITY NAME`".to_owned()))
}

fn read(objects: &[Located<Json>]) -> Result<Vec<Manifest>, Problem> {
    let mut manifests = Vec::new();
    for Located { value, place } in objects {
        // An object may be text, for what JSON cannot say.
        let text = as_text(value);
        let mut problems = Vec::new();
        let read = documents(&text, &Manifest::default(), None, &mut problems);
        if read.is_empty() || !problems.is_empty() {
            let help =
                problems.first().and_then(|it| it.message.split_once(": ")).map(|(_, why)| why.to_owned());
            return Err(place.problem("this is no Kubernetes object".into()).help(help));
        }
        // Its line in that text is none of the file's.
        manifests.extend(read.into_iter().map(|it| Manifest { text: None, ..it }));
    }
    Ok(manifests)
}
