//! Keeps the results and the recording in a scenario's folder up to date.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::fingerprint::{RECORDING, RESULTS};
use super::measured::version;
use super::recordings::Recorded;
use super::results::{self, Results};
use crate::model::{Outcome, Run};
use crate::spec::{Case, Scenario};

pub struct Upkeep<'a> {
    pub scenario: &'a Scenario,
    results: BTreeMap<String, Results>,
    recorded: Recorded,
}

impl<'a> Upkeep<'a> {
    pub fn of(scenario: &'a Scenario) -> Result<Self> {
        Ok(Self { scenario, results: results::read(scenario)?, recorded: Recorded::of(scenario)? })
    }

    /// The cases that apply to the version, and lack a result there or a recording anywhere. With `again`, all that apply.
    pub fn due(&self, minor: u32, again: bool) -> impl Iterator<Item = &Case> {
        self.scenario.cases.iter().filter(move |case| {
            let Results { passed, skipped, .. } = &self.results[&case.name];
            let is_done = skipped.contains(&minor)
                || (passed.contains(&minor) && self.recorded.case(&case.name).is_some());
            case.versions.may_contain(version(minor)) && (again || !is_done)
        })
    }

    /// Takes in its cases of a run, and writes its files to `folder`. A case's first recording stays.
    pub fn note(&mut self, minor: u32, run: &Run, folder: &Path) -> Result<()> {
        let mut cases: Vec<_> = run.cases.iter().filter(|it| it.scenario() == self.scenario.name).collect();
        for case in &cases {
            if let Some(results) = self.results.get_mut(case.name()) {
                results.note(minor, case, &self.scenario.symptoms);
            }
        }
        fs::write(folder.join(RESULTS), results::text(&self.results))?;
        cases.retain(|it| it.outcome == Outcome::Passed && self.recorded.case(it.name()).is_none());
        if !cases.is_empty() {
            let (cluster, started) = (run.cluster.clone(), run.started.clone());
            let cases = cases.into_iter().cloned().collect();
            self.recorded.report.runs.push(Run { cluster, started, cases, ..Run::default() });
            fs::write(folder.join(RECORDING), self.recorded.packed()?)?;
        }
        Ok(())
    }
}
