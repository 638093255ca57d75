//! Exercises: a broken namespace that a student mends, in their own time.

mod lasting;
mod note;
mod trial;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use self::lasting::Practice;
pub use self::note::{Note, done, under_way};
pub use self::trial::{Tried, try_out};
use super::fixture::{Fixture, Journal, Surroundings};
use super::permit::Permit;
use super::runner::Runner;
use super::verb::Steps;
use super::{attempt, preparation};
use crate::model::{CaseReport, Outcome, Problem};
use crate::plan::{Planned, Selection};
use crate::spec::{Exercise, Scenario};

/// An exercise, ready to be played.
pub struct Parts {
    pub name: String,
    pub target: String,
    pub exercise: Exercise,
    steps: Arc<Planned>,
    solved: Arc<Planned>,
    solution: Arc<Planned>,
}

/// What one part of an exercise leaves for the next, which another process may play.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub namespace: String,
    workers: Vec<String>,
    /// Those that `steps` has bound.
    names: IndexMap<String, Json>,
    secrets: BTreeSet<String>,
}

/// What `solved` has come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Solved,
    NotYet,
    Unjudged,
}

impl Verdict {
    /// A claim that holds only by accident, as over pods that are gone, is no success.
    pub fn of(report: &CaseReport) -> Self {
        match report.outcome {
            Outcome::Passed if report.doubts.is_empty() => Self::Solved,
            Outcome::Passed | Outcome::Failed => Self::NotYet,
            Outcome::Error if !report.doubts.is_empty() => Self::NotYet,
            Outcome::Error | Outcome::Skipped => Self::Unjudged,
        }
    }
}

impl Parts {
    pub fn of(scenario: &Scenario) -> Result<Self, Vec<Problem>> {
        let Some(exercise) = scenario.exercise.clone() else {
            let problem = Problem::new(format!("{} has no exercise", scenario.target));
            return Err(vec![problem.help("`kubelore practice` lists those that have".to_owned())]);
        };
        let cases = exercise.parts.to_vec();
        let selection = Selection::of(vec![Scenario { cases, ..scenario.clone() }], &[])?;
        selection.check_filled()?;
        let [steps, solved, solution] = [0, 1, 2].map(|index| Arc::clone(&selection.cases[index]));
        let (name, target) = (scenario.name.clone(), scenario.target.clone());
        Ok(Self { name, target, exercise, steps, solved, solution })
    }

    /// Why it cannot be practised on this cluster.
    async fn lack(&self, runner: &Runner, workers: usize) -> Result<Option<String>> {
        if let lack @ Some(_) = attempt::missing_feature(runner, &self.steps.case).await? {
            return Ok(lack);
        }
        let outside = self.steps.outside(runner.cluster.version.into());
        Ok(outside
            .or_else(|| attempt::too_few(&self.steps.case, workers))
            .or_else(|| attempt::lack(runner, &self.steps.case)))
    }
}

impl State {
    /// Plays one part.
    async fn play(&mut self, runner: &Runner, planned: &Planned) -> CaseReport {
        let journal = Journal::new(planned, 1, runner.control.events.clone());
        journal.secrets.add(&self.secrets);
        let played = async {
            let permit = Permit::take(runner, "an exercise", &planned.case.needs);
            let permit = runner.control.cancel.run_until_cancelled(permit).await;
            let _permit = permit.context(crate::model::INTERRUPTED)??;
            journal.start_clock();
            let (namespace, workers) = (self.namespace.clone(), self.workers.clone());
            let surroundings = Surroundings { namespace, identity: None, workers, prepared: Vec::new() };
            let (fixture, mut scope) = Fixture::open(runner, planned, &journal, surroundings).await?;
            self.names.iter().for_each(|(name, saved)| scope.restore(name, saved));
            journal.start(&fixture.namespace, &fixture.workers, fixture.watches.infos());
            let mut steps = Steps::new(&fixture, scope);
            attempt::judge(&mut steps).await?;
            if planned.case.preparations.is_empty() {
                self.names = preparation::names(&steps)?;
            }
            Ok(())
        };
        let fault = played.await.err();
        self.secrets = journal.secrets.known();
        journal.conclude(fault)
    }
}
