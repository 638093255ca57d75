//! Leads each object that kustomize has built back to the file that it came from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::check::input::files::{open, yaml};
use crate::check::input::{Manifest, documents};
use crate::object::{self, word};

/// The objects of one file, by their kind and name.
type Written = HashMap<String, HashMap<String, Vec<Manifest>>>;

/// `locate` turns the path of kustomize's note into the file as it is shown.
pub fn lead_back(built: &mut [Manifest], locate: impl Fn(&Path) -> Option<String>) {
    let mut files: HashMap<PathBuf, Option<(String, Written)>> = HashMap::new();
    for manifest in built {
        let origin = take_origin(manifest);
        let path = origin["path"].as_str().or(origin["configuredIn"].as_str());
        let Some(path) = path.filter(|_| origin["repo"].is_null()) else { continue };
        let read = || locate(Path::new(path)).map(|file| (file.clone(), written(file)));
        if let Some((file, written)) = files.entry(path.into()).or_insert_with(read) {
            manifest.file.clone_from(file);
            adopt(manifest, written);
        }
    }
}

fn written(file: String) -> Written {
    let text = open(Path::new(&file)).unwrap_or_default();
    let mut all = Written::new();
    for it in documents(&text, &Manifest { file, ..Manifest::default() }, None, &mut Vec::new()) {
        let of_kind = all.entry(word(&it.json["kind"]).to_owned()).or_default();
        of_kind.entry(object::name(&it.json)).or_default().push(it);
    }
    all
}

fn take_origin(manifest: &mut Manifest) -> Json {
    let json = Arc::make_mut(&mut manifest.json);
    let annotations = json.pointer_mut("/metadata/annotations").and_then(Json::as_object_mut);
    let origin = annotations.and_then(|it| it.shift_remove("config.kubernetes.io/origin"));
    origin.and_then(|it| yaml(word(&it))).unwrap_or_default()
}

/// Gives a built object the lines and the comments of that which it was made from. Its name may have grown.
fn adopt(built: &mut Manifest, written: &Written) {
    let Some(of_kind) = written.get(word(&built.json["kind"])) else { return };
    let name = object::name(&built.json);
    let cuts: Vec<usize> = name.char_indices().map(|(at, _)| at).chain([name.len()]).collect();
    let parts =
        (1..cuts.len()).rev().flat_map(|length| cuts.windows(length + 1).map(move |it| it[0]..it[length]));
    let only = || of_kind.values().exactly_one().ok();
    let Some(namesakes) = only().or_else(|| parts.into_iter().find_map(|it| of_kind.get(&name[it]))) else {
        return;
    };
    let in_namespace =
        |it: &&Manifest| it.json["metadata"]["namespace"] == built.json["metadata"]["namespace"];
    let origin = namesakes.iter().find(in_namespace).unwrap_or(&namesakes[0]);
    built.text = origin.text.clone();
    built.silences =
        origin.silences.iter().chain(&built.silences).unique_by(|it| &it.text).cloned().collect();
}
