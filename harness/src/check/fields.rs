//! Holds the fields that a rule names to Kubernetes' schema. A mistyped one would only turn its branch off.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::path::Roots;
use crate::expr::like::Part;
use crate::expr::{Shape, Shapes, Value, fields};
use crate::model::{DoubtKind, Problem, did_you_mean};
use crate::object::kinds::{self, WORKLOAD};
use crate::spec::{Given, Place, Rule, Text};

/// Stands for a `${{ }}` in a path. It reads as an index and as a key.
const HOLE: &str = "987654321";
const SELECTING: [&str; 4] = ["Service", "PodDisruptionBudget", "NetworkPolicy", "HorizontalPodAutoscaler"];

pub fn hold_to_schema(rule: &Rule) -> Vec<Problem> {
    let kinds = rule.kinds.iter().map(String::as_str);
    let object =
        if rule.kinds.is_empty() && rule.is_about_pods() { of_kind(WORKLOAD) } else { of_kinds(kinds) };
    let mut shapes = Shapes::new(Arc::clone(&rule.definitions));
    rule.reads.iter().for_each(|&name| shapes.bind(name.into(), given(name, rule, &object)));
    if let Some(each) = &rule.each {
        let list = shapes.infer(&each.value, &mut Vec::new());
        shapes.bind(Given::Item.into(), list.item());
    }
    let mut faults: Vec<(Place, String, String)> = Vec::new();
    let defined = rule.defined.iter().map(|(_, cel)| (&cel.place, cel.value.text(), 0, &*cel.value));
    for (place, text, offset, expression) in defined.chain(rule.expressions()) {
        let mut doubts = Vec::new();
        shapes.infer(expression, &mut doubts);
        let own =
            doubts.into_iter().filter(|it| it.kind == DoubtKind::Schema && it.expression == expression.id());
        faults.extend(own.map(|it| {
            (place.within(text, offset + it.range.start..offset + it.range.end), it.message, it.help)
        }));
    }
    let patches = rule.patch.iter().chain(rule.proof.iter().flat_map(|it| &it.change));
    let patches =
        patches.map(|(path, value)| (path, value.fill(&mut |_| Ok(HOLE.into())).unwrap_or_default()));
    for (path, value) in rule.at.iter().map(|at| (at, Json::Null)).chain(patches) {
        if let Err((message, help)) = follow(&object, path, &value) {
            faults.push((path.place.clone(), message, help));
        }
    }
    let is_meant =
        |message: &str| rule.unknown_fields.iter().any(|it| message.ends_with(&format!(" `{it}`")));
    let problems =
        faults.into_iter().filter(|(_, message, _)| !is_meant(message)).map(|(place, message, help)| {
            // A scenario has another way to say so.
            let help = match help.split_once(" for a field that only some versions have") {
                Some((choices, _)) => {
                    format!("{choices} if it is meant to be unknown, list it in `unknown-fields`")
                }
                None => help,
            };
            place.problem(message).help(help)
        });
    let mistyped = foreign_kinds(rule).filter_map(|kind| {
        let (message, help) = (format!("Kubernetes has no kind `{kind}`"), spelling(kind)?);
        (!is_meant(&message)).then(|| rule.place.problem(message).help(help))
    });
    let has_pods = |kind: &String| kind == WORKLOAD || kinds::template_path(kind).is_some();
    let mut all = mistyped.chain(problems).collect_vec();
    if all.is_empty() && rule.is_about_pods() {
        let message = |kind| format!("the rule reads a pod, and so is never asked of a {kind}");
        all.extend(rule.kinds.iter().filter(|it| !has_pods(it)).map(|it| rule.place.problem(message(it))));
    }
    all
}

/// How to write a kind that no object can have as it is written.
fn spelling(kind: &str) -> Option<String> {
    const CUSTOM: &str = "custom kind has its group, as in `ScaledObject.keda.sh`";
    let last = kind.rsplit('/').next().unwrap_or(kind);
    let (name, group) = last.split_once('.').unwrap_or((last, ""));
    if last == kind && !kinds::is_built_in(&format!("{group}/v1")) {
        return None;
    }
    let meant = did_you_mean(kinds::named(name).unwrap_or(name), fields::kinds().chain([WORKLOAD]));
    Some(meant.map_or_else(|| format!("a {CUSTOM}"), |it| format!("{it} A {CUSTOM}")))
}

/// Those that the rule names and the schema lacks. Of these only `metadata` and `pod` are judged.
pub fn foreign_kinds(rule: &Rule) -> impl Iterator<Item = &str> {
    let named = rule.kinds.iter().chain(&rule.looks_up).map(String::as_str).unique();
    named.filter(|kind| *kind != WORKLOAD && !fields::is_kind(kind))
}

fn of_kind(kind: &str) -> Shape {
    let with_pod =
        |own: Shape| fields::union(own, fields::record("", [("pod", fields::named("PodTemplateSpec"))]));
    if kind == WORKLOAD {
        of_kinds(fields::kinds().filter(|kind| kinds::template_path(kind).is_some()))
    } else if !fields::is_kind(kind) {
        with_pod(fields::union(fields::named("Object"), fields::map_of(Shape::Unknown)))
    } else if kinds::template_path(kind).is_some() {
        with_pod(fields::named(kind))
    } else {
        fields::named(kind)
    }
}

/// No kind at all stands for any.
fn of_kinds<'a>(kinds: impl Iterator<Item = &'a str>) -> Shape {
    let all: Vec<&str> = kinds.collect();
    // What one kind has under `spec` says nothing of a custom one's.
    match all.iter().all(|kind| *kind == WORKLOAD || fields::is_kind(kind)) {
        true => all.into_iter().map(of_kind).reduce(fields::union).unwrap_or_else(|| of_kind("")),
        false => of_kind(""),
    }
}

fn given(name: Given, rule: &Rule, object: &Shape) -> Shape {
    let by_kind = |value: fn(Shape) -> Shape| {
        let known = rule.looks_up.iter().map(|kind| (kind.as_str(), fields::map_of(value(of_kind(kind)))));
        fields::union(fields::record("", known), fields::map_of(Shape::Unknown))
    };
    match name {
        Given::Object | Given::Written | Given::OldObject | Given::OldWritten => object.clone(),
        Given::Pod => fields::named("PodTemplateSpec"),
        Given::Container | Given::OldContainer => fields::named("Container"),
        Given::Objects | Given::OldObjects => by_kind(|it| it),
        Given::Everywhere => by_kind(Shape::list),
        Given::NamespaceObject => fields::named("Namespace"),
        Given::Selected => Shape::list(of_kind(WORKLOAD)),
        Given::SelectedBy => Shape::list(of_kinds(SELECTING.into_iter())),
        Given::Labelled => fields::map_of(Shape::list(of_kind(WORKLOAD))),
        Given::ScaledBy => fields::map_of(Shape::list(of_kind(""))),
        Given::ReadBy => {
            Shape::list(fields::record("a reader", ["kind", "name", "key"].map(|it| (it, Shape::TEXT))))
        }
        Given::Source => fields::named("Source"),
        Given::Version => fields::named("Version"),
        Given::Vars => {
            fields::record("`vars`", rule.vars.iter().map(|(name, it)| (name.as_str(), Shape::of(it))))
        }
        Given::Index => Shape::NUMBER,
        Given::Item => Shape::Unknown,
    }
}

/// As far as the path is written out, and then into the `value` that a patch puts there.
fn follow(object: &Shape, path: &Text, value: &Json) -> Result<(), (String, String)> {
    let roots = Roots::new(Some(&["pod"]), Some(("containers", 0)));
    let text = path.value.fill(&mut |_| Ok(Value::from(HOLE))).unwrap_or_default();
    let parts = match roots.resolve(&text) {
        Err(message) if !text.contains(HOLE) => {
            return Err((message, "write it as `pod.spec.volumes[0]`".into()));
        }
        Err(_) => return Ok(()),
        Ok(parts) => parts,
    };
    into(&parts.iter().try_fold(object.clone(), |shape, part| step(&shape, part))?, value)
}

fn step(shape: &Shape, part: &Part) -> Result<Shape, (String, String)> {
    if matches!(part, Part::Key(key) if key.contains(HOLE)) {
        Ok(Shape::Unknown)
    } else {
        fields::step(shape, part)
    }
}

fn into(shape: &Shape, value: &Json) -> Result<(), (String, String)> {
    match value {
        Json::Array(items) => items.iter().try_for_each(|it| into(&step(shape, &Part::Index(0))?, it)),
        Json::Object(map) => {
            map.iter().try_for_each(|(key, it)| into(&step(shape, &Part::Key(key.clone()))?, it))
        }
        _ => Ok(()),
    }
}
