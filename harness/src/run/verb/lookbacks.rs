//! The changes that an `eventually` with `since` looks back on.

use std::collections::HashMap;

use crate::expr::Scope;
use crate::run::fault::Fault;
use crate::run::fixture::{Fixture, Followed};
use crate::spec::{Action, Step};

/// By a step's name and a watch's, the changes from that step's start.
#[derive(Default)]
pub struct Lookbacks(pub HashMap<(String, String), Followed>);

impl Lookbacks {
    /// Takes out those of the steps that have one of these names.
    pub fn split_off(&mut self, names: &[String]) -> Self {
        Self(self.0.extract_if(|(step, _), _| names.contains(step)).collect())
    }

    /// Starts to collect the changes that later steps will look back on, from the start of this one.
    pub async fn open(&mut self, step: &Step, fixture: &Fixture<'_>, scope: &Scope) -> Result<(), Fault> {
        let (Fixture { runner, planned, watches, .. }, Some(name)) = (fixture, &step.name) else {
            return Ok(());
        };
        let conditions = planned.case.all_steps().into_iter().filter_map(|later| {
            let Action::Eventually(later) = &later.action else { return None };
            (later.since.as_ref()?.value == name.value).then_some(later.condition.value.as_ref())
        });
        for watch in watches.read_by(scope, conditions.collect::<Vec<_>>()) {
            self.0.insert((name.value.clone(), watch.to_owned()), watches.follow(runner, watch).await?);
        }
        Ok(())
    }
}
