//! A namespace that a Rust test keeps, and plays single steps in.

use std::sync::Arc;

use anyhow::Result;

use super::attempt::{self, Followers, Teardown};
use super::fixture::{Fixture, Journal, Surroundings};
use super::permit::Permit;
use super::programs::Programs;
use super::runner::Runner;
use super::verb::Steps;
use super::{Control, Settings, entry, namespace, tidy};
use crate::expr::Scope;
use crate::model::{CaseReport, ClusterInfo, EventSink};
use crate::plan::{Planned, Selection};

/// End it with [`Visit::close`].
pub struct Visit {
    runner: Runner,
    surroundings: Surroundings,
    /// For its kubeconfig.
    pub programs: Programs,
    teardown: parking_lot::Mutex<Teardown>,
}

impl Visit {
    /// `name` is that of the test.
    pub async fn open(name: &str, settings: Settings, control: Control) -> Result<Self> {
        let runner = entry::join(&Selection::default(), settings, control).await?;
        let mut teardown = Teardown::default();
        let entered = async {
            teardown.permit = Some(Permit::for_visit(&runner, name).await?);
            let workers = attempt::workers(&runner, false).await?;
            let namespace = teardown.create_namespace(&runner, name).await?;
            namespace::await_usable(&runner.api, &namespace, runner.cluster.version).await?;
            let programs = runner.programs(&namespace, None)?;
            anyhow::Ok((programs, Surroundings { namespace, identity: None, workers, prepared: Vec::new() }))
        };
        match entered.await {
            Ok((programs, surroundings)) => {
                Ok(Self { runner, surroundings, programs, teardown: teardown.into() })
            }
            Err(error) => leave(&runner, teardown).await.and(Err(error)),
        }
    }

    pub fn namespace(&self) -> &str {
        &self.surroundings.namespace
    }

    pub fn cluster(&self) -> &ClusterInfo {
        &self.runner.cluster.info
    }

    /// Plays a case here. Returns too the names that it has bound.
    pub async fn play(&self, planned: &Planned) -> (CaseReport, Scope) {
        let journal = Journal::new(planned, 1, EventSink::new(drop));
        journal.start_clock();
        let (played, scope) =
            match Fixture::open(&self.runner, planned, &journal, self.surroundings.clone()).await {
                Ok((fixture, scope)) => {
                    fixture.watches.assume_held();
                    journal.start(&fixture.namespace, &fixture.workers, fixture.watches.infos());
                    let mut steps = Steps::new(&fixture, scope);
                    (attempt::judge(&mut steps).await, steps.variables.scope)
                }
                Err(fault) => (Err(fault), Scope::default()),
            };
        (journal.conclude(played.err()), scope)
    }

    pub async fn close(self: Arc<Self>) -> Result<()> {
        let teardown = std::mem::take(&mut *self.teardown.lock());
        leave(&self.runner, teardown).await
    }
}

async fn leave(runner: &Runner, teardown: Teardown) -> Result<()> {
    teardown.clear(runner, Followers::None).await;
    tidy::leave(runner).await
}
