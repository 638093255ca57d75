//! `let`, `record` and `measure`.

use super::{Fields, Steps};
use crate::run::fault::Fault;
use crate::run::fixture::{Fixture, examine};
use crate::spec::{Action, Located, Step, is_credential};

pub async fn play(step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    let Fixture { journal, judge, .. } = steps.fixture;
    let (keeps, measures) =
        (matches!(step.action, Action::Let(_)), matches!(step.action, Action::Measure(_)));
    let mut shown = Vec::new();
    for (Located { value: label, .. }, entry) in step.action.binds().iter().chain(step.action.reports()) {
        let mut examined = examine(&entry.value, &steps.variables.scope).await;
        let value = examined.result.clone().map_err(|error| Fault::of_evaluation(&error, &entry.place))?;
        // What `let` keeps is doubted by the claim that comes to rest on it.
        let accidents = examined.accidents.iter().filter(|_| !keeps).cloned();
        judge.doubt_all(examined.mistakes.drain(..).chain(accidents))?;
        if keeps && is_credential(label) {
            journal.secrets.learn_named(label, &value.to_json());
        }
        let unit = if value.is_duration() { "s" } else { "" };
        shown.push(match value.number() {
            Some(number) if measures => format!("{label}: {}{unit}", (number * 1e3).round() / 1e3),
            _ => format!("{label}: {}", value.brief(&|text| journal.secrets.hide(text))),
        });
        if keeps {
            steps.variables.keep(label, entry, examined);
        } else if measures {
            let wrong = || Fault::error("a measure must be a number or a duration").at(&entry.place);
            journal.measure(label, value.number().ok_or_else(wrong)?, unit);
        } else {
            journal.record(label, value.to_json());
        }
    }
    steps.tell(shown.join(", "));
    Ok(Fields::default())
}
