//! Holds each rule to the cases that it names, by the manifests that their steps apply.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::group::Identity;
use super::input::{Manifest, documents};
use super::{Found, Judge};
use crate::cluster::DEFAULT_VERSION;
use crate::expr::{Expression, Scope, Template, Value};
use crate::model::{Problem, VersionRequest};
use crate::object::{entries, word};
use crate::spec::{
    Action, Arguments, Case, Command, Located, Program, Rule, Scenario, Stdin, Step, replace_all,
};

const OLDEST_MINOR: u32 = 20;
const NAMESPACE: &str = "example";

pub fn hold_to_cases(scenario: &Scenario) -> Vec<Problem> {
    scenario.rules.iter().filter_map(|rule| hold(rule, scenario).err()).collect()
}

/// Where the rule fires in its pitfall. If it has one and does not, `hold_to_cases` says why.
pub fn example(rule: &Arc<Rule>, scenario: &Scenario) -> Option<Fired> {
    fired(rule, case(scenario, rule.pitfall.as_ref()?)?).ok()?
}

fn case<'a>(scenario: &'a Scenario, name: &Located<String>) -> Option<&'a Case> {
    scenario.cases.iter().find(|case| case.name == name.value)
}

fn hold(rule: &Arc<Rule>, scenario: &Scenario) -> Result<(), Problem> {
    // The rule may be unproved, or a command line may have named other cases only.
    let Some((name, pitfall)) = rule.pitfall.as_ref().and_then(|it| Some((it, case(scenario, it)?))) else {
        return Ok(());
    };
    let of_pitfall = |message: String| name.place.problem(message);
    if let Some(Located { value, place }) = &rule.upgrades_from {
        if !pitfall.upgrades() || !value.parse().is_ok_and(|it| pitfall.versions.may_contain(it)) {
            return Err(place.problem(format!("`{}` is no upgrade from {value}", pitfall.name)));
        }
    } else if let Some(version) = versions(rule).find(|it| !pitfall.versions.may_contain(*it)) {
        let help = format!("give the rule `versions: \"{}\"`", pitfall.versions);
        return Err(of_pitfall(format!("the rule applies to {version}, and this case does not")).help(help));
    }
    let Some(fired) = fired(rule, pitfall).map_err(of_pitfall)? else {
        let help: String = "it sees what steps apply, create, replace, patch, scale, merge or delete".into();
        return Err(of_pitfall("the rule does not fire on what this case applies".into()).help(help));
    };
    check_patch(rule, &fired).map_err(|message| rule.place.problem(message))?;
    let Fired { story, step, version: fired_on, .. } = fired;
    for (name, fix) in rule.mended_by.iter().filter_map(|name| Some((name, case(scenario, name)?))) {
        let of_fix = |message: String| name.place.problem(message);
        let newest = versions(rule).rfind(|it| fix.versions.may_contain(*it));
        let newest = newest.ok_or_else(|| of_fix("this case runs on no version of the rule's".into()))?;
        let version = if fix.upgrades() { fired_on } else { newest };
        let own = Story::of(fix, version);
        let applies_the_same = own.inputs.iter().all(|it| story.inputs.contains(it))
            || own.states.last().is_some_and(|last| is_same(last, &story.states[step]));
        if !applies_the_same && !own.judge(rule, own.states.len() - 1, version).map_err(of_fix)?.is_empty() {
            return Err(of_fix("the rule fires on what this fix applies".into()));
        }
    }
    Ok(())
}

/// Those that it applies to, oldest first.
fn versions(rule: &Rule) -> impl DoubleEndedIterator<Item = VersionRequest> {
    let all =
        (OLDEST_MINOR..=DEFAULT_VERSION.minor + 2).map(|minor| VersionRequest { minor, ..DEFAULT_VERSION });
    all.filter(|version| rule.versions.may_contain(*version))
}

pub struct Fired {
    story: Story,
    step: usize,
    pub version: VersionRequest,
    pub found: Vec<Found>,
}

/// Where the rule first fires in its pitfall, on the newest version on which it does.
fn fired(rule: &Arc<Rule>, pitfall: &Case) -> Result<Option<Fired>, String> {
    for version in versions(rule).rev().sorted_by_key(|it| it.minor > DEFAULT_VERSION.minor) {
        let story = Story::of(pitfall, version);
        for step in 1..story.states.len() {
            let found = story.judge(rule, step, version)?;
            if !found.is_empty() {
                return Ok(Some(Fired { story, step, version, found }));
            }
        }
    }
    Ok(None)
}

/// Its patch must end the finding.
fn check_patch(rule: &Arc<Rule>, Fired { story, step, version, found }: &Fired) -> Result<(), String> {
    let Some(material) = &found[0].material else { return Ok(()) };
    let material = material.as_ref().map_err(|error| format!("its patch or proof fails: {error}"))?;
    let mut mended = story.clone();
    let manifest = Manifest { json: Arc::new(material.mended.clone()), ..blank() };
    mended.states[*step].insert(material.found.identity(), manifest);
    if !rule.patch.is_empty() && mended.judge(rule, *step, *version)?.len() >= found.len() {
        return Err("the rule still fires after its `patch`".into());
    }
    Ok(())
}

fn blank() -> Manifest {
    Manifest { namespace: Some(NAMESPACE.into()), ..Manifest::default() }
}

type State = IndexMap<Identity, Manifest>;

fn is_same(one: &State, other: &State) -> bool {
    let is_in_other = |(name, own): (&Identity, &Manifest)| {
        other.get(name).is_some_and(|it| it.json == own.json && it.duplicates.len() == own.duplicates.len())
    };
    one.len() == other.len() && one.iter().all(is_in_other)
}

/// What a case has applied, before its first such step and after each.
#[derive(Clone)]
struct Story {
    states: Vec<State>,
    /// The files and texts that those steps read, as they are written.
    inputs: Vec<String>,
}

impl Story {
    fn of(case: &Case, version: VersionRequest) -> Self {
        let mut scope = Scope::new(Arc::clone(&case.definitions));
        let server = json!({"major": version.major, "minor": version.minor, "patch": 0});
        let given =
            json!({"ns": NAMESPACE, "workers": ["a", "b", "c"], "version": server, "kubectl": server});
        for (name, value) in entries(&given).chain(&case.vars) {
            scope.bind(name, value.into());
        }
        let mut story = Self { states: vec![State::new()], inputs: Vec::new() };
        for step in case.setup.iter().chain(&case.steps).flat_map(|step| step.flatten()) {
            let mut state = story.states[story.states.len() - 1].clone();
            let inputs = play(step, &scope, &mut state);
            story.states.extend((!inputs.is_empty()).then_some(state));
            story.inputs.extend(inputs);
        }
        story
    }

    fn judge(&self, rule: &Arc<Rule>, step: usize, version: VersionRequest) -> Result<Vec<Found>, String> {
        let [old, new] = [step.saturating_sub(1), step].map(|at| self.states[at].values().cloned().collect());
        Judge { rules: std::slice::from_ref(rule), gathers: true }.one(new, old, version).whole()
    }
}

/// What only a cluster can tell is the word `unknown`.
fn guess(scope: &Scope, expression: &Expression) -> Value {
    scope.evaluate(expression).ok().filter(|it| !it.is_null()).unwrap_or_else(|| "unknown".into())
}

fn fill(scope: &Scope, text: &Template) -> String {
    text.fill(&mut |it| Ok(guess(scope, it))).unwrap_or_default()
}

/// Returns what the step read, if it changes objects.
fn play(step: &Step, scope: &Scope, state: &mut State) -> Vec<String> {
    if let Action::Merge(merging) = &step.action {
        let objects =
            merging.objects.iter().filter_map(|it| it.value.fill(&mut |it| Ok(guess(scope, it))).ok());
        let each = objects.map(|object| {
            let own = state.entry(Identity::of(&object, Some(NAMESPACE))).or_insert_with(blank);
            merge(Arc::make_mut(&mut own.json), &object, false);
            object.to_string()
        });
        return each.collect();
    }
    let Some(command) = step.action.command().filter(|it| it.program == Program::Kubectl) else {
        return Vec::new();
    };
    let arguments = Arguments(command.args.iter().map(|word| fill(scope, word)).collect());
    let verb = arguments.verb().unwrap_or_default();
    if !["apply", "create", "replace", "patch", "scale", "delete"].contains(&verb) {
        return Vec::new();
    }
    let (mut inputs, mut texts): (Vec<String>, Vec<String>) =
        arguments.inputs().into_iter().filter_map(|path| input(step, command, path, scope)).unzip();
    if let Some(patch) = arguments.values(&["-p", "--patch"]).next().filter(|_| verb == "patch") {
        inputs.push(patch.to_owned());
        texts.push(patch.to_owned());
    }
    if let Some(count) = arguments.values(&["--replicas"]).next().filter(|_| verb == "scale") {
        inputs.push(arguments.0.join(" "));
        texts.push(format!("spec: {{replicas: {count}}}"));
    }
    let manifests = texts.iter().flat_map(|text| documents(text, &blank(), None, &mut Vec::new()));
    match verb {
        "patch" | "scale" => {
            let is_strategic = arguments.values(&["--type"]).all(|it| it == "strategic");
            let patch: Json =
                texts.last().and_then(|text| serde_saphyr::from_str(text).ok()).unwrap_or_default();
            for (_, own) in state.iter_mut().filter(|(it, _)| patch.is_object() && names(&arguments, it)) {
                merge(Arc::make_mut(&mut own.json), &patch, is_strategic);
            }
        }
        "delete" => {
            let (named, before): (Vec<Identity>, usize) =
                (manifests.map(|it| it.identity()).collect(), state.len());
            state.retain(|it, _| !named.contains(it) && !names(&arguments, it));
            return if state.len() < before { vec![arguments.0.join(" ")] } else { Vec::new() };
        }
        _ => state.extend(manifests.map(|it| (it.identity(), it))),
    }
    inputs
}

/// As it is written, and its text.
fn input(step: &Step, command: &Command, path: &str, scope: &Scope) -> Option<(String, String)> {
    let read = |path: &str| step.place.folder().read(path).ok();
    match command.stdin.as_ref().filter(|_| path == "-") {
        None => Some((path.to_owned(), read(path)?)),
        Some(Stdin::Text(text)) => Some((text.value.source().to_owned(), fill(scope, &text.value))),
        Some(Stdin::Object(data)) => {
            data.fill(&mut |it| Ok(guess(scope, it))).ok().map(|json| (json.to_string(), json.to_string()))
        }
        Some(Stdin::File { path, replace }) => {
            let path = fill(scope, &path.value);
            let pairs = replace.iter().map(|(old, new)| (old.value.as_str(), fill(scope, &new.value)));
            let written: String =
                replace.iter().map(|(old, new)| format!(" {} {}", old.value, new.value.source())).collect();
            Some((format!("{path}{written}"), replace_all(&read(&path)?, pairs.collect())))
        }
    }
}

/// Whether the line has `KIND NAME` or `KIND/NAME`, with the kind spelled out.
fn names(arguments: &Arguments, Identity { kind, name, .. }: &Identity) -> bool {
    let words = arguments.own().iter().flat_map(|word| word.split('/'));
    words.tuple_windows().any(|(first, second)| second == name && first.starts_with(&kind.to_lowercase()))
}

/// A strategic patch merges the items of a list by their names.
fn merge(json: &mut Json, patch: &Json, is_strategic: bool) {
    match (json, patch) {
        (Json::Object(map), Json::Object(changes)) => {
            for (key, change) in changes.iter().filter(|(key, _)| !key.starts_with('$')) {
                merge(map.entry(key).or_insert(Json::Null), change, is_strategic);
            }
            map.retain(|_, value| !value.is_null());
        }
        (Json::Array(items), Json::Array(changes))
            if is_strategic && changes.iter().all(|it| it["name"].is_string()) =>
        {
            for change in changes {
                match items.iter_mut().find(|it| word(&it["name"]) == word(&change["name"])) {
                    Some(item) => merge(item, change, true),
                    None => items.push(change.clone()),
                }
            }
        }
        (json, patch) => *json = patch.clone(),
    }
}
