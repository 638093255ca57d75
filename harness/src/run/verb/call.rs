//! `call`.

use super::eventually::Lookbacks;
use super::{Fields, Step, Steps};
use crate::expr::{Scope, Shape, Shapes, Value};
use crate::run::fixture::Fault;
use crate::spec::is_credential;
use crate::spec::verb::call::Call;

/// What a caller gets back, also if the call is cut short.
pub struct Caller {
    scope: Scope,
    shapes: Shapes,
    /// The procedure's own names.
    locals: Vec<String>,
    /// Those of the caller's steps that have one of these names.
    lookbacks: Lookbacks,
}

pub async fn play(verb: &Call, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let procedure = verb.procedure();
    let mut arguments: Vec<(&str, Value)> =
        procedure.params.0.iter().map(|(name, default)| (name.value.as_str(), default.into())).collect();
    for (name, data) in &verb.with {
        let value = data.value(&mut |hole| steps.variables.hole(hole));
        arguments
            .push((&name.value, value.map_err(|error| Fault::of_evaluation(&error.value, &error.place))?));
    }
    let locals: Vec<String> = procedure.names().map(|name| name.value.clone()).collect();
    let (scope, shapes) = (&mut steps.variables.scope, &steps.fixture.judge.shapes);
    let lookbacks = steps.lookbacks.split_off(|name| locals.iter().any(|own| own == name));
    steps.callers.push(Caller {
        scope: scope.clone(),
        shapes: shapes.lock().clone(),
        locals: locals.clone(),
        lookbacks,
    });
    for name in &locals {
        scope.forget(name);
        shapes.lock().bind(name, Shape::Unknown);
    }
    for (name, value) in arguments {
        if is_credential(name) {
            steps.fixture.journal.secrets.learn_named(name, &value.to_json());
        }
        scope.bind(name, value);
    }
    let played = steps.all(&procedure.steps).await;
    let bound =
        locals.iter().filter_map(|name| Some((name.as_str(), steps.variables.scope.value(name)?.clone())));
    let scope = &steps.variables.scope;
    let carried = locals.iter().flat_map(|name| scope.carried(name).into_iter().map(|it| it.under(name)));
    let fields = Fields { carried: carried.collect(), ..Fields::of(bound) };
    played.map(|()| fields).map_err(|fault| fault.details([format!("called from {}", step.place.source())]))
}

impl Steps<'_> {
    /// Returns to the caller that has `depth` calls around it.
    pub(super) fn end_calls(&mut self, depth: usize) {
        for Caller { scope, shapes, locals, lookbacks } in self.callers.drain(depth..).rev() {
            (self.variables.scope, *self.fixture.judge.shapes.lock()) = (scope, shapes);
            self.lookbacks.split_off(|name| locals.iter().any(|own| own == name));
            self.lookbacks.join(lookbacks);
            // The procedure may have upgraded the cluster.
            self.fixture.versions.bind(&mut self.variables.scope);
        }
    }
}
