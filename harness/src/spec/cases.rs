//! Merges each case with the settings of its scenario and of what that imports, and checks it as a whole.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value as Json;

use super::cluster::Cluster;
use super::library::{Files, Layer};
use super::names::{Declaration, Declared, Names};
use super::problems::Problems;
use super::scalars::{Name, Span};
use super::verb::upgrade;
use super::written::{self, Named};
use super::{Case, Cel, Located, Needs, Step, Watch, limits, manifests, preparation};
use crate::expr::Definitions;
use crate::model::{ClusterSettings, VersionRange, did_you_mean};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(10);

pub fn cases(files: &Files, problems: &mut Problems) -> Vec<Case> {
    let (scenario, layers) = (&files.own().written, files.seen_by(files.own()));
    let mut preparations: Vec<Case> = Vec::new();
    for layer in &files.0 {
        let Some((mut case, names)) = preparation::of(files, layer, &preparations, problems) else {
            continue;
        };
        manifests::check(&case, problems);
        Names::check(std::slice::from_ref(&case), std::slice::from_ref(&names), 0, problems);
        if problems.is_empty() {
            case.doubts = super::doubts::find(&case);
        }
        preparations.push(case);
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
        upgrade::check(&case, problems);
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

/// The last of `layers` is the case's own file.
pub fn merge(layers: &[&Layer], case: &written::Case, preparations: Vec<Case>) -> Option<Case> {
    let scenario = &layers.last()?.written;
    let nearest = |key: fn(&written::Scenario) -> &Option<Span>| {
        layers.iter().rev().find_map(|it| key(&it.written).as_ref())
    };
    let place =
        case.name.as_ref().map(|name| &name.place).or(case.keys.first().map(|(_, first)| &first.key))?;
    let may_stay_empty = may_stay_empty(layers, case);
    let watches = both(layers, |it| &it.watch, &case.watch).filter_map(|(name, selection)| {
        let (query, place) = (selection.value.0.clone()?, selection.place.clone());
        let may_stay_empty = may_stay_empty.contains(&name.value);
        Some((name.value, Watch { query, place, may_stay_empty }))
    });
    let defined: IndexMap<String, Cel> =
        both(layers, |it| &it.define, &case.define).map(|(name, cel)| (name.value, cel.clone())).collect();
    let definitions = defined.iter().map(|(name, cel)| (name.clone(), Arc::clone(&cel.value))).collect();
    let from_env = || both(layers, |it| &it.vars_from_env, &case.vars_from_env);
    let written_vars =
        both(layers, |it| &it.vars, &case.vars).map(|(name, constant)| (name.value, constant.0.clone()));
    let ranges = [scenario.versions.as_ref(), case.versions.as_ref().map(|versions| &versions.value)];
    let needs = || [&case.needs, &scenario.needs].into_iter().flatten();
    let clusters = [&scenario.cluster, &case.cluster].into_iter().flatten();
    let mut merged = Case {
        name: case.name.as_ref().map(|name| name.value.0.clone()).unwrap_or_default(),
        place: place.clone(),
        title: case.title.as_deref().map(one_line),
        role: case.role.unwrap_or_default(),
        tags: [&scenario.tags, &case.tags].into_iter().flatten().flatten().map(|tag| tag.0.clone()).collect(),
        needs: Needs {
            workers: needs().find_map(|needs| needs.workers).map_or(0, usize::from),
            locks: needs().find_map(|needs| needs.locks.clone()).into_iter().flatten().collect(),
            alone: needs().find_map(|needs| needs.alone).unwrap_or(false),
            features: needs().find_map(|needs| needs.features.clone()).into_iter().flatten().collect(),
            pod_security: needs().find_map(|needs| needs.pod_security),
        },
        cluster: clusters.map(Cluster::settings).fold(ClusterSettings::default(), ClusterSettings::with),
        versions: ranges.into_iter().flatten().fold(VersionRange::default(), |all, range| all.and(&range.0)),
        vars: from_env().map(|(name, _)| (name.value, Json::Null)).chain(written_vars).collect(),
        secret_vars: listed(layers, |it| &it.secret_vars, &case.secret_vars),
        vars_from_env: from_env().map(|(name, variable)| (name.value, variable.0.clone())).collect(),
        watches: watches.collect(),
        definitions: Arc::new(Definitions(definitions)),
        defined,
        always: case.always.clone().unwrap_or_default(),
        setup: scenario.setup.clone().unwrap_or_default(),
        steps: case.steps.clone().unwrap_or_default(),
        cleanup: [&case.cleanup, &scenario.cleanup].into_iter().flatten().flatten().cloned().collect(),
        timeout: case.timeout.as_ref().or(nearest(|it| &it.timeout)).map_or(DEFAULT_TIMEOUT, |span| span.0),
        within: nearest(|it| &it.within).map(|span| span.0),
        preparations,
        is_preparation: false,
        files: layers.iter().map(|layer| Arc::clone(&layer.file)).collect(),
        doubts: Vec::new(),
    };
    merged.needs.alone |= merged.all_steps().iter().any(|step| step.action.runs_alone());
    Some(merged)
}

/// The entries of each file, then the case's.
fn both<'a, T>(
    layers: &[&'a Layer],
    key: fn(&written::Scenario) -> &Option<Named<T>>,
    case: &'a Option<Named<T>>,
) -> impl Iterator<Item = (Located<String>, &'a T)> {
    let pairs =
        layers.iter().map(move |it| key(&it.written)).chain([case]).flatten().flat_map(|pairs| &pairs.0);
    pairs.map(|(name, value)| (name.place.holding(name.value.0.clone()), value))
}

type Listed = Option<Vec<Located<Name>>>;

fn listed(layers: &[&Layer], key: fn(&written::Scenario) -> &Listed, case: &Listed) -> BTreeSet<String> {
    let lists = layers.iter().map(|it| key(&it.written)).chain([case]);
    lists.flatten().flatten().map(|name| name.value.0.clone()).collect()
}

/// A listing speaks of the watch that its own file knows, and not of another that takes its name later.
fn may_stay_empty(layers: &[&Layer], case: &written::Case) -> BTreeSet<String> {
    let files = layers.iter().map(|it| (&it.written.watch, &it.written.may_stay_empty));
    let (mut declared, mut names) = (HashSet::new(), BTreeSet::new());
    for (index, (watches, listed)) in files.chain([(&case.watch, &case.may_stay_empty)]).enumerate() {
        for name in watches.iter().flat_map(|it| &it.0).map(|(name, _)| &name.value.0) {
            // A scenario may list a watch that only its cases declare.
            if !declared.insert(name) || index < layers.len() {
                names.remove(name);
            }
        }
        let is_own = index + 1 >= layers.len();
        let listed = listed.iter().flatten().map(|name| &name.value.0);
        names.extend(listed.filter(|name| is_own || declared.contains(name)).cloned());
    }
    names
}

pub fn declarations(layers: &[&Layer], case: &written::Case, preparations: &[Case]) -> Vec<Declaration> {
    let prepared = preparations.iter().flat_map(Case::exports);
    let prepared =
        prepared.map(|(name, step)| (name.clone(), Declared::Prepared(step.and_then(Step::known_fields))));
    let from_env = both(layers, |it| &it.vars_from_env, &case.vars_from_env).map(|(name, _)| name);
    let vars = both(layers, |it| &it.vars, &case.vars)
        .map(|(name, _)| name)
        .chain(from_env)
        .map(|name| (name, Declared::Constant));
    let watches = both(layers, |it| &it.watch, &case.watch).map(|(name, selection)| {
        (name, Declared::Watch { list: selection.value.0.as_ref().is_some_and(|query| query.name.is_none()) })
    });
    let definitions = both(layers, |it| &it.define, &case.define)
        .map(|(name, cel)| (name, Declared::Definition(cel.clone())));
    vars.chain(watches).chain(definitions).chain(prepared).collect()
}

/// Refuses a case that could never fail, or never pass.
fn check(case: &Case, written: &written::Case, problems: &mut Problems) {
    let steps: Vec<_> = case.steps.iter().flat_map(|step| step.flatten()).collect();
    let unread = |key, read: bool| written.keys.contains_key(key) && !read;
    let unread = unread("steps", written.steps.is_some()) || unread("always", written.always.is_some());
    if !unread && case.always.is_empty() && !steps.iter().any(|step| step.action.is_assertion()) {
        let help = "add `expect`, `eventually`, `consistently`, `match`, `always`, `fails`, `until` or `while`; `setup` does not count";
        problems.help(&case.place, "this case asserts nothing", Some(help));
    }
    if let Some(versions) = written.versions.as_ref().filter(|_| case.versions.is_empty()) {
        problems.add(&versions.place, "no version is in both this range and the scenario's");
    }
    for step in case.setup.iter().flat_map(|step| step.flatten()).chain(steps) {
        if step.action.lasts().is_some_and(|duration| duration >= case.timeout) {
            let limit = humantime::format_duration(case.timeout);
            let message = format!("this step outlasts the case's timeout of {limit}");
            problems.help(&step.place, message, Some("raise `timeout`"));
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

/// `may-stay-empty` names watches, and `secret-vars` vars.
pub fn check_lists<'a>(
    [watches, vars]: [&Listed; 2],
    declared: impl Iterator<Item = &'a Declaration> + Clone,
    problems: &mut Problems,
) {
    for (names, noun) in [(watches, "watch"), (vars, "var")] {
        let fits = |kind: &Declared| {
            matches!((noun, kind), ("watch", Declared::Watch { .. }) | ("var", Declared::Constant))
        };
        let known: Vec<&String> =
            declared.clone().filter(|(_, kind)| fits(kind)).map(|(name, _)| &name.value).collect();
        for Located { value: name, place } in names.iter().flatten() {
            if !problems.is_full() && !known.contains(&&name.0) {
                problems.help(place, format!("unknown {noun} `{}`", name.0), did_you_mean(&name.0, &known));
            }
        }
    }
}

pub fn one_line(text: &str) -> String {
    text.trim().lines().join(" ")
}
