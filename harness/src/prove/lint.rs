//! Holds each rule's `proof` to making a scenario, without a cluster.

use std::sync::Arc;

use super::scenario::{Files, stem};
use crate::check::input::Literals;
use crate::check::{Found, fired};
use crate::model::Problem;
use crate::spec::{Rule, Scenario};

pub fn mistakes(scenario: &Scenario) -> Vec<Problem> {
    let each = scenario.rules.iter().filter(|rule| rule.proof.is_some()).filter_map(|rule| {
        let error = load(&example(rule, scenario)?).err()?;
        Some(rule.place.problem(format!("its proof makes no scenario: {error}")))
    });
    each.collect()
}

/// What the rule finds in its own pitfall. If that is nothing to prove, `check` says why.
fn example(rule: &Arc<Rule>, scenario: &Scenario) -> Option<Found> {
    let name = &rule.pitfall.as_ref()?.value;
    let pitfall = scenario.cases.iter().find(|case| case.name == *name)?;
    fired(rule, pitfall).ok()??.found.into_iter().next().filter(|it| matches!(it.material, Some(Ok(_))))
}

fn load(found: &Found) -> Result<Scenario, String> {
    let (folder, set) = (tempfile::tempdir().map_err(|error| error.to_string())?, Literals::default());
    Files::of(found, stem(found, &set), &set)?.load(folder.path())
}
