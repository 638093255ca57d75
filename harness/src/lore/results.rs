//! `scenarios/NAME/results.json`: what each case did on each version.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::fingerprint::{Fingerprints, RESULTS};
use super::words::flattened;
use crate::model::{CaseReport, Outcome};
use crate::spec::Scenario;

/// Of one case.
#[serde_with::apply(
    BTreeSet => #[serde(default, skip_serializing_if = "BTreeSet::is_empty")],
    BTreeMap => #[serde(default, skip_serializing_if = "BTreeMap::is_empty")],
)]
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Results {
    /// The fingerprint of the steps that ran.
    pub steps: String,
    /// The minor versions of Kubernetes 1.
    pub passed: BTreeSet<u32>,
    /// Those on which the cluster lacked something that it needs.
    pub skipped: BTreeSet<u32>,
    /// What it recorded on one of those that it passed on, and so on the later ones until the next entry.
    pub recorded: BTreeMap<u32, IndexMap<String, Json>>,
    /// Those of its scenario that appeared in a run.
    pub symptoms: BTreeSet<String>,
}

/// By name, for each case. They are empty for one whose steps have changed since it ran.
pub fn read(scenario: &Scenario) -> Result<BTreeMap<String, Results>> {
    let bytes = scenario.folder().bytes_if_there(RESULTS)?;
    let mut saved: BTreeMap<String, Results> = serde_json::from_slice(bytes.as_deref().unwrap_or(b"{}"))
        .with_context(|| {
            format!(
                "cannot read scenarios/{}/{RESULTS}; restore it, or delete it to measure anew",
                scenario.name
            )
        })?;
    let current = |(name, steps): (String, String)| {
        let own = saved.remove(&name).filter(|it| it.steps == steps);
        let mut own = own.unwrap_or(Results { steps, ..Results::default() });
        own.symptoms.retain(|it| scenario.symptoms.contains(it));
        (name, own)
    };
    Ok(Fingerprints::of(scenario)?.steps.into_iter().map(current).collect())
}

/// A line for each case.
pub fn text(all: &BTreeMap<String, Results>) -> String {
    let lines = all.iter().map(|(name, results)| format!("{}: {}", json!(name), json!(results)));
    format!("{{\n{}\n}}\n", lines.format(",\n"))
}

impl Results {
    /// A case that fails loses the pass that it had on that version.
    pub fn note(&mut self, minor: u32, case: &CaseReport, symptoms: &[String]) {
        self.skipped.remove(&minor);
        if case.outcome == Outcome::Skipped {
            return self.skipped.extend(Some(minor).filter(|it| !self.passed.contains(it)));
        }
        let on = |minor: &u32| self.recorded.range(..=minor).next_back().map(|(_, it)| it.clone());
        let mut all: BTreeMap<_, _> =
            self.passed.iter().map(|it| (*it, on(it).unwrap_or_default())).collect();
        all.remove(&minor);
        if case.outcome == Outcome::Passed {
            all.insert(minor, case.recorded.clone());
            let shown = flattened(&shown(case).join("\n"));
            self.symptoms.extend(symptoms.iter().filter(|it| shown.contains(&flattened(it))).cloned());
        }
        self.passed = all.keys().copied().collect();
        let has_values = all.values().any(|it| !it.is_empty());
        self.recorded = all.into_iter().filter(|_| has_values).dedup_by(|a, b| a.1 == b.1).collect();
    }
}

/// What the cluster said, as against what the scenario says.
fn shown(case: &CaseReport) -> impl Iterator<Item = &String> {
    let outputs = case.steps.iter().flat_map(|step| &step.command).flat_map(|it| [&it.stdout, &it.stderr]);
    outputs.chain(case.timeline.iter().flat_map(|it| [&it.state].into_iter().chain(&it.detail)))
}
