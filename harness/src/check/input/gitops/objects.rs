//! The objects that a Flux Kustomization, a HelmRelease or an Application refers to.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::check::input::files::parent;
use crate::check::input::{Input, Manifest, Rendered};
use crate::object::{self, as_text, items, word};

const KINDS: [&str; 8] = [
    "ConfigMap",
    "Secret",
    "GitRepository",
    "HelmRepository",
    "OCIRepository",
    "Bucket",
    "HelmChart",
    "ArtifactGenerator",
];

pub struct Objects<'a> {
    /// By kind and name.
    all: HashMap<(&'a str, String), Vec<Placed<'a>>>,
    /// For each root, the kinds and names of what deploys others from it. Two that share one are two clusters.
    holders: HashMap<&'a Path, HashSet<(&'a str, String)>>,
}

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub manifest: &'a Manifest,
    /// The index of its `Rendered`.
    pub within: Option<usize>,
    /// As of a `Rendered`. For what is not deployed, its kustomization's folder or its file's.
    pub root: &'a Path,
}

pub fn placed(input: &Input) -> impl Iterator<Item = Placed<'_>> {
    let rendered = input.rendered.iter().enumerate().map(|(at, it)| (Some(at), &it.manifests));
    let all = [(None, &input.manifests)].into_iter().chain(rendered);
    all.flat_map(move |(within, all)| {
        all.iter().map(move |manifest| {
            let root: &Path = match within.map(|at| &input.rendered[at]) {
                Some(own) if own.is_deployed => &own.root,
                own => parent(Path::new(&**home_file(own, manifest))),
            };
            Placed { manifest, within, root }
        })
    })
}

/// That of the environment which it is `within`, or else its own.
pub fn home_file<'a>(within: Option<&'a Rendered>, manifest: &'a Manifest) -> &'a Arc<str> {
    within.and_then(|it| it.homes.first()).map_or(&manifest.home, |it| &it.file)
}

pub fn namespace(manifest: &Manifest) -> Option<&str> {
    manifest.json["metadata"]["namespace"].as_str().or(manifest.namespace.as_deref())
}

impl<'a> Objects<'a> {
    pub fn of(input: &'a Input) -> Self {
        let wanted = placed(input).filter(|it| KINDS.contains(&word(&it.manifest.json["kind"])));
        let named = wanted.flat_map(|it| {
            let json = &it.manifest.json;
            // An ArtifactGenerator is asked for by the names of what it makes.
            let made = items(&json["spec"]["artifacts"]).iter().map(|it| as_text(&it["name"]));
            made.chain([object::name(json)]).map(move |name| ((word(&json["kind"]), name), it))
        });
        let mut holders: HashMap<&Path, HashSet<(&str, String)>> = HashMap::new();
        for Placed { manifest, root, .. } in placed(input) {
            let kind = word(&manifest.json["kind"]);
            if kind == "Kustomization" || kind == "Application" {
                holders.entry(root).or_default().insert((kind, object::name(&manifest.json)));
            }
        }
        Self { all: named.into_group_map(), holders }
    }

    /// That which is deployed with `from`, or else written nearest to it. None if several that differ are as near.
    pub fn find(&self, reference: &Json, from: Placed) -> Option<&'a Manifest> {
        let wanted = reference["namespace"].as_str().or(namespace(from.manifest));
        let named = self
            .all
            .get(&(*KINDS.iter().find(|it| reference["kind"] == **it)?, as_text(&reference["name"])))?;
        let fitting =
            named.iter().filter(|it| namespace(it.manifest).zip(wanted).is_none_or(|(own, it)| own == it));
        let is_rival = |root: &Path| {
            let both = self.holders.get(root).zip(self.holders.get(from.root));
            !root.starts_with(from.root)
                && !from.root.starts_with(root)
                && both.is_some_and(|(a, b)| !a.is_disjoint(b))
        };
        // Another cluster's is none of this one's, also as it stands in its file.
        let theirs: HashSet<&str> =
            named.iter().filter(|it| is_rival(it.root)).map(|it| &*it.manifest.file).collect();
        let fitting = fitting.filter(|it| it.root == from.root || !theirs.contains(&*it.manifest.file));
        let nearness = |it: &&Placed| {
            let folders = Path::new(&it.manifest.file).iter().zip(Path::new(&from.manifest.file));
            let is_beside = it.within.is_some() && it.within == from.within;
            (
                is_beside,
                it.root == from.root,
                folders.take_while(|(own, other)| own == other).count(),
                namespace(it.manifest) == wanted,
            )
        };
        let nearest = fitting.max_set_by_key(nearness);
        let content = |it: &&Placed<'a>| ["data", "dataDigest", "spec"].map(|key| &it.manifest.json[key]);
        nearest.iter().map(content).all_equal().then(|| Some(nearest.first()?.manifest))?
    }
}
