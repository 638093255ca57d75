//! The changes that a kustomization asks for, in the order in which kustomize makes them.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::change::{Action, Change, images, name_and_version};
use super::object::{Object, Target};
use crate::check::input::open;
use crate::check::trace::sheet::{Scope, Sheets, parse};
use crate::check::trace::site::{Site, Source};
use crate::object::{items, word};

#[derive(Default)]
pub struct Stage {
    pub changes: Vec<Change>,
    /// The index of each change, by the one name that it is for.
    by_name: HashMap<Option<String>, Vec<usize>>,
    has_images: bool,
}

/// A kustomization, or the part of another object that has the same keys.
pub struct Reader<'a> {
    pub json: &'a Json,
    pub site: Site,
    /// A path in it, as that file is shown.
    pub file: &'a dyn Fn(&str) -> String,
    pub sheets: &'a mut Sheets,
}

impl Stage {
    fn new(changes: Vec<Change>) -> Self {
        let name = |it: &Change| it.only_name().map(str::to_owned);
        let has_images = changes.iter().any(|it| matches!(it.action, Action::Image));
        Self {
            has_images,
            by_name: changes.iter().enumerate().map(|(at, it)| (name(it), at)).into_group_map(),
            changes,
        }
    }

    pub fn apply(&self, object: &mut Object) {
        let mut from: usize = 0;
        // Each change may give it another name.
        loop {
            let images = if self.has_images { images(&mut object.node, false) } else { Vec::new() };
            let images = images.iter().map(|it| name_and_version(word(&it.json())).0.to_owned());
            let names = object.names.iter().map(|it| it.0.clone()).chain(images).map(Some).chain([None]);
            let lists = names.filter_map(|it| self.by_name.get(&it));
            let Some(&next) = lists.filter_map(|all| all.get(all.partition_point(|at| *at < from))).min()
            else {
                return;
            };
            self.changes[next].apply(object);
            from = next + 1;
        }
    }
}

impl<'a> Reader<'a> {
    fn listed(&self, key: &str) -> Vec<(&'a Json, Site)> {
        let site = self.site.key(key);
        items(&self.json[key])
            .iter()
            .filter(|it| !it.is_null())
            .enumerate()
            .map(|(at, it)| (it, site.item(at)))
            .collect()
    }

    pub fn transformers(&mut self) -> Stage {
        let for_all = |action, json: &Json, site| Change { target: None, action, json: json.clone(), site };
        let mut all: Vec<Change> = Vec::new();
        for (entry, site) in [self.listed("patchesStrategicMerge"), self.listed("patches")].concat() {
            all.extend(self.patches(entry, &site));
        }
        let single = |(key, action): (&str, Action)| {
            self.json
                .get(key)
                .filter(|it| !it.is_null() && *it != "")
                .map(|it| for_all(action, it, self.site.key(key)))
        };
        let names = [
            ("namespace", Action::Namespace),
            ("namePrefix", Action::Prefix),
            ("nameSuffix", Action::Suffix),
        ];
        all.extend(names.into_iter().filter_map(single));
        for (entry, site) in self.listed("labels") {
            all.push(for_all(Action::Metadata("labels"), &entry["pairs"], site.key("pairs")));
        }
        let common = [
            ("commonLabels", Action::Metadata("labels")),
            ("commonAnnotations", Action::Metadata("annotations")),
        ];
        all.extend(common.into_iter().filter_map(single));
        for (entry, site) in self.listed("patchesJson6902") {
            all.extend(self.patches(entry, &site));
        }
        for (entry, site) in self.listed("replicas") {
            // It fits any name that the object has had, which no target does.
            all.push(for_all(Action::Replicas, entry, site));
        }
        all.extend(
            self.listed("images").into_iter().map(|(entry, site)| for_all(Action::Image, entry, site)),
        );
        for (path, _) in self.listed("transformers") {
            for it in self.sheets.read(&(self.file)(word(path)), Scope::Document).iter() {
                let (json, site) = (&it.json, Site::root(it));
                match word(&json["kind"]) {
                    "PatchTransformer" | "PatchJson6902Transformer" => all.extend(self.patches(json, &site)),
                    "ImageTagTransformer" => {
                        all.push(for_all(Action::Image, &json["imageTag"], site.key("imageTag")))
                    }
                    "ReplicaCountTransformer" => {
                        all.push(for_all(Action::Replicas, &json["replica"], site.key("replica")))
                    }
                    _ => {}
                }
            }
        }
        Stage::new(all)
    }

    fn patches(&mut self, entry: &Json, site: &Site) -> Vec<Change> {
        let inline = |text: &str, site: Site| {
            parse("", text.into(), Scope::Document)
                .iter()
                .map(|it| (it.json.clone(), site.in_text(it)))
                .collect_vec()
        };
        let mut in_file = |path: &str| {
            let all = self.sheets.read(&(self.file)(path), Scope::Document);
            all.iter().map(|it| (it.json.clone(), Site::root(it))).collect_vec()
        };
        let all = match (entry, &entry["path"], &entry["patch"]) {
            (Json::String(text), ..) if text.contains("kind") && text.contains(':') => {
                inline(text, site.clone())
            }
            (Json::String(path), ..) | (_, Json::String(path), _) => in_file(path),
            (_, _, Json::String(text)) => inline(text, site.key("patch")),
            // Flux's earlier versions have patches that are no text.
            (_, _, Json::Null) => vec![(entry.clone(), site.clone())],
            (_, _, operations) => vec![(operations.clone(), site.key("patch"))],
        };
        let change = |(json, site): (Json, Site)| Change {
            target: Some(entry.get("target").map_or_else(|| Target::named(&json), Target::selected)),
            action: Action::Patch { renames: entry["options"]["allowNameChange"] == true },
            json,
            site,
        };
        all.into_iter().map(change).collect()
    }

    /// The `json` of each is the object that it starts, with its `behavior`.
    pub fn generators(&self) -> Stage {
        let mut all: Vec<Change> = Vec::new();
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            for (entry, site) in self.listed(key) {
                let metadata = json!({"name": entry["name"], "namespace": entry["namespace"], "labels": entry["options"]["labels"]});
                let json = json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, "behavior": entry["behavior"]});
                let (action, site) = (Action::Generate(self.data(entry, &site)), site.exact_if(false));
                all.push(Change { target: Some(Target::named(&json)), action, json, site });
            }
        }
        Stage::new(all)
    }

    fn data(&self, generator: &Json, site: &Site) -> Vec<(String, Json, Site)> {
        let read = |file: &str| open(Path::new(file)).unwrap_or_default();
        let pair = |text: &str, site: Site| {
            let (key, value) = text.split_once('=')?;
            Some((key.trim().to_owned(), Json::from(value.trim_matches(['"', '\''])), site.exact_if(false)))
        };
        let literals = items(&generator["literals"]).iter().enumerate();
        let mut all =
            literals.filter_map(|(at, it)| pair(word(it), site.key("literals").item(at))).collect_vec();
        for file in
            items(&generator["envs"]).iter().chain(generator.get("env")).map(|it| (self.file)(word(it)))
        {
            let line = |at: usize| Site::of(Source::Line(file.clone(), Some(at + 1)));
            all.extend(read(&file).lines().enumerate().filter_map(|(at, it)| pair(it, line(at))));
        }
        for named in items(&generator["files"]).iter().map(word) {
            let (key, path) =
                named.split_once('=').unwrap_or((named.rsplit('/').next().unwrap_or(named), named));
            let file = (self.file)(path);
            all.push((key.to_owned(), read(&file).into(), Site::of(Source::File(file))));
        }
        all
    }
}
