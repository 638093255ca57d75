//! `call`.

use super::steps::Caller;
use super::{Fields, Step, Steps};
use crate::expr::{Shape, Value};
use crate::run::fault::Fault;
use crate::spec::is_credential;
use crate::spec::verb::call::Call;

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
    let (lookbacks, known) = (steps.lookbacks.split_off(&locals), shapes.lock().clone());
    steps.callers.push(Caller { scope: scope.clone(), shapes: known, locals: locals.clone(), lookbacks });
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
    let scope = &steps.variables.scope;
    let bound = locals.iter().filter_map(|name| Some((name.as_str(), scope.value(name)?.clone())));
    let carried = locals.iter().flat_map(|name| scope.carried(name).into_iter().map(|it| it.under(name)));
    let fields = Fields { carried: carried.collect(), ..Fields::of(bound) };
    played.map(|()| fields).map_err(|fault| fault.details([format!("called from {}", step.place.source())]))
}
