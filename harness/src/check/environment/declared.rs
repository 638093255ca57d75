//! An environment of `kubelore.toml`: all that its paths hold.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::Environment;
use crate::check::input::{Home, Input, Manifest, Rendered};
use crate::check::project::{Declared, Existing};
use crate::model::{Problem, VersionRequest};
use crate::object::Identity;

/// Takes the objects out of the input. What Flux or Argo CD deploys from there is an environment of its own,
/// which sees the others.
pub fn declared(
    name: &str,
    declared: &Declared,
    input: &mut Input,
    version: VersionRequest,
) -> Vec<Environment> {
    let is_apart = |it: &Rendered| it.is_deployed || it.homes.is_empty();
    let (apart, parts): (Vec<Rendered>, Vec<Rendered>) = input.rendered.drain(..).partition(is_apart);
    let manifests = input.manifests.drain(..).chain(parts.into_iter().flat_map(|it| it.manifests)).collect();
    let own = Environment { homes: vec![Home::default()], ..Environment::new("", manifests, version) };
    input.problems.extend(contradictions(name, &own.manifests));
    let mut all: Vec<Environment> =
        [own].into_iter().chain(apart.into_iter().map(|it| Environment::of(it, version))).collect();
    all.retain(|it| !it.manifests.is_empty());
    let deployed: HashSet<String> =
        all.iter().filter(|it| it.is_deployed).map(|it| it.name.clone()).collect();
    let each = all
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.manifests.iter().map(move |it| (it.identity().namespace, (at, it.clone()))));
    let by_namespace = each.filter(|_| all.len() > 1).into_group_map();
    for (own, it) in all.iter_mut().enumerate() {
        let namespaces =
            it.manifests.iter().map(|it| it.identity().namespace).chain([String::new()]).unique();
        let others = namespaces.filter_map(|it| by_namespace.get(&it)).flatten().filter(|(at, _)| *at != own);
        it.seen.extend(others.map(|(_, it)| it.clone()));
        it.name = if deployed.contains(&it.name) { format!("{name}: {}", it.name) } else { name.into() };
        it.homes.iter_mut().for_each(|home| home.declared = Some(name.into()));
        let namespace = declared.namespace.as_deref().map(Arc::from).or(it.manifests[0].namespace.clone());
        it.seen.splice(..0, declared.exists.iter().map(|it| assumed(it, namespace.clone())));
    }
    all
}

fn contradictions(name: &str, all: &[Manifest]) -> Vec<Problem> {
    let mut first: HashMap<Identity, &Manifest> = HashMap::new();
    let named = all.iter().filter(|it| it.json["metadata"]["name"].is_string());
    let each = named.filter_map(|own| {
        let other = *first.entry(own.identity()).or_insert(own);
        (other.json != own.json).then(|| {
            let Identity { kind, name: object, .. } = own.identity();
            let (first, second) = (other.place(), own.place());
            Problem::new(format!(
                "the environment `{name}` has two different {kind} {object}: {first} and {second}"
            ))
            .help("leave one out of its `paths`, or exclude it".to_owned())
        })
    });
    each.collect()
}

fn assumed(Existing { kind, namespace: own, name }: &Existing, namespace: Option<Arc<str>>) -> Manifest {
    let (kind, version) =
        kind.split_once('.').map_or((&**kind, "v1".into()), |(kind, group)| (kind, format!("{group}/v1")));
    let metadata = json!({"name": name, "namespace": own});
    let json = json!({"apiVersion": version, "kind": kind, "metadata": metadata, "isAssumed": true});
    Manifest { json: Arc::new(json), namespace, ..Manifest::default() }
}
