//! Merges a case with the settings of its scenario and of what that imports.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::cluster::Cluster;
use super::library::Layer;
use super::names::{Declaration, Declared};
use super::problems::Problems;
use super::scalars::{Name, Named, Span, one_line};
use super::{Case, Cel, Located, Needs, Site, Step, Watch, written};
use crate::expr::Definitions;
use crate::model::{ClusterSettings, VersionRange, did_you_mean};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(10);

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
    pairs.map(|(name, value)| (name.text(), value))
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

/// For steps that run apart from their file's cases. The names that they do not read may lean on what only a case has.
pub fn drop_unread(case: &mut Case, names: &mut Vec<Declaration>) {
    let by_steps = read_by(case, case.all_steps().into_iter().flat_map(Step::sites));
    case.watches.retain(|name, _| by_steps.contains(name));
    let used = read_by(case, case.sites().into_iter());
    case.vars.retain(|name, _| used.contains(name));
    case.vars_from_env.retain(|name, _| used.contains(name));
    case.defined.retain(|name, _| used.contains(name));
    names.retain(|(name, kind)| used.contains(&name.value) || matches!(kind, Declared::Prepared(_)));
}

/// The names that these read, also through definitions.
fn read_by<'a>(case: &'a Case, sites: impl Iterator<Item = Site<'a>>) -> HashSet<String> {
    sites.flat_map(|site| case.definitions.reach(site.expression)).map(str::to_owned).collect()
}
