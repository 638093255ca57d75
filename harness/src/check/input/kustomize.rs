//! Kustomizations, through the real kustomize or kubectl.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::complaint::Given;
use super::files::{open, real};
use super::{Input, Literals, Manifest, Origin, documents};
use crate::host::process::{Exec, Output};
use crate::model::Problem;
use crate::object::{self, entries, items, listed, word};
use crate::spec::shortened;

pub const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub struct Kustomization {
    /// Its own file, and each file and folder that it names.
    pub uses: Vec<PathBuf>,
    /// It cannot be built by itself.
    pub is_component: bool,
}

fn file(folder: &Path) -> Option<PathBuf> {
    NAMES.iter().map(|name| folder.join(name)).find(|it| it.is_file())
}

impl Kustomization {
    pub fn of(folder: &Path) -> Option<Self> {
        fn texts(json: &Json) -> Vec<&str> {
            match json {
                // A generator's file may be `KEY=PATH`.
                Json::String(text) => text.rsplit('=').take(1).collect(),
                Json::Object(map) => map.values().flat_map(texts).collect(),
                list => items(list).iter().flat_map(texts).collect(),
            }
        }
        let own = file(folder)?;
        // If it is broken, kustomize will say how.
        let json: Json =
            open(&own).ok().and_then(|text| serde_saphyr::from_str(&text).ok()).unwrap_or_default();
        let named = texts(&json).into_iter().filter_map(|text| folder.join(text).canonicalize().ok());
        let uses: Vec<PathBuf> = named.filter(|it| *it != real(folder)).chain([real(&own)]).collect();
        Some(Self { uses, is_component: json["kind"] == "Component" })
    }
}

pub async fn read(folder: &Path, blank: Manifest, input: &mut Input) {
    let (way, output) = match build(folder).await {
        Ok(built) => built,
        Err(error) => {
            return input.failures.push(Problem::new(format!("cannot build {}: {error:#}", blank.file)));
        }
    };
    if output.code() != Some(0) {
        let said = output.stderr.replace(&*way.to_string_lossy(), &blank.file);
        let said = given(folder).clear(&said, &Literals::default());
        return input.problems.push(Problem::new(format!("kustomize cannot build {}:{said}", blank.file)));
    }
    let own = file(folder).map(|it| shortened(&it)).unwrap_or_default();
    let blank = Manifest { from: Origin::Kustomize, file: own, ..blank };
    let mut files: HashMap<String, Vec<Manifest>> = HashMap::new();
    let (here, folder_itself) = (real(Path::new(".")), real(folder));
    for mut manifest in documents(&output.stdout, &blank, None, &mut input.problems) {
        let origin = take_origin(&mut manifest);
        let path = origin["path"].as_str().or(origin["configuredIn"].as_str());
        if let Some(path) = path.filter(|_| origin["repo"].is_null()) {
            // `way` and the origin both climb to the root first.
            let path = real(&Path::new("/").join(path));
            let inside = path.strip_prefix(&folder_itself).ok().map(|it| folder.join(it));
            manifest.file =
                shortened(&inside.unwrap_or_else(|| path.strip_prefix(&here).unwrap_or(&path).into()));
            let written = files.entry(manifest.file.clone()).or_insert_with(|| {
                let blank = Manifest { file: manifest.file.clone(), ..Manifest::default() };
                documents(&open(&path).unwrap_or_default(), &blank, None, &mut Vec::new())
            });
            adopt(&mut manifest, written);
        }
        input.manifests.push(manifest);
    }
}

/// The values in each file that the kustomization leads to.
fn given(folder: &Path) -> Given {
    let (mut given, mut seen): (Given, HashSet<PathBuf>) = Default::default();
    let mut left = vec![real(folder)];
    while let Some(path) = left.pop() {
        if !seen.insert(path.clone()) {
            continue;
        }
        left.extend(Kustomization::of(&path).into_iter().flat_map(|it| it.uses));
        if let Some(text) = path.is_file().then(|| open(&path).ok()).flatten() {
            given.learn_file(&text, learn_values);
        }
    }
    given
}

/// Not names, kinds and paths, by which kustomize says where the cause is.
fn learn_values(values: &mut Literals, json: &Json) {
    const HOLDERS: &str =
        "annotations args binaryData command commonAnnotations data literals stringData value valuesInline";
    items(json).iter().for_each(|it| learn_values(values, it));
    for (key, inside) in entries(json) {
        if listed(HOLDERS, key) {
            values.learn_all(inside);
        } else if key == "files" || key == "envs" {
            // What follows `KEY=` should be a path, and may be the value itself.
            let paths = items(inside).iter().filter_map(|it| word(it).split_once('='));
            paths.for_each(|(_, path)| values.learn(path));
            items(inside).iter().filter(|it| it.is_object()).for_each(|it| values.learn_all(it));
        } else {
            learn_values(values, inside);
        }
    }
    // A patch may be written in the kustomization, as text.
    if let Some(patch) =
        json.as_str().filter(|it| it.contains(':')).and_then(|it| serde_saphyr::from_str::<Json>(it).ok())
        && !patch.is_string()
    {
        learn_values(values, &patch);
    }
}

/// Builds it from a kustomization of our own, which asks for each object's origin. Returns the way from that to it.
async fn build(folder: &Path) -> Result<(PathBuf, Output)> {
    let program = (which::which("kustomize").map(|it| Exec::new(it).arg("build")))
        .or_else(|_| which::which("kubectl").map(|it| Exec::new(it).arg("kustomize")))
        .ok()
        .context("it is a kustomization, and neither kustomize nor kubectl is on the PATH")?;
    let outer = tempfile::tempdir()?;
    // kustomize refuses an absolute path.
    let up = real(outer.path()).components().skip(1).map(|_| Component::ParentDir).collect::<PathBuf>();
    let way = up.join(real(folder).components().skip(1).collect::<PathBuf>());
    let text = json!({"resources": [way.to_string_lossy()], "buildMetadata": ["originAnnotations"]});
    std::fs::write(outer.path().join(NAMES[0]), text.to_string())?;
    Ok((way, program.arg(outer.path()).ended().await?))
}

fn take_origin(manifest: &mut Manifest) -> Json {
    let json = std::sync::Arc::make_mut(&mut manifest.json);
    let annotations = json.pointer_mut("/metadata/annotations").and_then(Json::as_object_mut);
    let origin = annotations.and_then(|it| it.shift_remove("config.kubernetes.io/origin"));
    origin.and_then(|it| serde_saphyr::from_str(word(&it)).ok()).unwrap_or_default()
}

/// Gives a built object the lines and the comments of that which it was made from. Its name may have grown.
fn adopt(built: &mut Manifest, written: &[Manifest]) {
    let name = object::name(&built.json);
    let alike = written
        .iter()
        .filter(|it| it.json["kind"] == built.json["kind"] && name.contains(&object::name(&it.json)));
    let Some(origin) = alike.max_by_key(|it| object::name(&it.json).len()) else { return };
    built.text = origin.text.clone();
    built.silences =
        origin.silences.iter().chain(&built.silences).unique_by(|it| &it.text).cloned().collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_taken_for_a_path_or_a_key_is_hidden() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(NAMES[0]), "secretGenerator: [{name: a, files: [pin=c4n-x]}]")
            .unwrap();
        let said = "file sources: [pin=c4n-x]: lstat /app/c4n-x; a illegally repeats the key `c4n/Ab+c`";
        assert_eq!(
            given(dir.path()).clear(said, &Literals::default()).trim(),
            "file sources: [pin=[hidden]]: lstat /app/[hidden]; a illegally repeats the key `[hidden]`"
        );
    }
}
