//! Holds each rule's `proof` to making a scenario, without a cluster.

use super::scenario::{Files, stem};
use crate::check::input::Literals;
use crate::check::{Found, example};
use crate::model::Problem;
use crate::spec::Scenario;

pub fn mistakes(scenario: &Scenario) -> Vec<Problem> {
    let each = scenario.rules.iter().filter(|rule| rule.proof.is_some()).filter_map(|rule| {
        let found = example(rule, scenario)?.found.remove(0);
        // If there is nothing to prove, `hold_to_cases` says why.
        found.material.as_ref()?.as_ref().ok()?;
        let error = load(&found).err()?;
        Some(rule.place.problem(format!("its proof makes no scenario: {error}")))
    });
    each.collect()
}

fn load(found: &Found) -> Result<Scenario, String> {
    let (folder, set) = (tempfile::tempdir().map_err(|error| error.to_string())?, Literals::default());
    Files::of(found, stem(found, &set), &set)?.load(folder.path())
}
