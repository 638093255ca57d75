//! The cases of a scenario, each checked as a whole.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::library::{Files, Layer};
use super::merge::{check_lists, declarations, merge};
use super::names::Names;
use super::problems::Problems;
use super::{Case, Located, limits, manifests, preparation, upgrades, written};

pub fn cases(files: &Files, problems: &mut Problems) -> Vec<Case> {
    let (scenario, layers) = (&files.own().written, files.seen_by(files.own()));
    let mut preparations: Vec<Case> = Vec::new();
    for layer in &files.0 {
        preparations.extend(preparation::of(files, layer, &preparations, problems));
    }
    let (mut cases, mut seen) = (Vec::new(), HashSet::new());
    let mut declared = Vec::new();
    for written in scenario.cases.iter().flatten() {
        let Some(case) = merge(&layers, written, preparations.clone()) else { continue };
        let names = declarations(&layers, written, &preparations);
        if written.name.is_some() && !seen.insert(case.name.clone()) {
            problems.add(&case.place, format!("duplicate case name `{}`", case.name));
        }
        let steps = case.all_steps();
        let bound = steps.iter().flat_map(|step| step.names()).unique_by(|name| &name.value).count();
        if steps.len() > limits::STEPS || names.len() + bound > limits::NAMES {
            let (names, steps) = (limits::NAMES, limits::STEPS);
            problems
                .add(&case.place, format!("this case passes the limit of {steps} steps or {names} names"));
            return Vec::new();
        }
        check(&case, written, problems);
        manifests::check(&case, problems);
        upgrades::check(&case, problems);
        check_labels(&case, problems);
        check_lists([&written.may_stay_empty, &written.secret_vars], names.iter(), problems);
        cases.push(case);
        declared.push(names);
    }
    for Layer { written, .. } in layers.iter().filter(|_| !cases.is_empty()) {
        check_lists([&written.may_stay_empty, &written.secret_vars], declared.iter().flatten(), problems);
    }
    let shared_cleanup = scenario.cleanup.as_ref().map_or(0, Vec::len);
    Names::check(&cases, &declared, shared_cleanup, problems);
    cases
}

/// Refuses a case that could never fail, or never pass.
fn check(case: &Case, written: &written::Case, problems: &mut Problems) {
    let steps: Vec<_> = case.steps.iter().flat_map(|step| step.flatten()).collect();
    let unread = |key, read: bool| written.keys.contains_key(key) && !read;
    let unread = unread("steps", written.steps.is_some()) || unread("always", written.always.is_some());
    if !unread && case.always.is_empty() && !steps.iter().any(|step| step.action.is_assertion()) {
        let help = "add `expect`, `eventually`, `consistently`, `match`, `always`, `fails`, `until` or `while`; `setup` does not count";
        problems.advise(&case.place, "this case asserts nothing", help);
    }
    if let Some(versions) = written.versions.as_ref().filter(|_| case.versions.is_empty()) {
        problems.add(&versions.place, "no version is in both this range and the scenario's");
    }
    for step in case.setup.iter().flat_map(|step| step.flatten()).chain(steps) {
        if step.action.lasts().is_some_and(|duration| duration >= case.timeout) {
            let limit = humantime::format_duration(case.timeout);
            let message = format!("this step outlasts the case's timeout of {limit}");
            problems.advise(&step.place, message, "raise `timeout`");
        }
    }
}

/// A second value under one label would replace the first in the report.
fn check_labels(case: &Case, problems: &mut Problems) {
    let mut first = HashMap::new();
    for step in case.all_steps() {
        let verb = step.action.key();
        for (Located { value: label, .. }, Located { place, .. }) in step.action.reports() {
            if !first.entry((verb, label)).or_insert(place).is(place) {
                problems.add(place, format!("this case has another `{verb}` labelled `{label}`"));
            }
        }
    }
}
