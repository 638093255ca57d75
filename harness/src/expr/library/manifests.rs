//! What rules ask of manifests. Kubernetes' CEL has none of these.

use std::borrow::Cow;

use cel::ExecutionError;
use cel::common::types::{CelList, CelString, Kind};
use cel::common::value::{CowVal, Val};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::Entry;
use super::call::Call;
use super::conversion::{as_json, to_json};
use crate::expr::outcome::{CelResult, Outcome, result};
use crate::object::selector::Selector;
use crate::object::{as_text, entries, items, listed, pod, policy, word};

pub(super) const ENTRIES: &[Entry] = &[
    entry!("selects(selector, labels)", |call| {
        result(Selector::new(&*map(call, 0)?).matches(&*map(call, 1)?))
    }),
    entry!("unmet(selector, labels)", |call| {
        result(Selector::new(&*map(call, 0)?).unmet(&*map(call, 1)?).sorted().dedup().collect::<Json>())
    }),
    entry!("selectorKeys(selector)", |call| {
        result(Selector::new(&*map(call, 0)?).keys().sorted().dedup().collect::<Json>())
    }),
    entry!("roundUp(amount, replicas)", |call| share(call, 99)),
    entry!("roundDown(amount, replicas)", |call| share(call, 0)),
    entry!("containers(pod)", |call| containers(call)),
    entry!("jobSpec(object)", |call| {
        let spec = at(call.any(0), "spec.jobTemplate.spec").or_else(|| at(call.any(0), "spec"));
        spec.map(CowVal::Owned).ok_or_else(|| ExecutionError::no_such_key("spec"))
    }),
    entry!("image(container)", |call| result(pod::image(word(&of_container(call, 0, "image")?)))),
    entry!("commandLine(container)", |call| {
        let lists = [of_container(call, 0, "command")?, part(call, 0, "args")?];
        result(lists.iter().flat_map(items).map(as_text).collect::<Json>())
    }),
    entry!("securityContext(pod, container)", |call| {
        let (shared, own) =
            (part(call, 0, "spec.securityContext")?, of_container(call, 1, "securityContext")?);
        result(pod::security_context(&shared, &own))
    }),
    entry!("envSources(container)", |call| {
        result(pod::env_sources(&of_container(call, 0, "envFrom")?, &part(call, 0, "env")?).collect::<Json>())
    }),
    entry!("envFrom(container, configMaps, secrets)", |call| env_from(call)),
    entry!("podSecurity(pod, container, level, minor)", |call| {
        let level = call.text(2)?;
        if !listed("privileged baseline restricted", level) {
            return Err(call.refuse("takes the level privileged, baseline or restricted"));
        }
        result(policy::pod_security(
            &map(call, 0)?["spec"],
            &as_json(container(call, 1)?),
            level,
            call.int(3)?,
        ))
    }),
    entry!("quotaCovers(quota, pod)", |call| {
        result(policy::quota_covers(&part(call, 0, "spec")?, &part(call, 1, "spec")?))
    }),
    entry!("ruleCovers(rule, verb, group, resource)", |call| {
        result(policy::rule_covers(&*map(call, 0)?, call.text(1)?, call.text(2)?, call.text(3)?))
    }),
    entry!("isRecreated(object)", |call| {
        result(policy::is_recreated(&part(call, 0, "metadata.annotations")?))
    }),
    entry!("isReloaded(workload)", |call| {
        let both = [part(call, 0, "metadata.annotations")?, part(call, 0, "pod.metadata.annotations")?];
        result(both.iter().any(policy::is_reloaded))
    }),
    entry!("changedSchemas(path, now, before, depth)", |call| {
        result(changed_schemas(call.text(0)?, &*map(call, 1)?, &*map(call, 2)?, call.int(3)?))
    }),
    entry!("merged(map, other)", |call| {
        let both = [map(call, 0)?, map(call, 1)?];
        result(both.iter().flat_map(|it| entries(it)).map(|(key, it)| (key, it.clone())).collect::<Json>())
    }),
];

/// An argument that must be a map. Of null a field is absent, as it is for `.`.
fn checked<'a, 'v>(call: &Call<'a, '_, 'v>, index: usize) -> CelResult<&'a (dyn Val + 'v)> {
    match call.any(index).get_type().kind() {
        Kind::Map => Ok(call.any(index)),
        Kind::NullType => Err(ExecutionError::no_such_key(call.signature.name())),
        _ => Err(call.wrong_types()),
    }
}

fn map<'a>(call: &Call<'a, '_, '_>, index: usize) -> CelResult<Cow<'a, Json>> {
    checked(call, index).map(as_json)
}

fn at<'v>(value: &(dyn Val + 'v), path: &str) -> Option<Box<dyn Val + 'v>> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    let field = value.as_indexer()?.get(&CelString::from(key)).ok()?;
    if rest.is_empty() { Some(field.into_owned()) } else { at(field.as_ref(), rest) }
}

/// Only this part of an argument is converted. It is null if it is absent.
fn part(call: &Call, index: usize, path: &str) -> CelResult<Json> {
    Ok(at(checked(call, index)?, path).map(|it| to_json(it.as_ref())).unwrap_or_default())
}

/// Given a pod, a function would only find all fields absent.
fn container<'a, 'v>(call: &Call<'a, '_, 'v>, index: usize) -> CelResult<&'a (dyn Val + 'v)> {
    let given = checked(call, index)?;
    at(given, "spec").map_or(Ok(given), |_| Err(call.refuse("takes a container, and was given a pod")))
}

fn of_container(call: &Call, index: usize, path: &str) -> CelResult<Json> {
    container(call, index).and_then(|_| part(call, index, path))
}

fn containers<'b, 'v>(call: &Call<'_, 'b, 'v>) -> Outcome<'b, 'v> {
    let pod = checked(call, 0)?;
    let own = at(pod, "spec.containers").ok_or_else(|| call.refuse("takes a pod, or a pod template"))?;
    let mut all: Vec<Box<dyn Val + 'v>> = Vec::new();
    for list in [own].into_iter().chain(at(pod, "spec.initContainers")) {
        all.extend_from_slice(list.downcast_ref::<CelList>().ok_or_else(|| call.wrong_types())?.inner());
    }
    Ok(CowVal::owned(CelList::from(all)))
}

/// `carry` is added to the hundredths before they are cut off.
fn share<'b, 'v>(call: &Call, carry: i64) -> Outcome<'b, 'v> {
    let replicas = call.int(1)?;
    let of_percent = |text: &str| {
        let percent = text.strip_suffix('%').and_then(|it| it.parse::<i64>().ok());
        let hundredths = percent.and_then(|it| it.checked_mul(replicas)?.checked_add(carry));
        hundredths.map(|it| it / 100).ok_or("takes a whole number, or a percentage such as 25%")
    };
    result(call.int(0).or_else(|_| call.parsed(0, of_percent))?)
}

fn env_from<'b, 'v>(call: &Call) -> Outcome<'b, 'v> {
    let (mut names, mut is_whole) = (Vec::new(), true);
    for source in pod::env_sources(&of_container(call, 0, "envFrom")?, &Json::Null) {
        let all = checked(call, if source["kind"] == "ConfigMap" { 1 } else { 2 })?;
        let found = all.as_indexer().and_then(|it| it.get(&CelString::from(word(&source["name"]))).ok());
        // It only stands for one that exists, whose keys are not known.
        let found =
            found.filter(|it| at(it.as_ref(), "isAssumed").is_none_or(|it| to_json(it.as_ref()) != true));
        is_whole &= found.is_some();
        for field in ["data", "stringData"] {
            let data = found.as_ref().and_then(|it| at(it.as_ref(), field)).map(|it| to_json(it.as_ref()));
            let keys = data.iter().flat_map(entries);
            names.extend(keys.map(|(key, _)| format!("{}{key}", word(&source["prefix"]))));
        }
    }
    result(json!({"names": names, "isWhole": is_whole}))
}

fn changed_schemas(path: &str, now: &Json, before: &Json, depth: i64) -> Vec<Json> {
    if now == before || before.is_null() || depth < 0 {
        return Vec::new();
    }
    let below = entries(&now["properties"]).flat_map(|(key, now)| {
        changed_schemas(&format!("{path}.{key}"), now, &before["properties"][key], depth - 1)
    });
    [json!({"path": path, "now": now, "before": before})].into_iter().chain(below).collect()
}
