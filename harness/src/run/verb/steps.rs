//! Plays steps in order, and does for each what all verbs have in common.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures::FutureExt;
use futures::future::BoxFuture;
use humantime::format_duration;

use super::lookbacks::Lookbacks;
use crate::expr::{Scope, Shapes, Value};
use crate::model::{Minors, Phase, StepReport};
use crate::run::fault::Fault;
use crate::run::fixture::{Fixture, Variables};
use crate::spec::{Place, Step};

/// In one phase. Each has its place in the report.
const MOST_STEPS: u32 = 10_000;

pub struct Steps<'a> {
    pub fixture: &'a Fixture<'a>,
    pub variables: Variables<'a>,
    pub(super) lookbacks: Lookbacks,
    /// Of the calls under way, the outermost first.
    pub(super) callers: Vec<Caller>,
    /// The first step that made a NetworkPolicy.
    pub policy: Option<Place>,
    /// The nodes that were frozen at some time.
    pub frozen: BTreeSet<String>,
    pub(super) minors: Minors,
    pub is_upgrading: bool,
    pub(super) phase: Phase,
    /// A group's `say` and `ask`, for its first step.
    narration: [Option<String>; 2],
    place: Place,
    played: u32,
}

/// What a caller gets back, also if the call is cut short.
pub struct Caller {
    pub scope: Scope,
    pub shapes: Shapes,
    /// The procedure's own names.
    pub locals: Vec<String>,
    /// Those of the caller's steps that have one of these names.
    pub lookbacks: Lookbacks,
}

impl<'a> Steps<'a> {
    pub fn new(fixture: &'a Fixture<'a>, scope: Scope) -> Self {
        Self {
            fixture,
            variables: Variables::new(fixture, scope),
            lookbacks: Lookbacks::default(),
            callers: Vec::new(),
            policy: None,
            frozen: BTreeSet::new(),
            minors: Minors::both(fixture.runner.cluster.version.minor),
            is_upgrading: false,
            phase: Phase::Setup,
            narration: [None, None],
            place: fixture.planned.case.place.clone(),
            played: 0,
        }
    }

    pub async fn phase(&mut self, phase: Phase, steps: &[Arc<Step>]) -> Result<(), Fault> {
        (self.phase, self.narration, self.played) = (phase, [None, None], 0);
        self.end_calls(0);
        let is_preparation = self.fixture.planned.case.is_preparation;
        self.variables.claims_count = phase != Phase::Cleanup;
        self.all(steps).await.map_err(|fault| match phase {
            Phase::Setup => fault.unjudged("setup failed"),
            Phase::Steps => fault,
            Phase::Cleanup if is_preparation => fault.unjudged("after-all failed"),
            Phase::Cleanup => fault.unjudged("cleanup failed"),
        })
    }

    pub fn out_of_time(&self) -> Fault {
        let limit = format_duration(self.fixture.planned.case.timeout);
        let whose = if self.fixture.planned.case.is_preparation { "the" } else { "the case's" };
        Fault::error(format!("{whose} timeout of {limit} ran out")).at(&self.place)
    }

    /// The limit of a command, an `eventually` or a `match`.
    pub(super) fn within(&self, step: &Step) -> Duration {
        step.within.or(self.fixture.planned.case.within).unwrap_or_else(|| step.action.patience())
    }

    /// `cleanup` goes on after a fault, and passes over a step that reads the result of one that never ran.
    pub(super) fn all<'s>(&'s mut self, steps: &'s [Arc<Step>]) -> BoxFuture<'s, Result<(), Fault>> {
        async move {
            let mut outcome = Ok(());
            for step in steps {
                match self.step(step).await.map_err(|fault| fault.at(&step.place)) {
                    Err(fault) if self.phase != Phase::Cleanup || self.played > MOST_STEPS => {
                        return Err(fault);
                    }
                    Err(fault) if !fault.unbound => outcome = outcome.and(Err(fault)),
                    _ => {}
                }
            }
            outcome
        }
        .boxed()
    }

    async fn step(&mut self, step: &Step) -> Result<(), Fault> {
        let Fixture { runner, watches, journal, .. } = self.fixture;
        self.place = step.place.clone();
        self.played += 1;
        if self.played > MOST_STEPS {
            return Err(Fault::error(format!("more than the limit of {MOST_STEPS} steps have run")));
        }
        // Steps that never wait would keep a time limit or a signal from being noticed.
        tokio::task::yield_now().await;
        if self.phase != Phase::Cleanup {
            watches.start_timelines(runner).await;
        }
        self.variables.prepare(step).await?;
        let started = SystemTime::now();
        self.lookbacks.open(step, self.fixture, &self.variables.scope).await?;
        for (slot, text) in [&step.say, &step.ask].into_iter().enumerate() {
            let own = text.as_ref().map(|text| self.variables.render(text)).transpose()?;
            let both: Vec<String> = self.narration[slot].take().into_iter().chain(own).collect();
            self.narration[slot] = (!both.is_empty()).then(|| both.join("\n\n"));
        }
        let depth = self.callers.len();
        let played = super::play(step, self).await;
        self.end_calls(depth);
        journal.end_step(played.is_ok());
        let times = [("started", started.into()), ("ended", SystemTime::now().into())];
        let fields = played?;
        if let Some(name) = &step.name {
            let own = fields.values.iter().map(|(name, value)| (name.as_str(), value.clone()));
            let value = Value::map(times.into_iter().chain(own));
            self.variables.scope.bind_result(&name.value, value, fields.is_void, fields.carried);
        }
        Ok(())
    }

    /// Returns to the caller that has `depth` calls around it.
    fn end_calls(&mut self, depth: usize) {
        for Caller { scope, shapes, locals, lookbacks } in self.callers.drain(depth..).rev() {
            (self.variables.scope, *self.fixture.judge.shapes.lock()) = (scope, shapes);
            self.lookbacks.split_off(&locals);
            self.lookbacks.0.extend(lookbacks.0);
            // The procedure may have upgraded the cluster.
            self.fixture.versions.bind(&mut self.variables.scope);
        }
    }

    /// The start of the report of a step; it takes the pending narration.
    pub fn report(&mut self, verb: &str, text: &str, assertion: bool) -> StepReport {
        let ([say, ask], verb, text) =
            (std::mem::take(&mut self.narration), verb.to_owned(), text.to_owned());
        StepReport { phase: self.phase, verb, text, assertion, say, ask, ..StepReport::default() }
    }

    /// Reports that a step has begun, in the words of its file.
    pub(super) fn begin(&mut self, step: &Step) {
        let report = self.report(step.action.key(), &step.text, step.action.is_assertion());
        self.fixture.journal.begin_step(report);
    }

    /// Says in a few words what the running step has yielded.
    pub(super) fn tell(&self, result: String) {
        self.fixture.journal.amend_step(|step| step.result = Some(result));
    }
}
