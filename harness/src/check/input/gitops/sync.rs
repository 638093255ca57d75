//! A Flux Kustomization.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::job::{Asking, Job, Work};
use crate::check::input::helm::CHART;
use crate::check::input::kustomize::{Build, Kustomization, Variables};
use crate::check::input::open;
use crate::object::{as_text, entries, items, word};
use crate::spec::{is_yaml, shortened};

/// Err says why it is not judged.
pub fn plan(asking: Asking, job: &mut Job) -> Result<(), String> {
    let spec = &asking.holder.manifest.json["spec"];
    let path = word(&spec["path"]).trim_start_matches('/');
    let (source, path) = match spec["sourceRef"]["kind"] == "ExternalArtifact" {
        true => copied(asking, &spec["sourceRef"], path, job)?,
        false => (&spec["sourceRef"], path.to_owned()),
    };
    let folder = root(asking, source, &path, job)?.join(path);
    let mut changes = json!({});
    for (own, key) in
        [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")]
    {
        changes[key] = spec[own].clone();
    }
    (changes["patches"], changes["images"]) = (patches(spec), spec["images"].clone());
    let mut metadata =
        if spec["commonMetadata"].is_object() { spec["commonMetadata"].clone() } else { json!({}) };
    if spec["force"] == true {
        let at = crate::check::path::keys(&["annotations", "kustomize.toolkit.fluxcd.io/force"]);
        crate::check::path::set(&mut metadata, &at, "enabled".into());
    }
    let components = items(&spec["components"]).iter().map(|it| folder.join(word(it)));
    let build = Build {
        resources: resources(&folder, asking),
        components: components.filter(|it| it.exists() || spec["ignoreMissingComponents"] != true).collect(),
        changes: crate::check::defaults::without_nulls(&changes),
        metadata,
        variables: variables(asking, &spec["postBuild"], job),
        namespace: asking.reading.namespace.clone(),
        holder: Some(asking.holder.manifest.clone()),
        fetches: asking.reading.fetches,
        folder,
    };
    job.works.extend((!build.resources.is_empty()).then_some(Work::Build(build)));
    Ok(())
}

/// Of the repository that a `sourceRef` names, if that is this one and has the `path`.
pub fn root(asking: Asking, source: &Json, path: &str, job: &mut Job) -> Result<PathBuf, String> {
    let (kind, name) = (word(&source["kind"]), word(&source["name"]));
    // Flux's own source is the repository that it was set up from, by whatever way that reaches the cluster.
    let is_own = name == "flux-system";
    if kind != "GitRepository" && !is_own {
        return Err(format!("its source is the {kind} {name}"));
    }
    let found = asking.objects.find(source, asking.holder).filter(|_| !is_own);
    job.waits |= found.is_none() && !is_own;
    asking.repositories.root(
        found.and_then(|it| it.json["spec"]["url"].as_str()),
        path,
        asking.holder.manifest,
    )
}

/// The source and the path there from which an ArtifactGenerator copies this `path` of an artifact.
fn copied<'a>(
    asking: Asking<'a>,
    artifact: &Json,
    path: &str,
    job: &mut Job,
) -> Result<(&'a Json, String), String> {
    let reference =
        json!({"kind": "ArtifactGenerator", "name": artifact["name"], "namespace": artifact["namespace"]});
    let generator = asking.objects.find(&reference, asking.holder);
    job.waits |= generator.is_none();
    let copy = generator.and_then(|generator| {
        let spec = &generator.json["spec"];
        let own = items(&spec["artifacts"]).iter().find(|it| it["name"] == artifact["name"])?;
        let path = PathBuf::from(shortened(Path::new(path)));
        let each = items(&own["copy"]).iter().filter_map(|it| {
            let rest = path.strip_prefix(word(&it["to"]).strip_prefix("@artifact/")?).ok()?;
            let (alias, folder) = word(&it["from"]).strip_prefix('@')?.strip_suffix("**")?.split_once('/')?;
            Some((
                items(&spec["sources"]).iter().find(|it| it["alias"] == alias)?,
                shortened(&Path::new(folder).join(rest)),
            ))
        });
        each.exactly_one().ok()
    });
    copy.ok_or_else(|| {
        format!("its path in the ExternalArtifact {} is no copy of one folder here", word(&artifact["name"]))
    })
}

/// Also those that are written in the ways of Flux's earlier versions.
pub fn patches(spec: &Json) -> Json {
    let merged = items(&spec["patchesStrategicMerge"]).iter().map(|it| json!({"patch": it.to_string()}));
    let listed = items(&spec["patchesJson6902"]).iter();
    let listed = listed.map(|it| json!({"patch": it["patch"].to_string(), "target": it["target"]}));
    items(&spec["patches"]).iter().cloned().chain(merged).chain(listed).collect()
}

/// Where there is no kustomization, Flux writes one of all that it finds.
fn resources(folder: &Path, asking: Asking) -> Vec<PathBuf> {
    if Kustomization::of(folder).is_some() {
        return vec![folder.into()];
    }
    let (excluded, is_named) = (&asking.reading.excluded, asking.reading.excluded.has(&folder.join("any")));
    let is_whole = |it: &Path| Kustomization::of(it).is_some() || it.join(CHART).is_file();
    let mut walk = WalkBuilder::new(folder);
    walk.ignore(false).git_global(false).git_exclude(false).add_custom_ignore_filename(".sourceignore");
    walk.sort_by_file_name(Ord::cmp)
        .filter_entry(move |it| it.depth() == 1 || !it.path().parent().is_some_and(is_whole));
    let is_object =
        |it: &Path| is_yaml(it) && it.is_file() && open(it).is_ok_and(|it| it.contains("apiVersion"));
    let all = walk.build().flatten().map(DirEntry::into_path).filter(|it| is_named || !excluded.has(it));
    all.filter(|it| Kustomization::of(it).is_some() || is_object(it)).collect()
}

fn variables(asking: Asking, post_build: &Json, job: &mut Job) -> Variables {
    let mut variables = Variables::default();
    for reference in items(&post_build["substituteFrom"]) {
        let Some(source) = asking.objects.find(reference, asking.holder) else {
            (job.waits, variables.has_more) = (true, true);
            continue;
        };
        for (name, value) in source.data() {
            value.iter().filter(|_| source.unmasked.is_some()).for_each(|it| {
                job.hidden.learn(it);
                job.hidden.learn(&it.replace('\n', ""))
            });
            variables.values.insert(name, value);
        }
    }
    variables
        .values
        .extend(entries(&post_build["substitute"]).map(|(name, it)| (name.clone(), Some(as_text(it)))));
    for value in variables.values.values_mut().flatten() {
        *value = value.replace('\n', "");
    }
    variables
}
